//===- Translate.cpp - spvflow_serialize and spvflow_deserialize ----------===//

#include "tools/spv-translate/Translate.h"
#include "tools/spvflow-worker/Call.h"

#include "llvm/Support/CommandLine.h"

#include "mlir/IR/AsmState.h"

namespace spvflow::worker {

static void translate(Call &call, tools::TranslateOptions options) {
  binary::ValidationOptions validation = call.validationOptions();
  if (call.flag("validate", /*byDefault=*/!validation.targetEnv.empty()))
    options.validation = validation;
  options.stripDebug = call.flag("strip-debug");
  if (!call.start())
    return;
  std::string output;
  llvm::raw_string_ostream out(output);
  mlir::TimingScope untimed;
  if (failed(tools::translate(call.inputs[0], call.context(), options, untimed,
                              out)))
    call.reply.status = SPVFLOW_FAILURE;
  else
    call.reply.output.assign(output.begin(), output.end());
}

void serialize(Call &call) {
  translate(call, {.translation = tools::Translation::Serialize,
                   .module = call.text("module").value_or(""),
                   .serialization = {
                       .emitSymbolName = call.flag("symbol-names", true),
                       .emitDebugInfo = call.flag("debug-info"),
                       .structurize = call.choice<Structurize>(
                           "structurize", {{"auto", Structurize::Auto},
                                           {"exact", Structurize::Exact},
                                           {"error", Structurize::Error},
                                           {"never", Structurize::Never}})}});
}

void deserialize(Call &call) {
  if (call.flag("generic")) {
    // The printer takes its flags from the command line.
    mlir::registerAsmPrinterCLOptions();
    const char *arguments[] = {"spvflow-worker", "--mlir-print-op-generic"};
    llvm::cl::ParseCommandLineOptions(std::size(arguments), arguments);
  }
  translate(call, {.translation = tools::Translation::Deserialize,
                   .structuredRegions = call.flag("structured", true),
                   .stockOnly = call.flag("stock-only"),
                   .printsLocations = call.flag("debug-info")});
}

} // namespace spvflow::worker
