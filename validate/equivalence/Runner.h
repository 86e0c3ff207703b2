//===- Runner.h - Runs one launch on both sides -----------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_RUNNER_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_RUNNER_H

#include "runtime/launch/Signature.h"
#include "spvflow/runtime/Interpreter.h"
#include "validate/equivalence/Subject.h"

namespace spvflow::equivalence {

/// What one launch showed.
struct Run {
  enum Kind : uint8_t {
    /// The first side faults, races or does not finish, so it shows nothing.
    Undefined,
    /// The interpreter cannot run one of the sides.
    Unsupported,
    Agreed,
    /// The results differ in a way that may be allowed, or the second side did
    /// not finish.
    Doubtful,
    Differed,
  };

  Kind kind;
  /// Why the launch did not agree.
  std::string reason;
  /// The interpreter's warning about the first side's result, if any.
  std::string caveat;
  /// Whether the first side ran out of steps.
  bool isExhausted = false;
  /// Whether the second side faulted.
  bool isFault = false;
};

class Runner {
public:
  /// Fails if the interpreter cannot run the entry points.
  static llvm::Expected<Runner> create(Both<const Routine *> routines);

  const Routine &routine(Side side) const { return *routines[side]; }
  const runtime::Signature &signature(Side side) const {
    return signatures[side];
  }
  /// Whether the first side's floats may differ from the interpreter's.
  bool isInexact() const { return inexact; }

  /// Completes a launch of the first side so that both accept it: names the
  /// entry point, and the buffers if the two take different inputs.
  void makePortable(runtime::Launch &launch) const;

  Run run(const runtime::Launch &launch, uint64_t maxSteps) const;
  /// For a launch that differs: an error at the second side's store or fault,
  /// with a note at the first side's store.
  Finding explain(const runtime::Launch &launch, uint64_t maxSteps) const;

private:
  /// An element whose final values differ.
  struct Mismatch {
    size_t input;
    uint64_t offset;
    runtime::ElementType type;
    Both<uint64_t> bits;
    /// Whether inexact floats may explain it.
    bool isRounding;
  };
  struct Store {
    mlir::Operation *op;
    size_t input;
    uint64_t offset;
    llvm::SmallVector<uint8_t, 8> bytes;
  };

  explicit Runner(Both<const Routine *> routines) : routines(routines) {}
  runtime::Outcome interpret(Side side, const runtime::Launch &launch,
                             runtime::InterpreterOptions options,
                             std::vector<Store> *stores = nullptr) const;
  std::vector<Mismatch> findMismatches(const runtime::Outcome &before,
                                       const runtime::Outcome &after) const;
  static std::string describe(const Mismatch &mismatch,
                              const runtime::Launch &launch);

  Both<const Routine *> routines;
  Both<runtime::Signature> signatures;
  bool inexact = false, hasFloats = false;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_RUNNER_H
