//===- Shrink.cpp - Makes a counterexample small --------------------------===//

#include "validate/equivalence/Shrink.h"

#include "runtime/launch/Data.h"

#include <cmath>

using namespace spvflow::runtime;

namespace spvflow::equivalence {
namespace {

/// The most launches that are tried for one counterexample.
constexpr unsigned kMaxAttempts = 1500;

class Shrinker {
public:
  Shrinker(Launch &launch, llvm::function_ref<bool(const Launch &)> differs)
      : launch(launch), differs(differs) {}

  void run() {
    shrinkGrid();
    for (uint32_t id :
         llvm::to_vector(llvm::make_first_range(launch.specConstants)))
      attempt([&](Launch &copy) { copy.specConstants.erase(id); });
    // Simpler values may need fewer elements, so there are two rounds.
    for (unsigned round = 0; round < 2; ++round) {
      for (size_t input = 0; input < launch.inputs.size(); ++input)
        shorten(input);
      for (size_t input = 0; input < launch.inputs.size(); ++input)
        simplify(input, 0, elementCount(launch.inputs[input]));
    }
  }

private:
  bool attempt(llvm::function_ref<void(Launch &)> change) {
    if (++attempts > kMaxAttempts)
      return false;
    Launch copy = launch;
    change(copy);
    if (!differs(copy))
      return false;
    launch = std::move(copy);
    return true;
  }

  void shrinkGrid() {
    for (unsigned axis = 0; axis < 3; ++axis) {
      while (launch.groups[axis] > 1 &&
             attempt([&](Launch &copy) { copy.groups[axis] /= 2; }))
        ;
      while (launch.groupSize && (*launch.groupSize)[axis] > 1 &&
             attempt([&](Launch &copy) { (*copy.groupSize)[axis] /= 2; }))
        ;
    }
  }

  void shorten(size_t input) {
    if (launch.inputs[input].shape.empty())
      return;
    size_t tooShort = 0, enough = elementCount(launch.inputs[input]);
    while (tooShort + 1 < enough) {
      size_t length = std::min(2 * tooShort + 1, (tooShort + enough) / 2);
      bool works = attempt([&](Launch &copy) {
        Data &data = copy.inputs[input];
        data.shape = {length};
        data.bytes.resize(length * infoOf(data.type).bytes);
      });
      (works ? enough : tooShort) = length;
    }
  }

  /// Zeroes the elements from `first` up to `end`, or else as many as it can.
  void simplify(size_t input, size_t first, size_t end) {
    auto isZero = [&](size_t index) {
      return !elementAt(launch.inputs[input], index);
    };
    auto clear = [&](Launch &copy) {
      for (size_t index = first; index < end; ++index)
        setElement(copy.inputs[input], index, 0);
    };
    if (attempts > kMaxAttempts ||
        llvm::all_of(llvm::seq(first, end), isZero) || attempt(clear))
      return;
    if (end - first == 1)
      return simplifyElement(input, first);
    simplify(input, first, (first + end) / 2);
    simplify(input, (first + end) / 2, end);
  }

  void simplifyElement(size_t input, size_t index) {
    ElementType type = launch.inputs[input].type;
    unsigned width = 8 * infoOf(type).bytes;
    uint64_t bits = elementAt(launch.inputs[input], index);
    auto set = [&](uint64_t value) {
      value &= llvm::maxUIntN(width);
      return value == bits || attempt([&](Launch &copy) {
               setElement(copy.inputs[input], index, value);
             });
    };
    for (int small : {1, -1, 2, 3})
      if (set(isFloat(type) ? encodeFloat(type, small) : small))
        return;
    if (isFloat(type)) {
      set(encodeFloat(type, std::trunc(decodeFloat(type, bits))));
      return;
    }
    // Bisect toward zero. The result is least only if the test is monotonic.
    int64_t failing = 0, working = llvm::SignExtend64(bits, width);
    for (unsigned step = 0; step < 16; ++step) {
      int64_t middle = failing + (working - failing) / 2;
      if (middle == failing)
        break;
      (set(middle) ? working : failing) = middle;
    }
  }

  Launch &launch;
  llvm::function_ref<bool(const Launch &)> differs;
  unsigned attempts = 0;
};

} // namespace

void shrink(Launch &launch,
            llvm::function_ref<bool(const Launch &)> stillDiffers) {
  Shrinker(launch, stillDiffers).run();
}

} // namespace spvflow::equivalence
