//===- SoundnessTest.cpp - Generated programs, right and wrong ------------===//

#include "cfg/rules/Check.h"
#include "fuzz/generators/Answer.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Generate.h"
#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/runtime/Interpreter.h"
#include "test/unit/prover/Mutator.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Translate.h"
#include "validate/prover/Prove.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

using namespace spvflow;
using namespace spvflow::test;
using validate::Proof;

namespace {
unsigned countFrom(const char *variable, unsigned fallback) {
  const char *text = std::getenv(variable);
  return text ? std::stoul(text) : fallback;
}

Proof proveWords(mlir::spirv::ModuleOp source, llvm::ArrayRef<uint32_t> words,
                 bool isDeserialized = false) {
  binary::Module module = llvm::cantFail(binary::Module::parse(words));
  return validate::prove(source, validate::Inspection(module, "binary"),
                         {isDeserialized});
}

fuzz::Recipe usualProgram(uint64_t seed) { return fuzz::generate(seed); }

/// A Shader of a shape that only large functions have, with a few stray edges:
/// a switch whose cases share their targets or join in pairs, or a chain with
/// edges both ways that is entered at both ends.
fuzz::Recipe wideProgram(uint64_t seed) {
  constexpr fuzz::NodeIndex kWidth = 24, kEnd = kWidth + kWidth / 2 + 1;
  fuzz::Recipe recipe{.flavour = fuzz::Flavour::Shader,
                      .invocations = 3,
                      .seed = uint32_t(seed)};
  recipe.nodes.resize(kEnd + 1);
  auto link = [&](fuzz::NodeIndex from, fuzz::NodeIndex to) {
    recipe.nodes[from].edges.push_back({to});
  };
  if (seed % 3 == 0) {
    link(0, 1);
    link(0, kEnd - 1);
    for (fuzz::NodeIndex node = 1; node < kEnd; ++node) {
      link(node, node + 1);
      link(node, node > 1 ? node - 1 : kEnd);
    }
  } else {
    for (fuzz::NodeIndex index = 0; index < kWidth; ++index) {
      fuzz::NodeIndex join = 1 + kWidth + index / 2;
      link(0, seed % 3 == 1 ? 1 + index : join);
      link(1 + index, join);
      if (index % 2)
        link(join, kEnd);
    }
  }
  std::mt19937 random(seed);
  for (unsigned count = random() % 3; count > 0; --count) {
    fuzz::NodeIndex from = random() % kEnd;
    link(from, 1 + random() % kEnd);
  }
  cfg::DominatorTree visibility = fuzz::visibilityOf(recipe);
  for (fuzz::NodeIndex node = 1; node <= kEnd; ++node) {
    recipe.nodes[node].parameters = {fuzz::Type::I32};
    recipe.nodes[node].mark = {1000 * node,
                               visibility.immediateDominator(node)};
  }
  fuzz::repair(recipe);
  return recipe;
}

/// A generated program in MLIR, and our binary of it. A refusal fails the test.
struct Subject {
  explicit Subject(fuzz::Recipe program, bool hasBallots = false)
      : recipe(std::move(program)) {
    if (hasBallots)
      fuzz::addBallots(recipe);
    if (recipe.isBinary)
      source = deserialize(fuzz::buildBinary(recipe), session.context.get());
    else
      source = fuzz::buildModule(recipe, session.context.get());
    if (source)
      words = session.serialize(*source);
    EXPECT_FALSE(words.empty()) << session.messages;
  }

