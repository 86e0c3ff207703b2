//===- Result.cpp - A worker's reply as a spvflow_result ------------------===//

#include "bindings/c/Result.h"

#include <deque>

namespace spvflow::worker {
namespace {

/// The public fields point into the private ones.
class OwnedResult : public spvflow_result {
public:
  explicit OwnedResult(Reply given);

private:
  const spvflow_finding *const *expose(const std::vector<Message> &messages);

  Reply reply;
  std::vector<spvflow_array> exposedArrays;
  /// A deque does not move its elements as it grows.
  std::deque<spvflow_finding> exposedFindings;
  std::deque<std::vector<const spvflow_finding *>> lists;
};

OwnedResult::OwnedResult(Reply given)
    : spvflow_result{}, reply(std::move(given)) {
  status = reply.status;
  verdict = reply.verdict.c_str();
  finding_count = reply.findings.size();
  findings = expose(reply.findings);
  report = reply.report.c_str();
  output_size = reply.output.size();
  reply.output.push_back(0);
  output = reply.output.data();
  for (const Array &array : reply.arrays)
    exposedArrays.push_back({array.type.c_str(), array.shape.size(),
                             array.shape.data(), array.bytes.data(),
                             array.bytes.size()});
  array_count = exposedArrays.size();
  arrays = exposedArrays.data();
  device = reply.device.c_str();
}

const spvflow_finding *const *
OwnedResult::expose(const std::vector<Message> &messages) {
  std::vector<const spvflow_finding *> &list = lists.emplace_back();
  for (const Message &message : messages) {
    exposedFindings.push_back({message.severity, message.rule.c_str(),
                               message.text.c_str(), message.file.c_str(),
                               message.line, message.column, message.word,
                               message.instruction.c_str(),
                               message.notes.size(), expose(message.notes)});
    list.push_back(&exposedFindings.back());
  }
  return list.data();
}

constexpr spvflow_finding kOutOfMemory = {.severity = SPVFLOW_ERROR,
                                          .rule = "crash",
                                          .message = "out of memory",
                                          .file = "",
                                          .word = -1,
                                          .instruction = ""};
constexpr const spvflow_finding *kOutOfMemoryFindings[] = {&kOutOfMemory};
constexpr spvflow_result kOutOfMemoryResult = {.status = SPVFLOW_ABORTED,
                                               .verdict = "",
                                               .finding_count = 1,
                                               .findings = kOutOfMemoryFindings,
                                               .report =
                                                   "error: out of memory\n",
                                               .output = "",
                                               .device = ""};

} // namespace

Reply errorReply(spvflow_status status, const std::string &rule,
                 const std::string &file, const std::string &message) {
  return {.status = status,
          .findings = {{SPVFLOW_ERROR, rule, message, file}},
          .report = file + ": error: " + message + "\n"};
}

const spvflow_result *makeResult(Reply reply) {
  return new OwnedResult(std::move(reply));
}

const spvflow_result *outOfMemoryResult() { return &kOutOfMemoryResult; }

void freeResult(const spvflow_result *result) {
  if (result != &kOutOfMemoryResult)
    delete static_cast<const OwnedResult *>(result);
}

} // namespace spvflow::worker
