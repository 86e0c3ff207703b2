//===- Grammar.cpp - Look-ups in the generated grammar tables -------------===//

#include "binary/Grammar.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

using namespace llvm;

namespace spvflow::binary {
namespace {
#include "binary/Grammar.inc"

ArrayRef<InstructionInfo> instructionsOf(ExtSet set) {
  if (set == ExtSet::GLSL)
    return kGlslInstructions;
  if (set == ExtSet::OpenCL)
    return kOpenClInstructions;
  return {};
}

template <typename Entry>
const Entry *findByName(ArrayRef<Entry> entries, StringRef name) {
  const Entry *found =
      find_if(entries, [&](const Entry &entry) { return entry.name == name; });
  return found == entries.end() ? nullptr : found;
}
} // namespace

const EnumKind &OperandSpec::enumKind() const { return kEnumKinds[enumIndex]; }

const Enumerant *EnumKind::find(uint32_t value) const {
  const Enumerant *found = partition_point(
      enumerants, [&](const Enumerant &entry) { return entry.value < value; });
  return found != enumerants.end() && found->value == value ? found : nullptr;
}

const Enumerant *EnumKind::find(StringRef spelling) const {
  return findByName(enumerants, spelling);
}

const InstructionInfo *findInstruction(spv::Op opcode) {
  auto number = static_cast<uint32_t>(opcode);
  if (number >= std::size(kRowOfOpcode) || kRowOfOpcode[number] < 0)
    return nullptr;
  return &kCoreInstructions[kRowOfOpcode[number]];
}

const InstructionInfo *findInstruction(StringRef name) {
  const uint16_t *row = partition_point(kRowsByName, [&](uint16_t candidate) {
    return kCoreInstructions[candidate].name < name;
  });
  if (row == std::end(kRowsByName) || kCoreInstructions[*row].name != name)
    return nullptr;
  return &kCoreInstructions[*row];
}

const InstructionInfo *findExtInstruction(ExtSet set, uint32_t number) {
  ArrayRef<InstructionInfo> all = instructionsOf(set);
  const InstructionInfo *found = partition_point(
      all, [&](const InstructionInfo &info) { return info.opcode < number; });
  return found != all.end() && found->opcode == number ? found : nullptr;
}

const InstructionInfo *findExtInstruction(ExtSet set, StringRef name) {
  return findByName(instructionsOf(set), name);
}

const EnumKind *findEnumKind(StringRef name) {
  return findByName<EnumKind>(kEnumKinds, name);
}

ExtSet classifyExtSet(StringRef importName) {
  if (importName == "GLSL.std.450")
    return ExtSet::GLSL;
  if (importName == "OpenCL.std")
    return ExtSet::OpenCL;
  if (importName == "DebugInfo" || importName == "OpenCL.DebugInfo.100" ||
      importName == "SPIRV.debug" ||
      importName.starts_with("NonSemantic.Shader.DebugInfo."))
    return ExtSet::DebugInfo;
  return importName.starts_with("NonSemantic.") ? ExtSet::NonSemantic
                                                : ExtSet::Other;
}

std::string opcodeName(spv::Op opcode) {
  if (const InstructionInfo *info = findInstruction(opcode))
    return "Op" + info->name.str();
  return "opcode " + std::to_string(static_cast<uint32_t>(opcode));
}

} // namespace spvflow::binary
