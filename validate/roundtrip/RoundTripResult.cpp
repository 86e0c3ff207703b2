//===- RoundTripResult.cpp - What a round trip found ----------------------===//

#include "validate/roundtrip/RoundTripResult.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spvflow::validate {

StringRef stageName(Stage stage) {
  static constexpr StringLiteral names[] = {
      "read",        "verify",   "canonicalize", "optimize", "serialize",
      "check",       "validate", "deserialize",  "reparse",  "reserialize",
      "fixed-point", "prove",    "run"};
  static_assert(std::size(names) == static_cast<size_t>(Stage::Run) + 1);
  return names[static_cast<size_t>(stage)];
}

Verdict StageFinding::verdict() const {
  if (!isError())
    return isUnknown ? Verdict::Unknown : Verdict::Pass;
  // Text that does not parse because it breaks a rule fails, as a crash does.
  return stage == Stage::Read && !namesRule() ? Verdict::Unreadable
                                              : Verdict::Fail;
}

static bool isNamePart(char c) { return isAlnum(c) || c == '_' || c == '.'; }

std::string StageFinding::cause() const {
  constexpr size_t kMaxLength = 120;
  // All of spirv-val's objections share one rule.
  if (namesRule() && rule != "spirv-val")
    return rule;
  StringRef line = StringRef(message).split('\n').first.rtrim();
  std::string cause;
  while (!line.empty() && cause.size() < kMaxLength) {
    if (StringRef("%@^").contains(line[0])) {
      (cause += line[0]) += '_';
      line = line.drop_front().drop_while(isNamePart);
      continue;
    }
    StringRef word = line.take_while(isNamePart);
    if (word.empty())
      word = line.take_front();
    cause += isDigit(word[0]) ? StringRef("N") : word.take_front(kMaxLength);
    line = line.drop_front(word.size());
  }
  return line.empty() ? cause : cause + "...";
}

bool RoundTripResult::failsOnlyForInputFaults() const {
  return verdict() == Verdict::Fail &&
         all_of(findings, [](const StageFinding &finding) {
           return !finding.isError() ||
                  finding.inputFault == InputFault::Recoverable;
         });
}

bool RoundTripResult::hasUnprovedOptimization() const {
  return any_of(findings, [](const StageFinding &finding) {
    return finding.rule == kEquivalenceUnknown;
  });
}

const StageFinding *RoundTripResult::decisive() const {
  // A fault of the input says less than one that a translation adds, but it may
  // be the cause of a failed run.
  auto rank = [](const StageFinding &finding) {
    return std::pair(finding.verdict(),
                     finding.inputFault != InputFault::Recoverable &&
                         finding.stage != Stage::Run);
  };
  auto worst = llvm::max_element(findings, [&](const auto &a, const auto &b) {
    return rank(a) < rank(b);
  });
  return worst == findings.end() || worst->verdict() == Verdict::Pass ? nullptr
                                                                      : &*worst;
}

} // namespace spvflow::validate
