//===- ConvergentOps.h - Instructions that observe convergence --*- C++ -*-===//

#ifndef SPVFLOW_CFG_CONVERGENCE_CONVERGENTOPS_H
#define SPVFLOW_CFG_CONVERGENCE_CONVERGENTOPS_H

#include "binary/Module.h"

#include "llvm/ADT/DenseSet.h"

namespace spvflow::cfg {

/// Whether the instruction observes which invocations run it together: a
/// barrier, a group or cooperative matrix operation, or a derivative.
bool isConvergent(spv::Op opcode);
/// The same for the extended instructions of the set imported as `name`.
bool isConvergentSet(llvm::StringRef name);

/// The functions that hold such an instruction, have no body, or call one of
/// these.
llvm::DenseSet<binary::Id>
findConvergentFunctions(const binary::Module &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CONVERGENCE_CONVERGENTOPS_H
