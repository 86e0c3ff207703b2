//===- Report.cpp - What spv-check has to say of a file -------------------===//

#include "tools/spv-check/Report.h"

#include "support/FindingText.h"

using namespace llvm;

namespace spvflow::tools {
namespace {
void writeFile(json::OStream &json, const CheckReport &report) {
  constexpr StringLiteral kStatuses[] = {"passed", "failed", "unreadable",
                                         "unknown"};
  json.attribute("file", jsonText(report.file));
  json.attribute("status", kStatuses[report.status]);
  if (!report.proof.empty())
    json.attribute("proof", report.proof);
  json.attributeArray("findings", [&] {
    for (const Finding &finding : report.findings)
      json.object([&] { writeFindingFields(json, finding); });
  });
}
} // namespace

ExitStatus worseOf(ExitStatus a, ExitStatus b) {
  for (ExitStatus status : {kBadCall, kFinding, kNoVerdict})
    if (a == status || b == status)
      return status;
  return kSuccess;
}

void printText(raw_ostream &out, const CheckReport &report) {
  for (const Finding &finding : report.findings)
    printFinding(out, finding);
}

void printJson(raw_ostream &out, ArrayRef<CheckReport> reports) {
  json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attributeArray("files", [&] {
      for (const CheckReport &report : reports)
        json.object([&] { writeFile(json, report); });
    });
  });
  out << '\n';
}

} // namespace spvflow::tools
