//===- Subject.cpp - A file, made ready for one device --------------------===//

#include "tools/spv-run/Subject.h"

#include "input/Sources.h"
#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Signature.h"
#include "spvflow/serializer/Serialize.h"
#include "support/FindingText.h"
#include "validate/Inspection.h"

namespace spvflow::tools {

/// "kernels" for the object "k.mlir[@kernels]" of the file "k.mlir".
static llvm::StringRef symbolOf(const input::Input &object,
                                const input::Input &file) {
  llvm::StringRef rest = llvm::StringRef(object.name).substr(file.name.size());
  rest.consume_front("[@");
  return rest.substr(0, rest.find_first_of(" ,]"));
}

ExitStatus Subject::loadMlir(const input::Input &input, llvm::StringRef choice,
                             bool needsBinary) {
  context = input::createContext();
  input::DiagnosticPrinter printer(context.get(), input);
  input::Contents contents = input::loadOne(input, context.get(), choice);
  if (!contents.binaries.empty()) {
    const input::Input &object = contents.binaries.front();
    hostLaunches = runtime::findHostLaunches(input, symbolOf(object, input));
    return loadBinary(object);
  }
  if (contents.modules.empty())
    return kBadCall;
  module = std::move(contents.modules.front());
  hostLaunches =
      runtime::findHostLaunches(input, module->getName().value_or(""));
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

void Subject::applyHostLaunch(runtime::TestCase &testCase) {
  if (hostLaunches.empty())
    return;
  if (auto signature = signatureFor(testCase.launch))
    runtime::applyHostLaunch(testCase,
                             runtime::hostLaunchOf(*signature, hostLaunches));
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
