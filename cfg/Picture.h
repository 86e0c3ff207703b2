//===- Picture.h - A function as a drawing shows it -------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_PICTURE_H
#define SPVFLOW_CFG_PICTURE_H

#include "binary/Names.h"
#include "cfg/Function.h"

#include "llvm/ADT/DenseSet.h"

namespace spvflow::cfg {

/// What the DOT output and the HTML report draw. The first node is the entry.
struct Picture {
  struct Node {
    std::string label;
    bool isAtFault = false;
    bool isAdded = false;
  };
  /// A value that an edge carries, and the phi that takes it if there is one.
  struct Argument {
    std::string value;
    std::string phi;
  };
  struct Edge {
    unsigned from, to;
    /// Such as "true" or "case 3"; empty for an unconditional branch.
    std::string name;
    std::vector<Argument> arguments;
    bool isAtFault = false;
  };
  std::vector<Node> nodes;
  /// Ordered by source, and then as the branch lists them.
  std::vector<Edge> edges;
};

/// Takes any function, legal or not, and gives a node for each block. Where a
/// phi illegally repeats a parent, the parallel edges take its entries in turn
/// and are at fault.
Picture pictureOf(const Function &function, const binary::Names &names,
                  const llvm::DenseSet<binary::Id> &addedLabels);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_PICTURE_H
