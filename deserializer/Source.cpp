//===- Source.cpp - Indexes the binary that is being read -----------------===//

#include "deserializer/Source.h"

#include "binary/LongComposites.h"
#include "dialect/Decorations.h"

#include "llvm/Support/JSON.h"

using namespace mlir;

namespace spvflow::deserializer {

InFlightDiagnostic errorAt(MLIRContext *context,
                           const DeserializationOptions &options,
                           const binary::Module *module, size_t word) {
  size_t line = module ? module->indexAt(word) + 1 : 0;
  Location file = UnknownLoc::get(context);
  if (!options.sourceName.empty())
    file = FileLineColLoc::get(context, options.sourceName, line, 0);
  return emitError(file) << dialect::AtWord{word};
}

Source::Source(const binary::Module &module, MLIRContext *context,
               const DeserializationOptions &options)
    : module(module), context(context), options(options),
      unknown(UnknownLoc::get(context)), nextId(module.idLimit()),
      isAnnotated(nextId), isGlobal(nextId) {
  bool inBody = false;
  SmallVector<const Instruction *> groupUses;
  for (const Instruction &inst : module.instructions()) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpFunctionEnd ||
        opcode == Op(spirv::Opcode::OpGraphEndARM)) {
      inBody = false;
    } else if (!inBody || opcode == Op::OpUndef) {
      isGlobal[inst.result] = inst.result != 0;
      inBody |=
          opcode == Op::OpFunction || opcode == Op(spirv::Opcode::OpGraphARM);
      if (opcode == Op::OpGroupDecorate || opcode == Op::OpGroupMemberDecorate)
        groupUses.push_back(&inst);
      else
        index(inst);
    }
  }
  for (const Instruction *inst : groupUses)
    applyGroup(*inst);
}

void Source::index(const Instruction &inst) {
  switch (inst.opcode()) {
  case Op::OpCapability:
    capabilities.declare(inst[1]);
    break;

  case Op::OpMemoryModel:
    addressing = static_cast<spv::AddressingModel>(inst[1]);
    break;
  case Op::OpName:
    if (options.keepNames && module.definition(inst[1]))
      names.try_emplace(inst[1], inst.stringAt(2));
    break;
  case Op::OpMemberName:
    if (options.keepNames && !options.stockOnly && module.definition(inst[1]))
      namedStructs.insert(inst[1]);
    break;
  case Op::OpExtInstImport:
    importsDebugSet |= module.extSet(inst.result) == binary::ExtSet::DebugInfo;
    break;
  case Op::OpDecorate:
  case Op::OpDecorateId:
  case Op::OpDecorateString:
    annotate(inst[1], {&inst, Annotation::kWhole, inst.from(2)});
    break;
  case Op::OpMemberDecorate:
  case Op::OpMemberDecorateString:
    annotate(inst[1], {&inst, inst[2], inst.from(3)});
    break;
  case Op::OpTypeForwardPointer:
    if (const Instruction *pointer = module.definition(inst[1]);
        pointer && module.definition((*pointer)[3]))
      forwardPointees.insert((*pointer)[3]);
    break;
  default:
    break;
  }
}

void Source::annotate(Id target, Annotation annotation) {
  // Groups multiply: a small binary could ask for billions.
  constexpr size_t kMaxAnnotations = 1 << 22;
  current = module.offsetOf(*annotation.inst);
  const Instruction *definition = module.definition(target);
  if (++annotationCount > kMaxAnnotations)
    error() << "the module applies more than " << kMaxAnnotations
            << " decorations";
  else if (!definition)
    error() << "this decorates %" << target << ", which nothing defines";
  else if (definition->opcode() == Op::OpDecorationGroup &&
           definition < annotation.inst)
    error() << "this decorates the group %" << target
            << " after its OpDecorationGroup, which SPIR-V forbids";
  else if (annotation.member != Annotation::kWhole &&
           (definition->opcode() != Op::OpTypeStruct ||
            (annotation.member >= definition->from(2).size() &&
             annotation.member >= countConstituents(module, *definition))))
    error() << "%" << target << " has no member " << annotation.member;
  if (failed())
    return;
  isAnnotated[target] = true;
  annotations[target].push_back(annotation);
}

