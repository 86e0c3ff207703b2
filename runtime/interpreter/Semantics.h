//===- Semantics.h - What each instruction computes -------------*- C++ -*-===//
//
// Tables in ops/ map SPIR-V's name for an instruction ("IAdd", "GL.Sin",
// "CL.fmax") to its meaning, so that a stock op and its raw spelling share one
// entry. An entry takes one of three forms:
//
// - `run` computes the instruction for one lane. This is the simplest form.
// - `runGroup` computes it for the lanes of a subgroup or workgroup together.
// - `prepare` looks at the instruction once, while it is decoded, and chooses a
//   handler for whole registers. If the entry has a `run` as well, the handler
//   covers the common case and calls runEachLane for the rest.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_SEMANTICS_H
#define SPVFLOW_RUNTIME_INTERPRETER_SEMANTICS_H

#include "runtime/interpreter/Step.h"

namespace spvflow::interpreter {

/// One component of each operand.
struct Ints {
  uint64_t a, b, c, d;
  /// The same, sign-extended.
  int64_t sa, sb, sc;
  /// Of the first operand.
  unsigned width;
  /// Which result is wanted, of an instruction that has two.
  bool second;
  bool noSignedWrap, noUnsignedWrap;
};
struct Floats {
  double a, b, c;
  runtime::ElementType format;
  bool second;
};

/// A scalar result, which may be undefined. Unlike std::optional it always has
/// a value, so that computing one needs no branch.
template <typename T>
struct MaybeUndefined {
  constexpr MaybeUndefined() = default;
  constexpr MaybeUndefined(T value, bool isDefined = true)
      : value(value), isDefined(isDefined) {}

  T value = 0;
  bool isDefined = false;
};
using IntResult = MaybeUndefined<uint64_t>;
using FloatResult = MaybeUndefined<double>;

/// An instruction that is being decoded. Its operands are known.
struct Preparation {
  /// The value of a scalar operand, if that is a defined constant.
  std::optional<uint64_t> constant(size_t operand) const;
  size_t operandCount() const { return inst.operands.size(); }
  /// Opaque for an operand that is absent.
  const Type &type(size_t operand) const;
  const Type &resultType() const { return *inst.result.type; }
  bool isKernel() const;

  /// Fills in the instruction's decorations.
  void readDecorations();
  /// These make the instruction end the launch when it is reached.
  void unsupported(const llvm::Twine &what);
  void malformed();

  Executable &executable;
  const Function &function;
  Instruction &inst;
};

struct Semantics {
  /// Separated by spaces.
  llvm::StringRef names;
  void (*run)(const Lane &) = nullptr;
  void (*prepare)(Preparation &) = nullptr;
  /// The scalar operation of a componentwise instruction.
  IntResult (*onInts)(const Ints &) = nullptr;
  FloatResult (*onFloats)(const Floats &) = nullptr;
  void (*runGroup)(const Group &) = nullptr;
  /// Whether every invocation of the scope must take part.
  bool uniform = false;
  /// The name of the instruction whose scalar operation this one applies.
  llvm::StringRef combiner;
  /// How many times as long as a simple instruction it takes for each scalar.
  uint16_t weight = 1;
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
llvm::ArrayRef<Semantics> atomicSemantics();
llvm::ArrayRef<Semantics> groupSemantics();
llvm::ArrayRef<Semantics> pointerSemantics();
llvm::ArrayRef<Semantics> blockSemantics();
llvm::ArrayRef<Semantics> matrixEngineSemantics();
llvm::ArrayRef<Semantics> cooperativeMatrixSemantics();
llvm::ArrayRef<Semantics> printSemantics();

/// The meaning of a function that drivers supply, such as a GenISA intrinsic,
/// by its linkage name. Null for one that the interpreter lacks.
const Semantics *findImport(llvm::StringRef name);

/// Gives a Plain instruction its handler and its `work`, from its `semantics`.
void prepare(Preparation &preparation);

/// Calls the entry's `run` for each active lane.
void runEachLane(const Step &step);
/// Calls the entry's `runGroup` for the active lanes of the subgroup.
void runForSubgroup(const Step &step);
/// Copies the instruction's `sources` into its result.
void runMoves(const Step &step);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_SEMANTICS_H
