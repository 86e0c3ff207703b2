//===- ConstructTree.h - The constructs of a flat function ------*- C++ -*-===//
//
// One pass in structured order gives each block the construct of the edge that
// first reaches it, and requires every other edge to agree or be a legal exit.
// That needs no dominator tree, so both translators can afford it on every
// function. It stops at the first violation; the rule checker is what explains.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_CONSTRUCTTREE_H
#define SPVFLOW_CFG_CONSTRUCTTREE_H

#include "cfg/ConstructKind.h"
#include "cfg/FlatFunction.h"

namespace spvflow::cfg {

/// Blocks in the order of a binary: a header, the rest of its construct, its
/// continue construct, then its merge. It depends on the graph alone, not on
/// how the blocks are numbered. Blocks that not even a merge leads to are left
/// out. Without `followMerges` it is a reverse post-order of the branches
/// alone.
std::vector<BlockIndex> structuredOrder(const FlatFunction &function,
                                        bool followMerges = true);

class ConstructTree {
public:
  using Index = uint32_t;
  static constexpr Index kNone = ~0U;

  using Kind = ConstructKind;

  /// Construct 0 is the function. A parent comes before its children, and a
  /// loop's continue construct directly after the loop.
  struct Construct {
    Kind kind;
    /// Within the continue construct of `loop`; within any.
    bool inOwnContinue = false;
    bool inAnyContinue = false;
    BlockIndex head;
    Index parent = kNone;
    /// The innermost loop, and the innermost switch inside that.
    Index loop = kNone;
    Index breakable = kNone;
    uint32_t depth = 0;
    /// For a case, the case it falls into. For a continue construct, its
    /// back-edge block.
    BlockIndex leadsTo = kNoBlock;
    bool isFallenInto = false;
  };

  enum class Rules : uint8_t {
    /// All that SPIR-V asks of a Shader.
    Shader,
    /// Only that the declared constructs nest. Within one, branches and cycles
    /// need no merge, unless it is a continue construct.
    Declared,
  };

  /// Parallel edges count as one. No loop may be its own continue target.
  ConstructTree(const FlatFunction &function, Rules rules)
      : ConstructTree(function, rules, structuredOrder(function)) {}
  /// The same, for a caller that has the structured order at hand.
  ConstructTree(const FlatFunction &function, Rules rules,
                std::vector<BlockIndex> order);

  /// If there is one, nothing else may be asked.
  const std::optional<FlatProblem> &violation() const { return problem; }

  llvm::ArrayRef<BlockIndex> order() const { return blockOrder; }
  llvm::ArrayRef<Construct> constructs() const { return all; }
  const Construct &operator[](Index construct) const { return all[construct]; }

  /// The construct that holds `block`, not counting one that it is header of.
  Index around(BlockIndex block) const { return places[block].around; }
  /// The construct that the edges of `block` start in.
  Index inside(BlockIndex block) const { return places[block].inside; }
  /// The construct whose merge `block` is, or kNone.
  Index mergedAt(BlockIndex block) const {
    return places[block].role == Role::Merge ? places[block].owner : kNone;
  }
  bool isMergeOrContinue(BlockIndex block) const {
    return places[block].role == Role::Merge ||
           places[block].role == Role::Continue;
  }
  /// The selection, switch, loop or function that a case or continue construct
  /// is part of; any other construct itself.
  Index whole(Index construct) const {
    Kind kind = all[construct].kind;
    return kind == Kind::Case || kind == Kind::Continue ? all[construct].parent
                                                        : construct;
  }
  /// The first construct that lies deeper than SPIR-V allows, or null.
  const Construct *findTooDeep() const;
  bool hasUndeclaredCycle() const { return undeclaredCycle; }

  /// A continue construct must lead to its back edge even where that is dead.
  /// Makes each dead merge in one branch onward, and says if there was any.
  bool closeDeadEnds(FlatFunction &function, FlatModule &module) const;

private:
  enum class Role : uint8_t { None, Merge, Continue, Case };
  struct Place {
    uint32_t position = 0;
    Index around = kNone;
    Index inside = kNone;
    Index owner = kNone;
    Role role = Role::None;
  };

  const char *visit(const FlatFunction &function, BlockIndex block);
  const char *open(const FlatBlock &header, BlockIndex block);
  const char *checkUndeclared(const FlatBlock &source, BlockIndex block) const;
  const char *follow(BlockIndex source, BlockIndex target);
  const char *followBack(BlockIndex source, BlockIndex target);
  const char *fallThrough(Index from, BlockIndex target);
  const char *closeContinues(BlockIndex &where);
  Index add(Kind kind, BlockIndex head, Index parent);
  bool claim(BlockIndex block, Role role, Index owner, Index around);

  Rules rules;
  bool undeclaredCycle = false;
  std::optional<FlatProblem> problem;
  std::vector<BlockIndex> blockOrder;
  std::vector<Place> places;
  llvm::SmallVector<Construct, 4> all;
  llvm::SmallVector<BlockIndex, 0> deadEnds;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CONSTRUCTTREE_H
