//===- Attempt.h - What one try at a proof works with -----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_ATTEMPT_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_ATTEMPT_H

#include "validate/equivalence/FloatRules.h"
#include "validate/equivalence/symbolic/Floats.h"
#include "validate/equivalence/symbolic/Memory.h"

namespace spvflow::equivalence {

/// The size that a counterexample gives a buffer of unknown length.
constexpr uint64_t kOpenBufferBytes = 4096;

/// Every strategy is sound. They differ in what they can prove, and at what
/// cost.
struct Strategy {
  enum Loops : uint8_t {
    CutAtHeaders,
    /// Cuts after the test at the top of a loop, so that a `while` loop matches
    /// its rotated form.
    CutAtBodies,
    /// Unrolls each loop whose trip count is a small constant.
    Unroll,
    /// Ignores runs with more than `maxTrips` iterations. This proves nothing,
    /// and serves to find counterexamples.
    Bounded,
  };

  Loops loops = CutAtHeaders;
  /// Whether floats are reassociated where the module allows it.
  bool relaxesFloats = false;
  bool usesSolver = false;
  bool buffersMayAlias = true;
  unsigned maxTrips = 256;
};

/// What an attempt has learned that makes it start again.
struct Choices : MemoryChoices {
  /// The headers of the loops that cannot be unrolled.
  Both<std::set<BlockIndex>> keptLoops;
};

/// A value that comes from outside.
struct Input {
  Term value;
  /// For a load, the object and the offset in granules. For a parameter, its
  /// index and the offset in bytes. For a specialization constant, its SpecId.
  enum Kind : uint8_t { Load, Parameter, SpecConstant } kind;
  Term source, offset;
  bool isFloat = false;
};

/// Shared by the executors of both sides.
struct Attempt {
  Attempt(Both<const Routine *> routines, Strategy strategy, Choices &choices,
          Deadline deadline)
      : routines(routines), strategy(strategy), choices(choices),
        terms(deadline), floats(terms),
        floatRules{FloatRules(*routines[kBefore]),
                   FloatRules(*routines[kAfter])},
        memory(routines, choices, strategy.buffersMayAlias) {}

  /// Ends the attempt, which is to be repeated since `choices` has changed.
  void restart() {
    shouldRestart |= !terms.hasFailed();
    terms.giveUp("the attempt must be repeated");
  }
  Value save(llvm::ArrayRef<Cell> cells) { return cells.copy(allocator); }
  /// The contents of a shared storage or an output before the run.
  Term initialContentsOf(uint32_t storage) {
    return terms.apply("initial " + llvm::Twine(storage),
                       {static_cast<uint8_t>(8 * choices.granule), true});
  }

  Both<const Routine *> routines;
  const Strategy strategy;
  Choices &choices;
  Terms terms;
  Floats floats;
  Both<FloatRules> floatRules;
  Memory memory;
  llvm::BumpPtrAllocator allocator;
  std::vector<Input> inputs;
  bool shouldRestart = false;
  /// What every run of the first side does wrong, if anything.
  const char *certainFault = nullptr;
  /// Where execution stopped, if it did.
  std::optional<Place> stop;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_ATTEMPT_H