void Source::applyGroup(const Instruction &inst) {
  const SmallVector<Annotation> group(annotationsOf(inst[1]));
  bool toMembers = inst.opcode() == Op::OpGroupMemberDecorate;
  if (!toMembers && inst.size() > 2)
    appliedGroups.insert(inst[1]);
  for (size_t at = 2; at < inst.size() && !failed(); at += 1 + toMembers)
    for (const Annotation &each : group)
      annotate(inst[at],
               {each.inst, toMembers ? inst[at + 1] : Annotation::kWhole,
                each.words});
}

std::optional<StringRef> Source::findName(Id id) const {
  auto found = names.find(id);
  if (found == names.end() || !llvm::json::isUTF8(found->second))
    return std::nullopt;
  return found->second;
}

bool Source::hasLocalNames() const {
  return any_of(names, [&](const auto &each) { return !isGlobal[each.first]; });
}

InFlightDiagnostic Source::error() {
  if (std::exchange(hasFailed, true))
    return {};
  return errorAt(context, options, &module, current);
}

void Source::needRaw(const Twine &what) {
  if (options.stockOnly)
    error() << "the stock SPIR-V dialect cannot express " << what;
}

void Source::readLine(WordsRef words) {
  const Instruction *file =
      words.size() == 4 ? module.definition(words[1]) : nullptr;
  if (file && file->opcode() == Op::OpString)
    line = FileLineColLoc::get(context, file->stringAt(2), words[2], words[3]);
  else
    line = {};
}

std::vector<Id>
Source::specOperationsBelow(const Instruction &inst,
                            function_ref<bool(Id)> isDone) const {
  SmallVector<const Instruction *> found{&inst};
  DenseSet<const Instruction *> seen{&inst};
  SmallVector<binary::Operand> operands;
  for (size_t next = 0; next < found.size(); ++next) {
    const Instruction &user = *found[next];
    (void)module.decode(user.words(), operands); // The checker has decoded it.
    for (const binary::Operand &operand : operands)
      if (const Instruction *used = global(user[operand.offset]);
          operand.operandClass == binary::OperandClass::Id && used &&
          used->opcode() == Op::OpSpecConstantOp && !isDone(used->result) &&
          seen.insert(used).second)
        found.push_back(used);
  }
  llvm::sort(llvm::drop_begin(found));
  std::vector<Id> ids;
  for (const Instruction *each : llvm::drop_begin(found))
    ids.push_back(each->result);
  return ids;
}

void Source::checkEncoding(StringRef text) {
  if (!llvm::json::isUTF8(text))
    error() << StringAttr::get(context, text)
            << " is not UTF-8, as each name and string in SPIR-V must be";
}

bool Source::usesCopyLogical() const {
  if (!copiesLogically)
    copiesLogically =
        any_of(module.instructions(), [](const Instruction &inst) {
          return inst.opcode() == Op::OpCopyLogical;
        });
  return *copiesLogically;
}

const Instruction *Source::global(Id id) const {
  if (id < isGlobal.size())
    return isGlobal[id] ? module.definition(id) : nullptr;
  return id < nextId ? inventedById.lookup(id) : nullptr;
}

Id Source::newIdLike(Id original) {
  Id id = newId();
  SmallVector<Annotation, 2> kept;
  if (!global(original))
    llvm::copy_if(annotationsOf(original), std::back_inserter(kept),
                  [](const Annotation &each) {
                    return dialect::followsValue(each.kind());
                  });
  if (!kept.empty())
    annotations[id] = std::move(kept);
  return id;
}

/// An instruction with no operands, made once.
Id Source::invent(Op opcode, Id type) {
  Id &id = inventedByKind[{static_cast<uint32_t>(opcode), type}];
  if (id == 0) {
    id = newId();
    Invented &made = invented.emplace_back();
    made.words = {binary::firstWord(opcode, type ? 3 : 2), type ? type : id,
                  id};
    made.inst = {made.words.data(), type, id};
    inventedById[id] = &made.inst;
  }
  return id;
}

} // namespace spvflow::deserializer
