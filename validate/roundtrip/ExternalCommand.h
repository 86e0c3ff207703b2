//===- ExternalCommand.h - A user's tool, as a shell command ----*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_EXTERNALCOMMAND_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_EXTERNALCOMMAND_H

#include "llvm/Support/Error.h"

#include <string>

namespace spvflow::validate {

/// What a command is for: its name in messages, and the names of its files.
struct CommandRole {
  llvm::StringRef name, input;
  /// Empty for a command that writes no file.
  llvm::StringRef output;
};

constexpr CommandRole kSerializer{"serializer", "in.mlir", "out.spv"};
constexpr CommandRole kOptimizer{"optimizer", "in.spv", "out.spv"};
constexpr CommandRole kMlirOptimizer{"optimizer", "in.mlir", "out.mlir"};

/// A shell command that reads the file `{in}` and writes `{out}`, such as
///
///   mlir-translate-22 --no-implicit-module --serialize-spirv {in} -o {out}
class ExternalCommand {
public:
  /// Fails if `command` lacks a placeholder, or names no program that exists.
  static llvm::Expected<ExternalCommand> create(llvm::StringRef command,
                                                CommandRole role = kSerializer);

  /// The bytes that the command makes of `input`. The error of a refusal or a
  /// crash quotes what the command printed; temporary paths are left out.
  /// `seconds` bounds its time, unless zero.
  llvm::Expected<std::string> run(llvm::StringRef input,
                                  unsigned seconds = 0) const;

private:
  ExternalCommand(llvm::StringRef command, CommandRole role)
      : command(command), role(role) {}

  std::string command;
  CommandRole role;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_EXTERNALCOMMAND_H
