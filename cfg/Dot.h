//===- Dot.h - Pictures of a binary's control flow --------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_DOT_H
#define SPVFLOW_CFG_DOT_H

#include "binary/Names.h"

namespace spvflow::cfg {

/// Something to draw in red.
struct DotMark {
  size_t instruction;
  /// If not zero, the instruction's edges to this label are red too.
  binary::Id edgeTarget;
  std::string caption;
};

struct DotOptions {
  llvm::ArrayRef<DotMark> marks;
  /// Blocks to set apart, as those that a serializer added.
  llvm::ArrayRef<binary::Id> addedLabels;
};

/// Writes one Graphviz graph with every function of `module`, legal or not.
/// docs/spv-check.md has the legend.
void writeDot(llvm::raw_ostream &out, const binary::Module &module,
              const binary::Names &names, const DotOptions &options = {});

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_DOT_H
