//===- Executor.h - Runs one side symbolically ------------------*- C++ -*-===//
//
// The executor runs every path from one cut point to the next ones at once,
// merging states where paths join. The meaning of each instruction is in one of
// the *Ops.cpp files.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_EXECUTOR_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_EXECUTOR_H

#include "validate/equivalence/symbolic/Attempt.h"
#include "validate/equivalence/symbolic/Convergence.h"

namespace spvflow::equivalence {

class Step;

/// Gives an instruction its meaning. Returns false to leave it uninterpreted.
using Handler = bool (*)(Step &);

/// One execution of an instruction that observes which invocations run it.
struct ConvergentCall {
  Side side;
  /// Identifies the instruction among the inlined and unrolled ones.
  std::vector<uint64_t> site;
  const Instruction *inst;
  std::string function;
  Term path;
  /// The operands, followed by the histories of the enclosing scopes.
  std::vector<Term> operands;
};
/// Returns a symbol that equal calls of a segment share.
using JoinCall = llvm::function_ref<Term(ConvergentCall)>;

class Executor {
public:
  Executor(Attempt &attempt, Side side, const Program &program);

  State initialState();
  /// Runs from the start of a block. `node` names the symbols that are made,
  /// and must be different for each pair of cut points.
  Segment run(BlockIndex start, State state, unsigned node, JoinCall joinCall);

  /// The block's first instruction, for messages.
  const Instruction *startOf(BlockIndex block) const;

private:
  friend class Step;
  using Arrivals = std::map<BlockIndex, Segment::Arrival>;

  /// What is looked up once for each instruction.
  struct Decoded {
    std::string name;
    Handler handler = nullptr;
  };
  const Decoded &decode(const Instruction &inst);

  void chooseCuts();
  Value valueOf(Id id);
  void define(uint32_t inFrame, Id id, Value value);
  void execute(const Instruction &inst);
  void runBlock();
  void runCall(const Instruction &call);
  void runBranch(const Instruction &inst);
  void takeEdge(BlockIndex target, Term condition);
  void assignPhis(BlockIndex target, State &next);
  void updateHistories(BlockIndex target, State &next);
  bool mayRepeat(BlockIndex header);
  void merge(Arrivals &arrivals, BlockIndex target, Segment::Arrival arrival);
  bool takeNextBlock();
  void noteFailure(const Instruction *inst);

  Attempt &attempt;
  Terms &terms;
  const Side side;
  const Program &program;
  const Declarations &declarations;
  std::vector<Decoded> decoded;
  /// By id: constants, and values that do not outlive their block.
  std::vector<Value> temporaries;
  /// The pointer of each local variable, by its register.
  llvm::DenseMap<Register, Value> localPointers;
  std::vector<ConvergenceScope> scopes;
  Register firstHistory = 0, firstLocal = 0;
  llvm::BitVector isCut;

  // These describe the segment that is being run.
  Segment segment;
  Arrivals pending, repeating;
  struct Trips {
    unsigned count = 0;
    /// Whether a constant has decided against leaving in this iteration.
    bool isCounted = false;
  };
  std::map<BlockIndex, Trips> trips;
  BlockIndex current = 0;
  Term path = kTrue;
  State state;
  unsigned currentNode = 0, freshSymbols = 0;
  JoinCall joinCall;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_EXECUTOR_H
