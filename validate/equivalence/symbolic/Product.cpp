//===- Product.cpp - Proves two programs equal by induction ---------------===//

#include "validate/equivalence/symbolic/Product.h"

#include "validate/equivalence/symbolic/Executor.h"
#include "validate/equivalence/symbolic/Invariant.h"
#include "validate/equivalence/symbolic/Obligations.h"

#include "llvm/ADT/Sequence.h"

namespace spvflow::equivalence {
namespace {

/// Convergent calls that run in the same invocations on the same operands, and
/// so give the same results.
struct CallGroup {
  ConvergentCall first;
  std::vector<std::vector<uint64_t>> sites;
  bool isPaired = false;
};

/// A pair of cut points, and the segments that start there.
struct Node {
  Both<BlockIndex> blocks;
  unsigned number;
  Invariant invariant;
  Both<Segment> segments;
  Assumptions assumptions;
  std::vector<CallGroup> calls;
};

class Product {
public:
  Product(Attempt &attempt, Both<const Program *> programs, Solver &solver,
          Deadline deadline)
      : attempt(attempt), terms(attempt.terms),
        queries(attempt, solver, deadline),
        executors{Executor(attempt, kBefore, *programs[kBefore]),
                  Executor(attempt, kAfter, *programs[kAfter])} {
    for (const Program *program : programs)
      maxNodes += 2 * llvm::count_if(program->blocks,
                                     std::mem_fn(&Block::isLoopHeader));
  }

  std::optional<Finding> prove();

private:
  void runSegments(Node &node);
  Term joinCall(Node &node, ConvergentCall call);
  bool areSameCall(const Node &node, const ConvergentCall &a,
                   const ConvergentCall &b);
  std::optional<Finding> followArrivals(Node &node);
  Finding reportUnpairedLoop(Both<BlockIndex> targets) const;
  std::optional<Finding> checkCallSites() const;

