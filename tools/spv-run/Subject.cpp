//===- Subject.cpp - A file, made ready for one device --------------------===//

#include "tools/spv-run/Subject.h"

#include "input/Sources.h"
#include "runtime/drivers/Drivers.h"
#include "spvflow/serializer/Serialize.h"
#include "support/FindingText.h"
#include "validate/Inspection.h"

namespace spvflow::tools {

ExitStatus Subject::loadMlir(const input::Input &input, llvm::StringRef choice,
                             bool needsBinary) {
  context = input::createContext();
  input::DiagnosticPrinter printer(context.get(), input);
  module = input::loadModule(input, context.get(), choice);
  if (!module)
    return kBadCall;
  return needsBinary && failed(serialize(*module, words)) ? kFinding : kSuccess;
}

ExitStatus Subject::loadBinary(const input::Input &input) {
  llvm::Expected<binary::Module> parsed = input::readBinary(input);
  if (!parsed) {
    printFinding(llvm::errs(), findingOf(parsed.takeError(), input.name));
    return kBadCall;
  }
  words.assign(parsed->words());
  return kSuccess;
}

ExitStatus Subject::prepare(const input::Input &input,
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
