//===- Deserialize.h - A binary to the SPIR-V dialect -----------*- C++ -*-===//

#ifndef SPVFLOW_DESERIALIZER_DESERIALIZE_H
#define SPVFLOW_DESERIALIZER_DESERIALIZE_H

#include "mlir/IR/Location.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/Support/LLVM.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace mlir {
class MLIRContext;
namespace spirv {
class ModuleOp;
} // namespace spirv
} // namespace mlir

namespace spvflow {

struct DeserializationOptions {
  /// Build spirv.mlir.selection and spirv.mlir.loop. Otherwise functions are
  /// plain blocks, and their merge instructions are left out.
  bool enableControlFlowStructurization = true;
  /// Refuse a binary that needs a raw spelling.
  bool stockOnly = false;
  /// The file that errors are located in. Their line is the number of the
  /// instruction, counted from 1, or 0 where the words do not form
  /// instructions.
  llvm::StringRef sourceName;
  /// If given, maps the binary to the module: an op that no OpLine covers gets
  /// the location that this returns for the index of its instruction.
  llvm::function_ref<mlir::Location(size_t instruction)> sourceMap;
  /// Keep each OpName and OpMemberName. Otherwise only entry points have their
  /// own names.
  bool keepNames = true;
  /// Keep OpSource, OpModuleProcessed and the instructions of the DebugInfo
  /// sets, in locations. SerializationOptions::emitDebugInfo writes them back.
  /// It has no effect with `stockOnly`.
  bool keepDebugInfo = false;
};

/// Returns a module that verifies, or reports an error and returns null. Takes
/// any words, in either byte order. Several threads may call this at once, on
/// one context too if that has multithreading enabled and the SPIR-V dialect
/// loaded.
mlir::OwningOpRef<mlir::spirv::ModuleOp>
deserialize(llvm::ArrayRef<uint32_t> binary, mlir::MLIRContext *context,
            const DeserializationOptions &options = {});

} // namespace spvflow

#endif // SPVFLOW_DESERIALIZER_DESERIALIZE_H
