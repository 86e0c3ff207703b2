//===- StructurizeTest.cpp - Structure for any control flow ---------------===//
//
// SPVFLOW_RANDOM_GRAPHS sets how many random graphs are tried.
//
//===----------------------------------------------------------------------===//

#include "cfg/rules/Check.h"
#include "fuzz/generators/Answer.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Generate.h"
#include "runtime/launch/Data.h"
#include "spvflow/runtime/Device.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Translate.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::test;
using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

namespace {
/// A function from a list such as "0>1,2 1>2! 2>": each block with its targets.
/// Three or more make a switch, and none a return. A "!" puts a barrier in the
/// block, and a
/// "?" a call that leads to one.
std::string graph(StringRef blocks) {
  std::string body = "spirv.Branch ^b0\n";
  for (StringRef block : llvm::split(blocks, ' ')) {
    auto [name, list] = block.split('>');
    body += "^b" + name.str() + ": ";
    if (list.consume_back("!"))
      body += "spirv.ControlBarrier <Workgroup>, <Workgroup>, <None> ";
    if (list.consume_back("?"))
      body += "spirv.FunctionCall @outer() : () -> () ";
    llvm::SmallVector<StringRef> targets;
    list.split(targets, ',', -1, /*KeepEmpty=*/false);
    bool isSwitch = targets.size() > 2 || list.ends_with(",");
    if (isSwitch) {
      body += "spirv.Switch %a : i32, [default: ^b" + targets[0].str();
      for (size_t index = 1; index < targets.size(); ++index)
        body += llvm::formatv(", {0}: ^b{1}", index, targets[index]);
      body += "]\n";
    } else {
      body += targets.empty() ? "spirv.Return\n"
              : targets.size() == 1
                  ? "spirv.Branch ^b" + targets[0].str() + "\n"
                  : llvm::formatv("spirv.BranchConditional %c, ^b{0}, ^b{1}\n",
                                  targets[0], targets[1])
                        .str();
    }
  }
  return shaderModule(functionOf(body) + R"(
    spirv.func @outer() "None" { spirv.FunctionCall @inner() : () -> () spirv.Return }
    spirv.func @inner() "None" {
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <None> spirv.Return })");
}

/// The instructions that choose. Only a selector adds to them.
size_t countChoices(StringRef assembly) {
  return assembly.count("OpIEqual") + assembly.count("OpSwitch");
}

TEST(Structurize, AStructuredShapeGainsNoSelector) {
  for (StringRef shape : {
           "0>1,2 1>3 2>3 3>",                 // diamond
           "0>1,2 1> 2>3,4 3> 4>",             // early returns
           "0>1,4 1>2,3 2>4 3>4 4>",           // two levels, one join
           "0>0,1 1>",                         // self-loop
           "0>1,4 1>2,3 2>0 3>0 4>",           // two latches
           "0>1,5 1>2,4 2>3,5 3>4 4>0 5>",     // break from an if
           "0>1,6 1>2,4 2>3,5 3>4 4>5 5>0 6>", // continue from an if
           "0>1,3 1>2,4 2>3 3>4 4>0,5 5>",     // the same in a do-while
           "0>1,7 1>2,4 2>3,5 3>4 4>5 5>6,8 6>8 8>0 7>", // an if after the
                                                         // continue
           "0>1,4 1>2,3 2>1 3>0 4>",                     // nested loops
           "0>1,4 1>2,3 2> 3>0 4>",                      // return from a loop
           "0>1,5 1>2,3 2>4,1 3>5 4>5 5>",               // two exits, one join
           "0>4,1,2,3 1>2 2>3 3>4 4>",                   // fall-through
           "0>1,3,4 1>2,4 2>3 3>4 4>",       // break, or fall through
           "0>1, 1>2,4 2>3,5 3>4 4>5 5>",    // a one-case switch as a block
           "0>1,5 1>2,4,5,3 2>3 3>4 4>0 5>", // a switch that leaves a loop
       }) {
    SCOPED_TRACE(shape.str());
    std::string text = graph(shape);
    EXPECT_THAT(refusalOf(text, {.structurize = Structurize::Error}),
                HasSubstr("must be structured"));
    std::string assembly = validDisassembly(text);
    EXPECT_THAT(assembly, Not(HasSubstr("OpPhi")));
    EXPECT_EQ(countChoices(assembly), StringRef(text).count("spirv.Switch"))
        << assembly;
  }
}

TEST(Structurize, OtherShapesGetOne) {
  for (StringRef shape : {"0>1,3 1>2,3 2>4 3>4 4>", "0>1,2 1>2,3 2>1,3 3>",
                          "0>1,5 1>2,4 2>3,5 3>1 4>0 5>"})
    EXPECT_THAT(validDisassembly(graph(shape)), HasSubstr("OpPhi"))
        << shape.str();
}

TEST(Structurize, ALatchMayLeadToBothEntriesOfACycle) {
  EXPECT_THAT(validDisassembly(graph("0>1,2, 1>3 2>5,4 3>1,2 4>3 5>3,4")),
              HasSubstr("OpLoopMerge"));
}

TEST(Structurize, ALatchReachesAPhiByOneEdge) {
  std::string assembly = validDisassembly(shaderModule(functionOf(R"(
    spirv.mlir.loop { spirv.Branch ^loop(%a : i32)
    ^loop(%x: i32): spirv.BranchConditional %c, ^latch, ^end
    ^latch: spirv.BranchConditional %c, ^loop(%b : i32), ^loop(%b : i32)
    ^end: spirv.mlir.merge }
    spirv.Return)")));
  EXPECT_EQ(StringRef(assembly).count("OpBranchConditional"), 1U) << assembly;
}

TEST(Structurize, LongChainsStayWithinTheNestingLimit) {
  constexpr int kLinks = 1500;
  std::string elseIf, ladder, loops;
  for (int link = 0; link < kLinks; ++link) {
    elseIf += llvm::formatv("{0}>x{0},{1} x{0}>end ", link, link + 1);
    ladder += llvm::formatv("{0}>{1},{2} ", link, link + 1, link + 2);
    loops += llvm::formatv("{0}>x{0},{1} x{0}>{0},end ", link, link + 1);
  }
  std::string last = llvm::formatv("{0}>{1} {1}>end end>", kLinks, kLinks + 1);
  for (const std::string &chain : {elseIf, ladder, loops}) {
    Session session;
    EXPECT_FALSE(session.serialize(graph(chain + last)).empty())
        << session.messages;
  }
}

TEST(Structurize, NeverWritesTheGraphAsItStands) {
  std::string assembly = disassemble(Session().serialize(
      graph("0>1,2 1>3 2>3 3>"), {.structurize = Structurize::Never}));
  EXPECT_THAT(assembly, HasSubstr("OpBranchConditional"));
  EXPECT_THAT(assembly, Not(HasSubstr("Merge")));
}

TEST(Structurize, LeavesLegalAndKernelCodeWordForWord) {
  for (const std::string &path :
       filesIn(sourcePath("test/cases/mlir"), ".mlir"))
    EXPECT_EQ(Session().serialize(readFile(path)),
              Session().serialize(readFile(path),
                                  {.structurize = Structurize::Error}))
        << path;
}

TEST(Structurize, KeepsDeclaredMergesAndTheirControls) {
  std::string assembly = validDisassembly(shaderModule(functionOf(R"(
      spirv.mlir.loop control(DontUnroll) {
        spirv.Branch ^header
      ^header: spirv.BranchConditional %c, ^x, ^y
      ^x: spirv.mlir.selection control(Flatten) {
            spirv.BranchConditional %c, ^p, ^q
          ^p: spirv.BranchConditional %c, ^q, ^r
          ^q: spirv.Branch ^r
          ^r: spirv.Branch ^join
          ^join: spirv.mlir.merge }
          spirv.Branch ^y
      ^y: spirv.BranchConditional %c, ^continue, ^merge
      ^continue: spirv.Branch ^header
      ^merge: spirv.mlir.merge }
      spirv.Return)")));
  EXPECT_THAT(assembly, HasSubstr(" DontUnroll"));
  EXPECT_THAT(assembly, HasSubstr(" Flatten"));
}

std::string warningsFor(StringRef shape) {
  Session session;
  EXPECT_FALSE(session.serialize(graph(shape)).empty());
  return session.messages;
}

TEST(Structurize, WarnsWhereNoStructureKeepsConvergence) {
  // Block 2 is a join, but invocations reconverge only at block 3.
  std::string messages = warningsFor("0>1,2 1>2,3 2>3! 3>");
  EXPECT_THAT(
      messages,
      HasSubstr(
          "5: warning: restructuring this function's control flow may change "
          "which invocations reach 'spirv.ControlBarrier' together"));
  EXPECT_THAT(warningsFor("0>1,2 1>2,3 2>3? 3>"), HasSubstr("5: warning:"));
  // Invocations that take different latches meet again only after the loop.
  EXPECT_THAT(warningsFor("0>1,2! 1>0,3 2>0,3 3>"), HasSubstr("3: warning:"));
}

TEST(Structurize, KeepsConvergenceWhereAStructureDoes) {
  for (StringRef shape : {
           "0>1,2 1>3! 2>3 3>!",        // in an arm, and at the join
           "0>1,2! 1>0! 2>!",           // in a loop, and after it
           "0>1,4 1>2,3 2>4! 3>0! 4>!", // on a path that breaks
           "0>1,4 1>2,3 2>! 3>0 4>!",   // on two paths that return
           "0>0,1! 1>0,2! 2>!",         // two loops with one header
           "0>1,2 1>2! 2>1,3! 3>!",     // a jump into a loop
           "0>1,2 1>2,3! 2>1,3! 3>",    // two entries, out of step
           "0>1,2 1>2,3 2>3 3>!",       // after a short circuit
       }) {
    SCOPED_TRACE(shape.str());
    EXPECT_EQ(warningsFor(shape), "");
    validDisassembly(graph(shape), {.structurize = Structurize::Exact});
  }
}

TEST(Structurize, ExactRefusesInPlaceOfWarning) {
  EXPECT_THAT(refusalOf(graph("0>1,2 1>2,3 2>3! 3>"),
                        {.structurize = Structurize::Exact}),
              HasSubstr("5: error: restructuring"));
}

using Run = llvm::function_ref<runtime::Outcome(llvm::ArrayRef<uint32_t>,
                                                const runtime::Launch &)>;

void runRandomGraphs(uint64_t count, Run run) {
  if (const char *given = std::getenv("SPVFLOW_RANDOM_GRAPHS"))
    ASSERT_TRUE(llvm::to_integer(given, count));
  Session session;
  for (uint64_t seed = 0; seed < count; ++seed) {
    SCOPED_TRACE(seed);
    fuzz::Recipe recipe = fuzz::generate(
        seed, {fuzz::Flavour::Shader,
               seed % 3 ? fuzz::Shape::Graph : fuzz::Shape::Mixed, 30});
    // A group that fills lavapipe's vector. Its spare lanes would run loops
    // too, and use up the iterations that it allows a shader.
    recipe.invocations = 8;
    auto module = fuzz::buildModule(recipe, session.context.get());
    std::vector<uint32_t> words = session.serialize(*module);
    ASSERT_EQ(validatorMessage(words, /*forVulkan=*/true), "")
        << session.messages << print(*module);

    fuzz::Answer answer = *fuzz::answerOf(recipe);
    runtime::Launch launch{
        .inputs = {runtime::wordBuffer(answer.before, answer.before.size())}};
    runtime::Outcome due = runtime::interpret(*module, launch);
    runtime::Outcome got = run(words, launch);
    EXPECT_EQ(got.status, runtime::Status::Computed) << got.message;
    if (got.values.empty())
      continue;
    ASSERT_EQ(due.status, runtime::Status::Computed) << due.message;
    EXPECT_EQ(runtime::wordsOf(got.values[0]), runtime::wordsOf(due.values[0]));
    ASSERT_EQ(runtime::wordsOf(due.values[0]), answer.after);
  }
}

TEST(Structurize, RandomGraphsKeepTheirResults) {
  Session session;
  runRandomGraphs(
      200, [&](llvm::ArrayRef<uint32_t> words, const runtime::Launch &launch) {
        auto module = session.deserialize(words);
        return module ? runtime::interpret(*module, launch)
                      : runtime::Outcome{.message = session.messages};
      });
}
TEST(Structurize, RandomGraphsKeepTheirResultsOnVulkan) {
  auto device = runtime::Device::open("vulkan");
  if (!device)
    GTEST_SKIP() << llvm::toString(device.takeError());
  runRandomGraphs(
      25, [&](llvm::ArrayRef<uint32_t> words, const runtime::Launch &launch) {
        return (*device)->run(words, launch);
      });
}

/// A generated shader with the mode MaximallyReconvergesKHR.
std::string reconverging(uint64_t seed, fuzz::Shape shape) {
  Session session;
  std::string text = print(*fuzz::buildModule(
      fuzz::generate(seed, {fuzz::Flavour::Shader, shape, 12}),
      session.context.get()));
  text.insert(
      text.find("{\n"),
      R"(attributes {spvflow.extensions = ["SPV_KHR_maximal_reconvergence"]} )");
  text.insert(
      text.rfind('}'),
      R"("spirv.raw.ExecutionMode"() {operands = [@run, 6023]} : () -> ())");
  return text;
}

TEST(Structurize, UnderMaximalReconvergencePathsMeetOnlyAtMerges) {
  auto breaksARule = [](llvm::ArrayRef<uint32_t> words) {
    return !cfg::check(llvm::cantFail(binary::Module::parse(words))).empty();
  };
  unsigned strayJoins = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Session session;
    auto module = session.load(reconverging(
        seed, seed % 3 ? fuzz::Shape::Regions : fuzz::Shape::Mixed));
    std::vector<uint32_t> words = session.serialize(*module);
    ASSERT_FALSE(words.empty()) << session.messages;
    EXPECT_FALSE(breaksARule(words));
    words = session.serialize(*module, {.structurize = Structurize::Error});
    EXPECT_TRUE(words.empty() || !breaksARule(words));
    if (StringRef(session.messages).contains("error: paths meet here")) {
      ++strayJoins;
      EXPECT_TRUE(breaksARule(
          session.serialize(*module, {.structurize = Structurize::Never})));
    }
  }
  EXPECT_GT(strayJoins, 0U);
}

TEST(Structurize, MendsCorpusShadersWithoutTheirMerges) {
  if (sharedPath("corpus").empty() || !hasNewSpirvTools())
    GTEST_SKIP() << "needs the corpus, and a spirv-val that knows all of it";
  size_t shaders = 0, withoutSelector = 0, wordsBefore = 0, wordsAfter = 0;
  for (const std::string &path : filesIn(sharedPath("corpus"), ".spvasm")) {
    std::string text = readFile(path);
    if (!StringRef(text).contains("Merge %") ||
        StringRef(text).contains("OpCapability Kernel"))
      continue;
    Session session;
    std::vector<uint32_t> original = assemble(text);
    auto whole = session.deserialize(original);
    auto stripped = session.deserialize(
        original, {.enableControlFlowStructurization = false});
    std::vector<uint32_t> before = session.serialize(whole.get());
    std::vector<uint32_t> after = session.serialize(stripped.get());
    EXPECT_EQ(validatorMessage(after), "") << path << session.messages;
    ++shaders;
    withoutSelector +=
        countChoices(disassemble(after)) <= countChoices(disassemble(before));
    wordsBefore += before.size();
    wordsAfter += after.size();
  }
  llvm::outs() << llvm::formatv(
      "{0} shaders, {1} without a selector, {2:P1} of the size\n", shaders,
      withoutSelector, double(wordsAfter) / double(wordsBefore));
  EXPECT_GT(withoutSelector, shaders * 9 / 10);
}
} // namespace
