//===- Interface.cpp - What two modules declare ---------------------------===//

#include "validate/prover/Interface.h"

#include "validate/prover/Explain.h"

#include <map>

using namespace llvm;

namespace spvflow::validate::prover {
namespace {
struct Candidate {
  NodeId node;
  /// Its contents and its entry points, with all symbols taken as one.
  SmallVector<Term, 2> looks;
  StringRef name;
  Op opcode;
};

std::vector<Candidate> findCandidates(Terms &terms, Side side) {
  const ProgramModel &program = terms.program(side);
  DenseMap<NodeId, Term> entryPoints;
  for (NodeId fact : program.facts)
    if (const Node &node = program[fact]; node.opcode == Op::OpEntryPoint &&
                                          node.operands.size() > 2 &&
                                          !node.operands.back().isNode)
      entryPoints[node[1]] += terms.of(side, fact);
  std::vector<Candidate> candidates;
  for (NodeId id = 1; id < program.nodes.size(); ++id)
    if (const Node &node = program[id]; node.isSymbol())
      candidates.push_back(
          {id,
           {terms.contents(side, node), entryPoints.lookup(id)},
           program.symbolNames.lookup(id),
           node.opcode});
  return candidates;
}

/// Pairs, in their order, the candidates that agree in what is asked for.
void pairAlike(Both<std::vector<Candidate>> &left, bool byLooks, bool byName,
               Pairing &pairing) {
  using Key = std::tuple<Op, SmallVector<Term, 2>, StringRef>;
  auto keyOf = [&](const Candidate &candidate) {
    return Key{candidate.opcode,
               byLooks ? candidate.looks : SmallVector<Term, 2>(),
               byName ? candidate.name : ""};
  };
  std::map<Key, SmallVector<Candidate *, 1>> offers;
  for (Candidate &candidate : reverse(left[kResult]))
    if (!byName || !candidate.name.empty())
      offers[keyOf(candidate)].push_back(&candidate);
  for (Candidate &candidate : left[kSource])
    if (auto found = offers.find(keyOf(candidate));
        found != offers.end() && !found->second.empty())
      pairing.push_back({std::exchange(candidate.node, 0),
                         std::exchange(found->second.pop_back_val()->node, 0)});
  for (std::vector<Candidate> &candidates : left)
    erase_if(candidates, [](const Candidate &each) { return !each.node; });
}

Proof compareFunctions(Terms &terms, Both<NodeId> pair) {
  Explainer explainer(terms);
  const Body *source = terms.program(kSource).bodyOf(pair[kSource]);
  const Body *result = terms.program(kResult).bodyOf(pair[kResult]);
  if (!source && !result)
    return {};
  if (!source || !result || source->blocks.empty() != result->blocks.empty() ||
      source->parameters.size() != result->parameters.size())
    return explainer.unmatched(kSource, pair[kSource]);
  for (auto [expected, actual] : zip(source->parameters, result->parameters))
    if (terms.contents(kSource, terms.program(kSource)[expected]) !=
        terms.contents(kResult, terms.program(kResult)[actual]))
      return explainer.declaredOtherwise({expected, actual});
  return {};
}

/// Whether the host can see the constant, even if nothing uses it.
bool isExposed(const ProgramModel &program, const Node &node) {
  return node.type && !node.isLocal && !node.isSymbol() &&
         any_of(node.decorations, [&](NodeId decoration) {
           auto kind = static_cast<spv::Decoration>(program[decoration][1]);
           return kind == spv::Decoration::SpecId ||
                  kind == spv::Decoration::BuiltIn;
         });
}

Proof compareFacts(Terms &terms) {
  Both<std::vector<NodeId>> facts;
  Both<DenseSet<Term>> stated;
  for (Side side : kSides) {
    const ProgramModel &program = terms.program(side);
    facts[side] = program.facts;
    for (NodeId node = 1; node < program.nodes.size(); ++node)
      if (isExposed(program, program[node]))
        facts[side].push_back(node);
    for (NodeId fact : facts[side])
      stated[side].insert(terms.of(side, fact));
  }
  for (Side side : kSides) {
    for (NodeId fact : facts[side]) {
      Op opcode = terms.program(side)[fact].opcode;
      bool mayBeAdded = opcode == Op::OpCapability || opcode == Op::OpExtension;
      if (!stated[!side].contains(terms.of(side, fact)) &&
          !(side == kResult && mayBeAdded))
        return Explainer(terms).unmatched(side, fact);
    }
  }
  return {};
}
} // namespace

Pairing pairSymbols(Both<const ProgramModel *> programs) {
  Terms anonymous(programs, {});
  Both<std::vector<Candidate>> left{findCandidates(anonymous, kSource),
                                    findCandidates(anonymous, kResult)};
  Pairing pairing;
  for (bool byLooks : {true, false})
    for (bool byName : {true, false})
      pairAlike(left, byLooks, byName, pairing);
  for (const Candidate &candidate : left[kSource])
    pairing.push_back({candidate.node, 0});
  for (const Candidate &candidate : left[kResult])
    pairing.push_back({0, candidate.node});
  sort(pairing);
  return pairing;
}

Proof compareInterfaces(Terms &terms, const Pairing &pairing) {
  const ProgramModel &source = terms.program(kSource);
  const ProgramModel &result = terms.program(kResult);
  Explainer explainer(terms);
  if (source.version && result.version && source.version != result.version)
    return explainer.otherVersion();
  for (Both<NodeId> pair : pairing)
    for (Side side : kSides)
      if (!pair[!side])
        return explainer.unmatched(side, pair[side]);
  for (Both<NodeId> pair : pairing) {
    if (terms.contents(kSource, source[pair[kSource]]) !=
        terms.contents(kResult, result[pair[kResult]]))
      return explainer.declaredOtherwise(pair);
    if (Proof proof = compareFunctions(terms, pair);
        proof.verdict != Proof::Proved)
      return proof;
  }
  return compareFacts(terms);
}

} // namespace spvflow::validate::prover
