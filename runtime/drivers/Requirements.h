//===- Requirements.h - What a module needs of a device ---------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_REQUIREMENTS_H
#define SPVFLOW_RUNTIME_DRIVERS_REQUIREMENTS_H

#include "binary/Module.h"
#include "runtime/drivers/runner/DeviceInfo.h"

namespace spvflow::runtime {

inline bool isDeclaration(const binary::Instruction &inst) {
  return inst.opcode() == spv::Op::OpCapability ||
         inst.opcode() == spv::Op::OpExtension;
}

/// An OpCapability or an OpExtension as a phrase: "the capability Float64".
std::string describeDeclaration(const binary::Instruction &declaration);

/// Fails as Status::Unsupported if `device` lacks the module's SPIR-V version,
/// one of its capabilities or extensions, or the subgroup size that the entry
/// point named `entry` requires. The message names all that is missing.
llvm::Error checkRequirements(const binary::Module &module,
                              llvm::StringRef entry,
                              const runner::DeviceInfo &device, bool isVulkan);

/// Whether the module has a subgroup built-in or a subgroup operation.
bool observesSubgroups(const binary::Module &module);

/// The functions of the SYCL device library that the module imports and calls.
std::vector<llvm::StringRef> deviceLibraryImports(const binary::Module &module);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_REQUIREMENTS_H
