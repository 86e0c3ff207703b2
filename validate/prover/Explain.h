//===- Explain.h - Puts a failed proof into words ---------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_PROVER_EXPLAIN_H
#define SPVFLOW_VALIDATE_PROVER_EXPLAIN_H

#include "validate/prover/Product.h"
#include "validate/prover/Prove.h"

namespace spvflow::validate::prover {

Proof refuted(Place place, llvm::StringRef rule, const llvm::Twine &message);
Proof unknown(Place place, const llvm::Twine &reason);

/// A node as assembly, with its operands spelled out a few levels deep.
std::string print(const ProgramModel &program, NodeId node);
/// A node as an operand: its name, or a constant's value.
std::string mention(const ProgramModel &program, NodeId node);

class Explainer {
public:
  explicit Explainer(Terms &terms) : terms(terms) {}

  Proof otherVersion();
  /// A symbol or fact of one side that the other lacks.
  Proof unmatched(Side side, NodeId node);
  /// Partners whose contents differ.
  Proof declaredOtherwise(Both<NodeId> nodes);
  Proof explain(const Difference &difference, const Product &product);

private:
  const ProgramModel &program(Side side) const { return terms.program(side); }
  std::string title(Side side) const { return program(side).title.str(); }
  Note note(Side side, NodeId node, const llvm::Twine &message) const {
    return {program(side).placeOf(node), message.str()};
  }
  std::optional<std::string> compareDecorations(Both<NodeId> nodes);
  std::string contrast(Both<NodeId> nodes);
  std::string describe(ExprId value, const Product &product);
  Proof explainSteps(Both<NodeId> nodes);
  Proof explainValues(const Difference &difference, const Product &product);
  std::string edgeName(Side side, const BodyEdge &taken) const;
  void notePath(Finding &finding, llvm::ArrayRef<Choice> path) const;

  Terms &terms;
};

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_EXPLAIN_H
