//===- OpTable.cpp - Look-ups in the generated op table -------------------===//

#include "dialect/OpTable.h"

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

/// The OpKind called `name`, if there is one.
#define KIND_OR_UNSUPPORTED(name)                                              \
  []<typename Kind>(Kind fallback) {                                           \
    if constexpr (requires { Kind::name; })                                    \
      return Kind::name;                                                       \
    return fallback;                                                           \
  }(OpKind::Unsupported)
#include "dialect/OpTable.inc"
#undef KIND_OR_UNSUPPORTED

/// Core opcodes, then the numbers of the two extended sets.
constexpr uint32_t kOpcodes = 8192, kExtNumbers = 256;

/// One more than the index of the row, or zero. An instruction that is not here
/// is deserialized as a raw op.
constexpr auto kRowOfInstruction = [] {
  std::array<uint16_t, kOpcodes + 2 * kExtNumbers> numbers{};
  for (uint16_t index = 0; const OpRow &row : kRows) {
    ++index;
    auto opcode = static_cast<uint32_t>(row.opcode);
    if (row.extSet <= binary::ExtSet::OpenCL && row.extNumber < kExtNumbers)
      numbers[kOpcodes + static_cast<uint32_t>(row.extSet) * kExtNumbers +
              row.extNumber] = index;
    else if (row.opcode != spv::Op::OpExtInst && row.opcode != spv::Op::OpNop &&
             opcode < kOpcodes)
      numbers[opcode] = index;
  }
  return numbers;
}();

const OpRow *rowAt(uint32_t key) {
  return kRowOfInstruction[key] ? &kRows[kRowOfInstruction[key] - 1] : nullptr;
}
} // namespace

ArrayRef<OpRow> opRows() { return kRows; }

RowsByTypeId::RowsByTypeId() {
  static_assert(2 * std::size(kRows) <= kSlots, "the table must stay sparse");
  for (const OpRow &row : kRows)
    slots[find(row.typeId())] = {row.typeId().getAsOpaquePointer(), &row};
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

LogicalResult checkSupported(Operation *root) {
  static const bool kHasUnsupported = llvm::is_contained(
      llvm::map_range(kRows, std::mem_fn(&OpRow::kind)), OpKind::Unsupported);
  auto check = [](Operation *op) -> WalkResult {
    const OpRow *row = findRow(op);
    if (!row || row->kind != OpKind::Unsupported)
      return WalkResult::advance();
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' is unsupported: it is newer than this release of spvflow, "
              "which cannot tell how to encode it";
  };
  return failure(kHasUnsupported && root->walk(check).wasInterrupted());
}

} // namespace spvflow::dialect
