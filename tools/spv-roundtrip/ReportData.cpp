//===- ReportData.cpp - The JSON and JUnit formats ------------------------===//
//
// docs/commands.md lists the fields. They are a contract: add, never change.
//
//===----------------------------------------------------------------------===//

#include "tools/spv-roundtrip/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using spvflow::jsonText;

namespace spvflow::tools {

static void writeFindings(json::OStream &json, const FileReport &report) {
  json.attributeArray("findings", [&] {
    for (const StageFinding &finding : report.findings)
      json.object([&] {
        json.attribute("stage", stageName(finding.stage));
        json.attribute("verdict", verdictName(finding.verdict()));
        writeFindingFields(json, finding);
      });
  });
}

static void writeRun(json::OStream &json, const RunSummary &run) {
  json.attributeObject("run", [&] {
    json.attribute("launches", run.launches);
    json.attribute("device", jsonText(run.device));
    json.attribute("omitted", jsonText(run.omitted));
  });
}

std::string encodeReport(const FileReport &report) {
  std::string text;
  raw_string_ostream out(text);
  json::OStream json(out);
  json.object([&] {
    writeFindings(json, report);
    writeRun(json, report.run);
    json.attribute("figures", jsonText(report.figures));
  });
  return text;
}

static Note decodeNote(const json::Object &object) {
  auto text = [&](StringRef key) {
    return object.getString(key).value_or("").str();
  };
  auto number = [&](StringRef key) -> unsigned {
    return object.getInteger(key).value_or(0);
  };
  return {{text("file"), number("line"), number("column"),
           object.getInteger("word"), text("instruction"), text("source")},
          text("message")};
}

/// The enumerator that `nameOf` calls `name`, which must be one of its names.
template <typename Enum>
static Enum byName(StringRef name, StringRef nameOf(Enum)) {
  unsigned value = 0;
  while (nameOf(static_cast<Enum>(value)) != name)
    ++value;
  return static_cast<Enum>(value);
}

void decodeReport(StringRef text, FileReport &report) {
  json::Value value = cantFail(json::parse(text));
  const json::Object &root = *value.getAsObject();
  report.figures = *root.getString("figures");
  const json::Object &run = *root.getObject("run");
  report.run = {static_cast<unsigned>(*run.getInteger("launches")),
                run.getString("device")->str(),
                run.getString("omitted")->str()};
  for (const json::Value &element : *root.getArray("findings")) {
    const json::Object &object = *element.getAsObject();
    StageFinding finding{
        {decodeNote(object),
         byName(*object.getString("severity"), severityName),
         object.getString("rule")->str()},
        byName(*object.getString("stage"), validate::stageName),
        object.getString("verdict") == verdictName(Verdict::Unknown)};
    for (const json::Value &note : *object.getArray("notes"))
      finding.notes.push_back(decodeNote(*note.getAsObject()));
    report.findings.push_back(std::move(finding));
  }
}

static void writeCause(json::OStream &json, const CauseGroup &group) {
  json.attribute("stage", stageName(group.example->stage));
  json.attribute("cause", jsonText(group.example->cause()));
  json.attributeArray("files", [&] {
    for (const FileReport *file : group.files)
      json.value(jsonText(file->path));
  });
}

static void writeFile(json::OStream &json, const FileReport &report) {
  json.attribute("file", jsonText(report.path));
  json.attribute("verdict", verdictName(report.verdict()));
  json.attribute("milliseconds", static_cast<int64_t>(report.seconds * 1000));
  writeFindings(json, report);
  writeRun(json, report.run);
}

void printJson(raw_ostream &out, Reports reports) {
  json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attributeObject("summary", [&] {
      json.attribute("total", reports.size());
      for (Verdict verdict : {Verdict::Pass, Verdict::Fail, Verdict::Unreadable,
                              Verdict::Unknown})
        json.attribute(verdictName(verdict), countVerdict(reports, verdict));
    });
    json.attributeArray("causes", [&] {
      for (const CauseGroup &group : groupByCause(reports))
        json.object([&] { writeCause(json, group); });
    });
    json.attributeArray("files", [&] {
      for (const FileReport &report : reports)
        json.object([&] { writeFile(json, report); });
    });
  });
  out << '\n';
}

static void printTestCase(raw_ostream &out, const FileReport &report) {
  std::string findings;
  raw_string_ostream text(findings);
  for (const StageFinding &finding : report.findings)
    printFinding(text, finding);
  text << StringRef(report.run.describe()).ltrim();

  out << formatv("    <testcase classname=\"spv-roundtrip\" name=\"{0}\" "
                 "file=\"{0}\" time=\"{1:f3}\">",
                 escapeMarkup(report.path), report.seconds);
  if (const StageFinding *finding = report.decisive()) {
    StringRef tag = report.verdict() == Verdict::Fail      ? "failure"
                    : report.verdict() == Verdict::Unknown ? "skipped"
                                                           : "error";
    out << '<' << tag;
    if (report.verdict() != Verdict::Unknown)
      out << " type=\"" << stageName(finding->stage) << '"';
    out << formatv(" message=\"{1}\">{2}</{0}>", tag,
                   escapeMarkup(finding->message), escapeMarkup(findings));
  } else if (!findings.empty()) {
    out << "<system-out>" << escapeMarkup(findings) << "</system-out>";
  }
  out << "</testcase>\n";
}

void printJUnit(raw_ostream &out, Reports reports) {
  double seconds = 0;
  for (const FileReport &report : reports)
    seconds += report.seconds;
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      << formatv("  <testsuite name=\"spv-roundtrip\" tests=\"{0}\" "
                 "failures=\"{1}\" errors=\"{2}\" skipped=\"{3}\" "
                 "time=\"{4:f3}\">\n",
                 reports.size(), countVerdict(reports, Verdict::Fail),
                 countVerdict(reports, Verdict::Unreadable),
                 countVerdict(reports, Verdict::Unknown), seconds);
  for (const FileReport &report : reports)
    printTestCase(out, report);
  out << "  </testsuite>\n</testsuites>\n";
}

} // namespace spvflow::tools
