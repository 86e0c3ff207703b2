//===- Workgroup.cpp - Runs workgroups, one at a time ---------------------===//
//
// Each subgroup in turn runs until it has finished or waits for the workgroup,
// as at a barrier. Then all must wait at the same dynamic instance of the same
// op, which is executed, and the next round begins.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Workgroup.h"
#include "runtime/interpreter/Races.h"
#include "runtime/interpreter/Semantics.h"

using llvm::formatv;
using mlir::Operation;
using spvflow::runtime::Status;

namespace spvflow::interpreter {

Workgroup::Workgroup(Dispatch &dispatch, uint64_t memoryLimit)
    : dispatch(dispatch),
      stepLimit(dispatch.options.maxSteps ? dispatch.options.maxSteps
                                          : runtime::kDefaultGroupSteps),
      memoryLimit(memoryLimit) {}

Workgroup::~Workgroup() = default;

void Workgroup::stop(Status status, llvm::StringRef rule, Operation *op,
                     const llvm::Twine &message, Operation *related) {
  if (std::exchange(stopped, true) || worker ||
      (hasDeferredFault && rule != rule::kDataRace))
    return;
  failure.status = status;
  failure.rule = rule;
  failure.message = message.str();
  runtime::locate(failure, positionOf(op));
  failure.relatedPosition = related ? positionOf(related) : runtime::Position();
}

void Workgroup::stopOnUndefined(uint32_t invocation, Operation *op,
                                uint32_t origin, const llvm::Twine &message) {
  if (stopped || hasDeferredFault)
    return;
  Operation *source = dispatch.executable.origin(origin);
  std::string place = formatLocation(source);
  stop(Status::Fault, rule::kUndefinedValue, op,
       message + attribution(invocation) + "; the value comes from '" +
           source->getName().getStringRef() + "'" +
           (place.empty() ? "" : " at " + place),
       source);
  if (!races)
    return;
  stopped = false;
  hasDeferredFault = true;
  races->ignoreLaterAccesses();
}

std::string Workgroup::attribution(uint32_t invocation) const {
  if (dispatch.groupInvocations == 1 && dispatch.groupCount == 1)
    return {};
  return formatv(
      " (invocation {0} of group {1})",
      runtime::formatExtent(coordinatesOf(invocation, dispatch.groupSize)),
      runtime::formatExtent(id));
}

void Workgroup::exhaustBudget(Operation *op) {
  uint64_t given = dispatch.options.maxSteps;
  stop(Status::Exhausted, rule::kBudget, op,
       formatv("the budget of {0} steps{1} is exhausted; spv-run's --max-steps "
               "sets {2}",
               given ? given : runtime::kDefaultGroupSteps,
               given ? "" : " for each workgroup",
               given ? "it" : "one for the launch"));
}

bool Workgroup::reserve(uint64_t bytes, Operation *op) {
  if (bytes > memoryLimit - memoryUsed)
    stop(Status::Exhausted, rule::kLimit, op,
         formatv("the interpreter's limit of {0} MiB of variables and values "
                 "is exhausted",
                 memoryLimit >> 20));
  else
    memoryUsed += bytes;
  return !stopped;
}

bool Workgroup::initialize(Object &object, uint32_t number, unsigned lanes) {
  const Global &global = dispatch.executable.globals[number];
  // An object keeps its memory from one use to the next.
  if (!object.variable &&
      !reserve(Object::footprint(global.size, lanes), global.variable))
    return false;
  object.variable = global.variable;
  object.sharing = global.sharing;
  object.address = pointer::toGlobal(number);
  object.reset(global.size, lanes);
  const Cell *cell = global.initializer.begin();
  if (!global.initializer.empty())
    forEachScalar(*global.type, {}, [&](ScalarPlace place) {
      for (unsigned lane = 0;
           lane < lanes && place.offset + place.type.size <= object.size;
           ++lane)
        object.write(object.indexOf(lane, place.offset), place.type.size,
                     cell->bits, !cell->undef);
      ++cell;
    });
  return charge(lanes * (global.size / 64 + global.initializer.size()),
                global.variable);
}

Object *Workgroup::sharedObject(uint32_t number) {
  bool isForLaunch =
      dispatch.executable.globals[number].sharing == Sharing::Launch;
  auto &table = isForLaunch ? dispatch.objects : objects;
  if (number < table.size() && table[number] && table[number]->address)
    return table[number].get();
  if (isForLaunch && worker) {
    abandon();
    return nullptr;
  }
  table.resize(std::max<size_t>(table.size(), number + 1));
  if (!table[number])
    table[number] = std::make_unique<Object>();
  return initialize(*table[number], number, 1) ? table[number].get() : nullptr;
}

/// Says so, and stops, unless all subgroups wait where `leader` does.
bool Workgroup::checkConverged(const Subgroup &leader) {
  for (auto [index, subgroup] : llvm::enumerate(subgroups))
    if (!subgroup || !subgroup->waitsWith(leader)) {
      leader.reportDivergence(*leader.waitingAt(),
                              index * dispatch.subgroupSize);
      return false;
    }
  return true;
}

void Workgroup::runCollective(Subgroup &leader) {
  if (!checkConverged(leader))
    return;
  const Instruction &inst = *leader.waitingAt();
  // A barrier has no result, and needs only one lane to read its operands.
  size_t count = inst.result.type->cells ? dispatch.groupInvocations : 1;
  llvm::SmallVector<Lane, 1> lanes;
  llvm::SmallVector<const Lane *, 1> positions;
  lanes.reserve(count);
  for (size_t index = 0; index < count; ++index)
    positions.push_back(&lanes.emplace_back(
        subgroups[index / dispatch.subgroupSize]->currentStep(),
        index % dispatch.subgroupSize));
  if (!charge(kStepsPerScalar * count * inst.work, inst.op))
    return;
  inst.semantics->runGroup(
      {positions, dispatch.groupInvocations, /*isWorkgroup=*/true});
  for (std::unique_ptr<Subgroup> &subgroup : subgroups)
    subgroup->finishCollective();
}

Subgroup *Workgroup::runRound(bool isFirst) {
  size_t count = subgroups.size();
  for (size_t turn = 0; turn < count && !stopped; ++turn) {
    size_t index = dispatch.options.reverseOrder ? count - 1 - turn : turn;
    std::unique_ptr<Subgroup> &subgroup = subgroups[index];
    if (isFirst) {
      subgroup = idle.empty() ? std::make_unique<Subgroup>(*this)
                              : idle.pop_back_val();
      subgroup->start(index);
    }
    subgroup->resume();
    if (!stopped && !subgroup->waitingAt())
      idle.push_back(std::move(subgroup));
  }
  for (std::unique_ptr<Subgroup> &subgroup : subgroups)
    if (subgroup && !stopped)
      return subgroup.get();
  return nullptr;
}

void Workgroup::run(uint64_t turn) {
  id = dispatch.groupIdOf(turn);
  // Leave a limit alone that another thread has set to zero.
  if (uint64_t limit = stepLimit; limit && !dispatch.options.maxSteps)
    stepLimit.compare_exchange_strong(limit,
                                      stepsUsed + runtime::kDefaultGroupSteps);
  for (std::unique_ptr<Object> &object : objects)
    if (object)
      object->address = 0;
  subgroups.resize(
      llvm::divideCeil(dispatch.groupInvocations, dispatch.subgroupSize));
  if (dispatch.options.detectRaces &&
      dispatch.groupInvocations * dispatch.groupCount > 1) {
    if (!races)
      races = std::make_unique<RaceDetector>(*this);
    races->ordering.startWorkgroup();
  }

  for (Subgroup *leader = runRound(/*isFirst=*/true); leader;
       leader = runRound(/*isFirst=*/false))
    runCollective(*leader);
  stopped |= hasDeferredFault;
}

} // namespace spvflow::interpreter
