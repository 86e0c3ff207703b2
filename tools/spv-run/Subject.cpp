//===- Subject.cpp - A file, made ready for one device --------------------===//

#include "tools/spv-run/Subject.h"

#include "spvflow/binary/Module.h"
#include "spvflow/runtime/Drivers.h"
#include "spvflow/serializer/Serialize.h"
#include "spvflow/validate/SpirvTools.h"

#include "llvm/Support/SourceMgr.h"

namespace spvflow::tools {

ExitStatus Subject::loadMlir(const dialect::Input &input,
                             llvm::StringRef choice, bool needsBinary) {
  context = dialect::createContext();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(input.contents, input.name), {});
  mlir::SourceMgrDiagnosticHandler handler(sources, context.get());
  module = dialect::loadModule(input, context.get(), choice);
  if (!module)
    return kBadCall;
  return needsBinary && failed(serialize(*module, words)) ? kFinding : kSuccess;
}

ExitStatus Subject::loadBinary(const dialect::Input &input) {
  auto parse = [&]() -> llvm::Expected<binary::Module> {
    if (input.kind == dialect::InputKind::Binary)
      return binary::Module::parseBytes(input.contents);
    auto assembled = validate::assemble(input.contents);
    return assembled ? binary::Module::parse(*assembled)
                     : assembled.takeError();
  };
  llvm::Expected<binary::Module> parsed = parse();
  if (!parsed) {
    printError(input.name, parsed.takeError());
    return kBadCall;
  }
  words.assign(parsed->words());
  return kSuccess;
}

ExitStatus Subject::prepare(const dialect::Input &input,
                            llvm::StringRef moduleChoice,
                            llvm::StringRef deviceName,
                            const runtime::DeviceOptions &options) {
  interpreterOptions = options.interpreter;
  bool needsDevice = !input.isMlir() || deviceName != runtime::kInterpreter;
  ExitStatus status = input.isMlir()
                          ? loadMlir(input, moduleChoice, needsDevice)
                          : loadBinary(input);
  if (status != kSuccess || !needsDevice)
    return status;
  if (llvm::Error error =
          runtime::Device::open(deviceName, options).moveInto(device)) {
    printError({}, std::move(error));
    return kNoVerdict;
  }
  return kSuccess;
}

runtime::Outcome Subject::run(const runtime::Launch &launch) {
  return device ? device->run(words, launch)
                : runtime::interpret(*module, launch, interpreterOptions);
}

} // namespace spvflow::tools
