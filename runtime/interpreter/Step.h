//===- Step.h - What the handler of an instruction works with ---*- C++ -*-===//
//
// A Step is one instruction for the active lanes of a subgroup, and a Lane is
// the same instruction as one of them sees it.
//
// No verifier has seen a raw op, so Lane checks every index. Step gives whole
// registers without a check, for handlers whose `prepare` has checked the
// types.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_STEP_H
#define SPVFLOW_RUNTIME_INTERPRETER_STEP_H

#include "runtime/interpreter/Code.h"

#include "llvm/ADT/Twine.h"

namespace spvflow::interpreter {

class Subgroup;

/// The names that go into Outcome::rule. docs/interpreter.md lists them.
namespace rule {
constexpr llvm::StringLiteral kOutOfBounds = "out-of-bounds";
constexpr llvm::StringLiteral kInvalidPointer = "invalid-pointer";
constexpr llvm::StringLiteral kUndefinedValue = "undefined-value";
constexpr llvm::StringLiteral kUndefinedBehavior = "undefined-behavior";
constexpr llvm::StringLiteral kAssertion = "assertion";
constexpr llvm::StringLiteral kDivergence = "divergent-barrier";
constexpr llvm::StringLiteral kDataRace = "data-race";
constexpr llvm::StringLiteral kMisaligned = "misaligned-access";
constexpr llvm::StringLiteral kBudget = "step-budget";
constexpr llvm::StringLiteral kLimit = "limit";
constexpr llvm::StringLiteral kUnsupported = "unsupported";
} // namespace rule

class Step {
public:
  Step(Subgroup &subgroup, const Instruction &inst, const Registers &registers,
       const ActiveLanes &lanes)
      : subgroup(subgroup), inst(inst), registers(registers), lanes(lanes) {}

  size_t operandCount() const { return inst.operands.size(); }
  const Type &resultType() const { return *inst.result.type; }
  const Type &type(size_t operand) const { return *slot(operand).type; }
  const Slot &slot(size_t operand) const {
    if (operand < operandCount())
      return inst.operands[operand];
    malformed();
    return inst.result;
  }
  uint32_t literal(size_t index) const {
    return index < inst.literals.size() ? inst.literals[index]
                                        : malformed().bits;
  }
  bool isKernel() const;

  Register operand(size_t operand, size_t index = 0) const {
    return registers[inst.operands[operand].first + index];
  }
  Register result(size_t index = 0) const {
    return registers[inst.result.first + index];
  }
  bool isDefined(const Register &value) const {
    return (value.undefined & lanes.mask).none();
  }

  /// A value that this instruction leaves undefined.
  Cell undef() const { return {0, inst.origin}; }
  /// These end the launch. The handler may go on, to no effect.
  void unsupported(const llvm::Twine &what) const;
  Cell malformed() const;
  /// Spends steps beyond the instruction's fixed cost. Returns whether the
  /// launch goes on.
  bool charge(uint64_t steps) const;
  /// See Outcome::caveat.
  void noteCaveat(const char *text) const;

  Subgroup &subgroup;
  const Instruction &inst;
  const Registers &registers;
  const ActiveLanes &lanes;
};

using Cells = llvm::SmallVector<Cell, 4>;

class Lane : public Step {
public:
  Lane(const Step &step, unsigned index) : Step(step), index(index) {}

  Cell cell(size_t operand, size_t scalar = 0) const {
    const Slot &value = slot(operand);
    return scalar < value.type->cells
               ? registers[value.first + scalar].get(index)
               : malformed();
  }
  Cells cells(size_t operand) const;
  /// Like `cell`, but a scalar operand serves for every component.
  Cell component(size_t operand, size_t scalar) const {
    return cell(operand, type(operand).cells == 1 ? 0 : scalar);
  }
  /// An integer operand, sign-extended.
  int64_t signedValue(size_t operand) const;

  /// These set the result.
  void set(size_t scalar, Cell value) const {
    if (scalar < resultType().cells)
      result(scalar).set(index, value);
    else
      malformed();
  }
  void set(llvm::ArrayRef<Cell> values) const;
  void fill(Cell value) const;
  /// Makes the whole result undefined if any operand is; says whether one was.
  bool propagateUndef() const;

  /// The lane's LocalInvocationIndex.
  uint32_t invocation() const;
  /// These end the launch, and add the invocation to the message. The handler
  /// may go on, to no effect.
  void fault(llvm::StringRef rule, const llvm::Twine &message) const;
  void faultOnUndefined(Cell value, const llvm::Twine &message) const;
  /// Only the first warning about each op is kept, and `message` is called for
  /// no other.
  void warn(llvm::StringRef rule,
            llvm::function_ref<std::string()> message) const;

  /// Within the subgroup.
  unsigned index;
};

/// Calls `visit` for each active lane in the launch's order, until the launch
/// ends.
void forEachLane(const Step &step,
                 llvm::function_ref<void(const Lane &)> visit);

/// The invocations that execute one dynamic instance of a group operation.
struct Group {
  /// The position of the first lane that is active.
  size_t first() const {
    return llvm::find_if(lanes, [](const Lane *lane) { return lane; }) -
           lanes.begin();
  }
  const Lane &leader() const { return *lanes[first()]; }

  /// By position in the subgroup or workgroup; null for one that is not active.
  llvm::ArrayRef<const Lane *> lanes;
  /// A subgroup's full size, which the last one may fall short of.
  uint32_t size;
  bool isWorkgroup = false;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_STEP_H
