//===- Shapes.h - Modules of a given shape and size -------------*- C++ -*-===//

#ifndef SPVFLOW_BENCH_SHAPES_H
#define SPVFLOW_BENCH_SHAPES_H

#include "binary/Words.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <array>
#include <string>

namespace spvflow::bench {

/// A pattern of code that repeats `count` times:
///
///   straight    one arithmetic, load or store op, all in one block
///   diamonds    an unstructured if/else joined by a block argument (a kernel)
///   selections  an if/else selection that yields a value
///   loops       a loop that carries a counter and a sum
///   nest        a selection inside the one before; at most 1,023
///   switch      a case that passes a value to the merge; at most 16,383
///   funcs       a small function, and a call to it
struct Shape {
  llvm::StringLiteral name;
  /// The ops that each repetition adds.
  unsigned opsPerCount;
  /// The largest count within SPIR-V's limits, or within reason.
  unsigned maxCount;
  void (*writeBody)(llvm::raw_ostream &out, unsigned count);

  /// The counts for about 1,000, 10,000 and 100,000 ops. A shape that SPIR-V
  /// limits gets a hundredth, a tenth and nearly all of its limit.
  std::array<unsigned, 3> counts() const {
    unsigned least = std::min(100000 / opsPerCount, maxCount) / 100;
    return {least, 10 * least, 100 * least};
  }

  std::string text(unsigned count) const;
  mlir::OwningOpRef<mlir::spirv::ModuleOp>
  parse(unsigned count, mlir::MLIRContext *context) const;
};

llvm::ArrayRef<Shape> allShapes();
const Shape &shapeNamed(llvm::StringRef name);

/// Our serializer's output. A refusal ends the program.
binary::Words serializeOrDie(mlir::spirv::ModuleOp module);

} // namespace spvflow::bench

#endif // SPVFLOW_BENCH_SHAPES_H
