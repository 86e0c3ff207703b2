//===- Figures.h - The function at fault, before and after ------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_FIGURES_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_FIGURES_H

#include "validate/roundtrip/RoundTrip.h"

namespace spvflow::tools {

/// An HTML figure for each form of the function that the findings are about,
/// with the values on its edges, and the places of the findings in red.
std::string drawFigures(const validate::Trip &trip,
                        llvm::ArrayRef<validate::StageFinding> findings);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_FIGURES_H
