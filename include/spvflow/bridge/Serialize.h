//===- Serialize.h - spvflow's serializer for any MLIR ----------*- C++ -*-===//
//
// This header compiles against the host's own MLIR, from release 19 on, and
// needs only libspvflow.so:
//
//   - mlir::spirv::serialize(module, binary, options)
//   + spvflow::bridge::serialize(module, binary, options)
//
// The module goes over as text in generic form, which changes little between
// releases. A finding names a line of that text, which leads back to an op.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BRIDGE_SERIALIZE_H
#define SPVFLOW_BRIDGE_SERIALIZE_H

#include "spvflow.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "mlir/Target/SPIRV/Serialization.h"

#include <limits>
#include <map>
#include <memory>
#include <string>

namespace spvflow::bridge {
namespace detail {

using Result =
    std::unique_ptr<const spvflow_result, void (*)(const spvflow_result *)>;

/// A module in generic form, which gives each op a line of its own.
class PrintedModule {
public:
  PrintedModule(mlir::Operation *module, bool withLocations) : module(module) {
    // These override the host's --mlir-print-* and --mlir-elide-* options.
    mlir::OpPrintingFlags flags;
    flags.printGenericOpForm()
        .useLocalScope()
        .skipRegions(false)
        .enableDebugInfo(withLocations, /*prettyForm=*/false)
        .elideLargeElementsAttrs(std::numeric_limits<int64_t>::max());
    mlir::AsmState state(module, flags, &positions);
    llvm::raw_string_ostream out(text);
    module->print(out, state);
  }

  Result serialize(spvflow_options options) const {
    return {spvflow_serialize({text.data(), text.size(), "<module>"}, options),
            spvflow_result_free};
  }

  /// Emits each finding as a diagnostic at the op that it is about.
  void report(const spvflow_result &result) const {
    if (result.finding_count == 0)
      return;
    OpsByLine ops;
    for (const auto &entry : positions)
      ops[entry.second.first] = entry.first;
    for (const spvflow_finding *finding :
         llvm::ArrayRef(result.findings, result.finding_count)) {
      mlir::Location location = locate(ops, finding->line);
      mlir::InFlightDiagnostic diagnostic =
          finding->severity == SPVFLOW_ERROR     ? mlir::emitError(location)
          : finding->severity == SPVFLOW_WARNING ? mlir::emitWarning(location)
                                                 : mlir::emitRemark(location);
      // A diagnostic copies a Twine, but only refers to a C string.
      diagnostic << llvm::Twine(finding->message);
      for (const spvflow_finding *note :
           llvm::ArrayRef(finding->notes, finding->note_count))
        diagnostic.attachNote(locate(ops, note->line))
            << llvm::Twine(note->message);
    }
  }

private:
  using OpsByLine = std::map<unsigned, mlir::Operation *>;

  /// A line without an op is a block's label, or else closes a region.
  mlir::Location locate(const OpsByLine &ops, unsigned line) const {
    auto next = ops.upper_bound(line);
    if (next == ops.begin())
      return module->getLoc();
    unsigned opLine = std::prev(next)->first;
    mlir::Operation *op = std::prev(next)->second;
    if (opLine != line && next != ops.end() && next->first == line + 1 &&
        !next->second->getPrevNode())
      return next->second->getLoc();
    for (; opLine < line && op != module; ++opLine)
      op = op->getParentOp();
    return op->getLoc();
  }

  mlir::Operation *module;
  mlir::AsmState::LocationMap positions;
  std::string text;
};

} // namespace detail

/// Replaces the contents of `binary` by the words of `module`, a spirv.module,
/// or reports errors at the locations of its ops and leaves `binary` as it was.
/// The module is not changed. Several threads may call this at once.
inline mlir::LogicalResult
serialize(mlir::Operation *module, llvm::SmallVectorImpl<uint32_t> &binary,
          const mlir::spirv::SerializationOptions &options = {}) {
  const char *flags[] = {
      options.emitSymbolName ? "symbol-names=true" : "symbol-names=false",
      options.emitDebugInfo ? "debug-info=true" : "debug-info=false", nullptr};
  detail::PrintedModule printed(module, /*withLocations=*/false);
  detail::Result result = printed.serialize(flags);
  printed.report(*result);
  if (result->status != SPVFLOW_SUCCESS)
    return mlir::failure();

  // OpLine needs the host's locations in the text. With those, a finding no
  // longer identifies its op, which is why they are left out at first.
  if (options.emitDebugInfo) {
    result =
        detail::PrintedModule(module, /*withLocations=*/true).serialize(flags);
    if (result->status != SPVFLOW_SUCCESS)
      return mlir::emitError(module->getLoc(), result->report);
  }
  const auto *words = static_cast<const uint32_t *>(result->output);
  size_t count = result->output_size / sizeof(uint32_t);
  binary.assign(words, words + count);
  return mlir::success();
}

} // namespace spvflow::bridge

#endif // SPVFLOW_BRIDGE_SERIALIZE_H
