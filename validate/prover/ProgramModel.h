//===- ProgramModel.h - One side of a proof ---------------------*- C++ -*-===//
//
// MLIR and binaries are both read into this form, so that the proof is the same
// in either direction. A node is an instruction whose ids point at other nodes.
// Regions have become merges, and values travel on edges.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_PROGRAMMODEL_H
#define SPVFLOW_VALIDATE_PROVER_PROGRAMMODEL_H

#include "cfg/convergence/Reconvergence.h"
#include "validate/Inspection.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

#include <array>
#include <functional>

namespace spvflow::validate::prover {

using cfg::BlockIndex;
using spv::Op;

/// The input and the output of a translation.
enum Side : uint8_t { kSource, kResult };
constexpr Side kSides[] = {kSource, kResult};
template <typename T>
using Both = std::array<T, 2>;

/// Zero is no node.
using NodeId = uint32_t;

struct Operand {
  uint32_t value;
  bool isNode;

  template <typename Word>
  static Operand word(Word word) {
    return {static_cast<uint32_t>(word), false};
  }
  static Operand node(NodeId node) { return {node, true}; }
};
using Operands = llvm::SmallVector<Operand, 3>;

struct Node {
  Op opcode = Op::OpNop;
  NodeId type = 0;
  /// Whether it belongs to a function's body.
  bool isLocal = false;
  Operands operands;
  /// OpDecorate nodes. Their operands are a struct member or kWhole, the
  /// decoration, and its own operands.
  llvm::SmallVector<NodeId, 0> decorations;

  static constexpr uint32_t kWhole = ~0U;

  /// Zero past the end.
  uint32_t operator[](size_t index) const {
    return index < operands.size() ? operands[index].value : 0;
  }
  /// Whether it has an identity, as a variable or a function does. Other nodes
  /// are equal if they are built alike.
  bool isSymbol() const;
};

struct Edge {
  BlockIndex target;
  /// The value of the block's condition that takes it. The first edge has none,
  /// and takes all other values: it is the plain, false or default edge.
  std::optional<uint64_t> literal;
  /// One for each parameter of the target.
  llvm::SmallVector<NodeId, 2> arguments;
};

struct Block {
  /// OpPhi nodes, without operands.
  llvm::SmallVector<NodeId, 2> parameters;
  /// What it runs. Where the block has no edges, the last ends the function.
  llvm::SmallVector<NodeId, 4> instructions;
  /// Its branch, whose only operand is the condition, if there is one.
  NodeId branch = 0;
  llvm::SmallVector<Edge, 2> edges;
  /// Its merge, if it is a header. The readers leave `isDeadEnd` unset.
  cfg::BlockRole role;
};

struct Body {
  NodeId function = 0;
  /// The range in which its local nodes lie.
  NodeId begin = 0, end = 0;
  llvm::SmallVector<NodeId, 4> parameters;
  /// None for a declaration. In the blocks that the first reaches, definitions
  /// dominate their uses.
  std::vector<Block> blocks;

  size_t size() const { return end - begin; }
};

struct ProgramModel {
  std::vector<Node> nodes{1};
  uint32_t version = 0;
  /// Set by `normalize`.
  bool isKernel = false;
  /// What the module declares beside symbols: capabilities, entry points and so
  /// on. An entry point has one node for itself and one for each variable.
  std::vector<NodeId> facts;
  /// The names of symbols. They help to pair them, and prove nothing.
  llvm::DenseMap<NodeId, llvm::StringRef> symbolNames;
  llvm::DenseMap<NodeId, Body> bodies;
  /// The first thing that the reader could not express, and why.
  std::optional<std::pair<NodeId, std::string>> obstacle;

  /// For messages: "the binary", where a node is, and its name, if it has one.
  llvm::StringRef title;
  std::function<Place(NodeId)> placeOf;
  std::function<std::string(NodeId)> nameOf;

  Node &operator[](NodeId node) { return nodes[node]; }
  const Node &operator[](NodeId node) const { return nodes[node]; }
  const Body *bodyOf(NodeId function) const;
  /// The value of an integer or Boolean constant.
  std::optional<uint64_t> scalar(NodeId node) const;

  // For the readers. Adding a node invalidates references to the others.

  /// Reserves nodes for `count` instructions and for those that normalization
  /// adds.
  void reserve(size_t count) { nodes.reserve(count + count / 8 + 64); }
  NodeId add(Node node);
  void refuse(NodeId node, const llvm::Twine &why);
  void decorate(NodeId target, uint32_t member,
                llvm::ArrayRef<Operand> operands);
  /// Takes note of an instruction without a result that is a decoration.
  bool tryDecoration(Op opcode, llvm::ArrayRef<Operand> operands);
  /// Takes note of an instruction without a result outside the functions.
  void addFact(NodeId node);
  /// Gives each constant and integer type one spelling. A constant's node must
  /// come after those of its constituents.
  void normalize();

private:
  void normalizeNumbers();
};

/// The binary may break only the rules of structure, and `phi-parents`.
ProgramModel readBinary(const Inspection &binary);
ProgramModel readMlir(mlir::spirv::ModuleOp module, const ValueNames &names);

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_PROGRAMMODEL_H
