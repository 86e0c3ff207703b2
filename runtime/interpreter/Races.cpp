//===- Races.cpp - Finds accesses that nothing orders ---------------------===//
//
// Only the last store to each place is remembered, so a load that comes before
// a racing store shows only when the invocations run in the other order.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Machine.h"

namespace spvflow::interpreter {

void Machine::checkOrdered(const Step &step, const LastStore &last) {
  uint32_t own = step.invocation.index;
  bool isOrdered =
      last.group == groupId &&
      (last.invocation == own || last.groupBarriers != groupBarriers ||
       (last.invocation / subgroupSize == own / subgroupSize &&
        last.subgroupBarriers != step.invocation.subgroupBarriers));
  if (!isOrdered)
    step.fault(llvm::formatv(
        "data race with a store by invocation {0} of group {1}",
        runtime::formatExtent(coordinatesOf(last.invocation, size)),
        runtime::formatExtent(last.group)));
}

void Machine::noteStore(const Step &step, Cell pointer, bool mayRace) {
  constexpr uint64_t kEntryBytes = 4 * sizeof(*lastStores.begin());
  if (!options.detectRaces)
    return;
  auto [entry, isNew] = lastStores.try_emplace(pointer.bits);
  if (!isNew && mayRace)
    checkOrdered(step, entry->second);
  entry->second = {groupId, step.invocation.index, groupBarriers,
                   step.invocation.subgroupBarriers};
  if (isNew && !objects.reserve(kEntryBytes))
    exhaustMemory(step.inst.op);
}

void Machine::noteLoad(const Step &step, Cell pointer) {
  if (auto found = lastStores.find(pointer.bits); found != lastStores.end())
    checkOrdered(step, found->second);
}

} // namespace spvflow::interpreter
