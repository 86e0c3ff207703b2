//===- SymbolicProver.cpp - Proofs for all inputs -------------------------===//

#include "validate/equivalence/symbolic/SymbolicProver.h"

#include "validate/equivalence/Interface.h"
#include "validate/equivalence/symbolic/Product.h"
#include "validate/equivalence/symbolic/Witness.h"

#include "llvm/Support/FormatVariadic.h"

namespace spvflow::equivalence {

SymbolicProver::SymbolicProver(Both<const Routine *> routines)
    : routines(routines), obstacle(findUnmodelledChange(routines)) {
  for (Side side : kSides)
    if (llvm::Error error =
            Program::inlineCalls(*routines[side]).moveInto(programs[side]))
      obstacle = findingOf(std::move(error), routines[side]->subject.name());
}

bool SymbolicProver::hasLoops() const {
  return llvm::any_of(programs, [](const std::optional<Program> &program) {
    return program && program->hasLoops();
  });
}

void SymbolicProver::attempt(Strategy strategy, Deadline deadline,
                             llvm::function_ref<void(Attempt &)> run) {
  for (bool repeats = true; repeats;) {
    Attempt each(routines, strategy, choices, deadline);
    run(each);
    repeats = each.shouldRestart;
  }
}

SymbolicProof SymbolicProver::tryStrategy(Strategy strategy,
                                          Deadline deadline) {
  SymbolicProof proof{.relaxesFloats = strategy.relaxesFloats};
  attempt(strategy, deadline, [&](Attempt &each) {
    hasAliases |= each.memory.hasAliases();
    proof.failure = proveProduct(
        each, {&*programs[kBefore], &*programs[kAfter]}, solver, deadline);
    if (proof.failure)
      return;
    if (each.certainFault)
      proof.assumptions.push_back(llvm::formatv(
          "nothing is required of the result, since every run of {0} will {1}",
          routines[kBefore]->subject.name(), each.certainFault));
    if (strategy.relaxesFloats)
      proof.assumptions.emplace_back(
          each.floatRules[kBefore].hasFastMath()
              ? "float operations may be reassociated or contracted, may use "
                "reciprocals, and need not keep NaN, infinity or the sign of "
                "zero, as Vulkan or a fast-math flag permits"
              : "a product and a sum of floats may be fused, as the module "
                "permits");
  });
  return proof;
}

std::vector<Strategy> SymbolicProver::listStrategies(bool usesSolver) const {
  FloatRules before(*routines[kBefore]), after(*routines[kAfter]);
  bool mayRelax = before.hasFastMath() || (before.mayContractEverywhere() &&
                                           after.hasFusedOperations());
  std::vector<Strategy> strategies;
  for (auto loops :
       {Strategy::CutAtHeaders, Strategy::Unroll, Strategy::CutAtBodies})
    for (bool relaxesFloats : {false, true})
      if ((loops == Strategy::CutAtHeaders || hasLoops()) &&
          (!relaxesFloats || mayRelax))
        strategies.push_back({loops, relaxesFloats, usesSolver});
  return strategies;
}

SymbolicProof SymbolicProver::prove(bool usesSolver, Deadline deadline) {
  if (obstacle)
    return {obstacle};
  if (usesSolver && !Solver::isAvailable())
    return {Finding{{{routines[kAfter]->subject.name().str()},
                     "the proof needs Z3, but libz3.so is not installed"}}};
  std::vector<Strategy> strategies = listStrategies(usesSolver);
  std::optional<SymbolicProof> first;
  for (auto [index, strategy] : llvm::enumerate(strategies)) {
    // Most strategies fail at once, so each may use more than its share.
    double share = index + 1 == strategies.size()        ? 0.9
                   : strategies[index + 1].relaxesFloats ? 0.25
                                                         : 0.6;
    SymbolicProof proof = tryStrategy(strategy, deadline.share(share));
    if (!proof.failure)
      return proof;
    if (!first || (index == 1 && strategy.relaxesFloats))
      first = std::move(proof);
  }
  if (usesSolver && hasAliases)
    for (Strategy strategy : llvm::ArrayRef(strategies).take_front(2)) {
      strategy.buffersMayAlias = false;
      if (tryStrategy(strategy, deadline.share(0.5)).failure)
        continue;
      first->failure->notes.push_back(
          {{first->failure->place.file},
           "the modules are equivalent if no two buffers overlap, but the "
           "original module does not promise that with Restrict or NoAlias"});
      break;
    }
  return *first;
}

std::optional<runtime::Launch>
SymbolicProver::suggestLaunch(const runtime::Signature &signature,
                              runtime::Launch blank, unsigned maxTrips,
                              Deadline deadline) {
  bool isFound = false;
  if (programs[kBefore] && programs[kAfter])
    attempt({.loops = Strategy::Bounded,
             .usesSolver = true,
             .buffersMayAlias = false,
             .maxTrips = maxTrips},
            deadline, [&](Attempt &each) {
              isFound =
                  findWitness(each, {&*programs[kBefore], &*programs[kAfter]},
                              solver, deadline, signature, blank);
            });
  return isFound ? std::optional(std::move(blank)) : std::nullopt;
}

} // namespace spvflow::equivalence
