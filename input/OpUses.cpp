//===- OpUses.cpp - The capabilities and extensions that ops need ---------===//

#include "binary/Operands.h"
#include "input/UseFinder.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;
using spvflow::dialect::RawOperand;

namespace spvflow::input {
using spv::Op;
namespace raw = dialect::raw;

/// Whether these are needed depends on where values come from, so they are kept
/// whenever the target allows them.
constexpr Capability kAlwaysKept[] = {
    Capability::Int64Atomics,
    Capability::VariablePointers,
    Capability::VariablePointersStorageBuffer,
    Capability::StorageImageReadWithoutFormat,
    Capability::StorageImageWriteWithoutFormat,
    Capability::StorageImageExtendedFormats,
    Capability::VulkanMemoryModelDeviceScope};

UseFinder::UseFinder(spirv::ModuleOp module, spirv::TargetEnvAttr target,
                     Requirements &needs)
    : module(module), target(target), needs(needs) {
  for (Operation &op : *module.getBody())
    if (auto type = op.getAttrOfType<TypeAttr>(raw::kPlaceholder);
        type && dialect::isRawOp(&op))
      placeholders[type.getValue()] = &op;
}

void UseFinder::quietly(function_ref<LogicalResult()> read) {
  ScopedDiagnosticHandler ignore(module.getContext(), [](Diagnostic &) {});
  (void)read();
}

void UseFinder::addEnumerant(StringRef kind, uint32_t value) {
  // Compilers declare these with each vertex's outputs, used or not.
  if (kind == "BuiltIn" && value == word(spv::BuiltIn::ClipDistance))
    needs.keep(Capability::ClipDistance);
  else if (kind == "BuiltIn" && value == word(spv::BuiltIn::CullDistance))
    needs.keep(Capability::CullDistance);
  else
    needs.use(kind, value);
  if (kind == "BuiltIn" && value == word(spv::BuiltIn::PointSize))
    needs.keep(
        {Capability::TessellationPointSize, Capability::GeometryPointSize});
}

/// `operands` are those after the result id.
void UseFinder::addInstruction(Op opcode, ArrayRef<RawOperand> operands,
                               Storage storage) {
  const binary::InstructionInfo &info = *binary::findInstruction(opcode);
  needs.use(binary::kCoreOpcodes, info.opcode);
  binary::Words words(1 + info.hasType + info.hasResult);
  for (const RawOperand &operand : operands) {
    if (operand.kind == RawOperand::Kind::String)
      binary::appendString(words, operand.text);
    else
      words.push_back(operand.word);
    if (operand.type)
      addType(operand.type, opcode == Op::OpTypePointer ? Storage() : storage);
    if (operand.kind == RawOperand::Kind::Import)
      addImport(operand.text);
  }
  // The serializer reports a malformed instruction.
  SmallVector<binary::Operand> decoded;
  if (binary::closeInstruction(words, 0, opcode) &&
      !binary::decodeOperands(words, {}, decoded)) {
    for (const binary::Operand &operand : decoded)
      if (operand.operandClass == binary::OperandClass::ValueEnum)
        addEnumerant(operand.enumKind().name, words[operand.offset]);
      else if (operand.operandClass == binary::OperandClass::BitEnum)
        needs.useMask(operand.enumKind().name, words[operand.offset]);
    addProseRules(opcode, operands, storage);
  }
  if (opcode == Op(spirv::Opcode::OpTypeCooperativeMatrixKHR) && !isKernel())
    needs.require(Capability::VulkanMemoryModel);
}

void UseFinder::addImport(StringRef name) {
  if (name.starts_with("NonSemantic."))
    needs.require(binary::Availability{6, {}, {"SPV_KHR_non_semantic_info"}});
  else if (name.starts_with("SPV_"))
    needs.require(binary::Availability{std::nullopt, {}, {name}});
}

/// The instruction is well formed.
void UseFinder::addProseRules(Op opcode, ArrayRef<RawOperand> operands,
                              Storage storage) {
  using enum Capability;
  switch (opcode) {
  case Op::OpTypeInt:
  case Op::OpTypeFloat:
    // A float's encoding has a capability of its own, and so have 4 bits.
    if (operands[0].word != 4 &&
        (opcode == Op::OpTypeInt || operands.size() == 1))
      addNumber(opcode == Op::OpTypeFloat, operands[0].word, storage);
    return;
  case Op::OpTypeVector:
    return addVector(operands[1].word);
  case Op::OpTypeImage:
    return addImage(operands);
  case Op::OpTypePointer:
    if (operands[1].type)
      addPointer(static_cast<StorageClass>(operands[0].word), operands[1].type);
    return;
  case Op::OpExtInst:
    if (operands[0].text == dialect::importName(binary::ExtSet::GLSL))
      needs.use(binary::kGlslOpcodes, operands[1].word);
    return;
  case Op::OpEntryPoint:
    hasEntryPoint = true;
    return;
  default:
    break;
  }
  // Which of these a raw op needs depends on its types or image operands.
  StringRef name = binary::findInstruction(opcode)->name;
  if (name.contains("Dot"))
    needs.keep({DotProductInputAll, DotProductInput4x8Bit,
                DotProductInput4x8BitPacked});
  if (name.ends_with("Gather"))
    needs.keep(ImageGatherBiasLodAMD);
  if (name.starts_with("Image") &&
      (name.ends_with("Read") || name.ends_with("Write")))
    needs.keep(ImageReadWriteLodAMD);
}

void UseFinder::addDecorations(const dialect::Decorations &decorations) {
  for (const dialect::Decoration &decoration : decorations) {
    SmallVector<RawOperand> operands{{RawOperand::Kind::Value},
                                     RawOperand::ofWord(word(decoration.kind))};
    operands.append(decoration.operands);
    addInstruction(Op::OpDecorate, operands);
    if (!coherenceUser && (decoration.kind == spv::Decoration::Coherent ||
                           decoration.kind == spv::Decoration::Volatile))
      coherenceUser = needs.current;
  }
}

void UseFinder::addRawOp(Operation *op, Storage storage) {
  StringRef name = op->getName().getStringRef();
  if (name == raw::kMergeOp)
    return addControl(op->hasAttr(raw::kContinue) ? "LoopControl"
                                                  : "SelectionControl",
                      op->getAttr(raw::kOperands), 0);
  FailureOr<dialect::RawInstruction> given = failure();
  quietly([&] { return given = dialect::readRawInstruction(op); });
  if (succeeded(given))
    addInstruction(given->opcode(), given->operands, storage);
}

/// `list` is a raw spelling of the mask and its operands, and may be null.
void UseFinder::addControl(StringRef kind, Attribute list, uint32_t mask) {
  if (auto elements = dyn_cast_or_null<ArrayAttr>(list);
      elements && !elements.empty())
    if (std::optional<RawOperand> first = dialect::readRawOperand(elements[0]))
      mask = first->word;
  needs.useMask(kind, mask);
}

void UseFinder::addEnumSlot(Attribute attribute, uint32_t value) {
  if (isa<spirv::ScopeAttr>(attribute)) {
    needs.use("Scope", value);
    if (value == word(spv::Scope::Device) && !deviceScopeUser)
      deviceScopeUser = needs.current;
  } else if (isa<spirv::GroupOperationAttr>(attribute)) {
    needs.use("GroupOperation", value);
  } else if (isa<spirv::MemorySemanticsAttr>(attribute)) {
    // Compilers set this bit in any full barrier, without its capability.
    needs.useMask("MemorySemantics",
                  value & ~word(spv::MemorySemanticsMask::AtomicCounterMemory));
  } else if (isa<spirv::MemoryAccessAttr>(attribute)) {
    needs.useMask("MemoryAccess", value);
  } else if (isa<spirv::ImageOperandsAttr>(attribute)) {
    needs.useMask("ImageOperands", value);
  }
}

/// MLIR knows what depends on an op's types, and it may know ops that the
/// installed grammar lacks.
void UseFinder::addMlirRequirements(Operation *op) {
  if (auto query = dyn_cast<spirv::QueryCapabilityInterface>(op))
    for (ArrayRef<Capability> alternatives : query.getCapabilities())
      if (alternatives != ArrayRef(Capability::AtomicStorage))
        needs.require(alternatives);
}

/// What the specification's prose asks for, given the op's operands.
void UseFinder::addOperandRules(Operation *op, Op opcode) {
  if (!isa<spirv::LoadOp, spirv::StoreOp, spirv::FConvertOp, spirv::SConvertOp,
           spirv::UConvertOp>(op)) {
    for (Type type : op->getOperandTypes())
      addArithmetic(type);
    for (Type type : op->getResultTypes())
      addArithmetic(type);
  }
  if (op->getNumOperands() &&
      isa<spirv::PointerType>(op->getOperand(0).getType()) &&
      op->getName().getStringRef().contains("Atomic"))
    addAtomic(opcode, op->getOperand(0).getType());
  if (isa<spirv::SelectOp, spirv::PtrAccessChainOp>(op))
    addVariablePointer(op->getResult(0).getType());
  else if (isa<spirv::ReturnValueOp>(op))
    addVariablePointer(op->getOperand(0).getType());
  // A pointer to workgroup memory may be passed without a capability.
  if (isa<spirv::FunctionCallOp>(op))
    for (Type type : op->getOperandTypes())
      if (auto pointer = dyn_cast<spirv::PointerType>(type);
          pointer && pointer.getStorageClass() == StorageClass::StorageBuffer)
        addVariablePointer(type);
  if (auto copy = dyn_cast<spirv::CopyMemoryOp>(op);
      copy && copy.getSourceMemoryAccess())
    needs.require(binary::Availability{4});
  if (isa<spirv::UConvertOp>(op) && !isKernel() &&
      isa<spirv::SpecConstantOperationOp>(op->getParentOp()))
    needs.require(binary::Availability{4, {}, {"SPV_AMD_gpu_shader_int16"}});
}

void UseFinder::addStockOp(Operation *op, const dialect::OpRow &row) {
  for (const dialect::Slot &slot : row.slots)
    if (Attribute attribute = slot.toWord ? slot.attributeOf(op) : nullptr)
      addEnumSlot(attribute, slot.toWord(attribute));
  needs.use(binary::kCoreOpcodes, word(row.opcode));
  if (row.extSet == binary::ExtSet::GLSL)
    needs.use(binary::kGlslOpcodes, row.extNumber);
  addMlirRequirements(op);
  addOperandRules(op, row.opcode);

  if (auto entry = dyn_cast<spirv::EntryPointOp>(op))
    needs.use("ExecutionModel", word(entry.getExecutionModel()));
  else if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op))
    needs.use("ExecutionMode", word(mode.getExecutionMode()));
  else if (auto loop = dyn_cast<spirv::LoopOp>(op))
    addControl("LoopControl",
               loop.getBody().empty()
                   ? Attribute()
                   : loop.getMergeBlock()->back().getAttr(raw::kControl),
               word(loop.getLoopControl()));
  else if (auto constant = dyn_cast<spirv::SpecConstantOp>(op))
    // A constant needs what a private variable of its type does.
    addType(constant.getDefaultValue().getType(), StorageClass::Private);
  else if (auto function = dyn_cast<spirv::FuncOp>(op))
    addFunction(function);
  hasEntryPoint |= isa<spirv::EntryPointOp, spirv::GraphEntryPointARMOp>(op);
}

