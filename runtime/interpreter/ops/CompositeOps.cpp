//===- CompositeOps.cpp - Instructions that only move scalars -------------===//
//
// Most of these become a list of registers to copy, and the decoder drops the
// copies where the result is a part of one operand.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/Vectorize.h"

namespace spvflow::interpreter {
namespace {

using Sources = llvm::SmallVectorImpl<Instruction::Source>;

void appendSources(Sources &sources, uint32_t operand, uint32_t first,
                   uint32_t count) {
  for (uint32_t cell = first; cell < first + count; ++cell)
    sources.push_back({operand, cell});
}

/// Makes the instruction copy the scalars that `list` names.
template <void (*list)(const Preparation &, Sources &)>
void prepareMoves(Preparation &preparation) {
  Instruction &inst = preparation.inst;
  list(preparation, inst.sources);
  bool fits = inst.sources.size() == inst.result.type->cells &&
              llvm::all_of(inst.sources, [&](Instruction::Source source) {
                return source.operand == kNone ||
                       source.cell < preparation.type(source.operand).cells;
              });
  if (!fits)
    return preparation.malformed();
  inst.execute = runMoves;
}

/// The first cell of the part of `composite` that the literals lead to, which
/// must be as large as `part`.
std::optional<uint32_t> locate(const Instruction &inst, const Type &composite,
                               const Type &part) {
  const Type *type = &composite;
  uint32_t first = 0;
  for (uint32_t index : inst.literals) {
    if (index >= type->count)
      return std::nullopt;
    first += type->firstCellOf(index);
    type = &type->child(index);
  }
  return type->cells == part.cells ? std::optional(first) : std::nullopt;
}

void listCopy(const Preparation &op, Sources &sources) {
  appendSources(sources, 0, 0, op.type(0).cells);
}

void listUndefined(const Preparation &op, Sources &sources) {
  appendSources(sources, kNone, 0, op.resultType().cells);
}

void listReplicate(const Preparation &op, Sources &sources) {
  for (uint32_t cell = 0; cell < op.resultType().cells; ++cell)
    sources.push_back({0, cell % std::max(op.type(0).cells, 1U)});
}

void listConstruct(const Preparation &op, Sources &sources) {
  // A cooperative matrix is made from one scalar.
  if (op.resultType().rows)
    return listReplicate(op, sources);
  for (uint32_t operand = 0;
       operand < op.operandCount() && sources.size() <= op.resultType().cells;
       ++operand)
    appendSources(sources, operand, 0, op.type(operand).cells);
}

void listExtract(const Preparation &op, Sources &sources) {
  if (auto first = locate(op.inst, op.type(0), op.resultType()))
    appendSources(sources, 0, *first, op.resultType().cells);
}

void listInsert(const Preparation &op, Sources &sources) {
  if (auto first = locate(op.inst, op.resultType(), op.type(0))) {
    uint32_t end = *first + op.type(0).cells;
    appendSources(sources, 1, 0, *first);
    appendSources(sources, 0, 0, op.type(0).cells);
    appendSources(sources, 1, end, op.resultType().cells - end);
  }
}

/// Component `index` of two operands laid end to end.
Instruction::Source fromEither(const Type &first, uint32_t index) {
  return index < first.cells ? Instruction::Source{0, index}
                             : Instruction::Source{1, index - first.cells};
}

void listShuffle(const Preparation &op, Sources &sources) {
  for (uint32_t choice : op.inst.literals)
    sources.push_back(choice == UINT32_MAX ? Instruction::Source{kNone, 0}
                                           : fromEither(op.type(0), choice));
}

void listTranspose(const Preparation &op, Sources &sources) {
  uint32_t columns = std::max(op.type(0).count, 1U);
  uint32_t rows = op.type(0).cells / columns;
  for (uint32_t cell = 0; cell < op.resultType().cells; ++cell)
    sources.push_back({0, cell % columns * rows + cell / columns});
}

void runLiteral(const Lane &lane) {
  uint64_t bits = lane.literal(0);
  if (lane.inst.literals.size() > 1)
    bits |= uint64_t{lane.literal(1)} << 32;
  lane.set(0,
           {bits & llvm::maskTrailingOnes<uint64_t>(lane.resultType().width)});
}

void runExtractDynamic(const Lane &lane) {
  Cell index = lane.cell(1);
  if (index.undef)
    return lane.set(0, index);
  lane.set(0, index.bits < lane.type(0).cells ? lane.cell(0, index.bits)
                                              : lane.undef());
}

void runInsertDynamic(const Lane &lane) {
  Cell index = lane.cell(2);
  if (index.undef || index.bits >= lane.type(0).cells)
    return lane.fill(index.undef ? index : lane.undef());
  lane.set(lane.cells(0));
  lane.set(index.bits, lane.cell(1));
}

template <unsigned sources>
void runShuffleByMask(const Lane &lane) {
  uint32_t count = std::max(sources * lane.type(0).cells, 1U);
  for (size_t index = 0; index < lane.resultType().cells; ++index) {
    Cell choice = lane.cell(sources, index);
    auto [operand, cell] = fromEither(lane.type(0), choice.bits % count);
    lane.set(index, choice.undef ? choice : lane.cell(operand, cell));
  }
}

[[gnu::always_inline]] inline void runSelect(const Step &step) {
  bool isUniform = step.inst.operands[0].type->cells == 1;
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Register condition = step.operand(0, isUniform ? 0 : index);
    Register ifTrue = step.operand(1, index), ifFalse = step.operand(2, index);
    Register result = step.result(index);
    step.lanes.forEach([to = result.bits, choices = condition.bits,
                        a = ifTrue.bits, b = ifFalse.bits](size_t lane) {
      uint64_t first = a[lane], second = b[lane];
      to[lane] = choices[lane] ? first : second;
    });
    result.undefined -= step.lanes.mask;
    for (unsigned lane :
         (condition.undefined | ifTrue.undefined | ifFalse.undefined) &
             step.lanes.mask) {
      Cell choice = condition.get(lane);
      result.set(lane, choice.undef
                           ? choice
                           : (choice.bits ? ifTrue : ifFalse).get(lane));
    }
  }
}

void prepareSelect(Preparation &op) {
  uint32_t cells = op.resultType().cells;
  if (op.type(1).cells != cells || op.type(2).cells != cells || !cells ||
      (op.type(0).cells != 1 && op.type(0).cells != cells))
    return op.malformed();
  op.inst.result.matrixLayout = op.inst.operands[1].matrixLayout;
  op.inst.execute = fastestVersionOf<runSelect>();
}

/// A vector selects by its top bits, and a scalar by being other than zero.
void runSelectOpenCL(const Lane &lane) {
  const Type &type = lane.type(2);
  unsigned shift = type.isScalar() ? 0 : (type.scalar().width - 1) % 64;
  for (size_t index = 0; index < lane.resultType().cells; ++index) {
    Cell condition = lane.cell(2, index);
    lane.set(index, condition.undef
                        ? condition
                        : lane.cell(condition.bits >> shift != 0, index));
  }
}

template <bool decisive>
void runAnyOrAll(const Lane &lane) {
  Cell result{!decisive};
  for (Cell cell : lane.cells(0)) {
    if (cell.undef)
      result = cell;
    else if (cell.bits == decisive)
      return lane.set(0, cell);
  }
  lane.set(0, result);
}

void runAssume(const Lane &lane) {
  constexpr const char *kMessage = "the assumption does not hold";
  if (Cell condition = lane.cell(0); condition.undef)
    lane.faultOnUndefined(condition, kMessage);
  else if (!condition.bits)
    lane.fault(rule::kUndefinedBehavior, kMessage);
}

void prepareHint(Preparation &op) {
  if (op.resultType().cells)
    return op.malformed();
  op.inst.execute = [](const Step &) {};
}

template <void (*list)(const Preparation &, Sources &)>
constexpr Semantics moves(llvm::StringRef names) {
  return {.names = names, .prepare = prepareMoves<list>};
}

} // namespace

