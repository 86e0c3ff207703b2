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
///   tables      the same, where each reads one table of `count` numbers
///   variables   a global variable, and a store to it
///   specs       a specialization constant that is added to a sum
///   members     a store to one member of a struct of `count`
///   flags       a Boolean phi that stays live until all are made (a kernel)
///   pairs       two cases of a switch that pass different values to one block
struct Shape {
  llvm::StringLiteral name;
  /// The ops that each repetition adds.
  unsigned opsPerCount;
  /// The largest count within SPIR-V's limits, or within reason.
  unsigned maxCount;
  void (*writeBody)(llvm::raw_ostream &out, unsigned count);
  /// What the module declares before @main, and the aliases before the module.
  void (*writeGlobals)(llvm::raw_ostream &out, unsigned count) = nullptr;
  void (*writeAliases)(llvm::raw_ostream &out, unsigned count) = nullptr;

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
/// The first seven, which stock MLIR translates both ways at all sizes.
llvm::ArrayRef<Shape> comparedShapes();
const Shape &shapeNamed(llvm::StringRef name);

/// Our serializer's output. A refusal ends the program.
binary::Words serializeOrDie(mlir::spirv::ModuleOp module);

} // namespace spvflow::bench

#endif // SPVFLOW_BENCH_SHAPES_H
