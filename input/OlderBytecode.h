//===- OlderBytecode.h - Bytecode that an older MLIR wrote ------*- C++ -*-===//

#ifndef SPVFLOW_INPUT_OLDERBYTECODE_H
#define SPVFLOW_INPUT_OLDERBYTECODE_H

#include "mlir/Bytecode/BytecodeOpInterface.h"

#include <vector>

namespace spvflow::input {

/// Bytecode stores an op's properties by position, so an op that has gained one
/// can no longer be read. While this lives, `context` reads ops as the release
/// that wrote `bytecode` laid them out. No other thread may use the context.
class OlderBytecodeScope {
public:
  OlderBytecodeScope(llvm::StringRef bytecode, mlir::MLIRContext *context);
  OlderBytecodeScope(const OlderBytecodeScope &) = delete;
  OlderBytecodeScope &operator=(const OlderBytecodeScope &) = delete;
  ~OlderBytecodeScope();

private:
  using Concept = mlir::BytecodeOpInterface::Concept;
  using Reader = decltype(Concept::readProperties);

  std::vector<std::pair<Concept *, Reader>> replaced;
};

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_OLDERBYTECODE_H
