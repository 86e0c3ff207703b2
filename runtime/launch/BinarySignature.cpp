//===- BinarySignature.cpp - Reads an entry point's signature from words --===//
//
// This owes nothing to the deserializer, so a driver can judge that too. The
// binary may be invalid: any id may be missing, and types may form a cycle.
//
//===----------------------------------------------------------------------===//

#include "binary/Module.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Signature.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

using llvm::Error;
using spv::Decoration;
using spv::Op;
using spv::StorageClass;
using spvflow::binary::Id;
using spvflow::binary::Instruction;

namespace spvflow::runtime {
namespace {

/// Debian's headers are older than SPV_KHR_untyped_pointers.
constexpr Op kOpTypeUntypedPointer{4417};
constexpr Op kOpUntypedVariable{4418};

bool needsBuffer(StorageClass storage) {
  return storage == StorageClass::CrossWorkgroup ||
         storage == StorageClass::Generic;
}

bool isPointer(const Instruction &type) {
  return type.opcode() == Op::OpTypePointer ||
         type.opcode() == kOpTypeUntypedPointer;
}

class Reader {
public:
  Reader(const binary::Module &module, const Launch &launch)
      : module(module), launch(launch) {
    for (const Instruction &inst : module.instructions()) {
      if (inst.opcode() == Op::OpDecorate &&
          Decoration{inst[2]} == Decoration::FuncParamAttr &&
          spv::FunctionParameterAttribute{inst[3]} ==
              spv::FunctionParameterAttribute::ByVal)
        byValue.insert(inst[1]);
      else if (inst.opcode() == Op::OpDecorate)
        decorations[{inst[1], Decoration{inst[2]}}] = inst[3];
      else if (inst.opcode() == Op::OpMemberDecorate &&
               Decoration{inst[3]} == Decoration::Offset)
        offsets[{inst[1], inst[2]}] = inst[4];
      else if (inst.opcode() == Op::OpGroupDecorate)
        for (Id target : inst.from(2))
          applyGroup(inst[1], target);
      else if (Layout layout = layoutOf(inst); layout.size)
        layouts[inst.result] = layout;
    }
  }

  llvm::Expected<Signature> read() {
    if (Error error = readEntryPoint())
      return error;
    findUses();
    for (const Instruction &inst : module.instructions())
      if (Error error = readInstruction(inst))
        return error;
    if (!signature.isKernel)
      sortBindings(signature.parameters);
    if (!signature.isKernel && !signature.groupSize)
      return unsupported("the shader declares no group size");
    return std::move(signature);
  }

private:
  /// How OpenCL C lays out a type, in bytes.
  struct Layout {
    uint64_t size = 0;
    uint64_t alignment = 1;
    bool holdsAddress = false;
  };

  /// The size is zero unless `type` is a type that can be passed by value. Its
  /// parts have been read.
  Layout layoutOf(const Instruction &type) const {
    constexpr uint64_t kLimit = UINT32_MAX;
    auto natural = [](uint64_t size) {
      return Layout{size, std::max<uint64_t>(size, 1)};
    };
    if (isPointer(type))
      return {sizeof(uint64_t), sizeof(uint64_t),
              needsBuffer(StorageClass{type[2]})};
    switch (type.opcode()) {
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
      return natural(type[2] / 8);
    case Op::OpTypeVector:
      return natural(std::min(
          layouts.lookup(type[2]).size * llvm::PowerOf2Ceil(type[3]), kLimit));
    case Op::OpTypeArray: {
      Layout element = layouts.lookup(type[2]);
      return {std::min(element.size * definition(type[3])[3], kLimit),
              element.alignment, element.holdsAddress};
    }
    case Op::OpTypeStruct:
      break;
    default:
      return {};
    }
    Layout whole;
    for (Id id : type.from(2)) {
      Layout member = layouts.lookup(id);
      if (decoration(type.result, Decoration::CPacked))
        member.alignment = 1;
      whole = {llvm::alignTo(whole.size, member.alignment) + member.size,
               std::max(whole.alignment, member.alignment),
               whole.holdsAddress || member.holdsAddress};
    }
    return {std::min(llvm::alignTo(whole.size, whole.alignment), kLimit),
            whole.alignment, whole.holdsAddress};
  }

