//===- Names.cpp - Readable ids and instructions --------------------------===//

#include "binary/Names.h"

#include "binary/DebugSets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using spv::Op;

namespace spvflow::binary {
namespace {
constexpr size_t kMaxNameLength = 64;
constexpr size_t kMaxLineLength = 160;
constexpr unsigned kMaxSpelledDepth = 3;

std::string sanitize(StringRef name) {
  std::string result = name.take_front(kMaxNameLength).str();
  for (char &c : result)
    if (!isAlnum(c) && c != '.' && c != '-')
      c = '_';
  return result;
}

std::string enumerantName(const EnumKind &kind, uint32_t value) {
  const Enumerant *enumerant = kind.find(value);
  return enumerant ? enumerant->name.str() : utostr(value);
}

std::string maskName(const EnumKind &kind, uint32_t mask) {
  std::string text = enumerantName(kind, mask & -mask);
  while ((mask &= mask - 1))
    text += "|" + enumerantName(kind, mask & -mask);
  return text;
}

/// Whether the word is an id among the operands of a debug instruction.
bool isDebugId(const Module &module, const Instruction &inst, size_t offset) {
  std::optional<DebugLayout> layout = DebugLayout::of(module, inst);
  return layout && layout->isId(offset - kFirstExtOperand);
}

std::string widthSuffix(uint32_t bits) {
  return bits == 32 ? "" : utostr(bits);
}
} // namespace

std::string printNumber(ArrayRef<uint32_t> words, const Instruction *type) {
  uint64_t bits = words.empty() ? 0 : words[0];
  if (words.size() > 1)
    bits |= uint64_t{words[1]} << 32;
  if (type && type->opcode() == Op::OpTypeFloat) {
    if ((*type)[2] != 32 && (*type)[2] != 64)
      return "0x" + utohexstr(bits);
    std::string text;
    raw_string_ostream out(text);
    if ((*type)[2] == 32)
      out << format("%.9g", bit_cast<float>(static_cast<uint32_t>(bits)));
    else
      out << format("%.17g", bit_cast<double>(bits));
    return text;
  }
  if (!type || type->opcode() != Op::OpTypeInt || !(*type)[3])
    return utostr(bits);
  return itostr(words.size() > 1 ? static_cast<int64_t>(bits)
                                 : static_cast<int32_t>(bits));
}

void Names::set(Id id, StringRef name) {
  if (id <= kMaxIdBound)
    given[id] = sanitize(name);
}

void Names::readDebugNames() const {
  hasReadDebugNames = true;
  StringSet<> taken;
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() == Op::OpFunction)
      break;
    if (inst.opcode() != Op::OpName || inst[1] > kMaxIdBound ||
        inst.stringAt(2).empty())
      continue;
    std::string name = sanitize(inst.stringAt(2));
    if (!taken.insert(name).second || all_of(name, isDigit))
      name += "_" + utostr(inst[1]);
    given.try_emplace(inst[1], std::move(name));
  }
}

std::string Names::spell(Id id, unsigned depth) const {
  if (!hasReadDebugNames)
    readDebugNames();
  if (id <= kMaxIdBound)
    if (auto found = given.find(id); found != given.end())
      return found->second;
  const Instruction *inst = module.definition(id);
  return inst && depth <= kMaxSpelledDepth ? describe(*inst, depth + 1)
                                           : utostr(id);
}

std::string Names::describe(const Instruction &inst, unsigned depth) const {
  switch (inst.opcode()) {
  case Op::OpTypeVoid:
    return "void";
  case Op::OpTypeBool:
    return "bool";
  case Op::OpTypeInt:
    return (inst[3] ? "int" : "uint") + widthSuffix(inst[2]);
  case Op::OpTypeFloat:
    return "float" + widthSuffix(inst[2]);
  case Op::OpTypeVector:
    return "v" + utostr(inst[3]) + spell(inst[2], depth);
  case Op::OpTypePointer:
    return "ptr_" + enumerantName(*findEnumKind("StorageClass"), inst[2]) +
           "_" + spell(inst[3], depth);
  case Op::OpTypeStruct:
    return "struct_" + utostr(inst.result);
  case Op::OpConstantTrue:
    return "true";
  case Op::OpConstantFalse:
    return "false";
  case Op::OpConstant:
    return spell(inst.type, depth) + "_" +
           printNumber(inst.from(3), module.definition(inst.type));
  case Op::OpUndef:
    return "undef_" + utostr(inst.result);
  default:
    return utostr(inst.result);
  }
}

std::string printLiteral(const Instruction &inst, const Operand &operand) {
  uint32_t word = inst[operand.offset];
  if (operand.operandClass == OperandClass::ValueEnum)
    return enumerantName(operand.enumKind(), word);
  if (operand.operandClass == OperandClass::BitEnum)
    return maskName(operand.enumKind(), word);
  if (operand.operandClass != OperandClass::String)
    return utostr(word);
  std::string text;
  raw_string_ostream(text).write_escaped(
      inst.stringAt(operand.offset).take_front(kMaxLineLength));
  return '"' + text + '"';
}

std::string Names::printOperand(const Instruction &inst,
                                const Operand &operand) const {
  uint32_t word = inst[operand.offset];
  switch (operand.operandClass) {
  case OperandClass::ResultType:
  case OperandClass::Id:
    return (*this)(word);
  case OperandClass::Number:
    return printNumber(inst.words().slice(operand.offset, operand.wordCount),
                       inst.type ? module.definition(inst.type)
                                 : module.typeOf(inst[1]));
  case OperandClass::ExtInstNumber:
    if (const InstructionInfo *info =
            findExtInstruction(module.extSet(inst[3]), word))
      return info->name.str();
    if (StringRef name = debugOpName(static_cast<DebugOp>(word));
        !name.empty() && !debugSetOf(module, inst).empty())
      return name.str();
    return utostr(word);
  case OperandClass::Literal:
    return isDebugId(module, inst, operand.offset) ? (*this)(word)
                                                   : utostr(word);
  default:
    return printLiteral(inst, operand);
  }
}

std::string Names::print(const Instruction &inst) const {
  std::string text = opcodeName(inst.opcode());
  if (inst.result)
    text = (*this)(inst.result) + " = " + text;
  SmallVector<Operand> operands;
  bool isCut = module.decode(inst.words(), operands) != nullptr;
  for (const Operand &operand : operands) {
    if (text.size() > kMaxLineLength)
      return text + " ...";
    if (operand.operandClass != OperandClass::Result)
      text += " " + printOperand(inst, operand);
  }
  return isCut ? text + " ..." : text;
}

} // namespace spvflow::binary
