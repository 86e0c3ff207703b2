//===- CompositeOps.cpp - Instructions that only move scalars -------------===//

#include "runtime/interpreter/Semantics.h"

namespace spvflow::interpreter {
namespace {

/// The first cell of the part of `composite` that the literals lead to, which
/// must be as large as `part`.
std::optional<uint32_t> locate(const Step &step, const Type &composite,
                               const Type &part) {
  const Type *type = &composite;
  uint32_t first = 0;
  for (uint32_t index : step.inst.literals) {
    if (index >= type->count) {
      type = nullptr;
      break;
    }
    first += type->firstCellOf(index);
    type = &type->child(index);
  }
  if (type && type->cells == part.cells && part.cells)
    return first;
  step.malformed();
  return std::nullopt;
}

void runLiteral(const Step &step) {
  uint64_t bits = step.literal(0);
  if (step.inst.literals.size() > 1)
    bits |= uint64_t{step.literal(1)} << 32;
  step.set(0,
           {bits & llvm::maskTrailingOnes<uint64_t>(step.resultType().width)});
}

void runCopy(const Step &step) { step.set(step.cells(0)); }

void runConstruct(const Step &step) {
  size_t next = 0;
  for (size_t operand = 0; operand < step.operandCount(); ++operand)
    for (Cell cell : step.cells(operand))
      step.set(next++, cell);
  if (next != step.resultType().cells)
    step.malformed();
}

void runReplicate(const Step &step) {
  for (auto [index, result] : llvm::enumerate(step.results()))
    result = step.cell(0, index % std::max(step.type(0).cells, 1U));
}

void runExtract(const Step &step) {
  if (auto first = locate(step, step.type(0), step.resultType()))
    step.set(step.cells(0).slice(*first, step.resultType().cells));
}

void runInsert(const Step &step) {
  step.set(step.cells(1));
  if (auto first = locate(step, step.resultType(), step.type(0)))
    llvm::copy(step.cells(0), step.results().begin() + *first);
}

void runExtractDynamic(const Step &step) {
  Cell index = step.cell(1);
  if (index.undef)
    return step.set(0, index);
  step.set(0, index.bits < step.type(0).cells ? step.cell(0, index.bits)
                                              : step.undef());
}

void runInsertDynamic(const Step &step) {
  Cell index = step.cell(2);
  if (index.undef || index.bits >= step.type(0).cells)
    return llvm::fill(step.results(), index.undef ? index : step.undef());
  step.set(step.cells(0));
  step.set(index.bits, step.cell(1));
}

/// Component `index` of the first two operands laid end to end.
Cell fromEither(const Step &step, uint64_t index) {
  uint32_t first = step.type(0).cells;
  return index < first ? step.cell(0, index) : step.cell(1, index - first);
}

void runShuffle(const Step &step) {
  for (auto [index, result] : llvm::enumerate(step.results())) {
    uint32_t choice = step.literal(index);
    result = choice == UINT32_MAX ? step.undef() : fromEither(step, choice);
  }
}

template <unsigned sources>
void runShuffleByMask(const Step &step) {
  uint32_t count = std::max(sources * step.type(0).cells, 1U);
  for (auto [index, result] : llvm::enumerate(step.results())) {
    Cell choice = step.cell(sources, index);
    result = choice.undef ? choice : fromEither(step, choice.bits % count);
  }
}

void runSelect(const Step &step) {
  for (auto [index, result] : llvm::enumerate(step.results())) {
    Cell condition = step.component(0, index);
    result =
        condition.undef ? condition : step.cell(condition.bits ? 1 : 2, index);
  }
}

/// A vector selects by its top bits, and a scalar by being other than zero.
void runSelectOpenCL(const Step &step) {
  const Type &type = step.type(2);
  unsigned shift = type.isScalar() ? 0 : (type.scalar().width - 1) % 64;
  for (auto [index, result] : llvm::enumerate(step.results())) {
    Cell condition = step.cell(2, index);
    result = condition.undef ? condition
                             : step.cell(condition.bits >> shift != 0, index);
  }
}

template <bool decisive>
void runAnyOrAll(const Step &step) {
  Cell result{!decisive};
  for (Cell cell : step.cells(0)) {
    if (cell.undef)
      result = cell;
    else if (cell.bits == decisive)
      return step.set(0, cell);
  }
  step.set(0, result);
}

void runAssume(const Step &step) {
  if (Cell condition = step.cell(0); condition.undef || !condition.bits)
    step.fault("the assumption does not hold", condition.undef);
}

} // namespace

llvm::ArrayRef<Semantics> compositeSemantics() {
  static constexpr Semantics table[] = {
      {"CopyObject CopyLogical ExpectKHR", runCopy},
      {"Undef",
       [](const Step &step) { llvm::fill(step.results(), step.undef()); }},
      {"Constant SpecConstant", runLiteral},
      {"ConstantTrue SpecConstantTrue",
       [](const Step &step) { step.set(0, {1}); }},
      {"ConstantNull ConstantFalse SpecConstantFalse",
       [](const Step &step) { llvm::fill(step.results(), Cell()); }},
      {"CompositeConstruct ConstantComposite SpecConstantComposite",
       runConstruct},
      {"CompositeConstructReplicateEXT ConstantCompositeReplicateEXT "
       "SpecConstantCompositeReplicateEXT",
       runReplicate},
      {"CompositeExtract", runExtract},
      {"CompositeInsert", runInsert},
      {"VectorExtractDynamic", runExtractDynamic},
      {"VectorInsertDynamic", runInsertDynamic},
      {"VectorShuffle", runShuffle},
      {"CL.shuffle", runShuffleByMask<1>},
      {"CL.shuffle2", runShuffleByMask<2>},
      {"Select", runSelect},
      {"CL.select", runSelectOpenCL},
      {"Any", runAnyOrAll<true>},
      {"All", runAnyOrAll<false>},
      {"AssumeTrueKHR", runAssume},
      // Every write is visible at once, so a memory barrier has nothing to do.
      {"Nop MemoryBarrier LifetimeStart LifetimeStop CL.prefetch",
       [](const Step &) {}},
  };
  return table;
}

} // namespace spvflow::interpreter
