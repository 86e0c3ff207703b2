//===- Walker.cpp - Runs one side up to its next step or choice -----------===//

#include "validate/prover/Walker.h"

using namespace llvm;

namespace spvflow::validate::prover {

void Walker::start(Position from, const Constants &constants) {
  here = from;
  known = &constants;
  decided = 0;
  assigned.clear();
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

const Way *Walker::knownWay() {
  ArrayRef<Way> ways = stretch().ways;
  if (!stretch().condition)
    return ways.empty() ? nullptr : ways.data();
  ExprId condition = current(stretch().condition);
  if (std::optional<uint64_t> value = evaluate(condition))
    return &stretch().wayFor(*value);
  if (condition != decided || !expressions.budget.spend(ways.size()))
    return nullptr;
  bool isRuledOut = all_of(ways.drop_front(), [&](const Way &way) {
    return llvm::binary_search(decision.others, *way.start.literal);
  });
  return isRuledOut ? ways.data() : nullptr;
}

void Walker::take(const Way &way) {
  const Stretch &target = flow.stretches[way.target];
  // All arguments are read before any phi is written.
  SmallVector<Assignment, 8> incoming;
  for (auto [phi, argument] : zip(target.phis, way.arguments)) {
    const Assignment *earlier = find(argument);
    incoming.push_back(
        {phi, current(argument), earlier ? earlier->carrier : &way.carrier});
  }
  for (const Assignment &assignment : incoming) {
    auto &[stamp, index] = slots[assignment.phi];
    if (std::exchange(stamp, walk) != walk) {
      index = assigned.size();
      assigned.emplace_back();
    }
    assigned[index] = assignment;
  }
  expressions.budget.spend(1 + incoming.size());
  here = {way.target, target.begin};
}

const Way &Walker::decide(Decision chosen) {
  decision = chosen;
  decidedAt = here.block;
  // Each use of an undefined value may see another.
  if (!expressions[stretch().condition].has(Expression::Undef))
    decided = stretch().condition;
  const Way &way =
      chosen.value ? stretch().wayFor(*chosen.value) : stretch().ways[0];
  take(way);
  return way;
}

void Walker::advance() {
  constexpr uint32_t kMaxVisits = 16;
  while (!isAtStep() && !(decided && here.block == decidedAt) &&
         !expressions.budget.problem()) {
    auto &[stamp, count] = visits[here.block];
    count = std::exchange(stamp, walk) == walk ? count + 1 : 1;
    const Way *way = count <= kMaxVisits ? knownWay() : nullptr;
    if (!way)
      return;
    take(*way);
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
  expressions.budget.spend(stretch().tested.size());
  for (ExprId phi : stretch().tested)
    if (std::optional<uint64_t> value = evaluate(current(phi)))
      result.emplace_back(phi, *value);
  sort(result);
  return result;
}

} // namespace spvflow::validate::prover
