//===- Dispatch.cpp - One launch of the interpreter -----------------------===//
//
// The meaning of a launch is that its workgroups run one after another. Once a
// few have shown that the rest is worth it, Speculation runs the rest on
// threads, and gives up if that could make any difference.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Speculation.h"
#include "runtime/interpreter/Workgroup.h"
#include "runtime/launch/Data.h"

using llvm::formatv;
using spvflow::runtime::Outcome;
using spvflow::runtime::Status;

namespace spvflow::interpreter {

/// How often threads are tried before the launch stays on one.
constexpr unsigned kMaxSpeculations = 3;

runtime::Extent coordinatesOf(uint64_t index, runtime::Extent extent) {
  runtime::Extent coordinates;
  for (auto [coordinate, size] : llvm::zip(coordinates, extent)) {
    coordinate = index % size;
    index /= size;
  }
  return coordinates;
}

void Log::append(Log later) {
  for (auto &warning : later.warnings)
    warnings.insert(std::move(warning));
  if (later.caveat)
    caveat = later.caveat;
  print(later.printed);
}

void Log::print(llvm::StringRef text) {
  printed += text.take_front(runtime::kMaxPrintedBytes - printed.size());
}

Dispatch::Dispatch(Executable &executable)
    : executable(executable), options(executable.options),
      groupSize(runtime::groupSizeOf(executable.signature, executable.launch)),
      groupInvocations(runtime::volumeOf(groupSize)),
      groupCount(runtime::volumeOf(executable.launch.groups)),
      subgroupSize(executable.subgroupSize()),
      width(std::min(subgroupSize, groupInvocations)) {}

runtime::Extent Dispatch::groupIdOf(uint64_t turn) const {
  return coordinatesOf(options.reverseOrder ? groupCount - 1 - turn : turn,
                       executable.launch.groups);
}

void Dispatch::reportProgress(uint64_t groupsDone) const {
  if (options.observer)
    options.observer->onProgress(groupsDone, groupCount);
}

void Dispatch::createInputs() {
  const runtime::Launch &launch = executable.launch;
  objects.resize(executable.globals.size());
  for (auto [number, global] : llvm::enumerate(executable.globals)) {
    if (global.sharing != Sharing::Launch || !global.input)
      continue;
    Object &object = *(objects[number] = std::make_unique<Object>());
    object.input = *global.input;
    if (object.input < executable.signature.parameters.size()) {
      object.bytes = launch.inputs[object.input].bytes;
      object.element = launch.inputs[object.input].type;
    } else {
      object.bytes = runtime::pushConstantsOf(executable.signature, launch);
    }
    object.size = object.bytes.size();
    object.sharing = Sharing::Launch;
    object.address = pointer::toGlobal(number);
  }
}

void Dispatch::readArguments() {
  for (auto [index, slot] : llvm::enumerate(entry->parameters))
    executable.appendArgument(index, *slot.type, arguments);
}

Outcome Dispatch::collectResults() {
  Outcome outcome{.status = Status::Computed};
  for (auto [index, input] : llvm::enumerate(executable.launch.inputs)) {
    bool isParameter = index < executable.signature.parameters.size();
    Object *object =
        isParameter
            ? objects[pointer::objectOf(executable.addressOfInput(index))].get()
            : nullptr;
    if (object)
      outcome.values.push_back(
          {input.type, input.shape, std::move(object->bytes), input.isBoolean});
    else
      outcome.values.push_back(input);
    if (isParameter)
      outcome.contents.push_back(object ? std::move(object->contents)
                                        : std::vector<runtime::Content>());
  }
  return outcome;
}

void Dispatch::checkLimits(Workgroup &workgroup) const {
  mlir::Operation *op = executable.entry;
  if (!llvm::isPowerOf2_32(subgroupSize) ||
      subgroupSize > runtime::kMaxSubgroupSize)
    workgroup.stop(
        Status::BadLaunch, {}, op,
        formatv("the subgroup size must be a power of two up to {0}, not {1}",
                runtime::kMaxSubgroupSize, subgroupSize));
  for (size_t axis = 0; options.tracedInvocation && axis < 3; ++axis)
    if ((*options.tracedInvocation)[axis] / groupSize[axis] >=
        executable.launch.groups[axis])
      workgroup.stop(Status::BadLaunch, {}, op,
                     "the launch has no invocation " +
                         runtime::formatExtent(*options.tracedInvocation) +
                         " to trace");
  if (options.maxSteps && groupCount > options.maxSteps)
    workgroup.exhaustBudget(op);
  if (groupCount > runtime::kMaxInterpretedGroups)
    workgroup.stop(Status::Exhausted, rule::kLimit, op,
                   formatv("the launch is over the interpreter's limit of {0} "
                           "workgroups",
                           runtime::kMaxInterpretedGroups));
}

void Dispatch::runGroups(Workgroup &workgroup) {
  unsigned speculations = 0;
  // A speculation that fails names a workgroup to get past before the next.
  uint64_t obstacle = 0;
  for (uint64_t turn = 0; turn < groupCount && !workgroup.hasStopped();) {
    workgroup.run(turn++);
    if (workgroup.hasStopped())
      return;
    reportProgress(turn);
    if (turn <= obstacle || speculations == kMaxSpeculations ||
        !Speculation::isWorthwhile(workgroup, turn))
      continue;
    ++speculations;
    std::optional<uint64_t> failed = Speculation(workgroup, turn).run();
    if (!failed)
      return reportProgress(groupCount);
    obstacle = *failed;
  }
}

Outcome Dispatch::run() {
  Workgroup workgroup(*this, runtime::kMaxInterpreterBytes);
  checkLimits(workgroup);
  if (!workgroup.hasStopped()) {
    executable.placeInputs();
    createInputs();
    entry = &executable.functionOf(executable.entry);
    executable.decode(*entry);
    if (groupInvocations > 1 || groupCount > 1)
      executable.decodeAll(groupInvocations > 1);
    readArguments();
    runGroups(workgroup);
  }
  Outcome outcome =
      workgroup.hasStopped() ? std::move(workgroup.failure) : collectResults();
  outcome.device = kDeviceName;
  outcome.subgroupSize = subgroupSize;
  outcome.printed = std::move(workgroup.log.printed);
  if (workgroup.log.caveat)
    outcome.caveat = workgroup.log.caveat;
  for (auto &[op, warning] : workgroup.log.warnings)
    outcome.warnings.push_back(std::move(warning));
  return outcome;
}

} // namespace spvflow::interpreter
