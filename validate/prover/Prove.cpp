//===- Prove.cpp - Shows that a translation keeps behaviour ---------------===//

#include "validate/prover/Prove.h"

#include "cfg/rules/Check.h"
#include "validate/prover/Convergence.h"
#include "validate/prover/Explain.h"
#include "validate/prover/Interface.h"
#include "validate/prover/Obligations.h"

using namespace spvflow::validate::prover;

namespace spvflow::validate {
namespace {
/// Each reading is sound by itself, so one that succeeds is a proof.
constexpr Reading kReadings[] = {
    {.skipsIdleChoices = true, .hoistsEveryInitializer = false},
    {.skipsIdleChoices = false, .hoistsEveryInitializer = false},
    {.skipsIdleChoices = true, .hoistsEveryInitializer = true}};

class FunctionProver {
public:
  FunctionProver(Terms &terms, bool isDeserialized)
      : terms(terms), convergentSteps(terms.program(kSource)),
        isDeserialized(isDeserialized) {}

  Proof prove(Both<const Body *> bodies);

private:
  using Reconvergences = Both<const cfg::Reconvergence *>;
  struct Attempt {
    /// Whether each invocation by itself does the same on both sides.
    Proof steps;
    /// If so, whether the same invocations run together.
    Proof convergence;
  };
  Attempt attempt(Both<const Body *> bodies, Reconvergences points,
                  Reading reading);
  Attempt attemptReadings(Both<const Body *> bodies, Reconvergences points);

  Terms &terms;
  ConvergentSteps convergentSteps;
  bool isDeserialized;
};

FunctionProver::Attempt FunctionProver::attempt(Both<const Body *> bodies,
                                                Reconvergences points,
                                                Reading reading) {
  Expressions expressions(bodies[kSource]->size() + bodies[kResult]->size());
  Flow source(terms, expressions, kSource, *bodies[kSource], reading,
              points[kSource]);
  Flow result(terms, expressions, kResult, *bodies[kResult], reading,
              points[kResult]);
  Product product(expressions, {&source, &result});
  std::optional<Difference> difference = product.explore();
  if (!difference)
    difference = checkValues(product);
  if (const char *problem = expressions.budget.problem())
    return {unknown(source.program.placeOf(source.body.function), problem)};
  if (difference)
    return {Explainer(terms).explain(*difference, product)};
  if (!points[kSource])
    return {};
  return {.convergence = checkConvergence(product, {&source, &result},
                                          convergentSteps, isDeserialized)};
}

/// The first attempt whose steps match, or else the very first.
FunctionProver::Attempt
FunctionProver::attemptReadings(Both<const Body *> bodies,
                                Reconvergences points) {
  Attempt first = attempt(bodies, points, kReadings[0]);
  if (first.steps.verdict != Proof::Proved)
    for (Reading reading : llvm::drop_begin(kReadings))
      if (Attempt next = attempt(bodies, points, reading);
          next.steps.verdict == Proof::Proved)
        return next;
  return first;
}

Proof FunctionProver::prove(Both<const Body *> bodies) {
  if (!convergentSteps.areIn(*bodies[kSource]) ||
      (bodies[kSource]->blocks.size() == 1 &&
       bodies[kResult]->blocks.size() == 1))
    return attemptReadings(bodies, {}).steps;
  const cfg::Reconvergence source =
      reconvergenceOf(terms.program(kSource), *bodies[kSource]);
  const cfg::Reconvergence result =
      reconvergenceOf(terms.program(kResult), *bodies[kResult]);
  if (Attempt full = attemptReadings(bodies, {&source, &result});
      full.steps.verdict == Proof::Proved)
    return full.convergence;
  // The branches that matter only to convergence may be what did not match.
  Proof steps = attemptReadings(bodies, {}).steps;
  if (steps.verdict != Proof::Proved)
    return steps;
  return unknown(terms.program(kSource).placeOf(bodies[kSource]->function),
                 "each invocation does the same on both sides, but the "
                 "branches at which invocations diverge cannot be paired");
}

Proof provePrograms(Both<const ProgramModel *> programs, bool isDeserialized) {
  for (const ProgramModel *program : programs)
    if (program->obstacle)
      return unknown(program->placeOf(program->obstacle->first),
                     program->obstacle->second);
  Pairing pairing = pairSymbols(programs);
  Terms terms(programs, pairing);
  if (Proof proof = compareInterfaces(terms, pairing);
      proof.verdict != Proof::Proved)
    return proof;

  FunctionProver prover(terms, isDeserialized);
  Proof outcome;
  for (Both<NodeId> pair : pairing) {
    const Body *source = programs[kSource]->bodyOf(pair[kSource]);
    if (!source || source->blocks.empty())
      continue;
    Proof proof =
        prover.prove({source, programs[kResult]->bodyOf(pair[kResult])});
    if (proof.verdict == Proof::Refuted)
      return proof;
    if (outcome.verdict == Proof::Proved)
      outcome = std::move(proof);
  }
  return outcome;
}

Proof compare(mlir::spirv::ModuleOp module, const Inspection &binary,
              const ProofOptions &options) {
  ProgramModel text = readMlir(module, options.names);
  ProgramModel words = prover::readBinary(binary);
  if (options.isDeserialized)
    return provePrograms({&words, &text}, /*isDeserialized=*/true);
  text.title = "the source";
  return provePrograms({&text, &words}, /*isDeserialized=*/false);
}
} // namespace

llvm::StringRef Proof::verdictName() const {
  return verdict == Proved    ? "proved"
         : verdict == Refuted ? "refuted"
                              : "unknown";
}

Proof prove(mlir::spirv::ModuleOp module, const Inspection &binary,
            const ProofOptions &options) {
  std::vector<cfg::Violation> faults = cfg::check(binary.module());
  llvm::erase_if(faults, [](const cfg::Violation &finding) {
    const cfg::RuleInfo &rule = cfg::describe(finding.rule);
    return !finding.isError() || rule.keepsMeaning || rule.isReadable;
  });
  if (faults.empty())
    return compare(module, binary, options);
  // What a phi with a repeated parent loses is worth showing.
  if (llvm::all_of(faults, [](const cfg::Violation &finding) {
        return finding.rule == cfg::Rule::PhiParents;
      }))
    if (Proof proof = compare(module, binary, options);
        proof.verdict == Proof::Refuted)
      return proof;
  Place place = binary.placeOf(faults[0].instruction);
  std::string message = "the binary breaks the rule " +
                        cfg::ruleName(faults[0].rule).str() +
                        ", so what it does is undefined";
  return options.isDeserialized ? unknown(place, message)
                                : refuted(place, "invalid-binary", message);
}

} // namespace spvflow::validate
