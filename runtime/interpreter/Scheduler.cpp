//===- Scheduler.cpp - Runs the invocations of a grid together ------------===//
//
// Each invocation runs by itself until it reaches a barrier or a group op. Its
// *position* then names that instance of the op: for each frame, the iteration
// of every loop that it is in, outermost first, and then the instruction.
// Blocks are ranked so that a position only ever grows. No other invocation can
// therefore still arrive at the least position, and those that are there
// execute the op together. This is maximal reconvergence.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Machine.h"
#include "runtime/launch/Bindings.h"
#include "runtime/launch/Limits.h"

using llvm::formatv;
using spvflow::runtime::Outcome;
using spvflow::runtime::Status;

namespace spvflow::interpreter {
namespace {

constexpr const char *kDeviceName = "interpreter";

void recordPosition(Invocation &invocation) {
  std::vector<uint64_t> &position = invocation.position;
  position.clear();
  for (const Frame &frame : llvm::reverse(invocation.frames)) {
    const Function &function = *frame.function;
    position.push_back(frame.next - frame.block->instructions.data());
    position.push_back(frame.block->rank);
    for (uint32_t loop = frame.block->loop; loop != kNone;
         loop = function.loops[loop].parent) {
      position.push_back(
          invocation.cells[frame.firstCell + function.valueCells + loop].bits);
      position.push_back(function.loops[loop].firstRank);
    }
  }
  std::reverse(position.begin(), position.end());
}

/// The waiting invocation with the least position, or null if all are done.
Invocation *earliest(llvm::MutableArrayRef<Invocation> invocations) {
  Invocation *least = nullptr;
  for (Invocation &invocation : invocations)
    if (!invocation.finished() &&
        (!least || invocation.position < least->position))
      least = &invocation;
  return least;
}

uint64_t nth(uint64_t turn, uint64_t count, bool reversed) {
  return reversed ? count - 1 - turn : turn;
}

} // namespace

runtime::Extent coordinatesOf(uint64_t index, runtime::Extent extent) {
  runtime::Extent coordinates;
  for (auto [coordinate, size] : llvm::zip(coordinates, extent)) {
    coordinate = index % size;
    index /= size;
  }
  return coordinates;
}

Machine::Machine(Program &program, const runtime::InterpreterOptions &options)
    : program(program), launch(program.launch), options(options),
      size(runtime::groupSizeOf(program.signature, launch)),
      subgroupSize(program.subgroupSize ? program.subgroupSize
                                        : options.subgroupSize),
      stepsLeft(options.maxSteps), outcome{.status = Status::Computed,
                                           .device = kDeviceName,
                                           .subgroupSize = subgroupSize} {}

void Machine::runCollective(llvm::MutableArrayRef<Invocation> lanes,
                            Invocation &leader, uint32_t fullSize) {
  const Instruction &inst = leader.next();
  // A shader's subgroup barrier waits for the active invocations only.
  bool needsAll =
      inst.semantics->uniform && (inst.workgroupScope || isKernel());
  llvm::SmallVector<Step, 32> steps;
  llvm::SmallVector<const Step *, 32> active;
  steps.reserve(lanes.size());
  for (Invocation &lane : lanes) {
    bool present = !lane.finished() && lane.position == leader.position;
    if (!present && needsAll)
      return fault(
          leader, inst.op,
          formatv(
              "divergent {0}: invocation {1} of the group does not reach it",
              inst.result.type->cells ? "group operation" : "barrier",
              runtime::formatExtent(coordinatesOf(lane.index, size))));
    active.push_back(
        present ? &steps.emplace_back(*this, lane, inst, lane.frameCells())
                : nullptr);
  }
  charge(lanes.size() * leader.position.size() / 8, inst.op);
  if (inst.result.type->cells) {
    if (!inst.workgroupScope && size[0] % subgroupSize &&
        size[0] != invocations.size())
      noteCaveat(
          "a driver may form other subgroups from a group of this shape");
  } else if (inst.workgroupScope) {
    ++groupBarriers;
  } else {
    for (Invocation &lane : lanes)
      ++lane.subgroupBarriers;
  }
  inst.semantics->runGroup({active, fullSize});
  for (const Step &step : steps) {
    ++step.invocation.frames.back().next;
    step.invocation.position.clear();
  }
}

/// Runs until all of `lanes` have finished, or the earliest waits for the whole
/// workgroup. An invocation with no position is free to run.
void Machine::runSubgroup(llvm::MutableArrayRef<Invocation> lanes) {
  while (!stopped) {
    for (size_t turn = 0; turn < lanes.size(); ++turn) {
      Invocation &lane = lanes[nth(turn, lanes.size(), options.reverseOrder)];
      if (!std::exchange(lane.started, true))
        start(lane);
      if (stopped || !lane.position.empty())
        continue;
      resume(lane);
      recordPosition(lane);
    }
    Invocation *leader = stopped ? nullptr : earliest(lanes);
    if (!leader || leader->next().workgroupScope)
      return;
    runCollective(lanes, *leader, subgroupSize);
  }
}

void Machine::runWorkgroup() {
  for (Invocation &invocation : invocations)
    invocation.started = false;
  size_t subgroups = llvm::divideCeil(invocations.size(), subgroupSize);
  while (!stopped) {
    for (size_t turn = 0; turn < subgroups; ++turn)
      runSubgroup(llvm::MutableArrayRef(invocations)
                      .drop_front(nth(turn, subgroups, options.reverseOrder) *
                                  subgroupSize)
                      .take_front(subgroupSize));
    Invocation *leader = stopped ? nullptr : earliest(invocations);
    if (!leader)
      break;
    runCollective(invocations, *leader, invocations.size());
  }
  if (!stopped)
    release(groupGlobals);
}

Outcome Machine::run() {
  invocations.resize(runtime::volumeOf(size));
  for (auto [index, invocation] : llvm::enumerate(invocations))
    invocation.index = index;
  uint64_t groups = runtime::volumeOf(launch.groups);
  if (!llvm::isPowerOf2_32(subgroupSize) ||
      subgroupSize > runtime::kMaxSubgroupSize)
    stop(Status::BadLaunch, program.entry,
         formatv("the subgroup size must be a power of two up to {0}, not {1}",
                 runtime::kMaxSubgroupSize, subgroupSize));
  if (groups > stepsLeft / invocations.size())
    exhaust(program.entry);
  // Shifts every address, so that a result that holds one changes too.
  if (options.reverseOrder)
    objects.addInput({}, 0);
  for (size_t index = 0; index < program.signature.parameters.size(); ++index)
    inputs.push_back(objects.addInput(launch.inputs[index].bytes, index,
                                      launch.inputs[index].type));

  for (uint64_t turn = 0; turn < groups && !stopped; ++turn) {
    groupId =
        coordinatesOf(nth(turn, groups, options.reverseOrder), launch.groups);
    runWorkgroup();
  }
  if (stopped)
    return outcome;
  for (auto [input, pointer] : llvm::zip(launch.inputs, inputs)) {
    Object &object = *objects.objectOf(pointer);
    outcome.values.push_back(
        {input.type, input.shape, std::move(object.bytes)});
    outcome.contents.push_back(std::move(object.contents));
  }
  llvm::append_range(outcome.values,
                     llvm::drop_begin(launch.inputs, inputs.size()));
  return std::move(outcome);
}

} // namespace spvflow::interpreter

Outcome spvflow::runtime::interpret(mlir::spirv::ModuleOp module,
                                    const Launch &launch,
                                    const InterpreterOptions &options) {
  if (!launch.bindings.empty())
    return runBound(
        signatureOf(module, launch), launch, interpreter::kDeviceName,
        [&](const Launch &bound) { return interpret(module, bound, options); });
  interpreter::Program program(module, launch);
  if (llvm::Error error = program.readEntryPoint())
    return outcomeOf(std::move(error), interpreter::kDeviceName);
  if (llvm::Error error = checkLaunch(program.signature, launch))
    return outcomeOf(std::move(error), interpreter::kDeviceName);
  return interpreter::Machine(program, options).run();
}
