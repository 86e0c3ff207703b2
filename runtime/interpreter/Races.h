//===- Races.h - Finds conflicting accesses that nothing orders -*- C++ -*-===//
//
// For each granule of shared memory and each kind of access, a shadow keeps two
// accesses: the last, and of the earlier ones that do not happen before it, the
// one from farthest away (another workgroup, subgroup or invocation). If
// barriers leave any of them unordered with a later access, they leave one of
// these two.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_RACES_H
#define SPVFLOW_RUNTIME_INTERPRETER_RACES_H

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Ordering.h"

namespace spvflow::interpreter {

class Workgroup;

/// The accesses to one object.
class Shadow {
public:
  struct Access : Moment {
    /// Of the instruction; see Executable::origin.
    uint32_t origin = 0;
  };
  struct Entry {
    Access last;
    Access other;
  };

  /// The base-2 logarithm of the bytes in a granule.
  unsigned shift() const { return granuleShift; }
  /// Null if no granule nearby has had an access of that kind.
  Entry *find(AccessKind kind, uint64_t granule) const {
    const Pages &table = pages[static_cast<size_t>(kind)];
    uint64_t index = granule / kPageEntries;
    return index < table.size() && table[index]
               ? &(*table[index])[granule % kPageEntries]
               : nullptr;
  }
  /// These add the memory that they take to `footprint`.
  Entry &create(AccessKind kind, uint64_t granule, uint64_t &footprint);
  /// Halves the granules.
  void refine(uint64_t &footprint);

  /// The time of the last store of either kind, or zero.
  uint32_t lastStore = 0;

private:
  static constexpr size_t kPageEntries = 256;
  using Page = std::array<Entry, kPageEntries>;
  using Pages = std::vector<std::unique_ptr<Page>>;

  unsigned granuleShift = 3;
  std::array<Pages, kAccessKinds> pages;
};

class RaceDetector {
public:
  explicit RaceDetector(Workgroup &workgroup);

  /// Records an access to an object that invocations share, and reports a race
  /// as a fault. Stores do not race with each other if the later `isRedundant`,
  /// that is, writes what is there already.
  void noteAccess(const Lane &lane, Object &object, AccessKind kind,
                  uint64_t offset, uint64_t size, bool isRedundant = false);
  /// The same for a plain load by each active lane, at `addresses[lane] -
  /// base`.
  void noteLoads(const Step &step, Object &object, const uint64_t *addresses,
                 uint64_t base, uint64_t size);

  /// From now on, reports only races with accesses that have been made so far.
  void ignoreLaterAccesses() { horizon = ordering.tick(); }

  Ordering ordering;

private:
  /// A new access, and where it is.
  struct Event {
    const Step &step;
    const Object &object;
    AccessKind kind;
    Shadow::Access access;
    uint64_t granule;
  };

  Shadow &shadowFor(Object &object, uint64_t offsetsAndSize);
  void checkLimits(const Step &step);
  void check(const Event &event, AccessKind earlierKind);
  void checkUnordered(const Event &event, AccessKind earlierKind,
                      Shadow::Access earlier);
  void record(const Event &event);
  unsigned distance(Moment earlier, uint32_t invocation) const;

  Workgroup &workgroup;
  std::deque<Shadow> shadows;
  uint64_t footprint = 0;
  uint32_t horizon = UINT32_MAX;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_RACES_H
