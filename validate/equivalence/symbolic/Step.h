//===- Step.h - One instruction, as its handler sees it ---------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_STEP_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_STEP_H

#include "validate/equivalence/symbolic/Executor.h"

namespace spvflow::equivalence {

/// The accessors are safe on any instruction. If one is misused, because the
/// module is ill-typed, the attempt fails.
class Step {
public:
  Step(Executor &executor, const Instruction &inst, llvm::StringRef name);

  /// Operands are counted after the result, and after the number of an extended
  /// instruction or the opcode of an OpSpecConstantOp.
  uint32_t word(size_t index) const {
    return index < words.size() ? words[index] : 0;
  }
  Value operand(size_t index) const { return valueOf(word(index)); }
  Value valueOf(Id id) const { return executor.valueOf(id); }
  const Type &typeOf(size_t index) const {
    return declarations.types.of(word(index));
  }
  /// A scalar operand is repeated for each component.
  Cell cell(size_t index, size_t component = 0) const;

  /// Computes each component of the result from those of the first `arity`
  /// operands. It is also undefined where one of those is.
  bool mapComponents(unsigned arity,
                     llvm::function_ref<Cell(llvm::ArrayRef<Term>)> compute);
  void appendUndefined(const Type &of, Cells &cells) const;
  /// Fails the attempt, and returns true so that a handler can return it.
  bool giveUp(const llvm::Twine &reason) const;

  /// Records that the run has no defined result if `condition` holds here.
  void fault(Term condition, const char *description,
             bool isSoft = false) const;
  void noteWrite(Term condition, uint32_t storage, Term address) const;

  /// Whether the instruction is at module scope.
  bool isGlobal() const { return !executor.joinCall; }
  Value &registerAt(Register reg) const { return executor.state[reg]; }
  Term effects() const { return registerAt(kEffects).front().bits; }
  /// A value about which nothing is known.
  Term freshSymbol(Sort sort) const;
  /// The pointer of the local variable that this instruction declares.
  Value declareLocal() const;
  Cells pointerTo(Memory::Root root) const;
  /// The symbol that this call shares with those that the same invocations make
  /// together, on the same operands.
  Term joinConvergentCall(std::string function,
                          std::vector<Term> operands) const;

  Attempt &attempt;
  Terms &terms;
  const Side side;
  const Declarations &declarations;
  const Instruction &inst;
  const llvm::StringRef name;
  const Type &type;
  llvm::ArrayRef<uint32_t> words;
  /// A handler clears this if it has defined the result in another way.
  bool hasResult;
  Cells result;

private:
  Executor &executor;
};

Cell select(Terms &terms, Term condition, Cell ifTrue, Cell ifFalse);

/// A handler, and the instructions that it is for, separated by spaces.
struct Semantics {
  llvm::StringLiteral names;
  Handler handler;
};
llvm::ArrayRef<Semantics> constantSemantics();
llvm::ArrayRef<Semantics> integerSemantics();
llvm::ArrayRef<Semantics> floatSemantics();
llvm::ArrayRef<Semantics> compositeSemantics();
llvm::ArrayRef<Semantics> memorySemantics();
/// Null if the instruction is uninterpreted.
Handler findHandler(const Declarations &declarations, const Instruction &inst,
                    llvm::StringRef name);

/// Treats the instruction as a function of its operands, and of as much of the
/// state as it may depend on.
void runUninterpreted(Step &step);
/// For an instruction without a handler.
bool isConvergent(llvm::StringRef name, const Instruction &inst);
/// Sets apart a result that the two sides may compute under different rules.
Term markFloatRules(const Step &step, Term result);
/// Whether the attempt may treat the instruction's floats as real numbers.
bool isRelaxed(const Step &step);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_STEP_H
