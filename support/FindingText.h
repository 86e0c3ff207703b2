//===- FindingText.h - Findings as text and as JSON -------------*- C++ -*-===//

#ifndef SPVFLOW_SUPPORT_FINDINGTEXT_H
#define SPVFLOW_SUPPORT_FINDINGTEXT_H

#include "support/Finding.h"

#include "llvm/Support/JSON.h"

namespace spvflow {

/// Prints the place and the message, then the source line or the instruction,
/// then the notes.
void printFinding(llvm::raw_ostream &out, const Finding &finding);

/// Writes the finding's fields into the JSON object that is open.
void writeFindingFields(llvm::json::OStream &json, const Finding &finding);

/// A JSON string, for any bytes.
llvm::json::Value jsonText(llvm::StringRef bytes);

llvm::StringRef severityName(Severity severity);

/// "FILE:LINE:COLUMN", "FILE: word N" or "FILE".
std::string describePlace(const Place &place);

/// `text` as valid UTF-8, with no control character but tabs and line ends, and
/// with no line that a CI system would take for a command.
std::string printable(llvm::StringRef text);

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_FINDINGTEXT_H
