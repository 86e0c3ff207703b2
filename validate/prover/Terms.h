//===- Terms.h - One numbering for both sides' globals ----------*- C++ -*-===//
//
// Two types, constants or decorations get the same term just if they are built
// alike from the same terms, on whichever side they are. Two symbols get the
// same term just if they are paired.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_TERMS_H
#define SPVFLOW_VALIDATE_PROVER_TERMS_H

#include "validate/prover/ProgramModel.h"

#include "llvm/Support/Allocator.h"

namespace spvflow::validate::prover {

/// Zero is the term of no node, and of no decorations.
using Term = uint32_t;

/// Numbers sequences of words from 1, exactly: no two share a number.
class Numbering {
public:
  uint32_t number(llvm::ArrayRef<uint32_t> key);
  uint32_t size() const { return numbers.size(); }

private:
  llvm::DenseMap<llvm::ArrayRef<uint32_t>, uint32_t> numbers;
  llvm::BumpPtrAllocator keys;
};

/// The symbols that stand for each other. Zero is a missing partner.
using Pairing = std::vector<Both<NodeId>>;

class Terms {
public:
  /// The symbols that `pairing` leaves out all get one term.
  Terms(Both<const ProgramModel *> programs, const Pairing &pairing);

  const ProgramModel &program(Side side) const { return *programs[side]; }

  /// A local node's term is equal to no other.
  Term of(Side side, NodeId node) const { return terms[side][node]; }
  /// Everything about a node but its identity; this tells symbols apart.
  Term contents(Side side, const Node &node);
  /// The same, leaving out which nodes the operands are.
  Term head(Side side, const Node &node);
  Term decorations(Side side, const Node &node);

private:
  struct Ref {
    Side side;
    NodeId node;
  };
  void spell(Side side, const Node &node, bool withOperands);
  void spellDecorations(Side side, const Node &node);
  std::vector<Ref> numberAcyclic();
  void numberCyclic(llvm::ArrayRef<Ref> nodes);

  Both<const ProgramModel *> programs;
  Both<std::vector<Term>> terms;
  Numbering numbering;
  llvm::SmallVector<uint32_t, 32> key;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_TERMS_H
