//===- Reduce.cpp - Shrinks a program that has no recipe ------------------===//

#include "fuzz/reducers/Reduce.h"

#include "llvm/ADT/bit.h"

namespace spvflow::fuzz {

static bool slideWindows(llvm::function_ref<bool(Window &)> attempt) {
  auto countPlaces = [&] {
    Window none(0, 0);
    attempt(none);
    return none.placesSeen();
  };
  bool changed = false;
  for (size_t size = llvm::bit_ceil(countPlaces()); size; size /= 2) {
    // From the end, so that uses go before their definitions.
    for (size_t end = countPlaces(); end; end -= std::min(end, size)) {
      Window window(end - std::min(end, size), end);
      changed |= attempt(window);
    }
  }
  return changed;
}

void reduceProgram(TestProgram &program,
                   llvm::function_ref<bool(const TestProgram &)> stillFails) {
  auto fails = [&](TestProgram candidate) {
    candidate.testCases = program.testCases;
    return stillFails(candidate);
  };
  if (program.module) {
    auto small =
        reduceModule(*program.module, [&](mlir::spirv::ModuleOp module) {
          return fails({module.clone()});
        });
    std::swap(program.module, small);
    return;
  }
  binary::Module small =
      reduceBinary(cantFail(binary::Module::parse(program.words())),
                   [&](llvm::ArrayRef<uint32_t> words) {
                     return fails(TestProgram::ofWords(words));
                   });
  program.input = TestProgram::ofWords(small.words()).input;
}

void searchWindows(size_t passes,
                   llvm::function_ref<bool(size_t, Window &)> attempt) {
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t pass = 0; pass < passes; ++pass)
      changed |=
          slideWindows([&](Window &window) { return attempt(pass, window); });
  }
}

} // namespace spvflow::fuzz
