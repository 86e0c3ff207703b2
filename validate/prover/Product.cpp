//===- Product.cpp - Two functions, walked in step ------------------------===//

#include "validate/prover/Product.h"

using namespace llvm;

namespace spvflow::validate::prover {

constexpr const char *kIdleLoop = "a loop here never ends and does nothing";

Product::Product(Expressions &expressions, Both<const Flow *> flows)
    : expressions(expressions), flows(flows),
      walkers{Walker(*flows[kSource], expressions),
              Walker(*flows[kResult], expressions)} {
  for (auto [source, result] :
       zip(flows[kSource]->parameters, flows[kResult]->parameters))
    pair(source, result);
}

bool Product::pair(ExprId source, ExprId result) {
  if (partner(source) || partner(result))
    return partner(source) == result;
  partners.resize(std::max<size_t>({partners.size(), source + 1, result + 1}));
  partners[source] = result;
  partners[result] = source;
  return true;
}

Both<NodeId> Product::nodesOf(const State &state) const {
  Both<NodeId> nodes{};
  for (Side side : kSides)
    nodes[side] =
        state.positions[side].step < blockOf(state, side).end
            ? stepOf(state, side, 0).node
            : flows[side]->body.blocks[state.positions[side].block].branch;
  return nodes;
}

std::vector<Choice> Product::pathTo(StateId state) const {
  std::vector<Choice> path;
  for (; state != 0; state = all[state].parent)
    path.push_back(all[state].choice);
  std::reverse(path.begin(), path.end());
  return path;
}

void Product::startWalks(uint32_t steps) {
  for (Side side : kSides)
    walkers[side].start({origin[side].block, origin[side].step + steps},
                        known[side]);
}

/// Walks the advancing sides on, and adds the move to where they arrive.
void Product::finishMove(StateId from, Choice choice, Both<bool> advances) {
  Move move{from, 0, choice, advances};
  State arrival{.parent = from, .choice = choice};
  for (Side side : kSides) {
    if (advances[side])
      walkers[side].advance();
    move.assignments[side] = walkers[side].assignments();
    append_range(move.paths[side], walkers[side].path());
    arrival.positions[side] = walkers[side].position();
    arrival.constants[side] = walkers[side].constants();
  }
  auto keyOf = [&](Side side) {
    return Make_64(arrival.positions[side].block, arrival.positions[side].step);
  };
  auto [entry, isNew] =
      ids.try_emplace({keyOf(kSource), keyOf(kResult)}, all.size());
  bool hasChanged = isNew;
  move.to = entry->second;
  if (isNew) {
    all.push_back(std::move(arrival));
  } else {
    for (Side side : kSides) {
      Constants &constants = all[move.to].constants[side];
      size_t before = constants.size();
      erase_if(constants, [&](const auto &constant) {
        return !llvm::binary_search(arrival.constants[side], constant);
      });
      hasChanged |= constants.size() < before;
    }
  }
  if (hasChanged && !std::exchange(all[move.to].isQueued, true))
    queue.emplace(Make_64(walkers[kSource].rank(), walkers[kResult].rank()),
                  move.to);
  // Charge for the memory that a move takes.
  expressions.budget.spend(8);
  all[from].moves.push_back(std::move(move));
}

/// Runs steps on both sides until a block ends on either.
std::optional<Difference> Product::runSteps(StateId id) {
  State &state = all[id];
  Both<uint32_t> left{};
  for (Side side : kSides)
    left[side] = blockOf(state, side).end - origin[side].step;
  uint32_t count = std::min(left[kSource], left[kResult]);
  expressions.budget.spend(count);
  for (state.steps = 0; state.steps < count; ++state.steps) {
    const Step &expected = stepOf(state, kSource, state.steps);
    const Step &actual = stepOf(state, kResult, state.steps);
    // Where the source has no meaning, the result may do anything.
    if (flows[kSource]->program[expected.node].opcode == Op::OpUnreachable)
      return std::nullopt;
    if (expected.head != actual.head)
      return Difference{
          Difference::Steps, {expected.node, actual.node}, pathTo(id)};
    if (expected.result && !pair(expected.result, actual.result)) {
      // The result has another partner, so this step may be a copy. Its
      // operands are still compared, as they may show that it is a wrong step.
      hasCopies = true;
      ++state.steps;
      return std::nullopt;
    }
  }
  Both<bool> ends{};
  for (Side side : kSides)
    ends[side] = left[side] == count && blockOf(state, side).edges.empty();
  if (ends[kSource] != ends[kResult])
    expressions.budget.giveUp("a block lacks its terminator");
  if (!ends[kSource]) {
    startWalks(count);
    finishMove(id, {}, {true, true});
  }
  return std::nullopt;
}

/// Adds a move for each value that the `sides` tell apart, and one for the
/// rest.
void Product::choose(StateId id, Both<bool> sides) {
  Side shown = sides[kSource] ? kSource : kResult;
  SmallVector<uint64_t> values;
  bool isBoolean = true;
  for (Side side : kSides) {
    if (!sides[side])
      continue;
    ArrayRef<FlowEdge> edges = blockOf(all[id], side).edges;
    for (const FlowEdge &edge : edges.drop_front())
      values.push_back(*edge.start.literal);
    isBoolean &= flows[side]->program[edges[0].start.branch].opcode ==
                 Op::OpBranchConditional;
  }
  sort(values);
  values.erase(llvm::unique(values), values.end());
  all[id].choosesOnBoth = sides[kSource] && sides[kResult];

  auto follow = [&](Decision decision) {
    startWalks(0);
    Choice choice{shown};
    for (Side side : kSides) {
      if (!sides[side])
        continue;
      const FlowEdge &edge = walkers[side].decide(decision);
      if (side == shown)
        choice.taken = edge.start;
    }
    finishMove(id, choice, sides);
  };
  for (uint64_t value : values)
    follow({value});
  follow(isBoolean ? Decision{0} : Decision{std::nullopt, values});
}

Difference Product::spin(StateId id, Side spinner) const {
  return {.kind = Difference::Progress,
          .nodes = nodesOf(all[id]),
          .path = pathTo(id),
          .spinner = spinner};
}

/// Follows one side while the other loops forever without a step. This side
/// must not reach a step either.
std::optional<Difference> Product::followAlone(StateId id, Side side) {
  Both<bool> only{side == kSource, side == kResult};
  if (all[id].branches[side]) {
    hasFollowedAlone = true;
    if (walkers[side].knownEdge())
      finishMove(id, {}, only);
    else
      choose(id, only);
    return std::nullopt;
  }
  if (side == kSource &&
      flows[side]->program[nodesOf(all[id])[side]].opcode == Op::OpUnreachable)
    return std::nullopt;
  if (!hasFollowedAlone)
    return spin(id, Side(!side));
  // This is no refutation, since no input may take the choices that led here.
  expressions.budget.giveUp(kIdleLoop);
  return std::nullopt;
}

std::optional<Difference> Product::expand(StateId id) {
  all[id].moves.clear();
  all[id].choosesOnBoth = false;
  origin = all[id].positions;
  known = all[id].constants;
  startWalks(0);
  Both<bool> branches{}, isForced{};
  for (Side side : kSides) {
    branches[side] = !walkers[side].isAtStep();
    isForced[side] = branches[side] && walkers[side].knownEdge();
    all[id].isEndless[side] = branches[side] && walkers[side].block().isEndless;
    if (branches[side] && walkers[side].block().edges.empty())
      expressions.budget.giveUp("a block lacks its terminator");
  }
  all[id].branches = branches;
  if (expressions.budget.problem())
    return std::nullopt;
  for (Side side : kSides)
    if (all[id].isEndless[!side])
      return all[id].isEndless[side] ? std::nullopt : followAlone(id, side);
  if (!branches[kSource] && !branches[kResult])
    return runSteps(id);
  if (isForced[kSource] || isForced[kResult])
    finishMove(id, {}, isForced);
  else
    choose(id, branches);
  return std::nullopt;
}

/// Looks for a cycle of moves in which only `side` advances.
std::optional<Difference> Product::findSpin(Side side) const {
  cfg::Graph graph;
  std::vector<StateId> starts;
  for (const State &state : all) {
    graph.addBlock();
    for (const Move &move : state.moves)
      if (!move.advances[!side] && !state.isEndless[!side]) {
        graph.addSuccessor(move.to);
        starts.push_back(move.from);
      }
  }
  if (starts.empty())
    return std::nullopt;
  graph.addBlock();
  for (StateId start : starts)
    graph.addSuccessor(start);
  std::vector<bool> isDone(graph.size());
  for (StateId id : graph.postOrder(all.size())) {
    if (all_of(graph.successors(id), [&](StateId to) { return isDone[to]; })) {
      isDone[id] = true;
      continue;
    }
    // From a branch, the other side may well loop forever too.
    if (all[id].branches[!side]) {
      expressions.budget.giveUp(kIdleLoop);
      return std::nullopt;
    }
    return spin(id, side);
  }
  return std::nullopt;
}

std::optional<Difference> Product::explore() {
  if (expressions.budget.problem())
    return std::nullopt;
  all.reserve(
      std::max(flows[kSource]->blocks.size(), flows[kResult]->blocks.size()) +
      1);
  all.emplace_back();
  startWalks(0);
  finishMove(0, {}, {true, true});
  // In the order of ranks, a state has lost the constants on which its paths
  // disagree before it hands any on. Among equal ranks the order is breadth
  // first, so that the path to a difference is short.
  while (!queue.empty() && expressions.budget.spend()) {
    StateId id = queue.top().second;
    queue.pop();
    all[id].isQueued = false;
    if (std::optional<Difference> difference = expand(id))
      return difference;
  }
  for (Side side : kSides)
    if (std::optional<Difference> difference = findSpin(side))
      return difference;
  return std::nullopt;
}

} // namespace spvflow::validate::prover
