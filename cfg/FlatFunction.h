//===- FlatFunction.h - A function as an editable graph ---------*- C++ -*-===//
//
// Both translators hold a function in this form while they make its control
// flow fit the other side. Values travel on edges, as block arguments do, so
// parallel edges stay apart. Instructions are already words.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_FLATFUNCTION_H
#define SPVFLOW_CFG_FLATFUNCTION_H

#include "binary/Words.h"
#include "cfg/Graph.h"

namespace spvflow::cfg {

using binary::Id;

/// A run of FlatFunction::code.
struct CodeRange {
  uint32_t begin = 0, end = 0;
};

struct Parameter {
  Id id;
  Id type;
};

struct FlatEdge {
  BlockIndex target;
  /// A case's literal words, low word first; or a branch weight.
  uint64_t literal = 0;
  /// One per parameter of the target.
  llvm::SmallVector<Id, 2> arguments;
};

enum class BranchKind : uint8_t {
  /// No edges: the body's last instruction returns, kills or the like.
  Exit,
  Plain,
  /// The true edge, then the false edge.
  Conditional,
  /// The default edge, then the cases.
  Switch,
};

/// How a block ends.
struct FlatBranch {
  BranchKind kind = BranchKind::Exit;
  bool hasWeights = false;
  uint8_t caseWords = 1;
  /// The condition or selector.
  Id condition = 0;
  llvm::SmallVector<FlatEdge, 2> edges;
};

/// A merge instruction, if `block` is set.
struct FlatMerge {
  BlockIndex block = kNoBlock;
  /// Set for loops alone.
  BlockIndex continueTarget = kNoBlock;
  /// The control mask and its operands; empty for None.
  CodeRange control;

  bool isDeclared() const { return block != kNoBlock; }
  bool isLoop() const { return continueTarget != kNoBlock; }
  bool isSelection() const { return isDeclared() && !isLoop(); }
};

struct FlatBlock {
  /// Its phis; for the entry block, the function's parameters.
  llvm::SmallVector<Parameter, 2> parameters;
  CodeRange body;
  FlatMerge merge;
  FlatBranch branch;
  /// The translator's own number for the place that the branch comes from.
  uint32_t origin = 0;
  /// Made by a rewrite, with no counterpart in the source.
  bool isAdded = false;
  /// A merge or continue block that no path reaches.
  bool isDead = false;
};

/// Names an edge.
struct EdgeRef {
  BlockIndex source;
  uint32_t index;
};

/// What rewrites need of the module around a function.
class FlatModule {
public:
  virtual ~FlatModule() = default;

  virtual Id newId() = 0;
  /// A new id that carries the decorations of `original`.
  virtual Id newIdLike(Id original) = 0;
  /// Of the ids that a function defines.
  virtual bool hasDecoration(Id id, spv::Decoration kind) const = 0;
  /// The module-level instruction that defines `id`, or no words. The result
  /// lasts until the next call that may declare something.
  virtual llvm::ArrayRef<uint32_t> declaration(Id id) const = 0;
  virtual bool hasCapability(spv::Capability capability) const = 0;
  virtual spv::AddressingModel addressingModel() const = 0;

  virtual Id undef(Id type) = 0;
  virtual Id boolType() = 0;
  virtual Id boolean(bool value) = 0;
};

/// What the structurizer needs besides: the numbers that select a block.
class FlatModuleWithIntegers : public FlatModule {
public:
  virtual Id integerType() = 0;
  virtual Id integer(uint32_t value) = 0;
};

/// Why a function cannot be made to fit, and where.
struct FlatProblem {
  BlockIndex block;
  std::string message;
  /// The name of the rule that is broken, if there is one.
  llvm::StringRef rule;
};

/// Block 0 is the entry. A path from it reaches every block that is not dead.
struct FlatFunction {
  llvm::SmallVector<FlatBlock, 0> blocks;
  binary::Words code;

  FlatBlock &operator[](BlockIndex block) { return blocks[block]; }
  const FlatBlock &operator[](BlockIndex block) const { return blocks[block]; }
  FlatEdge &operator[](EdgeRef edge) {
    return blocks[edge.source].branch.edges[edge.index];
  }
  uint32_t size() const { return blocks.size(); }
  llvm::ArrayRef<uint32_t> words(CodeRange range) const {
    return {code.data() + range.begin, code.data() + range.end};
  }

  /// `words` must not point into `code`.
  CodeRange append(llvm::ArrayRef<uint32_t> words);

  /// The branch edges alone.
  Graph graph() const;
  /// By block, the edges into it.
  std::vector<llvm::SmallVector<EdgeRef, 2>> incomingEdges() const;

  // Edits. Each that adds a block invalidates references to blocks.

  /// A new, empty block that takes its origin from `near`.
  BlockIndex addBlock(BlockIndex near);
  void setPlainBranch(BlockIndex block, FlatEdge edge);
  void setConditionalBranch(BlockIndex block, Id condition, FlatEdge ifTrue,
                            FlatEdge ifFalse);
  void setUnreachable(BlockIndex block);
  /// An edge to `target` with undef for each parameter.
  FlatEdge undefEdge(BlockIndex target, FlatModule &module) const;
  /// Puts a block without parameters on the edge; it passes the arguments on.
  BlockIndex splitEdge(EdgeRef edge);
  /// Moves the block's branch, and its merge if that is a selection's, to a new
  /// block, to which it then branches.
  BlockIndex splitBeforeBranch(BlockIndex block);
  /// A continue block for a loop that never takes its back edge.
  BlockIndex addDeadContinue(BlockIndex header, FlatModule &module);
  /// A new block that has parameters like those of `target`, and passes them
  /// on.
  BlockIndex addForwarder(BlockIndex target, FlatModule &module);
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_FLATFUNCTION_H
