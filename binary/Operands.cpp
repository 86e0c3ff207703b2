//===- Operands.cpp - Splits an instruction into its operands -------------===//

#include "binary/Operands.h"

using namespace llvm;

namespace spvflow::binary {
namespace {
class Decoder {
public:
  Decoder(ArrayRef<uint32_t> words, OperandContext context,
          SmallVectorImpl<Operand> &operands)
      : words(words), context(context), operands(operands) {}

  /// Goes on after the operands that have been read.
  const char *run(ArrayRef<OperandSpec> rest) {
    next += operands.size();
    if (readAll(rest) && !atEnd())
      problem = "it has more words than its operands take";
    return problem;
  }

private:
  bool atEnd() const { return next == words.size(); }
  bool fail(const char *message) {
    problem = message;
    return false;
  }

  bool take(OperandClass operandClass, size_t count = 1, uint8_t kind = 0) {
    if (count == 0 || count > words.size() - next)
      return fail("it ends before its last operand");
    operands.push_back({operandClass, kind, static_cast<uint16_t>(next),
                        static_cast<uint16_t>(count)});
    next += count;
    return true;
  }

  bool takeRest(OperandClass operandClass) {
    while (!atEnd())
      take(operandClass);
    return true;
  }

  bool readAll(ArrayRef<OperandSpec> specs) {
    for (const OperandSpec &spec : specs) {
      if (spec.quantifier != Quantifier::One && atEnd())
        continue;
      do {
        if (!read(spec))
          return false;
      } while (spec.quantifier == Quantifier::Any && !atEnd());
    }
    return true;
  }

  bool readParameters(const EnumKind &kind, uint32_t value) {
    if (const Enumerant *enumerant = kind.find(value))
      return readAll(enumerant->parameters);
    // These open-ended kinds always come last.
    if (kind.name == "Decoration" || kind.name == "ExecutionMode" ||
        kind.name == "LoopControl")
      return takeRest(OperandClass::Literal);
    return true;
  }

  bool readExtInst(uint32_t number) {
    if (const InstructionInfo *info =
            findExtInstruction(context.extSet, number))
      return readAll(info->operands) &&
             (atEnd() || fail("it has more words than its operands take"));
    return takeRest(context.extSet == ExtSet::DebugInfo ? OperandClass::Literal
                                                        : OperandClass::Id);
  }

  bool readSpecOp(uint32_t opcode) {
    const InstructionInfo *info = findInstruction(static_cast<spv::Op>(opcode));
    if (!info || !info->hasType || opcode == (words[0] & 0xffff))
      return fail("its opcode operand is not one that OpSpecConstantOp allows");
    return readAll(info->operands.drop_front(2));
  }

  bool read(const OperandSpec &spec) {
    switch (spec.operandClass) {
    case OperandClass::ResultType:
    case OperandClass::Result:
    case OperandClass::Id:
    case OperandClass::Literal:
      return take(spec.operandClass);
    case OperandClass::String:
      if (std::optional<StringRef> text = readString(words.drop_front(next)))
        return take(OperandClass::String, stringWords(text->size()));
      return fail("its string has no terminating NUL");
    case OperandClass::Number:
      return take(OperandClass::Number, words.size() - next);
    case OperandClass::ExtInstNumber:
      return take(spec.operandClass) && readExtInst(words[next - 1]);
    case OperandClass::SpecOpcode:
      return take(spec.operandClass) && readSpecOp(words[next - 1]);
    case OperandClass::ValueEnum:
      return take(spec.operandClass, 1, spec.enumIndex) &&
             readParameters(spec.enumKind(), words[next - 1]);
    case OperandClass::BitEnum:
      if (!take(spec.operandClass, 1, spec.enumIndex))
        return false;
      for (uint32_t bits = words[next - 1]; bits; bits &= bits - 1)
        if (!readParameters(spec.enumKind(), bits & -bits))
          return false;
      return true;
    case OperandClass::PairNumberId:
      return take(OperandClass::Number, context.caseWords) &&
             take(OperandClass::Id);
    case OperandClass::PairIdLiteral:
      return take(OperandClass::Id) && take(OperandClass::Literal);
    case OperandClass::PairIdId:
      return take(OperandClass::Id) && take(OperandClass::Id);
    }
    return false;
  }

  ArrayRef<uint32_t> words;
  OperandContext context;
  SmallVectorImpl<Operand> &operands;
  size_t next = 1;
  const char *problem = nullptr;
};
} // namespace

const char *decodeOperands(ArrayRef<uint32_t> instruction,
                           OperandContext context,
                           SmallVectorImpl<Operand> &operands) {
  operands.clear();
  // Older grammars lack OpTypeFloat's optional encoding.
  if (opcodeOf(instruction[0]) == spv::Op::OpTypeFloat &&
      instruction.size() == 4) {
    operands.append({{OperandClass::Result, 0, 1, 1},
                     {OperandClass::Literal, 0, 2, 1},
                     {OperandClass::Literal, 0, 3, 1}});
    return nullptr;
  }
  const InstructionInfo *info = findInstruction(opcodeOf(instruction[0]));
  if (!info)
    return "its opcode is not in the SPIR-V grammar that this build uses";
  // Most instructions have only operands of one plain word each.
  ArrayRef<OperandSpec> specs = info->operands;
  operands.resize_for_overwrite(std::min(specs.size(), instruction.size() - 1));
  uint16_t count = 0;
  for (Operand &operand : operands) {
    const OperandSpec &spec = specs[count];
    if (!isPlainWord(spec.operandClass) || spec.quantifier == Quantifier::Any)
      break;
    operand = {spec.operandClass, 0, ++count, 1};
  }
  operands.truncate(count);
  if (count + 1U == instruction.size() &&
      (count == specs.size() || specs[count].quantifier != Quantifier::One))
    return nullptr;
  return Decoder(instruction, context, operands).run(specs.drop_front(count));
}

} // namespace spvflow::binary
