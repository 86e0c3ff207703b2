//===- Translate.h - Both translators, for tests ----------------*- C++ -*-===//

#ifndef SPVFLOW_TEST_SUPPORT_TRANSLATE_H
#define SPVFLOW_TEST_SUPPORT_TRANSLATE_H

#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/serializer/Serialize.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

#include <string>

namespace spvflow::test {

/// A context that keeps its diagnostics, one "LINE: severity: text" per line.
class Session {
public:
  Session();

  /// Text that does not load fails the test.
  mlir::OwningOpRef<mlir::spirv::ModuleOp> load(llvm::StringRef text);

  /// No words if the module is refused.
  std::vector<uint32_t> serialize(mlir::spirv::ModuleOp module,
                                  const SerializationOptions &options = {});
  std::vector<uint32_t> serialize(llvm::StringRef text,
                                  const SerializationOptions &options = {});

  /// Null if the binary is refused. A module that does not verify fails the
  /// test.
  mlir::OwningOpRef<mlir::spirv::ModuleOp>
  deserialize(llvm::ArrayRef<uint32_t> words,
              const DeserializationOptions &options = {});

  std::unique_ptr<mlir::MLIRContext> context;
  std::string messages;
};

/// The disassembly of a module that must serialize to a valid binary.
std::string validDisassembly(llvm::StringRef text,
                             const SerializationOptions &options = {});

/// Requires `assembly` to hold the text of each "keep:" comment in `source`.
void expectKept(llvm::StringRef source, llvm::StringRef assembly);

/// The messages for a module that must be refused.
std::string refusalOf(llvm::StringRef text,
                      const SerializationOptions &options = {});

/// `globals` in a module whose first line is its own.
std::string kernelModule(llvm::StringRef globals,
                         llvm::StringRef version = "v1.2");
std::string shaderModule(llvm::StringRef globals,
                         llvm::StringRef version = "v1.3",
                         llvm::StringRef moreCapabilities = "");

/// A function @f(%c: i1, %a: i32, %b: i32) whose `body` starts on the same
/// line.
std::string functionOf(llvm::StringRef body);

std::string print(mlir::Operation *op);

} // namespace spvflow::test

#endif // SPVFLOW_TEST_SUPPORT_TRANSLATE_H
