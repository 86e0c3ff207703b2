//===- Declarations.cpp - What a binary declares --------------------------===//

#include "validate/equivalence/Declarations.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::formatv;
using spv::Op;
using spv::StorageClass;

namespace spvflow::equivalence {
namespace {

uint64_t hashOf(llvm::ArrayRef<uint64_t> parts) {
  return llvm::xxh3_64bits(
      llvm::ArrayRef(reinterpret_cast<const uint8_t *>(parts.data()),
                     parts.size() * sizeof(uint64_t)));
}

/// Whether the decoration is a hint, or a qualifier that is compared by itself.
bool isOutsideSignature(spv::Decoration kind) {
  using enum spv::Decoration;
  return llvm::is_contained(
      {RelaxedPrecision, NonWritable, NonReadable, Restrict, Aliased, Coherent,
       Volatile, NonUniform, UserSemantic, UserTypeGOOGLE, CounterBuffer,
       GLSLShared, GLSLPacked, Constant, Alignment, LinkageAttributes},
      kind);
}

const Type &withoutArrays(const Type *type) {
  return type->kind == Type::Array ? withoutArrays(type->element) : *type;
}

} // namespace

std::string enumerantName(llvm::StringRef kind, uint32_t value) {
  const binary::Enumerant *found = binary::findEnumKind(kind)->find(value);
  return found ? found->name.str() : std::to_string(value);
}

Declarations::Declarations(const binary::Module &module)
    : module(module), decorations(module), types(module, decorations) {
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() == Op::OpFunction)
      break;
    if (inst.opcode() == Op::OpEntryPoint)
      entryPoints.push_back(&inst);
    if (inst.result)
      signatures[inst.result] = computeSignature(inst);
    if (inst.opcode() == Op::OpVariable)
      addVariable(inst);
  }
}

uint64_t Declarations::signatureOf(Id id) const {
  auto found = signatures.find(id);
  return found == signatures.end() ? 0 : found->second;
}

uint64_t Declarations::signatureOfDecorations(Id id) const {
  std::set<uint64_t> all;
  for (const Decoration &decoration : decorations.of(id)) {
    if (isOutsideSignature(decoration.kind))
      continue;
    llvm::SmallVector<uint64_t> parts{static_cast<uint32_t>(decoration.kind),
                                      decoration.member};
    llvm::append_range(parts, decoration.operands);
    all.insert(hashOf(parts));
  }
  return hashOf(llvm::to_vector(all));
}

uint64_t Declarations::computeSignature(const Instruction &inst) const {
  llvm::SmallVector<uint64_t> parts{static_cast<uint32_t>(inst.opcode()),
                                    signatureOfDecorations(inst.result)};
  llvm::SmallVector<binary::Operand> operands;
  (void)module.decode(inst.words(), operands);
  for (const binary::Operand &operand : operands) {
    using enum binary::OperandClass;
    // The integer type of an array's length does not matter.
    if (inst.opcode() == Op::OpTypeArray && operand.offset == 3 &&
        types[inst.result].count)
      parts.push_back(types[inst.result].count);
    else if (operand.operandClass == Id || operand.operandClass == ResultType)
      parts.push_back(signatureOf(inst[operand.offset]));
    else if (operand.operandClass != Result)
      llvm::append_range(
          parts, inst.from(operand.offset).take_front(operand.wordCount));
  }
  return hashOf(parts);
}

/// A block has its locations or built-ins on its members, and the first one
/// identifies it.
std::string Declarations::describeLocation(Id id, const Type &type) const {
  using enum spv::Decoration;
  for (auto [target, member] : {std::pair(id, Decoration::kWhole),
                                std::pair(withoutArrays(&type).id, 0U)}) {
    if (auto builtIn = decorations.find(target, BuiltIn, member))
      return (target == id ? " " : " block with ") +
             enumerantName("BuiltIn", *builtIn);
    auto location = decorations.find(target, Location, member);
    if (!location)
      continue;
    std::string text = formatv(" at location {0}", *location);
    if (uint32_t part = decorations.find(target, Component, member).value_or(0))
      text += formatv(", component {0}", part);
    if (uint32_t index = decorations.find(target, Index, member).value_or(0))
      text += formatv(", index {0}", index);
    return decorations.find(target, Patch, member) ? text + ", per patch"
                                                   : text;
  }
  return "";
}

