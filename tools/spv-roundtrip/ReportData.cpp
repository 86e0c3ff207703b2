//===- ReportData.cpp - The JSON and JUnit formats ------------------------===//
//
// docs/spv-roundtrip.md lists the fields. They are a contract: add, never
// change.
//
//===----------------------------------------------------------------------===//

#include "tools/spv-roundtrip/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using spvflow::jsonText;
using spvflow::validate::InputFault;

namespace spvflow::tools {

static void writeFindings(json::OStream &json, const FileReport &report) {
  json.attributeArray("findings", [&] {
    for (const StageFinding &finding : report.findings)
      json.object([&] {
        json.attribute("stage", stageName(finding.stage));
        json.attribute("verdict", verdictName(finding.verdict()));
        if (finding.inputFault != InputFault::No)
          json.attribute("inputFault", finding.inputFault == InputFault::Fatal
                                           ? "fatal"
                                           : "recoverable");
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
  if (report.failsOnlyForInputFaults())
    json.attribute("hint", kInputFaultsHint);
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
      if (auto unproved = count_if(
              reports, std::mem_fn(&FileReport::hasUnprovedOptimization)))
        json.attribute("notProvedEquivalent", unproved);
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
  printFindings(text, report);
  if (report.verdict() == Verdict::Pass && !report.run.launches)
    text << "passed without being executed" << report.run.describe();
  else
    text << StringRef(report.run.describe()).ltrim();

  out << formatv("    <testcase classname=\"spv-roundtrip\" name=\"{0}\" "
                 "file=\"{0}\" time=\"{1:f3}\">",
                 escapeMarkup(report.path), report.seconds);
  if (report.verdict() == Verdict::Pass && !report.run.launches)
    out << "<properties><property name=\"executed\" value=\"false\"/>"
           "</properties>";
  if (const StageFinding *finding = report.decisive()) {
    StringRef tag = report.verdict() == Verdict::Fail      ? "failure"
                    : report.verdict() == Verdict::Unknown ? "skipped"
                                                           : "error";
    out << '<' << tag;
    if (report.verdict() != Verdict::Unknown)
      out << " type=\"" << stageName(finding->stage) << '"';
    out << formatv(" message=\"{1}\">{2}</{0}>", tag,
                   escapeMarkup(labelled(*finding).message),
                   escapeMarkup(findings));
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
