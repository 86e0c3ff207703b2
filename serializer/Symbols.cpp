//===- Symbols.cpp - Module-level ops other than functions ----------------===//

#include "dialect/Consistency.h"
#include "dialect/OpTable.h"
#include "serializer/Attributes.h"
#include "serializer/Declarations.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::RawOperand;

namespace spvflow::serializer {
namespace raw = dialect::raw;

static StringAttr symbolName(Operation *op) {
  if (auto function = dyn_cast<spirv::FuncOp>(op))
    return function.getSymNameAttr();
  if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op))
    return variable.getSymNameAttr();
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

void Declarations::indexModule(spirv::ModuleOp module) {
  bool afterFunction = false;
  symbols.reserve(module.getBody()->getOperations().size());
  for (Operation &op : *module.getBody()) {
    llvm::SaveAndRestore at(writer.current, &op);
    if (StringAttr name = symbolName(&op);
        name && !symbols.try_emplace(name, Symbol{&op, {}}).second)
      writer.error() << "symbol " << name << " is defined twice";
    if (isa<spirv::FuncOp>(op)) {
      afterFunction = true;
    } else if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op)) {
      impliedBlocks.add(variable);
    } else if (auto placeholder =
                   op.getAttrOfType<TypeAttr>(raw::kPlaceholder)) {
      if (!dialect::isRawOp(&op) ||
          !dialect::isPlaceholder(placeholder.getValue()) ||
          !placeholderTypes.try_emplace(placeholder.getValue(), &op).second)
        writer.error()
            << "a placeholder type is a struct whose name starts with '"
            << raw::kPlaceholderPrefix << "', and one raw op declares it";
    } else if (afterFunction && dialect::isRawOp(&op)) {
      trailing.insert(&op);
    }
  }
  if (failed(dialect::checkReferences(
          module, [&](StringAttr name) { return symbols.lookup(name).op; })))
    writer.fail();
}

Id Declarations::symbol(StringAttr name) {
  auto found = symbols.find(name);
  if (found == symbols.end()) {
    writer.error() << "this module has no symbol " << name;
    return newId();
  }
  Symbol &entry = found->second;
  if (entry.id)
    return *entry.id;
  llvm::SaveAndRestore at(writer.current, entry.op);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return newId();
  // The ids that decorations name must be declared before their target.
  Words decorations = encodeOpDecorations();
  bool isGroup =
      entry.op->getName().getStringRef() == "spirv.raw.DecorationGroup";
  entry.id = isGroup ? newId() : declareSymbol(entry.op);
  writer.name(*entry.id, name);
  emitDecorations(*entry.id, decorations);
  if (isGroup)
    writer.emit(Section::Decorations, Op::OpDecorationGroup, *entry.id);
  return *entry.id;
}

Id Declarations::declareNew(Op opcode, Id type, ArrayRef<uint32_t> operands) {
  Id id = newId();
  writer.declare(opcode, type, id, operands);
  return id;
}

Id Declarations::declareVariable(spirv::GlobalVariableOp variable) {
  auto pointer = cast<spirv::PointerType>(variable.getType());
  Id typeId = type(pointer);
  writer.checkLimit(++variableCount, binary::kMaxGlobalVariables,
                    "global variables");
  SmallVector<uint32_t, 2> operands{
      static_cast<uint32_t>(pointer.getStorageClass())};
  Attribute initializer = variable.getInitializerAttr();
  if (!initializer)
    initializer = variable->getDiscardableAttr(raw::kInitializer);
  if (initializer)
    operands.push_back(constant(initializer, pointer.getPointeeType()));
  return declareNew(Op::OpVariable, typeId, operands);
}

Id Declarations::declareSpecConstant(spirv::SpecConstantOp constant) {
  TypedAttr value = constant.getDefaultValue();
  Id typeId = type(value.getType());
  SmallVector<uint32_t, 2> words;
  if (encodeScalar(value, value.getType(), words) &&
      value.getType().isInteger(1))
    return declareNew(words[0] ? Op::OpSpecConstantTrue
                               : Op::OpSpecConstantFalse,
                      typeId, {});
  return declareNew(Op::OpSpecConstant, typeId, words);
}

Id Declarations::declareSymbol(Operation *op) {
  if (auto function = dyn_cast<spirv::FuncOp>(op))
    warnOfDroppedAttributes(op, function.getResAttrsAttr());
  if (isa<spirv::FuncOp, spirv::GraphARMOp>(op))
    return newId();
  if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op))
    return declareVariable(variable);
  if (auto scalar = dyn_cast<spirv::SpecConstantOp>(op))
    return declareSpecConstant(scalar);
  if (auto composite = dyn_cast<spirv::SpecConstantCompositeOp>(op)) {
    Id typeId = type(composite.getType());
    SmallVector<uint32_t> parts;
    for (auto part : composite.getConstituents().getAsRange<SymbolRefAttr>())
      parts.push_back(symbol(part.getRootReference()));
    return declareNew(Op::OpSpecConstantComposite, typeId, parts);
  }
  if (auto composite =
          dyn_cast<spirv::EXTSpecConstantCompositeReplicateOp>(op)) {
    Id typeId = type(composite.getType());
    return declareNew(Op(spirv::Opcode::OpSpecConstantCompositeReplicateEXT),
                      typeId,
                      symbol(composite.getConstituent().getRootReference()));
  }
  return writeRaw(op);
}

