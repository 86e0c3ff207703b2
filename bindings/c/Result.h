//===- Result.h - A worker's reply as a spvflow_result ----------*- C++ -*-===//

#ifndef SPVFLOW_BINDINGS_C_RESULT_H
#define SPVFLOW_BINDINGS_C_RESULT_H

#include "bindings/c/Protocol.h"

namespace spvflow::worker {

/// A reply whose one finding is an error about `file`.
Reply errorReply(spvflow_status status, const std::string &rule,
                 const std::string &file, const std::string &message);

/// The result owns the reply, until freeResult.
const spvflow_result *makeResult(Reply reply);

/// Allocates nothing.
const spvflow_result *outOfMemoryResult();

void freeResult(const spvflow_result *result);

} // namespace spvflow::worker

#endif // SPVFLOW_BINDINGS_C_RESULT_H
