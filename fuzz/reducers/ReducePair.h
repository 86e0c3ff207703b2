//===- ReducePair.h - Shrinks two modules that differ -----------*- C++ -*-===//
//
// Any two modules can be made to differ by erasing a store from one, so it is
// not enough that a step keeps them different. The first element that differs
// is watched, and each module must go on giving it the values that it gave: on
// the counterexample, and on variations of it. What remains of each is the
// slice that computes that element.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_REDUCERS_REDUCEPAIR_H
#define SPVFLOW_FUZZ_REDUCERS_REDUCEPAIR_H

#include "fuzz/oracles/Oracles.h"

namespace spvflow::fuzz {

/// What spv-equiv finds, if a launch tells the two apart. It tries the launches
/// of `before` first. Fails if they cannot be compared by running them.
llvm::Expected<std::optional<Failure>> comparePair(const TestProgram &before,
                                                   const TestProgram &after);

/// Shrinks both programs, which differ on `counterexample`, until done or until
/// `shouldStop`.
void reducePair(TestProgram &before, TestProgram &after,
                const runtime::Launch &counterexample,
                llvm::function_ref<bool()> shouldStop);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_REDUCERS_REDUCEPAIR_H
