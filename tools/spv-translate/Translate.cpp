//===- Translate.cpp - One input through one translation ------------------===//

#include "tools/spv-translate/Translate.h"

#include "dialect/DebugInfo.h"
#include "dialect/Workarounds.h"
#include "input/Print.h"
#include "tools/support/Tool.h"
#include "validate/prover/Prove.h"
#include "validate/roundtrip/Losses.h"
#include "validate/roundtrip/Reread.h"

#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace spvflow::tools {
namespace {

class Translator {
public:
  Translator(const input::Input &input, MLIRContext *context,
             const TranslateOptions &options, TimingScope &timing)
      : input(input), context(context), options(options), timing(timing),
        file(FileLineColLoc::get(context, input.name, 0, 0)) {}

  LogicalResult fromMlir(raw_ostream &out);
  LogicalResult fromBinary(raw_ostream &out);

private:
  FailureOr<binary::Module> report(llvm::Expected<binary::Module> module);
  LogicalResult validateBinary(validate::Inspection &inspection);
  LogicalResult prove(spirv::ModuleOp module,
                      const validate::Inspection &inspection,
                      bool isDeserialized);
  LogicalResult printAsMlir(const validate::Inspection &inspection,
                            MLIRContext *target, raw_ostream &out);
  LogicalResult printInNewContext(const validate::Inspection &inspection,
                                  raw_ostream &out);
  LogicalResult saveCopy(ArrayRef<uint32_t> words);
  void canonicalizeIfAsked(spirv::ModuleOp module);
  void noteDebugInfoLeftOut(const binary::Module &module);
  SerializationOptions serializationFor(spirv::ModuleOp module);

