//===- Races.cpp - Finds conflicting accesses that nothing orders ---------===//

#include "runtime/interpreter/Races.h"
#include "runtime/interpreter/Workgroup.h"

using llvm::formatv;

namespace spvflow::interpreter {
namespace {

constexpr AccessKind kAllKinds[] = {AccessKind::Store, AccessKind::AtomicStore,
                                    AccessKind::Load, AccessKind::AtomicLoad};

bool conflict(AccessKind a, AccessKind b) {
  return (isStore(a) || isStore(b)) && !(isAtomic(a) && isAtomic(b));
}

llvm::StringRef nameOf(AccessKind kind) {
  constexpr llvm::StringRef names[] = {"load", "store", "atomic load",
                                       "atomic store"};
  return names[static_cast<size_t>(kind)];
}

} // namespace

Shadow::Entry &Shadow::create(AccessKind kind, uint64_t granule,
                              uint64_t &footprint) {
  Pages &table = pages[static_cast<size_t>(kind)];
  uint64_t index = granule / kPageEntries;
  table.resize(std::max<size_t>(table.size(), index + 1));
  if (!table[index]) {
    table[index] = std::make_unique<Page>();
    footprint += sizeof(Page);
  }
  return (*table[index])[granule % kPageEntries];
}

void Shadow::refine(uint64_t &footprint) {
  --granuleShift;
  for (AccessKind kind : kAllKinds) {
    Pages coarse = std::exchange(pages[static_cast<size_t>(kind)], {});
    for (auto [index, page] : llvm::enumerate(coarse)) {
      if (!page)
        continue;
      for (size_t half = 0; half < 2 * kPageEntries; ++half)
        create(kind, 2 * index * kPageEntries + half, footprint) =
            (*page)[half / 2];
      page.reset();
      footprint -= sizeof(Page);
    }
  }
}

RaceDetector::RaceDetector(Workgroup &workgroup)
    : ordering(workgroup.dispatch.groupInvocations,
               workgroup.dispatch.subgroupSize),
      workgroup(workgroup) {}

/// The object's shadow, with granules that divide all of `offsetsAndSize`,
/// which is their bitwise or.
Shadow &RaceDetector::shadowFor(Object &object, uint64_t offsetsAndSize) {
  if (!object.shadow)
    object.shadow = &shadows.emplace_back();
  while (offsetsAndSize % (uint64_t{1} << object.shadow->shift()))
    object.shadow->refine(footprint);
  return *object.shadow;
}

void RaceDetector::checkLimits(const Step &step) {
  if (footprint + ordering.footprint() > runtime::kMaxRaceDetectorBytes ||
      ordering.now() > INT32_MAX)
    workgroup.stop(runtime::Status::Exhausted, rule::kLimit, step.inst.op,
                   formatv("the launch is too large for race detection, which "
                           "is limited to {0} MiB and 2^31 barriers",
                           runtime::kMaxRaceDetectorBytes >> 20));
}

void RaceDetector::checkUnordered(const Event &event, AccessKind earlierKind,
                                  Shadow::Access earlier) {
  if (earlier.time >= horizon || workgroup.hasStopped())
    return;
  uint64_t steps = 0;
  if (ordering.isOrderedByAtomics(earlier, event.access.invocation,
                                  event.object.sharing, steps))
    return void(event.step.charge(steps));

  const Dispatch &dispatch = workgroup.dispatch;
  auto who = [&](Moment moment) {
    return "invocation " +
           runtime::formatExtent(
               coordinatesOf(moment.invocation, dispatch.groupSize)) +
           " of group " +
           runtime::formatExtent(
               dispatch.groupIdOf(ordering.groupAt(moment.time)));
  };
  mlir::Operation *other = dispatch.executable.origin(earlier.origin);
  std::string place = formatLocation(other);
  workgroup.stop(
      runtime::Status::Fault, rule::kDataRace, event.step.inst.op,
      formatv("data race at offset {0} of {1}: nothing orders this {2} by {3} "
              "with the {4}{5} by {6}",
              event.granule << event.object.shadow->shift(),
              event.object.describe(), nameOf(event.kind), who(event.access),
              nameOf(earlierKind), place.empty() ? "" : " at " + place,
              who(earlier)),
      other);
}

inline void RaceDetector::check(const Event &event, AccessKind earlierKind) {
  const Shadow::Entry *entry =
      event.object.shadow->find(earlierKind, event.granule);
  if (!entry)
    return;
  for (const Shadow::Access *earlier : {&entry->last, &entry->other})
    if (!ordering.isOrderedByBarriers(*earlier, event.access.invocation,
                                      event.object.sharing))
      checkUnordered(event, earlierKind, *earlier);
}

/// How far an access that barriers do not order is from `invocation`.
inline unsigned RaceDetector::distance(Moment earlier,
                                       uint32_t invocation) const {
  if (earlier.time < ordering.groupStart())
    return 2;
  return ordering.subgroupOf(earlier.invocation) !=
         ordering.subgroupOf(invocation);
}

[[gnu::always_inline]] inline void RaceDetector::record(const Event &event) {
  Shadow &shadow = *event.object.shadow;
  Shadow::Entry *entry = shadow.find(event.kind, event.granule);
  if (!entry)
    entry = &shadow.create(event.kind, event.granule, footprint);
  uint32_t invocation = event.access.invocation;
  Sharing sharing = event.object.sharing;
  if (!ordering.isOrderedByBarriers(entry->last, invocation, sharing) &&
      (ordering.isOrderedByBarriers(entry->other, invocation, sharing) ||
       distance(entry->last, invocation) > distance(entry->other, invocation)))
    entry->other = entry->last;
  entry->last = event.access;
}

void RaceDetector::noteAccess(const Lane &lane, Object &object, AccessKind kind,
                              uint64_t offset, uint64_t size,
                              bool isRedundant) {
  Shadow &shadow = shadowFor(object, offset | size);
  Event event{lane,
              object,
              kind,
              {{ordering.now(), lane.invocation()}, lane.inst.origin},
              offset >> shadow.shift()};
  if (isStore(kind))
    shadow.lastStore = ordering.now();
  isRedundant &= kind == AccessKind::Store;
  for (; event.granule << shadow.shift() < offset + size; ++event.granule) {
    for (AccessKind earlier : kAllKinds)
      if (conflict(kind, earlier) && !(isRedundant && earlier == kind))
        check(event, earlier);
    record(event);
  }
  checkLimits(lane);
}

void RaceDetector::noteLoads(const Step &step, Object &object,
                             const uint64_t *addresses, uint64_t base,
                             uint64_t size) {
  uint64_t offsets = 0;
  step.lanes.forEach([&](size_t lane) { offsets |= addresses[lane] - base; });
  const Shadow &shadow = shadowFor(object, offsets | size);
  unsigned shift = shadow.shift();
  // Often nothing has been stored at all, or nothing since the last barrier.
  bool mayRace = shadow.lastStore &&
                 (object.sharing == Sharing::Launch ||
                  shadow.lastStore >= ordering.workgroupMemoryOrderedUntil());
  // Of lanes that read the same bytes, the shadow has space for two.
  uint64_t previous[2] = {};
  Event event{
      step, object, AccessKind::Load, {{ordering.now()}, step.inst.origin}};
  step.lanes.forEach([&](size_t lane) {
    if (!mayRace && addresses[lane] == previous[0] &&
        previous[0] == previous[1])
      return;
    previous[1] = std::exchange(previous[0], addresses[lane]);
    event.access.invocation = step.subgroup.firstInvocation + lane;
    event.granule = (addresses[lane] - base) >> shift;
    for (uint64_t count = size >> shift; count; --count, ++event.granule) {
      if (mayRace) {
        check(event, AccessKind::Store);
        check(event, AccessKind::AtomicStore);
      }
      record(event);
    }
  });
  checkLimits(step);
}

} // namespace spvflow::interpreter
