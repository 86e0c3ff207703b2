//===- Report.cpp - What spv-check has to say of a file -------------------===//

#include "tools/spv-check/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace spvflow::validate;
using mlir::DiagnosticSeverity;

namespace spvflow::tools {
namespace {
constexpr size_t kMaxQuotedLine = 400;

class TextPrinter {
public:
  TextPrinter(raw_ostream &out, const FileReport &report) : out(out) {
    for (const auto &[name, text] : report.texts)
      buffers[name] = sources.AddNewSourceBuffer(
          MemoryBuffer::getMemBuffer(text, name), SMLoc());
  }

  void print(const Note &note, DiagnosticSeverity severity, StringRef rule);

private:
  void printLabel(DiagnosticSeverity severity);
  StringRef sourceLine(const Place &place);

  raw_ostream &out;
  SourceMgr sources;
  StringMap<unsigned> buffers;
};

StringRef TextPrinter::sourceLine(const Place &place) {
  unsigned buffer = buffers.lookup(place.file);
  if (!buffer || !place.line)
    return {};
  SMLoc start = sources.FindLocForLineAndColumn(buffer, place.line, 1);
  if (!start.isValid())
    return {};
  const char *end = sources.getMemoryBuffer(buffer)->getBufferEnd();
  StringRef line = StringRef(start.getPointer(), end - start.getPointer())
                       .take_front(kMaxQuotedLine + 1)
                       .split('\n')
                       .first;
  return line.size() > kMaxQuotedLine ? "" : line;
}

void TextPrinter::printLabel(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    WithColor::error(out);
    break;
  case DiagnosticSeverity::Warning:
    WithColor::warning(out);
    break;
  case DiagnosticSeverity::Remark:
    WithColor::remark(out);
    break;
  case DiagnosticSeverity::Note:
    WithColor::note(out);
    break;
  }
}

void TextPrinter::print(const Note &note, DiagnosticSeverity severity,
                        StringRef rule) {
  const Place &place = note.place;
  out << place.file;
  if (place.line)
    out << ':' << place.line << ':' << place.column;
  else if (place.word)
    out << ": word " << *place.word;
  out << ": ";
  printLabel(severity);
  out << note.message;
  if (!rule.empty())
    out << " [" << rule << ']';
  out << '\n';

  StringRef line = sourceLine(place);
  if (line.empty()) {
    if (!place.instruction.empty())
      out << "    " << place.instruction << '\n';
    return;
  }
  out << line << '\n';
  for (char c : line.take_front(std::max(place.column, 1U) - 1))
    out << (c == '\t' ? c : ' ');
  out << "^\n";
}

json::Value text(StringRef bytes) {
  return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes);
}

void writeNote(json::OStream &json, const Note &note) {
  const Place &place = note.place;
  json.attribute("message", text(note.message));
  json.attribute("file", text(place.file));
  if (place.line) {
    json.attribute("line", place.line);
    json.attribute("column", place.column);
  }
  if (place.word)
    json.attribute("word", *place.word);
  if (!place.instruction.empty())
    json.attribute("instruction", text(place.instruction));
}

void writeFinding(json::OStream &json, const Finding &finding) {
  json.attribute("severity",
                 finding.severity == DiagnosticSeverity::Error     ? "error"
                 : finding.severity == DiagnosticSeverity::Warning ? "warning"
                                                                   : "remark");
  json.attribute("rule", finding.rule);
  writeNote(json, finding);
  json.attributeArray("notes", [&] {
    for (const Note &note : finding.notes)
      json.object([&] { writeNote(json, note); });
  });
}

void writeFile(json::OStream &json, const FileReport &report) {
  constexpr StringLiteral kStatuses[] = {"passed", "failed", "unreadable",
                                         "unknown"};
  json.attribute("file", text(report.file));
  json.attribute("status", kStatuses[report.status]);
  if (!report.proof.empty())
    json.attribute("proof", report.proof);
  json.attributeArray("findings", [&] {
    for (const Finding &finding : report.findings)
      json.object([&] { writeFinding(json, finding); });
  });
}
} // namespace

ExitStatus worseOf(ExitStatus a, ExitStatus b) {
  for (ExitStatus status : {kBadCall, kFinding, kNoVerdict})
    if (a == status || b == status)
      return status;
  return kSuccess;
}

void printText(raw_ostream &out, const FileReport &report) {
  TextPrinter printer(out, report);
  for (const Finding &finding : report.findings) {
    printer.print(finding, finding.severity, finding.rule);
    for (const Note &note : finding.notes)
      printer.print(note, DiagnosticSeverity::Note, "");
  }
}

void printJson(raw_ostream &out, ArrayRef<FileReport> reports) {
  json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attributeArray("files", [&] {
      for (const FileReport &report : reports)
        json.object([&] { writeFile(json, report); });
    });
  });
  out << '\n';
}

} // namespace spvflow::tools
