//===- ConstructKind.h - The kinds of structured construct ------*- C++ -*-===//

#ifndef SPVFLOW_CFG_CONSTRUCTKIND_H
#define SPVFLOW_CFG_CONSTRUCTKIND_H

#include <cstdint>

namespace spvflow::cfg {

enum class ConstructKind : uint8_t {
  Function,
  Selection,
  Switch,
  Case,
  Loop,
  Continue
};

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CONSTRUCTKIND_H
