//===- Explain.cpp - Puts a failed proof into words -----------------------===//

#include "validate/prover/Explain.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace spvflow::validate::prover {

Proof refuted(Place place, StringRef rule, const Twine &message) {
  return {Proof::Refuted,
          {{std::move(place), message.str()}, Severity::Error, rule.str()}};
}

Proof unknown(Place place, const Twine &reason) {
  return {Proof::Unknown,
          {{std::move(place), ("the prover has no verdict: " + reason).str()},
           Severity::Warning,
           "proof-unknown"}};
}

Proof Explainer::otherVersion() {
  return refuted(program(kSource).placeOf(0), "module-interface",
                 formatv("{0} is SPIR-V 1.{1}, but {2} is 1.{3}",
                         title(kSource), program(kSource).version >> 8 & 0xff,
                         title(kResult), program(kResult).version >> 8 & 0xff));
}

Proof Explainer::unmatched(Side side, NodeId node) {
  const ProgramModel &own = program(side);
  return refuted(own.placeOf(node), "module-interface",
                 formatv("{0} has {1}, but {2} does not", title(side),
                         own[node].isSymbol() ? mention(own, node)
                                              : "`" + print(own, node) + "`",
                         title(Side(!side))));
}

/// Names a decoration that only one of the nodes has.
std::optional<std::string> Explainer::compareDecorations(Both<NodeId> nodes) {
  Both<std::string> extra;
  for (Side side : kSides) {
    DenseSet<Term> others;
    for (NodeId other : program(Side(!side))[nodes[!side]].decorations)
      others.insert(terms.of(Side(!side), other));
    for (NodeId decoration : program(side)[nodes[side]].decorations)
      if (extra[side].empty() && !others.contains(terms.of(side, decoration)))
        extra[side] = "`" + print(program(side), decoration) + "`";
  }
  if (extra[kSource].empty() && extra[kResult].empty())
    return std::nullopt;
  Side side = extra[kSource].empty() ? kResult : kSource;
  return formatv("{0} decorates its {1} with {2}, but {3} {4}", title(side),
                 binary::opcodeName(program(side)[nodes[side]].opcode),
                 extra[side], title(Side(!side)),
                 extra[!side].empty() ? "does not" : "with " + extra[!side]);
}

/// Follows two unlike nodes down to the parts in which they differ.
std::string Explainer::contrast(Both<NodeId> nodes) {
  constexpr unsigned kMaxSteps = 32;
  for (unsigned step = 0; step < kMaxSteps; ++step) {
    const Node &expected = program(kSource)[nodes[kSource]];
    const Node &actual = program(kResult)[nodes[kResult]];
    if (expected.opcode != actual.opcode ||
        expected.operands.size() != actual.operands.size())
      break;
    if (std::optional<std::string> text = compareDecorations(nodes))
      return *text;
    SmallVector<Both<NodeId>> parts{{expected.type, actual.type}};
    for (auto [source, result] : zip(expected.operands, actual.operands))
      if (source.isNode && result.isNode && !expected.isLocal)
        parts.push_back({source.value, result.value});
    auto *unlike = find_if(parts, [&](Both<NodeId> part) {
      return terms.of(kSource, part[kSource]) !=
             terms.of(kResult, part[kResult]);
    });
    if (unlike == parts.end() ||
        program(kSource)[(*unlike)[kSource]].isSymbol())
      break;
    nodes = *unlike;
  }
  return formatv("{0} has `{1}` where {2} has `{3}`", title(kSource),
                 print(program(kSource), nodes[kSource]), title(kResult),
                 print(program(kResult), nodes[kResult]));
}

Proof Explainer::declaredOtherwise(Both<NodeId> nodes) {
  Proof proof =
      refuted(program(kSource).placeOf(nodes[kSource]), "module-interface",
              mention(program(kSource), nodes[kSource]) +
                  " is declared differently: " + contrast(nodes));
  proof.finding.notes.push_back(
      note(kResult, nodes[kResult], title(kResult) + " declares it here"));
  return proof;
}

std::string Explainer::edgeName(Side side, const BodyEdge &taken) const {
  switch (program(side)[taken.branch].opcode) {
  case Op::OpBranchConditional:
    return taken.literal ? "the true edge" : "the false edge";
  case Op::OpSwitch:
    return taken.literal ? "the edge for case " + std::to_string(*taken.literal)
                         : "the default edge";
  default:
    return "this edge";
  }
}

