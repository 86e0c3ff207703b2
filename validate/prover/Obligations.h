//===- Obligations.h - Shows that matched values are equal ------*- C++ -*-===//
//
// A claim says that two expressions are equal whenever a state has run its
// steps. Constants, partnered results and variables settle a claim at once, and
// pure instructions reduce it to their operands. A claim on a phi becomes one
// at each state before, with what the move assigns put in. A claim that recurs
// is assumed, so together they are an inductive invariant.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_OBLIGATIONS_H
#define SPVFLOW_VALIDATE_PROVER_OBLIGATIONS_H

#include "validate/prover/Product.h"

namespace spvflow::validate::prover {

/// Checks the operands of all matched steps and the conditions of all matched
/// choices of an explored product.
std::optional<Difference> checkValues(Product &product);

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_OBLIGATIONS_H
