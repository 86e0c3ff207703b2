//===- NestConstructs.cpp - Builds the construct tree ---------------------===//
//
// A *sequence* is a run of blocks and constructs at one level of nesting. It
// starts at a block, which may open a construct around its arms, and goes on
// with that block's followers. An edge that leaves a sequence takes the
// furthest exit that SPIR-V has toward its target, and waits in a bundle for
// that construct's merge.
//
// Where a bundle is bound for the next follower alone, that follower is the
// merge. Otherwise the merge is a junction, and the follower is entered on a
// test:
//
//   if (a) { if (b) goto Z; X }  Y  Z
//   =>  if (a) { if (b) to = Z else { X; to = Y } } else to = Y
//       if (to == Y) { Y }
//       Z
//
// Many followers that do not lead to one another share a switch instead, so
// that no path has to pass a test for each.
//
//===----------------------------------------------------------------------===//

#include "cfg/transforms/structurize/Outline.h"

using namespace llvm;

namespace spvflow::cfg {
namespace {
/// What the edges that leave a sequence can reach.
struct Level {
  /// How many constructs are around it.
  uint32_t depth = 0;
  /// Edges to the merge of the innermost one.
  Bundle *out = nullptr;
  /// The innermost loop and switch; the switch is within the loop.
  struct Breakable {
    Bundle *bundle = nullptr;
    /// Of the sequence that holds it.
    uint32_t depth = 0;
    /// Whether a continue goes by way of this switch's merge.
    bool takesContinues = false;
  } loop, choice;
  BlockIndex loopHeader = kNoBlock, continueTarget = kNoBlock;
  /// The case that this very sequence falls into.
  BlockIndex nextCase = kNoBlock;

  Level within(Bundle &bundle) const {
    Level inner = *this;
    ++inner.depth;
    inner.out = &bundle;
    inner.nextCase = kNoBlock;
    return inner;
  }
};

/// A block's children, by the part they play.
struct Parts {
  SmallVector<BlockIndex, 2> arms, followers;
};

class Nester {
public:
  explicit Nester(Work &work)
      : work(work), function(work.function), router(work.router),
        outline(function), depths(function.size(), kNotPlaced),
        fallsInto(function.size(), kNoBlock) {}

  std::optional<FlatProblem> run() {
    sequence(0, {});
    return problem;
  }

private:
  static constexpr uint32_t kNotPlaced = ~0U;
  /// From here on, selectors are preferred to more nesting.
  static constexpr uint32_t kDeep = 400;

  bool isBeyond(BlockIndex target, Level::Breakable construct) const {
    return construct.bundle && depths[target] <= construct.depth;
  }
  bool isLoopExit(BlockIndex target, const Level &level) const {
    return target == level.continueTarget || isBeyond(target, level.loop);
  }
  bool isArm(BlockIndex block, BlockIndex target) const {
    return outline.parent(target) == block && depths[target] == kNotPlaced;
  }

  bool endsLoopBody(BlockIndex header, const Level &level) const;
  void leave(EdgeRef edge, const Level &level);
  void leave(EdgeRef edge, Junction junction, const Level &level);
  void sequence(BlockIndex block, Level level);
  BlockIndex step(BlockIndex block, Level &level);
  void promoteArm(BlockIndex block, Parts &parts, const Level &level);
  void findFallThrough(BlockIndex block, Parts &parts, const Level &level);
  void nestLoop(BlockIndex header, BlockIndex body, Bundle &bundle,
                const Level &level);
  void nestArms(BlockIndex header, ArrayRef<BlockIndex> arms, Bundle &bundle,
                const Level &level);
  BlockIndex follow(BlockIndex header, Bundle bundle,
                    ArrayRef<BlockIndex> followers, Level &level);
  void dispatch(BlockIndex block, Junction junction, BlockIndex next,
                const Level &level);
  ArrayRef<BlockIndex> findCases(ArrayRef<BlockIndex> followers,
                                 const Junction &junction) const;
  void nestCases(BlockIndex header, ArrayRef<BlockIndex> cases,
                 Junction junction, const Level &level);

