//===- Walker.cpp - Runs one side up to its next step or choice -----------===//

#include "validate/prover/Walker.h"

using namespace llvm;

namespace spvflow::validate::prover {

void Walker::start(Position from, const Constants &constants) {
  here = from;
  known = &constants;
  decided = 0;
  assigned.clear();
  entered.clear();
  ++walk;
}

const Assignment *Walker::find(ExprId phi) const {
  auto [stamp, index] = slots.lookup(phi);
  return stamp == walk ? &assigned[index] : nullptr;
}

/// A value of the present, in terms of those before the walk.
ExprId Walker::current(ExprId value) {
  if (assigned.empty())
    return value;
  return expressions.substitute(value, Expression::Phi, [&](ExprId phi) {
    const Assignment *assignment = find(phi);
    return assignment ? assignment->value : phi;
  });
}

std::optional<uint64_t> Walker::evaluate(ExprId id, unsigned depth) const {
  constexpr unsigned kMaxDepth = 4;
  const Expression &value = expressions[id];
  if (id == decided)
    return decision.value;
  if (value.kind == Expression::Global)
    return flow.program.scalar(value.node);
  if (value.kind == Expression::Phi) {
    const auto *found = lower_bound(*known, std::pair(id, uint64_t{0}));
    if (found != known->end() && found->first == id)
      return found->second;
  }
  if (value.operands.empty() || depth > kMaxDepth)
    return std::nullopt;
  std::optional<uint64_t> first = evaluate(value.operands[0], depth + 1);
  Op opcode = flow.program[value.node].opcode;
  if (!first || value.kind == Expression::Decorated)
    return first;
  if (opcode == Op::OpLogicalNot)
    return !*first;
  if (opcode != Op::OpIEqual && opcode != Op::OpINotEqual)
    return std::nullopt;
  std::optional<uint64_t> second = evaluate(value.operands.back(), depth + 1);
  if (!second)
    return std::nullopt;
  return (first == second) == (opcode == Op::OpIEqual);
}

const FlowEdge *Walker::knownEdge() {
  ArrayRef<FlowEdge> edges = block().edges;
  if (!block().condition)
    return edges.empty() ? nullptr : edges.data();
  ExprId condition = current(block().condition);
  if (std::optional<uint64_t> value = evaluate(condition))
    return &block().edgeFor(*value);
  if (condition != decided || !expressions.budget.spend(edges.size()))
    return nullptr;
  bool isRuledOut = all_of(edges.drop_front(), [&](const FlowEdge &edge) {
    return llvm::binary_search(decision.others, *edge.start.literal);
  });
  return isRuledOut ? edges.data() : nullptr;
}

void Walker::take(const FlowEdge &edge) {
  const FlowBlock &target = flow.blocks[edge.target];
  // All arguments are read before any phi is written.
  SmallVector<Assignment, 8> incoming;
  for (auto [phi, argument] : zip(target.phis, edge.arguments)) {
    const Assignment *earlier = find(argument);
    incoming.push_back(
        {phi, current(argument), earlier ? earlier->carrier : &edge.carrier});
  }
  for (const Assignment &assignment : incoming) {
    auto &[stamp, index] = slots[assignment.phi];
    if (std::exchange(stamp, walk) != walk) {
      index = assigned.size();
      assigned.emplace_back();
    }
    assigned[index] = assignment;
  }
  size_t before = entered.size();
  if (flow.reconvergence)
    flow.appendPath(here.block, edge, entered);
  expressions.budget.spend(1 + incoming.size() + entered.size() - before);
  here = {edge.target, target.begin};
}

const FlowEdge &Walker::decide(Decision chosen) {
  decision = chosen;
  decidedAt = here.block;
  // Each use of an undefined value may see another.
  if (!expressions[block().condition].has(Expression::Undef))
    decided = block().condition;
  const FlowEdge &edge =
      chosen.value ? block().edgeFor(*chosen.value) : block().edges[0];
  take(edge);
  return edge;
}

void Walker::advance() {
  constexpr uint32_t kMaxVisits = 16;
  while (!isAtStep() && !(decided && here.block == decidedAt) &&
         !expressions.budget.problem()) {
    auto &[stamp, count] = visits[here.block];
    count = std::exchange(stamp, walk) == walk ? count + 1 : 1;
    const FlowEdge *edge = count <= kMaxVisits ? knownEdge() : nullptr;
    if (!edge)
      return;
    take(*edge);
  }
}

Assignments Walker::assignments() const {
  Assignments sorted = assigned;
  sort(sorted,
       [](const Assignment &a, const Assignment &b) { return a.phi < b.phi; });
  return sorted;
}

Constants Walker::constants() {
  // The other side may hold the condition itself where this one holds a copy in
  // a phi, so what was decided must not outlast the walk on either.
  decided = 0;
  Constants result;
  expressions.budget.spend(known->size());
  for (auto [phi, value] : *known)
    if (!find(phi) && lifetimes.mayBeTested(phi, here.block))
      result.emplace_back(phi, value);
  for (const Assignment &assignment : assigned)
    if (lifetimes.mayBeTested(assignment.phi, here.block))
      if (std::optional<uint64_t> value = evaluate(assignment.value))
        result.emplace_back(assignment.phi, *value);
  sort(result);
  return result;
}

} // namespace spvflow::validate::prover
