//===- Translate.h - One input through one translation ----------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_TRANSLATE_TRANSLATE_H
#define SPVFLOW_TOOLS_SPV_TRANSLATE_TRANSLATE_H

#include "binary/SpirvTools.h"
#include "input/Input.h"
#include "spvflow/canonicalize/Canonicalize.h"
#include "spvflow/serializer/Serialize.h"

#include "mlir/Support/Timing.h"

namespace spvflow::tools {

enum class Translation { Serialize, Deserialize, RoundTrip, RoundTripDebug };

struct TranslateOptions {
  Translation translation;
  /// Which module of several.
  llvm::StringRef module;
  SerializationOptions serialization;
  bool structuredRegions = true;
  bool stockOnly = false;
  /// Whether MLIR is printed with its locations, which hold debug information.
  bool printsLocations = false;
  /// Drops all names and debug information, whatever the other options say.
  bool stripDebug = false;
  /// Set if binaries are to be validated.
  std::optional<binary::ValidationOptions> validation;
  /// If not empty, each binary also goes to a new file that starts so.
  llvm::StringRef copyPrefix;
  /// Set if the MLIR that is read or deserialized is to be canonicalized.
  std::optional<CanonicalizeOptions> canonicalization;
};

/// Reports through the context's diagnostics.
mlir::LogicalResult translate(const input::Input &input,
                              mlir::MLIRContext *context,
                              const TranslateOptions &options,
                              mlir::TimingScope &timing,
                              llvm::raw_ostream &out);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_TRANSLATE_TRANSLATE_H
