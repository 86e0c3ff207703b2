//===- VectorAccess.cpp - Loads and stores for a whole subgroup -----------===//
//
// In the common case all lanes access one object, within its bounds, and every
// value is defined. One pass over the addresses shows that, because an address
// less that of the object is a small number only if it lies in the object. Any
// other case goes lane by lane through Access.cpp, which has the messages.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Races.h"
#include "runtime/interpreter/Speculation.h"
#include "runtime/interpreter/Vectorize.h"

#include <cstring>

namespace spvflow::interpreter {
namespace {

template <typename Word>
[[gnu::always_inline]] inline Word readWord(const uint8_t *bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof(Word));
  return word;
}

/// The places of one scalar in all the active lanes.
struct Places {
  /// Where the lane's scalar is in the object's bytes.
  size_t operator[](size_t lane) const {
    return addresses[lane] - base + lane * laneStride;
  }

  /// Null unless the places are all in this object, and are aligned.
  Object *object = nullptr;
  const uint64_t *addresses = nullptr;
  uint64_t base = 0;
  uint64_t laneStride = 0;
};

[[gnu::always_inline]] inline Places
findPlaces(const Step &step, ScalarPlace place, uint64_t alignment) {
  Register pointers = step.operand(0);
  if (!step.isDefined(pointers))
    return {};
  const uint64_t *addresses = pointers.bits;
  Object *object = step.subgroup.objectAt(addresses[step.lanes.first]);
  if (!object || place.offset + place.type.size > object->size)
    return {};
  uint64_t base = object->address - place.offset;
  uint64_t last = object->size - place.type.size;
  uint64_t offsets = 0, slack = 0;
  step.lanes.forEach([&](size_t lane) {
    offsets |= addresses[lane] - base;
    slack |= last - (addresses[lane] - base);
  });
  if ((offsets | slack) >> 63 || offsets & (alignment - 1))
    return {};
  return {object, addresses, base, object->laneStride};
}

/// Claims each run of neighboring places from the other threads.
bool admit(const Step &step, Worker &worker, const Places &places,
           AccessKind kind, uint64_t size) {
  uint64_t first = places[step.lanes.first], end = first;
  for (unsigned lane : step.lanes.mask) {
    uint64_t offset = places[lane];
    if (offset < first || offset > end) {
      if (!worker.admit(*places.object, kind, first, end - first))
        return false;
      first = end = offset;
    }
    end = std::max(end, offset + size);
  }
  return worker.admit(*places.object, kind, first, end - first);
}

template <typename Word>
[[gnu::always_inline]] inline bool gather(const Step &step, Places places,
                                          Register result) {
  const Object &object = *places.object;
  if (object.undefinedCount) {
    const uint8_t *flags = object.undefined.data();
    Word any = 0;
    step.lanes.forEach(
        [&](size_t lane) { any |= readWord<Word>(flags + places[lane]); });
    if (any)
      return false;
  }
  const uint8_t *bytes = object.bytes.data();
  uint64_t *values = result.bits;
  if (places.laneStride) {
    step.lanes.forEach([=](size_t lane) {
      values[lane] = readWord<Word>(bytes + places[lane]);
    });
  } else {
    step.lanes.forEach([=](size_t lane) {
      values[lane] =
          readWord<Word>(bytes + (places.addresses[lane] - places.base));
    });
  }
  result.undefined -= step.lanes.mask;
  return true;
}

template <typename Word>
[[gnu::always_inline]] inline bool scatter(const Step &step, Places places,
                                           Register value) {
  Object &object = *places.object;
  uint8_t *bytes = object.bytes.data();
  const uint64_t *values = value.bits;
  step.lanes.forEach([=](size_t lane) {
    std::memcpy(bytes + places[lane], &values[lane], sizeof(Word));
  });
  if (!object.undefinedCount)
    return true;
  uint8_t *flags = object.undefined.data();
  uint64_t cleared = 0;
  step.lanes.forEach([&](size_t lane) {
    cleared += std::popcount(readWord<Word>(flags + places[lane]));
    std::memset(flags + places[lane], 0, sizeof(Word));
  });
  object.undefinedCount -= cleared;
  return true;
}

/// Whether the scalar's bits in a register are its bytes in memory.
bool isPlainData(const Type &scalar) {
  return scalar.width == 8 * scalar.size &&
         (scalar.kind != Type::Pointer || scalar.size == sizeof(uint64_t));
}

/// These two return false, having had no effect, outside the common case.
[[gnu::always_inline]] inline bool tryLoad(const Step &step, ScalarPlace place,
                                           uint64_t alignment,
                                           Register result) {
  Places places = findPlaces(step, place, alignment);
  if (!places.object || !isPlainData(place.type))
    return false;
  Workgroup &workgroup = step.subgroup.workgroup;
  uint64_t size = place.type.size;
  if (places.object->claims &&
      !admit(step, *workgroup.worker, places, AccessKind::Load, size))
    return true;
  bool isDone = size == 4   ? gather<uint32_t>(step, places, result)
                : size == 8 ? gather<uint64_t>(step, places, result)
                : size == 2 ? gather<uint16_t>(step, places, result)
                            : gather<uint8_t>(step, places, result);
  if (isDone && workgroup.races &&
      places.object->sharing != Sharing::Invocation)
    workgroup.races->noteLoads(step, *places.object, places.addresses,
                               places.base, size);
  return isDone;
}

[[gnu::always_inline]] inline bool tryStore(const Step &step, ScalarPlace place,
                                            uint64_t alignment,
                                            Register value) {
  Places places = findPlaces(step, place, alignment);
  if (!places.object || !step.isDefined(value) ||
      (place.type.kind != Type::Bool && !isPlainData(place.type)))
    return false;
  Object &object = *places.object;
  Workgroup &workgroup = step.subgroup.workgroup;
  const runtime::InterpreterOptions &options = workgroup.dispatch.options;
  if (object.sharing != Sharing::Invocation &&
      (workgroup.races || options.reverseOrder || options.reportStores))
    return false;
  uint64_t size = place.type.size;
  runtime::Content content =
      object.isInput() ? contentOf(object, place.type) : runtime::Content();
  if (content != runtime::Content::Plain && object.contents.empty())
    return false;
  if (object.sharing == Sharing::Launch) {
    if (!workgroup.worker)
      object.isWritten = true;
    else if (!admit(step, *workgroup.worker, places, AccessKind::Store, size))
      return true;
  }
  if (!object.contents.empty())
    for (unsigned lane : step.lanes.mask)
      std::fill_n(&object.contents[places[lane]], size, content);
  return size == 4   ? scatter<uint32_t>(step, places, value)
         : size == 8 ? scatter<uint64_t>(step, places, value)
         : size == 2 ? scatter<uint16_t>(step, places, value)
                     : scatter<uint8_t>(step, places, value);
}

[[gnu::noinline]] void loadEachLane(const Step &step, ScalarPlace place,
                                    AccessOptions options, Register result) {
  step.charge(kStepsPerScalar * step.lanes.count);
  forEachLane(step, [&](const Lane &lane) {
    Cell pointer = advance(lane.cell(0), 1, place.offset);
    result.set(lane.index, loadScalar(lane, place.type, pointer, options));
  });
}

[[gnu::noinline]] void storeEachLane(const Step &step, ScalarPlace place,
                                     AccessOptions options, Register value) {
  step.charge(kStepsPerScalar * step.lanes.count);
  forEachLane(step, [&](const Lane &lane) {
    Cell pointer = advance(lane.cell(0), 1, place.offset);
    storeScalar(lane, place.type, pointer, value.get(lane.index), options);
  });
}

template <bool isLoad>
[[gnu::always_inline]] inline void
accessScalar(const Step &step, const Type &whole, ScalarPlace place,
             Register value) {
  AccessOptions options = optionsFor(step, whole, place);
  if (isLoad && !tryLoad(step, place, options.alignment, value))
    loadEachLane(step, place, options, value);
  if (!isLoad && !tryStore(step, place, options.alignment, value))
    storeEachLane(step, place, options, value);
}

template <bool isLoad>
Slot valueOf(const Instruction &inst) {
  return isLoad ? inst.result : inst.operands[1];
}

template <bool isLoad>
[[gnu::always_inline]] inline void runScalar(const Step &step) {
  Slot value = valueOf<isLoad>(step.inst);
  accessScalar<isLoad>(step, *value.type, {*value.type, 0, false},
                       step.registers[value.first]);
}

template <bool isLoad>
void runComposite(const Step &step) {
  Slot value = valueOf<isLoad>(step.inst);
  forEachScalar(*value.type, step.inst.operands[0].matrixLayout,
                [&](ScalarPlace place) {
                  accessScalar<isLoad>(step, *value.type, place,
                                       step.registers[value.first++]);
                });
}

} // namespace

Handler loadHandler(const Type &type) {
  return type.isScalar() ? fastestVersionOf<runScalar<true>>()
                         : runComposite<true>;
}

Handler storeHandler(const Type &type) {
  return type.isScalar() ? fastestVersionOf<runScalar<false>>()
                         : runComposite<false>;
}

} // namespace spvflow::interpreter