  Work &work;
  FlatFunction &function;
  Router &router;
  const Outline outline;
  /// For a follower, a continue target or a case that is fallen into: the depth
  /// of the sequence at which an edge can reach it.
  std::vector<uint32_t> depths;
  std::vector<BlockIndex> fallsInto;
  std::optional<FlatProblem> problem;
};

/// Whether nothing has to follow this switch but its loop's continue target.
/// Its cases then break rather than continue, which costs nothing, and which
/// Mesa 22 gets right for invocations that diverge.
bool Nester::endsLoopBody(BlockIndex header, const Level &level) const {
  ArrayRef<Outline::Exit> exits = outline.exits(header);
  return level.depth < kDeep && exits.size() < Outline::kMaxExits &&
         function[header].branch.kind == BranchKind::Switch &&
         none_of(
             outline.children(header),
             [&](BlockIndex child) { return depths[child] == level.depth; }) &&
         any_of(
             exits,
             [&](const Outline::Exit &exit) {
               return exit.target == level.continueTarget;
             }) &&
         all_of(
             exits,
             [&](const Outline::Exit &exit) {
               return isLoopExit(exit.target, level);
             });
}

void Nester::leave(EdgeRef edge, const Level &level) {
  BlockIndex target = function[edge].target;
  if (target == level.continueTarget && level.choice.takesContinues) {
    level.choice.bundle->edges.emplace_back(edge, nullptr);
    return;
  }
  bool isBackEdge = target == level.loopHeader;
  if (isBackEdge || target == level.continueTarget || target == level.nextCase)
    return;
  Bundle *bundle = isBeyond(target, level.loop)     ? level.loop.bundle
                   : isBeyond(target, level.choice) ? level.choice.bundle
                                                    : level.out;
  bundle->edges.emplace_back(edge, nullptr);
}

/// Sends an edge on to all the targets that are left of a junction.
void Nester::leave(EdgeRef edge, Junction junction, const Level &level) {
  if (BlockIndex only = junction.onlyTarget(); only != kNoBlock) {
    function[edge] = router.take(junction, only);
    return leave(edge, level);
  }
  level.out->edges.emplace_back(
      edge, std::make_unique<Junction>(std::move(junction)));
}

/// Ends `block` with the tests that lead from a junction to `next`, if that is
/// set, and out of the sequence.
void Nester::dispatch(BlockIndex block, Junction junction, BlockIndex next,
                      const Level &level) {
  // A loop's body has no merge but the loop's, so a continue must leave here.
  BlockIndex own =
      level.out == level.loop.bundle ? level.continueTarget : level.nextCase;
  SmallVector<BlockIndex, 2> tested;
  for (BlockIndex target : {own, next})
    if (target != kNoBlock && junction.targets.size() > 1 &&
        junction.targets.contains(target))
      tested.push_back(target);
  if (tested.empty()) {
    function.setPlainBranch(block, {});
    if (next == kNoBlock)
      return leave({block, 0}, std::move(junction), level);
    function[EdgeRef{block, 0}] = router.take(junction, next);
    return;
  }
  Id condition = router.test(junction, tested[0], block);
  function.setConditionalBranch(block, condition,
                                router.take(junction, tested[0]), {});
  if (tested.size() == 1)
    return leave({block, 1}, std::move(junction), level);
  BlockIndex rest = function.addBlock(block);
  function[EdgeRef{block, 1}] = {rest};
  dispatch(rest, std::move(junction), next, level);
}

/// The first of the followers, if they are many and none leads to another.
ArrayRef<BlockIndex> Nester::findCases(ArrayRef<BlockIndex> followers,
                                       const Junction &junction) const {
  constexpr size_t kMinCases = 8;
  SmallDenseSet<BlockIndex> reached;
  size_t count = 0;
  for (BlockIndex follower : followers.take_front(binary::kMaxSwitchCases)) {
    ArrayRef<Outline::Exit> exits = outline.exits(follower);
    if (!junction.targets.contains(follower) || reached.contains(follower) ||
        exits.size() == Outline::kMaxExits)
      break;
    for (const Outline::Exit &exit : exits)
      reached.insert(exit.target);
    ++count;
  }
  return followers.take_front(count < kMinCases ? 0 : count);
}

/// Ends `header` with a switch on the junction's selector. `level` is that of
/// the cases.
void Nester::nestCases(BlockIndex header, ArrayRef<BlockIndex> cases,
                       Junction junction, const Level &level) {
  FlatBranch branch{BranchKind::Switch, false, 1, junction.selector};
  bool hasOtherTargets = junction.targets.size() > cases.size();
  if (hasOtherTargets)
    branch.edges.push_back({function.addBlock(header)});
  for (BlockIndex target : cases) {
    branch.edges.push_back(router.take(junction, target));
    branch.edges.back().literal = router.codeOf(target);
  }
  if (BlockIndex other = branch.edges[0].target; hasOtherTargets) {
    function.setPlainBranch(other, {});
    leave({other, 0}, std::move(junction), level);
  }
  function[header].branch = std::move(branch);
  for (BlockIndex target : cases)
    sequence(target, level);
}

/// Gives `header` its merge and leads the bundle to each follower in turn.
/// Returns the last, if the sequence goes on with it.
BlockIndex Nester::follow(BlockIndex header, Bundle bundle,
                          ArrayRef<BlockIndex> followers, Level &level) {
  for (;; followers = followers.drop_front()) {
    BlockIndex next = followers.empty() ? kNoBlock : followers.front();
    if (followers.size() == 1 && router.allLeadTo(bundle, next))
      return function[header].merge.block = next;
    BlockIndex merge = function.addBlock(header);
    function[header].merge.block = merge;
    if (bundle.edges.empty()) {
      function[merge].isDead = true;
      function.setUnreachable(merge);
      return kNoBlock;
    }
    Junction junction = router.join(std::exchange(bundle, {}), merge);
    // A test that heads no selection needs a merge as its other target.
    bool fallsThrough =
        level.nextCase != kNoBlock && junction.targets.contains(level.nextCase);
    if (followers.empty() || (followers.size() == 1 && !fallsThrough &&
                              junction.targets.contains(next))) {
      dispatch(merge, std::move(junction), next, level);
      return next;
    }

    Level inner = level.within(bundle);
    header = merge;
    if (ArrayRef<BlockIndex> cases = findCases(followers.drop_back(), junction);
        !cases.empty()) {
      inner.choice = {&bundle, level.depth};
      nestCases(merge, cases, std::move(junction), inner);
      followers = followers.drop_front(cases.size() - 1);
      continue;
    }
    if (junction.targets.size() > 1) {
      Id condition = router.test(junction, next, merge);
      function.setConditionalBranch(merge, condition,
                                    router.take(junction, next), {});
      leave({merge, 1}, std::move(junction), inner);
    } else if (work.reconvergesMaximally) {
      // Equal labels would be split, and then meet at a block that is no merge.
      function.setPlainBranch(merge, router.take(junction, next));
      function[merge].branch.kind = BranchKind::Switch;
      function[merge].branch.condition = work.module.integer(0);
      inner.choice = {&bundle, level.depth};
    } else {
      // What is below `next` still needs a merge to pass later followers by.
      FlatEdge edge = router.take(junction, next);
      function.setConditionalBranch(merge, work.module.boolean(true), edge,
                                    edge);
    }
    sequence(next, inner);
  }
}

void Nester::nestLoop(BlockIndex header, BlockIndex body, Bundle &bundle,
                      const Level &level) {
  Level inner = level.within(bundle);
  inner.loop = {&bundle, level.depth};
  inner.choice = {};
  inner.loopHeader = header;
  inner.continueTarget = function[header].merge.continueTarget;
  depths[inner.continueTarget] = inner.depth;
  if (body != kNoBlock)
    sequence(body, inner);
  sequence(inner.continueTarget, inner);
}

void Nester::nestArms(BlockIndex header, ArrayRef<BlockIndex> arms,
                      Bundle &bundle, const Level &level) {
  Level inner = level.within(bundle);
  bool isSwitch = function[header].branch.kind == BranchKind::Switch;
  if (isSwitch)
    inner.choice = {&bundle, level.depth, endsLoopBody(header, level)};
  for (uint32_t index = 0; index < function[header].branch.edges.size();
       ++index) {
    EdgeRef edge{header, index};
    BlockIndex target = function[edge].target;
    if (outline.parent(target) == header && depths[target] > level.depth)
      continue;
    // A switch's targets are its own cases or its merge.
    if (isSwitch && isLoopExit(target, level))
      edge = {function.splitEdge(edge), 0};
    leave(edge, inner);
  }
  for (BlockIndex arm : arms) {
    inner.nextCase = fallsInto[arm];
    sequence(arm, inner);
  }
}

/// Makes cases of the followers that the switch and one other case lead to.
void Nester::findFallThrough(BlockIndex block, Parts &parts,
                             const Level &level) {
  SmallVector<BlockIndex> children(outline.children(block));
  auto start = [&](BlockIndex child) { return outline.subtree(child).data(); };
  sort(children,
       [&](BlockIndex a, BlockIndex b) { return start(a) < start(b); });
  auto goesPast = [&](BlockIndex target) {
    return outline.parent(target) != block && !isLoopExit(target, level);
  };
  bool anyGoesPast =
      any_of(function[block].branch.edges,
             [&](const FlatEdge &edge) { return goesPast(edge.target); });
  for (BlockIndex child : outline.children(block).drop_back())
    for (const Outline::Exit &exit : outline.exits(child))
      anyGoesPast |= goesPast(exit.target);

  SmallVector<BlockIndex, 2> kept;
  for (BlockIndex follower : parts.followers) {
    SmallDenseSet<BlockIndex> sources;
    BlockIndex from = kNoBlock;
    for (BlockIndex source : outline.predecessors(follower)) {
      if (source != block && !outline.dominates(follower, source))
        source = from =
            *std::prev(partition_point(children, [&](BlockIndex child) {
              return start(child) <= start(source);
            }));
      if (!outline.dominates(follower, source))
        sources.insert(source);
    }
    // The last would do better as the merge, unless some edge has to go past
    // it.
    if (outline.isProposed(follower) || sources.size() != 2 ||
        !sources.contains(block) || depths[from] == level.depth ||
        fallsInto[from] != kNoBlock ||
        (follower == parts.followers.back() && !anyGoesPast)) {
      kept.push_back(follower);
      continue;
    }
    fallsInto[from] = follower;
    depths[follower] = level.depth + 1;
    parts.arms.push_back(follower);
  }
  parts.followers = std::move(kept);
}

/// Makes an arm the follower, as in `if (c) return; rest`, if that costs no
/// selector. It keeps the nesting shallow, and lets invocations meet again.
void Nester::promoteArm(BlockIndex block, Parts &parts, const Level &level) {
  bool isSwitch = function[block].branch.kind == BranchKind::Switch;
  auto needsMerge = [&](BlockIndex target) {
    return !isLoopExit(target, level) &&
           (isSwitch || !isBeyond(target, level.choice));
  };
  auto armNeedsMerge = [&](BlockIndex arm) {
    return any_of(outline.exits(arm), [&](const Outline::Exit &exit) {
      return needsMerge(exit.target);
    });
  };
  BlockIndex *best = max_element(parts.arms, [&](BlockIndex a, BlockIndex b) {
    auto rank = [&](BlockIndex arm) {
      return std::pair(level.depth < kDeep && armNeedsMerge(arm),
                       outline.subtree(arm).size());
    };
    return rank(a) < rank(b);
  });
  if (level.depth < kDeep && (count_if(parts.arms, armNeedsMerge) > 1 ||
                              any_of(
                                  function[block].branch.edges,
                                  [&](const FlatEdge &edge) {
                                    return !isArm(block, edge.target) &&
                                           needsMerge(edge.target);
                                  })))
    return;
  depths[*best] = level.depth;
  parts.followers.push_back(*best);
  parts.arms.erase(best);
}

/// Returns the block that the sequence goes on with, if any.
BlockIndex Nester::step(BlockIndex block, Level &level) {
  Parts parts;
  for (BlockIndex child : outline.children(block))
    if (child != function[block].merge.continueTarget)
      (outline.isFollower(child) ? parts.followers : parts.arms)
          .push_back(child);
  for (BlockIndex follower : parts.followers)
    depths[follower] = level.depth;
  BlockIndex onlyArm = parts.arms.size() == 1 ? parts.arms[0] : kNoBlock;
  const FlatBranch &branch = function[block].branch;
  bool isSwitch = branch.kind == BranchKind::Switch;

  Bundle bundle;
  if (function[block].merge.isLoop()) {
    nestLoop(block, onlyArm, bundle, level);
    return follow(block, std::move(bundle), parts.followers, level);
  }
  bool fallsOrStays = branch.kind == BranchKind::Conditional &&
                      onlyArm != kNoBlock &&
                      any_of(branch.edges, [&](const FlatEdge &edge) {
                        return edge.target == level.nextCase;
                      });
  if (!isSwitch && parts.followers.empty() && parts.arms.size() < 2 &&
      !fallsOrStays) {
    for (uint32_t index = 0; index < branch.edges.size(); ++index)
      if (branch.edges[index].target != onlyArm)
        leave({block, index}, level);
    return onlyArm;
  }
  if (isSwitch && !parts.followers.empty())
    findFallThrough(block, parts, level);
  else if (parts.followers.empty() && !parts.arms.empty() &&
           !endsLoopBody(block, level))
    promoteArm(block, parts, level);
  nestArms(block, parts.arms, bundle, level);
  return follow(block, std::move(bundle), parts.followers, level);
}

void Nester::sequence(BlockIndex block, Level level) {
  if (level.depth > binary::kMaxNestingDepth && !problem)
    problem = {block,
               "once it is structured, this control flow would nest more "
               "deeply than the " +
                   std::to_string(binary::kMaxNestingDepth) +
                   " levels that SPIR-V allows",
               binary::kLimitRule};
  while (block != kNoBlock && !problem)
    block = step(block, level);
}
} // namespace

std::optional<FlatProblem> nestConstructs(Work &work) {
  return Nester(work).run();
}

} // namespace spvflow::cfg
