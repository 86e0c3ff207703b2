//===- Convergence.cpp - Warnings about restructured code -----------------===//

#include "serializer/Convergence.h"

using namespace mlir;

namespace spvflow::serializer {

/// Goes by the op's name, which for stock and raw ops alike holds the
/// instruction's.
static bool observesConvergence(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return llvm::any_of(ArrayRef<StringRef>{"ControlBarrier", "Group", "Subgroup",
                                          "CooperativeMatrix", "DPdx", "DPdy",
                                          "Fwidth", "ImplicitLod", "QueryLod"},
                      [&](StringRef part) { return name.contains(part); });
}

void ConvergenceWarner::indexFunctions() {
  observers.emplace();
  DenseMap<StringAttr, SmallVector<StringAttr, 2>> callers;
  SmallVector<StringAttr> work;
  for (auto function : module.getOps<spirv::FuncOp>()) {
    StringAttr name = function.getSymNameAttr();
    function.walk([&](Operation *op) {
      if (auto call = dyn_cast<spirv::FunctionCallOp>(op))
        callers[call.getCalleeAttr().getAttr()].push_back(name);
      else if (observesConvergence(op) &&
               observers->try_emplace(name, op).second)
        work.push_back(name);
    });
  }
  while (!work.empty()) {
    StringAttr callee = work.pop_back_val();
    for (StringAttr caller : callers.lookup(callee))
      if (observers->try_emplace(caller, observers->lookup(callee)).second)
        work.push_back(caller);
  }
}

Operation *ConvergenceWarner::findObserver(Operation *op) {
  auto call = dyn_cast<spirv::FunctionCallOp>(op);
  if (!call)
    return observesConvergence(op) ? op : nullptr;
  if (!observers)
    indexFunctions();
  return observers->lookup(call.getCalleeAttr().getAttr());
}

void ConvergenceWarner::warn(const SourceFunction &function,
                             const std::vector<bool> &isAffected) {
  for (auto [first, block] : function.runs) {
    if (!isAffected[block])
      continue;
    for (Operation *op = first;
         op && !isa<spirv::SelectionOp, spirv::LoopOp>(op);
         op = op->getNextNode()) {
      Operation *observer = findObserver(op);
      if (!observer)
        continue;
      InFlightDiagnostic warning =
          emitWarning(op->getLoc())
          << "restructuring this function's control flow may change which "
             "invocations reach '"
          << observer->getName()
          << "' together; write the control flow around it with "
             "spirv.mlir.selection and "
             "spirv.mlir.loop to decide that yourself";
      if (observer != op)
        warning.attachNote(observer->getLoc()) << "the call leads to this op";
    }
  }
}

} // namespace spvflow::serializer
