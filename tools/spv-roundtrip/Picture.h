//===- Picture.h - A small graph, drawn as SVG ------------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_PICTURE_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_PICTURE_H

#include "llvm/Support/raw_ostream.h"

#include <string>
#include <vector>

namespace spvflow::tools {

/// The first node is the entry.
struct Picture {
  struct Node {
    std::string label;
    bool isAtFault = false;
    bool isAdded = false;
  };
  struct Edge {
    unsigned from, to;
    std::string label;
    bool isAtFault = false;
  };
  std::vector<Node> nodes;
  std::vector<Edge> edges;
};

/// Draws without Graphviz, which a CI machine may lack. Of a large graph, only
/// the nodes nearest to the first fault are drawn; returns how many were.
size_t printSvg(llvm::raw_ostream &out, const Picture &picture);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_PICTURE_H
