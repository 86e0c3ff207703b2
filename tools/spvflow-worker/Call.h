//===- Call.h - One call of the C interface, in the worker ------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPVFLOW_WORKER_CALL_H
#define SPVFLOW_TOOLS_SPVFLOW_WORKER_CALL_H

#include "binary/SpirvTools.h"
#include "bindings/c/Protocol.h"
#include "input/Sources.h"

#include <chrono>

namespace spvflow::worker {

/// Gives an operation its inputs and options, and collects its reply.
class Call {
public:
  explicit Call(Request request) : request(std::move(request)) {}

  /// Each reads an option. One that is malformed makes `start` fail.
  std::vector<llvm::StringRef> texts(llvm::StringRef name);
  std::optional<llvm::StringRef> text(llvm::StringRef name);
  bool flag(llvm::StringRef name, bool byDefault = false);
  std::optional<uint64_t> integer(llvm::StringRef name, uint64_t largest);
  std::optional<std::chrono::milliseconds> seconds(llvm::StringRef name);
  /// Reads `time-limit` for work that has no way to say "never".
  std::chrono::milliseconds timeLimit(std::chrono::milliseconds byDefault);
  /// The first of `values` is the default.
  template <typename T>
  T choice(llvm::StringRef name,
           std::initializer_list<std::pair<llvm::StringRef, T>> values) {
    std::vector<llvm::StringRef> words;
    for (const auto &value : values)
      words.push_back(value.first);
    return values.begin()[choiceIndex(name, words)].second;
  }
  /// Reads `target-env` and `time-limit`.
  binary::ValidationOptions validationOptions();

  /// Ends the reading of options, and decodes the inputs. Fails if an input is
  /// unreadable, an option was not asked for, or the call has been refused.
  bool start();

  /// A context whose diagnostics become findings of this call.
  mlir::MLIRContext *context();
  void add(Finding finding);
  /// Makes this a bad call, unless `error` is a success.
  void refuse(llvm::Error error, llvm::StringRef file = "spvflow");

  Request request;
  /// Filled in by `start`.
  std::vector<input::Input> inputs;
  Reply reply;

private:
  size_t choiceIndex(llvm::StringRef name,
                     llvm::ArrayRef<llvm::StringRef> words);
  void refuseValue(llvm::StringRef name, const llvm::Twine &expected);

  std::vector<llvm::StringRef> knownOptions;
  input::Sources sources;
  std::unique_ptr<mlir::MLIRContext> ownedContext;
};

/// The operations. docs/c.md lists the options of each.
void serialize(Call &call);
void deserialize(Call &call);
void check(Call &call);
void prove(Call &call);
void compare(Call &call);
void roundTrip(Call &call);
void run(Call &call);

} // namespace spvflow::worker

#endif // SPVFLOW_TOOLS_SPVFLOW_WORKER_CALL_H
