//===- Symbols.cpp - Module-level ops that have names ---------------------===//

#include "binary/LongComposites.h"
#include "deserializer/Globals.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace spvflow::deserializer {
namespace raw = dialect::raw;

static bool hasBody(const Instruction &inst) {
  return inst.opcode() == Op::OpFunction ||
         inst.opcode() == Op(spirv::Opcode::OpGraphARM);
}

void Globals::preferName(Id id, StringRef name) {
  Symbol &entry = symbols[id];
  if (entry.name || name.empty())
    return;
  source.checkEncoding(name);
  auto attribute = StringAttr::get(source.context, name);
  if (symbolNames.try_emplace(attribute).second)
    entry.name = FlatSymbolRefAttr::get(attribute);
}

FlatSymbolRefAttr Globals::nameSymbol(Symbol &entry, const Instruction &inst) {
  if (entry.name)
    return entry.name;
  StringRef text = source.nameOf(inst.result);
  if (text.empty())
    text = hasBody(inst)                     ? "fn"
           : inst.opcode() == Op::OpVariable ? "var"
                                             : "value";
  source.checkEncoding(text);
  const auto base = StringAttr::get(source.context, text);
  StringAttr name = base;
  while (!symbolNames.try_emplace(name).second)
    name = StringAttr::get(source.context,
                           text + "_" + Twine(++symbolNames[base]));
  return entry.name = FlatSymbolRefAttr::get(name);
}

Operation *Globals::globalVariable(const Instruction &inst, StringAttr name) {
  auto pointer = dyn_cast<spirv::PointerType>(type(inst.type));
  if (!pointer || static_cast<uint32_t>(pointer.getStorageClass()) != inst[3] ||
      pointer.getStorageClass() == spirv::StorageClass::Generic ||
      pointer.getStorageClass() == spirv::StorageClass::Function)
    return nullptr;
  NamedAttrList attributes = spellDecorations(decorationsOf(inst.result));
  FlatSymbolRefAttr initializer;
  if (inst.size() > 4) {
    Attribute value = constant(inst[4]).attribute;
    if (isa<FlatSymbolRefAttr>(value) &&
        isa_and_present<spirv::SpecConstantOp, spirv::SpecConstantCompositeOp>(
            symbolOp(inst[4])) &&
        type(source.global(inst[4])->type) == pointer.getPointeeType()) {
      initializer = cast<FlatSymbolRefAttr>(value);
    } else {
      source.needRaw("this variable's initializer");
      attributes.append(raw::kInitializer, value);
    }
  }
  // The op's builder would first put these in a dictionary.
  auto variable = cast<spirv::GlobalVariableOp>(Operation::create(
      source.location(),
      *RegisteredOperationName::lookup(TypeID::get<spirv::GlobalVariableOp>(),
                                       source.context),
      {}, {}, builder.getDictionaryAttr({}), nullptr, {}, 0));
  variable.setTypeAttr(TypeAttr::get(pointer));
  variable.setSymNameAttr(name);
  variable.setInitializerAttr(initializer);
  for (NamedAttribute attribute : attributes)
    variable->setAttr(attribute.getName(), attribute.getValue());
  if (dialect::impliedBlock(variable)) {
    source.needRaw("a buffer whose struct lacks the Block decoration");
    variable->setAttr(raw::kNoBlock, builder.getUnitAttr());
  }
  return variable;
}

