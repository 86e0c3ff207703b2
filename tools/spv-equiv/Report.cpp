//===- Report.cpp - Prints the result of spv-equiv ------------------------===//

#include "tools/spv-equiv/Report.h"

#include "runtime/launch/TestCase.h"
#include "support/FindingText.h"

using namespace llvm;
using spvflow::equivalence::Comparison;
using spvflow::equivalence::verdictName;

namespace spvflow::tools {
namespace {

void writeFindings(json::OStream &json, const Finding *finding) {
  json.attributeArray("findings", [&] {
    if (finding)
      json.object([&] { writeFindingFields(json, *finding); });
  });
}

} // namespace

void printText(raw_ostream &out, raw_ostream &errors,
               const Comparison &comparison) {
  if (comparison.verdict != Equivalence::Equivalent)
    printFinding(errors, comparison.finding);
  out << verdictName(comparison.verdict) << '\n';
  if (!comparison.entry.empty())
    out << "  entry point: " << printable(comparison.entry) << '\n';
  for (const std::string &assumption : comparison.assumptions)
    out << "  assuming: " << printable(assumption) << '\n';
  if (comparison.counterexample)
    out << "  launch: "
        << printable(runtime::formatLaunch(*comparison.counterexample)) << '\n';
  if (comparison.verdict == Equivalence::Unknown)
    out << "  launches that agreed: " << comparison.agreeingLaunches << '\n';
}

void printJson(raw_ostream &out, const Comparison &comparison) {
  json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("verdict", verdictName(comparison.verdict));
    if (!comparison.entry.empty())
      json.attribute("entry", jsonText(comparison.entry));
    json.attributeArray("assumptions", [&] {
      for (const std::string &assumption : comparison.assumptions)
        json.value(jsonText(assumption));
    });
    if (comparison.counterexample)
      json.attribute("counterexample", jsonText(runtime::formatLaunch(
                                           *comparison.counterexample)));
    json.attribute("agreeingLaunches", comparison.agreeingLaunches);
    writeFindings(json, comparison.verdict == Equivalence::Equivalent
                            ? nullptr
                            : &comparison.finding);
  });
  out << '\n';
}

void printJson(raw_ostream &out, const Finding &error) {
  json::OStream json(out, /*IndentSize=*/2);
  json.object([&] {
    json.attribute("verdict", nullptr);
    writeFindings(json, &error);
  });
  out << '\n';
}

} // namespace spvflow::tools
