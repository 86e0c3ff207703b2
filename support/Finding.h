//===- Finding.h - A located message, as plain data -------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_FINDING_H
#define SPVFLOW_VALIDATE_FINDING_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace spvflow::validate {

/// Where something is: in a text, in a binary, or in both.
struct Place {
  std::string file;
  /// From 1; zero where unknown.
  unsigned line = 0;
  unsigned column = 0;
  /// The offset in the binary, in words, and the instruction there.
  std::optional<size_t> word;
  std::string instruction;
  /// The text of the line, once Sources::quote has found it.
  std::string source;
  /// If one edge of the branch here is meant, its index among the successors.
  std::optional<unsigned> edge;

  /// In `fallbackFile` if the location names no file.
  static Place of(mlir::Location location, llvm::StringRef fallbackFile);
};

struct Note {
  Place place;
  std::string message;
};

struct Finding : Note {
  mlir::DiagnosticSeverity severity = mlir::DiagnosticSeverity::Error;
  std::string rule;
  std::vector<Note> notes;

  bool isError() const { return severity == mlir::DiagnosticSeverity::Error; }
  /// Whether the rule says more than where the message came from.
  bool namesRule() const { return rule != "mlir" && rule != "input"; }

  /// The rule is that in brackets at the end of the message, or else "mlir".
  static Finding of(const mlir::Diagnostic &diagnostic,
                    llvm::StringRef fallbackFile);
  /// Input that cannot be read, assembled or split into instructions.
  static Finding of(llvm::Error error, llvm::StringRef file);
  /// The inverse of the first. A place without a line shows its instruction in
  /// the message.
  void emit(mlir::MLIRContext *context) const;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_FINDING_H
