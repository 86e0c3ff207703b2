//===- Componentwise.h - Applies a scalar operation to whole values *- C++
//-*-===//
//
// A table entry gives its scalar operation once, and that serves at three
// speeds. For the most frequent instructions it is inlined into a loop over the
// lanes, which the compiler vectorizes. For the others that loop calls it. If
// any operand or result is undefined, the instruction is done again by the
// entry's `run`, which tracks where undefined values come from and reports
// faults.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_OPS_COMPONENTWISE_H
#define SPVFLOW_RUNTIME_INTERPRETER_OPS_COMPONENTWISE_H

#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/Vectorize.h"

namespace spvflow::interpreter {

/// Applies the instruction's `onInts` or `onFloats` to each component.
void runComponentwise(const Lane &lane);
/// The same for two results: members of a struct, or else the second is stored
/// through the last operand.
void runTwoResults(const Lane &lane);
/// Applies the instruction's combiner to two scalars of `type`.
Cell combine(const Step &step, const Type &type, Cell a, Cell b);

/// Whether the instruction has up to three operands, and they and its result
/// are scalars or vectors that the handlers below can take.
bool hasComponents(const Preparation &preparation);
/// Chooses the loop that calls the entry's `onInts` or `onFloats`.
void prepareComponentwise(Preparation &preparation);

/// The registers of one component of up to three operands.
struct Components {
  /// An operand that is absent counts as zero.
  static constexpr uint64_t kZeros[runtime::kMaxSubgroupSize] = {};

  [[gnu::always_inline]] Components(const Step &step, size_t index) {
    Mask undefined;
    for (size_t operand = 0; operand < 3; ++operand) {
      if (operand >= step.operandCount())
        break;
      const Type &type = *step.inst.operands[operand].type;
      Register value = step.operand(operand, type.element ? index : 0);
      bits[operand] = value.bits;
      types[operand] = type.element ? type.element : &type;
      undefined |= value.undefined;
    }
    areDefined = (undefined & step.lanes.mask).none();
  }

  uint64_t signBit(size_t operand) const {
    return types[operand] ? signBitOf(types[operand]->width) : 0;
  }

  const uint64_t *bits[3] = {kZeros, kZeros, kZeros};
  const Type *types[3] = {};
  bool areDefined;
};

/// Sets each component of the result in each lane to `compute(lane)`, where
/// `compute` is `prepare(components)` and gives an IntResult.
template <typename Prepare>
[[gnu::always_inline]] inline void mapComponents(const Step &step,
                                                 Prepare prepare) {
  for (size_t index = 0; index < step.resultType().cells; ++index) {
    Components components(step, index);
    if (!components.areDefined)
      return runEachLane(step);
    auto compute = prepare(components);
    Register result = step.result(index);
    uint64_t *bits = result.bits;
    uint64_t undefined = 0;
    step.lanes.forEach([&](size_t lane) {
      IntResult value = compute(lane);
      bits[lane] = value.value;
      undefined |= !value.isDefined;
    });
    if (undefined)
      return runEachLane(step);
    result.undefined -= step.lanes.mask;
  }
}

/// `operation` takes Ints.
template <typename Operation>
[[gnu::always_inline]] inline void
mapInts(const Step &step, Operation operation, bool noSignedWrap = false,
        bool noUnsignedWrap = false) {
  uint64_t mask = maskOf(step.resultType().scalar().width);
  mapComponents(step, [=](const Components &in) {
    return [=, a = in.bits[0], b = in.bits[1], c = in.bits[2],
            signA = in.signBit(0), signB = in.signBit(1), signC = in.signBit(2),
            width = in.types[0]->width](size_t lane) {
      IntResult result = operation(
          Ints{a[lane], b[lane], c[lane], 0, extendSign(a[lane], signA),
               extendSign(b[lane], signB), extendSign(c[lane], signC), width,
               false, noSignedWrap, noUnsignedWrap});
      return IntResult(result.value & mask, result.isDefined);
    };
  });
}

/// `Operation` is the type of a lambda that takes Ints.
template <typename Operation>
[[gnu::always_inline]] inline void runInlinedInts(const Step &step) {
  mapInts(step, Operation());
}
template <typename Operation>
[[gnu::always_inline]] inline void runInlinedIntsWithoutWrap(const Step &step) {
  mapInts(step, Operation(), step.inst.noSignedWrap, step.inst.noUnsignedWrap);
}
/// Calls the entry's `onInts`.
void runCalledInts(const Step &step);

/// `Operation` is the type of a lambda that takes Floats. All operands are f32,
/// and the result is f32 or a Boolean.
template <typename Operation, bool isComparison>
[[gnu::always_inline]] inline void runInlinedFloats(const Step &step) {
  mapComponents(step, [](const Components &in) {
    return [a = in.bits[0], b = in.bits[1], c = in.bits[2]](size_t lane) {
      auto widen = [](uint64_t bits) -> double {
        return std::bit_cast<float>(static_cast<uint32_t>(bits));
      };
      FloatResult result =
          Operation()(Floats{widen(a[lane]), widen(b[lane]), widen(c[lane]),
                             runtime::ElementType::F32, false});
      return IntResult(isComparison ? result.value != 0
                                    : std::bit_cast<uint32_t>(
                                          static_cast<float>(result.value)),
                       result.isDefined);
    };
  });
}

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_OPS_COMPONENTWISE_H
