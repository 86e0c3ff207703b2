//===- Mutator.h - Plants one fault in a binary -----------------*- C++ -*-===//

#ifndef SPVFLOW_TEST_PROVER_MUTATOR_H
#define SPVFLOW_TEST_PROVER_MUTATOR_H

#include "binary/Module.h"

#include <random>

namespace spvflow::test {

enum class Fault : uint8_t {
  /// Two edges of a branch become one, with the first one's values: what comes
  /// of dropping the repeated entry of a phi.
  JoinEdges,
  ExchangePhiValues,
  ExchangeLabels,
  AlterLiteral,
  AlterConstant,
  AlterOperand,
  DropStoreOrCall,
  DropDecoration,
  /// A header's merge moves along an unconditional branch, in either direction.
  MoveMerge,
  /// A ballot moves along the unconditional branch into a merge block.
  MoveAcrossMerge,
};
constexpr unsigned kFaults = static_cast<unsigned>(Fault::MoveAcrossMerge) + 1;
inline bool isFaultOfConvergence(Fault fault) {
  return fault == Fault::MoveMerge || fault == Fault::MoveAcrossMerge;
}

/// No words if the module has no place for the fault. The result may be
/// invalid, or the same as `module`.
binary::Words plant(Fault fault, const binary::Module &module,
                    std::mt19937 &random);

} // namespace spvflow::test

#endif // SPVFLOW_TEST_PROVER_MUTATOR_H
