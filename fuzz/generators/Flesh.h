//===- Flesh.h - The instructions in a recipe's nodes -----------*- C++ -*-===//
//
// Both forms of a program have the same instructions, so they are chosen here,
// and BuildModule.cpp and BuildBinary.cpp only spell them. All logging goes
// through one function, which keeps a node down to a few lines:
//
//   visit(head, value):  at = tape[head]++; old = tape[at]; tape[at] = value;
//                        return old
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_GENERATORS_FLESH_H
#define SPVFLOW_FUZZ_GENERATORS_FLESH_H

#include "fuzz/generators/Recipe.h"

#include <spirv/unified1/spirv.hpp11>

namespace spvflow::fuzz {

class Flesh {
public:
  virtual ~Flesh() = default;

protected:
  /// A value, as the subclass numbers them.
  using Handle = uint32_t;
  using Handles = llvm::SmallVector<Handle, 4>;

  explicit Flesh(const Recipe &recipe)
      : recipe(recipe), parameters(recipe.nodes.size()) {}

  /// Of a scalar type, or a vector whose second element is `number`.
  virtual Handle constant(Type type, int64_t number) = 0;
  /// An instruction whose operands are all values.
  virtual Handle emit(spv::Op opcode, Type type,
                      llvm::ArrayRef<Handle> operands) = 0;
  virtual Handle extract(Type type, Handle composite, uint32_t index) = 0;
  virtual void store(Handle pointer, Handle value) = 0;
  virtual Handle addressOnTape(Handle index) = 0;
  virtual Handle loadInvocationIds() = 0;
  /// The first word of a ballot of true in the subgroup.
  virtual Handle ballot() = 0;
  virtual Handle callVisit(Handle head, Handle value) = 0;

  /// Returns what `visit` returns.
  Handle fillVisit(Handle head, Handle value);

  /// What a node's terminator needs.
  struct Ending {
    /// The condition or the selector, if there is one.
    Handle choice = 0;
    /// By edge.
    llvm::SmallVector<Handles, 2> arguments;
  };
  /// The entry must be filled first.
  Ending fillNode(NodeIndex index);

  llvm::SmallVector<spv::Capability> capabilities() const;
  llvm::SmallVector<llvm::StringRef> extensions() const;
  /// Older headers lack this execution mode.
  static constexpr uint32_t kMaximallyReconverges = 6023;
  static constexpr llvm::StringLiteral kMaximalReconvergence =
      "SPV_KHR_maximal_reconvergence";
  /// Of the invocation ids' elements.
  Type idType() const { return recipe.isShader() ? Type::I32 : Type::I64; }
  bool needsIds() const { return recipe.invocations > 1; }

  const Recipe &recipe;
  /// By node. The subclass sets all of them before it fills any.
  std::vector<Handles> parameters;

private:
  Handle word(int64_t number) { return constant(Type::I32, number); }
  Handle findHead();
  Handle toWord(Type type, Handle value);
  Handle fromWord(Type type, Handle number);
  Handle evaluate(Type type, const Operand &operand);
  Handle choose(const Node &node, Handle direction);

  /// Where on the tape this invocation's position is.
  Handle ownHead = 0;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_GENERATORS_FLESH_H
