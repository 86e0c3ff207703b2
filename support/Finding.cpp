//===- Finding.cpp - A located message, as plain data ---------------------===//

#include "spvflow/validate/Finding.h"

#include "spvflow/binary/Module.h"
#include "spvflow/validate/SpirvTools.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spvflow::validate {

Place Place::of(Location location, StringRef fallbackFile) {
  if (auto range = location->findInstanceOf<FileLineColRange>())
    return {range.getFilename().str(), range.getStartLine(),
            range.getStartColumn()};
  return {fallbackFile.str()};
}

Finding Finding::of(const Diagnostic &diagnostic, StringRef fallbackFile) {
  Finding finding{
      {Place::of(diagnostic.getLocation(), fallbackFile), diagnostic.str()},
      diagnostic.getSeverity(),
      "mlir"};
  auto [message, rule] = StringRef(finding.message).rsplit(" [");
  if (rule.consume_back("]") && rule.contains('-') &&
      all_of(rule, [](char c) { return llvm::isLower(c) || c == '-'; })) {
    finding.rule = rule.str();
    finding.message.resize(message.size());
  }
  for (const Diagnostic &note : diagnostic.getNotes())
    finding.notes.push_back(
        {Place::of(note.getLocation(), fallbackFile), note.str()});
  return finding;
}

Finding Finding::of(llvm::Error error, StringRef file) {
  Finding finding{{{file.str()}}, DiagnosticSeverity::Error, "input"};
  handleAllErrors(
      std::move(error),
      [&](const AssemblyError &cause) {
        finding.place.line = cause.line;
        finding.place.column = cause.column;
        finding.message = cause.problem;
      },
      [&](const binary::ParseError &cause) {
        finding.place.word = cause.word;
        finding.message = cause.problem;
      },
      [&](const llvm::ErrorInfoBase &cause) {
        finding.message = cause.message();
      });
  return finding;
}

void Finding::emit(MLIRContext *context) const {
  auto locationOf = [&](const Place &where) -> Location {
    return FileLineColLoc::get(context, where.file, where.line, where.column);
  };
  auto textOf = [](const Note &note) {
    const Place &place = note.place;
    if (place.line || !place.word)
      return note.message;
    return note.message + " (word " + llvm::utostr(*place.word) +
           (place.instruction.empty() ? ")" : ", `" + place.instruction + "`)");
  };
  InFlightDiagnostic diagnostic =
      context->getDiagEngine().emit(locationOf(place), severity);
  diagnostic << textOf(*this) + (namesRule() ? " [" + rule + "]" : "");
  for (const Note &note : notes)
    diagnostic.attachNote(locationOf(note.place)) << textOf(note);
}

} // namespace spvflow::validate
