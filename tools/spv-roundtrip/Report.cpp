//===- Report.cpp - What all formats share, and the text format -----------===//

#include "tools/spv-roundtrip/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

#include <map>

using namespace llvm;
using spvflow::printable;

namespace spvflow::tools {

std::string RunSummary::describe() const {
  if (!launches)
    return omitted.empty() ? "" : " [not run: " + omitted + "]";
  return formatv(" [{0} launch{1} computed by {2}{3}]", launches,
                 launches == 1 ? "" : "es", device,
                 omitted.empty() ? "" : "; left out: " + omitted);
}

std::vector<CauseGroup> groupByCause(Reports reports) {
  std::map<std::tuple<Verdict, validate::Stage, std::string>, size_t> positions;
  std::vector<CauseGroup> groups;
  for (const FileReport &report : reports) {
    const StageFinding *finding = report.decisive();
    if (!finding)
      continue;
    auto [entry, isNew] = positions.insert(
        {{report.verdict(), finding->stage, finding->cause()}, groups.size()});
    if (isNew)
      groups.push_back({finding});
    groups[entry->second].files.push_back(&report);
  }
  llvm::stable_sort(groups, [](const CauseGroup &a, const CauseGroup &b) {
    return std::pair(a.files[0]->verdict(), a.files.size()) >
           std::pair(b.files[0]->verdict(), b.files.size());
  });
  return groups;
}

size_t countVerdict(Reports reports, Verdict verdict) {
  return count_if(reports, [&](const FileReport &report) {
    return report.verdict() == verdict;
  });
}

StringRef verdictName(Verdict verdict) {
  return std::array{"pass", "unknown", "unreadable",
                    "fail"}[to_underlying(verdict)];
}

std::string describeTotals(Reports reports) {
  std::string text =
      formatv("{0} of {1} files pass", countVerdict(reports, Verdict::Pass),
              reports.size());
  for (Verdict verdict : {Verdict::Fail, Verdict::Unreadable, Verdict::Unknown})
    if (size_t count = countVerdict(reports, verdict))
      text += formatv(", {0} {1}", count, verdictName(verdict));
  size_t warned = count_if(reports, [](const FileReport &report) {
    return any_of(report.findings, [](const StageFinding &finding) {
      return finding.severity == Severity::Warning && !finding.isUnknown;
    });
  });
  if (warned)
    text += formatv("; {0} with warnings", warned);
  if (size_t unproved =
          count_if(reports, std::mem_fn(&FileReport::hasUnprovedOptimization)))
    text += formatv("; {0} not proved equivalent after optimization", unproved);
  return text;
}

std::string escapeMarkup(StringRef text) {
  std::string result;
  raw_string_ostream out(result);
  printHTMLEscaped(printable(text), out);
  // XML admits U+FFFE and U+FFFF in no spelling.
  for (const char *banned : {"\xef\xbf\xbe", "\xef\xbf\xbf"})
    for (size_t at = 0; (at = result.find(banned, at)) != std::string::npos;)
      result[at + 2] = '\xbd';
  return result;
}

Finding labelled(const StageFinding &finding) {
  Finding shown = finding;
  if (finding.inputFault != validate::InputFault::No)
    shown.message.insert(0, "in the input: ");
  return shown;
}

void printFindings(raw_ostream &out, const FileReport &report) {
  for (const StageFinding &finding : report.findings)
    printFinding(out, labelled(finding));
  if (report.failsOnlyForInputFaults())
    out << printable(report.path) << ": note: " << kInputFaultsHint << '\n';
}

void printFile(raw_ostream &out, const FileReport &report) {
  const StageFinding *decisive = report.decisive();
  WithColor(out, decisive ? raw_ostream::RED : raw_ostream::GREEN)
      << verdictName(report.verdict()).upper();
  out << ' ' << printable(report.path);
  if (decisive)
    out << " (" << stageName(decisive->stage) << ')';
  out << printable(report.run.describe()) << '\n';
  printFindings(out, report);
}

void printSummary(raw_ostream &out, Reports reports) {
  constexpr size_t kListed = 3;
  std::vector<CauseGroup> groups = groupByCause(reports);
  if (!groups.empty())
    out << "\nBy cause:\n";
  for (const CauseGroup &group : groups) {
    out << formatv("{0,5}  {1}: {2}\n", group.files.size(),
                   stageName(group.example->stage),
                   printable(group.example->cause()));
    for (const FileReport *file : ArrayRef(group.files).take_front(kListed))
      out << "       - " << printable(file->path) << '\n';
    if (group.files.size() > kListed)
      out << "       and " << group.files.size() - kListed << " more\n";
  }
  size_t blamedOnInput =
      count_if(reports, std::mem_fn(&FileReport::failsOnlyForInputFaults));
  if (blamedOnInput && reports.size() > 1)
    out << formatv("{0} of {1} files fail only for faults of the input; see "
                   "--input-faults=warn\n",
                   blamedOnInput, reports.size());
  auto ran = make_filter_range(
      reports, [](const FileReport &report) { return report.run.launches; });
  bool hasInputFault = any_of(reports, [](const FileReport &report) {
    return any_of(report.findings, [](const StageFinding &finding) {
      return finding.inputFault != validate::InputFault::No;
    });
  });
  // One file's own line says as much, unless a fault stands between the two.
  if (!ran.empty() && (reports.size() > 1 || hasInputFault))
    out << formatv("{0} of {1} files computed by {2}\n", range_size(ran),
                   reports.size(), printable(ran.begin()->run.device));
  out << describeTotals(reports) << '\n';
}

/// Escapes the `reserved` characters as workflow commands want them.
static std::string percentEncode(StringRef text, StringRef reserved) {
  std::string result;
  for (char c : printable(text))
    result += reserved.contains(c) ? "%" + toHex(StringRef(&c, 1))
                                   : std::string(1, c);
  return result;
}

/// GitHub finds a file by its path from the root of the repository.
static std::string pathInWorkspace(StringRef file) {
  SmallString<256> path(file);
  std::optional<std::string> root = sys::Process::GetEnv("GITHUB_WORKSPACE");
  if (root && !sys::fs::make_absolute(path)) {
    sys::path::remove_dots(path, /*remove_dot_dot=*/true);
    StringRef inside = path;
    if (inside.consume_front(*root) && inside.consume_front("/"))
      return inside.str();
  }
  return sys::path::remove_leading_dotslash(file).str();
}

void printAnnotations(raw_ostream &out, const FileReport &report) {
  constexpr StringLiteral kInText = "%\n", kInProperty = "%\n:,";
  for (const StageFinding &finding : report.findings) {
    if (finding.severity == Severity::Remark)
      continue;
    // What a stage made is in no repository; then the input is marked.
    const Place &place = finding.place;
    bool exists = sys::fs::exists(place.file);
    out << (finding.isError()                    ? "::error"
            : finding.severity == Severity::Note ? "::notice"
                                                 : "::warning")
        << " file="
        << percentEncode(pathInWorkspace(exists ? place.file : report.path),
                         kInProperty);
    if (exists && place.line)
      out << ",line=" << place.line << ",col=" << place.column;
    out << ",title=spv-roundtrip " << stageName(finding.stage)
        << "::" << percentEncode(labelled(finding).message, kInText) << '\n';
  }
}

} // namespace spvflow::tools
