//===- Subject.cpp - A file, made ready for one device --------------------===//

#include "tools/spv-run/Subject.h"

#include "spvflow/runtime/Drivers.h"
#include "spvflow/serializer/Serialize.h"
#include "spvflow/validate/FindingText.h"
#include "spvflow/validate/Inspection.h"

namespace spvflow::tools {

ExitStatus Subject::loadMlir(const dialect::Input &input,
                             llvm::StringRef choice, bool needsBinary) {
  context = dialect::createContext();
  validate::DiagnosticPrinter printer(context.get(), input);
  module = dialect::loadModule(input, context.get(), choice);
  if (!module)
    return kBadCall;
  return needsBinary && failed(serialize(*module, words)) ? kFinding : kSuccess;
}

ExitStatus Subject::loadBinary(const dialect::Input &input) {
  llvm::Expected<binary::Module> parsed = validate::readBinary(input);
  if (!parsed) {
    validate::printFinding(
        llvm::errs(), validate::Finding::of(parsed.takeError(), input.name));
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
  if (deviceName == runtime::kInterpreter) {
    device = runtime::makeBinaryInterpreter(options, &input);
  } else if (llvm::Error error =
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
