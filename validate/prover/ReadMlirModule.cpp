//===- ReadMlirModule.cpp - What the module-level ops mean ----------------===//

#include "dialect/Diagnostics.h"
#include "validate/prover/ReadMlir.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::RawOperand;
namespace raw = spvflow::dialect::raw;

namespace spvflow::validate::prover {

static void appendText(Operands &operands, StringRef text) {
  binary::Words words;
  binary::appendString(words, text);
  for (uint32_t word : words)
    operands.push_back(Operand::word(word));
}

static StringAttr nameOf(Operation *op) {
  return op->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

MlirGlobals::MlirGlobals(spirv::ModuleOp module, ProgramModel &program,
                         std::vector<Location> &locations)
    : program(program), locations(locations), current(module), module(module),
      impliedBlocks(module) {
  for (Operation &op : *module.getBody()) {
    if (StringAttr name = nameOf(&op))
      symbols[name] = {&op, 0};
    if (auto placeholder = op.getAttrOfType<TypeAttr>(raw::kPlaceholder))
      placeholderTypes[placeholder.getValue()] = &op;
    if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op))
      impliedBlocks.add(variable);
  }
}

NodeId MlirGlobals::add(Node node) {
  NodeId id = program.add(std::move(node));
  locations.resize(id + 1, current->getLoc());
  return id;
}

NodeId MlirGlobals::refuse(const Twine &why) {
  if (!program.obstacle)
    program.refuse(add({}), why);
  return 0;
}

bool MlirGlobals::accept(LogicalResult result) {
  if (failed(result))
    refuse("it cannot read this op");
  return succeeded(result);
}

NodeId MlirGlobals::text(Op opcode, StringRef text) {
  // No constant has the type zero, so the key is free for this.
  Attribute key = StringAttr::get(
      module.getContext(), Twine(static_cast<unsigned>(opcode)) + " " + text);
  NodeId &known = constants[{key, 0}];
  if (!known) {
    Node node{opcode};
    appendText(node.operands, text);
    known = add(std::move(node));
  }
  return known;
}

void MlirGlobals::append(Operands &operands, ArrayRef<RawOperand> spelled,
                         ArrayRef<NodeId> values) {
  auto addNode = [&](NodeId node) { operands.push_back(Operand::node(node)); };
  for (const RawOperand &operand : spelled) {
    switch (operand.kind) {
    case RawOperand::Kind::Word:
      operands.push_back(Operand::word(operand.word));
      break;
    case RawOperand::Kind::String:
      appendText(operands, operand.text);
      break;
    case RawOperand::Kind::Value:
      addNode(values.empty() ? refuse("an operand is missing")
                             : values.consume_front());
      break;
    case RawOperand::Kind::Symbol:
      addNode(symbol(operand.text));
      break;
    case RawOperand::Kind::Type:
      addNode(type(operand.type));
      break;
    case RawOperand::Kind::Constant:
      addNode(constant(operand.value, type(operand.type)));
      break;
    case RawOperand::Kind::Import:
      addNode(text(Op::OpExtInstImport, operand.text));
      break;
    case RawOperand::Kind::DebugString:
      addNode(text(Op::OpString, operand.text));
      break;
    }
  }
}

Operands MlirGlobals::control(Attribute list, uint32_t mask) {
  if (!list)
    return {Operand::word(mask)};
  SmallVector<RawOperand> spelled;
  accept(dialect::readRawOperands(current, list, spelled));
  Operands operands;
  append(operands, spelled);
  return operands;
}

void MlirGlobals::decorate(NodeId node,
                           const dialect::Decorations &decorations) {
  for (const dialect::Decoration &decoration : decorations) {
    Operands operands{Operand::word(decoration.kind)};
    append(operands, decoration.operands);
    program.decorate(node, decoration.member, operands);
  }
  locations.resize(program.nodes.size(), current->getLoc());
}

void MlirGlobals::decorate(NodeId node, Operation *op) {
  dialect::Decorations decorations;
  accept(dialect::readDecorations(op, decorations));
  decorate(node, decorations);
}

Node MlirGlobals::describeRaw(Operation *op) {
  if (!dialect::isRawOp(op)) {
    refuse("it does not support '" + op->getName().getStringRef() + "'");
    return {};
  }
  FailureOr<dialect::RawInstruction> spelled = dialect::readRawInstruction(op);
  if (!accept(spelled))
    return {};
  Node node{spelled->opcode()};
  if (auto resultType = op->getAttrOfType<TypeAttr>(raw::kType))
    node.type = type(resultType.getValue());
  append(node.operands, spelled->operands);
  return node;
}

Node MlirGlobals::describeSymbol(Operation *op) {
  if (auto function = dyn_cast<spirv::FuncOp>(op)) {
    NodeId signature = type(function.getFunctionType());
    Node node{Op::OpFunction, program[signature][0]};
    node.operands =
        control(op->getDiscardableAttr(raw::kControl),
                static_cast<uint32_t>(function.getFunctionControl()));
    node.operands.push_back(Operand::node(signature));
    return node;
  }
  if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op)) {
    auto pointer = cast<spirv::PointerType>(variable.getType());
    Node node{Op::OpVariable,
              type(pointer),
              false,
              {Operand::word(pointer.getStorageClass())}};
    for (Attribute value : {Attribute(variable.getInitializerAttr()),
                            op->getDiscardableAttr(raw::kInitializer)})
      if (value)
        node.operands.push_back(
            Operand::node(constant(value, type(pointer.getPointeeType()))));
    return node;
  }
  if (auto scalar = dyn_cast<spirv::SpecConstantOp>(op)) {
    TypedAttr value = scalar.getDefaultValue();
    Node node = describeNumber(value, type(value.getType()));
    node.opcode = node.opcode == Op::OpConstantTrue    ? Op::OpSpecConstantTrue
                  : node.opcode == Op::OpConstantFalse ? Op::OpSpecConstantFalse
                                                       : Op::OpSpecConstant;
    return node;
  }
  if (auto composite = dyn_cast<spirv::SpecConstantCompositeOp>(op)) {
    Node node{Op::OpSpecConstantComposite, type(composite.getType())};
    for (Attribute part : composite.getConstituents())
      node.operands.push_back(Operand::node(constant(part, 0)));
    return node;
  }
  if (auto splat = dyn_cast<spirv::EXTSpecConstantCompositeReplicateOp>(op))
    return {Op(spirv::Opcode::OpSpecConstantCompositeReplicateEXT),
            type(splat.getType()),
            false,
            {Operand::node(constant(splat.getConstituent(), 0))}};
  return describeRaw(op);
}

