//===- Decorations.h - Decorations as the dialect holds them ----*- C++ -*-===//

#ifndef SPVFLOW_DIALECT_DECORATIONS_H
#define SPVFLOW_DIALECT_DECORATIONS_H

#include "dialect/Raw.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::dialect {

struct Decoration {
  static constexpr uint32_t kWhole = ~0U;

  spv::Decoration kind;
  llvm::SmallVector<RawOperand, 2> operands;
  /// The struct member that it applies to.
  uint32_t member = kWhole;
};
using Decorations = llvm::SmallVector<Decoration, 2>;

/// Each appends all the decorations that its subject carries, and reports at
/// `op` what cannot be one. An attribute with a dialect prefix is no
/// decoration.
mlir::LogicalResult readDecorations(mlir::Operation *op, Decorations &found);
mlir::LogicalResult readParameterDecorations(mlir::FunctionOpInterface op,
                                             unsigned index,
                                             Decorations &found);
/// Member offsets included.
mlir::LogicalResult readStructDecorations(mlir::Operation *op,
                                          mlir::spirv::StructType type,
                                          Decorations &found);

/// Whether the decoration describes a value rather than the instruction that
/// computes it, so that a phi or a copy of the value should have it too.
inline bool followsValue(spv::Decoration kind) {
  return kind == spv::Decoration::NonUniform ||
         kind == spv::Decoration::RelaxedPrecision;
}

/// The decoration that an attribute's name stands for, in snake or camel case.
std::optional<mlir::spirv::Decoration> decorationNamed(llvm::StringRef name);

/// The attribute that stock MLIR has for a decoration, such as `location = 1`,
/// if it has one.
std::optional<mlir::NamedAttribute>
spellStockDecoration(mlir::MLIRContext *context, const Decoration &decoration);

/// An element of a `spvflow.decorations` list.
mlir::Attribute spellRawDecoration(mlir::MLIRContext *context,
                                   const Decoration &decoration);

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_DECORATIONS_H
