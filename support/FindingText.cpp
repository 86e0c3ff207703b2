//===- FindingText.cpp - Findings as text and as JSON ---------------------===//

#include "support/FindingText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace spvflow {

/// Machine-written MLIR can have a type of many megabytes.
constexpr size_t kMaxMessage = 4000;

StringRef severityName(Severity severity) {
  switch (severity) {
  case Severity::Note:
    return "note";
  case Severity::Remark:
    return "remark";
  case Severity::Warning:
    return "warning";
  case Severity::Error:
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

static void printNote(raw_ostream &out, const Note &note, Severity severity,
                      StringRef rule) {
  const Place &place = note.place;
  out << printable(describePlace(place) + ": ");
  WithColor(out, severity == Severity::Error     ? HighlightColor::Error
                 : severity == Severity::Warning ? HighlightColor::Warning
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
    printNote(out, note, Severity::Note, "");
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

} // namespace spvflow