  const input::Input &input;
  MLIRContext *context;
  const TranslateOptions &options;
  TimingScope &timing;
  Location file;
};

LogicalResult Translator::validateBinary(validate::Inspection &inspection) {
  if (!options.validation)
    return success();
  TimingScope scope = timing.nest("Validate");
  return inspection.runAndEmit(context, *options.validation);
}

/// Fails on a refutation; no verdict is only a warning.
LogicalResult Translator::prove(spirv::ModuleOp module,
                                const validate::Inspection &inspection,
                                bool isDeserialized) {
  if (!options.validation)
    return success();
  TimingScope scope = timing.nest("Prove");
  validate::Proof proof = validate::prove(
      module, inspection, {isDeserialized, {input.name, input.contents}});
  if (proof.verdict != validate::Proof::Proved)
    dialect::emit(proof.finding, context);
  return failure(proof.verdict == validate::Proof::Refuted);
}

FailureOr<binary::Module>
Translator::report(llvm::Expected<binary::Module> module) {
  if (module)
    return std::move(*module);
  dialect::emit(findingOf(module.takeError(), input.name), context);
  return failure();
}

LogicalResult Translator::saveCopy(ArrayRef<uint32_t> words) {
  if (options.copyPrefix.empty())
    return success();
  SmallString<256> path;
  do {
    llvm::sys::fs::createUniquePath("%%%%%%.spv", path, /*MakeAbsolute=*/false);
    path.insert(path.begin(), options.copyPrefix.begin(),
                options.copyPrefix.end());
  } while (llvm::sys::fs::exists(path));
  if (llvm::Error error = writeOutput(path, binary::bytesOf(words)))
    return emitError(FileLineColLoc::get(context, path, 0, 0),
                     toString(std::move(error)));
  return success();
}

void Translator::canonicalizeIfAsked(spirv::ModuleOp module) {
  if (!options.canonicalization)
    return;
  TimingScope scope = timing.nest("Canonicalize");
  canonicalize(module, *options.canonicalization);
}

LogicalResult Translator::printAsMlir(const validate::Inspection &inspection,
                                      MLIRContext *target, raw_ostream &out) {
  bool withLocations = options.printsLocations && !options.stripDebug;
  TimingScope scope = timing.nest("Deserialize");
  OwningOpRef<spirv::ModuleOp> module = validate::deserializeInspected(
      inspection, target,
      [&](const Finding &finding) { dialect::emit(finding, target); },
      {.enableControlFlowStructurization = options.structuredRegions,
       .stockOnly = options.stockOnly,
       .keepNames = !options.stripDebug,
       .keepDebugInfo = withLocations});
  scope.stop();
  if (!module || failed(prove(*module, inspection, /*isDeserialized=*/true)))
    return failure();
  if (options.translation == Translation::Deserialize)
    canonicalizeIfAsked(*module);
  scope = timing.nest("Print");
  out << input::printModule(*module, withLocations);
  dialect::eraseFromInside(module.release());
  return success();
}

void Translator::noteDebugInfoLeftOut(const binary::Module &module) {
  if (options.stripDebug || (options.printsLocations && !options.stockOnly))
    return;
  validate::DebugContents contents(module);
  // Even stock MLIR has locations for these.
  if (options.printsLocations)
    llvm::erase_if(contents.counts,
                   [](const auto &each) { return each.first == "OpLine"; });
  if (!contents.isEmpty())
    emitRemark(file) << "debug instructions are left out: "
                     << contents.describe()
                     << (options.stockOnly
                             ? "; --stock-only cannot represent them"
                             : "; --mlir-print-debuginfo keeps them");
}

LogicalResult Translator::fromBinary(raw_ostream &out) {
  input::Contents contents;
  // Bytecode holds the name of an op without its dialect's.
  if (input.isMlir() && StringRef(input.contents).contains("binary")) {
    contents = input::loadOne(input, context, options.module);
    if (contents.modules.empty() && contents.binaries.empty())
      return failure();
  }
  if (input.isMlir() && contents.binaries.empty())
    return emitError(file, "expected a SPIR-V binary or assembly, but this is "
                           "neither; for MLIR, use --serialize-spirv");
  FailureOr<binary::Module> module = report(
      input::readBinary(input.isMlir() ? contents.binaries.front() : input));
  if (failed(module))
    return failure();
  validate::Inspection inspection(*module, input.name);
  if (input.kind == input::InputKind::Assembly)
    inspection.setAssembly(input.contents);
  if (failed(validateBinary(inspection)) ||
      failed(printAsMlir(inspection, context, out)))
    return failure();
  noteDebugInfoLeftOut(*module);
  return success();
}

SerializationOptions Translator::serializationFor(spirv::ModuleOp module) {
  SerializationOptions chosen = options.serialization;
  chosen.emitDebugInfo |= options.translation == Translation::RoundTripDebug;
  if (options.stripDebug)
    chosen.emitSymbolName = chosen.emitDebugInfo = false;
  else if (!chosen.emitDebugInfo && dialect::hasDebugInfo(module))
    emitRemark(file,
               "the module's debug instructions are left out; -g writes them");
  return chosen;
}

LogicalResult Translator::fromMlir(raw_ostream &out) {
  TimingScope scope = timing.nest("Parse");
  OwningOpRef<spirv::ModuleOp> source =
      input::loadModule(input, context, options.module);
  if (!source)
    return failure();

  scope.stop();
  canonicalizeIfAsked(*source);

  scope = timing.nest("Serialize");
  bool endsInBinary = options.translation == Translation::Serialize;
  bool isInspected = options.validation || !endsInBinary;
  SourceMap map;
  SerializationOptions serialization = serializationFor(*source);
  serialization.sourceMap = isInspected ? &map : nullptr;
  binary::Words words;
  if (failed(serialize(*source, words, serialization)))
    return failure();
  scope.stop();

  if (isInspected) {
    FailureOr<binary::Module> module = report(binary::Module::parse(words));
    if (failed(module))
      return failure();
    validate::Inspection inspection(*module, input.name);
    inspection.setLocations(map.instructions);
    if (failed(validateBinary(inspection)) ||
        failed(prove(*source, inspection, /*isDeserialized=*/false)) ||
        (!endsInBinary && failed(printInNewContext(inspection, out))))
      return failure();
  }
  if (endsInBinary)
    out << binary::bytesOf(words);
  dialect::eraseFromInside(source.release());
  return saveCopy(words);
}

/// The source's context has its structs already, and a name is bound only once.
LogicalResult
Translator::printInNewContext(const validate::Inspection &inspection,
                              raw_ostream &out) {
  std::unique_ptr<MLIRContext> fresh = input::createContext();
  ScopedDiagnosticHandler forward(fresh.get(), [&](Diagnostic &diagnostic) {
    context->getDiagEngine().emit(std::move(diagnostic));
  });
  return printAsMlir(inspection, fresh.get(), out);
}

} // namespace

LogicalResult translate(const input::Input &input, MLIRContext *context,
                        const TranslateOptions &options, TimingScope &timing,
                        raw_ostream &out) {
  Translator translator(input, context, options, timing);
  return options.translation == Translation::Deserialize
             ? translator.fromBinary(out)
             : translator.fromMlir(out);
}

} // namespace spvflow::tools
