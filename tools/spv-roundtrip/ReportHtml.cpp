//===- ReportHtml.cpp - The report as one offline page --------------------===//
//
// The page has no script and loads nothing, and its policy forbids both.
//
//===----------------------------------------------------------------------===//

#include "tools/spv-roundtrip/Report.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace spvflow::tools {

static constexpr StringLiteral kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'">
<title>spv-roundtrip report</title>
<style>
:root { color-scheme: light dark; --ink: #1c2128; --dim: #5a636e; --rule: #d3d9e0;
  --page: #fff; --panel: #f5f7f9; --bad: #c4262e; --warn: #8f6200; --good: #1a7436 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e9ef; --dim: #9aa4af; --rule: #3b434d; --page: #101419;
    --panel: #1a2027; --bad: #ff7b72; --warn: #e0b04a; --good: #56c870 } }
body { font: 15px/1.45 system-ui, sans-serif; color: var(--ink);
  background: var(--page); max-width: 70rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
h1 { font-size: 1.5rem } h2 { font-size: 1.15rem; margin-top: 2rem }
a { color: inherit }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid var(--rule) }
th, td:not(:last-child) { white-space: nowrap } td:last-child { width: 100% }
details { border: 1px solid var(--rule); border-radius: 6px; margin: .6rem 0;
  padding: .5rem .8rem }
summary { cursor: pointer; font-weight: 600 }
p { margin: .6rem 0 .2rem; white-space: pre-wrap }
pre { background: var(--panel); margin: 0; padding: .4rem .6rem; overflow-x: auto }
pre span, .place, .note, figcaption { color: var(--dim) }
.error, .fail, .unreadable { color: var(--bad) }
.warning, .unknown { color: var(--warn) } .pass { color: var(--good) }
.figures { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 1rem }
figure { flex: 1 1 20rem; margin: 0; max-height: 44rem; overflow: auto;
  background: var(--panel); padding: .5rem }
svg { display: block; margin: auto; font: 12px monospace }
svg rect { fill: var(--page); stroke: var(--dim) }
svg text { fill: var(--ink); text-anchor: middle }
svg path { fill: none; stroke: var(--dim) } svg polygon { fill: var(--dim) }
svg .edge text { stroke: var(--panel); stroke-width: 4px; paint-order: stroke }
svg .added rect { stroke-dasharray: 4 3 }
svg .fault rect, svg .fault path { stroke: var(--bad); stroke-width: 2 }
svg .fault text, svg .fault polygon { fill: var(--bad) }
</style>
</head>
<body>
)";

static void printNote(raw_ostream &out, const Note &note, Severity severity) {
  const Place &place = note.place;
  out << formatv("<p><span class=\"place\">{0}:</span> <b class=\"{1}\">{1}:"
                 "</b> {2}</p>\n",
                 escapeMarkup(describePlace(place)), severityName(severity),
                 escapeMarkup(note.message));
  if (!place.source.empty())
    out << "<pre><span>" << place.line << " </span>"
        << escapeMarkup(place.source) << "</pre>\n";
  else if (!place.instruction.empty())
    out << "<pre>" << escapeMarkup(place.instruction) << "</pre>\n";
}

static void printDetails(raw_ostream &out, const FileReport &report,
                         bool open) {
  out << (open ? "<details open>" : "<details>") << "<summary>"
      << escapeMarkup(report.path + report.run.describe()) << "</summary>\n";
  for (const StageFinding &finding : report.findings) {
    printNote(out, labelled(finding), finding.severity);
    for (const Note &note : finding.notes)
      printNote(out, note, Severity::Note);
  }
  if (report.failsOnlyForInputFaults())
    printNote(out, {{report.path}, kInputFaultsHint.str()}, Severity::Note);
  if (!report.figures.empty())
    out << "<div class=\"figures\">" << report.figures << "</div>\n";
  out << "</details>\n";
}

static void printCauses(raw_ostream &out, ArrayRef<CauseGroup> groups) {
  constexpr size_t kOpenPerCause = 3;
  out << "<table>\n<tr><th>Files</th><th>Verdict</th><th>Stage</th>"
         "<th>Cause</th></tr>\n";
  for (auto [index, group] : enumerate(groups))
    out << formatv("<tr><td>{0}</td><td class=\"{1}\">{1}</td><td>{2}</td>"
                   "<td><a href=\"#cause-{3}\">{4}</a></td></tr>\n",
                   group.files.size(), verdictName(group.files[0]->verdict()),
                   stageName(group.example->stage), index,
                   escapeMarkup(group.example->cause()));
  out << "</table>\n";
  for (auto [index, group] : enumerate(groups)) {
    out << formatv("<h2 id=\"cause-{0}\" class=\"{1}\">{2}: {3}</h2>\n", index,
                   verdictName(group.files[0]->verdict()),
                   stageName(group.example->stage),
                   escapeMarkup(group.example->cause()));
    for (auto [position, file] : enumerate(group.files))
      printDetails(out, *file, position < kOpenPerCause);
  }
}

static void printPasses(raw_ostream &out, Reports reports) {
  out << "<h2 class=\"pass\">Passed</h2>\n";
  for (const FileReport &report : reports) {
    if (report.verdict() != Verdict::Pass)
      continue;
    if (report.findings.empty())
      out << "<p>" << escapeMarkup(report.path + report.run.describe())
          << "</p>\n";
    else
      printDetails(out, report, /*open=*/false);
  }
}

void printHtml(raw_ostream &out, Reports reports) {
  out << kHead << "<h1>spv-roundtrip: " << describeTotals(reports) << "</h1>\n";
  if (std::vector<CauseGroup> groups = groupByCause(reports); !groups.empty())
    printCauses(out, groups);
  if (countVerdict(reports, Verdict::Pass))
    printPasses(out, reports);
  out << "</body>\n</html>\n";
}

} // namespace spvflow::tools
