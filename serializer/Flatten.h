//===- Flatten.h - Regions to one graph -------------------------*- C++ -*-===//
//
// A region op dissolves into the block that holds it. What comes before it runs
// on into its entry block, and what comes after it is the body of its merge:
//
//   ^b: A                          b: A; SelectionMerge m; br %c t, m(%x)
//       %r = selection {           t: T; br m(%y)
//         br %c ^t, ^m(%x)   =>    m(%r): B
//       ^t: T; br ^m(%y)
//       ^m(%v): merge %v }
//       B
//
// So a region's results need no phis of their own, and an edge's source is the
// flat block in which its branch landed. Code that no path reaches is left out.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_FLATTEN_H
#define SPVFLOW_SERIALIZER_FLATTEN_H

#include "cfg/transforms/KeepMerges.h"
#include "serializer/Instructions.h"

namespace spvflow::serializer {

/// A flat function with the ops that its blocks' origins number.
struct SourceFunction {
  cfg::FlatFunction flat;
  llvm::SmallVector<mlir::Operation *, 64> origins;
  /// Of the parameters; kept only if the writer tracks locations.
  llvm::DenseMap<Id, mlir::Location> locations;
  /// Each run of ops up to a region op or the end of a block, with its flat
  /// block.
  llvm::SmallVector<std::pair<mlir::Operation *, cfg::BlockIndex>, 64> runs;
  /// The selections whose headers have one target. Most have no merge in
  /// `flat`.
  std::vector<cfg::SingleTargetSelection> singleTargetSelections;
  /// Scratch space.
  dialect::PointerMap starts;
  bool declaresMerges = false;
  bool hasParallelEdges = false;
  /// Whether a parameter may have a type that no phi can have.
  bool mayHaveIllegalPhis = false;

  mlir::Operation *originOf(cfg::BlockIndex block) const {
    return origins[flat[block].origin];
  }
};

/// Whether the options let the serializer add structure to a Shader.
inline bool mayStructurize(const SerializationOptions &options) {
  return options.structurize == Structurize::Auto ||
         options.structurize == Structurize::Exact;
}

/// Replaces the contents of `result` by those of a function that has a body.
void flatten(mlir::spirv::FuncOp function, Declarations &declarations,
             InstructionWriter &instructions, SourceFunction &result);

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_FLATTEN_H
