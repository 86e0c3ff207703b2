//===- Worker.h - Has spvflow-worker carry out a request --------*- C++ -*-===//

#ifndef SPVFLOW_BINDINGS_C_WORKER_H
#define SPVFLOW_BINDINGS_C_WORKER_H

#include "bindings/c/Protocol.h"

namespace spvflow::worker {

/// Starts a worker and waits for its reply. If there is none, the reply has the
/// status SPVFLOW_ABORTED and says why.
Reply askWorker(const Request &request);

} // namespace spvflow::worker

#endif // SPVFLOW_BINDINGS_C_WORKER_H