  /// An OpNop where there is no definition.
  const Instruction &definition(Id id) const {
    static constexpr uint32_t kWord = binary::firstWord(Op::OpNop, 1);
    static constexpr Instruction kNop{&kWord, 0, 0};
    const Instruction *inst = module.definition(id);
    return inst ? *inst : kNop;
  }

  std::optional<uint32_t> decoration(Id id, Decoration kind) const {
    auto found = decorations.find({id, kind});
    return found == decorations.end() ? std::nullopt
                                      : std::optional(found->second);
  }

  void applyGroup(Id group, Id target) {
    if (byValue.contains(group))
      byValue.insert(target);
    for (Decoration kind :
         {Decoration::CPacked, Decoration::Binding, Decoration::BufferBlock,
          Decoration::BuiltIn, Decoration::DescriptorSet, Decoration::SpecId})
      if (std::optional<uint32_t> value = decoration(group, kind))
        decorations[{target, kind}] = *value;
  }

  std::optional<ElementType> scalarType(Id id) const {
    const Instruction &type = definition(id);
    if (type.opcode() == Op::OpTypeBool)
      return ElementType::I8;
    if (type.opcode() == Op::OpTypeFloat && type.size() > 3 && type[2] == 16)
      return ElementType::BF16;
    char kind = type.opcode() == Op::OpTypeInt     ? 'i'
                : type.opcode() == Op::OpTypeFloat ? 'f'
                                                   : 0;
    for (const ElementInfo &info : elementTypes())
      if (info.kind == kind && 8 * info.bytes == type[2])
        return info.type;
    return std::nullopt;
  }

  /// The type of all the scalars in a type, if there is just one.
  std::optional<ElementType> commonElement(Id id) const {
    std::optional<ElementType> common;
    llvm::SmallSetVector<uint64_t, 8> parts;
    parts.insert(id);
    for (size_t next = 0; next < parts.size(); ++next) {
      const Instruction &type = definition(parts[next]);
      if (type.opcode() == Op::OpTypeStruct) {
        parts.insert_range(type.from(2));
      } else if (llvm::is_contained({Op::OpTypeVector, Op::OpTypeMatrix,
                                     Op::OpTypeArray, Op::OpTypeRuntimeArray},
                                    type.opcode())) {
        parts.insert(type[2]);
      } else {
        std::optional<ElementType> scalar = scalarType(parts[next]);
        if (!scalar || (common && common != scalar))
          return std::nullopt;
        common = scalar;
      }
    }
    return common;
  }

  Error readEntryPoint() {
    llvm::SmallVector<const Instruction *> entries;
    llvm::SmallVector<llvm::StringRef> names;
    for (const Instruction &inst : module.instructions()) {
      auto model = spv::ExecutionModel{inst[1]};
      if (inst.opcode() == Op::OpEntryPoint &&
          (model == spv::ExecutionModel::Kernel ||
           model == spv::ExecutionModel::GLCompute)) {
        entries.push_back(&inst);
        names.push_back(inst.stringAt(3));
      }
    }
    llvm::Expected<size_t> index = chooseEntry(names, launch);
    if (!index)
      return index.takeError();
    const Instruction &entry = *entries[*index];
    function = entry[2];
    signature.entry = names[*index];
    signature.isKernel =
        spv::ExecutionModel{entry[1]} == spv::ExecutionModel::Kernel;
    const Instruction *next = module.definition(function);
    auto nextParameter = [&]() -> Id {
      for (; next && next != module.instructions().end(); ++next)
        if (next->opcode() == Op::OpFunctionParameter)
          return (next++)->result;
      next = nullptr;
      return 0;
    };
    for (Id type : definition(definition(function)[4]).from(3))
      if (Error error = readParameter(type, byValue.contains(nextParameter())))
        return error;
    return Error::success();
  }

