//===- AllowedResults.cpp - What a conforming driver may compute ----------===//
//
// The specifications bound the error of each instruction, but a kernel stores
// the results of long chains of them, in which an error can grow or vanish. So
// the effect on each stored scalar is measured. The imprecise ops are dealt
// into a few groups. For each group, the interpreter runs copies of the module
// in which those ops are as wrong as they may be, in each Direction. A scalar's
// allowance is the sum, over the groups, of the largest change in it.
//
// A scalar that no imprecise op affects gets no allowance. An integer gets one
// if it comes from a conversion or a comparison that the errors can tip.
//
//===----------------------------------------------------------------------===//

#include "runtime/precision/AllowedResults.h"
#include "runtime/launch/Compare.h"
#include "runtime/precision/InjectErrors.h"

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

  uint64_t bitsIn(llvm::ArrayRef<Data> values) const {
    return readScalar(values[input], scalar);
  }
};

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

bool preservesInfinitiesAndNaNs(spirv::ModuleOp module) {
  return llvm::any_of(module.getOps<spirv::ExecutionModeOp>(), [](auto op) {
    return op.getExecutionMode() ==
           spirv::ExecutionMode::SignedZeroInfNanPreserve;
  });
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
    for (size_t group = 0; group < groups; ++group) {
      std::vector<double> largest(differences.size());
      for (Direction direction :
           {Direction::Up, Direction::Down, Direction::Mixed}) {
        Outcome outcome = runWithErrors(group, groups, direction);
        if (outcome.status != Status::Computed)
          continue;
        for (auto [change, each] : llvm::zip(largest, differences))
          change = std::max(change, distance(each.scalar.type,
                                             each.bitsIn(reference.values),
                                             each.bitsIn(outcome.values)));
      }
      for (auto [change, each] : llvm::zip(largest, differences))
        each.allowance += change;
    }
  }

private:
  Outcome runWithErrors(size_t group, size_t groups,
                        Direction direction) const {
    mlir::OwningOpRef<spirv::ModuleOp> copy =
        llvm::cast<spirv::ModuleOp>(module->clone());
    std::vector<ImpreciseOp> ops = findImpreciseOps(*copy, isKernel);
    for (size_t index = group; index < ops.size(); index += groups)
      injectError(ops[index], direction);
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

  // Vulkan lets a driver assume that infinities and NaNs do not occur.
  bool assumesFinite = !isKernel && !preservesInfinitiesAndNaNs(module);
  bool computesFloats = !findImpreciseOps(module, isKernel).empty();
  for (const Difference &difference : differences) {
    ElementType type = difference.scalar.type;
    uint64_t expected = difference.bitsIn(reference.values);
    bool isUnspecified = assumesFinite && computesFloats && isFloat(type) &&
                         !std::isfinite(decodeFloat(type, expected));
    if (isUnspecified || distance(type, expected, difference.bitsIn(values)) <=
                             difference.allowance)
      writeScalar(values[difference.input], difference.scalar, expected);
  }
  return values;
}

} // namespace spvflow::runtime
