//===- State.h - The symbolic state of an invocation ------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_STATE_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_STATE_H

#include "validate/equivalence/symbolic/Program.h"
#include "validate/equivalence/symbolic/Terms.h"

namespace spvflow::equivalence {

/// One scalar, or one memory.
struct Cell {
  /// Nothing may depend on these where the cell is undefined.
  Term bits;
  /// When the value is undefined. For a memory, this is a memory of Booleans.
  Term undefined = kFalse;

  bool operator==(const Cell &) const = default;
};

/// A flattened value. It is empty in a register that holds nothing.
using Value = llvm::ArrayRef<Cell>;
using Cells = llvm::SmallVector<Cell, 4>;

/// By register.
using State = std::vector<Value>;

/// Holds a term for the sequence of barriers, atomics and other effects so far.
/// Equal terms mean the same effects, on the same operands and memory.
constexpr Register kEffects = 0;

/// The part of a run from one cut point up to the next ones. Its conditions are
/// about the state at its start.
struct Segment {
  /// Stands for the end of the entry point.
  static constexpr BlockIndex kExit = kNoBlock - 1;

  struct Arrival {
    Term path;
    State state;
    /// One of the instructions that lead there.
    const Instruction *from;
  };
  struct Fault {
    Term path, condition;
    const Instruction *inst;
    const char *description;
    /// A soft fault makes only a value undefined, and not the whole run. The
    /// second side must still not add one.
    bool isSoft;
  };
  /// A store that other invocations could race with.
  struct Write {
    Term path;
    uint32_t storage;
    Term address, effects;
    const Instruction *inst;
  };

  /// By the cut point reached.
  std::map<BlockIndex, Arrival> arrivals;
  std::vector<Fault> faults;
  std::vector<Write> writes;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_STATE_H
