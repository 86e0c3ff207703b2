//===- Ordering.h - Which accesses happen before which ----------*- C++ -*-===//
//
// Race detection runs on one thread, so one clock orders all events. It ticks
// at each workgroup, barrier, fence and synchronizing atomic. An access happens
// before a later one if the same invocation made it, if a barrier whose fences
// cover its memory lies between them, or if a chain of releases and acquires
// leads from one to the other.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_ORDERING_H
#define SPVFLOW_RUNTIME_INTERPRETER_ORDERING_H

#include "runtime/interpreter/Memory.h"

#include <map>

namespace spvflow::interpreter {

/// Who made an access, and when. The time also tells the workgroup. Time zero
/// stands for no access, and happens before everything.
struct Moment {
  uint32_t time = 0;
  uint32_t invocation = 0;
};

/// The memory scope and semantics of a barrier or an atomic.
struct Fence {
  spv::Scope scope;
  uint32_t semantics;
};

class Ordering {
public:
  Ordering(uint32_t groupInvocations, uint32_t subgroupSize);

  void startWorkgroup();
  void noteWorkgroupBarrier(Fence fence);
  void noteSubgroupBarrier(uint32_t invocation, Fence fence);
  /// An OpMemoryBarrier. It counts for the whole subgroup of `invocation`.
  void noteFence(uint32_t invocation, Fence fence);
  /// These follow the atomic's own access. An update is both.
  void noteAtomicLoad(uint32_t invocation, const Object &object,
                      uint64_t offset, Fence fence);
  void noteAtomicStore(uint32_t invocation, const Object &object,
                       uint64_t offset, Fence fence);

  uint32_t now() const { return clock; }
  uint32_t tick() { return ++clock; }
  /// When the current workgroup started.
  uint32_t groupStart() const { return groupStarts.back(); }
  /// The turn of the workgroup that ran at `time`.
  uint32_t groupAt(uint32_t time) const;
  uint32_t subgroupOf(uint32_t invocation) const {
    return invocation >> subgroupShift;
  }
  /// The memory that the record of releases and acquires takes.
  uint64_t footprint() const;

  /// Every access to workgroup memory before this time happens before all that
  /// is still to come.
  uint32_t workgroupMemoryOrderedUntil() const { return orderedUntil; }

  /// Whether `earlier` happens before what `invocation` does now to memory of
  /// that sharing, by program order and barriers alone.
  bool isOrderedByBarriers(Moment earlier, uint32_t invocation,
                           Sharing sharing) const {
    // Each workgroup has workgroup memory of its own.
    if (earlier.time < groupStart())
      return !earlier.time || sharing == Sharing::Workgroup;
    size_t memory = sharing == Sharing::Workgroup;
    const SubgroupState &subgroup = subgroups[subgroupOf(earlier.invocation)];
    return earlier.time < subgroup.published[memory] ||
           earlier.invocation == invocation ||
           (earlier.time < subgroup.barriers.subgroup[memory] &&
            subgroupOf(earlier.invocation) == subgroupOf(invocation));
  }
  /// The same through atomics. Adds the work that this takes to `steps`.
  bool isOrderedByAtomics(Moment earlier, uint32_t invocation, Sharing sharing,
                          uint64_t &steps) const;

private:
  /// A time for buffers, and one for workgroup memory.
  using Times = std::array<uint32_t, 2>;
  /// The barriers that a subgroup has passed order what came before these
  /// times. A fence by any subgroup counts for `workgroup`, which therefore
  /// serves only to extend a chain of atomics.
  struct Barriers {
    Times workgroup = {};
    Times subgroup = {};
  };
  /// The turn of a workgroup, and an invocation in it.
  using Agent = std::pair<uint32_t, uint32_t>;
  /// An atomic's address, and the turn of the workgroup if it has its own copy.
  using Location = std::pair<uint64_t, uint32_t>;

  struct SubgroupState {
    Barriers barriers;
    /// The last fences, those of barriers included: of any scope, and of a
    /// scope that takes in the workgroup.
    Times fences = {};
    Times workgroupFences = {};
    /// What `workgroupFences` was at the last workgroup barrier.
    Times published = {};
    /// The last fence for buffers that reaches other workgroups.
    uint32_t deviceFence = 0;
    /// Relaxed loads, which the next fence turns into acquires.
    std::map<std::pair<Agent, Location>, uint32_t> relaxedLoads;
  };
  struct Release {
    uint32_t time;
    Barriers barriers;
    /// It publishes what came before these times: to its own workgroup, and to
    /// the others.
    Times toWorkgroup;
    uint32_t toDevice;
  };
  /// The times of the first and the last.
  struct Acquires {
    uint32_t first;
    uint32_t last;
  };

  /// For two moments of one workgroup.
  bool precedes(Moment earlier, uint32_t invocation, const Barriers &barriers,
                Sharing sharing) const;
  Agent agentOf(uint32_t invocation) const;
  Location locationOf(const Object &object, uint64_t offset) const;
  void applyFence(SubgroupState &subgroup, Fence fence);
  void acquire(const std::pair<Agent, Location> &key, uint32_t time);

  unsigned subgroupShift;
  uint32_t clock = 0;
  std::vector<uint32_t> groupStarts;
  std::vector<SubgroupState> subgroups;
  /// The time of the last workgroup barrier, whatever its fences.
  uint32_t lastBarrier = 0;
  uint32_t orderedUntil = 0;
  std::map<std::pair<Location, Agent>, Release> releases;
  std::map<std::pair<Agent, Location>, Acquires> acquires;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_ORDERING_H