llvm::ArrayRef<Semantics> compositeSemantics() {
  static constexpr Semantics table[] = {
      moves<listCopy>("CopyObject CopyLogical ExpectKHR ArithmeticFenceEXT"),
      moves<listUndefined>("Undef"),
      moves<listConstruct>(
          "CompositeConstruct ConstantComposite SpecConstantComposite"),
      moves<listReplicate>(
          "CompositeConstructReplicateEXT ConstantCompositeReplicateEXT "
          "SpecConstantCompositeReplicateEXT"),
      moves<listExtract>("CompositeExtract"),
      moves<listInsert>("CompositeInsert"),
      moves<listShuffle>("VectorShuffle"),
      moves<listTranspose>("Transpose"),
      {"Constant SpecConstant", runLiteral},
      {"ConstantTrue SpecConstantTrue",
       [](const Lane &lane) { lane.set(0, {1}); }},
      {"ConstantNull ConstantFalse SpecConstantFalse",
       [](const Lane &lane) { lane.fill({}); }},
      {"VectorExtractDynamic", runExtractDynamic},
      {"VectorInsertDynamic", runInsertDynamic},
      {"CL.shuffle", runShuffleByMask<1>},
      {"CL.shuffle2", runShuffleByMask<2>},
      {"Select", nullptr, prepareSelect},
      {"CL.select", runSelectOpenCL},
      {"Any", runAnyOrAll<true>},
      {"All", runAnyOrAll<false>},
      {"AssumeTrueKHR", runAssume},
      {"Nop LifetimeStart LifetimeStop CL.prefetch UntypedPrefetchKHR "
       "SubgroupBlockPrefetchINTEL Subgroup2DBlockPrefetchINTEL "
       "ControlBarrierArriveINTEL",
       nullptr, prepareHint},
  };
  return table;
}

} // namespace spvflow::interpreter
