//===- HostLaunches.h - The sizes that gpu.launch_func gives ----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_HOSTLAUNCHES_H
#define SPVFLOW_RUNTIME_LAUNCH_HOSTLAUNCHES_H

#include "runtime/launch/Signature.h"
#include "runtime/launch/TestCase.h"

namespace spvflow::runtime {

/// A `gpu.launch_func` in the host code. A size is absent unless it is
/// constant.
struct HostLaunch {
  std::string entry;
  std::optional<Extent> groups;
  std::optional<Extent> groupSize;
};

/// The launches in `input` of the kernels of the spirv.module or gpu.binary
/// with this name. There are none if the host code does not parse.
std::vector<HostLaunch> findHostLaunches(const input::Input &input,
                                         llvm::StringRef moduleName);

/// The first launch of the entry point, less a group size that the module
/// declares itself. It has no sizes if there is no such launch.
HostLaunch hostLaunchOf(const Signature &signature,
                        llvm::ArrayRef<HostLaunch> launches);

/// Gives `testCase` those sizes of `host` that its options leave open.
void applyHostLaunch(TestCase &testCase, const HostLaunch &host);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_HOSTLAUNCHES_H
