//===- Structure.h - The constructs that a function declares ----*- C++ -*-===//
//
// The structural graph adds to the branches an edge from each header to its
// merge and its continue target. So a header that dominates one of those, or a
// case, is its *immediate* dominator, and one walk down the dominator tree
// finds the innermost construct of every block:
//
//     header            opens a selection, switch or loop
//     |- merge          is back in the construct around the header
//     |- continue       opens a continue construct, beside the loop
//     |- switch target  opens a case, inside the switch
//     `- any other      stays in the header's construct
//
// Each construct knows the loop and the switch that can be left from it, so an
// edge is classified in constant time. Any graph gets an answer, legal or not.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_STRUCTURE_H
#define SPVFLOW_CFG_STRUCTURE_H

#include "cfg/ConstructKind.h"
#include "cfg/Function.h"

namespace spvflow::cfg {

class Structure {
public:
  using Index = uint32_t;
  /// The whole function. As the value of a link below, it means "none".
  static constexpr Index kTop = 0;

  using Kind = ConstructKind;

  struct Construct {
    Kind kind = Kind::Function;
    /// Its first block, and the block whose merge instruction declares it.
    BlockIndex entry = 0;
    BlockIndex header = kNoBlock;
    Index parent = kTop;
    /// These three links may name the construct itself: the innermost loop or
    /// continue construct, the innermost switch inside that, and the innermost
    /// continue construct.
    Index loop = kTop;
    Index switchInLoop = kTop;
    Index continuing = kTop;
    /// As SPIR-V's limit counts it: a case adds nothing to its switch.
    uint32_t depth = 0;
  };

  enum class Edge : uint8_t {
    Forward,
    /// To the merge of the innermost construct, a selection.
    Merge,
    SwitchBreak,
    FallThrough,
    Break,
    Continue,
    Back,
    /// Into a construct, past its entry.
    BadEntry,
    /// To a continue target, from outside its loop.
    BadContinue,
    BadExit,
  };

  /// Needs at least one block.
  explicit Structure(const Function &function);

  /// Parents come before their children.
  llvm::ArrayRef<Construct> constructs() const { return all; }
  const Construct &operator[](Index index) const { return all[index]; }
  /// "selection", "continue construct" and so on.
  static llvm::StringRef kindName(Kind kind);

  /// Structural dominance and reachability.
  const DominatorTree &dominators() const { return tree; }
  /// All blocks, each before those that it reaches without a back edge.
  llvm::ArrayRef<BlockIndex> order() const { return reversePostOrder; }
  bool isBackEdge(BlockIndex from, BlockIndex to) const {
    return places[to].rank <= places[from].rank;
  }
  /// The source of the only back edge to `header`, or kNoBlock.
  BlockIndex backEdgeBlock(BlockIndex header) const {
    return places[header].latches == 1 ? places[header].latch : kNoBlock;
  }

  /// The innermost construct of a block; kTop for an unreachable one.
  Index innermost(BlockIndex block) const { return places[block].inner; }
  /// The same, leaving out the construct of which the block is the header.
  Index around(BlockIndex block) const { return places[block].around; }
  bool contains(Index index, BlockIndex block) const;

  Edge classify(BlockIndex from, BlockIndex to) const;

private:
  struct Place {
    Index around = kTop;
    Index inner = kTop;
    uint32_t rank = 0;
    uint32_t latches = 0;
    BlockIndex latch = kNoBlock;
    bool isCase = false;
  };

  Structure(const Function &function, const Graph &structural);
  void findBackEdges();
  void place(BlockIndex block);
  Index open(Kind kind, BlockIndex entry, BlockIndex header, Index parent);
  std::optional<Edge> classifyExit(BlockIndex from, BlockIndex to) const;

  const Function &function;
  DominatorTree tree;
  std::vector<BlockIndex> reversePostOrder;
  std::vector<Place> places;
  std::vector<Construct> all;
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_STRUCTURE_H
