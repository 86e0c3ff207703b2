//===- ConstructTree.cpp - The constructs of a flat function --------------===//

#include "cfg/ConstructTree.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spvflow::cfg {

std::vector<BlockIndex> structuredOrder(const FlatFunction &function,
                                        bool followMerges) {
  // A reverse post-order whose search tries the merge first, the continue
  // target next, and the edges from last to first.
  struct Step {
    BlockIndex block;
    /// Whether all the block's successors have been tried.
    bool isDone;
  };
  std::vector<BlockIndex> order(function.size());
  auto next = order.end();
  SmallVector<bool, 64> seen(function.size());
  SmallVector<Step, 64> steps{{0, false}};
  auto tryLater = [&](BlockIndex block) {
    if (block != kNoBlock && !seen[block])
      steps.push_back({block, false});
  };
  while (!steps.empty()) {
    auto [block, isDone] = steps.pop_back_val();
    if (isDone)
      *--next = block;
    if (std::exchange(seen[block], true))
      continue;
    steps.push_back({block, true});
    const FlatBlock &data = function[block];
    for (const FlatEdge &edge : data.branch.edges)
      tryLater(edge.target);
    if (followMerges && data.merge.isDeclared()) {
      tryLater(data.merge.continueTarget);
      tryLater(data.merge.block);
    }
  }
  order.erase(order.begin(), next);
  return order;
}

ConstructTree::ConstructTree(const FlatFunction &function, Rules rules,
                             std::vector<BlockIndex> order)
    : rules(rules), blockOrder(std::move(order)), places(function.size()) {
  for (auto [position, block] : enumerate(blockOrder))
    places[block].position = position;
  all.reserve(function.size() / 2);
  all.push_back({Kind::Function, false, false, 0});
  places[0].around = 0;
  for (BlockIndex block : blockOrder) {
    if (const char *message = visit(function, block)) {
      problem = {block, message};
      return;
    }
  }
  BlockIndex where = 0;
  if (const char *message = closeContinues(where))
    problem = {where, message};
}

ConstructTree::Index ConstructTree::add(Kind kind, BlockIndex head,
                                        Index parent) {
  Construct construct = all[parent];
  Index index = all.size();
  construct.kind = kind;
  construct.head = head;
  construct.parent = parent;
  construct.leadsTo = kNoBlock;
  construct.isFallenInto = false;
  if (kind == Kind::Continue)
    construct.inOwnContinue = construct.inAnyContinue = true;
  else if (kind != Kind::Case)
    ++construct.depth;
  if (kind == Kind::Switch)
    construct.breakable = index;
  if (kind == Kind::Loop) {
    construct.loop = index;
    construct.breakable = kNone;
    construct.inOwnContinue = false;
  }
  all.push_back(construct);
  return index;
}

bool ConstructTree::claim(BlockIndex block, Role role, Index owner,
                          Index around) {
  Place &place = places[block];
  if (place.around != kNone)
    return false;
  place.around = around;
  place.owner = owner;
  place.role = role;
  return true;
}

const char *ConstructTree::open(const FlatBlock &header, BlockIndex block) {
  Index outer = places[block].around;
  Kind kind = header.merge.isLoop()                      ? Kind::Loop
              : header.branch.kind == BranchKind::Switch ? Kind::Switch
                                                         : Kind::Selection;
  Index own = places[block].inside = add(kind, block, outer);
  if (!claim(header.merge.block, Role::Merge, own, outer))
    return "this construct's merge block is also reached from outside it";
  if (kind == Kind::Loop) {
    BlockIndex target = header.merge.continueTarget;
    if (!claim(target, Role::Continue, own, add(Kind::Continue, target, own)))
      return "this loop's continue block is also reached from outside it";
  }
  if (kind != Kind::Switch)
    return nullptr;
  all.reserve(all.size() + header.branch.edges.size());
  for (const FlatEdge &edge : header.branch.edges)
    if (places[edge.target].owner != own &&
        !claim(edge.target, Role::Case, own, add(Kind::Case, edge.target, own)))
      return "a case of this switch is also reached from outside it";
  return nullptr;
}

const char *ConstructTree::visit(const FlatFunction &function,
                                 BlockIndex block) {
  const FlatBlock &data = function[block];
  places[block].inside = places[block].around;
  if (data.merge.isDeclared())
    if (const char *message = open(data, block))
      return message;
  if (data.branch.edges.empty() && all[inside(block)].inAnyContinue) {
    if (!data.isDead)
      return "this leaves the function from within a loop's continue block";
    deadEnds.push_back(block);
  }
  if (all[inside(block)].kind == Kind::Switch)
    return nullptr;
  for (const FlatEdge &edge : data.branch.edges)
    if (const char *message = follow(block, edge.target))
      return message;
  if (data.merge.isSelection() || data.branch.kind == BranchKind::Exit ||
      data.branch.kind == BranchKind::Plain)
    return nullptr;
  return checkUndeclared(data, block);
}