/// The stock ops take scalar specialization constants only.
Operation *Globals::specComposite(const Instruction &inst, StringAttr name) {
  auto composite = dyn_cast<spirv::CompositeType>(type(inst.type));
  bool isReplicated = inst.opcode() != Op::OpSpecConstantComposite;
  SmallVector<Id> ids = constituentsOf(source.module, inst);
  if (!composite || isa<spirv::TensorArmType>(composite) ||
      !composite.hasCompileTimeKnownNumElements() || ids.empty() ||
      composite.getNumElements() == 0 ||
      (!isReplicated && composite.getNumElements() != ids.size()))
    return nullptr;
  SmallVector<Attribute> parts;
  for (auto [index, id] : llvm::enumerate(ids)) {
    parts.push_back(constant(id).attribute);
    auto scalar = isa<FlatSymbolRefAttr>(parts.back())
                      ? dyn_cast_or_null<spirv::SpecConstantOp>(symbolOp(id))
                      : nullptr;
    if (!scalar ||
        scalar.getDefaultValue().getType() != composite.getElementType(index))
      return nullptr;
  }
  if (isReplicated)
    return spirv::EXTSpecConstantCompositeReplicateOp::create(
        builder, source.location(), TypeAttr::get(composite), name,
        cast<SymbolRefAttr>(parts[0]));
  return spirv::SpecConstantCompositeOp::create(builder, source.location(),
                                                TypeAttr::get(composite), name,
                                                builder.getArrayAttr(parts));
}

/// Null where no stock op says the same. Only a variable's text keeps
/// attributes.
Operation *Globals::stockSymbol(const Instruction &inst, StringAttr name) {
  Op opcode = inst.opcode();
  ArrayRef<Annotation> annotations = source.annotationsOf(inst.result);
  if (opcode == Op::OpVariable)
    return globalVariable(inst, name);
  if (opcode == Op::OpSpecConstantComposite ||
      opcode == Op(spirv::Opcode::OpSpecConstantCompositeReplicateEXT))
    return annotations.empty() ? specComposite(inst, name) : nullptr;
  if (opcode != Op::OpSpecConstant && opcode != Op::OpSpecConstantTrue &&
      opcode != Op::OpSpecConstantFalse)
    return nullptr;
  bool hasSpecId = annotations.size() == 1 &&
                   annotations[0].kind() == spv::Decoration::SpecId &&
                   annotations[0].words[1] <= INT32_MAX;
  TypedAttr value = scalarValue(inst);
  if (!value || annotations.size() != size_t(hasSpecId))
    return nullptr;
  Operation *op =
      spirv::SpecConstantOp::create(builder, source.location(), name, value);
  op->setDiscardableAttrs(spellDecorations(decorationsOf(inst.result)));
  return op;
}

Operation *Globals::rawGlobal(const Instruction &inst, StringAttr name) {
  OperationState state = rawState(inst.words());
  appendContinuations(inst, state);
  if (inst.type)
    state.addAttribute(raw::kType, TypeAttr::get(type(inst.type)));
  if (name) {
    state.addAttribute(SymbolTable::getSymbolAttrName(), name);
    state.addAttributes(spellDecorations(decorationsOf(inst.result)));
  }
  return Operation::create(state);
}

FlatSymbolRefAttr Globals::symbol(Id id) {
  const Instruction *inst = source.global(id);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (!inst || (inst->opcode() != Op::OpFunction &&
                (isType(*inst) || dialect::isNeverRaw(inst->opcode()))))
    source.error() << "%" << id << " is not a function, variable or constant";
  if (isTooDeep())
    return FlatSymbolRefAttr::get(source.context, "error");
  Symbol &entry = symbols[id];
  FlatSymbolRefAttr name = nameSymbol(entry, *inst);
  if (!std::exchange(entry.isStarted, true) && !hasBody(*inst)) {
    llvm::SaveAndRestore at(source.current, source.module.offsetOf(*inst));
    Operation *op = stockSymbol(*inst, name.getAttr());
    if (!op)
      op = rawGlobal(*inst, name.getAttr());
    addGlobal(op);
    // Making the op may have added symbols, and moved `entry`.
    symbols[id].op = op;
  }
  return name;
}

Operation *Globals::symbolOp(Id id) {
  symbol(id);
  return source.failed() ? nullptr : symbols[id].op;
}

void Globals::appendRaw(const Instruction &inst) {
  if (!inst.result)
    return append(rawGlobal(inst, {}));
  if (Symbol &entry = symbols[inst.result];
      !std::exchange(entry.isStarted, true))
    append(rawGlobal(inst, nameSymbol(entry, inst).getAttr()));
}

} // namespace spvflow::deserializer