void UseFinder::addFunction(spirv::FuncOp function) {
  addControl("FunctionControl", function->getAttr(raw::kControl),
             word(function.getFunctionControl()));
  for (Type type : function.getResultTypes())
    addType(type);
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    addType(type);
    dialect::Decorations decorations;
    quietly([&] {
      return dialect::readParameterDecorations(function, index, decorations);
    });
    addDecorations(decorations);
  }
}

/// What indexing an array of descriptors needs depends on the index.
void UseFinder::addDescriptor(Type type) {
  auto pointer = dyn_cast<spirv::PointerType>(type);
  if (!pointer || !(isa<spirv::ArrayType, spirv::RuntimeArrayType>(
                        pointer.getPointeeType()) ||
                    placeholders.contains(pointer.getPointeeType())))
    return;
  needs.keep(Capability::RuntimeDescriptorArray);
  for (Capability capability : target.getCapabilities())
    if (spirv::stringifyCapability(capability).ends_with("Indexing"))
      needs.keep(capability);
}

void UseFinder::addOp(Operation *op) {
  needs.current = op;
  if (const dialect::OpRow *row = dialect::findRow(op))
    addStockOp(op, *row);
  else if (dialect::isRawOp(op))
    addRawOp(op, {});

  for (Type type : op->getResultTypes())
    addType(type);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Type type : block.getArgumentTypes())
        addType(type);
  if (auto type = op->getAttrOfType<TypeAttr>(raw::kType)) {
    addType(type.getValue());
    if (op->hasAttr("binding"))
      addDescriptor(type.getValue());
  }
  dialect::Decorations decorations;
  if (isa<spirv::GlobalVariableOp, spirv::FuncOp>(op) ||
      !op->getRawDictionaryAttrs().empty())
    quietly([&] { return dialect::readDecorations(op, decorations); });
  addDecorations(decorations);
}

LogicalResult UseFinder::run() {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    addOp(op);
    return needs.failed() ? WalkResult::interrupt() : WalkResult::advance();
  });
  needs.current = module;
  needs.use("AddressingModel", word(module.getAddressingModel()));
  needs.use("MemoryModel", word(module.getMemoryModel()));
  needs.keep(kAlwaysKept);
  if (deviceScopeUser &&
      module.getMemoryModel() == spirv::MemoryModel::Vulkan) {
    needs.current = deviceScopeUser;
    needs.require(Capability::VulkanMemoryModelDeviceScope);
  }
  if (!needs.failed() && coherenceUser &&
      module.getMemoryModel() == spirv::MemoryModel::Vulkan)
    return emitError(coherenceUser->getLoc())
           << "the Vulkan memory model, which this module needs, forbids the "
              "decorations Coherent and Volatile; use memory access operands";
  if (!needs.failed() && !hasEntryPoint && !needs.keep(Capability::Linkage))
    return emitError(module.getLoc())
           << "no function has spirv.entry_point_abi, and a module without an "
              "entry point needs Linkage, which spirv.target_env does not "
              "allow";
  return failure(needs.failed());
}

} // namespace spvflow::input
