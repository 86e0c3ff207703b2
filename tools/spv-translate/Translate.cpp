//===- Translate.cpp - One input through one translation ------------------===//

#include "tools/spv-translate/Translate.h"

#include "spvflow/validate/Inspection.h"
#include "tools/support/Tool.h"

#include "spvflow/deserializer/Deserialize.h"

#include "llvm/Support/FileSystem.h"

using namespace mlir;

namespace spvflow::tools {
namespace {

class Translator {
public:
  Translator(const dialect::Input &input, MLIRContext *context,
             const TranslateOptions &options, TimingScope &timing)
      : input(input), context(context), options(options), timing(timing),
        file(FileLineColLoc::get(context, input.name, 0, 0)) {}

  FailureOr<binary::Words> serializeInput();
  FailureOr<binary::Words> readBinary();
  LogicalResult printAsMlir(ArrayRef<uint32_t> words, MLIRContext *target,
                            raw_ostream &out);

private:
  FailureOr<binary::Module> report(llvm::Expected<binary::Module> module);
  LogicalResult validateBinary(const binary::Module &module,
                               const SourceMap &map);
  LogicalResult saveCopy(ArrayRef<uint32_t> words);

  const dialect::Input &input;
  MLIRContext *context;
  const TranslateOptions &options;
  TimingScope &timing;
  Location file;
};

LogicalResult Translator::validateBinary(const binary::Module &module,
                                         const SourceMap &map) {
  TimingScope scope = timing.nest("Validate");
  validate::Inspection inspection(module, input.name);
  inspection.setLocations(map.instructions);
  if (input.kind == dialect::InputKind::Assembly)
    inspection.setAssembly(input.contents);
  return inspection.runAndEmit(context, *options.validation);
}

FailureOr<binary::Module>
Translator::report(llvm::Expected<binary::Module> module) {
  if (module)
    return std::move(*module);
  validate::Finding::of(module.takeError(), input.name).emit(context);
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

FailureOr<binary::Words> Translator::serializeInput() {
  TimingScope scope = timing.nest("Parse");
  OwningOpRef<spirv::ModuleOp> module =
      dialect::loadModule(input, context, options.module);
  if (!module)
    return failure();
  scope = timing.nest("Serialize");
  SourceMap map;
  SerializationOptions serialization = options.serialization;
  serialization.sourceMap = options.validation ? &map : nullptr;
  serialization.emitDebugInfo |=
      options.translation == Translation::RoundTripDebug;
  binary::Words words;
  if (failed(serialize(*module, words, serialization)))
    return failure();
  scope.stop();
  if (options.validation) {
    FailureOr<binary::Module> parsed = report(binary::Module::parse(words));
    if (failed(parsed) || failed(validateBinary(*parsed, map)))
      return failure();
  }
  if (failed(saveCopy(words)))
    return failure();
  return words;
}

FailureOr<binary::Words> Translator::readBinary() {
  if (input.isMlir())
    return emitError(file, "expected a SPIR-V binary or assembly, but this is "
                           "neither; MLIR takes --serialize-spirv");
  FailureOr<binary::Module> module = report(validate::readBinary(input));
  if (failed(module) ||
      (options.validation && failed(validateBinary(*module, {}))))
    return failure();
  return binary::Words(module->words());
}

LogicalResult Translator::printAsMlir([[maybe_unused]] ArrayRef<uint32_t> words,
                                      [[maybe_unused]] MLIRContext *target,
                                      [[maybe_unused]] raw_ostream &out) {
  TimingScope scope = timing.nest("Deserialize");
  OwningOpRef<spirv::ModuleOp> module = deserialize(
      words, target,
      {.enableControlFlowStructurization = options.structuredRegions,
       .stockOnly = options.stockOnly,
       .sourceName = input.name});
  if (!module)
    return failure();
  scope = timing.nest("Print");
  module->print(out);
  return success();
}

} // namespace

LogicalResult translate(const dialect::Input &input, MLIRContext *context,
                        const TranslateOptions &options, TimingScope &timing,
                        raw_ostream &out) {
  Translator translator(input, context, options, timing);
  bool fromBinary = options.translation == Translation::Deserialize;
  FailureOr<binary::Words> words =
      fromBinary ? translator.readBinary() : translator.serializeInput();
  if (failed(words))
    return failure();
  if (fromBinary)
    return translator.printAsMlir(*words, context, out);
  if (options.translation == Translation::Serialize) {
    out << binary::bytesOf(*words);
    return success();
  }
  // The source's context already has its structs, and a name is bound once.
  std::unique_ptr<MLIRContext> fresh = dialect::createContext();
  ScopedDiagnosticHandler forward(fresh.get(), [&](Diagnostic &diagnostic) {
    context->getDiagEngine().emit(std::move(diagnostic));
  });
  return translator.printAsMlir(*words, fresh.get(), out);
}

} // namespace spvflow::tools
