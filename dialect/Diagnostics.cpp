//===- Diagnostics.cpp - Findings as MLIR's diagnostics -------------------===//

#include "dialect/Diagnostics.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spvflow::dialect {
namespace {
constexpr StringLiteral kRule = "spvflow.rule", kWord = "spvflow.word";
/// The index of the argument that shows the rule or the word.
constexpr StringLiteral kArgument = "spvflow.argument";

Diagnostic &appendDatum(Diagnostic &diagnostic, NamedAttribute datum,
                        const Twine &text) {
  Builder builder(diagnostic.getLocation().getContext());
  Attribute index = builder.getIndexAttr(diagnostic.getArguments().size());
  diagnostic.getMetadata().emplace_back(
      builder.getDictionaryAttr({datum, {kArgument, index}}));
  return diagnostic << text;
}

constexpr std::pair<Severity, DiagnosticSeverity> kSeverities[] = {
    {Severity::Note, DiagnosticSeverity::Note},
    {Severity::Remark, DiagnosticSeverity::Remark},
    {Severity::Warning, DiagnosticSeverity::Warning},
    {Severity::Error, DiagnosticSeverity::Error}};

std::string textOf(const Note &note) {
  const Place &place = note.place;
  if (place.line || !place.word)
    return note.message;
  return note.message + " (word " + llvm::utostr(*place.word) +
         (place.instruction.empty() ? ")" : ", `" + place.instruction + "`)");
}
} // namespace

Diagnostic &operator<<(Diagnostic &diagnostic, BrokenRule rule) {
  if (rule.name.empty())
    return diagnostic;
  Builder builder(diagnostic.getLocation().getContext());
  return appendDatum(diagnostic, {kRule, builder.getStringAttr(rule.name)},
                     " [" + rule.name + "]");
}

Diagnostic &operator<<(Diagnostic &diagnostic, AtWord word) {
  Builder builder(diagnostic.getLocation().getContext());
  return appendDatum(diagnostic, {kWord, builder.getIndexAttr(word.offset)},
                     "word " + Twine(word.offset) + ": ");
}

Location locationOfWord(StringAttr file, size_t offset) {
  return OpaqueLoc::get(offset, TypeID::get<AtWord>(), NameLoc::get(file));
}

Place placeOf(Location location, StringRef fallbackFile) {
  if (auto range = location->findInstanceOf<FileLineColRange>())
    return {range.getFilename().str(), range.getStartLine(),
            range.getStartColumn()};
  if (auto word = location->findInstanceOf<OpaqueLoc>();
      word && word.getUnderlyingTypeID() == TypeID::get<AtWord>())
    return {.file = cast<NameLoc>(word.getFallbackLocation()).getName().str(),
            .word = word.getUnderlyingLocation()};
  return {fallbackFile.str()};
}

Finding findingOf(const Diagnostic &diagnostic, StringRef fallbackFile) {
  Finding finding{{placeOf(diagnostic.getLocation(), fallbackFile)}};
  finding.rule = "mlir";
  for (auto [ours, theirs] : kSeverities)
    if (theirs == diagnostic.getSeverity())
      finding.severity = ours;

  SmallVector<size_t, 2> dataArguments;
  // MLIR has no const accessor for the metadata.
  for (auto &entry : const_cast<Diagnostic &>(diagnostic).getMetadata()) {
    if (entry.getKind() !=
        DiagnosticArgument::DiagnosticArgumentKind::Attribute)
      continue;
    auto datum = dyn_cast<DictionaryAttr>(entry.getAsAttribute());
    if (!datum || !datum.contains(kArgument))
      continue;
    dataArguments.push_back(datum.getAs<IntegerAttr>(kArgument).getInt());
    if (auto rule = datum.getAs<StringAttr>(kRule))
      finding.rule = rule.str();
    if (auto word = datum.getAs<IntegerAttr>(kWord))
      finding.place.word = word.getInt();
  }
  llvm::raw_string_ostream message(finding.message);
  for (auto [index, argument] : llvm::enumerate(diagnostic.getArguments()))
    if (!llvm::is_contained(dataArguments, index))
      message << argument;

  for (const Diagnostic &note : diagnostic.getNotes())
    finding.notes.push_back(
        {placeOf(note.getLocation(), fallbackFile), note.str()});
  return finding;
}

void emit(const Finding &finding, MLIRContext *context) {
  auto locationOf = [&](const Place &where) -> Location {
    return FileLineColLoc::get(context, where.file, where.line, where.column);
  };
  const auto *severity = llvm::find_if(kSeverities, [&](const auto &pair) {
    return pair.first == finding.severity;
  });
  InFlightDiagnostic diagnostic = context->getDiagEngine().emit(
      locationOf(finding.place), severity->second);
  diagnostic << textOf(finding);
  if (finding.namesRule())
    diagnostic << BrokenRule{finding.rule};
  for (const Note &note : finding.notes)
    diagnostic.attachNote(locationOf(note.place)) << textOf(note);
}

} // namespace spvflow::dialect
