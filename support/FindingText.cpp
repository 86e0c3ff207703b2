//===- FindingText.cpp - Findings as text and as JSON ---------------------===//

#include "spvflow/validate/FindingText.h"

#include "llvm/Support/WithColor.h"

using namespace llvm;
using mlir::DiagnosticSeverity;

namespace spvflow::validate {

/// Machine-written MLIR can have a line, or a type, of many megabytes.
constexpr size_t kMaxQuotedLine = 400, kMaxMessage = 4000;

void Sources::add(const dialect::Input &input) {
  if (input.kind == dialect::InputKind::MlirText ||
      input.kind == dialect::InputKind::Assembly)
    buffers[input.name] = texts.AddNewSourceBuffer(
        MemoryBuffer::getMemBufferCopy(input.contents), SMLoc());
}

void Sources::quote(Place &place) {
  unsigned buffer = buffers.lookup(place.file);
  if (!buffer || !place.line)
    return;
  SMLoc start = texts.FindLocForLineAndColumn(buffer, place.line, 1);
  if (!start.isValid())
    return;
  const char *end = texts.getMemoryBuffer(buffer)->getBufferEnd();
  StringRef line = StringRef(start.getPointer(), end - start.getPointer())
                       .take_front(kMaxQuotedLine + 1)
                       .split('\n')
                       .first;
  if (line.size() <= kMaxQuotedLine)
    place.source = line;
}

void Sources::quote(Finding &finding) {
  quote(finding.place);
  for (Note &note : finding.notes)
    quote(note.place);
}

StringRef severityName(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Note:
    return "note";
  case DiagnosticSeverity::Remark:
    return "remark";
  case DiagnosticSeverity::Warning:
    return "warning";
  case DiagnosticSeverity::Error:
    break;
  }
  return "error";
}

std::string describePlace(const Place &place) {
  if (place.line)
    return place.file + ":" + utostr(place.line) + ":" + utostr(place.column);
  return place.word ? place.file + ": word " + utostr(*place.word) : place.file;
}

std::string printable(StringRef text) {
  std::string valid = json::isUTF8(text) ? text.str() : json::fixUTF8(text);
  std::string result;
  for (size_t at = 0; at < valid.size(); ++at) {
    char c = valid[at];
    if ((at == 0 || valid[at - 1] == '\n') &&
        StringRef(valid).drop_front(at).ltrim(" \t").starts_with("::"))
      result += '|';
    if (isASCII(c) && !isPrint(c) && c != '\n' && c != '\t')
      result += "\\x" + toHex(StringRef(&c, 1));
    else
      result += c;
  }
  return result;
}

static void printNote(raw_ostream &out, const Note &note,
                      DiagnosticSeverity severity, StringRef rule) {
  const Place &place = note.place;
  out << printable(describePlace(place) + ": ");
  WithColor(out, severity == DiagnosticSeverity::Error ? HighlightColor::Error
                 : severity == DiagnosticSeverity::Warning
                     ? HighlightColor::Warning
                     : HighlightColor::Remark)
      << severityName(severity) << ": ";
  out << printable(StringRef(note.message).take_front(kMaxMessage))
      << (note.message.size() > kMaxMessage ? "..." : "");
  if (!rule.empty())
    out << " [" << rule << ']';
  out << '\n';

  if (place.source.empty()) {
    if (!place.instruction.empty())
      out << "    " << printable(place.instruction) << '\n';
    return;
  }
  out << printable(place.source) << '\n';
  for (char c :
       StringRef(place.source).take_front(std::max(place.column, 1U) - 1))
    out << (c == '\t' ? c : ' ');
  out << "^\n";
}

void printFinding(raw_ostream &out, const Finding &finding) {
  printNote(out, finding, finding.severity,
            finding.namesRule() ? finding.rule : "");
  for (const Note &note : finding.notes)
    printNote(out, note, DiagnosticSeverity::Note, "");
}

DiagnosticPrinter::DiagnosticPrinter(mlir::MLIRContext *context,
                                     const dialect::Input &input)
    : ScopedDiagnosticHandler(context) {
  setHandler([this, &input](mlir::Diagnostic &diagnostic) {
    if (!sources)
      sources.emplace().add(input);
    Finding finding = Finding::of(diagnostic, input.name);
    sources->quote(finding);
    printFinding(errs(), finding);
  });
}

json::Value jsonText(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

static void writeNote(json::OStream &json, const Note &note) {
  const Place &place = note.place;
  json.attribute("message", jsonText(note.message));
  json.attribute("file", jsonText(place.file));
  if (place.line) {
    json.attribute("line", place.line);
    json.attribute("column", place.column);
  }
  if (!place.source.empty())
    json.attribute("source", jsonText(place.source));
  if (place.word)
    json.attribute("word", *place.word);
  if (!place.instruction.empty())
    json.attribute("instruction", jsonText(place.instruction));
}

void writeFindingFields(json::OStream &json, const Finding &finding) {
  json.attribute("severity", severityName(finding.severity));
  json.attribute("rule", finding.rule);
  writeNote(json, finding);
  json.attributeArray("notes", [&] {
    for (const Note &note : finding.notes)
      json.object([&] { writeNote(json, note); });
  });
}

} // namespace spvflow::validate
