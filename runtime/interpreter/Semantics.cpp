//===- Semantics.cpp - What each instruction computes ---------------------===//

#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/Workgroup.h"
#include "runtime/interpreter/ops/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace spvflow::interpreter {

std::vector<llvm::ArrayRef<Semantics>> allSemantics() {
  return {integerSemantics(),      floatSemantics(),
          conversionSemantics(),   compositeSemantics(),
          algebraSemantics(),      memorySemantics(),
          atomicSemantics(),       groupSemantics(),
          pointerSemantics(),      blockSemantics(),
          matrixEngineSemantics(), cooperativeMatrixSemantics(),
          printSemantics()};
}

const Semantics *findSemantics(llvm::StringRef name) {
  static const llvm::StringMap<const Semantics *> byName = [] {
    llvm::StringMap<const Semantics *> map(1024);
    for (llvm::ArrayRef<Semantics> table : allSemantics())
      for (const Semantics &entry : table)
        for (llvm::StringRef alias : llvm::split(entry.names, ' '))
          map[alias] = &entry;
    return map;
  }();
  return byName.lookup(name);
}

std::optional<uint64_t> Preparation::constant(size_t operand) const {
  if (type(operand).cells != 1)
    return std::nullopt;
  uint32_t index = inst.operands[operand].first;
  auto found = llvm::partition_point(
      function.constants,
      [&](const Function::Constant &each) { return each.index < index; });
  if (found == function.constants.end() || found->index != index ||
      found->value.undef)
    return std::nullopt;
  return found->value.bits;
}

const Type &Preparation::type(size_t operand) const {
  return operand < operandCount() ? *inst.operands[operand].type
                                  : executable.types.get({});
}

bool Preparation::isKernel() const { return executable.signature.isKernel; }

static void applyDecorations(mlir::Operation *op, Instruction &inst) {
  // Debian's headers are older than SPV_EXT_float8.
  constexpr spv::Decoration kSaturatedToLargestFloat8{4216};
  dialect::Decorations decorations;
  if (op->getRawDictionaryAttrs().empty() ||
      failed(dialect::readDecorations(op, decorations)))
    return;
  for (const auto &[kind, operands, member] : decorations) {
    inst.noSignedWrap |= kind == spv::Decoration::NoSignedWrap;
    inst.noUnsignedWrap |= kind == spv::Decoration::NoUnsignedWrap;
    inst.saturates |= kind == spv::Decoration::SaturatedConversion ||
                      kind == kSaturatedToLargestFloat8;
    if (kind == spv::Decoration::FPRoundingMode && !operands.empty())
      inst.rounding = roundingModeOf(operands[0].word);
  }
}

void Preparation::readDecorations() {
  applyDecorations(inst.op, inst);
  if (mlir::Operation *parent = inst.op->getParentOp();
      llvm::isa<mlir::spirv::SpecConstantOperationOp>(parent))
    applyDecorations(parent, inst);
}

void Preparation::unsupported(const llvm::Twine &what) {
  inst.kind = Instruction::Unsupported;
  inst.problem = executable.save(what);
}

void Preparation::malformed() {
  unsupported("'" + inst.op->getName().getStringRef() +
              "' with these operands");
}

void prepare(Preparation &preparation) {
  Instruction &inst = preparation.inst;
  const Semantics &semantics = *inst.semantics;
  if (!semantics.combiner.empty())
    inst.combiner = findSemantics(semantics.combiner);
  uint64_t cells = std::max(inst.result.type->cells, 1U);
  for (const Slot &operand : inst.operands)
    cells = std::max<uint64_t>(cells, operand.type->cells);
  inst.work = cells * semantics.weight + inst.operands.size() / 4;
  inst.execute = semantics.runGroup ? runForSubgroup : runEachLane;
  if (semantics.prepare)
    semantics.prepare(preparation);
}

static bool chargeForLanes(const Step &step) {
  return step.charge(kStepsPerScalar * step.inst.work * step.lanes.count);
}

void runEachLane(const Step &step) {
  if (chargeForLanes(step))
    forEachLane(step, step.inst.semantics->run);
}

void runForSubgroup(const Step &step) {
  const Dispatch &dispatch = step.subgroup.workgroup.dispatch;
  // A shader's subgroup barrier waits for the active invocations only.
  if ((step.inst.semantics->uniform && step.isKernel() &&
       !step.subgroup.checkAllArrived(step.inst)) ||
      !chargeForLanes(step))
    return;
  if (step.resultType().cells &&
      dispatch.groupSize[0] % dispatch.subgroupSize &&
      dispatch.groupSize[0] != dispatch.groupInvocations)
    step.noteCaveat("a driver may divide a workgroup of this shape into "
                    "subgroups differently");
  llvm::SmallVector<Lane, 32> lanes;
  llvm::SmallVector<const Lane *, 32> positions(step.subgroup.laneCount);
  lanes.reserve(step.lanes.count);
  for (unsigned lane : step.lanes.mask)
    positions[lane] = &lanes.emplace_back(step, lane);
  step.inst.semantics->runGroup({positions, dispatch.subgroupSize});
}

void runMoves(const Step &step) {
  for (auto [index, source] : llvm::enumerate(step.inst.sources))
    if (source.operand == kNone)
      step.result(index).fill(step.lanes, step.undef());
    else
      step.result(index).copy(step.lanes,
                              step.operand(source.operand, source.cell));
}

} // namespace spvflow::interpreter
