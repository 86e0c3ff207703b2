//===- Torch.h - PyTorch's file format, .pt ---------------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_TORCH_H
#define SPVFLOW_RUNTIME_LAUNCH_TORCH_H

#include "runtime/launch/Data.h"

namespace spvflow::runtime {

/// How to order the elements of a tensor that is not contiguous.
enum class TensorOrder : uint8_t {
  RowMajor,
  /// As they lie in its storage, gaps included, for a kernel that is given the
  /// strides. The result has one dimension.
  Storage,
};

/// Reads the one tensor that `torch.save` has written. Booleans and 8-bit
/// floats become i8.
llvm::Expected<Data> decodeTorch(llvm::StringRef bytes,
                                 uint64_t maxBytes = kMaxLaunchBytes,
                                 TensorOrder order = TensorOrder::RowMajor);

/// An unsigned type of more than 8 bits is saved as the signed one.
llvm::Expected<std::string> encodeTorch(const Data &data);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_TORCH_H
