//===- Api.cpp - The functions of spvflow.h -------------------------------===//
//
// MLIR's parser and bytecode reader crash on some damaged input, and a library
// can survive that only in another process. So each function here copies its
// arguments into a request, which a new spvflow-worker carries out.
//
//===----------------------------------------------------------------------===//

#include "bindings/c/Result.h"
#include "bindings/c/Worker.h"

#include <exception>
#include <span>

using namespace spvflow::worker;

namespace {

/// Returns false if a pointer is null that has a size.
bool copyInputs(std::initializer_list<spvflow_input> inputs, Request &request) {
  for (const spvflow_input &input : inputs) {
    if (!input.data && input.size)
      return false;
    const auto *bytes = static_cast<const char *>(input.data);
    const char *defaultName = request.inputs.empty() ? "<input>" : "<input 2>";
    request.inputs.push_back(
        {input.name ? input.name : defaultName, {bytes, bytes + input.size}});
  }
  return true;
}

bool copyArguments(const spvflow_array *arguments, size_t count,
                   Request &request) {
  if (!arguments && count)
    return false;
  for (const spvflow_array &array : std::span(arguments, count)) {
    if (!array.type || (!array.shape && array.rank) ||
        (!array.data && array.size))
      return false;
    const auto *bytes = static_cast<const uint8_t *>(array.data);
    request.arguments.push_back({array.type,
                                 {array.shape, array.shape + array.rank},
                                 {bytes, bytes + array.size}});
  }
  return true;
}

const spvflow_result *call(Operation operation,
                           std::initializer_list<spvflow_input> inputs,
                           spvflow_options options,
                           const spvflow_array *arguments = nullptr,
                           size_t argumentCount = 0) {
  try {
    Request request{operation};
    if (!copyInputs(inputs, request) ||
        !copyArguments(arguments, argumentCount, request))
      return makeResult(errorReply(SPVFLOW_BAD_CALL, "input", "spvflow",
                                   "an input or argument has a null pointer"));
    for (; options && *options; ++options)
      request.options.emplace_back(*options);
    return makeResult(askWorker(request));
  } catch (const std::exception &) {
    // The standard containers throw only for want of memory.
    return outOfMemoryResult();
  }
}

} // namespace

unsigned spvflow_api_version() { return SPVFLOW_API_VERSION; }

const char *spvflow_version() { return SPVFLOW_VERSION; }

void spvflow_result_free(const spvflow_result *result) { freeResult(result); }

const spvflow_result *spvflow_serialize(spvflow_input mlir,
                                        spvflow_options options) {
  return call(Operation::Serialize, {mlir}, options);
}

const spvflow_result *spvflow_deserialize(spvflow_input binary,
                                          spvflow_options options) {
  return call(Operation::Deserialize, {binary}, options);
}

const spvflow_result *spvflow_check(spvflow_input module,
                                    spvflow_options options) {
  return call(Operation::Check, {module}, options);
}

const spvflow_result *spvflow_prove(spvflow_input mlir, spvflow_input binary,
                                    spvflow_options options) {
  return call(Operation::Prove, {mlir, binary}, options);
}

const spvflow_result *spvflow_compare(spvflow_input before, spvflow_input after,
                                      spvflow_options options) {
  return call(Operation::Compare, {before, after}, options);
}

const spvflow_result *spvflow_roundtrip(spvflow_input module,
                                        spvflow_options options) {
  return call(Operation::RoundTrip, {module}, options);
}

const spvflow_result *spvflow_run(spvflow_input module,
                                  const spvflow_array *arguments,
                                  size_t argument_count, // NOLINT(*-naming)
                                  spvflow_options options) {
  return call(Operation::Run, {module}, options, arguments, argument_count);
}
