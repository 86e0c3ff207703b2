//===- Probe.h - A kernel with a known result -------------------*- C++ -*-===//
//
// The probe answers two questions that the APIs have no query for: whether the
// device executes anything, and whether its compiler accepts a capability or an
// extension.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_PROBE_H
#define SPVFLOW_RUNTIME_DRIVERS_PROBE_H

#include "binary/Words.h"
#include "runtime/drivers/runner/Protocol.h"

namespace spvflow::runtime {

/// A launch of a kernel that stores a constant. `declaration` is empty, or an
/// OpCapability or OpExtension that the module declares and does not use.
runner::Request probeRequest(uint32_t version = binary::versionWord(0),
                             llvm::ArrayRef<uint32_t> declaration = {});

bool hasProbeResult(const runner::Reply &reply);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_DRIVERS_PROBE_H