  Attempt &attempt;
  Terms &terms;
  Queries queries;
  Both<Executor> executors;
  std::map<Both<BlockIndex>, Node> nodes;
  size_t maxNodes = 1;
  /// The nodes reached in this pass, in order.
  std::vector<Node *> reached;
  bool isStable = false;
};

bool Product::areSameCall(const Node &node, const ConvergentCall &a,
                          const ConvergentCall &b) {
  if (a.function != b.function || a.operands.size() != b.operands.size())
    return false;
  bool mayAsk = a.side != b.side;
  if (a.path != b.path && !mayAsk)
    return false;
  Term differs = terms.negation(terms.equal(a.path, b.path));
  for (auto [x, y] : llvm::zip(a.operands, b.operands)) {
    if (terms.sortOf(x) != terms.sortOf(y))
      return false;
    differs = terms.either(differs, queries.differ(a.path, x, y));
  }
  return differs == kFalse ||
         (mayAsk &&
          queries.isImpossible(differs, node.assumptions, /*isOptional=*/true));
}

Term Product::joinCall(Node &node, ConvergentCall call) {
  for (Term &operand : call.operands)
    operand = terms.simplifyUnder(operand, call.path);
  auto group = llvm::find_if(node.calls, [&](const CallGroup &each) {
    return each.first.function == call.function &&
           each.first.path == call.path && each.first.operands == call.operands;
  });
  if (group == node.calls.end() && call.side == kAfter)
    group = llvm::find_if(node.calls, [&](const CallGroup &each) {
      return !each.isPaired && areSameCall(node, each.first, call);
    });
  if (group == node.calls.end())
    group = node.calls.insert(group, {call});
  group->sites.push_back(std::move(call.site));
  group->isPaired |= call.side == kAfter;
  return terms.apply("call " + llvm::Twine(node.number) + " " +
                         llvm::Twine(group - node.calls.begin()),
                     kWord);
}

void Product::runSegments(Node &node) {
  node.calls.clear();
  node.assumptions = node.invariant.facts;
  for (Side side : kSides) {
    node.segments[side] = executors[side].run(
        node.blocks[side], node.invariant.states[side], node.number,
        [&](ConvergentCall call) { return joinCall(node, std::move(call)); });
    if (side == kBefore)
      llvm::append_range(node.assumptions,
                         absenceOfFaults(terms, node.segments[side],
                                         /*areSoft=*/false));
  }
}

Finding Product::reportUnpairedLoop(Both<BlockIndex> targets) const {
  Side side = targets[kAfter] == Segment::kExit ? kBefore : kAfter;
  return {{attempt.routines[side]->subject.placeOf(
               executors[side].startOf(targets[side])),
           "the proof cannot pair the iterations of this loop with those of a "
           "loop in the other module"}};
}

std::optional<Finding> Product::followArrivals(Node &node) {
  for (const auto &[oldTarget, old] : node.segments[kBefore].arrivals)
    for (const auto &[newTarget, now] : node.segments[kAfter].arrivals) {
      Both<BlockIndex> targets{oldTarget, newTarget};
      size_t exits = llvm::count(targets, Segment::kExit);
      Term path = terms.both(old.path, now.path);
      if (exits == 2 || path == kFalse ||
          ((old.path != now.path || exits) &&
           queries.isImpossible(path, node.assumptions, /*isOptional=*/!exits)))
        continue;
      auto found = nodes.find(targets);
      if (exits || (found == nodes.end() && nodes.size() == maxNodes))
        return reportUnpairedLoop(targets);
      if (unsigned number = nodes.size(); found == nodes.end())
        found = nodes
                    .emplace(targets,
                             Node{targets, number, {attempt, queries, number}})
                    .first;
      Node &next = found->second;
      if (!next.invariant.isReached)
        reached.push_back(&next);
      if (next.invariant.admit({{&old.state, &now.state},
                                path,
                                node.invariant.facts,
                                node.assumptions}))
        isStable = false;
    }
  return std::nullopt;
}

/// Invocations that come from different cut points may meet at a convergent
/// instruction. So instructions that are grouped in one segment must be grouped
/// in every segment.
std::optional<Finding> Product::checkCallSites() const {
  std::map<std::vector<uint64_t>, std::set<const CallGroup *>> groupsBySite;
  for (const Node *node : reached)
    for (const CallGroup &group : node->calls)
      for (const auto &site : group.sites)
        groupsBySite[site].insert(&group);
  for (const Node *node : reached)
    for (const CallGroup &group : node->calls)
      for (const auto &site : group.sites)
        if (groupsBySite[site] != groupsBySite[group.sites.front()])
          return Finding{
              {attempt.routines[group.first.side]->subject.placeOf(
                   group.first.inst),
               "the proof cannot show that the same invocations run this "
               "together in both modules"}};
  return std::nullopt;
}

std::optional<Finding> Product::prove() {
  // No edge leads to the first blocks, so their state stays as it is.
  Node &entry = nodes
                    .emplace(Both<BlockIndex>{0, 0},
                             Node{{0, 0}, 0, {attempt, queries, 0}})
                    .first->second;
  for (Side side : kSides)
    entry.invariant.states[side] = executors[side].initialState();
  while (!isStable && !terms.hasFailed()) {
    isStable = true;
    for (auto &[blocks, node] : nodes)
      node.invariant.startPass();
    reached = {&entry};
    for (size_t next = 0; next < reached.size() && !terms.hasFailed(); ++next) {
      runSegments(*reached[next]);
      if (terms.hasFailed())
        break;
      if (std::optional<Finding> finding = followArrivals(*reached[next]))
        return finding;
    }
  }
  for (const Node *node : reached)
    if (!terms.hasFailed())
      if (std::optional<Finding> finding =
              checkSegments(attempt, queries,
                            {&node->segments[kBefore], &node->segments[kAfter]},
                            node->assumptions))
        return finding;
  // A proof about a module that is never defined would mislead.
  if (llvm::is_contained(entry.assumptions, kFalse))
    for (const Segment::Fault &fault : entry.segments[kBefore].faults)
      if (!fault.isSoft && terms.both(fault.path, fault.condition) == kTrue)
        attempt.certainFault = fault.description;
  return checkCallSites();
}

} // namespace

std::optional<Finding> proveProduct(Attempt &attempt,
                                    Both<const Program *> programs,
                                    Solver &solver, Deadline deadline) {
  std::optional<Finding> finding =
      Product(attempt, programs, solver, deadline).prove();
  if (!attempt.terms.hasFailed())
    return finding;
  const Routine &after = *attempt.routines[kAfter];
  return Finding{
      {attempt.stop.value_or(after.subject.placeOf(after.entry.inst)),
       attempt.terms.problem()}};
}

} // namespace spvflow::equivalence