NodeId MlirGlobals::symbol(StringRef name) {
  auto found = symbols.find(name);
  if (found == symbols.end())
    return refuse("the module has no symbol @" + name);
  auto &[op, node] = found->second;
  if (node)
    return node;
  llvm::SaveAndRestore at(current, op);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isTooDeep())
    return 0;
  node = add(describeSymbol(op));
  program.symbolNames[node] = nameOf(op);
  decorate(node, op);
  return node;
}

void MlirGlobals::readRequirements() {
  auto state = [&](Op opcode, Operands operands) {
    program.addFact(add({opcode, 0, false, std::move(operands)}));
  };
  auto extend = [&](StringRef name) {
    Operands operands;
    appendText(operands, name);
    state(Op::OpExtension, operands);
  };
  state(Op::OpMemoryModel, {Operand::word(module.getAddressingModel()),
                            Operand::word(module.getMemoryModel())});
  if (spirv::VerCapExtAttr required = module.getVceTripleAttr()) {
    program.version =
        binary::versionWord(static_cast<unsigned>(required.getVersion()));
    for (spirv::Capability capability : required.getCapabilities())
      state(Op::OpCapability, {Operand::word(capability)});
    for (spirv::Extension extension : required.getExtensions())
      extend(spirv::stringifyExtension(extension));
  }
  if (auto list = module->getAttrOfType<ArrayAttr>(raw::kCapabilities))
    for (Attribute spelling : list)
      if (auto capability = dialect::readEnumerant("Capability", spelling))
        state(Op::OpCapability, {Operand::word(*capability)});
  if (auto list = module->getAttrOfType<ArrayAttr>(raw::kExtensions))
    for (Attribute spelling : list)
      if (auto name = dyn_cast<StringAttr>(spelling))
        extend(name);
}

void MlirGlobals::readFact(Operation *op) {
  Node node;
  if (auto entry = dyn_cast<spirv::EntryPointOp>(op)) {
    node = {Op::OpEntryPoint,
            0,
            false,
            {Operand::word(entry.getExecutionModel()),
             Operand::node(symbol(entry.getFn()))}};
    appendText(node.operands, entry.getFn());
    for (Attribute variable : entry.getInterface())
      node.operands.push_back(Operand::node(constant(variable, 0)));
  } else if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op)) {
    node = {Op::OpExecutionMode,
            0,
            false,
            {Operand::node(symbol(mode.getFn())),
             Operand::word(mode.getExecutionMode())}};
    if (spirv::stringifyExecutionMode(mode.getExecutionMode()).ends_with("Id"))
      node.opcode = Op::OpExecutionModeId;
    for (auto value : mode.getValues().getAsRange<IntegerAttr>()) {
      uint32_t word = value.getValue().getZExtValue();
      node.operands.push_back(node.opcode == Op::OpExecutionMode
                                  ? Operand::word(word)
                                  : Operand::node(integer(word)));
    }
  } else {
    node = describeRaw(op);
  }
  program.addFact(add(std::move(node)));
  locations.resize(program.nodes.size(), op->getLoc());
}

void MlirGlobals::readModule() {
  readRequirements();
  // Symbols come before any body, so that they stand in the order of the text.
  for (Operation &op : *module.getBody())
    if (StringAttr name = nameOf(&op))
      symbol(name);
  for (Operation &op : *module.getBody()) {
    current = &op;
    if (auto function = dyn_cast<spirv::FuncOp>(op))
      readMlirFunction(function, *this);
    else if (!nameOf(&op) && !isa<spirv::ConstantOp>(op) &&
             !op.hasAttr(raw::kPlaceholder) &&
             op.getName().getStringRef() != raw::kTypeOp)
      readFact(&op);
  }
  program.normalize();
  locations.resize(program.nodes.size(), module.getLoc());
}

ProgramModel readMlir(spirv::ModuleOp module, const ValueNames &names) {
  // The dialect's readers report what they refuse; here that is an obstacle.
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  ProgramModel program;
  program.title = "the MLIR";
  size_t count = 0;
  module.walk([&](mlir::Block *block) {
    count += block->getNumArguments() + block->getOperations().size();
  });
  program.reserve(count);
  auto locations = std::make_shared<std::vector<Location>>(1, module.getLoc());
  MlirGlobals(module, program, *locations).readModule();
  program.placeOf = [locations](NodeId node) {
    return dialect::placeOf((*locations)[node],
                            dialect::placeOf((*locations)[0], "").file);
  };
  program.nameOf = [locations, &names](NodeId node) {
    StringRef name = names.at((*locations)[node]);
    return name.empty() ? "" : "%" + name.str();
  };
  return program;
}

} // namespace spvflow::validate::prover
