//===- RulesTest.cpp - A failing and a passing module for each rule -------===//

#include "cfg/rules/Check.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Variants.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>
#include <set>

using namespace spvflow;
using namespace spvflow::test;
using testing::HasSubstr;

namespace {
constexpr const char *kShader = R"(; Version: 1.4
  OpCapability Shader OpCapability Linkage OpCapability Int16 OpCapability Int64
  OpMemoryModel Logical GLSL450)";
constexpr const char *kKernel = R"(; Version: 1.4
  OpCapability Kernel OpCapability Linkage OpCapability Int16 OpCapability Int64
  OpCapability Addresses OpMemoryModel Physical64 OpenCL)";

struct Example {
  /// The start of what `findingsOf` says of the bad module.
  std::string expected;
  /// Follows the label of the entry block. "a:" is short for "%a = OpLabel".
  std::string body;
  std::string head = kShader;
  std::string globals;
};

std::vector<uint32_t> build(const Example &example, bool good) {
  std::string body, names;
  llvm::SmallVector<llvm::StringRef> tokens;
  std::string chosen = variant("entry: " + example.body, good);
  llvm::SplitString(chosen, tokens);
  std::set<std::string> named;
  for (llvm::StringRef token : tokens) {
    bool isLabel = token.consume_back(":");
    std::string id = (isLabel ? "%" : "") + token.str();
    body += id + (isLabel ? " = OpLabel\n" : "\n");
    if (id.size() == 2 && id[0] == '%' && llvm::isAlpha(id[1]))
      named.insert(id);
  }
  for (const std::string &id : named)
    names += "OpName " + id + " \"" + id.substr(1) + "\"\n";
  return assemble(variant(example.head, good) + "\n" + names + R"(
    OpName %entry "entry"
    %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0
    %short = OpTypeInt 16 0  %long = OpTypeInt 64 0  %float = OpTypeFloat 32
    %ptr = OpTypePointer Function %uint  %type = OpTypeFunction %void
    %true = OpConstantTrue %bool  %one = OpConstant %uint 1
    %two = OpConstant %uint 2  %half = OpConstant %float 0.5
    %one16 = OpConstant %short 1  %one64 = OpConstant %long 1
  )" + variant(example.globals, good) +
                  "\n%main = OpFunction %void None %type\n" + body +
                  "OpFunctionEnd");
}

std::string findingsOf(llvm::ArrayRef<uint32_t> words) {
  std::string text;
  for (const cfg::Violation &finding :
       cfg::check(llvm::cantFail(binary::Module::parse(words)))) {
    text += (finding.isError() ? "" : "warning ") +
            cfg::ruleName(finding.rule).str() + ": " + finding.message;
    for (const cfg::Remark &note : finding.notes)
      text += " // " + note.message;
    text += "\n";
  }
  return text;
}

std::string repeat(unsigned count, llvm::StringRef pattern) {
  std::string text;
  for (unsigned i = 0; i < count; ++i)
    for (char c : pattern)
      text += c == '#'   ? std::to_string(i)
              : c == '+' ? std::to_string(i + 1)
              : c == '@' ? std::to_string(count - 1 - i)
                         : std::string(1, c);
  return text;
}

std::string nest(unsigned depth) {
  return repeat(depth, "OpSelectionMerge %m# None "
                       "OpBranchConditional %true %t# %m# t#: ") +
         repeat(depth, "OpBranch %m@ m@: ");
}

#include "test/unit/cfg/RuleExamples.inc"

TEST(Rules, EachBadModuleIsExplainedAndItsFixPasses) {
  for (const Example &example : examples()) {
    SCOPED_TRACE(example.expected);
    EXPECT_THAT("\n" + findingsOf(build(example, false)),
                HasSubstr("\n" + example.expected));
    EXPECT_EQ(findingsOf(build(example, true)), "");
  }
}

TEST(Rules, ErrorsAreWhatSpirvValRejects) {
  if (!hasNewSpirvTools())
    GTEST_SKIP() << "severities follow a newer SPIRV-Tools than Debian's";
  for (const Example &example : examples()) {
    // spirv-val takes a minute on the examples of limits.
    if (example.body.size() > 10000)
      continue;
    SCOPED_TRACE(example.expected);
    EXPECT_EQ(validatorMessage(build(example, false)).empty(),
              example.expected.starts_with("warning"));
    EXPECT_EQ(validatorMessage(build(example, true)), "");
  }
}

TEST(Rules, EachHasAnExampleAndAnEntryInTheManual) {
  std::string manual = readFile(sourcePath("docs/rules.md")), shown;
  for (const Example &example : examples())
    shown += " " + example.expected;
  for (std::string name : {
#define RULE(Enumerator, name, ...) name,
#include "cfg/rules/Rules.def"
       }) {
    EXPECT_TRUE(llvm::StringRef(shown).contains(" " + name + ": ")) << name;
    EXPECT_TRUE(llvm::StringRef(manual).contains("| `" + name + "` |")) << name;
  }
}

TEST(Rules, AllViolationsAreReportedInOrder) {
  EXPECT_EQ(findingsOf(build({"", R"(OpBranchConditional %one %a %b
                                     a: OpReturnValue %one  b: OpReturn)"},
                             false)),
            "branch-condition: the condition %uint_1 is not a scalar Boolean "
            "// %uint_1 is defined here\n"
            "selection-needs-merge: the choice between %a and %b needs an "
            "OpSelectionMerge, since neither is a merge or continue target "
            "around it\n"
            "return-type: %uint_1 is returned, but the function's return type "
            "is void // the "
            "return type is declared here\n");
}

TEST(Rules, ACapabilityThatImpliesShaderMakesStructureCompulsory) {
  EXPECT_THAT(
      findingsOf(build({"", "OpSwitch %one %a a: OpReturn",
                        "OpCapability Geometry OpMemoryModel Logical GLSL450"},
                       false)),
      HasSubstr("switch-needs-merge"));
}
} // namespace
