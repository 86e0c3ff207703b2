//===- Recipe.h - A test program, before it is written ----------*- C++ -*-===//
//
// A recipe is a graph whose edges carry values. The program made from it takes
// one buffer, the tape. Each node logs there what it receives and then its own
// mark, and the word that the mark overwrites says which edge to take. So the
// tape dictates the path, and the right log is known without a compiler.
//
//   Generate.h, Enumerate.h --> Recipe --> Build.h   the module or binary
//                                 ^  |---> Answer.h  the tape before and after
//                                 '--' Shrink.h
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_GENERATORS_RECIPE_H
#define SPVFLOW_FUZZ_GENERATORS_RECIPE_H

#include "cfg/Dominators.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

namespace spvflow::fuzz {

using NodeIndex = cfg::BlockIndex;
constexpr NodeIndex kNoNode = cfg::kNoBlock;

enum class Flavour : uint8_t { Kernel, Shader };

/// A value of any of these types stands for one number; see `narrow`.
enum class Type : uint8_t {
  I32,
  I64,
  F32,
  Bool,
  Vector,
  Struct,
  Pointer,
  // These are only switched on.
  I8,
  I16,
  SI8,
  SI16,
  SI32,
};
constexpr unsigned kPayloadTypes = unsigned(Type::Pointer) + 1;
constexpr unsigned kTypes = unsigned(Type::SI32) + 1;

/// A pointer stands for a number by pointing into a table at the tape's start.
constexpr uint32_t kTableWords = 8;

/// What is left of `number` in a value of a payload type.
inline uint32_t narrow(Type type, uint32_t number) {
  return type == Type::Bool      ? number % 2
         : type == Type::Pointer ? number % kTableWords
                                 : number;
}

/// The width of an integer type.
unsigned bitsOf(Type type);
inline bool isSigned(Type type) {
  return type == Type::SI8 || type == Type::SI16 || type == Type::SI32;
}

/// `number`, plus a parameter of a dominating node if there is one. With
/// nothing to add and the same type, that parameter is passed on as it is.
struct Operand {
  uint32_t number = 0;
  NodeIndex node = kNoNode;
  uint32_t parameter = 0;

  bool isConstant() const { return node == kNoNode; }
  bool operator==(const Operand &) const = default;
};

struct Edge {
  NodeIndex target;
  /// The word on the tape that makes a switch take this edge.
  int8_t key = 0;
  /// One for each of the target's parameters.
  llvm::SmallVector<Operand, 2> operands;

  bool operator==(const Edge &) const = default;
};

enum class Construct : uint8_t { None, Selection, Loop };

struct Node {
  llvm::SmallVector<Type, 2> parameters;
  /// What the node logs after its parameters.
  Operand mark;
  /// Logs nothing. Only for a node with no choice to make.
  bool isSilent = false;
  /// First logs which invocations run the node together, even if it is silent.
  bool hasBallot = false;

  /// None to leave the function. The first is the true or the default edge.
  llvm::SmallVector<Edge, 2> edges;
  /// Set for a switch.
  std::optional<Type> selector;
  /// Having no edges, ends in OpUnreachable and not in OpReturn.
  bool traps = false;
  /// Has branch weights and a selection or loop control, where they fit.
  bool hasHints = false;

  /// The node that opens the innermost construct around this one. A merge node
  /// lies outside its construct.
  NodeIndex scope = kNoNode;
  /// A loop is opened by the node before it, whose only edge is to its header.
  Construct opens = Construct::None;
  NodeIndex merge = kNoNode;
  /// A loop's continue target.
  NodeIndex latch = kNoNode;

  bool operator==(const Node &) const = default;
};

struct Recipe {
  Flavour flavour = Flavour::Kernel;
  /// Of SPIR-V 1.x.
  unsigned minorVersion = 3;
  /// To be written as a binary, whose edges may leave several constructs at
  /// once, and not as MLIR, whose parallel edges may carry different values.
  bool isBinary = false;
  /// Whether a Shader declares that pointers may pass through phis.
  bool hasVariablePointers = false;
  /// Whether a Shader has the execution mode MaximallyReconvergesKHR.
  bool reconvergesMaximally = false;
  /// Each invocation takes a path of its own.
  unsigned invocations = 1;
  /// Decides the paths, and choices of layout.
  uint32_t seed = 0;
  /// The first is the entry, which has no parameters and no edges into it.
  std::vector<Node> nodes;

  bool isShader() const { return flavour == Flavour::Shader; }
  /// Whether a parameter or a selector has the type.
  bool uses(Type type) const;
  bool hasBallots() const;
  uint32_t tableWords() const { return uses(Type::Pointer) ? kTableWords : 0; }
  /// Whether `node` is the merge of a construct, by index.
  std::vector<bool> mergeNodes() const;

  bool operator==(const Recipe &) const = default;
};

/// The literal that selects `key` in a switch on `selector`, sign-extended.
int64_t literalOf(Type selector, int8_t key);

/// The branch edges. `withMerges` puts before them an edge from each opener to
/// its merge, and from each loop header to its continue target.
cfg::Graph graphOf(const Recipe &recipe, bool withMerges = false);

/// The tree in which a node sees the parameters of those above it.
cfg::DominatorTree visibilityOf(const Recipe &recipe);

/// Makes the operands, keys and flags fit the graph again after an edit.
void repair(Recipe &recipe);

/// Removes nodes other than the entry, with the edges into them and the
/// constructs that need them.
void eraseNodes(Recipe &recipe, llvm::function_ref<bool(NodeIndex)> isDoomed);

/// Turns the construct that `opener` opens into plain branches.
void dissolve(Recipe &recipe, NodeIndex opener);

/// Whether a repaired recipe can be built. The result may still be invalid.
bool isBuildable(const Recipe &recipe);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_RECIPE_H
