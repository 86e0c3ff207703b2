//===- Bindings.h - Launches that name a shader's buffers -------*- C++ -*-===//
//
// A launch that gives each buffer a set and a binding fits several versions of
// a shader, even if an optimizer has removed what one of them does not use.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_BINDINGS_H
#define SPVFLOW_RUNTIME_LAUNCH_BINDINGS_H

#include "runtime/launch/Signature.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace spvflow::runtime {

/// The part of a launch that an entry point takes.
struct BoundLaunch {
  /// Has no `bindings`: its inputs are in the order of the signature.
  Launch launch;
  /// For each of its inputs, the index in the original launch.
  std::vector<size_t> origins;
};

/// Orders the buffers by the signature. If the launch names its buffers, then
/// the buffers, push constants and specialization constants that the module
/// lacks are left out. Fails with a LaunchError.
llvm::Expected<BoundLaunch> bindLaunch(const Signature &signature,
                                       const Launch &launch);

/// Calls `run` on the bound launch, and returns its values in the order of
/// `launch`. An input that was left out is returned unchanged.
Outcome runBound(llvm::Expected<Signature> signature, const Launch &launch,
                 llvm::StringRef device,
                 llvm::function_ref<Outcome(const Launch &)> run);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_BINDINGS_H
