//===- RoundTrip.h - A module there and back, checked -----------*- C++ -*-===//
//
//   source --serialize--> first --deserialize, print, parse--> reread
//   reread --serialize--> second --deserialize, serialize--> third
//
// A binary or assembly input is itself `first`. Our rules and spirv-val judge
// `first` and `second`, and `third` must equal `second` word for word. The
// prover compares each of the first three forms with the next.
//
// Debug information would take the place of the text's own locations. So if
// `first` has any, it makes a trip of its own to `second`, with the same
// checks.
//
// An error that the input already has is reported once, as the input's, and the
// trip goes on if the input's meaning is clear. Any other error ends the trip.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_ROUNDTRIP_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_ROUNDTRIP_H

#include "input/Input.h"
#include "spvflow/serializer/Serialize.h"
#include "validate/Inspection.h"
#include "validate/roundtrip/ExternalCommand.h"
#include "validate/roundtrip/RoundTripResult.h"

#include <functional>

namespace spvflow::validate {

/// A binary of the trip, with the way back to what it was made from.
struct TripBinary {
  TripBinary(binary::Module words, llvm::StringRef file)
      : module(std::move(words)), inspection(module, file) {}
  TripBinary(TripBinary &&) = delete;

  binary::Module module;
  Inspection inspection;
  /// Empty unless our serializer made it.
  SourceMap map;
  /// Whether our rules and spirv-val have seen it, and found no error but the
  /// input's recoverable ones.
  bool isValid = false;
};

/// One module in each of its forms; null where the trip ended earlier.
struct Trip {
  /// Null too for a binary input that is neither canonicalized nor given to
  /// another serializer.
  mlir::spirv::ModuleOp source;
  std::unique_ptr<TripBinary> first;
  mlir::spirv::ModuleOp reread;
  std::unique_ptr<TripBinary> second;
  /// What the text of `source` calls its values and blocks.
  ValueNames sourceNames;
};

/// The canonicalizer's `region-simplify` level; `Aggressive` merges blocks.
enum class Canonicalize : uint8_t { No, Normal, Aggressive };

struct RoundTripOptions {
  /// Which of an MLIR input's modules to take; empty for all.
  llvm::StringRef module;
  /// These two act on `source`. A binary input is deserialized to give one.
  Canonicalize canonicalize = Canonicalize::No;
  const ExternalCommand *serializer = nullptr;
  Structurize structurize = Structurize::Auto;
  binary::ValidationOptions spirvVal;
  /// How a recoverable fault of the input is reported.
  Severity inputFaults = Severity::Error;
  /// Its result, once compared with `source`, takes the place of that.
  const ExternalCommand *mlirOptimizer = nullptr;
  /// Its result is compared with the first binary, and goes no further.
  const ExternalCommand *optimizer = nullptr;

  /// Told of each stage as it starts.
  std::function<void(Stage)> onStage;
  /// Given what each stage makes, under a name such as "2-reread.mlir".
  std::function<void(llvm::StringRef name, llvm::StringRef bytes)> keep;
  /// Called as each module's trip ends, also one that failed, with the findings
  /// so far. It may add its own: this is where a module is run, or drawn.
  std::function<void(Trip &, RoundTripResult &)> examine;
};

/// Takes each module of `input` through the stages.
/// No diagnostic reaches the handlers of `context`, which should come from
/// input::createContext. It may serve again unless the modules name structs.
RoundTripResult roundTrip(const input::Input &input, mlir::MLIRContext *context,
                          const RoundTripOptions &options = {});

/// The same for a verified module, which only canonicalization changes.
RoundTripResult roundTrip(mlir::spirv::ModuleOp source,
                          const RoundTripOptions &options = {});

/// The fixed-point stage's finding: where two binaries first differ.
std::optional<Finding> findChange(const Inspection &before,
                                  const Inspection &after);

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_ROUNDTRIP_H
