//===- ConvergenceTest.cpp - Which invocations run together ---------------===//

#include "fuzz/generators/Answer.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Generate.h"
#include "runtime/launch/Data.h"
#include "spvflow/runtime/Interpreter.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Translate.h"
#include "validate/prover/Prove.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::test;
using llvm::StringRef;
using testing::HasSubstr;
using validate::Proof;

namespace {
Proof proveWords(mlir::spirv::ModuleOp source, llvm::ArrayRef<uint32_t> words,
                 bool isDeserialized = false) {
  binary::Module module = llvm::cantFail(binary::Module::parse(words));
  return validate::prove(source, validate::Inspection(module, "binary"),
                         {isDeserialized});
}

/// Compares the module `source` with our binary of the module `other`.
Proof proveAgainst(const std::string &source, const std::string &other) {
  Session session;
  return proveWords(*session.load(source), Session().serialize(other));
}

/// Each "!" becomes a barrier, and each "?" a call that leads to one.
std::string shader(StringRef body) {
  constexpr StringRef kBarrier =
      "spirv.ControlBarrier <Workgroup>, <Workgroup>, <None> ";
  std::string text;
  for (char c : body)
    text += c == '!'   ? kBarrier.str()
            : c == '?' ? "spirv.FunctionCall @callee() : () -> () "
                       : std::string(1, c);
  return shaderModule(functionOf(text) + "spirv.func @callee() \"None\" { " +
                      kBarrier.str() + "spirv.Return }");
}

/// A loop that runs `inside` on the path that breaks, and then `after`.
std::string loopWithBreak(StringRef inside, StringRef after) {
  return shader(R"(
    spirv.mlir.loop { spirv.Branch ^header
    ^header: spirv.BranchConditional %c, ^break, ^latch
    ^break: )" + inside.str() +
                R"( spirv.Branch ^merge
    ^latch: spirv.Branch ^header
    ^merge: spirv.mlir.merge }
    )" + after.str() +
                " spirv.Return");
}

TEST(Convergence, AnOpMovedAcrossAMergeIsRefuted) {
  for (StringRef op : {"!", "?"}) {
    Proof joined = proveAgainst(loopWithBreak(op, ""), loopWithBreak("", op));
    EXPECT_EQ(joined.verdict, Proof::Refuted);
    EXPECT_EQ(joined.finding.rule, "convergence");
    EXPECT_THAT(joined.finding.message,
                HasSubstr("together in the binary can run it apart in the "
                          "source"));
    ASSERT_FALSE(joined.finding.notes.empty());
    EXPECT_THAT(joined.finding.notes[0].message,
                HasSubstr("diverge at this branch"));
    EXPECT_EQ(joined.finding.notes[0].place.line + 1,
              joined.finding.place.line);

    Proof split = proveAgainst(loopWithBreak("", op), loopWithBreak(op, ""));
    EXPECT_EQ(split.verdict, Proof::Refuted);
    EXPECT_THAT(split.finding.message, HasSubstr("apart in the binary"));
  }
}

TEST(Convergence, OtherOpsMayMoveAcrossAMerge) {
  StringRef op = "spirv.MemoryBarrier <Workgroup>, <None>";
  EXPECT_EQ(proveAgainst(loopWithBreak(op, ""), loopWithBreak("", op)).verdict,
            Proof::Proved);
}

TEST(Convergence, AMergeThatOneArmReachesMayMove) {
  auto selection = [](StringRef inside, StringRef after) {
    return shader(R"(
      spirv.mlir.selection { spirv.BranchConditional %c, ^leave, ^stay
      ^leave: spirv.Return
      ^stay: )" + inside.str() +
                  R"( spirv.Branch ^merge
      ^merge: spirv.mlir.merge } )" +
                  after.str() + " spirv.Return");
  };
  EXPECT_EQ(proveAgainst(selection("!", ""), selection("", "!")).verdict,
            Proof::Proved);
}

TEST(Convergence, PlainBlocksThatCanBeKeptAreRefutedToo) {
  std::string plain = shader(R"(
    spirv.Branch ^header
    ^header: spirv.BranchConditional %c, ^after, ^header
    ^after: ! spirv.Return)");
  EXPECT_EQ(proveAgainst(plain, loopWithBreak("", "!")).verdict, Proof::Proved);
  EXPECT_EQ(proveAgainst(plain, loopWithBreak("!", "")).verdict,
            Proof::Refuted);
}

