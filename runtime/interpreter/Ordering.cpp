//===- Ordering.cpp - Which accesses happen before which ------------------===//
//
// Only the last release of each invocation at each address is kept, and a fence
// counts for its whole subgroup. Both can only add order, so they may hide a
// race and never make one up.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Ordering.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using spv::MemorySemanticsMask;

namespace spvflow::interpreter {
namespace {

bool has(Fence fence, MemorySemanticsMask mask) {
  return (fence.semantics & static_cast<uint32_t>(mask)) != 0;
}

/// Whether the fence covers buffers (0) or workgroup memory (1).
bool covers(Fence fence, size_t memory) {
  using enum MemorySemanticsMask;
  return fence.scope != spv::Scope::Invocation &&
         has(fence,
             memory ? WorkgroupMemory : UniformMemory | CrossWorkgroupMemory);
}

bool reachesDevice(Fence fence) {
  using enum spv::Scope;
  return fence.scope != Workgroup && fence.scope != Subgroup &&
         fence.scope != Invocation;
}

constexpr auto kBothWays = static_cast<MemorySemanticsMask>(
    llvm::to_underlying(MemorySemanticsMask::AcquireRelease) |
    llvm::to_underlying(MemorySemanticsMask::SequentiallyConsistent));

/// The entries of `map` whose keys are from `first` up to `end`.
template <typename Map>
auto between(const Map &map, const typename Map::key_type &first,
             const typename Map::key_type &end) {
  return llvm::make_range(map.lower_bound(first), map.lower_bound(end));
}

} // namespace

Ordering::Ordering(uint32_t groupInvocations, uint32_t subgroupSize)
    : subgroupShift(llvm::Log2_32(subgroupSize)),
      subgroups(llvm::divideCeil(groupInvocations, subgroupSize)) {}

void Ordering::startWorkgroup() {
  groupStarts.push_back(orderedUntil = lastBarrier = tick());
  llvm::fill(subgroups, SubgroupState());
}

uint32_t Ordering::groupAt(uint32_t time) const {
  return llvm::upper_bound(groupStarts, time) - groupStarts.begin() - 1;
}

uint64_t Ordering::footprint() const {
  constexpr uint64_t kNodeBytes = 104;
  return (releases.size() + acquires.size()) * kNodeBytes +
         groupStarts.capacity() * sizeof(uint32_t);
}

bool Ordering::precedes(Moment earlier, uint32_t invocation,
                        const Barriers &barriers, Sharing sharing) const {
  size_t memory = sharing == Sharing::Workgroup;
  return earlier.time < barriers.workgroup[memory] ||
         earlier.invocation == invocation ||
         (earlier.time < barriers.subgroup[memory] &&
          subgroupOf(earlier.invocation) == subgroupOf(invocation));
}

Ordering::Agent Ordering::agentOf(uint32_t invocation) const {
  return {groupStarts.size() - 1, invocation};
}

Ordering::Location Ordering::locationOf(const Object &object,
                                        uint64_t offset) const {
  return {object.address + offset,
          object.sharing == Sharing::Workgroup ? groupStarts.size() : 0};
}

void Ordering::acquire(const std::pair<Agent, Location> &key, uint32_t time) {
  acquires.try_emplace(key, Acquires{time, time}).first->second.last = time;
}

/// What a fence does by itself, and as part of a barrier.
void Ordering::applyFence(SubgroupState &subgroup, Fence fence) {
  if (!covers(fence, 0) && !covers(fence, 1))
    return;
  for (size_t memory : {0, 1}) {
    if (!covers(fence, memory))
      continue;
    subgroup.fences[memory] = clock;
    if (fence.scope != spv::Scope::Subgroup)
      subgroup.workgroupFences[memory] = clock;
  }
  if (covers(fence, 0) && reachesDevice(fence))
    subgroup.deviceFence = clock;
  for (const auto &[key, time] : std::exchange(subgroup.relaxedLoads, {}))
    acquire(key, time);
}

void Ordering::noteFence(uint32_t invocation, Fence fence) {
  tick();
  applyFence(subgroups[subgroupOf(invocation)], fence);
}

void Ordering::noteSubgroupBarrier(uint32_t invocation, Fence fence) {
  noteFence(invocation, fence);
  SubgroupState &subgroup = subgroups[subgroupOf(invocation)];
  subgroup.barriers.subgroup = subgroup.fences;
}

/// GLSL spells a barrier for buffers as a fence and then a barrier. So a
/// barrier orders what each subgroup did before its last fence, which may be
/// the barrier's own.
void Ordering::noteWorkgroupBarrier(Fence fence) {
  uint32_t previous = std::exchange(lastBarrier, tick());
  std::array<bool, 2> isFenced = {};
  bool hasDeviceFence = false;
  orderedUntil = clock;
  for (SubgroupState &subgroup : subgroups) {
    applyFence(subgroup, fence);
    subgroup.barriers.subgroup = subgroup.fences;
    subgroup.published = subgroup.workgroupFences;
    orderedUntil = std::min(orderedUntil, subgroup.published[1]);
    for (size_t memory : {0, 1})
      isFenced[memory] |= subgroup.published[memory] > previous;
    hasDeviceFence |= subgroup.deviceFence > previous;
  }
  for (SubgroupState &subgroup : subgroups) {
    if (hasDeviceFence)
      subgroup.deviceFence = clock;
    for (size_t memory : {0, 1})
      if (isFenced[memory])
        subgroup.barriers.workgroup[memory] = clock;
  }
}

void Ordering::noteAtomicLoad(uint32_t invocation, const Object &object,
                              uint64_t offset, Fence fence) {
  Location location = locationOf(object, offset);
  auto release = releases.lower_bound({location, {}});
  if (release == releases.end() || release->first.first != location)
    return;
  std::pair key(agentOf(invocation), location);
  if (has(fence, kBothWays | MemorySemanticsMask::Acquire))
    acquire(key, tick());
  else
    subgroups[subgroupOf(invocation)].relaxedLoads[key] = tick();
}

void Ordering::noteAtomicStore(uint32_t invocation, const Object &object,
                               uint64_t offset, Fence fence) {
  const SubgroupState &subgroup = subgroups[subgroupOf(invocation)];
  uint32_t toDevice = subgroup.deviceFence;
  Times toWorkgroup = {toDevice, 0};
  // A fence matters only until a barrier has passed it on.
  for (size_t memory : {0, 1}) {
    uint32_t &time = toWorkgroup[memory];
    if (subgroup.fences[memory] > subgroup.barriers.subgroup[memory])
      time = std::max(time, subgroup.fences[memory]);
    if (subgroup.workgroupFences[memory] > subgroup.published[memory])
      time = std::max(time, subgroup.workgroupFences[memory]);
  }
  if (has(fence, kBothWays | MemorySemanticsMask::Release)) {
    toWorkgroup.fill(clock + 1);
    if (reachesDevice(fence))
      toDevice = clock + 1;
  }
  if (toWorkgroup == Times())
    return;
  // A weaker release takes back nothing that an earlier one has published.
  Release &last = releases[{locationOf(object, offset), agentOf(invocation)}];
  last = {tick(),
          subgroup.barriers,
          {std::max(toWorkgroup[0], last.toWorkgroup[0]),
           std::max(toWorkgroup[1], last.toWorkgroup[1])},
          std::max(toDevice, last.toDevice)};
}

/// Searches backwards from the present: from an invocation to the locations
/// that it or its workgroup has acquired, and from a location to the
/// invocations that have released it.
bool Ordering::isOrderedByAtomics(Moment earlier, uint32_t invocation,
                                  Sharing sharing, uint64_t &steps) const {
  struct Point {
    Agent agent;
    uint32_t time;
    const Barriers *barriers;
  };
  llvm::SmallVector<Point> points = {
      {agentOf(invocation), clock,
       &subgroups[subgroupOf(invocation)].barriers}};
  std::map<Location, uint32_t> reached;
  std::set<std::pair<Location, bool>> asked;
  llvm::SmallVector<Location> unexplored;
  uint32_t group = groupAt(earlier.time);
  size_t memory = sharing == Sharing::Workgroup;

  // Whether a release at `location` passes `earlier` on to an acquire, which is
  // in the same workgroup or in another.
  auto publishes = [&](const Location &location, bool isSameGroup) {
    if (!asked.emplace(location, isSameGroup).second)
      return false;
    return llvm::any_of(
        between(releases, {location, {group, 0}}, {location, {group + 1, 0}}),
        [&](const auto &entry) {
          const Release &release = entry.second;
          ++steps;
          return earlier.time < (isSameGroup ? release.toWorkgroup[memory]
                                             : release.toDevice) &&
                 precedes(earlier, entry.first.second.second, release.barriers,
                          sharing);
        });
  };
  while (!points.empty() || !unexplored.empty()) {
    if (points.empty()) {
      Location location = unexplored.pop_back_val();
      for (const auto &[key, release] : between(
               releases, {location, {group, 0}}, {location, {UINT32_MAX, 0}}))
        points.push_back({key.second, std::min(release.time, reached[location]),
                          &release.barriers});
      continue;
    }
    Point point = points.pop_back_val();
    auto [ownGroup, own] = point.agent;
    for (const auto &[key, times] :
         between(acquires, {{ownGroup, 0}, {}}, {{ownGroup + 1, 0}, {}})) {
      ++steps;
      Moment first{times.first, key.first.second};
      uint32_t time = std::min(times.last, point.time);
      // A barrier passes an acquire on, whichever memory it fences.
      if (first.time > point.time || time <= earlier.time ||
          (!precedes(first, own, *point.barriers, Sharing::Workgroup) &&
           !precedes(first, own, *point.barriers, Sharing::Launch)))
        continue;
      if (publishes(key.second, ownGroup == group))
        return true;
      if (uint32_t &best = reached[key.second]; time > best) {
        best = time;
        unexplored.push_back(key.second);
      }
    }
  }
  return false;
}

} // namespace spvflow::interpreter
