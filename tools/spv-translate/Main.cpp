//===- Main.cpp - spv-translate -------------------------------------------===//
//
// Stands in for mlir-translate, so it takes that tool's flags and fails with 1.
//
//===----------------------------------------------------------------------===//

#include "input/Sources.h"
#include "support/FindingText.h"
#include "tools/spv-translate/Translate.h"
#include "tools/support/Tool.h"

#include "mlir/IR/AsmState.h"
#include "mlir/Support/ToolUtilities.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace spvflow;
using namespace spvflow::tools;

namespace {
using VerifyLevel = mlir::SourceMgrDiagnosticVerifierHandler::Level;

cl::opt<std::string> inputPath(cl::Positional, cl::desc("[IN]"), cl::init("-"),
                               cl::cat(category()));
cl::opt<std::string>
    outputPath("o", cl::value_desc("OUT"), cl::init("-"),
               cl::desc("Write to this file instead of standard output"),
               cl::cat(category()));
cl::list<Translation> translations(
    cl::desc("Translations to perform, each on the result of the last"),
    cl::cat(category()),
    cl::values(clEnumValN(Translation::Serialize, "serialize-spirv",
                          "MLIR text or bytecode to a binary"),
               clEnumValN(Translation::Deserialize, "deserialize-spirv",
                          "A binary or assembly to MLIR"),
               clEnumValN(Translation::RoundTrip, "test-spirv-roundtrip",
                          "MLIR to a binary and back"),
               clEnumValN(Translation::RoundTripDebug,
                          "test-spirv-roundtrip-debug",
                          "The same, keeping locations")));
cl::opt<std::string>
    moduleChoice("module", cl::value_desc("NAME|NUMBER"), cl::cat(category()),
                 cl::desc("Translate this module of an input with several"));
cl::opt<bool> validateFlag("validate", cl::cat(category()),
                           cl::desc("Validate the binary and prove the "
                                    "translation; fail if either is wrong"));
cl::opt<std::string> targetEnv("target-env", cl::value_desc("ENV"),
                               cl::cat(category()),
                               cl::desc("Validate for this environment, such "
                                        "as vulkan1.2; implies --validate"));
cl::opt<Structurize> structurize(
    "structurize", cl::init(Structurize::Auto), cl::cat(category()),
    cl::desc("What to do with a shader that lacks structure"),
    cl::values(
        clEnumValN(Structurize::Auto, "auto", "Add it (default)"),
        clEnumValN(Structurize::Exact, "exact",
                   "Add it, but fail if that may change which invocations run "
                   "together"),
        clEnumValN(Structurize::Error, "error", "Fail"),
        clEnumValN(Structurize::Never, "never",
                   "Write the graph as it is, which gives an invalid binary")));
cl::opt<mlir::GreedySimplifyRegionLevel> canonicalizeLevel(
    "canonicalize", cl::ValueOptional, cl::cat(category()),
    cl::desc("Run spvflow-canonicalize on the MLIR"),
    cl::values(clEnumValN(mlir::GreedySimplifyRegionLevel::Normal, "",
                          "Fold, and erase dead code"),
               clEnumValN(mlir::GreedySimplifyRegionLevel::Aggressive,
                          "aggressive", "Also merge identical blocks")));
cl::opt<bool>
    debugInfo("emit-debug-info", cl::cat(category()),
              cl::desc("Write locations as OpLine, and the debug information "
                       "that --mlir-print-debuginfo kept"));
cl::alias debugInfoAlias("g", cl::aliasopt(debugInfo), cl::cat(category()),
                         cl::NotHidden, cl::desc("Same as --emit-debug-info"));
cl::opt<bool> symbolNames("emit-symbol-names", cl::init(true),
                          cl::cat(category()),
                          cl::desc("Write names as OpName (default: true)"));
cl::opt<bool> stripDebug("strip-debug", cl::cat(category()),
                         cl::desc("Drop all names and debug information"));
cl::opt<bool> stockOnly(
    "stock-only", cl::cat(category()),
    cl::desc("Fail if the deserialized module would need a raw spelling"));
cl::opt<bool> structuredRegions(
    "spirv-structurize-control-flow", cl::init(true), cl::cat(category()),
    cl::desc("Deserialize to selection and loop ops (default: true)"));
cl::opt<std::string> copyPrefix(
    "spirv-save-validation-files-with-prefix", cl::value_desc("PREFIX"),
    cl::cat(category()),
    cl::desc("Also write each binary to a new file, PREFIXxxxxxx.spv"));
cl::opt<std::string>
    splitMarker("split-input-file", cl::ValueOptional, cl::cat(category()),
                cl::value_desc("MARKER"),
                cl::desc("Translate each part between '// -----' lines"));
cl::opt<std::string>
    outputMarker("output-split-marker", cl::value_desc("MARKER"),
                 cl::cat(category()),
                 cl::desc("Write this line between the parts' results"));
cl::opt<VerifyLevel> verifyLevel(
    "verify-diagnostics", cl::ValueOptional, cl::init(VerifyLevel::None),
    cl::desc("Succeed if messages match the input's expected-* comments"),
    cl::cat(category()),
    cl::values(clEnumValN(VerifyLevel::All, "all", "All messages"),
               clEnumValN(VerifyLevel::All, "", "The same"),
               clEnumValN(VerifyLevel::OnlyExpected, "only-expected",
                          "Only the expected ones")));
cl::opt<bool> errorsOnly("error-diagnostics-only", cl::cat(category()),
                         cl::desc("Print no warnings or remarks"));
cl::opt<bool> noImplicitModule("no-implicit-module", cl::cat(category()),
                               cl::desc("Accepted and ignored"));
cl::opt<bool> allowUnregistered("allow-unregistered-dialect",
                                cl::cat(category()),
                                cl::desc("Accepted and ignored"));

TranslateOptions gatherOptions(Translation translation) {
  TranslateOptions options{.translation = translation,
                           .module = moduleChoice,
                           .serialization = {.emitSymbolName = symbolNames,
                                             .emitDebugInfo = debugInfo,
                                             .structurize = structurize},
                           .structuredRegions = structuredRegions,
                           .stockOnly = stockOnly,
                           .printsLocations =
                               mlir::OpPrintingFlags().shouldPrintDebugInfo(),
                           .stripDebug = stripDebug,
                           .copyPrefix = copyPrefix};
  if (validateFlag || !targetEnv.empty())
    options.validation = {.targetEnv = targetEnv};
  if (canonicalizeLevel.getNumOccurrences())
    options.canonicalization = {canonicalizeLevel};
  return options;
}

/// Translates, and prints the diagnostics or checks them against the input's.
LogicalResult translateAndReport(const input::Input &input,
                                 const TranslateOptions &options,
                                 mlir::TimingScope &timing, raw_ostream &out) {
  std::unique_ptr<mlir::MLIRContext> context = input::createContext();
  auto run = [&] {
    mlir::ScopedDiagnosticHandler filter(
        context.get(), [](mlir::Diagnostic &diagnostic) {
          return success(errorsOnly && diagnostic.getSeverity() !=
                                           mlir::DiagnosticSeverity::Error);
        });
    return translate(input, context.get(), options, timing, out);
  };
  if (verifyLevel != VerifyLevel::None) {
    SourceMgr sources;
    sources.AddNewSourceBuffer(
        MemoryBuffer::getMemBuffer(input.contents, input.name), SMLoc());
    mlir::SourceMgrDiagnosticVerifierHandler verifier(sources, context.get(),
                                                      verifyLevel);
    (void)run();
    return verifier.verify();
  }
  input::DiagnosticPrinter printer(context.get(), input);
  return run();
}

/// Gives each translation the result of the one before.
LogicalResult translateChain(const input::Input &input,
                             mlir::TimingScope &timing, raw_ostream &out) {
  std::optional<input::Input> intermediate;
  for (auto [index, translation] : enumerate(translations)) {
    TranslateOptions options = gatherOptions(translation);
    if (intermediate)
      options.module = {};
    const input::Input &current = intermediate ? *intermediate : input;
    if (index + 1 == translations.size())
      return translateAndReport(current, options, timing, out);
    std::string result;
    raw_string_ostream stream(result);
    if (failed(translateAndReport(current, options, timing, stream)))
      return failure();
    // With --verify-diagnostics, an expected error is a success without result.
    if (result.empty())
      break;
    intermediate = {(input.name + "[" + Twine(index + 1) + "]").str(),
                    translation == Translation::Serialize
                        ? input::InputKind::Binary
                        : input::InputKind::MlirText,
                    std::move(result)};
  }
  return success();
}

LogicalResult translateParts(const input::Input &input,
                             mlir::TimingScope &timing, raw_ostream &out) {
  if (!splitMarker.getNumOccurrences() ||
      input.kind == input::InputKind::Binary ||
      input.kind == input::InputKind::MlirBytecode)
    return translateChain(input, timing, out);
  auto translatePart = [&](std::unique_ptr<MemoryBuffer> text,
                           raw_ostream &partOut) {
    if (input::isBlank(text->getBuffer()))
      return success();
    Expected<input::Input> part =
        input::makeInput(text->getBufferIdentifier(), text->getBuffer().str());
    if (part)
      return translateChain(*part, timing, partOut);
    printError(text->getBufferIdentifier(), part.takeError());
    return failure();
  };
  return mlir::splitAndProcessBuffer(
      MemoryBuffer::getMemBuffer(input.contents, input.name), translatePart,
      out,
      splitMarker.empty() ? StringRef(mlir::kDefaultSplitMarker) : splitMarker,
      outputMarker);
}

ExitStatus fail(StringRef where, const Twine &message) {
  printError(where, message);
  return kFinding;
}

ExitStatus run() {
  if (translations.empty())
    return fail("", "give one of --serialize-spirv, --deserialize-spirv, "
                    "--test-spirv-roundtrip and --test-spirv-roundtrip-debug");
  if (Error error = binary::checkTargetEnv(targetEnv))
    return fail("", toString(std::move(error)));
  Expected<input::Input> input = input::readInput(inputPath);
  if (!input)
    return fail(inputPath == "-" ? "<stdin>" : inputPath.getValue(),
                toString(input.takeError()));

  mlir::DefaultTimingManager timer;
  mlir::applyDefaultTimingManagerCLOptions(timer);
  mlir::TimingScope timing = timer.getRootScope();
  std::string result;
  raw_string_ostream out(result);
  bool translated = succeeded(translateParts(*input, timing, out));
  // Tests read the parts that succeeded from a pipe; a file gets all or none.
  if (translated || outputPath == "-")
    if (Error error = writeOutput(outputPath, result))
      return fail(outputPath, toString(std::move(error)));
  return translated ? kSuccess : kFinding;
}
} // namespace

int main(int argc, char **argv) {
  mlir::registerAsmPrinterCLOptions();
  mlir::registerMLIRContextCLOptions();
  mlir::registerDefaultTimingManagerCLOptions();
  return runTool(
      argc, argv,
      {.overview =
           "Translates between MLIR's SPIR-V dialect and SPIR-V binaries.\n"
           "It takes mlir-translate's flags, including --mlir-print-debuginfo "
           "and the other --mlir-* flags.\n"
           "Exit status: 0 on success, 1 on any failure.",
       .examples =
           "  spv-translate --serialize-spirv kernel.mlir -o kernel.spv "
           "--validate\n"
           "  spv-translate --deserialize-spirv shader.spv\n"
           "  spv-translate --serialize-spirv --canonicalize kernel.mlir -o "
           "kernel.spv\n",
       .badCall = kFinding},
      run);
}
