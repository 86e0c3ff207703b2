//===- OraclesTest.cpp - Judging, reducing and reproducing ----------------===//

#include "fuzz/oracles/Oracles.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Generate.h"
#include "fuzz/reducers/Reduce.h"
#include "fuzz/reducers/Reproducer.h"
#include "test/unit/support/Translate.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::fuzz;
using testing::HasSubstr;

namespace {

TEST(Oracles, NoticeAnAnswerThatTheProgramDoesNotGive) {
  OracleOptions options;
  Oracles oracles(options);
  for (auto [shape, cause] : {std::pair(Shape::Regions, "source: wrong result"),
                              {Shape::Binary, "run: wrong result"}}) {
    TestProgram program =
        programOf(generate(1, {.shape = shape}), oracles.context());
    EXPECT_FALSE(oracles.judge(program));
    ++program.testCases[0].expected[0].bytes.back();
    std::optional<Failure> failure = oracles.judge(program);
    ASSERT_TRUE(failure);
    EXPECT_EQ(failure->cause, cause);
  }
}

TEST(Oracles, ScreenOnlyProgramsOutsideTheSample) {
  OracleOptions options, thorough{.allChecks = true};
  Oracles oracles(options), thoroughOracles(thorough);
  constexpr unsigned kPrograms = 40;
  for (uint64_t seed = 0; seed < kPrograms; ++seed) {
    Recipe recipe = generate(seed);
    EXPECT_NE(oracles.screen(recipe), isInSample(recipe)) << seed;
    EXPECT_FALSE(thoroughOracles.screen(recipe));
  }
  EXPECT_GT(oracles.tally.screened, kPrograms / 2);
  EXPECT_LT(oracles.tally.screened, kPrograms);
  EXPECT_GT(oracles.tally.interpreted, kPrograms / 2);
}

TEST(Oracles, DoNotScreenAProgramThatTheSerializerWarnsOf) {
  OracleOptions options;
  Oracles oracles(options);
  for (uint64_t seed = 0; !oracles.tally.warnedOfConvergence; ++seed) {
    Recipe recipe =
        generate(seed, {.flavour = Flavour::Shader, .shape = Shape::Graph});
    addBallots(recipe);
    if (isInSample(recipe) || oracles.screen(recipe))
      continue;
    EXPECT_EQ(oracles.tally.modules, oracles.tally.screened);
    EXPECT_FALSE(oracles.judge(programOf(recipe, oracles.context())));
    ASSERT_TRUE(oracles.tally.warnedOfConvergence) << seed;
  }
}

TEST(Reproducer, HoldsTheProgramAndItsLaunch) {
  OracleOptions options;
  Oracles oracles(options);
  for (Shape shape : {Shape::Regions, Shape::Binary}) {
    TestProgram program =
        programOf(generate(2, {.shape = shape}), oracles.context());
    TestProgram replay{.input = writeReproducer(program, "a/../b\nlaunch: --x",
                                                "--seed 2", "")};
    EXPECT_THAT(
        replay.input.name,
        testing::MatchesRegex("a-b-launch-x-[0-9a-f]{6}.(mlir|spvasm)"));
    auto launches =
        llvm::cantFail(runtime::findLaunches(replay.input.contents));
    ASSERT_EQ(launches.size(), 1U);
    replay.testCases = {
        llvm::cantFail(runtime::parseTestCase(launches[0].options))};
    EXPECT_EQ(replay.testCases[0].expected, program.testCases[0].expected);
    uint64_t before = oracles.tally.interpreted;
    EXPECT_FALSE(oracles.judge(replay));
    EXPECT_EQ(oracles.tally.interpreted, before + 1);
  }
}

/// Some large programs that have a switch on a 64-bit selector.
std::vector<Recipe> withWideSwitch(Shape shape) {
  std::vector<Recipe> recipes;
  for (uint64_t seed = 0; recipes.size() < 3; ++seed) {
    Recipe recipe = generate(seed, {.shape = shape});
    if (recipe.nodes.size() > 10 &&
        llvm::any_of(recipe.nodes, [](const Node &node) {
          return node.selector == Type::I64;
        }))
      recipes.push_back(std::move(recipe));
  }
  return recipes;
}

TEST(Reduce, CutsAModuleDownToWhatMatters) {
  auto fails = [](mlir::spirv::ModuleOp module) {
    bool found = false;
    module.walk([&](mlir::spirv::SwitchOp op) {
      found |= op.getSelector().getType().isInteger(64);
    });
    return found;
  };
  test::Session session;
  for (const Recipe &recipe : withWideSwitch(Shape::Graph)) {
    TestProgram small{
        reduceModule(*buildModule(recipe, session.context.get()), fails)};
    std::string text = test::print(*small.module);
    EXPECT_TRUE(fails(*small.module));
    EXPECT_LE(countBlocks(small), 3U) << text;
    EXPECT_THAT(text, testing::Not(HasSubstr("@visit")));
  }
}

TEST(Reduce, CutsABinaryDownToWhatMatters) {
  auto fails = [](llvm::ArrayRef<uint32_t> words) {
    auto module = llvm::cantFail(binary::Module::parse(words));
    return llvm::any_of(module.instructions(),
                        [&](const binary::Instruction &inst) {
                          return inst.opcode() == spv::Op::OpSwitch &&
                                 module.caseWords(inst[1]) == 2;
                        }) &&
           binary::runSpirvVal(words).verdict == binary::Validation::Valid;
  };
  for (const Recipe &recipe : withWideSwitch(Shape::Binary)) {
    binary::Words words = buildBinary(recipe);
    binary::Module small =
        reduceBinary(llvm::cantFail(binary::Module::parse(words)), fails);
    EXPECT_TRUE(fails(small.words()));
    EXPECT_LT(small.words().size(), words.size() / 3)
        << llvm::cantFail(binary::disassemble(small.words()));
  }
}

} // namespace
