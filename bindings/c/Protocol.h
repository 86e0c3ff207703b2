//===- Protocol.h - Messages between the library and its worker -*- C++ -*-===//
//
// For each call, libspvflow.so starts spvflow-worker, sends it one Request and
// receives a Timeout and then a Reply. The library links no LLVM, so neither
// does this file.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BINDINGS_C_PROTOCOL_H
#define SPVFLOW_BINDINGS_C_PROTOCOL_H

#include "spvflow.h"

#include <string>
#include <tuple>
#include <vector>

namespace spvflow::worker {

enum class Operation : uint8_t {
  Serialize,
  Deserialize,
  Check,
  Prove,
  Compare,
  RoundTrip,
  Run,
};

struct NamedBytes {
  std::string name;
  std::string bytes;

  auto fields() { return std::tie(name, bytes); }
};

struct Array {
  std::string type;
  std::vector<uint64_t> shape;
  std::vector<uint8_t> bytes;

  auto fields() { return std::tie(type, shape, bytes); }
};

struct Request {
  Operation operation = Operation::Serialize;
  std::vector<NamedBytes> inputs;
  std::vector<std::string> options;
  std::vector<Array> arguments;

  auto fields() { return std::tie(operation, inputs, options, arguments); }
};

/// The option `timeout`, as the worker has read it. The library enforces it,
/// since a host that ignores SIGCHLD cannot learn why a worker ended.
struct Timeout {
  /// Zero for never.
  uint64_t milliseconds = 0;

  auto fields() { return std::tie(milliseconds); }
};

/// A finding or a note, as in spvflow_finding.
struct Message {
  spvflow_severity severity = SPVFLOW_ERROR;
  std::string rule;
  std::string text;
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  int64_t word = -1;
  std::string instruction;
  std::vector<Message> notes;

  auto fields() {
    return std::tie(severity, rule, text, file, line, column, word, instruction,
                    notes);
  }
};

/// As in spvflow_result.
struct Reply {
  spvflow_status status = SPVFLOW_SUCCESS;
  std::string verdict;
  std::vector<Message> findings;
  std::string report;
  std::vector<uint8_t> output;
  std::vector<Array> arrays;
  std::string device;

  auto fields() {
    return std::tie(status, verdict, findings, report, output, arrays, device);
  }
};

} // namespace spvflow::worker

#endif // SPVFLOW_BINDINGS_C_PROTOCOL_H
