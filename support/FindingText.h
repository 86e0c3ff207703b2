//===- FindingText.h - Findings as text and as JSON -------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_FINDINGTEXT_H
#define SPVFLOW_VALIDATE_FINDINGTEXT_H

#include "spvflow/dialect/Input.h"
#include "spvflow/validate/Finding.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"

namespace spvflow::validate {

/// The texts that findings may point into. Unlike MLIR's diagnostic handler,
/// this opens no file just because a location names it.
class Sources {
public:
  /// Keeps a copy, unless `input` is no text.
  void add(const dialect::Input &input);
  /// Fills in `Place::source` for the finding and its notes.
  void quote(Finding &finding);

private:
  void quote(Place &place);

  llvm::SourceMgr texts;
  llvm::StringMap<unsigned> buffers;
};

/// While it lives, prints the context's diagnostics about `input` to standard
/// error.
class DiagnosticPrinter : public mlir::ScopedDiagnosticHandler {
public:
  DiagnosticPrinter(mlir::MLIRContext *context, const dialect::Input &input);

private:
  /// Made for the first diagnostic.
  std::optional<Sources> sources;
};

/// Prints the place and the message, then the source line or the instruction,
/// then the notes.
void printFinding(llvm::raw_ostream &out, const Finding &finding);

/// Writes the finding's fields into the JSON object that is open.
void writeFindingFields(llvm::json::OStream &json, const Finding &finding);

/// A JSON string, for any bytes.
llvm::json::Value jsonText(llvm::StringRef bytes);

llvm::StringRef severityName(mlir::DiagnosticSeverity severity);

/// "FILE:LINE:COLUMN", "FILE: word N" or "FILE".
std::string describePlace(const Place &place);

/// `text` as valid UTF-8, with no control character but tabs and line ends, and
/// with no line that a CI system would take for a command.
std::string printable(llvm::StringRef text);

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_FINDINGTEXT_H
