//===- OpTable.cpp - Look-ups in the generated op table -------------------===//

#include "spvflow/dialect/OpTable.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

using namespace mlir;

namespace spvflow::dialect {
namespace {
template <typename EnumAttr>
uint32_t enumToWord(Attribute attribute) {
  return static_cast<uint32_t>(cast<EnumAttr>(attribute).getValue());
}

template <typename EnumAttr, typename Enum,
          std::optional<Enum> (*Symbolize)(uint32_t)>
Attribute enumFromWord(MLIRContext *context, uint32_t word) {
  std::optional<Enum> value = Symbolize(word);
  return value ? EnumAttr::get(context, *value) : Attribute();
}

#include "spvflow/dialect/OpTable.inc"

uint32_t instructionKey(spv::Op opcode) {
  return static_cast<uint16_t>(opcode);
}
uint32_t instructionKey(binary::ExtSet set, uint16_t number) {
  return (static_cast<uint32_t>(set) + 1) << 16 | number;
}

struct Index {
  Index() : byOp(4 * std::size(kRows)), byInstruction(4 * std::size(kRows)) {
    for (const OpRow &row : kRows) {
      byOp[row.typeId()] = &row;
      if (row.opcode == spv::Op::OpExtInst)
        byInstruction[instructionKey(row.extSet, row.extNumber)] = &row;
      else if (row.opcode != spv::Op::OpNop)
        byInstruction[instructionKey(row.opcode)] = &row;
    }
  }
  DenseMap<TypeID, const OpRow *> byOp;
  DenseMap<uint32_t, const OpRow *> byInstruction;
};

const Index &index() {
  static const Index instance;
  return instance;
}
} // namespace

ArrayRef<OpRow> opRows() { return kRows; }

const OpRow *findRow(Operation *op) {
  return index().byOp.lookup(op->getName().getTypeID());
}

const OpRow *findRow(spv::Op opcode) {
  return index().byInstruction.lookup(instructionKey(opcode));
}

const OpRow *findRow(binary::ExtSet set, uint32_t number) {
  if (number > UINT16_MAX)
    return nullptr;
  return index().byInstruction.lookup(instructionKey(set, number));
}

} // namespace spvflow::dialect
