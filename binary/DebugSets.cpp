//===- DebugSets.cpp - The instruction sets for debug information ---------===//

#include "binary/DebugSets.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using spv::Op;

namespace spvflow::binary {
namespace {
struct Row {
  uint32_t number;
  StringLiteral name;
  /// As DebugLayout has them, in OpenCL.DebugInfo.100. Empty if that set lacks
  /// the instruction.
  StringLiteral kinds;
};

constexpr Row kRows[] = {
    {0, "DebugInfoNone", "i"},
    {1, "DebugCompilationUnit", "llil"},
    {2, "DebugTypeBasic", "iili"},
    {3, "DebugTypePointer", "il"},
    {4, "DebugTypeQualifier", "il"},
    {5, "DebugTypeArray", "i"},
    {6, "DebugTypeVector", "il"},
    {7, "DebugTypedef", "iiilli"},
    {8, "DebugTypeFunction", "li"},
    {9, "DebugTypeEnum", "iiilliili"},
    {10, "DebugTypeComposite", "ililliiili"},
    {11, "DebugTypeMember", "iiilliiili"},
    {12, "DebugTypeInheritance", "iiiil"},
    {13, "DebugTypePtrToMember", "i"},
    {14, "DebugTypeTemplate", "i"},
    {15, "DebugTypeTemplateParameter", "iiiil"},
    {16, "DebugTypeTemplateTemplateParameter", "iiil"},
    {17, "DebugTypeTemplateParameterPack", "iilli"},
    {18, "DebugGlobalVariable", "iiilliiili"},
    {19, "DebugFunctionDeclaration", "iiilliil"},
    {20, "DebugFunction", "iiilliilli"},
    {21, "DebugLexicalBlock", "illi"},
    {22, "DebugLexicalBlockDiscriminator", "ili"},
    {23, "DebugScope", "i"},
    {24, "DebugNoScope", "i"},
    {25, "DebugInlinedAt", "li"},
    {26, "DebugLocalVariable", "iiillil"},
    {27, "DebugInlinedVariable", "i"},
    {28, "DebugDeclare", "i"},
    {29, "DebugValue", "i"},
    {30, "DebugOperation", "l"},
    {31, "DebugExpression", "i"},
    {32, "DebugMacroDef", "ili"},
    {33, "DebugMacroUndef", "ili"},
    {34, "DebugImportedEntity", "iliilli"},
    {35, "DebugSource", "i"},
    {36, "DebugModuleINTEL", "iiiliiil"},
    {101, "DebugFunctionDefinition", ""},
    {102, "DebugSourceContinued", ""},
    {103, "DebugLine", ""},
    {104, "DebugNoLine", ""},
    {105, "DebugBuildIdentifier", ""},
    {106, "DebugStoragePath", ""},
    {107, "DebugEntryPoint", ""},
    {108, "DebugTypeMatrix", ""},
};

/// Where the set named "DebugInfo" differs from its successor.
constexpr Row kFirstSetRows[] = {
    {1, "DebugCompilationUnit", "il"},
    {8, "DebugTypeFunction", "i"},
    {10, "DebugTypeComposite", "ililliili"},
};

const Row *findRow(ArrayRef<Row> rows, DebugOp op) {
  const Row *row = find_if(
      rows, [&](const Row &each) { return each.number == to_underlying(op); });
  return row == rows.end() ? nullptr : row;
}

bool is(const Module &module, const Instruction &inst, DebugOp op) {
  return inst[4] == to_underlying(op) && !debugSetOf(module, inst).empty();
}
} // namespace

bool standsInFunction(DebugOp op) {
  using enum DebugOp;
  return is_contained(
      {Scope, NoScope, Declare, Value, FunctionDefinition, Line, NoLine}, op);
}

StringRef debugOpName(DebugOp op) {
  const Row *row = findRow(kRows, op);
  return row ? StringRef(row->name) : StringRef();
}

std::optional<DebugOp> findDebugOp(StringRef name) {
  for (const Row &row : kRows)
    if (row.name == name)
      return static_cast<DebugOp>(row.number);
  return std::nullopt;
}

std::optional<DebugLayout> DebugLayout::of(StringRef set, DebugOp op,
                                           size_t operandCount,
                                           bool secondIsString) {
  if (isNonSemantic(set))
    return DebugLayout("i");
  const Row *row = set == "DebugInfo" ? findRow(kFirstSetRows, op) : nullptr;
  if (!row)
    row = findRow(kRows, op);
  if (!row || row->kinds.empty())
    return std::nullopt;
  // That translator writes an unused word before the source.
  if (row->name == "DebugImportedEntity" && operandCount > row->kinds.size())
    return DebugLayout("illiilli");
  // It swaps the numbers of these two.
  if (op == DebugOp::TemplateTemplate || op == DebugOp::TemplatePack)
    row = findRow(kRows, secondIsString ? DebugOp::TemplateTemplate
                                        : DebugOp::TemplatePack);
  return DebugLayout(row->kinds);
}

std::optional<DebugLayout> DebugLayout::of(const Module &module,
                                           const Instruction &inst) {
  StringRef set = debugSetOf(module, inst);
  if (set.empty())
    return std::nullopt;
  const Instruction *second = module.definition(inst[kFirstExtOperand + 1]);
  return of(set, static_cast<DebugOp>(inst[4]),
            inst.from(kFirstExtOperand).size(),
            second && second->opcode() == Op::OpString);
}

StringRef debugSetOf(const Module &module, const Instruction &inst) {
  if (!isExtInst(inst.opcode()) || module.extSet(inst[3]) != ExtSet::DebugInfo)
    return {};
  return module.definition(inst[3])->stringAt(2);
}

std::optional<SourceLine> readSourceLine(const Module &module,
                                         const Instruction &inst) {
  auto lineIn = [&](Id file, uint32_t line,
                    uint32_t column) -> std::optional<SourceLine> {
    const Instruction *name = module.definition(file);
    if (!name || name->opcode() != Op::OpString)
      return std::nullopt;
    return SourceLine{name->stringAt(2), line, column};
  };
  if (inst.opcode() == Op::OpLine)
    return lineIn(inst[1], inst[2], inst[3]);
  if (!is(module, inst, DebugOp::Line))
    return std::nullopt;
  auto number = [&](size_t operand) {
    const Instruction *value =
        module.definition(inst[kFirstExtOperand + operand]);
    return value && value->opcode() == Op::OpConstant ? (*value)[3] : 0;
  };
  // Source, first line, last line, first column.
  const Instruction *source = module.definition(inst[kFirstExtOperand]);
  return lineIn(source ? (*source)[kFirstExtOperand] : 0, number(1), number(3));
}

std::optional<SourceLine> findSourceLine(const Module &module, size_t index) {
  for (const Instruction &inst :
       reverse(module.instructions().take_front(index))) {
    if (std::optional<SourceLine> line = readSourceLine(module, inst))
      return line->line ? line : std::nullopt;
    if (isTerminator(inst.opcode()) || inst.opcode() == Op::OpLabel ||
        inst.opcode() == Op::OpNoLine || is(module, inst, DebugOp::NoLine))
      break;
  }
  return std::nullopt;
}

} // namespace spvflow::binary
