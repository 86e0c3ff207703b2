//===- LargeFunctionsTest.cpp - Shapes that must stay within the budgets --===//
//
// Each function here is large enough that quadratic work would use up the
// budget of the prover or of the convergence comparison.
//
//===----------------------------------------------------------------------===//

#include "test/unit/support/Translate.h"
#include "validate/prover/Prove.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

using namespace spvflow;
using namespace spvflow::test;
using llvm::StringRef;

namespace {
/// Repeats `text` with {0} counting from zero, and {1} from one.
std::string repeat(unsigned count, const char *text) {
  std::string all;
  for (unsigned index = 0; index < count; ++index)
    all += llvm::formatv(/*Validate=*/false, text, index, index + 1);
  return all;
}

/// A shader in which each "!" is a barrier, and each "?" some other step.
std::string shader(StringRef body) {
  std::string text = "%true = spirv.Constant true "
                     "%false = spirv.Constant false\n";
  for (char c : body)
    text += c == '!' ? "spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>\n"
            : c == '?' ? "spirv.MemoryBarrier <Workgroup>, <None>\n"
                       : std::string(1, c);
  return shaderModule(functionOf(text));
}

std::string replaced(std::string text, StringRef old, StringRef now) {
  return text.replace(text.find(old), old.size(), now);
}

/// "proved", or the rule under which our binary of `other` is not proved to do
/// what `body` does. The serializer must not warn.
std::string compare(const std::string &body, const std::string &other) {
  Session session;
  binary::Module module =
      llvm::cantFail(binary::Module::parse(session.serialize(shader(other))));
  EXPECT_EQ(session.messages, "");
  validate::Proof proof = validate::prove(
      *session.load(shader(body)), validate::Inspection(module, "binary"));
  return proof.verdict == validate::Proof::Proved ? "proved"
                                                  : proof.finding.rule;
}

constexpr unsigned kFlags = 1500;

std::string testsOfFlags() {
  return repeat(kFlags, "spirv.BranchConditional %flag{0}, ^use{0}, ^next{0} "
                        "^use{0}: ? spirv.Branch ^next{0} ^next{0}:\n") +
         "spirv.Return";
}

TEST(LargeFunctions, ManyLiveFlags) {
  std::string body =
      repeat(kFlags,
             "%c{0} = spirv.SLessThan %a, %b : i32 "
             "spirv.BranchConditional %c{0}, ^set{0}, ^join{0}(%false : i1)"
             "^set{0}: ? spirv.Branch ^join{0}(%true : i1)"
             "^join{0}(%flag{0}: i1):\n") +
      testsOfFlags();
  EXPECT_EQ(compare(body, body), "proved");
  EXPECT_EQ(compare(body, replaced(body, "%flag700,", "%c,")), "edge-value");
}

TEST(LargeFunctions, ManyFlagsThatLoopsSet) {
  std::string body =
      repeat(kFlags,
             "spirv.Branch ^loop{0}(%false : i1)"
             "^loop{0}(%flag{0}: i1): "
             "%c{0} = spirv.SLessThan %a, %b : i32 "
             "spirv.BranchConditional %c{0}, ^end{0}, ^set{0} "
             "^set{0}: ? spirv.Branch ^loop{0}(%true : i1) ^end{0}:\n") +
      testsOfFlags();
  EXPECT_EQ(compare(body, body), "proved");
  // The flag is false when the loop is first left, but not always.
  EXPECT_EQ(compare(body, replaced(body, "%flag700,", "%false,")),
            "other-instruction");
}

TEST(LargeFunctions, DeeplyNestedLoops) {
  constexpr unsigned kDepth = 1000;
  std::string body =
      "spirv.Branch ^head0 ^latch0: ! spirv.Return\n" +
      repeat(kDepth, "^head{0}: %c{0} = spirv.SLessThan %a, %b : i32 "
                     "spirv.BranchConditional %c{0}, ^head{1}, ^latch{0} "
                     "^latch{1}: ? spirv.Branch ^head{0}\n") +
      llvm::formatv("^head{0}: ! spirv.Branch ^latch{0}", kDepth).str();
  EXPECT_EQ(compare(body, body), "proved");
}

constexpr unsigned kPairs = 1500;

TEST(LargeFunctions, CasesThatPassDifferentValuesInPairs) {
  std::string body =
      "spirv.Switch %a : i32, [default: ^end" +
      repeat(kPairs, ", {1}0: ^case{0}(%a : i32), {1}1: ^case{0}(%b : i32)") +
      "]\n" +
      repeat(kPairs, "^case{0}(%x{0}: i32): %y{0} = spirv.IAdd %x{0}, %a : i32 "
                     "! spirv.Branch ^end\n") +
      "^end: ! spirv.Return";
  EXPECT_EQ(compare(body, body), "proved");
  EXPECT_EQ(compare(body, replaced(body, "^case700(%b", "^case700(%a")),
            "edge-value");
}

TEST(LargeFunctions, CasesThatJoinInPairs) {
  std::string body = "spirv.Switch %a : i32, [default: ^end" +
                     repeat(kPairs, ", {1}0: ^left{0}, {1}1: ^right{0}") +
                     "]\n" +
                     repeat(kPairs, "^left{0}: ! spirv.Branch ^join{0} "
                                    "^right{0}: ? spirv.Branch ^join{0} "
                                    "^join{0}: ? spirv.Branch ^end\n") +
                     "^end: ! spirv.Return";
  EXPECT_EQ(compare(body, body), "proved");
}

TEST(LargeFunctions, OnePairAmongManyCasesDiverges) {
  auto withCase = [](StringRef target) {
    return "spirv.Switch %a : i32, [default: ^end, 0: " + target.str() +
           repeat(2 * kPairs, ", {1}: ^case{0}") + "]\n" +
           repeat(2 * kPairs, "^case{0}: ! spirv.Branch ^end\n") +
           "^end: spirv.Return\n";
  };
  // Invocations that fall through do not join those of the next case.
  for (const char *shared : {"^case0", "^case1499", "^case2999"})
    EXPECT_EQ(compare(withCase(shared),
                      withCase("^falls") + "^falls: spirv.Branch " + shared),
              "convergence");
}

TEST(LargeFunctions, AChainThatIsEnteredAtBothEnds) {
  // A loop for each pair of entries would pass the limit on nesting.
  std::string body =
      "spirv.BranchConditional %c, ^b1, ^b2500 ^b0: spirv.Return\n" +
      repeat(2500, "^b{1}: ? spirv.BranchConditional %c, ^b{0}, ^up{1} "
                   "^up{0}: spirv.Branch ^b{1}\n") +
      "^up2500: spirv.Return";
  EXPECT_EQ(compare(body, body), "proved");
}
} // namespace
