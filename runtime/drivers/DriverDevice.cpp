//===- DriverDevice.cpp - A Device that hands launches to a runner --------===//

#include "runtime/drivers/DebugPrintf.h"
#include "runtime/drivers/KnownFaults.h"
#include "runtime/drivers/Probe.h"
#include "runtime/drivers/Requirements.h"
#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Bindings.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Signature.h"

#include "llvm/ADT/StringExtras.h"

#include <spirv/unified1/OpenCL.std.h>

using llvm::Error;
using llvm::Expected;
using llvm::formatv;

namespace spvflow::runtime {
namespace {

bool isProgramScopeVariable(const binary::Instruction &inst) {
  return inst.opcode() == spv::Op::OpVariable &&
         spv::StorageClass{inst[3]} == spv::StorageClass::CrossWorkgroup;
}

bool callsPrintf(const binary::Module &module) {
  return llvm::any_of(
      module.instructions(), [&](const binary::Instruction &inst) {
        const binary::Instruction *set = inst.opcode() == spv::Op::OpExtInst
                                             ? module.definition(inst[3])
                                             : nullptr;
        return set && inst[4] == OpenCLLIB::Printf &&
               set->stringAt(2) == "OpenCL.std";
      });
}

runner::Request makeRequest(const binary::Module &module,
                            const Signature &signature, const Launch &launch) {
  runner::Request request{.groups = launch.groups,
                          .pushConstants = pushConstantsOf(signature, launch)};
  runner::Program &program = request.program;
  program = {.words = module.words().vec(),
             .entry = signature.entry,
             .pushConstantBytes =
                 static_cast<uint32_t>(request.pushConstants.size()),
             .workgroupBytes = signature.workgroupBytes,
             .groupSize = groupSizeOf(signature, launch),
             .hasProgramScopeVariables =
                 llvm::any_of(module.instructions(), isProgramScopeVariable)};
  for (auto [parameter, input] :
       llvm::zip(signature.parameters, launch.inputs)) {
    // A null pointer is a value without bytes.
    bool isNull = isNullPointer(input);
    program.parameters.push_back(
        {isNull ? ParameterKind::Value : parameter.kind, parameter.set,
         parameter.binding});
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

/// Why the launch's subgroups may not be the interpreter's, which are runs of
/// consecutive invocations; else empty. Drivers form just those from rows that
/// are whole subgroups, and from a single row.
std::string describeSubgroupFreedom(const binary::Module &module,
                                    Extent groupSize, uint32_t subgroupSize) {
  if (subgroupSize &&
      (groupSize[0] % subgroupSize == 0 || groupSize[0] == volumeOf(groupSize)))
    return {};
  if (!observesSubgroups(module))
    return {};
  return subgroupSize ? "a driver may divide a workgroup of this shape into "
                        "subgroups differently"
                      : "the driver does not report its subgroup size";
}

/// What a driver's own `log` of a failure says that it lacks.
std::vector<std::string> findMissingInLog(const binary::Module &module,
                                          llvm::StringRef log) {
  std::vector<std::string> missing;
  // Intel's GPU compiler accepts any declaration, and objects to the use.
  llvm::StringRef rest =
      log.split("does not support the following opcode: ").second;
  if (uint16_t opcode = 0; !rest.consumeInteger(10, opcode))
    missing.push_back("the instruction " + binary::opcodeName(spv::Op{opcode}));
  for (llvm::StringRef name : deviceLibraryImports(module))
    if (log.contains(name))
      missing.push_back(formatv("the function {0} (it belongs to the SYCL "
                                "device library; link that into the module)",
                                name));
  return missing;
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
    if (Error error =
            checkRequirements(module, signature.entry, device.info, isVulkan()))
      return error;
    return checkValid(module.words(), options,
                      isVulkan() ? &device.info : nullptr);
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
    request.program.buildFlags = options.buildFlags;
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
      executes = hasProbeResult(*reply);
    }
    if (executes.value_or(true))
      return Error::success();
    return llvm::make_error<LaunchError>(
        Status::Accepted, "the driver built and launched the kernel, but this "
                          "device executes nothing");
  }

  /// Whether the driver builds a trivial kernel with this declaration.
  bool accepts(uint32_t version, llvm::ArrayRef<uint32_t> declaration) {
    runner::Request probe = probeRequest(version, declaration);
    auto [entry, isNew] = acceptedProbes.try_emplace(probe.program.words);
    if (isNew)
      entry->second = !llvm::errorToBool(exchange(probe).takeError());
    return entry->second;
  }

  /// The capabilities and extensions of a kernel that the compiler rejects.
  std::vector<std::string> findRejected(const binary::Module &module) {
    std::vector<std::string> rejected;
    if (isVulkan() || !accepts(module.version(), {}))
      return rejected;
    for (const binary::Instruction &inst : module.instructions())
      if (isDeclaration(inst) && !accepts(module.version(), inst.words()))
        rejected.push_back(describeDeclaration(inst));
    return rejected;
  }

  /// Finds out whether a launch has failed for something that the driver lacks.
  Outcome explainFailure(Error error, const binary::Module &module) {
    Outcome outcome = outcomeOf(std::move(error), description());
    if (outcome.status != Status::Failed)
      return outcome;
    std::vector<std::string> missing =
        findMissingInLog(module, outcome.message);
    if (missing.empty())
      missing = findRejected(module);
    if (missing.empty()) {
      outcome.knownFault =
          describeKnownFaults(device.info.driver, module, Symptom::Failure);
    } else {
      outcome.status = Status::Unsupported;
      outcome.message = "the driver lacks " + llvm::join(missing, " and ");
    }
    return outcome;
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
      return explainFailure(reply.takeError(), *module);
    std::string printed = callsPrintf(*module) ? process->output() : "";
    if (Error error = checkExecutes())
      return error;
    Outcome outcome{.status = Status::Computed,
                    .device = description(),
                    .values = launch.inputs,
                    .subgroupSize = reply->subgroupSize,
                    .printed = std::move(printed)};
    if (isVulkan() && callsDebugPrintf(*module))
      if (Error error =
              collectDebugPrintf(device, options, *module,
                                 makeRequest(*module, *signature, launch))
                  .moveInto(outcome.printed))
        outcome.warnings.push_back(
            {"printf", "the text of DebugPrintf is not shown; " +
                           llvm::toString(std::move(error))});
    outcome.caveat = describeSubgroupFreedom(
        *module, groupSizeOf(*signature, launch), reply->subgroupSize);
    outcome.knownFault =
        describeKnownFaults(device.info.driver, *module, Symptom::WrongResult);
    for (auto [value, bytes] : llvm::zip(outcome.values, reply->arguments))
      if (!isNullPointer(value))
        value.bytes = std::move(bytes);
    return outcome;
  }

  DriverDevice device;
  std::unique_ptr<RunnerProcess> process;
  DeviceOptions options;
  std::optional<bool> executes;
  std::map<std::vector<uint32_t>, bool> acceptedProbes;
};

} // namespace

std::unique_ptr<Device> makeDriverDevice(OpenDriver driver,
                                         const DeviceOptions &options) {
  return std::make_unique<DeviceWithDriver>(std::move(driver), options);
}

} // namespace spvflow::runtime
