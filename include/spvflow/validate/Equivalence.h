//===- Equivalence.h - Whether two modules do the same ----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_H

#include "spvflow/runtime/Launch.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <chrono>

namespace spvflow {

/// MLIR text or bytecode, a SPIR-V binary, or SPIR-V assembly. The kind is
/// recognized from the contents.
struct ModuleSource {
  /// What messages call the module, such as its path.
  llvm::StringRef name;
  llvm::StringRef contents;
};

struct EquivalenceOptions {
  /// The entry point to compare. By default all of them are compared.
  std::string entry;
  /// Launches of the first module, which are tried before generated ones.
  std::vector<runtime::Launch> launches;
  /// The verdict is `Unknown` once this much time has passed.
  std::chrono::milliseconds timeLimit{10'000};
};

struct Equivalence {
  enum Verdict : uint8_t {
    /// Proved for all inputs and any number of loop iterations.
    Equivalent,
    /// A launch was run on both modules and gave different results, or the
    /// interfaces differ.
    Different,
    Unknown,
  };

  struct Message {
    std::string text;
    /// The name of one of the modules, or a file that its locations name.
    std::string file;
    /// These count from 1, and are zero where there is no text.
    unsigned line = 0;
    unsigned column = 0;
    /// The offset of the instruction in a binary.
    std::optional<size_t> word;
  };

  Verdict verdict = Unknown;
  /// The entry point that differs or was not proved; otherwise empty.
  std::string entry;
  /// The first message says what differs, or where the proof stopped. The
  /// others are notes on it.
  std::vector<Message> messages;
  /// What `Equivalent` relies on, such as a permission to reassociate floats.
  std::vector<std::string> assumptions;
  /// A launch on which the modules differ. Both modules accept it.
  std::optional<runtime::Launch> counterexample;
  /// The same launch, spelled as options of spv-run.
  std::string counterexampleOptions;
  /// How many launches were run on both modules with the same result.
  unsigned agreeingLaunches = 0;

  /// "equivalent", "different" or "unknown".
  llvm::StringRef verdictName() const;
};

/// Checks that `after` refines `before`: that it gives the same buffers and
/// outputs on every launch on which `before` is defined and free of races.
///
/// Fails if a module cannot be read, if the two have no entry point in common,
/// or if a given launch does not fit. Several threads may call this at once. It
/// prints nothing, starts no process and installs no signal handler. Z3 is
/// loaded when it is first needed.
llvm::Expected<Equivalence>
checkEquivalence(ModuleSource before, ModuleSource after,
                 const EquivalenceOptions &options = {});

} // namespace spvflow

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_H
