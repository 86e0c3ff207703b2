//===- Report.h - The results of spv-roundtrip, in each format --*- C++ -*-===//
//
// Paths, messages and source lines are users' text. Each format escapes them.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_REPORT_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_REPORT_H

#include "support/FindingCodec.h"
#include "support/FindingText.h"
#include "validate/roundtrip/RoundTripResult.h"

namespace spvflow::tools {

using validate::StageFinding;
using validate::Verdict;

/// What the run stage did with one file.
struct RunSummary {
  /// How many launches `device` computed.
  unsigned launches = 0;
  std::string device;
  /// Why a launch was not run or not compared, if one was not.
  std::string omitted;

  /// " [2 launches computed by interpreter]"; empty if the stage was not
  /// reached.
  std::string describe() const;

  auto fields() { return std::tie(launches, device, omitted); }
};

struct FileReport : validate::RoundTripResult {
  std::string path;
  double seconds = 0;
  /// HTML figures of the function at fault, where --html asks for them.
  std::string figures;
  RunSummary run;

  /// What a worker sends to the parent.
  auto fields() { return std::tie(findings, figures, run); }
};
using Reports = llvm::ArrayRef<FileReport>;

/// The files that did not pass for one reason.
struct CauseGroup {
  const StageFinding *example;
  std::vector<const FileReport *> files;
};

/// Failures before the rest, and among them the commonest cause first.
std::vector<CauseGroup> groupByCause(Reports reports);

size_t countVerdict(Reports reports, Verdict verdict);
llvm::StringRef verdictName(Verdict verdict);

/// "3 of 5 files pass, 2 fail".
std::string describeTotals(Reports reports);

/// What the reports say of a file that fails only for its input's faults.
constexpr llvm::StringLiteral kInputFaultsHint =
    "the only errors are the input's own; --input-faults=warn reports them as "
    "warnings";

/// The finding as the reports for people show it: a fault of the input says so.
Finding labelled(const StageFinding &finding);

/// The findings, then the hint if it applies.
void printFindings(llvm::raw_ostream &out, const FileReport &report);
/// A line with the verdict, then the findings.
void printFile(llvm::raw_ostream &out, const FileReport &report);
void printSummary(llvm::raw_ostream &out, Reports reports);

/// The workflow commands that make GitHub Actions mark the lines at fault.
void printAnnotations(llvm::raw_ostream &out, const FileReport &report);

void printJson(llvm::raw_ostream &out, Reports reports);
void printJUnit(llvm::raw_ostream &out, Reports reports);
void printHtml(llvm::raw_ostream &out, Reports reports);

/// Escapes `text` for XML and HTML, in an element or a quoted attribute.
std::string escapeMarkup(llvm::StringRef text);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_REPORT_H