  Error readParameter(Id id, bool isByValue) {
    const Instruction &type = definition(id);
    bool isVector = type.opcode() == Op::OpTypeVector;
    auto storage = StorageClass{type[2]};
    Id value = isByValue ? type[3] : id;
    bool isAggregate = (isByValue || type.opcode() == Op::OpTypeStruct) &&
                       layouts.contains(value);
    if (isAggregate && layouts.lookup(value).holdsAddress)
      return unsupported(
          llvm::formatv("parameter {0} is a struct that holds a pointer, which "
                        "only the interpreter can fill in",
                        signature.parameters.size()));
    if (auto element = scalarType(isVector ? type[2] : id))
      signature.parameters.push_back(
          {ParameterKind::Value, element,
           infoOf(*element).bytes *
               (isVector ? llvm::PowerOf2Ceil(type[3]) : 1)});
    else if (isAggregate)
      signature.parameters.push_back({ParameterKind::Value,
                                      commonElement(value),
                                      layouts.lookup(value).size});
    else if (isPointer(type) && storage == StorageClass::Workgroup)
      signature.parameters.push_back({ParameterKind::Local});
    else if (isPointer(type) && (storage == StorageClass::CrossWorkgroup ||
                                 storage == StorageClass::UniformConstant))
      signature.parameters.push_back(
          {ParameterKind::Buffer, commonElement(type[3])});
    else
      return unsupported(llvm::formatv(
          "a launch cannot pass a value of the type of parameter {0}",
          signature.parameters.size()));
    return Error::success();
  }

