//===- Serialize.h - The SPIR-V dialect to a binary -------------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_SERIALIZE_H
#define SPVFLOW_SERIALIZER_SERIALIZE_H

#include "mlir/IR/Location.h"
#include "mlir/Support/LLVM.h"

#include <cstdint>
#include <vector>

namespace mlir::spirv {
class ModuleOp;
} // namespace mlir::spirv

namespace spvflow {

/// What to do with a Shader function whose control flow is not structured.
enum class Structurize {
  /// Give it a structure that does the same. Warn at each barrier, group
  /// operation or derivative that other invocations may then run together.
  Auto,
  /// Refuse it.
  Error,
  /// Write it as it stands. The binary is then not valid.
  Never,
  /// As Auto, but refuse it in place of warning.
  Exact,
};

/// Where the parts of a binary came from.
struct SourceMap {
  /// One per instruction, in order.
  std::vector<mlir::Location> instructions;
  /// The labels of the blocks that have no counterpart in the source.
  std::vector<uint32_t> addedLabels;
};

struct SerializationOptions {
  /// Write the names of symbols, structs, members and named values.
  bool emitSymbolName = true;
  /// Write an OpLine for each op with a file location, and the debug
  /// information that the deserializer kept.
  bool emitDebugInfo = false;
  Structurize structurize = Structurize::Auto;
  /// Filled in on success, if given.
  SourceMap *sourceMap = nullptr;
};

/// Replaces the contents of `binary` by the words of a verified module, or
/// reports a located error and leaves `binary` as it was. The module is not
/// changed, and the words depend on nothing else. Several threads may call this
/// at once.
mlir::LogicalResult serialize(mlir::spirv::ModuleOp module,
                              llvm::SmallVectorImpl<uint32_t> &binary,
                              const SerializationOptions &options = {});

} // namespace spvflow

#endif // SPVFLOW_SERIALIZER_SERIALIZE_H
