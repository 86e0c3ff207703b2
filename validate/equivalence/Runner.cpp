//===- Runner.cpp - Runs one launch on both sides -------------------------===//

#include "validate/equivalence/Runner.h"

#include "binary/Names.h"
#include "runtime/launch/Bindings.h"
#include "runtime/launch/Compare.h"
#include "validate/equivalence/FloatRules.h"

#include "llvm/ADT/StringMap.h"

#include <cmath>
#include <cstring>

using llvm::formatv;
using namespace spvflow::runtime;

namespace spvflow::equivalence {
namespace {

/// How much slower than the first side the second may be and still finish.
constexpr uint64_t kSlowdown = 8;
/// More mismatches than this are not needed to find the first store.
constexpr size_t kMaxMismatches = 256;

uint64_t bitsAt(llvm::ArrayRef<uint8_t> bytes, uint64_t offset, unsigned size) {
  uint64_t bits = 0;
  std::memcpy(&bits, bytes.data() + offset,
              std::min<uint64_t>(size, bytes.size() - offset));
  return bits;
}

Content contentAt(const Outcome &outcome, size_t input, uint64_t offset) {
  return input < outcome.contents.size() &&
                 offset < outcome.contents[input].size()
             ? outcome.contents[input][offset]
             : Content::Plain;
}

std::optional<ElementType> floatTypeOf(Content content) {
  for (const ElementInfo &info : elementTypes())
    if (isFloat(info.type) && contentOf(info.type) == content)
      return info.type;
  return std::nullopt;
}

/// Whether reassociation or an imprecise function could turn `a` into `b`.
bool areNear(ElementType type, double a, double b) {
  double tolerance = infoOf(type).bytes == 2 ? 0x1p-4 : 0x1p-10;
  return !std::isfinite(a) ||
         std::fabs(a - b) <= tolerance * std::max(std::fabs(a), 1.0);
}

/// The parameter or variable that takes the signature's input `index`, if any.
const Instruction *findDeclaration(const Routine &routine,
                                   const Signature &signature, size_t index) {
  const binary::Module &module = routine.declarations().module;
  if (index >= signature.parameters.size())
    return nullptr;
  if (signature.isKernel) {
    size_t function =
        module.indexOf(*module.definition(routine.entry.function));
    for (const Instruction &inst : module.instructions().drop_front(function)) {
      if (inst.opcode() == spv::Op::OpLabel)
        break;
      if (inst.opcode() == spv::Op::OpFunctionParameter && index-- == 0)
        return &inst;
    }
    return nullptr;
  }
  const Decorations &decorations = routine.declarations().decorations;
  const Parameter &parameter = signature.parameters[index];
  for (Id id : routine.entry.uses)
    if (decorations.find(id, spv::Decoration::Binding) == parameter.binding &&
        decorations.find(id, spv::Decoration::DescriptorSet) == parameter.set)
      return module.definition(id);
  return nullptr;
}

/// Empty unless an OpName gives one. A block without an instance name goes by
/// the name of its type.
std::string nameOf(const binary::Module &module, const Instruction &inst) {
  llvm::SmallVector<Id, 2> bearers{inst.result};
  if (const Instruction *pointer = module.definition(inst.type);
      pointer && inst.opcode() == spv::Op::OpVariable)
    bearers.push_back((*pointer)[3]);
  for (Id id : bearers)
    for (const Instruction &each : module.instructions())
      if (each.opcode() == spv::Op::OpName && each[1] == id &&
          !each.stringAt(2).empty())
        return binary::Names(module)(id);
  return {};
}

/// How often the code calls each OpenCL function that has no one right result.
llvm::StringMap<unsigned> countApproximations(const Routine &routine) {
  static constexpr llvm::StringLiteral kExact[] = {
      "bitselect", "ceil",      "copysign",  "fabs",   "fclamp",      "fdim",
      "floor",     "fma",       "fmax",      "fmin",   "fmax_common", "fmod",
      "fract",     "frexp",     "ldexp",     "logb",   "fmin_common", "maxmag",
      "minmag",    "nextafter", "remainder", "remquo", "modf",        "rint",
      "round",     "select",    "shuffle",   "sign",   "shuffle2",    "step",
      "trunc"};
  const Declarations &declarations = routine.declarations();
  llvm::StringMap<unsigned> counts;
  for (const Instruction *inst : routine.entry.code) {
    std::string spelling = declarations.nameOf(*inst);
    if (llvm::StringRef name = spelling;
        declarations.types[inst->type].scalar().kind == Type::Float &&
        name.consume_front("CL.") && !name.starts_with("vload") &&
        !llvm::is_contained(kExact, name))
      ++counts[name];
  }
  return counts;
}

/// Whether the second side may have folded or expanded such a call, and so
/// need not round as the interpreter does.
bool dropsApproximation(Both<const Routine *> routines) {
  llvm::StringMap<unsigned> kept = countApproximations(*routines[kAfter]);
  return llvm::any_of(countApproximations(*routines[kBefore]),
                      [&](const auto &entry) {
                        return kept.lookup(entry.first()) < entry.second;
                      });
}

} // namespace

llvm::Expected<Runner> Runner::create(Both<const Routine *> routines) {
  if (!routines[kBefore]->entry.isCompute())
    return makeError("the interpreter cannot run the {0} stage",
                     enumerantName("ExecutionModel",
                                   uint32_t(routines[kBefore]->entry.model)));
  Runner runner(routines);
  for (Side side : kSides) {
    const Routine &routine = *routines[side];
    mlir::spirv::ModuleOp module = routine.subject.module();
    if (!module)
      return makeError("{0} cannot be deserialized", routine.subject.name());
    if (llvm::Error error =
            signatureOf(module, {.entry = routine.entry.name.str()})
                .moveInto(runner.signatures[side]))
      return error;
  }
  FloatRules before(*routines[kBefore]), after(*routines[kAfter]);
  bool mayContract =
      llvm::any_of(routines[kBefore]->entry.code, [&](const Instruction *inst) {
        return inst->opcode() == spv::Op::OpFMul &&
               before.latitudeOf(*inst) != Latitude::None;
      });
  runner.inexact = before.isInexact() || dropsApproximation(routines) ||
                   (mayContract && after.hasFusedOperations());
  runner.hasFloats = llvm::any_of(routines[kBefore]->entry.uses, [&](Id id) {
    return routines[kBefore]->declarations().types[id].kind == Type::Float;
  });
  return runner;
}

void Runner::makePortable(Launch &launch) const {
  if (routines[kBefore]->declarations().entryPoints.size() > 1 ||
      routines[kAfter]->declarations().entryPoints.size() > 1)
    launch.entry = routines[kBefore]->entry.name;
  if (signatures[kBefore].isKernel || !launch.bindings.empty())
    return;
  Both<std::vector<Binding>> bindings;
  for (Side side : kSides)
    for (const Parameter &parameter : signatures[side].parameters)
      bindings[side].push_back({parameter.set, parameter.binding});
  if (bindings[kBefore] != bindings[kAfter] ||
      signatures[kBefore].pushConstantBytes !=
          signatures[kAfter].pushConstantBytes ||
      signatures[kBefore].specConstants != signatures[kAfter].specConstants)
    launch.bindings = bindings[kBefore];
  // The second side may declare buffers that it does not use.
  for (const Binding &binding : bindings[kAfter])
    if (!llvm::is_contained(bindings[kBefore], binding) &&
        launch.bindings.size() <= launch.inputs.size()) {
      launch.inputs.insert(launch.inputs.begin() + launch.bindings.size(),
                           wordBuffer({}, 1));
      launch.bindings.push_back(binding);
    }
}

Outcome Runner::interpret(Side side, const Launch &launch,
                          InterpreterOptions options,
                          std::vector<Store> *stores) const {
  struct Recorder final : InterpreterObserver {
    std::vector<Store> *stores;
    std::vector<size_t> origins;

    void onStore(const StoreEvent &event) override {
      stores->push_back({event.op, origins[event.input], event.offset,
                         llvm::to_vector<8>(event.bytes)});
    }
  } recorder;
  if (stores) {
    recorder.stores = stores;
    recorder.origins =
        llvm::cantFail(bindLaunch(signatures[side], launch)).origins;
    options.observer = &recorder;
    options.reportStores = true;
  }
  return runBound(signatures[side], launch, "interpreter",
                  [&](const Launch &bound) {
                    return runtime::interpret(routines[side]->subject.module(),
                                              bound, options);
                  });
}

std::vector<Runner::Mismatch>
Runner::findMismatches(const Outcome &before, const Outcome &after) const {
  std::vector<Mismatch> mismatches;
  for (auto [input, old, now] : llvm::enumerate(before.values, after.values)) {
    if (old.bytes == now.bytes)
      continue;
    for (uint64_t offset = 0;
         offset < old.bytes.size() && mismatches.size() < kMaxMismatches;) {
      Content content = contentAt(before, input, offset);
      if (content == Content::Padding) {
        ++offset;
        continue;
      }
      ElementType type = floatTypeOf(content).value_or(old.type);
      unsigned size = infoOf(type).bytes;
      Mismatch mismatch{
          input,
          offset,
          type,
          {bitsAt(old.bytes, offset, size), bitsAt(now.bytes, offset, size)}};
      offset += size;
      if (mismatch.bits[kBefore] == mismatch.bits[kAfter])
        continue;
      // A float may have been stored as the integer with the same bits.
      ElementType format = isFloat(type) ? type : ElementType::F32;
      double a = decodeFloat(format, mismatch.bits[kBefore]);
      double b = decodeFloat(format, mismatch.bits[kAfter]);
      bool mayBeFloat = isFloat(type) || (size == 4 && hasFloats);
      if (isFloat(type) && std::isnan(a) && std::isnan(b))
        continue;
      // Small negative integers look like NaNs, but not like the default ones.
      auto isDefaultNan = [](uint64_t bits) {
        return (bits & 0x7fffffff) == 0x7fc00000;
      };
      mismatch.isRounding =
          mayBeFloat &&
          (llvm::all_of(mismatch.bits, isDefaultNan) ||
           (inexact && areNear(format, a, b) &&
            (isFloat(type) || (std::isfinite(a) && std::fabs(a) > 0x1p-20))));
      mismatches.push_back(mismatch);
    }
  }
  return mismatches;
}

std::string Runner::describe(const Mismatch &mismatch, const Launch &launch) {
  const Data &input = launch.inputs[mismatch.input];
  unsigned size = infoOf(input.type).bytes;
  std::string where =
      infoOf(mismatch.type).bytes == size && mismatch.offset % size == 0
          ? formatv("element {0}", mismatch.offset / size).str()
          : formatv("the value at byte {0}", mismatch.offset).str();
  return formatv(
      "{0} of input {1} ends as {2}, but as {3} in the original module", where,
      mismatch.input, formatElement(mismatch.type, mismatch.bits[kAfter]),
      formatElement(mismatch.type, mismatch.bits[kBefore]));
}

Run Runner::run(const Launch &launch, uint64_t maxSteps) const {
  auto isUnsupported = [](const Outcome &outcome) {
    return outcome.status == Status::Unsupported ||
           outcome.status == Status::BadLaunch;
  };
  Outcome before =
      interpret(kBefore, launch, {.maxSteps = maxSteps, .detectRaces = true});
  if (before.status != Status::Computed)
    return {isUnsupported(before) ? Run::Unsupported : Run::Undefined,
            before.message,
            {},
            before.status == Status::Exhausted};
  // The result may hold bytes that any implementation is free to change.
  for (const runtime::Warning &warning : before.warnings)
    if (warning.rule == "undefined-value")
      return {Run::Undefined, warning.message};
  Outcome after = interpret(kAfter, launch, {.maxSteps = maxSteps * kSlowdown});
  if (isUnsupported(after))
    return {Run::Unsupported, after.message};
  std::vector<Mismatch> mismatches;
  if (after.status == Status::Computed) {
    mismatches = findMismatches(before, after);
    if (mismatches.empty())
      return {Run::Agreed};
  }

  Outcome reversed = interpret(
      kBefore, launch,
      {.maxSteps = maxSteps, .reverseOrder = true, .detectRaces = true});
  if (reversed.status != Status::Computed ||
      !findMismatches(before, reversed).empty())
    return {Run::Undefined,
            "the result depends on the order of the invocations"};
  if (after.status == Status::Exhausted)
    return {Run::Doubtful, "only the original module finishes"};
  if (after.status != Status::Computed)
    return {.kind = Run::Differed,
            .reason = after.message,
            .caveat = before.caveat,
            .isFault = true};
  auto clear =
      llvm::find_if_not(mismatches, std::mem_fn(&Mismatch::isRounding));
  if (clear == mismatches.end())
    return {Run::Doubtful, describe(mismatches.front(), launch) +
                               ", which rounding may explain"};
  return {Run::Differed, describe(*clear, launch), before.caveat};
}

Finding Runner::explain(const Launch &launch, uint64_t maxSteps) const {
  Both<std::vector<Store>> stores;
  Both<Outcome> outcomes;
  for (Side side : kSides)
    outcomes[side] = interpret(side, launch, {.maxSteps = maxSteps * kSlowdown},
                               &stores[side]);
  Finding finding{{{routines[kAfter]->subject.name().str()}},
                  Severity::Error,
                  "different-result"};
  if (const Outcome &after = outcomes[kAfter];
      after.status != Status::Computed) {
    finding.message = "only this module faults: " + after.message;
    if (!after.location.empty())
      finding.message += " (at " + after.location + ")";
    return finding;
  }

  // Where both sides store to an element equally often, the stores pair off.
  // Otherwise the last ones are compared.
  auto findStores = [&](const Mismatch &mismatch) -> Both<const Store *> {
    Both<std::vector<const Store *>> all;
    for (Side side : kSides)
      for (const Store &store : stores[side])
        if (store.input == mismatch.input &&
            store.offset < mismatch.offset + infoOf(mismatch.type).bytes &&
            mismatch.offset < store.offset + store.bytes.size())
          all[side].push_back(&store);
    if (all[kBefore].size() == all[kAfter].size())
      for (auto [old, now] : llvm::zip(all[kBefore], all[kAfter]))
        if (old->bytes != now->bytes)
          return {old, now};
    return {all[kBefore].empty() ? nullptr : all[kBefore].back(),
            all[kAfter].empty() ? nullptr : all[kAfter].back()};
  };
  Both<const Store *> first = {};
  ptrdiff_t earliest = PTRDIFF_MAX;
  size_t input = SIZE_MAX;
  for (const Mismatch &mismatch :
       findMismatches(outcomes[kBefore], outcomes[kAfter])) {
    if (mismatch.isRounding)
      continue;
    Both<const Store *> pair = findStores(mismatch);
    Side side = pair[kBefore] ? kBefore : kAfter;
    if (ptrdiff_t position = pair[side] ? pair[side] - stores[side].data() : 0;
        position < earliest) {
      earliest = position;
      first = pair;
      input = mismatch.input;
      finding.message = describe(mismatch, launch);
    }
  }
  Both<Place> places;
  for (Side side : kSides)
    places[side] = first[side]
                       ? routines[side]->subject.placeOf(first[side]->op)
                       : Place{routines[side]->subject.name().str()};
  finding.place = places[kAfter];
  if (!first[kAfter])
    finding.message += "; this module never stores there";
  finding.notes.push_back(
      {places[kBefore], first[kBefore] ? "this is the original module's store"
                                       : "this module never stores there"});

  const Routine &original = *routines[kBefore];
  const std::vector<size_t> origins =
      llvm::cantFail(bindLaunch(signatures[kBefore], launch)).origins;
  if (const Instruction *inst =
          findDeclaration(original, signatures[kBefore],
                          llvm::find(origins, input) - origins.begin()))
    if (std::string name = nameOf(original.declarations().module, *inst);
        !name.empty())
      finding.notes.push_back({original.subject.placeOf(inst),
                               formatv("input {0} is {1}", input, name)});
  return finding;
}

} // namespace spvflow::equivalence