/// Where a raw op may go at module level.
static std::optional<Section> sectionOf(Op opcode) {
  switch (opcode) {
  case Op::OpEntryPoint:
    return Section::EntryPoints;
  case Op::OpExecutionMode:
  case Op::OpExecutionModeId:
    return Section::ExecutionModes;
  case Op::OpSamplerImageAddressingModeNV:
    return Section::MemoryModel;
  case Op::OpDecorate:
  case Op::OpDecorateId:
  case Op::OpDecorateString:
  case Op::OpMemberDecorate:
  case Op::OpMemberDecorateString:
    return Section::Decorations;
  default:
    if (opcode == Op(spirv::Opcode::OpGraphEntryPointARM))
      return Section::Graphs;
    if (dialect::isNeverRaw(opcode) || binary::isTerminator(opcode))
      return std::nullopt;
    return Section::Globals;
  }
}

/// Returns the instruction's result id, if it has one.
Id Declarations::writeRaw(Operation *op) {
  if (!dialect::isRawOp(op)) {
    writer.error() << "'" << op->getName()
                   << "' cannot be written at module level";
    return newId();
  }
  FailureOr<dialect::RawInstruction> given = dialect::readRawInstruction(op);
  if (failed(given)) {
    writer.fail();
    return newId();
  }
  const binary::InstructionInfo &info = *given->info;
  std::optional<Section> section = sectionOf(given->opcode());
  auto resultType = op->getAttrOfType<TypeAttr>(raw::kType);
  if (!section || op->getNumResults() || op->getNumOperands())
    writer.error() << "'" << op->getName()
                   << "' cannot be written at module level";
  else if (info.hasType != bool(resultType) ||
           info.hasResult != bool(symbolName(op)))
    writer.error() << "Op" << info.name
                   << (info.hasType ? " needs a" : " takes no") << " 'type' and"
                   << (info.hasResult ? " needs a" : " takes no")
                   << " 'sym_name'";
  if (writer.failed())
    return newId();

  SmallVector<uint32_t> words{0};
  if (info.hasType)
    words.push_back(type(resultType.getValue()));
  words.append(info.hasResult, 0);
  size_t first = words.size();
  for (const RawOperand &operand : given->operands)
    appendOperand(words, operand);
  writer.closeDeclaration(words, given->opcode());
  checkLayout(words, count_if(given->operands, std::mem_fn(&RawOperand::isId)));

  if (given->opcode() == Op::OpExtInst && trailing.contains(op))
    section = Section::Trailer;
  if (info.hasResult && section == Section::Globals)
    return declareNew(given->opcode(), info.hasType ? words[1] : 0,
                      ArrayRef(words).drop_front(first));
  if (info.hasResult)
    words[first - 1] = newId();
  writer.emit(*section, given->opcode(), ArrayRef(words).drop_front());
  return words[first - 1];
}

void Declarations::writeEntryPoint(Section section, Op opcode,
                                   ArrayRef<uint32_t> prefix,
                                   FlatSymbolRefAttr function,
                                   ArrayAttr interface) {
  SmallVector<uint32_t> operands(prefix);
  operands.push_back(symbol(function.getAttr()));
  writer.appendString(operands, function.getValue());
  for (auto variable : interface.getAsRange<SymbolRefAttr>())
    operands.push_back(symbol(variable.getRootReference()));
  writer.emit(section, opcode, operands);
}

void Declarations::writeExecutionMode(spirv::ExecutionModeOp mode) {
  auto kind = static_cast<uint32_t>(mode.getExecutionMode());
  static const binary::EnumKind *const kModes =
      binary::findEnumKind("ExecutionMode");
  const binary::Enumerant *layout = kModes->find(kind);
  bool takesIds =
      layout && !layout->parameters.empty() &&
      layout->parameters[0].operandClass == binary::OperandClass::Id;
  Id function = symbol(mode.getFnAttr().getAttr());
  writer.checkLimit(++modeCounts[function], binary::kMaxExecutionModes,
                    "execution modes on one entry point");
  SmallVector<uint32_t> words{0, function, kind};
  for (auto value : mode.getValues().getAsRange<IntegerAttr>()) {
    auto number = static_cast<uint32_t>(value.getValue().getZExtValue());
    words.push_back(takesIds ? integer(number) : number);
  }
  Op opcode = takesIds ? Op::OpExecutionModeId : Op::OpExecutionMode;
  writer.close(words, 0, opcode);
  checkLayout(words, takesIds ? words.size() - 2 : 1);
  writer.emit(Section::ExecutionModes, opcode, ArrayRef(words).drop_front());
}

void Declarations::writeGlobal(Operation *op) {
  if (StringAttr name = symbolName(op)) {
    symbol(name);
    return;
  }
  // The op of a placeholder type is written when the type is first used.
  if (op->hasAttrOfType<TypeAttr>(raw::kPlaceholder))
    return;
  warnOfDroppedAttributes(op, /*isDecorated=*/false);
  if (auto entry = dyn_cast<spirv::EntryPointOp>(op)) {
    writeEntryPoint(Section::EntryPoints, Op::OpEntryPoint,
                    static_cast<uint32_t>(entry.getExecutionModel()),
                    entry.getFnAttr(), entry.getInterface());
  } else if (auto graph = dyn_cast<spirv::GraphEntryPointARMOp>(op)) {
    writeEntryPoint(Section::Graphs, Op(spirv::Opcode::OpGraphEntryPointARM),
                    {}, graph.getFnAttr(), graph.getInterface());
  } else if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op)) {
    writeExecutionMode(mode);
  } else if (auto value = dyn_cast<spirv::ConstantOp>(op)) {
    constant(value.getValue(), value.getType());
  } else if (auto kept = op->getAttrOfType<TypeAttr>(raw::kType);
             kept && op->getName().getStringRef() == raw::kTypeOp) {
    type(kept.getValue());
  } else {
    writeRaw(op);
  }
}

} // namespace spvflow::serializer