void Declarations::addVariable(const Instruction &inst) {
  using enum spv::Decoration;
  Variable variable{&inst, StorageClass{inst[3]},
                    &types.pointeeOf(types[inst.type])};
  StorageClass storage = variable.storage;
  variable.isBuffer = storage == StorageClass::Uniform ||
                      storage == StorageClass::StorageBuffer;
  bool isInternal = storage == StorageClass::Private ||
                    storage == StorageClass::Workgroup ||
                    (storage == StorageClass::UniformConstant && inst[4]);
  if (auto binding = decorations.find(inst.result, Binding)) {
    variable.key = formatv(
        "the resource at set {0}, binding {1}",
        decorations.find(inst.result, DescriptorSet).value_or(0), *binding);
  } else if (storage == StorageClass::PushConstant) {
    variable.key = "the block of push constants";
  } else if (!isInternal) {
    std::string place = describeLocation(inst.result, *variable.type);
    for (const Decoration &decoration : decorations.of(inst.result))
      if (place.empty() && decoration.kind == LinkageAttributes)
        place =
            " " + binary::readString(decoration.operands).value_or("").str();
    // Without a location, a variable is known by its name or its position.
    for (const Instruction &other : module.instructions())
      if (place.empty() && other.opcode() == Op::OpName &&
          other[1] == inst.result && !other.stringAt(2).empty())
        place = " '" + other.stringAt(2).str() + "'";
    std::string key =
        "the " + enumerantName("StorageClass", inst[3]) + " variable" + place;
    variable.key = key;
    if (describeLocation(inst.result, *variable.type).empty())
      for (unsigned number = 2; llvm::is_contained(
               llvm::map_range(variables, std::mem_fn(&Variable::key)),
               variable.key);
           ++number)
        variable.key = formatv("{0} number {1}", key, number);
  }
  variables.push_back(std::move(variable));
}

bool Declarations::isQualified(const Variable &variable,
                               spv::Decoration kind) const {
  return decorations.has(variable.id(), kind) ||
         llvm::is_contained(
             llvm::map_range(decorations.of(withoutArrays(variable.type).id),
                             std::mem_fn(&Decoration::kind)),
             kind);
}

std::vector<ByteRange> Declarations::rangesOf(const Variable &variable,
                                              spv::Decoration kind,
                                              bool isDecorated) const {
  const Type &block = withoutArrays(variable.type);
  bool isWhole = decorations.has(variable.id(), kind);
  std::vector<ByteRange> ranges;
  if (block.members.empty() && isWhole == isDecorated)
    ranges.push_back({0, UINT64_MAX});
  for (auto [index, member] : llvm::enumerate(block.members))
    if ((isWhole || decorations.find(block.id, kind, index)) == isDecorated)
      ranges.push_back(
          {member.offset,
           member.offset + (member.type->extent ? member.type->extent
                                                : member.type->size)});
  return ranges;
}

bool Declarations::hasAttribute(Id parameter,
                                spv::FunctionParameterAttribute kind) const {
  return llvm::any_of(decorations.of(parameter), [&](const Decoration &each) {
    return each.kind == spv::Decoration::FuncParamAttr &&
           llvm::is_contained(each.operands, static_cast<uint32_t>(kind));
  });
}

EntryPoint Declarations::readEntryPoint(const Instruction &inst) const {
  EntryPoint entry{&inst, spv::ExecutionModel{inst[1]}, inst.stringAt(3),
                   inst[2]};
  llvm::SmallVector<Id> work{entry.function};
  llvm::SmallVector<binary::Operand> operands;
  auto addUses = [&](const Instruction &user) {
    (void)module.decode(user.words(), operands);
    for (const binary::Operand &operand : operands)
      if ((operand.operandClass == binary::OperandClass::Id ||
           operand.operandClass == binary::OperandClass::ResultType) &&
          entry.uses.insert(user[operand.offset]).second)
        work.push_back(user[operand.offset]);
  };
  entry.uses.insert(entry.function);
  // An output's initializer is a result even if no instruction names it.
  (void)module.decode(inst.words(), operands);
  for (const binary::Operand &operand : operands)
    for (const Variable &variable : variables)
      if (operand.operandClass == binary::OperandClass::Id &&
          inst[operand.offset] == variable.id() &&
          variable.storage == StorageClass::Output && (*variable.inst)[4] &&
          entry.uses.insert(variable.id()).second)
        work.push_back(variable.id());
  while (!work.empty()) {
    const Instruction *next = module.definition(work.pop_back_val());
    if (next && signatures.contains(next->result))
      addUses(*next);
    if (!next || next->opcode() != Op::OpFunction)
      continue;
    for (; next != module.instructions().end() &&
           next->opcode() != Op::OpFunctionEnd;
         ++next) {
      entry.code.push_back(next);
      addUses(*next);
    }
  }
  return entry;
}

std::vector<const Instruction *> Declarations::parametersOf(Id function) const {
  std::vector<const Instruction *> parameters;
  const Instruction *inst = module.definition(function);
  for (; inst && inst != module.instructions().end() &&
         inst->opcode() != Op::OpLabel && inst->opcode() != Op::OpFunctionEnd;
       ++inst)
    if (inst->opcode() == Op::OpFunctionParameter)
      parameters.push_back(inst);
  return parameters;
}

std::string Declarations::nameOf(const Instruction &inst) const {
  if (!binary::isExtInst(inst.opcode()))
    return binary::findInstruction(inst.opcode())->name.str();
  binary::ExtSet set = module.extSet(inst[3]);
  if (set == binary::ExtSet::GLSL || set == binary::ExtSet::OpenCL)
    if (const auto *info = binary::findExtInstruction(set, inst[4]))
      return (set == binary::ExtSet::GLSL ? "GL." : "CL.") + info->name.str();
  const Instruction *import = module.definition(inst[3]);
  return formatv("{0}.{1}", import ? import->stringAt(2) : "", inst[4]);
}

} // namespace spvflow::equivalence
