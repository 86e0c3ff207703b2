//===- LongComposites.cpp - Hides continued instructions from spirv-val ---===//
//
// A struct is joined with its continuations, and cut off at spirv-val's limit
// on members. A continued constant, and an instruction that reaches a member
// that was cut off, keeps only its type.
//
//===----------------------------------------------------------------------===//

#include "binary/LongComposites.h"

#include "binary/amend/Amendment.h"

#include "llvm/ADT/DenseMap.h"

using namespace llvm;
using spv::Op;

namespace spvflow::binary {
namespace {

class CompositeAmender {
public:
  explicit CompositeAmender(Amendment &amendment)
      : amendment(amendment), module(amendment.module) {}

  void amend(const Instruction &inst);

private:
  void amendStruct(const Instruction &inst);
  void amendComposite(const Instruction &inst);
  void amendPath(const Instruction &inst, const Instruction *type,
                 ArrayRef<uint32_t> indices, Id expected);
  void amendAccessChain(const Instruction &inst, size_t firstIndex);
  bool isCutOff(Id type, uint32_t member) const {
    auto found = members.find(type);
    return found != members.end() && member >= kMaxStructMembers &&
           member < found->second.size();
  }

  Amendment &amendment;
  const Module &module;
  /// By struct type, all of its members.
  DenseMap<uint64_t, SmallVector<Id>> members;
};

void CompositeAmender::amendStruct(const Instruction &inst) {
  ArrayRef<Id> all = members[inst.result] = constituentsOf(module, inst);
  for (Id member :
       all.drop_front(std::min<size_t>(all.size(), kMaxStructMembers))) {
    const Instruction *type = module.definition(member);
    amendment.require(type && isType(*type) && type->opcode() != Op::OpTypeVoid,
                      inst, "a member is not a type that a value can have");
  }
  amendment.wordsOf(inst).truncate(2);
  append_range(amendment.wordsOf(inst), all.take_front(kMaxStructMembers));
}

void CompositeAmender::amendComposite(const Instruction &inst) {
  const Instruction *type = module.definition(inst.type);
  if (!type || (continuationsOf(module, inst).empty() &&
                !isCutOff(inst.type, kMaxStructMembers)))
    return;
  SmallVector<Id> actual = constituentsOf(module, inst);
  for (Id &constituent : actual) {
    amendment.requireConstant(inst, constituent);
    constituent = amendment.typeOf(constituent);
  }
  bool matches = actual == members.lookup(inst.type);
  if (type->opcode() != Op::OpTypeStruct) {
    // An array's length is an id, and may be left to specialization.
    const Instruction *length = module.definition((*type)[3]);
    matches = count(actual, (*type)[2]) == std::ssize(actual) &&
              (type->opcode() != Op::OpTypeArray
                   ? (*type)[3] == actual.size()
                   : !length || length->opcode() != Op::OpConstant ||
                         (*length)[3] == actual.size());
  }
  amendment.require(matches, inst,
                    "the constituents do not match the result type");
  amendment.makeOpaque(inst);
}

/// Follows `indices` into `type`. They should lead to the type `expected`.
void CompositeAmender::amendPath(const Instruction &inst,
                                 const Instruction *type,
                                 ArrayRef<uint32_t> indices, Id expected) {
  bool reachesCutOff = false;
  for (; type && !indices.empty(); indices = indices.drop_front()) {
    reachesCutOff |= isCutOff(type->result, indices[0]);
    auto found = members.find(type->result);
    bool isMember = found != members.end() && indices[0] < found->second.size();
    type = module.definition(isMember ? found->second[indices[0]] : (*type)[2]);
  }
  if (!reachesCutOff)
    return;
  amendment.require(type && type->result == expected, inst,
                    "the indices lead to a member of another type");
  amendment.makeOpaque(inst);
}

void CompositeAmender::amendAccessChain(const Instruction &inst,
                                        size_t firstIndex) {
  SmallVector<uint32_t> indices;
  for (Id id : inst.from(firstIndex)) {
    const Instruction *index = module.definition(id);
    indices.push_back(index && index->opcode() == Op::OpConstant ? (*index)[3]
                                                                 : 0);
  }
  const Instruction *base = module.typeOf(inst[3]);
  const Instruction *result = module.definition(inst.type);
  if (base && result)
    amendPath(inst, module.definition((*base)[3]), indices, (*result)[3]);
}

void CompositeAmender::amend(const Instruction &inst) {
  for (const Instruction &continuation : continuationsOf(module, inst))
    amendment.wordsOf(continuation).clear();
  switch (inst.opcode()) {
  case Op::OpTypeStruct:
    return amendStruct(inst);
  case Op::OpConstantComposite:
  case Op::OpSpecConstantComposite:
  case Op::OpCompositeConstruct:
    return amendComposite(inst);
  case Op::OpCompositeExtract:
    return amendPath(inst, module.typeOf(inst[3]), inst.from(4), inst.type);
  case Op::OpCompositeInsert:
    return amendPath(inst, module.typeOf(inst[4]), inst.from(5),
                     amendment.typeOf(inst[3]));
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
    return amendAccessChain(inst, 4);
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
    return amendAccessChain(inst, 5);
  case Op::OpMemberName:
  case Op::OpMemberDecorate:
    // The struct comes later, so `members` does not have it yet.
    if (const Instruction *type = module.definition(inst[1]);
        type && inst[2] >= kMaxStructMembers &&
        inst[2] < countConstituents(module, *type))
      amendment.wordsOf(inst).clear();
    return;
  default:
    return;
  }
}

} // namespace

void amendLongComposites(Amendment &amendment) {
  CompositeAmender amender(amendment);
  ArrayRef<Instruction> instructions = amendment.module.instructions();
  bool hasExtension = any_of(instructions, [](const Instruction &inst) {
    return inst.opcode() == Op::OpExtension &&
           inst.stringAt(1) == "SPV_INTEL_long_composites";
  });
  for (const Instruction &inst : instructions) {
    amender.amend(inst);
    // The copy does not need the capability, for which an older spirv-val
    // expects the extension's former name.
    if (hasExtension && inst.opcode() == Op::OpCapability &&
        spv::Capability{inst[1]} == kLongComposites)
      amendment.wordsOf(inst).clear();
  }
}

} // namespace spvflow::binary
