//===- Access.cpp - Loads and stores, with all their checks ---------------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Races.h"
#include "runtime/interpreter/Speculation.h"
#include "runtime/launch/Compare.h"

using llvm::formatv;
using spvflow::runtime::Content;

namespace spvflow::interpreter {
namespace {

/// The object in which the lane may access a scalar; null if the launch ends.
Object *beginAccess(const Lane &lane, const Type &type, Cell pointer,
                    AccessKind kind, uint64_t alignment) {
  const char *verb = isStore(kind) ? "store" : "load";
  Object *object = resolve(lane, verb, pointer, type.size);
  if (!object)
    return nullptr;
  if (type.kind == Type::Pointer && type.size != sizeof(uint64_t)) {
    lane.unsupported("32-bit pointers in memory");
    return nullptr;
  }
  uint64_t offset = pointer::offsetOf(pointer.bits);
  if (offset & (alignment - 1))
    lane.warn(rule::kMisaligned, [&] {
      return formatv("misaligned {0}: offset {1} of {2} is not a multiple of "
                     "{3}",
                     verb, offset, object->describe(), alignment)
          .str();
    });
  if (object->sharing != Sharing::Launch)
    return object;
  if (Worker *worker = lane.subgroup.workgroup.worker)
    return worker->admit(*object, kind, offset, type.size) ? object : nullptr;
  object->isWritten |= isStore(kind);
  return object;
}

RaceDetector *raceDetectorFor(const Lane &lane, const Object &object) {
  return object.sharing == Sharing::Invocation
             ? nullptr
             : lane.subgroup.workgroup.races.get();
}

/// Says how a driver's result is to be compared with this one.
void noteContent(Workgroup &workgroup, Object &input, size_t offset,
                 size_t size, Content content) {
  if (input.contents.empty()) {
    if (content == Content::Plain)
      return;
    if (workgroup.worker)
      return workgroup.abandon();
    input.contents.resize(input.size);
  }
  std::fill_n(&input.contents[offset], size, content);
}

/// Fills in Outcome::overrun, if an input gives `object` its size.
void noteOverrun(Workgroup &workgroup, const Object &object, uint64_t size) {
  if (workgroup.hasStopped() || pointer::isLocal(object.address))
    return;
  const Global &global =
      workgroup.dispatch.executable.globals[pointer::objectOf(object.address)];
  if (global.input)
    workgroup.failure.overrun = {*global.input, size};
}

/// C++ moves a small struct as one integer, padding and all. So an integer with
/// some defined bytes has a value, in which the others are zero.
Cell loadPartlyDefined(const Lane &lane, const Object &object, size_t index,
                       const Type &type) {
  std::optional<uint64_t> bits;
  for (size_t byte = 0; byte < type.size; ++byte)
    if (std::optional<uint64_t> part = object.read(index + byte, 1))
      bits = bits.value_or(0) | *part << 8 * byte;
  if (!bits)
    return lane.undef();
  lane.noteCaveat("a driver may read other values from undefined bytes");
  lane.warn(rule::kUndefinedValue, [&] {
    return "some bytes of an integer in " + object.describe() +
           " are undefined, as a struct's padding is; they are read as zero";
  });
  return {type.fromMemory(*bits)};
}

} // namespace

Object *resolve(const Lane &lane, const char *verb, Cell pointer,
                uint64_t size) {
  if (pointer.undef) {
    lane.faultOnUndefined(pointer,
                          formatv("{0} through an undefined pointer", verb));
    return nullptr;
  }
  Object *object = lane.subgroup.objectAt(pointer.bits);
  int64_t offset = pointer::offsetOf(pointer.bits);
  if (object && offset >= 0 && size <= INT32_MAX &&
      offset + size > object->size)
    noteOverrun(lane.subgroup.workgroup, *object, offset + size);
  if (!object)
    lane.fault(rule::kInvalidPointer,
               formatv("{0} through a null or dangling pointer", verb));
  else if (pointer::isOutOfRange(pointer.bits))
    lane.fault(rule::kOutOfBounds,
               formatv("out-of-bounds {0}: an index into {1} is out of range",
                       verb, object->describe()));
  else if (offset < 0 || size > object->size || offset + size > object->size)
    lane.fault(rule::kOutOfBounds,
               formatv("out-of-bounds {0} of {1} byte(s) at offset {2} of {3}, "
                       "which has {4}",
                       verb, size, offset, object->describe(), object->size));
  else
    return object;
  return nullptr;
}

Content contentOf(const Object &input, const Type &scalar) {
  return scalar.kind == Type::Float && scalar.format != input.element
             ? runtime::contentOf(scalar.format)
             : Content::Plain;
}

Cell loadScalar(const Lane &lane, const Type &type, Cell pointer,
                AccessOptions options) {
  AccessKind kind =
      options.isAtomic ? AccessKind::AtomicLoad : AccessKind::Load;
  Object *object =
      beginAccess(lane, type, pointer, kind,
                  options.alignment ? options.alignment : type.size);
  if (!object)
    return lane.undef();
  uint64_t offset = pointer::offsetOf(pointer.bits);
  if (RaceDetector *races = raceDetectorFor(lane, *object))
    races->noteAccess(lane, *object, kind, offset, type.size);
  size_t index = object->indexOf(lane.index, offset);
  if (std::optional<uint64_t> bits = object->read(index, type.size))
    return {type.fromMemory(*bits)};
  return type.kind == Type::Int && lane.isKernel()
             ? loadPartlyDefined(lane, *object, index, type)
             : lane.undef();
}

void storeScalar(const Lane &lane, const Type &type, Cell pointer, Cell value,
                 AccessOptions options) {
  AccessKind kind =
      options.isAtomic ? AccessKind::AtomicStore : AccessKind::Store;
  Object *object =
      beginAccess(lane, type, pointer, kind,
                  options.alignment ? options.alignment : type.size);
  if (!object)
    return;
  uint64_t offset = pointer::offsetOf(pointer.bits);
  size_t index = object->indexOf(lane.index, offset);
  if (RaceDetector *races = raceDetectorFor(lane, *object))
    races->noteAccess(lane, *object, kind, offset, type.size,
                      object->read(index, type.size) ==
                          (value.undef && !object->isInput()
                               ? std::nullopt
                               : std::optional(value.bits)));
  object->write(index, type.size, value.bits, !value.undef);
  if (!object->isInput())
    return;
  if (value.undef && !options.mayPad)
    return lane.faultOnUndefined(value, "an undefined value is stored to " +
                                            object->describe());
  Workgroup &workgroup = lane.subgroup.workgroup;
  noteContent(workgroup, *object, offset, type.size,
              value.undef ? Content::Padding : contentOf(*object, type));
  const runtime::InterpreterOptions &given = workgroup.dispatch.options;
  if (given.reportStores && given.observer && !workgroup.hasStopped())
    given.observer->onStore({lane.inst.op,
                             object->input,
                             offset,
                             {&object->bytes[index], type.size}});
}

void load(const Lane &lane, const Type &type, Cell pointer,
          llvm::MutableArrayRef<Cell> value, MatrixLayout layout) {
  Cell *cell = value.begin();
  forEachScalar(type, layout, [&](ScalarPlace place) {
    *cell++ = loadScalar(lane, place.type, advance(pointer, 1, place.offset),
                         optionsFor(lane, type, place));
  });
}

void store(const Lane &lane, const Type &type, Cell pointer,
           llvm::ArrayRef<Cell> value, MatrixLayout layout) {
  const Cell *cell = value.begin();
  forEachScalar(type, layout, [&](ScalarPlace place) {
    storeScalar(lane, place.type, advance(pointer, 1, place.offset), *cell++,
                optionsFor(lane, type, place));
  });
}

void copyBytes(const Lane &lane, Cell target, Cell source, uint64_t size) {
  const Type byte{.kind = Type::Int, .width = 8, .size = 1};
  if (!resolve(lane, "load", source, size) ||
      !resolve(lane, "store", target, size) ||
      !lane.charge(2 * kStepsPerScalar * size))
    return;
  // The bytes after a defined one may be a struct's padding.
  bool mayPad = false;
  for (uint64_t index = 0; index < size; ++index) {
    Cell cell = loadScalar(lane, byte, advance(source, 1, index));
    storeScalar(lane, byte, advance(target, 1, index), cell,
                {.mayPad = mayPad});
    mayPad |= !cell.undef;
  }
}

} // namespace spvflow::interpreter
