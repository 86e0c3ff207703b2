//===- Run.cpp - spvflow_run ----------------------------------------------===//

#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Position.h"
#include "runtime/launch/Signature.h"
#include "runtime/launch/TestCase.h"
#include "spvflow/serializer/Serialize.h"
#include "tools/spvflow-worker/Call.h"

using namespace spvflow::runtime;
using llvm::Expected;
using llvm::StringRef;

namespace spvflow::worker {
namespace {

Expected<Data> dataOf(Array &array) {
  for (const ElementInfo &element : elementTypes()) {
    if (element.name != array.type)
      continue;
    // The limit guards against a mistyped shape, not against bytes that exist.
    Expected<Data> data =
        makeData(element.type, array.shape,
                 std::max<uint64_t>(array.bytes.size(), kMaxLaunchBytes));
    if (data && data->bytes.size() != array.bytes.size())
      return makeError("{0} takes {1} bytes, not {2}", formatType(*data),
                       data->bytes.size(), array.bytes.size());
    if (data)
      data->bytes = std::move(array.bytes);
    return data;
  }
  return makeError("'{0}' is not an element type, such as i32 or f32",
                   array.type);
}

Launch readLaunch(Call &call) {
  TestCase settings;
  for (StringRef name : {"entry", "groups", "group-size", "spec"})
    for (StringRef value : call.texts(name))
      call.refuse(applyOption(settings, name, value));
  for (auto [index, array] : llvm::enumerate(call.request.arguments))
    if (Expected<Data> data = dataOf(array))
      settings.launch.inputs.push_back(std::move(*data));
    else
      call.refuse(
          makeError("input {0}: {1}", index, llvm::toString(data.takeError())));
  return std::move(settings.launch);
}

DeviceOptions readDeviceOptions(Call &call, StringRef device) {
  DeviceOptions options;
  InterpreterOptions &interpreter = options.interpreter;
  std::optional<uint64_t> subgroupSize =
      call.integer("subgroup-size", UINT32_MAX);
  interpreter.subgroupSize = subgroupSize.value_or(interpreter.subgroupSize);
  interpreter.maxSteps =
      call.integer("max-steps", UINT64_MAX).value_or(interpreter.maxSteps);
  interpreter.detectRaces = call.flag("detect-races");
  options.validate = call.flag("validate", true);
  options.timeLimit = call.timeLimit(options.timeLimit);
  options.buildFlags = call.text("build-flags").value_or("");
  call.refuse(checkDeviceName(device));
  if (!options.buildFlags.empty() && !takesBuildFlags(device))
    call.refuse(
        makeError("the option 'build-flags' is for level-zero and opencl"));
  if ((interpreter.detectRaces || subgroupSize) && device != kInterpreter)
    call.refuse(makeError("the options 'detect-races' and 'subgroup-size' are "
                          "for the interpreter"));
  return options;
}

Outcome runBinary(llvm::ArrayRef<uint32_t> words, const input::Input &input,
                  const Launch &launch, StringRef deviceName,
                  const DeviceOptions &options) {
  if (deviceName == kInterpreter)
    return makeBinaryInterpreter(options, &input)->run(words, launch);
  Expected<std::unique_ptr<Device>> device = Device::open(deviceName, options);
  if (!device)
    return {.status = Status::Unsupported,
            .message = llvm::toString(device.takeError())};
  Outcome outcome = (*device)->run(words, launch);
  std::string problem = llvm::toString((*device)->close());
  if (outcome.status == Status::Computed && !problem.empty())
    return {.status = Status::Failed,
            .message = "while shutting down, " + problem};
  return outcome;
}

spvflow_status statusOf(Status status) {
  switch (status) {
  case Status::Computed:
    return SPVFLOW_SUCCESS;
  case Status::BadLaunch:
    return SPVFLOW_BAD_CALL;
  case Status::Accepted:
  case Status::Unsupported:
    return SPVFLOW_NO_VERDICT;
  default:
    return SPVFLOW_FAILURE;
  }
}

void report(Call &call, Outcome outcome) {
  const std::string &file = call.inputs[0].name;
  call.reply.status = statusOf(outcome.status);
  for (const Warning &warning : outcome.warnings)
    call.add({{placeOf(warning.position, file), warning.message},
              Severity::Warning,
              warning.rule});
  if (!outcome.printed.empty())
    call.add(
        {{{file}, std::move(outcome.printed)}, Severity::Remark, "printed"});
  if (outcome.status != Status::Computed) {
    Finding error{{placeOf(outcome.position, file), outcome.message},
                  Severity::Error,
                  outcome.rule.empty() ? "launch" : outcome.rule};
    if (!outcome.relatedPosition.file.empty())
      error.notes.push_back(
          {placeOf(outcome.relatedPosition, file), "this op is involved too"});
    call.add(std::move(error));
  }
  for (const std::string &remark : {outcome.caveat, outcome.knownFault})
    if (!remark.empty())
      call.add({{{file}, remark}, Severity::Remark, "launch"});
  if (outcome.status != Status::Computed)
    return;
  call.reply.device = outcome.device;
  for (Data &value : outcome.values)
    call.reply.arrays.push_back({infoOf(value.type).name.str(),
                                 std::move(value.shape),
                                 std::move(value.bytes)});
}

/// NumPy's default types have 64 bits, so this mistake is an easy one.
void warnOfTypes(Call &call, Expected<Signature> signature,
                 const Launch &launch) {
  // The run itself reports a signature that cannot be read.
  if (!signature)
    return llvm::consumeError(signature.takeError());
  for (const std::string &warning : findTypeMismatches(*signature, launch))
    call.add({{{call.inputs[0].name}, warning}, Severity::Warning, "launch"});
}

} // namespace

void run(Call &call) {
  StringRef choice = call.text("module").value_or("");
  StringRef device = call.text("device").value_or(kInterpreter);
  DeviceOptions options = readDeviceOptions(call, device);
  Launch launch = readLaunch(call);
  if (!call.start())
    return;

  const input::Input &input = call.inputs[0];
  input::Contents contents;
  if (input.isMlir())
    contents = input::loadOne(input, call.context(), choice);
  if (contents.modules.empty()) {
    if (input.isMlir() && contents.binaries.empty()) {
      call.reply.status = SPVFLOW_BAD_CALL;
      return;
    }
    const input::Input &origin = input.isMlir() ? contents.binaries[0] : input;
    Expected<binary::Module> module = input::readBinary(origin);
    if (!module)
      return call.refuse(module.takeError(), origin.name);
    warnOfTypes(call, signatureOf(*module, launch), launch);
    return report(call,
                  runBinary(module->words(), origin, launch, device, options));
  }

  mlir::spirv::ModuleOp module = *contents.modules[0];
  warnOfTypes(call, signatureOf(module, launch), launch);
  binary::Words words;
  if (device == kInterpreter)
    report(call, interpret(module, launch, options.interpreter));
  else if (succeeded(spvflow::serialize(module, words)))
    report(call, runBinary(words, input, launch, device, options));
  else
    call.reply.status = SPVFLOW_FAILURE;
}

} // namespace spvflow::worker
