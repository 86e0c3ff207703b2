//===- Finding.h - A located message, as plain data -------------*- C++ -*-===//

#ifndef SPVFLOW_SUPPORT_FINDING_H
#define SPVFLOW_SUPPORT_FINDING_H

#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace spvflow {

enum class Severity : uint8_t { Note, Remark, Warning, Error };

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
};

struct Note {
  Place place;
  std::string message;
};

struct Finding : Note {
  Severity severity = Severity::Error;
  std::string rule;
  std::vector<Note> notes;

  bool isError() const { return severity == Severity::Error; }
  /// Whether the rule says more than where the message came from.
  bool namesRule() const { return rule != "mlir" && rule != "input"; }
};

/// An error in input that cannot be read, with its place in that input.
class LocatedError : public llvm::ErrorInfo<LocatedError> {
public:
  /// The place names no file.
  LocatedError(Place place, std::string problem)
      : place(std::move(place)), problem(std::move(problem)) {}
  /// Prints "LINE:COLUMN: problem" or "word N: problem".
  void log(llvm::raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  Place place;
  std::string problem;
};

/// The finding for input that cannot be read, assembled or split into
/// instructions.
Finding findingOf(llvm::Error error, llvm::StringRef file);

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_FINDING_H
