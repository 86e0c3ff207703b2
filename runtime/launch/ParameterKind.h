//===- ParameterKind.h - How an input reaches the entry point ---*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_PARAMETERKIND_H
#define SPVFLOW_RUNTIME_LAUNCH_PARAMETERKIND_H

#include <cstdint>

namespace spvflow::runtime {

enum class ParameterKind : uint8_t {
  Buffer,
  UniformBuffer,
  /// A kernel's pointer to workgroup memory: only its input's size counts.
  Local,
  Value,
};

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_PARAMETERKIND_H
