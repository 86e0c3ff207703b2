//===- Convergence.cpp - Convergent ops and their warnings ----------------===//

#include "serializer/Convergence.h"

#include "cfg/convergence/ConvergentOps.h"
#include "dialect/Diagnostics.h"

using namespace mlir;
using spvflow::cfg::ConvergenceChange;

namespace spvflow::serializer {

/// The set of a spirv.raw.ExtInst, or the callee of a spirv.raw.FunctionCall;
/// empty if it names none.
static StringRef firstNameIn(Operation *op) {
  auto operands = op->getAttrOfType<ArrayAttr>(dialect::raw::kOperands);
  auto first = operands && !operands.empty()
                   ? dialect::readRawOperand(operands[0])
                   : std::nullopt;
  return first ? first->text : StringRef();
}

/// Null unless the op is a direct call.
static StringAttr calleeOf(Operation *op) {
  if (auto call = dyn_cast<spirv::FunctionCallOp>(op))
    return call.getCalleeAttr().getAttr();
  if (StringRef name = op->getName().getStringRef();
      name.consume_front(dialect::raw::kPrefix) && name == "FunctionCall")
    return StringAttr::get(op->getContext(), firstNameIn(op));
  return {};
}

static bool isConvergent(Operation *op) {
  if (const dialect::OpRow *row = dialect::findRow(op))
    return cfg::isConvergent(row->opcode);
  StringRef name = op->getName().getStringRef();
  const binary::InstructionInfo *info =
      name.consume_front(dialect::raw::kPrefix) ? binary::findInstruction(name)
                                                : nullptr;
  if (info && static_cast<Op>(info->opcode) == Op::OpExtInst)
    return cfg::isConvergentSet(firstNameIn(op));
  return info && cfg::isConvergent(static_cast<Op>(info->opcode));
}

void ConvergentOpFinder::indexFunctions() {
  observers.emplace();
  DenseMap<StringAttr, SmallVector<StringAttr, 2>> callers;
  SmallVector<StringAttr> work;
  auto note = [&](StringAttr function, Operation *observer) {
    if (observers->try_emplace(function, observer).second)
      work.push_back(function);
  };
  for (auto function : module.getOps<spirv::FuncOp>()) {
    StringAttr name = function.getSymNameAttr();
    if (function.isExternal())
      note(name, function);
    function.walk([&](Operation *op) {
      if (StringAttr callee = calleeOf(op))
        callers[callee].push_back(name);
      else if (isConvergent(op))
        note(name, op);
    });
  }
  while (!work.empty()) {
    StringAttr callee = work.pop_back_val();
    for (StringAttr caller : callers.lookup(callee))
      note(caller, observers->lookup(callee));
  }
}

Operation *ConvergentOpFinder::findObserver(Operation *op) {
  StringAttr callee = calleeOf(op);
  if (!callee)
    return isConvergent(op) ? op : nullptr;
  if (!observers)
    indexFunctions();
  return observers->lookup(callee);
}

std::vector<ConvergentOp>
ConvergentOpFinder::findAll(const SourceFunction &function) {
  std::vector<ConvergentOp> found;
  for (auto [first, block] : function.runs)
    for (Operation *op = first;
         op && !isa<spirv::SelectionOp, spirv::LoopOp>(op);
         op = op->getNextNode())
      if (Operation *observer = findObserver(op))
        found.push_back({op, observer, block});
  return found;
}

static StringRef noteFor(ConvergenceChange::Kind kind) {
  return kind == ConvergenceChange::Joined
             ? "invocations that diverge here stay apart in the source, but "
               "reconverge earlier in the binary"
             : "invocations that diverge here reconverge in the source, but "
               "stay apart for longer in the binary";
}

void reportChanges(const SourceFunction &function, ArrayRef<ConvergentOp> ops,
                   ArrayRef<ConvergenceChange> changes, bool isError) {
  DenseMap<cfg::BlockIndex, const ConvergenceChange *> byBlock;
  for (const ConvergenceChange &change : changes)
    byBlock[change.block] = &change;
  for (const ConvergentOp &each : ops) {
    const ConvergenceChange *change = byBlock.lookup(each.block);
    if (!change)
      continue;
    InFlightDiagnostic report =
        isError ? emitError(each.op->getLoc()) : emitWarning(each.op->getLoc());
    report << "restructuring this function's control flow may change which "
              "invocations reach '"
           << (isa<spirv::FuncOp>(each.observer) ? each.op : each.observer)
                  ->getName()
           << "' together; write the control flow around it with "
              "spirv.mlir.selection and spirv.mlir.loop to decide that yourself"
           << dialect::BrokenRule{"convergence"};
    if (change->kind == ConvergenceChange::Unknown)
      report.attachNote() << "the function is too large to compare";
    else
      report.attachNote(function.originOf(change->branch)->getLoc())
          << noteFor(change->kind);
    if (each.observer != each.op)
      report.attachNote(each.observer->getLoc()) << "the call leads to this op";
  }
}

} // namespace spvflow::serializer
