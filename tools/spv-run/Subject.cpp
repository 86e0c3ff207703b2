//===- Subject.cpp - A file, made ready for one device --------------------===//

#include "tools/spv-run/Subject.h"

#include "input/Sources.h"
#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Signature.h"
#include "spvflow/serializer/Serialize.h"
#include "support/FindingText.h"
#include "validate/Inspection.h"

namespace spvflow::tools {

ExitStatus Subject::loadMlir(const input::Input &input, llvm::StringRef choice,
                             bool needsBinary) {
  context = input::createContext();
  input::DiagnosticPrinter printer(context.get(), input);
  input::Contents contents = input::loadOne(input, context.get(), choice);
  if (!contents.binaries.empty())
    return loadBinary(contents.binaries.front());
  if (contents.modules.empty())
    return kBadCall;
  module = std::move(contents.modules.front());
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
  bool needsDriver = deviceName != runtime::kInterpreter;
  ExitStatus status = input.isMlir()
                          ? loadMlir(input, moduleChoice, needsDriver)
                          : loadBinary(input);
  if (status != kSuccess || (module && !needsDriver))
    return status;
  if (!needsDriver) {
    device = runtime::makeBinaryInterpreter(options, &input);
  } else if (llvm::Error error =
                 runtime::Device::open(deviceName, options).moveInto(device)) {
    printError({}, std::move(error));
    return kNoVerdict;
  }
  return kSuccess;
}

std::optional<runtime::Signature>
Subject::signatureFor(const runtime::Launch &launch) {
  auto parsed = llvm::expectedToOptional(binary::Module::parse(words));
  if (!parsed && !module)
    return std::nullopt;
  return llvm::expectedToOptional(parsed
                                      ? runtime::signatureOf(*parsed, launch)
                                      : runtime::signatureOf(*module, launch));
}

std::vector<std::string> Subject::findWarnings(const runtime::Launch &launch) {
  std::optional<runtime::Signature> signature = signatureFor(launch);
  return signature ? runtime::findTypeMismatches(*signature, launch)
                   : std::vector<std::string>();
}

runtime::Outcome Subject::run(const runtime::Launch &launch) {
  return device ? device->run(words, launch)
                : runtime::interpret(*module, launch, interpreterOptions);
}

std::optional<std::string>
Subject::findUnmet(const runtime::TestCase &testCase,
                   const runtime::Outcome &outcome) const {
  return outcome.device == runtime::kInterpreter
             ? runtime::findUnmet(testCase, outcome.values)
             : runtime::findUnmetByDriver(words, testCase, outcome);
}

} // namespace spvflow::tools