/// For a conditional branch or switch without a selection's merge.
const char *ConstructTree::checkUndeclared(const FlatBlock &source,
                                           BlockIndex block) const {
  const Construct &construct = all[inside(block)];
  bool inContinue = construct.kind == Kind::Continue;
  if (rules == Rules::Declared && !inContinue)
    return nullptr;
  if (source.branch.kind == BranchKind::Switch)
    return "this switch is not the header of a spirv.mlir.selection";
  BlockIndex ifTrue = source.branch.edges[0].target;
  BlockIndex ifFalse = source.branch.edges[1].target;
  if (ifTrue == ifFalse)
    return nullptr;
  bool leaves = isMergeOrContinue(ifTrue) || isMergeOrContinue(ifFalse);
  if (leaves && (!inContinue || construct.leadsTo == block))
    return nullptr;
  return "this conditional branch is not the header of a spirv.mlir.selection, "
         "and neither target is a merge or continue block";
}

const char *ConstructTree::followBack(BlockIndex source, BlockIndex target) {
  Index from = inside(source);
  Construct &construct = all[from];
  if (construct.kind == Kind::Continue &&
      all[construct.parent].head == target) {
    if (construct.leadsTo != kNoBlock && construct.leadsTo != source)
      return "this is a second back edge of its loop";
    construct.leadsTo = source;
    return nullptr;
  }
  const Construct &entered = all[inside(target)];
  bool staysInside = places[target].role == Role::None &&
                     around(target) == from &&
                     (entered.kind != Kind::Loop || entered.head != target);
  if (rules == Rules::Shader || construct.inAnyContinue || !staysInside)
    return "this branch closes a cycle, but not from the continue block of a "
           "spirv.mlir.loop";
  undeclaredCycle = true;
  return nullptr;
}

const char *ConstructTree::fallThrough(Index from, BlockIndex target) {
  Construct &source = all[from], &next = all[around(target)];
  if (source.kind != Kind::Case || source.parent != next.parent)
    return "this branch enters a case from outside the case before it";
  if (source.leadsTo == target)
    return nullptr;
  if (source.leadsTo != kNoBlock)
    return "this case falls into two others";
  if (std::exchange(next.isFallenInto, true))
    return "this is the second case to fall into one other";
  source.leadsTo = target;
  return nullptr;
}

const char *ConstructTree::follow(BlockIndex source, BlockIndex target) {
  Place &place = places[target];
  if (place.position <= places[source].position)
    return followBack(source, target);
  Index from = inside(source);
  const Construct &construct = all[from];
  switch (place.role) {
  case Role::None:
    if (place.around == kNone)
      place.around = from;
    return place.around == from ? nullptr
                                : "this branch leaves or enters a construct "
                                  "other than by its merge or header";
  case Role::Case:
    return fallThrough(from, target);
  case Role::Merge:
    if (place.owner == whole(from) || place.owner == construct.breakable)
      return nullptr;
    break;
  case Role::Continue:
    break;
  }
  if (place.owner == construct.loop && !construct.inOwnContinue)
    return nullptr;
  return "this branch leaves more constructs at once than SPIR-V allows";
}

const char *ConstructTree::closeContinues(BlockIndex &where) {
  for (BlockIndex block : deadEnds)
    if (Construct &construct = all[inside(block)];
        construct.kind == Kind::Continue)
      construct.leadsTo = block;
  for (const Construct &construct : all) {
    if (construct.kind == Kind::Continue && construct.leadsTo == kNoBlock) {
      where = all[construct.parent].head;
      return "this loop has no back edge";
    }
  }
  return nullptr;
}

const ConstructTree::Construct *ConstructTree::findTooDeep() const {
  const Construct *found = find_if(all, [](const Construct &construct) {
    return construct.depth > binary::kMaxNestingDepth;
  });
  return found == all.end() ? nullptr : found;
}

bool ConstructTree::closeDeadEnds(FlatFunction &function,
                                  FlatModule &module) const {
  for (BlockIndex block : deadEnds) {
    BlockIndex header = all[whole(inside(block))].head;
    BlockIndex onward = all[inside(block)].kind == Kind::Continue
                            ? header
                            : function[header].merge.block;
    function[block].body = {};
    function.setPlainBranch(block, function.undefEdge(onward, module));
  }
  return !deadEnds.empty();
}

} // namespace spvflow::cfg
