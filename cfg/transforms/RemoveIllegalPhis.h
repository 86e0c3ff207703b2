//===- RemoveIllegalPhis.h - Phis of pointers and images --------*- C++ -*-===//
//
// Under Logical addressing a pointer may pass through a phi only with a
// variable-pointers capability, and a Shader's images never may. Such a phi is
// dropped if its inputs are one value. If they are alike instructions, their
// operands take the trip instead, and the instruction is repeated at each use:
//
//   br ^join(AccessChain %a %i)        br ^join(%i)
//   br ^join(AccessChain %a %j)   =>   br ^join(%j)
//   ^join(%p): load %p                 ^join(%k): load (AccessChain %a %k)
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_TRANSFORMS_REMOVEILLEGALPHIS_H
#define SPVFLOW_CFG_TRANSFORMS_REMOVEILLEGALPHIS_H

#include "cfg/FlatFunction.h"

namespace spvflow::cfg {

bool mayPassThroughPhi(Id type, const FlatModule &module);

/// Returns the first phi for which neither works.
std::optional<FlatProblem> removeIllegalPhis(FlatFunction &function,
                                             FlatModule &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_TRANSFORMS_REMOVEILLEGALPHIS_H