  Session session;
  fuzz::Recipe recipe;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> source;
  std::vector<uint32_t> words;
};

/// SPVFLOW_PROGRAMS sets the count.
TEST(Soundness, RightTranslationsAreProved) {
  unsigned count = countFrom("SPVFLOW_PROGRAMS", 200);
  for (unsigned seed = 0; seed < count && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Subject subject(seed % 10 ? usualProgram(seed) : wideProgram(seed / 10));
    ASSERT_FALSE(subject.words.empty());
    auto expectProved = [&](mlir::spirv::ModuleOp module,
                            llvm::ArrayRef<uint32_t> words,
                            bool isDeserialized) {
      Proof proof = proveWords(module, words, isDeserialized);
      EXPECT_EQ(proof.verdict, Proof::Proved)
          << proof.finding.message << "\n"
          << print(module) << disassemble(words);
    };
    expectProved(*subject.source, subject.words, false);
    if (subject.recipe.isBinary)
      expectProved(*subject.source, fuzz::buildBinary(subject.recipe), true);
    Session fresh;
    auto reread = deserialize(subject.words, fresh.context.get());
    ASSERT_TRUE(reread) << fresh.messages;
    expectProved(*reread, subject.words, true);
  }
}

/// Whether the interpreter sees the binary go wrong on one of several tapes.
/// The binary is valid, so being unable to read it fails the test.
bool behavesDifferently(fuzz::Recipe recipe, llvm::ArrayRef<uint32_t> words,
                        unsigned tapes) {
  Session session;
  auto module = deserialize(words, session.context.get());
  EXPECT_TRUE(module) << session.messages << disassemble(words);
  if (!module)
    return false;
  auto bytesOf = [](const std::vector<int32_t> &tape) {
    const auto *first = reinterpret_cast<const uint8_t *>(tape.data());
    return std::vector<uint8_t>(first, first + 4 * tape.size());
  };
  for (; tapes > 0; --tapes, ++recipe.seed) {
    fuzz::Answer answer = *fuzz::answerOf(recipe);
    runtime::Data tape{runtime::ElementType::I32,
                       {answer.before.size()},
                       bytesOf(answer.before)};
    runtime::Outcome outcome =
        runtime::interpret(*module, {.inputs = {tape}}, {.maxSteps = 1000000});
    // The right program neither faults nor loops forever, and uses no built-in
    // that the interpreter lacks. Nor is its workgroup empty, which an older
    // spirv-val allows.
    if (outcome.status == runtime::Status::BadLaunch ||
        outcome.status == runtime::Status::Fault ||
        outcome.status == runtime::Status::Unsupported ||
        outcome.status == runtime::Status::Exhausted)
      return true;
    EXPECT_EQ(outcome.status, runtime::Status::Computed) << outcome.message;
    if (!outcome.values.empty() &&
        outcome.values[0].bytes != bytesOf(answer.after))
      return true;
  }
  return false;
}

bool isValid(llvm::ArrayRef<uint32_t> words) {
  return llvm::none_of(cfg::check(llvm::cantFail(binary::Module::parse(words))),
                       std::mem_fn(&cfg::Violation::isError)) &&
         validatorMessage(words).empty();
}

struct Tally {
  /// By verdict.
  unsigned verdicts[3] = {};
  unsigned seenToDiffer = 0;
};

void judgeMutant(Subject &subject, Fault fault, llvm::ArrayRef<uint32_t> mutant,
                 Tally &tally) {
  Proof::Verdict verdict = proveWords(*subject.source, mutant).verdict;
  ++tally.verdicts[verdict];
  // No run shows the loss of a decoration, so that counts as a difference.
  bool differs = fault == Fault::DropDecoration ||
                 behavesDifferently(subject.recipe, mutant,
                                    verdict == Proof::Proved ? 16 : 1);
  tally.seenToDiffer += differs;
  EXPECT_FALSE(differs && verdict == Proof::Proved)
      << disassemble(subject.words) << "became\n"
      << disassemble(mutant);
}

/// Plants either the faults of convergence, in programs with ballots, or all
/// the others. SPVFLOW_MUTANTS sets the count.
void judgeMutants(bool ofConvergence, unsigned defaultCount,
                  fuzz::Recipe programOf(uint64_t)) {
  unsigned count = countFrom("SPVFLOW_MUTANTS", defaultCount), done = 0;
  std::map<Fault, Tally> tallies;
  for (unsigned fault = 0; fault < kFaults; ++fault)
    if (isFaultOfConvergence(Fault(fault)) == ofConvergence)
      tallies[Fault(fault)] = {};
  for (unsigned seed = 0; done < count && !testing::Test::HasFailure();
       ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Subject subject(programOf(seed), ofConvergence);
    ASSERT_FALSE(subject.words.empty());
    if (llvm::StringRef(subject.session.messages).contains("[convergence]"))
      continue;
    ASSERT_FALSE(behavesDifferently(subject.recipe, subject.words,
                                    ofConvergence ? 1 : 16))
        << disassemble(subject.words);
    binary::Module right = llvm::cantFail(binary::Module::parse(subject.words));
    std::mt19937 random(seed);
    std::set<binary::Words> seen{binary::Words(right.words()), binary::Words()};
    for (unsigned round = 0; round < (ofConvergence ? 12 : 3); ++round) {
      for (auto &[fault, tally] : tallies) {
        binary::Words mutant = plant(fault, right, random);
        if (done == count || !seen.insert(mutant).second || !isValid(mutant))
          continue;
        judgeMutant(subject, fault, mutant, tally);
        ++done;
      }
    }
  }
  unsigned seenToDiffer = 0;
  for (const auto &[fault, tally] : tallies) {
    std::cout << "fault " << unsigned(fault) << ": " << tally.seenToDiffer
              << " seen to differ; " << tally.verdicts[Proof::Refuted]
              << " refuted, " << tally.verdicts[Proof::Unknown] << " unknown, "
              << tally.verdicts[Proof::Proved] << " proved\n";
    EXPECT_TRUE(tally.seenToDiffer || programOf != usualProgram)
        << "fault " << unsigned(fault);
    seenToDiffer += tally.seenToDiffer;
  }
  EXPECT_GT(seenToDiffer, 0U);
}

TEST(Soundness, NoMutantThatBehavesDifferentlyIsProved) {
  judgeMutants(/*ofConvergence=*/false, 400, usualProgram);
}

TEST(Soundness, NoMutantThatConvergesDifferentlyIsProved) {
  judgeMutants(/*ofConvergence=*/true, 200, usualProgram);
}

TEST(Soundness, NoWrongMutantOfAWideProgramIsProved) {
  judgeMutants(/*ofConvergence=*/false, 80, wideProgram);
}

TEST(Soundness, AWideProgramThatIsProvedKeepsItsBallots) {
  unsigned verdicts[3] = {};
  for (unsigned seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    fuzz::Recipe recipe = wideProgram(seed);
    recipe.invocations = 32;
    recipe.nodes.back().hasBallot = true;
    recipe.nodes[seed].hasBallot = true;
    Subject subject(recipe);
    Proof::Verdict verdict = proveWords(*subject.source, subject.words).verdict;
    ++verdicts[verdict];
    EXPECT_EQ(verdict, subject.session.messages.empty() ? Proof::Proved
                                                        : Proof::Unknown);
    if (verdict == Proof::Proved)
      EXPECT_FALSE(behavesDifferently(recipe, subject.words, 4));
  }
  EXPECT_GT(verdicts[Proof::Proved], 0U);
  EXPECT_GT(verdicts[Proof::Unknown], 0U);
}
} // namespace