TEST(Convergence, ASelectionThatMakesNoChoiceStillReconverges) {
  std::string text = shader(R"(
    spirv.mlir.selection { spirv.Branch ^first
    ^first: spirv.BranchConditional %c, ^second, ^merge
    ^second: %d = spirv.SLessThan %a, %b : i32
             spirv.BranchConditional %d, ^leave, ^merge
    ^leave: spirv.Return
    ^merge: spirv.mlir.merge }
    ! spirv.Return)");
  EXPECT_THAT(validDisassembly(text), HasSubstr("OpSwitch"));
  EXPECT_EQ(proveAgainst(text, text).verdict, Proof::Proved);
}

/// Whether the module logs other ballots than the fuzzer knows to be right, on
/// one of so many tapes.
bool differs(mlir::spirv::ModuleOp module, fuzz::Recipe recipe,
             unsigned tapes) {
  for (; tapes > 0; --tapes, ++recipe.seed) {
    fuzz::Answer answer = *fuzz::answerOf(recipe);
    runtime::Outcome outcome = runtime::interpret(
        module,
        {.inputs = {runtime::wordBuffer(answer.before, answer.before.size())}});
    EXPECT_EQ(outcome.status, runtime::Status::Computed) << outcome.message;
    if (outcome.values.empty() ||
        runtime::wordsOf(outcome.values[0]) != answer.after)
      return true;
  }
  return false;
}

struct Tally {
  unsigned programs = 0, warned = 0, differ = 0, warnedButProved = 0;
};

void judge(fuzz::Recipe recipe, Tally &tally) {
  fuzz::addBallots(recipe);
  recipe.invocations = 32;
  Session session, fresh;
  auto source = fuzz::buildModule(recipe, session.context.get());
  std::vector<uint32_t> words = session.serialize(*source);
  ASSERT_FALSE(words.empty()) << session.messages;
  bool isWarned = StringRef(session.messages).contains("[convergence]");
  Proof proof = proveWords(*source, words);
  auto reread = fresh.deserialize(words);
  ASSERT_TRUE(reread) << fresh.messages;
  // A warning may need a rare pair of paths to come true.
  bool isDifferent = differs(*reread, recipe, isWarned ? 64 : 2);

  EXPECT_FALSE(differs(*source, recipe, 1)) << print(*source);
  EXPECT_EQ(proveWords(*reread, words, true).verdict, Proof::Proved);
  EXPECT_TRUE(isWarned || !isDifferent) << print(*source);
  if (isDifferent || !isWarned)
    EXPECT_EQ(proof.verdict, isDifferent ? Proof::Unknown : Proof::Proved)
        << proof.finding.message << "\n"
        << print(*source);
  else
    EXPECT_NE(proof.verdict, Proof::Refuted) << print(*source);
  ++tally.programs;
  tally.warned += isWarned;
  tally.differ += isDifferent;
  tally.warnedButProved += isWarned && proof.verdict == Proof::Proved;
}

/// SPVFLOW_RANDOM_GRAPHS sets the count, and SPVFLOW_FIRST_SEED where to start.
TEST(Convergence, NoRandomGraphChangesWithoutAWarning) {
  uint64_t count = 150, first = 0;
  if (const char *text = std::getenv("SPVFLOW_RANDOM_GRAPHS"))
    ASSERT_TRUE(llvm::to_integer(text, count));
  if (const char *text = std::getenv("SPVFLOW_FIRST_SEED"))
    ASSERT_TRUE(llvm::to_integer(text, first));
  Tally tally;
  for (uint64_t seed = first; seed < first + count && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    judge(fuzz::generate(seed,
                         {fuzz::Flavour::Shader,
                          seed % 3 ? fuzz::Shape::Graph : fuzz::Shape::Mixed}),
          tally);
  }
  std::cout << tally.programs << " graphs: " << tally.differ << " differ, "
            << tally.warned - tally.differ << " more have a warning, "
            << tally.warnedButProved << " of those are proved\n";
  EXPECT_GT(tally.differ, 0U);
  EXPECT_LT(tally.warned - tally.differ, tally.programs / 10);
}

TEST(Convergence, RandomKernelsKeepTheirBallots) {
  Tally tally;
  for (uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    judge(fuzz::generate(seed, {fuzz::Flavour::Kernel, fuzz::Shape(seed % 3)}),
          tally);
  }
  EXPECT_EQ(tally.warned, 0U);
}
} // namespace
