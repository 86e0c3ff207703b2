//===- Limits.h - The largest launch that is run ----------------*- C++ -*-===//
//
// docs/limits.md lists these for users.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_LIMITS_H
#define SPVFLOW_RUNTIME_LAUNCH_LIMITS_H

#include <cstdint>

namespace spvflow::runtime {

/// All the values of one launch together.
constexpr uint64_t kMaxLaunchBytes = 256 << 20;
constexpr uint32_t kMaxGroupInvocations = 8192;
constexpr uint32_t kMaxSubgroupSize = 128;

/// The interpreter's variables and registers together.
constexpr uint64_t kMaxInterpreterBytes = 1 << 30;
/// Scalars in one SSA value. A larger type can still be pointed at.
constexpr uint32_t kMaxValueScalars = 1 << 20;
/// Scalars in all the SSA values that the interpreter has decoded.
constexpr uint32_t kMaxProgramScalars = 1 << 24;
constexpr uint32_t kMaxCallDepth = 4096;
constexpr uint64_t kMaxInterpretedGroups = 1 << 30;
/// Each workgroup's budget where the launch has none.
constexpr uint64_t kDefaultGroupSteps = 100'000'000;
/// What `printf` writes beyond this is dropped.
constexpr uint64_t kMaxPrintedBytes = 16 << 20;
/// The race detector's record of accesses.
constexpr uint64_t kMaxRaceDetectorBytes = uint64_t{4} << 30;

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_LIMITS_H
