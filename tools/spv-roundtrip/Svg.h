//===- Svg.h - A small graph, drawn as SVG ----------------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_SVG_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_SVG_H

#include "cfg/Picture.h"

#include "llvm/Support/raw_ostream.h"

namespace spvflow::tools {

/// Draws without Graphviz, which a CI machine may lack. Of a large graph, only
/// the nodes nearest to the first fault are drawn; returns how many were.
size_t printSvg(llvm::raw_ostream &out, const cfg::Picture &picture);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_SVG_H
