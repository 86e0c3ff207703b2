//===- Semantics.h - What each instruction computes -------------*- C++ -*-===//
//
// Tables map SPIR-V's name for an instruction ("IAdd", "GL.Sin", "CL.fmax") to
// its meaning, so that a stock op and its raw spelling share one entry.
//
// No verifier has seen a raw op. A handler therefore reaches operands and
// results only through Step, which checks every index.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_SEMANTICS_H
#define SPVFLOW_RUNTIME_INTERPRETER_SEMANTICS_H

#include "runtime/interpreter/Code.h"
#include "runtime/launch/Data.h"

namespace spvflow::interpreter {

class Machine;
struct Invocation;

/// One instruction, about to be executed by one invocation.
class Step {
public:
  Step(Machine &machine, Invocation &invocation, const Instruction &inst,
       Cell *frame)
      : machine(machine), invocation(invocation), inst(inst), frame(frame) {}

  size_t operandCount() const { return inst.operands.size(); }
  const Type &resultType() const { return *inst.result.type; }
  const Type &type(size_t operand) const { return *slot(operand).type; }
  llvm::ArrayRef<Cell> cells(size_t operand) const {
    return {frame + slot(operand).first, type(operand).cells};
  }
  Cell cell(size_t operand, size_t index = 0) const {
    llvm::ArrayRef<Cell> all = cells(operand);
    return index < all.size() ? all[index] : malformed();
  }
  /// Like `cell`, but a scalar operand serves for every component.
  Cell component(size_t operand, size_t index) const {
    return cell(operand, type(operand).cells == 1 ? 0 : index);
  }
  /// An integer operand, sign-extended.
  int64_t signedValue(size_t operand) const;
  uint32_t literal(size_t index) const {
    return index < inst.literals.size() ? inst.literals[index]
                                        : malformed().bits;
  }

  llvm::MutableArrayRef<Cell> results() const {
    return {frame + inst.result.first, resultType().cells};
  }
  void set(size_t index, Cell value) const {
    if (index < resultType().cells)
      results()[index] = value;
    else
      malformed();
  }
  void set(llvm::ArrayRef<Cell> values) const {
    if (values.size() == resultType().cells)
      llvm::copy(values, results().begin());
    else
      malformed();
  }
  /// Makes the whole result undefined if any operand is; says whether one was.
  bool propagateUndef() const;

  /// A value that this instruction leaves undefined.
  Cell undef() const { return {0, inst.origin}; }
  /// These end the launch. The handler may go on, to no effect.
  void fault(const llvm::Twine &message, uint32_t undefOrigin = 0) const;
  void unsupported(const llvm::Twine &what) const;
  Cell malformed() const;

  Machine &machine;
  Invocation &invocation;
  const Instruction &inst;

private:
  const Slot &slot(size_t operand) const {
    if (operand < operandCount())
      return inst.operands[operand];
    malformed();
    return inst.result;
  }

  Cell *frame;
};

/// The invocations that execute one instance of a Collective.
struct Group {
  /// By position in the subgroup or workgroup; null for one that is not active.
  llvm::ArrayRef<const Step *> lanes;
  /// A subgroup's full size, which the last one may fall short of.
  uint32_t size;
};

/// One component of each operand.
struct Ints {
  uint64_t a, b, c, d;
  /// The same, sign-extended.
  int64_t sa, sb, sc;
  /// Of the first operand.
  unsigned width;
  /// Which result is wanted, of an instruction that has two.
  bool second;
};
struct Floats {
  double a, b, c;
  runtime::ElementType format;
  bool second;
};
/// Nothing stands for an undefined result.
using IntResult = std::optional<uint64_t>;
using FloatResult = std::optional<double>;

struct Semantics {
  /// Separated by spaces.
  llvm::StringRef names;
  void (*run)(const Step &) = nullptr;
  IntResult (*onInts)(const Ints &) = nullptr;
  FloatResult (*onFloats)(const Floats &) = nullptr;
  void (*runGroup)(const Group &) = nullptr;
  /// Whether every invocation of the scope must take part.
  bool uniform = false;
  /// The name of the instruction whose scalar operation this one applies.
  llvm::StringRef combiner;
  /// Its steps for each scalar.
  uint8_t weight = 1;
};

/// Null for an instruction that the interpreter lacks.
const Semantics *findSemantics(llvm::StringRef name);

/// The tables below.
std::vector<llvm::ArrayRef<Semantics>> allSemantics();
llvm::ArrayRef<Semantics> integerSemantics();
llvm::ArrayRef<Semantics> floatSemantics();
llvm::ArrayRef<Semantics> conversionSemantics();
llvm::ArrayRef<Semantics> compositeSemantics();
llvm::ArrayRef<Semantics> algebraSemantics();
llvm::ArrayRef<Semantics> memorySemantics();
llvm::ArrayRef<Semantics> groupSemantics();

/// Applies the instruction's `onInts` or `onFloats` to each component.
void runComponentwise(const Step &step);
/// The same for two results: members of a struct, or else the second is stored
/// through the last operand.
void runTwoResults(const Step &step);
/// Applies the instruction's combiner to two scalars of `type`.
Cell combine(const Step &step, const Type &type, Cell a, Cell b);

/// A float or a signed integer as a double.
double numberOf(const Type &scalar, Cell cell);
/// `value` as a float, an integer or a Boolean.
Cell cellOf(const Type &scalar, double value);

/// These report a bad access as a fault of `step`.
void copyBytes(const Step &step, Cell target, Cell source, uint64_t size);
void load(const Step &step, const Type &type, Cell pointer, Cell *cells);
void store(const Step &step, const Type &type, Cell pointer, const Cell *cells);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_SEMANTICS_H
