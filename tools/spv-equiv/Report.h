//===- Report.h - Prints the result of spv-equiv ----------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_EQUIV_REPORT_H
#define SPVFLOW_TOOLS_SPV_EQUIV_REPORT_H

#include "validate/equivalence/Compare.h"

namespace spvflow::tools {

/// The messages go to `errors`, and the verdict to `out`.
void printText(llvm::raw_ostream &out, llvm::raw_ostream &errors,
               const equivalence::Comparison &comparison);

void printJson(llvm::raw_ostream &out,
               const equivalence::Comparison &comparison);

/// The JSON for input that could not be compared.
void printJson(llvm::raw_ostream &out, const Finding &error);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_EQUIV_REPORT_H
