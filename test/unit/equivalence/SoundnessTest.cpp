//===- SoundnessTest.cpp - Optimized code, right and wrong ----------------===//

#include "fuzz/generators/Build.h"
#include "fuzz/generators/Generate.h"
#include "runtime/launch/Data.h"
#include "test/unit/equivalence/Pair.h"
#include "test/unit/prover/Mutator.h"
#include "test/unit/support/Files.h"
#include "validate/equivalence/Generator.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

#include <csignal>
#include <gtest/gtest.h>
#include <thread>

using namespace spvflow;
using namespace spvflow::equivalence;
using namespace spvflow::test;
using spv::Op;

namespace {

unsigned countFrom(const char *variable, unsigned fallback) {
  const char *text = std::getenv(variable);
  return text ? std::stoul(text) : fallback;
}

/// SPVFLOW_PROGRAMS sets the count.
TEST(Soundness, CanonicalizedProgramsAreProved) {
  unsigned changed = 0, proved = 0;
  for (unsigned seed = 0; changed < countFrom("SPVFLOW_PROGRAMS", 20); ++seed) {
    fuzz::Recipe recipe = fuzz::generate(seed);
    if (recipe.isBinary)
      continue;
    auto context = input::createContext();
    mlir::ScopedDiagnosticHandler ignore(context.get(),
                                         [](mlir::Diagnostic &) {});
    auto source = fuzz::buildModule(recipe, context.get());
    mlir::OwningOpRef<mlir::spirv::ModuleOp> result = source->clone();
    auto passes = mlir::PassManager::on<mlir::spirv::ModuleOp>(context.get());
    passes.addPass(mlir::createCanonicalizerPass());
    // MLIR leaves some modules unable to verify, and we refuse some sources.
    if (failed(passes.run(*result)))
      continue;
    auto before =
        llvm::expectedToOptional(Subject::ofModule(*source, "before"));
    auto after = llvm::expectedToOptional(Subject::ofModule(*result, "after"));
    if (!before || !after)
      continue;
    ++changed;
    Comparison comparison = llvm::cantFail(
        compare(**before, **after, {.timeLimit = std::chrono::seconds(30)},
                {.launches = 5}));
    proved += comparison.verdict == Equivalence::Equivalent;
    if (comparison.verdict != Equivalence::Equivalent)
      llvm::outs() << "seed " << seed << ": " << comparison.finding.message
                   << '\n';
  }
  llvm::outs() << proved << " of " << changed << " programs are proved\n";
  EXPECT_GE(100 * proved, 95 * changed);
}

/// Replaces one instruction by another that takes the same operands.
binary::Words exchangeOpcode(const binary::Module &module,
                             std::mt19937 &random) {
  constexpr std::pair<Op, Op> kFamilies[] = {
      {Op::OpIAdd, Op::OpSMod},
      {Op::OpLogicalEqual, Op::OpLogicalAnd},
      {Op::OpIEqual, Op::OpSLessThanEqual},
      {Op::OpFOrdEqual, Op::OpFUnordGreaterThanEqual},
      {Op::OpShiftRightLogical, Op::OpBitwiseAnd}};
  std::vector<std::pair<size_t, uint32_t>> changes;
  for (const binary::Instruction &inst : module.instructions())
    for (auto [first, last] : kFamilies)
      if (inst.opcode() >= first && inst.opcode() <= last)
        changes.emplace_back(
            module.offsetOf(inst),
            binary::firstWord(
                Op(uint32_t(first) +
                   random() % (uint32_t(last) - uint32_t(first) + 1)),
                inst.size()));
  binary::Words words(module.words());
  if (!changes.empty()) {
    auto [offset, word] = changes[random() % changes.size()];
    words[offset] = word;
  }
  return words;
}

/// Runs launches that owe nothing to the search for a counterexample.
bool isSeenToDiffer(Subject &before, Subject &after, std::mt19937 &random) {
  Routine old = firstEntryOf(before), now = firstEntryOf(after);
  auto runner = llvm::expectedToOptional(Runner::create({&old, &now}));
  if (!runner)
    return false;
  runtime::Launch launch = Generator(*runner).makeBlank(1024);
  runner->makePortable(launch);
  for (unsigned round = 0; round < 6; ++round) {
    for (runtime::Data &data : launch.inputs) {
      bool isBoundary = round >= 4 && !isFloat(data.type) && random() % 2;
      data = llvm::cantFail(runtime::parseData(
          formatType(data) + (isBoundary ? "=boundary:" : "=random:") +
          std::to_string(random())));
    }
    if (runner->run(launch, /*maxSteps=*/100'000).kind == Run::Differed)
      return true;
  }
  return false;
}

/// Plants faults in canonicalized kernels, and in the binaries of the folder
/// SPVFLOW_MUTANT_SOURCES. SPVFLOW_MUTANTS sets the count.
TEST(Soundness, NoMutantThatDiffersIsProved) {
  std::vector<std::string> paths =
      filesIn(sourcePath("test/cases/lowered"), ".canon.mlir");
  if (const char *folder = std::getenv("SPVFLOW_MUTANT_SOURCES"))
    llvm::append_range(paths, filesIn(folder, ".spv"));
  std::vector<std::unique_ptr<Subject>> sources;
  for (const std::string &path : paths) {
    auto text = loadSubject(readFile(path));
    ASSERT_TRUE(text) << path;
    sources.push_back(
        loadSubject(binary::bytesOf(text->declarations().module.words())));
  }
  std::mt19937 random(countFrom("SPVFLOW_SEED", 1));
  unsigned total = countFrom("SPVFLOW_MUTANTS", 25), seen = 0, caught = 0,
           proved = 0;
  for (unsigned count = 0; count < total;) {
    size_t index = random() % sources.size();
    Subject &source = *sources[index];
    const binary::Module &module = source.declarations().module;
    unsigned kind = random() % (kFaults + 3);
    binary::Words words = kind < kFaults ? plant(Fault(kind), module, random)
                                         : exchangeOpcode(module, random);
    auto mutant = llvm::ArrayRef(words) == module.words()
                      ? nullptr
                      : loadSubject(binary::bytesOf(words));
    if (!mutant || mutant->invalidity())
      continue;
    ++count;
    // The proof is judged by itself. It is quick whenever it succeeds.
    bool isEquivalent =
        isProved(source, *mutant, std::chrono::milliseconds(100));
    bool isSeen = isSeenToDiffer(source, *mutant, random), isCaught = false;
    if (isSeen || isEquivalent) {
      auto result = llvm::expectedToOptional(
          compare(source, *mutant, {},
                  {.launches = isSeen ? 600U : 20U, .isSymbolic = false}));
      isCaught = result && result->verdict == Equivalence::Different;
    }
    seen += isSeen;
    caught += isSeen && isCaught;
    proved += isEquivalent;
    EXPECT_FALSE(isEquivalent && (isSeen || isCaught))
        << "mutant " << count << " of " << paths[index] << ", fault " << kind;
    if (count == total || count % 250 == 0)
      (llvm::outs() << count << " mutants: " << proved << " proved, " << seen
                    << " seen to differ, " << caught << " of those caught\n")
          .flush();
  }
  EXPECT_GT(seen, 0U);
  EXPECT_GE(100 * caught, 95 * seen);
}

TEST(Soundness, ContradictoryDecorationsAreNotProved) {
  std::string text = readFile(sourcePath(
      "test/cases/equivalence/miscompiles/hoisted-load.before.spvasm"));
  auto before = loadSubject(text);
  ASSERT_TRUE(isProved(*before, *loadSubject(text)));
  text.insert(text.find("OpDecorate %4 Binding"),
              "OpDecorate %4 DescriptorSet 1\n");
  EXPECT_FALSE(isProved(*before, *loadSubject(text)));
}

TEST(Library, ServesThreadsAndLeavesSignalsAlone) {
  std::string folder = sourcePath("test/cases/equivalence/miscompiles/");
  std::string before = readFile(folder + "chained-modulo.before.spvasm");
  std::string after = readFile(folder + "chained-modulo.after.spvasm");
  // A remainder by 4 is its own remainder by 32, which takes the solver.
  std::string same = after;
  same.replace(same.find("OpConstant %uint 32"), 19, "OpConstant %uint 4");
  std::atomic<unsigned> running = 4;
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (unsigned index = 0; index < 4; ++index)
    threads.emplace_back([&, index] {
      Equivalence result = llvm::cantFail(
          checkEquivalence({"a", before}, {"b", index % 2 ? after : same},
                           {.timeLimit = std::chrono::minutes(1)}));
      EXPECT_EQ(result.verdictName(), index % 2 ? "different" : "equivalent");
      EXPECT_EQ(result.counterexample.has_value(), index % 2 == 1);
      --running;
    });
  struct sigaction first = {}, now = {};
  sigaction(SIGINT, nullptr, &first);
  for (; running && !HasFailure(); std::this_thread::yield()) {
    sigaction(SIGINT, nullptr, &now);
    EXPECT_EQ(now.sa_handler, first.sa_handler);
  }
}

TEST(Library, LocatesUnreadableInput) {
  auto result = checkEquivalence(
      {"a.spvasm", "OpCapability Shader\nOpNonsense"}, {"b", ""});
  ASSERT_FALSE(result);
  EXPECT_EQ(llvm::toString(result.takeError()).find("a.spvasm:2:"), 0U);
}

} // namespace
