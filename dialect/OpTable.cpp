//===- OpTable.cpp - Look-ups in the generated op table -------------------===//

#include "dialect/OpTable.h"

#include "dialect/PointerMap.h"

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

#include "dialect/OpTable.inc"

/// Core opcodes, then the numbers of the two extended sets.
constexpr uint32_t kOpcodes = 8192, kExtNumbers = 256;

/// One more than the index of the row, or zero.
constexpr auto kRowOfInstruction = [] {
  std::array<uint16_t, kOpcodes + 2 * kExtNumbers> numbers{};
  for (uint16_t index = 0; const OpRow &row : kRows) {
    ++index;
    if (row.opcode == spv::Op::OpExtInst)
      numbers[kOpcodes + static_cast<uint32_t>(row.extSet) * kExtNumbers +
              row.extNumber] = index;
    else if (row.opcode != spv::Op::OpNop)
      numbers[static_cast<uint32_t>(row.opcode)] = index;
  }
  return numbers;
}();

const OpRow *rowAt(uint32_t key) {
  return kRowOfInstruction[key] ? &kRows[kRowOfInstruction[key] - 1] : nullptr;
}
} // namespace

ArrayRef<OpRow> opRows() { return kRows; }

const OpRow *findRow(Operation *op) {
  static const PointerMap kIndices = [] {
    PointerMap indices;
    indices.reset(4 * std::size(kRows));
    for (const OpRow &row : kRows)
      indices[row.typeId().getAsOpaquePointer()] = &row - kRows;
    return indices;
  }();
  uint32_t index =
      kIndices.lookup(op->getName().getTypeID().getAsOpaquePointer());
  return index == PointerMap::kAbsent ? nullptr : &kRows[index];
}

const OpRow *findRow(spv::Op opcode) {
  return static_cast<uint32_t>(opcode) < kOpcodes
             ? rowAt(static_cast<uint32_t>(opcode))
             : nullptr;
}

const OpRow *findRow(binary::ExtSet set, uint32_t number) {
  if (set > binary::ExtSet::OpenCL || number >= kExtNumbers)
    return nullptr;
  return rowAt(kOpcodes + static_cast<uint32_t>(set) * kExtNumbers + number);
}

} // namespace spvflow::dialect
