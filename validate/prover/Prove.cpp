//===- Prove.cpp - Shows that a translation keeps behaviour ---------------===//

#include "validate/prover/Prove.h"

#include "cfg/rules/Check.h"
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

Proof proveFunction(Terms &terms, Both<const Body *> bodies, Reading reading) {
  Expressions expressions(bodies[kSource]->size() + bodies[kResult]->size());
  Flow source(terms, expressions, kSource, *bodies[kSource], reading);
  Flow result(terms, expressions, kResult, *bodies[kResult], reading);
  Product product(expressions, {&source, &result});
  std::optional<Difference> difference = product.explore();
  if (!difference)
    difference = checkValues(product);
  if (const char *problem = expressions.budget.problem())
    return unknown(source.program.placeOf(source.body.function), problem);
  return difference ? Explainer(terms).explain(*difference, product) : Proof();
}

Proof proveFunction(Terms &terms, Both<const Body *> bodies) {
  Proof first = proveFunction(terms, bodies, kReadings[0]);
  if (first.verdict != Proof::Proved)
    for (Reading reading : llvm::drop_begin(kReadings))
      if (proveFunction(terms, bodies, reading).verdict == Proof::Proved)
        return {};
  return first;
}

Proof provePrograms(Both<const ProgramModel *> programs) {
  for (const ProgramModel *program : programs)
    if (program->obstacle)
      return unknown(program->placeOf(program->obstacle->first),
                     program->obstacle->second);
  Pairing pairing = pairSymbols(programs);
  Terms terms(programs, pairing);
  if (Proof proof = compareInterfaces(terms, pairing);
      proof.verdict != Proof::Proved)
    return proof;

  Proof outcome;
  for (Both<NodeId> pair : pairing) {
    const Body *source = programs[kSource]->bodyOf(pair[kSource]);
    if (!source || source->blocks.empty())
      continue;
    Proof proof = proveFunction(
        terms, {source, programs[kResult]->bodyOf(pair[kResult])});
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
    return provePrograms({&words, &text});
  text.title = "the source";
  return provePrograms({&text, &words});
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
