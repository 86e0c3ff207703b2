//===- Sources.h - Quotes the lines that findings are about -----*- C++ -*-===//

#ifndef SPVFLOW_INPUT_SOURCES_H
#define SPVFLOW_INPUT_SOURCES_H

#include "input/Input.h"
#include "support/Finding.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SourceMgr.h"

namespace spvflow::input {

/// The texts that findings may point into. Unlike MLIR's diagnostic handler,
/// this opens no file just because a location names it.
class Sources {
public:
  /// Keeps a copy, unless `input` is no text.
  void add(const Input &input);
  /// Fills in `Place::source` for the finding and its notes.
  void quote(Finding &finding);

private:
  void quote(Place &place);

  llvm::SourceMgr texts;
  llvm::StringMap<unsigned> buffers;
};

/// While it lives, prints the context's diagnostics about `input` to standard
/// error.
class DiagnosticPrinter : public mlir::ScopedDiagnosticHandler {
public:
  DiagnosticPrinter(mlir::MLIRContext *context, const Input &input);

private:
  /// Made for the first diagnostic.
  std::optional<Sources> sources;
};

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_SOURCES_H
