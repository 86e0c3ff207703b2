//===- DifferentialTest.cpp - Our rules against spirv-val's ---------------===//

#include "cfg/rules/Check.h"
#include "test/unit/cfg/RandomFunction.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"

#include <gtest/gtest.h>

using namespace spvflow;
using namespace spvflow::test;

namespace {
/// Our first error; empty if there is none.
std::string firstError(llvm::ArrayRef<uint32_t> words) {
  llvm::Expected<binary::Module> module = binary::Module::parse(words);
  if (!module)
    return llvm::toString(module.takeError());
  for (const cfg::Violation &finding : cfg::check(*module))
    if (finding.isError())
      return cfg::ruleName(finding.rule).str() + ": " + finding.message;
  return "";
}

/// Whether this is one of the two objections that Debian's spirv-val raises
/// against legal code too.
bool isDoubtful(llvm::StringRef objection) {
  return !hasNewSpirvTools() &&
         (objection.contains("(not another case construct") ||
          objection.contains("branches to the loop continue target"));
}

TEST(Differential, LegalGraphsHaveNoFinding) {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    binary::Words words = RandomFunction(seed).encode();
    std::string objection = validatorMessage(words);
    ASSERT_TRUE(objection.empty() || isDoubtful(objection))
        << objection << disassemble(words);
    for (const cfg::Violation &finding :
         cfg::check(llvm::cantFail(binary::Module::parse(words))))
      FAIL() << finding.message << "\n" << disassemble(words);
  }
}

/// SPVFLOW_MUTANTS sets the count.
TEST(Differential, VerdictsOnMutantsAreSpirvVals) {
  const char *setting = std::getenv("SPVFLOW_MUTANTS");
  uint32_t count = 2000, rejected = 0, listed = 0, differences = 0;
  ASSERT_FALSE(setting && llvm::StringRef(setting).getAsInteger(10, count));
  for (uint32_t seed = 0; seed < count && differences < 10; ++seed) {
    RandomFunction function(seed);
    binary::Words legal = function.encode();
    while (function.encode() == legal)
      for (uint32_t times = 0; times <= seed % 3; ++times)
        function.mutate();
    binary::Words words = function.encode();
    std::string ours = firstError(words), theirs = validatorMessage(words);
    rejected += !theirs.empty();
    if (ours.empty() == theirs.empty())
      continue;
    if (isDoubtful(theirs) || (ours.starts_with("continue-dominance") &&
                               function.hasLoopThatSpirvValMisjudges())) {
      ++listed;
      continue;
    }
    ++differences;
    ADD_FAILURE() << "seed " << seed << "\nours: " << ours
                  << "\nspirv-val: " << theirs << "\n"
                  << disassemble(words);
  }
  std::cout << count << " mutants, " << rejected << " invalid, " << listed
            << " listed differences\n";
  EXPECT_GT(rejected, count / 2);
  EXPECT_GT(count - rejected, count / 10);
}

TEST(Differential, AnyWordsGetAnAnswer) {
  std::mt19937 random(1);
  unsigned rejected = 0, count = 3000;
  for (uint32_t seed = 0; seed < count; ++seed) {
    binary::Words words = RandomFunction(seed).encode();
    for (unsigned times = 0; times <= seed % 4; ++times) {
      uint32_t &word = words[binary::kHeaderWords +
                             random() % (words.size() - binary::kHeaderWords)];
      // A first word keeps its count and becomes a control-flow opcode.
      word = word >> 16     ? (word & 0xffff0000) | (245 + random() % 11)
             : random() % 8 ? random() % words[3]
                            : ~(random() % 2);
    }
    bool isRejected = !firstError(words).empty();
    rejected += isRejected;
    if (isRejected && seed < 500) {
      EXPECT_NE(validatorMessage(words), "") << firstError(words);
    }
  }
  EXPECT_GT(rejected, count / 2);
}
} // namespace
