//===- ExternalSerializer.h - Another serializer, as a command --*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_EXTERNALSERIALIZER_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_EXTERNALSERIALIZER_H

#include "llvm/Support/Error.h"

#include <string>

namespace spvflow::validate {

/// A shell command that reads MLIR text from `{in}` and writes a SPIR-V binary
/// to `{out}`, such as
///
///   mlir-translate-22 --no-implicit-module --serialize-spirv {in} -o {out}
class ExternalSerializer {
public:
  /// Fails if `command` lacks a placeholder, or names no program that exists.
  static llvm::Expected<ExternalSerializer> create(llvm::StringRef command);

  /// The bytes that the command makes of `text`. The error of a refusal or a
  /// crash quotes what the command printed; temporary paths are left out.
  /// `seconds` bounds its time, unless zero.
  llvm::Expected<std::string> run(llvm::StringRef text,
                                  unsigned seconds = 0) const;

private:
  explicit ExternalSerializer(llvm::StringRef command) : command(command) {}

  std::string command;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_EXTERNALSERIALIZER_H
