//===- Console.cpp - What the user sees while files are checked -----------===//

#include "tools/spv-roundtrip/Console.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace spvflow::tools {

Console::Console(Reports reports, bool showText)
    : reports(reports), finished(reports.size()), showText(showText),
      showBar(errs().is_displayed() && (!showText || outs().is_displayed()) &&
              sys::Process::GetEnv("TERM") != "dumb"),
      annotate(sys::Process::GetEnv("GITHUB_ACTIONS") == "true") {
  drawBar();
}

void Console::drawBar() {
  constexpr size_t kWidth = 30;
  if (!showBar || reports.empty())
    return;
  size_t filled = kWidth * finishedCount / reports.size();
  std::string bar =
      formatv("\r[{0}{1}] {2}/{3}", std::string(filled, '#'),
              std::string(kWidth - filled, '.'), finishedCount, reports.size());
  if (troubledCount)
    bar += formatv(", {0} not passing", troubledCount);
  errs() << bar;
}

void Console::eraseBar() {
  if (showBar)
    errs() << "\r\033[K";
}

void Console::finishFile(size_t index) {
  finished[index] = true;
  ++finishedCount;
  troubledCount += reports[index].verdict() != Verdict::Pass;
  for (; printedCount < reports.size() && finished[printedCount];
       ++printedCount) {
    const FileReport &report = reports[printedCount];
    if (showBar && report.findings.empty())
      continue;
    eraseBar();
    if (showText)
      printFile(outs(), report);
    if (annotate)
      printAnnotations(showText ? outs() : errs(), report);
    outs().flush();
  }
  drawBar();
}

void Console::finishAll() {
  eraseBar();
  if (showText)
    printSummary(outs(), reports);
}

} // namespace spvflow::tools
