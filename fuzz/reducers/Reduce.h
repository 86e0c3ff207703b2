//===- Reduce.h - Shrinks a program that has no recipe ----------*- C++ -*-===//
//
// A user's own module is cut down by delta debugging. Each pass numbers the
// places where it could simplify, and is tried on windows of those places that
// halve in size down to one.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_FUZZ_REDUCERS_REDUCE_H
#define SPVFLOW_FUZZ_REDUCERS_REDUCE_H

#include "binary/Module.h"
#include "fuzz/oracles/TestProgram.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::fuzz {

/// Shrinks a program's module or binary. Each candidate has its launches.
void reduceProgram(TestProgram &program,
                   llvm::function_ref<bool(const TestProgram &)> stillFails);

/// `stillFails` is only asked about modules that verify.
mlir::OwningOpRef<mlir::spirv::ModuleOp>
reduceModule(mlir::spirv::ModuleOp module,
             llvm::function_ref<bool(mlir::spirv::ModuleOp)> stillFails);

/// `stillFails` is asked about invalid binaries too.
binary::Module
reduceBinary(binary::Module module,
             llvm::function_ref<bool(llvm::ArrayRef<uint32_t>)> stillFails);

/// Tells a pass, place by place, which to simplify.
class Window {
public:
  Window(size_t begin, size_t end) : begin(begin), end(end) {}

  bool takesNext() {
    size_t place = seen++;
    return begin <= place && place < end;
  }
  size_t placesSeen() const { return seen; }

private:
  size_t begin, end, seen = 0;
};

/// Slides windows until no pass gets further. `attempt` applies one pass to a
/// copy of the best program, and returns whether that took its place.
void searchWindows(size_t passes,
                   llvm::function_ref<bool(size_t pass, Window &)> attempt);

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_REDUCERS_REDUCE_H
