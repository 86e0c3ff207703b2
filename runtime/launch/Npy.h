//===- Npy.h - NumPy's file format ------------------------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_NPY_H
#define SPVFLOW_RUNTIME_LAUNCH_NPY_H

#include "runtime/launch/Data.h"

namespace spvflow::runtime {

/// Takes versions 1 to 3, either byte order and either axis order. Booleans
/// become i8.
llvm::Expected<Data> decodeNpy(llvm::StringRef bytes,
                               uint64_t maxBytes = kMaxLaunchBytes);

/// NumPy lacks bf16, so that is two raw bytes, as the ml_dtypes package saves
/// it.
llvm::Expected<std::string> encodeNpy(const Data &data);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_NPY_H