void Explainer::notePath(Finding &finding, ArrayRef<Choice> path) const {
  constexpr size_t kMaxChoices = 8;
  auto choices = to_vector(make_filter_range(
      path, [](const Choice &choice) { return choice.taken.branch != 0; }));
  size_t skipped = choices.size() - std::min(choices.size(), kMaxChoices);
  for (const Choice &choice : drop_begin(choices, skipped))
    finding.notes.push_back(
        note(choice.side, choice.taken.branch,
             "the path to the difference takes " +
                 edgeName(choice.side, choice.taken) + " here" +
                 (skipped && &choice == &choices[skipped]
                      ? formatv(", after {0} earlier choices", skipped).str()
                      : "")));
}

/// Gives a value the name that the source has for it, where it has one.
std::string Explainer::describe(ExprId id, const Product &product) {
  const Expression *value = &product.expressions[id];
  if (value->side == kResult && product.partner(id))
    value = &product.expressions[product.partner(id)];
  return mention(program(value->side), value->node);
}

Proof Explainer::explainSteps(Both<NodeId> nodes) {
  Both<std::string> opcodes;
  for (Side side : kSides) {
    Op opcode = program(side)[nodes[side]].opcode;
    opcodes[side] = opcode == Op::OpVariable    ? "a variable's initializer"
                    : opcode == Op::OpLoopMerge ? "a loop with controls"
                                                : binary::opcodeName(opcode);
  }
  std::string message =
      opcodes[kSource] == opcodes[kResult]
          ? contrast(nodes)
          : formatv("{0} runs {1} here, but {2} runs {3}", title(kSource),
                    opcodes[kSource], title(kResult), opcodes[kResult]);
  return refuted(program(kSource).placeOf(nodes[kSource]), "other-instruction",
                 message);
}

Proof Explainer::explainValues(const Difference &difference,
                               const Product &product) {
  std::string expected = describe(difference.values[kSource], product);
  std::string actual = describe(difference.values[kResult], product);
  Place use = program(kSource).placeOf(difference.nodes[kSource]);
  Proof proof;
  if (const BodyEdge *edge = difference.carrier) {
    proof = refuted(program(kSource).placeOf(edge->branch), "edge-value",
                    formatv("{0} passes {1}, but {2} delivers {3}",
                            edgeName(kSource, *edge), expected, title(kResult),
                            actual));
    // A conditional lists its true edge first; a Body has the false edge there.
    proof.finding.place.edge =
        edge->index ^
        (program(kSource)[edge->branch].opcode == Op::OpBranchConditional);
    proof.finding.notes.push_back({use, "the value is used here"});
  } else if (difference.kind == Difference::Condition) {
    proof = refuted(use, "condition-value",
                    formatv("this branch depends on {0}, but in {1} on {2}",
                            expected, title(kResult), actual));
  } else {
    proof = refuted(use, "operand-value",
                    formatv("this depends on {0}, but in {1} on {2}", expected,
                            title(kResult), actual));
  }
  const Expression &source = product.expressions[difference.values[kSource]];
  const Expression &result = product.expressions[difference.values[kResult]];
  if (source.kind == result.kind && source.kind != Expression::Result &&
      source.head != result.head &&
      (expected == actual || program(kSource)[source.node].isLocal))
    proof.finding.notes.push_back(
        note(kSource, source.node, contrast({source.node, result.node})));
  return proof;
}

Proof Explainer::explain(const Difference &difference, const Product &product) {
  Proof proof;
  if (difference.kind == Difference::Steps)
    proof = explainSteps(difference.nodes);
  else if (difference.kind == Difference::Progress)
    proof = refuted(
        program(kSource).placeOf(difference.nodes[kSource]), "endless-loop",
        formatv("{0} can loop forever here, but {1} goes on",
                title(difference.spinner), title(Side(!difference.spinner))));
  else
    proof = explainValues(difference, product);
  proof.finding.notes.push_back(note(kResult, difference.nodes[kResult],
                                     "this is the place in " + title(kResult)));
  notePath(proof.finding, difference.path);
  return proof;
}

} // namespace spvflow::validate::prover
