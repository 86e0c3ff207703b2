//===- Tangles.h - Shaders that need the structurizer -----------*- C++ -*-===//

#ifndef SPVFLOW_BENCH_TANGLES_H
#define SPVFLOW_BENCH_TANGLES_H

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <array>

namespace spvflow::bench {

/// A function of `count` blocks, each of which passes a value to two others.
struct Tangle {
  llvm::StringLiteral name;
  /// Any number past the last block stands for the exit.
  std::pair<unsigned, unsigned> (*targets)(unsigned block, unsigned count);
  /// Lower for those whose loops would nest more deeply than SPIR-V allows.
  unsigned maxCount = 10000;

  std::array<unsigned, 3> counts() const {
    return {maxCount / 100, maxCount / 10, maxCount};
  }
  std::string text(unsigned count) const;
  mlir::OwningOpRef<mlir::spirv::ModuleOp>
  parse(unsigned count, mlir::MLIRContext *context) const;
};

llvm::ArrayRef<Tangle> allTangles();

} // namespace spvflow::bench

#endif // SPVFLOW_BENCH_TANGLES_H
