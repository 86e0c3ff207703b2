//===- AllowedResults.cpp - What a conforming driver may compute ----------===//
//
// The specifications bound the error of each instruction, but a kernel stores
// the results of long chains of them, in which an error can grow or vanish. So
// the effect on each stored scalar is measured. The imprecise ops are dealt
// into a few groups. For each group, the interpreter runs copies of the module
// in which those ops are as wrong as they may be, in each Direction. A scalar's
// allowance is the sum, over the groups, of the largest change in it, plus the
// change when denormals are flushed to zero.
//
// A scalar that no imprecise op affects gets no allowance. An integer gets one
// if it comes from a conversion or a comparison that the errors can tip.
//
//===----------------------------------------------------------------------===//

#include "runtime/precision/AllowedResults.h"
#include "runtime/launch/Compare.h"
#include "runtime/precision/InjectErrors.h"

#include <cfloat>
#include <cmath>

namespace spirv = mlir::spirv;

namespace spvflow::runtime {
namespace {

constexpr size_t kMaxGroups = 6;
/// An injected error takes up to this many instructions.
constexpr uint64_t kStepFactor = 32;

/// A scalar in which the driver differs from the reference.
struct Difference {
  size_t input;
  Scalar scalar;
  double allowance = 0;
  /// The errors can take an operand out of its function's domain.
  bool mayBeNaN = false;

  uint64_t bitsIn(llvm::ArrayRef<Data> values) const {
    return readScalar(values[input], scalar);
  }
};

bool isNaN(ElementType type, uint64_t bits) {
  return isFloat(type) && std::isnan(decodeFloat(type, bits));
}

/// Infinite if only one of two floats is finite.
double distance(ElementType type, uint64_t a, uint64_t b) {
  if (a == b)
    return 0;
  if (!isFloat(type))
    return std::fabs(
        static_cast<double>(llvm::SignExtend64(a - b, 8 * infoOf(type).bytes)));
  double x = decodeFloat(type, a), y = decodeFloat(type, b);
  if (std::isnan(x) || std::isnan(y))
    return std::isnan(x) && std::isnan(y) ? 0 : INFINITY;
  return std::fabs(x - y);
}

std::vector<Difference> findDifferences(const Outcome &reference,
                                        llvm::ArrayRef<Data> values) {
  std::vector<Difference> differences;
  for (size_t input = 0; input < values.size(); ++input)
    forEachScalar(reference, input, [&](Scalar scalar) {
      Difference difference{input, scalar};
      if (!areNear(scalar.type, difference.bitsIn(reference.values),
                   difference.bitsIn(values), Tolerance()))
        differences.push_back(difference);
    });
  return differences;
}

bool hasMode(spirv::ModuleOp module, spirv::ExecutionMode mode) {
  return llvm::any_of(module.getOps<spirv::ExecutionModeOp>(),
                      [&](auto op) { return op.getExecutionMode() == mode; });
}

class AllowanceMeter {
public:
  AllowanceMeter(spirv::ModuleOp module, bool isKernel, const Launch &launch,
                 const InterpreterOptions &options, const Outcome &reference)
      : module(module), isKernel(isKernel), launch(launch), options(options),
        reference(reference) {}

  void measure(llvm::MutableArrayRef<Difference> differences) const {
    size_t groups =
        std::min(findImpreciseOps(module, isKernel).size(), kMaxGroups);
    if (groups == 0)
      return;
    for (size_t group = 0; group < groups; ++group) {
      std::vector<Outcome> outcomes;
      for (Direction direction :
           {Direction::Up, Direction::Down, Direction::Mixed})
        outcomes.push_back(
            runChanged([&](const auto &op) { injectError(op, direction); },
                       group, groups));
      addLargestChange(outcomes, differences);
    }
    if (!hasMode(module, spirv::ExecutionMode::DenormPreserve))
      addLargestChange(runChanged([&](const ImpreciseOp &op) {
                         // OpenCL requires denormal doubles.
                         if (!isKernel || op.epsilon >= FLT_EPSILON)
                           flushDenormals(op);
                       }),
                       differences);
    if (!isKernel &&
        !hasMode(module, spirv::ExecutionMode::SignedZeroInfNanPreserve))
      allowAnyForNonFinite(differences);
  }

private:
  void addLargestChange(llvm::ArrayRef<Outcome> outcomes,
                        llvm::MutableArrayRef<Difference> differences) const {
    for (Difference &each : differences) {
      ElementType type = each.scalar.type;
      uint64_t expected = each.bitsIn(reference.values);
      double largest = 0;
      for (const Outcome &outcome : outcomes) {
        if (outcome.status != Status::Computed)
          continue;
        // Outside a function's domain, OpenCL gives NaN and Vulkan anything.
        if (uint64_t bits = each.bitsIn(outcome.values);
            isKernel && isNaN(type, bits))
          each.mayBeNaN = true;
        else
          largest = std::max(largest, distance(type, expected, bits));
      }
      each.allowance += largest;
    }
  }

  /// Vulkan lets a driver assume that infinities and NaNs do not occur. Those
  /// that merely stay in a buffer must still stay.
  void
  allowAnyForNonFinite(llvm::MutableArrayRef<Difference> differences) const {
    Outcome finite = runChanged(dropNonFinite);
    for (Difference &each : differences) {
      uint64_t expected = each.bitsIn(reference.values);
      if (!isFloat(each.scalar.type) ||
          std::isfinite(decodeFloat(each.scalar.type, expected)))
        continue;
      if (each.input >= launch.inputs.size() ||
          expected != each.bitsIn(launch.inputs) ||
          finite.status != Status::Computed ||
          expected != each.bitsIn(finite.values))
        each.allowance = INFINITY;
    }
  }

  /// Runs a copy of the module, with `change` applied to one of `groups` groups
  /// of its imprecise ops.
  Outcome runChanged(llvm::function_ref<void(const ImpreciseOp &)> change,
                     size_t group = 0, size_t groups = 1) const {
    mlir::OwningOpRef<spirv::ModuleOp> copy =
        llvm::cast<spirv::ModuleOp>(module->clone());
    std::vector<ImpreciseOp> ops = findImpreciseOps(*copy, isKernel);
    for (size_t index = group; index < ops.size(); index += groups)
      change(ops[index]);
    return interpret(*copy, launch, options);
  }

  spirv::ModuleOp module;
  bool isKernel;
  const Launch &launch;
  const InterpreterOptions &options;
  const Outcome &reference;
};

} // namespace

std::vector<Data> removeAllowedErrors(spirv::ModuleOp module,
                                      const Launch &launch,
                                      InterpreterOptions options,
                                      const Outcome &reference,
                                      std::vector<Data> values) {
  std::vector<Difference> differences = findDifferences(reference, values);
  if (differences.empty())
    return values;
  bool isKernel = module.getMemoryModel() == spirv::MemoryModel::OpenCL;
  options.maxSteps = llvm::SaturatingMultiply(options.maxSteps, kStepFactor);
  AllowanceMeter(module, isKernel, launch, options, reference)
      .measure(differences);

  for (const Difference &difference : differences) {
    ElementType type = difference.scalar.type;
    uint64_t expected = difference.bitsIn(reference.values);
    uint64_t actual = difference.bitsIn(values);
    if (distance(type, expected, actual) <= difference.allowance ||
        (difference.mayBeNaN && isNaN(type, actual)))
      writeScalar(values[difference.input], difference.scalar, expected);
  }
  return values;
}

} // namespace spvflow::runtime
