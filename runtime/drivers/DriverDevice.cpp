//===- DriverDevice.cpp - A Device that hands launches to a runner --------===//

#include "binary/Module.h"
#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Bindings.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Signature.h"

using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace spvflow::runtime {
namespace {

constexpr uint8_t kProbeMark = 0x5a;

/// A launch of `kernel void p(global int *out) { *out = kProbeMark; }`.
runner::Request probeRequest() {
  using enum spv::Op;
  enum : uint32_t { Void = 1, Int, Pointer, Type, Mark, Main, Out, Entry, End };
  auto word = [](auto enumerant) { return static_cast<uint32_t>(enumerant); };
  binary::Words words = {spv::MagicNumber, binary::versionWord(0), 0, End, 0};
  auto add = [&](spv::Op opcode, llvm::ArrayRef<uint32_t> operands) {
    binary::appendInstruction(words, opcode, operands);
  };
  add(OpCapability, word(spv::Capability::Addresses));
  add(OpCapability, word(spv::Capability::Kernel));
  add(OpMemoryModel,
      {word(spv::AddressingModel::Physical64), word(spv::MemoryModel::OpenCL)});
  add(OpEntryPoint, {word(spv::ExecutionModel::Kernel), Main, 'p'});
  add(OpTypeVoid, Void);
  add(OpTypeInt, {Int, 32, 0});
  add(OpTypePointer, {Pointer, word(spv::StorageClass::CrossWorkgroup), Int});
  add(OpTypeFunction, {Type, Void, Pointer});
  add(OpConstant, {Int, Mark, kProbeMark});
  add(OpFunction, {Void, Main, 0, Type});
  add(OpFunctionParameter, {Pointer, Out});
  add(OpLabel, Entry);
  add(OpStore, {Out, Mark});
  add(OpReturn, {});
  add(OpFunctionEnd, {});
  return {.program = {.words = {words.begin(), words.end()},
                      .entry = "p",
                      .parameters = {{ParameterKind::Buffer}}},
          .arguments = {runner::Bytes(4)}};
}

std::vector<runner::Capability> capabilitiesOf(const binary::Module &module) {
  const binary::EnumKind &kind = *binary::findEnumKind("Capability");
  std::vector<runner::Capability> capabilities;
  for (const binary::Instruction &inst : module.instructions())
    if (inst.opcode() == spv::Op::OpCapability) {
      const binary::Enumerant *known = kind.find(inst[1]);
      capabilities.push_back(
          {inst[1], known ? known->name.str() : std::to_string(inst[1])});
    }
  return capabilities;
}

runner::Request makeRequest(const binary::Module &module,
                            const Signature &signature, const Launch &launch) {
  runner::Request request{.groups = launch.groups,
                          .pushConstants = pushConstantsOf(signature, launch)};
  runner::Program &program = request.program;
  program = {.words = module.words().vec(),
             .entry = signature.entry,
             .capabilities = capabilitiesOf(module),
             .pushConstantBytes =
                 static_cast<uint32_t>(request.pushConstants.size()),
             .workgroupBytes = signature.workgroupBytes,
             .groupSize = groupSizeOf(signature, launch)};
  for (auto [parameter, input] :
       llvm::zip(signature.parameters, launch.inputs)) {
    program.parameters.push_back(
        {parameter.kind, parameter.set, parameter.binding});
    request.arguments.push_back(input.bytes);
  }
  for (const auto &[id, value] : launch.specConstants) {
    // Vulkan's Booleans take four bytes.
    bool widen = !signature.isKernel && signature.booleanSpecIds.contains(id);
    program.specConstants.push_back(
        {id, widen ? 4 : infoOf(value.type).bytes, elementAt(value, 0)});
  }
  return request;
}

class DeviceWithDriver final : public Device {
public:
  DeviceWithDriver(OpenDriver driver, DeviceOptions options)
      : device(std::move(driver.device)), process(std::move(driver.process)),
        options(std::move(options)) {}

  std::string description() const override {
    return device.setup.api + ": " + device.info.name;
  }

  Outcome run(llvm::ArrayRef<uint32_t> binary, const Launch &launch) override {
    Expected<Outcome> outcome = tryRun(binary, launch);
    return outcome ? std::move(*outcome)
                   : outcomeOf(outcome.takeError(), description());
  }

  Error close() override {
    return process ? std::exchange(process, nullptr)->finish()
                   : Error::success();
  }

private:
  bool isVulkan() const { return device.setup.api == "vulkan"; }

  Error checkModule(const binary::Module &module, const Signature &signature) {
    if (signature.isKernel == isVulkan())
      return unsupported(signature.isKernel
                             ? "a Kernel module needs level-zero or opencl"
                             : "a Shader module needs vulkan");
    if (int minor = module.version() >> 8 & 0xff;
        minor > device.info.newestMinor)
      return unsupported(formatv("the module is SPIR-V 1.{0}, but the device "
                                 "takes {1}; lower the version that the module "
                                 "requires",
                                 minor, describeVersions(device.info)));
    return checkValid(module.words(), options, isVulkan());
  }

  Expected<runner::Reply> exchange(runner::Request request) {
    if (!process) {
      runner::Greeting greeting;
      auto started = RunnerProcess::start(device.setup, options, greeting);
      if (!started)
        return started.takeError();
      if (device.index >= greeting.devices.size() ||
          greeting.devices[device.index].name != device.info.name)
        return unsupported("the device is gone");
      process = std::move(*started);
    }
    request.device = device.index;
    request.timeLimit = options.timeLimit;
    Expected<runner::Reply> reply = process->exchange(request);
    // After a failure, nothing is known of the driver's state.
    if (!reply || reply->status == Status::Failed ||
        reply->status == Status::Exhausted)
      process.reset();
    if (reply && reply->status != Status::Computed)
      return llvm::make_error<LaunchError>(reply->status, reply->message);
    return reply;
  }

  /// Intel's driver has modes in which every call succeeds and nothing runs.
  /// Only a kernel with a known result tells them from the real thing.
  Error checkExecutes() {
    if (!executes && !isVulkan()) {
      Expected<runner::Reply> reply = exchange(probeRequest());
      if (!reply)
        return reply.takeError();
      executes = reply->arguments ==
                 std::vector<runner::Bytes>(1, {kProbeMark, 0, 0, 0});
    }
    if (executes.value_or(true))
      return Error::success();
    return llvm::make_error<LaunchError>(
        Status::Accepted, "the driver built and launched the kernel, but this "
                          "device executes nothing");
  }

  Expected<Outcome> tryRun(llvm::ArrayRef<uint32_t> words,
                           const Launch &launch) {
    Expected<binary::Module> module = binary::Module::parse(words);
    if (!module)
      return llvm::make_error<LaunchError>(Status::Invalid,
                                           llvm::toString(module.takeError()));
    Expected<Signature> signature = signatureOf(*module, launch);
    if (!signature)
      return signature.takeError();
    if (!launch.bindings.empty())
      return runBound(*signature, launch, description(),
                      [&](const Launch &bound) { return run(words, bound); });
    if (Error error = checkModule(*module, *signature))
      return error;
    if (Error error = checkLaunch(*signature, launch))
      return error;
    Expected<runner::Reply> reply =
        exchange(makeRequest(*module, *signature, launch));
    if (!reply)
      return reply.takeError();
    if (Error error = checkExecutes())
      return error;
    Outcome outcome{.status = Status::Computed,
                    .device = description(),
                    .values = launch.inputs,
                    .subgroupSize = reply->subgroupSize};
    for (auto [value, bytes] : llvm::zip(outcome.values, reply->arguments))
      value.bytes = std::move(bytes);
    return outcome;
  }

  DriverDevice device;
  std::unique_ptr<RunnerProcess> process;
  DeviceOptions options;
  std::optional<bool> executes;
};

} // namespace

std::unique_ptr<Device> makeDriverDevice(OpenDriver driver,
                                         const DeviceOptions &options) {
  return std::make_unique<DeviceWithDriver>(std::move(driver), options);
}

} // namespace spvflow::runtime
