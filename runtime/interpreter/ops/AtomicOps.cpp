//===- AtomicOps.cpp - Atomics, fences and barriers -----------------------===//
//
// Every store is visible at once, so scopes and memory semantics matter only to
// the race detector.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Races.h"
#include "runtime/interpreter/Workgroup.h"
#include "runtime/interpreter/ops/Componentwise.h"
#include "runtime/interpreter/ops/Extensions.h"

namespace spvflow::interpreter {
namespace {

constexpr AccessOptions kAtomic = {.isAtomic = true};

/// The memory scope that is operand `first`, and the semantics after it.
Fence fenceAt(const Lane &lane, size_t first) {
  return {static_cast<spv::Scope>(lane.cell(first).bits),
          static_cast<uint32_t>(lane.cell(first + 1).bits)};
}

/// Null unless races are detected.
Ordering *orderingOf(const Lane &lane) {
  Workgroup &workgroup = lane.subgroup.workgroup;
  return workgroup.races && !workgroup.hasStopped() ? &workgroup.races->ordering
                                                    : nullptr;
}

/// Calls `note`, Ordering's function for a load or a store.
template <auto note>
void synchronize(const Lane &lane) {
  Ordering *ordering = orderingOf(lane);
  uint64_t address = lane.cell(0).bits;
  if (Object *object = ordering ? lane.subgroup.objectAt(address) : nullptr)
    (ordering->*note)(lane.invocation(), *object, pointer::offsetOf(address),
                      fenceAt(lane, 1));
}

bool isSupported(const Lane &lane, const Type &type) {
  if (!type.isScalar())
    lane.unsupported(llvm::formatv("atomics on {0}", type.source));
  return type.isScalar();
}

void storeAtomically(const Lane &lane, const Type &type, Cell value) {
  storeScalar(lane, type, lane.cell(0), value, kAtomic);
  synchronize<&Ordering::noteAtomicStore>(lane);
}

/// Gives the old value, and stores what `update` makes of it, if anything.
void modify(const Lane &lane,
            llvm::function_ref<std::optional<Cell>(Cell)> update) {
  const Type &type = lane.resultType();
  if (!isSupported(lane, type))
    return;
  Cell old = loadScalar(lane, type, lane.cell(0), kAtomic);
  synchronize<&Ordering::noteAtomicLoad>(lane);
  if (std::optional<Cell> value = update(old))
    storeAtomically(lane, type, *value);
  lane.set(0, old);
}

void runLoad(const Lane &lane) {
  modify(lane, [](Cell) { return std::nullopt; });
}

void runStore(const Lane &lane) {
  if (isSupported(lane, lane.type(3)))
    storeAtomically(lane, lane.type(3), lane.cell(3));
}

void runCombine(const Lane &lane) {
  modify(lane, [&](Cell old) {
    return combine(lane, lane.resultType(), old, lane.cell(3));
  });
}

void runCombineWithOne(const Lane &lane) {
  modify(lane,
         [&](Cell old) { return combine(lane, lane.resultType(), old, {1}); });
}

void runExchange(const Lane &lane) {
  modify(lane, [&](Cell) { return lane.cell(3); });
}

void runCompareExchange(const Lane &lane) {
  modify(lane, [&](Cell old) -> std::optional<Cell> {
    Cell comparator = lane.cell(5);
    if (old.undef || comparator.undef)
      return old.undef ? old : comparator;
    if (old.bits != comparator.bits)
      return std::nullopt;
    return lane.cell(4);
  });
}

/// A flag is a 32-bit integer, which is set unless it is zero.
void runTestAndSet(const Lane &lane) {
  Cell old = loadScalar(lane, integerOfSize(4), lane.cell(0), kAtomic);
  synchronize<&Ordering::noteAtomicLoad>(lane);
  storeAtomically(lane, integerOfSize(4), {1});
  lane.set(0, {old.bits != 0, old.undef});
}

void runClear(const Lane &lane) {
  storeAtomically(lane, integerOfSize(4), {0});
}

void runFence(const Lane &lane) {
  if (Ordering *ordering = orderingOf(lane))
    ordering->noteFence(lane.invocation(), fenceAt(lane, 0));
}

void order(const Group &group, Fence fence) {
  const Lane &lane = group.leader();
  Ordering *ordering = orderingOf(lane);
  if (ordering && group.isWorkgroup)
    ordering->noteWorkgroupBarrier(fence);
  else if (ordering)
    ordering->noteSubgroupBarrier(lane.invocation(), fence);
}

void runBarrier(const Group &group) {
  if (orderingOf(group.leader()))
    order(group, fenceAt(group.leader(), 0));
}

/// An asynchronous copy is done already, so waiting for it only orders memory.
void runWaitEvents(const Group &group) {
  using enum spv::MemorySemanticsMask;
  constexpr Fence kFence = {spv::Scope::Workgroup,
                            static_cast<uint32_t>(AcquireRelease) |
                                static_cast<uint32_t>(WorkgroupMemory) |
                                static_cast<uint32_t>(CrossWorkgroupMemory)};
  order(group, kFence);
}

constexpr Semantics atomic(llvm::StringRef name, void (*run)(const Lane &),
                           llvm::StringRef combiner = {}) {
  return {.names = name, .run = run, .combiner = combiner, .weight = 2};
}

} // namespace

llvm::ArrayRef<Semantics> atomicSemantics() {
  static constexpr Semantics table[] = {
      // A split barrier takes effect where it is waited for.
      {.names = "ControlBarrier ControlBarrierWaitINTEL",
       .runGroup = runBarrier,
       .uniform = true},
      {.names = "GroupWaitEvents", .runGroup = runWaitEvents, .uniform = true},
      {"MemoryBarrier", runFence},
      atomic("AtomicLoad", runLoad),
      atomic("AtomicStore", runStore),
      atomic("AtomicExchange", runExchange),
      atomic("AtomicCompareExchange AtomicCompareExchangeWeak",
             runCompareExchange),
      atomic("AtomicFlagTestAndSet", runTestAndSet),
      atomic("AtomicFlagClear", runClear),
      atomic("AtomicIIncrement", runCombineWithOne, "IAdd"),
      atomic("AtomicIDecrement", runCombineWithOne, "ISub"),
      atomic("AtomicIAdd", runCombine, "IAdd"),
      atomic("AtomicISub", runCombine, "ISub"),
      atomic("AtomicSMin", runCombine, "GL.SMin"),
      atomic("AtomicSMax", runCombine, "GL.SMax"),
      atomic("AtomicUMin", runCombine, "GL.UMin"),
      atomic("AtomicUMax", runCombine, "GL.UMax"),
      atomic("AtomicAnd", runCombine, "BitwiseAnd"),
      atomic("AtomicOr", runCombine, "BitwiseOr"),
      atomic("AtomicXor", runCombine, "BitwiseXor"),
      atomic("AtomicFAddEXT", runCombine, "FAdd"),
      atomic("AtomicFMinEXT", runCombine, "GL.NMin"),
      atomic("AtomicFMaxEXT", runCombine, "GL.NMax"),
  };
  return table;
}

} // namespace spvflow::interpreter
