//===- Triton.h - Launches from Triton's files ------------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_TRITON_H
#define SPVFLOW_RUNTIME_LAUNCH_TRITON_H

#include "runtime/launch/Signature.h"

namespace spvflow::runtime {

struct TritonKernel {
  std::string binaryPath;
  /// Only a dump has the grid and the inputs.
  Launch launch;
  std::string buildFlags;
  /// The bytes that each workgroup needs.
  uint64_t workgroupBytes = 0;
  /// The same for the global scratch memory and the profiler's.
  std::array<uint64_t, 2> scratchBytes = {};
};

/// `path` is a folder with `args_data.json`, as Triton dumps it for its
/// SPIRVRunner; that file itself; or a kernel's `.json` in Triton's cache.
llvm::Expected<TritonKernel> readTritonKernel(llvm::StringRef path,
                                              uint64_t maxBytes);

/// Adds the inputs that follow the kernel's own: up to two pointers to scratch
/// memory, which are null if it needs none, and one to workgroup memory. Fails
/// if the parameters without an input are not of those kinds.
llvm::Error appendTritonInputs(const TritonKernel &kernel,
                               const Signature &signature, Launch &launch,
                               uint64_t maxBytes);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_TRITON_H