  Error readInstruction(const Instruction &inst) {
    switch (inst.opcode()) {
    case Op::OpMemoryModel:
      if (spv::AddressingModel{inst[1]} == spv::AddressingModel::Physical32)
        return unsupported("only 64-bit kernels can be run on a driver");
      break;
    case Op::OpExecutionMode:
      if (inst[1] == function &&
          spv::ExecutionMode{inst[2]} == spv::ExecutionMode::LocalSize)
        signature.groupSize = {inst[3], inst[4], inst[5]};
      break;
    case Op::OpExecutionModeId:
      if (inst[1] == function &&
          spv::ExecutionMode{inst[2]} == spv::ExecutionMode::LocalSizeId)
        return readGroupSize(inst);
      break;
    case Op::OpConstantComposite:
    case Op::OpSpecConstantComposite:
      if (decoration(inst.result, Decoration::BuiltIn) ==
          static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
        return readGroupSize(inst);
      break;
    case Op::OpSpecConstant:
    case Op::OpSpecConstantTrue:
    case Op::OpSpecConstantFalse:
      readSpecConstant(inst);
      break;
    case Op::OpTypeInt:
    case Op::OpTypeFloat:
    case Op::OpTypeVector:
    case Op::OpTypeMatrix:
    case Op::OpTypeArray:
    case Op::OpTypeStruct:
      extents[inst.result] = std::min<uint64_t>(extentOf(inst), UINT32_MAX);
      break;
    case Op::OpTypePointer:
      // Only such a pointer can be a member of a shader's block.
      if (StorageClass{inst[2]} == StorageClass::PhysicalStorageBuffer)
        extents[inst.result] = sizeof(uint64_t);
      break;
    case Op::OpTypeForwardPointer:
      extents[inst[1]] = sizeof(uint64_t);
      break;
    case Op::OpVariable:
      return readVariable(inst, definition(inst.type)[3]);
    default:
      if (inst.opcode() == kOpUntypedVariable)
        return readVariable(inst, inst[4]);
    }
    return Error::success();
  }

  Error readVariable(const Instruction &variable, Id type) {
    if (StorageClass{variable[3]} == StorageClass::Workgroup &&
        used.contains(variable.result))
      signature.workgroupBytes += extents.lookup(type);
    return signature.isKernel ? Error::success() : readResource(variable, type);
  }

  /// From the three ids that end `inst`.
  Error readGroupSize(const Instruction &inst) {
    Extent size = {};
    for (auto [extent, id] : llvm::zip(size, inst.from(3))) {
      const Instruction &constant = definition(id);
      if (constant.opcode() != Op::OpConstant &&
          constant.opcode() != Op::OpSpecConstant)
        return unsupported("the group size is a computed constant");
      extent = constant[3];
      if (std::optional<uint32_t> specId = decoration(id, Decoration::SpecId))
        if (auto given = launch.specConstants.find(*specId);
            given != launch.specConstants.end() && elementCount(given->second))
          extent = elementAt(given->second, 0);
    }
    signature.groupSize = size;
    return Error::success();
  }

  void readSpecConstant(const Instruction &inst) {
    std::optional<uint32_t> id = decoration(inst.result, Decoration::SpecId);
    std::optional<ElementType> type = scalarType(inst.type);
    if (!id || !type)
      return;
    signature.specConstants[*id] = *type;
    if (inst.opcode() != Op::OpSpecConstant)
      signature.booleanSpecIds.insert(*id);
  }

  Error readResource(const Instruction &variable, Id block) {
    auto storage = StorageClass{variable[3]};
    bool isUsed = used.contains(variable.result);
    if (storage == StorageClass::PushConstant &&
        (isUsed || !signature.pushConstantBytes))
      readPushConstants(block);
    std::optional<uint32_t> binding =
        decoration(variable.result, Decoration::Binding);
    if (!binding)
      return Error::success();
    if (definition(block).opcode() != Op::OpTypeStruct)
      return unsupported(
          llvm::formatv("binding {0} is not a single buffer", *binding));
    bool isUniform = storage == StorageClass::Uniform &&
                     !decoration(block, Decoration::BufferBlock);
    // Another entry point may have another kind of buffer at the same binding.
    signature.parameters.insert(
        isUsed ? signature.parameters.begin() : signature.parameters.end(),
        {.kind =
             isUniform ? ParameterKind::UniformBuffer : ParameterKind::Buffer,
         .element = commonElement(block),
         .set =
             decoration(variable.result, Decoration::DescriptorSet).value_or(0),
         .binding = *binding});
    return Error::success();
  }

  void readPushConstants(Id block) {
    signature.pushConstantBytes = extents.lookup(block);
    signature.pushConstantOffsets.clear();
    for (uint32_t member :
         llvm::seq<uint32_t>(definition(block).from(2).size()))
      signature.pushConstantOffsets.push_back(offsets.lookup({block, member}));
  }

  /// Where a type's last scalar ends, at the least. Its parts have been read.
  uint64_t extentOf(const Instruction &type) const {
    if (type.opcode() == Op::OpTypeInt || type.opcode() == Op::OpTypeFloat)
      return type[2] / 8;
    uint64_t element = extents.lookup(type[2]), end = 0;
    if (type.opcode() == Op::OpTypeArray) {
      const Instruction &length = definition(type[3]);
      uint64_t count =
          length.opcode() == Op::OpConstant ? std::max(length[3], 1U) : 1;
      return (count - 1) * decoration(type.result, Decoration::ArrayStride)
                               .value_or(element) +
             element;
    }
    if (type.opcode() != Op::OpTypeStruct)
      return element * type[3];
    for (auto [index, member] : llvm::enumerate(type.from(2)))
      end = std::max(end, offsets.lookup_or({type.result, index}, end) +
                              extents.lookup(member));
    return end;
  }

  /// Gathers the ids that the entry point and its callees name.
  void findUses() {
    llvm::SmallVector<Id> work{function};
    llvm::SmallVector<binary::Operand> operands;
    while (!work.empty()) {
      const Instruction *inst = module.definition(work.pop_back_val());
      if (!inst || inst->opcode() != Op::OpFunction)
        continue;
      for (; inst != module.instructions().end() &&
             inst->opcode() != Op::OpFunctionEnd;
           ++inst) {
        (void)module.decode(inst->words(), operands);
        for (const binary::Operand &operand : operands)
          if (Id id = (*inst)[operand.offset];
              operand.operandClass == binary::OperandClass::Id &&
              used.insert(id).second)
            work.push_back(id);
      }
    }
  }

  const binary::Module &module;
  const Launch &launch;
  std::map<std::pair<Id, Decoration>, uint32_t> decorations;
  // The keys are wider than any word, so none is one that DenseMap reserves.
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, uint64_t> offsets;
  llvm::DenseMap<uint64_t, uint64_t> extents;
  llvm::DenseMap<uint64_t, Layout> layouts;
  llvm::DenseSet<uint64_t> used;
  /// The parameters that point at a copy of their argument.
  llvm::DenseSet<uint64_t> byValue;
  Id function = 0;
  Signature signature;
};

} // namespace

llvm::Expected<Signature> signatureOf(const binary::Module &module,
                                      const Launch &launch) {
  return Reader(module, launch).read();
}

} // namespace spvflow::runtime
