//===- EntryPoint.cpp - Reads an entry point's signature from MLIR --------===//

#include "runtime/interpreter/Executable.h"

using llvm::dyn_cast;
using llvm::Error;
using llvm::StringRef;
using mlir::Operation;
using spv::StorageClass;
using spvflow::runtime::ParameterKind;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {
namespace {

struct EntryPoint {
  Operation *op;
  spv::ExecutionModel model;
  StringRef function;
  StringRef name;
};

llvm::SmallVector<EntryPoint> computeEntryPoints(spirv::ModuleOp module) {
  llvm::SmallVector<EntryPoint> entries;
  for (Operation &op : *module.getBody()) {
    if (auto stock = dyn_cast<spirv::EntryPointOp>(op))
      entries.push_back(
          {&op, static_cast<spv::ExecutionModel>(stock.getExecutionModel()),
           stock.getFn(), stock.getFn()});
    else if (isRaw(&op, "EntryPoint"))
      if (auto raw = operandsOf(&op); raw && raw->size() >= 3)
        entries.push_back({&op, spv::ExecutionModel{(*raw)[0].word},
                           (*raw)[1].text, (*raw)[2].text});
  }
  llvm::erase_if(entries, [](const EntryPoint &entry) {
    return entry.model != spv::ExecutionModel::Kernel &&
           entry.model != spv::ExecutionModel::GLCompute;
  });
  return entries;
}

/// The type of all the scalars in `type`, if there is just one.
std::optional<runtime::ElementType> commonElement(const Type &type) {
  if (type.isScalar() && type.kind != Type::Pointer)
    return type.format;
  if (type.element)
    return commonElement(*type.element);
  std::optional<runtime::ElementType> common;
  const Type *previous = nullptr;
  for (const Type::Member &member : type.members) {
    if (std::exchange(previous, member.type) == member.type)
      continue;
    std::optional<runtime::ElementType> next = commonElement(*member.type);
    if (!next || (common && common != next))
      return std::nullopt;
    common = next;
  }
  return common;
}

/// Where the last scalar ends, at the least: a matrix may have wider strides.
uint64_t extentOf(const Type &type) {
  if (!type.count)
    return type.size;
  if (type.kind != Type::Struct)
    return llvm::SaturatingMultiplyAdd<uint64_t>(
        type.count - 1,
        type.kind == Type::Matrix ? extentOf(*type.element) : type.stride,
        extentOf(*type.element));
  const Type::Member &last =
      *llvm::max_element(type.members, [](const auto &a, const auto &b) {
        return a.offset < b.offset;
      });
  return llvm::SaturatingAdd(last.offset, extentOf(*last.type));
}

/// An array of blocks is an array of buffers, with an input for each.
const Type &blockOf(const Type *resource) {
  constexpr uint32_t kMaxBuffers = 1024;
  return resource->kind == Type::Array && resource->count &&
                 resource->count <= kMaxBuffers
             ? *resource->element
             : *resource;
}

/// Repeats the parameter at `binding` until there are `count` of them.
void repeatBinding(std::vector<runtime::Parameter> &parameters,
                   std::pair<uint32_t, uint32_t> binding, int64_t count) {
  auto isThere = [&](const runtime::Parameter &parameter) {
    return std::pair(parameter.set, parameter.binding) == binding;
  };
  auto first = llvm::find_if(parameters, isThere);
  runtime::Parameter element = *first;
  if (int64_t missing = count - llvm::count_if(parameters, isThere);
      missing > 0)
    parameters.insert(first, missing, element);
}

Error unsupportedAt(Operation *op, const llvm::Twine &message) {
  return llvm::make_error<runtime::LaunchError>(runtime::Status::Unsupported,
                                                message.str(), positionOf(op));
}

} // namespace

Executable::Executable(spirv::ModuleOp module, const runtime::Launch &launch,
                       const runtime::InterpreterOptions &options)
    : module(module), launch(launch), options(options), symbols(module),
      types(*this), origins{module} {}

Error Executable::readEntryPoint() {
  llvm::SmallVector<EntryPoint> entries = computeEntryPoints(module);
  llvm::Expected<size_t> index = runtime::chooseEntry(
      llvm::to_vector(llvm::map_range(entries, std::mem_fn(&EntryPoint::name))),
      launch);
  if (!index)
    return index.takeError();
  const EntryPoint &chosen = entries[*index];
  signature.entry = chosen.name;
  signature.isKernel = chosen.model == spv::ExecutionModel::Kernel;
  entry = symbols.lookup<spirv::FuncOp>(chosen.function);
  if (!entry || entry.isExternal())
    return unsupportedAt(chosen.op, "the entry point has no body");
  if (Error error = readParameters())
    return error;
  for (Operation &op : *module.getBody())
    if (Error error = readExecutionMode(&op))
      return error;
  // A WorkgroupSize constant takes precedence over the execution modes.
  for (Operation &op : *module.getBody()) {
    if (isGlobalVariable(&op))
      readResource(&op);
    else if (Error error = readConstant(&op))
      return error;
  }
  if (signature.isKernel)
    return Error::success();
  runtime::sortBindings(signature.parameters);
  for (Operation &op : *module.getBody())
    if (auto binding =
            isGlobalVariable(&op) ? bufferBindingOf(&op) : std::nullopt)
      if (const Type &type = *pointerTypeOf(&op).pointee;
          type.kind == Type::Array)
        repeatBinding(signature.parameters, *binding, type.count);
  return Error::success();
}

runtime::Parameter Executable::describe(ParameterKind kind, const Type &type) {
  return {kind, commonElement(type), type.size};
}

Error Executable::readParameters() {
  for (auto [index, source] : llvm::enumerate(entry.getArgumentTypes())) {
    const Type &type = types.get(source);
    if (type.storage == StorageClass::Function && type.pointee->cells &&
        type.pointee->kind != Type::Pointer && signature.isKernel &&
        isByValue(entry, index)) {
      signature.parameters.push_back(
          describe(ParameterKind::Value, *type.pointee));
      continue;
    }
    bool isLocal = type.storage == StorageClass::Workgroup;
    bool supported = type.kind != Type::Pointer
                         ? type.cells != 0
                         : isLocal ||
                               type.storage == StorageClass::CrossWorkgroup ||
                               type.storage == StorageClass::UniformConstant;
    if (!supported || !signature.isKernel)
      return unsupportedAt(
          entry,
          llvm::formatv("a launch cannot pass parameter {0}, of type {1}",
                        index, source));
    signature.parameters.push_back(
        type.kind != Type::Pointer
            ? describe(ParameterKind::Value, type)
            : describe(isLocal ? ParameterKind::Local : ParameterKind::Buffer,
                       *type.pointee));
  }
  readHeldPointers();
  return Error::success();
}

/// SYCL passes a kernel's captures as structs, pointers and all.
void Executable::readHeldPointers() {
  std::vector<runtime::Parameter> &parameters = signature.parameters;
  for (auto [index, source] : llvm::enumerate(entry.getArgumentTypes())) {
    firstHeldInputs.push_back(parameters.size());
    if (parameters[index].kind != ParameterKind::Value)
      continue;
    const Type &type = types.get(source);
    forEachScalar(type.kind == Type::Pointer ? *type.pointee : type, {},
                  [&](ScalarPlace place) {
                    if (needsBuffer(place.type))
                      parameters.push_back(
                          describe(ParameterKind::Buffer, *place.type.pointee));
                  });
  }
  signature.heldPointers = parameters.size() - entry.getNumArguments();
}

std::optional<std::pair<uint32_t, uint32_t>>
Executable::bufferBindingOf(Operation *variable) {
  const Type &pointer = pointerTypeOf(variable);
  if (signature.isKernel || blockOf(pointer.pointee).kind != Type::Struct ||
      (pointer.storage != StorageClass::Uniform &&
       pointer.storage != StorageClass::StorageBuffer))
    return std::nullopt;
  auto binding = findDecoration(variable, spv::Decoration::Binding);
  auto set = findDecoration(variable, spv::Decoration::DescriptorSet);
  if (!binding)
    return std::nullopt;
  return std::pair(set.value_or(0), *binding);
}

void Executable::readResource(Operation *variable) {
  const Type &pointer = pointerTypeOf(variable);
  const Type &block = *pointer.pointee;
  if (auto binding = bufferBindingOf(variable)) {
    runtime::Parameter &parameter = signature.parameters.emplace_back(
        describe(ParameterKind::Buffer, blockOf(&block)));
    std::tie(parameter.set, parameter.binding) = *binding;
  } else if (pointer.storage == StorageClass::PushConstant &&
             (!signature.pushConstantBytes ||
              extentOf(block) < signature.pushConstantBytes)) {
    // Of several blocks the smallest is required; reading past the inputs is a
    // fault.
    signature.pushConstantBytes = extentOf(block);
    signature.pushConstantOffsets.clear();
    for (const Type::Member &member : block.members)
      signature.pushConstantOffsets.push_back(member.offset);
    signature.pushConstants = describe(ParameterKind::Value, block);
  }
}

Error Executable::readConstant(Operation *op) {
  mlir::Type source = typeOfSymbol(op);
  auto name = op->getAttrOfType<mlir::StringAttr>("sym_name");
  if (!source || !name)
    return Error::success();
  const Type &type = types.get(source);
  if (auto id = findDecoration(op, spv::Decoration::SpecId))
    signature.specConstants[*id] = type.format;
  if (findDecoration(op, spv::Decoration::BuiltIn) !=
      static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize))
    return Error::success();
  llvm::SmallVector<Cell> size;
  if (!evaluate(mlir::FlatSymbolRefAttr::get(name), type, size) ||
      size.size() != 3)
    return unsupportedAt(op, "the interpreter cannot compute the group size");
  signature.groupSize.emplace();
  for (auto [extent, cell] : llvm::zip(*signature.groupSize, size))
    extent = cell.bits;
  return Error::success();
}

Error Executable::readExecutionMode(Operation *op) {
  auto stock = dyn_cast<spirv::ExecutionModeOp>(op);
  if (!stock && !isRaw(op, "ExecutionMode") && !isRaw(op, "ExecutionModeId"))
    return Error::success();
  Operands operands = operandsOf(op).value_or(Operands());
  if (stock) {
    operands = {dialect::RawOperand::ofString(stock.getFn()),
                dialect::RawOperand::ofWord(
                    static_cast<uint32_t>(stock.getExecutionMode()))};
    for (auto value : stock.getValues().getAsRange<mlir::IntegerAttr>())
      operands.push_back(dialect::RawOperand::ofWord(value.getInt()));
  }
  if (operands.size() < 2 || operands[0].text != entry.getSymName())
    return Error::success();
  runtime::Extent values = {};
  for (auto [value, operand] : llvm::zip(values, llvm::drop_begin(operands, 2)))
    value = wordOf(operand).value_or(0);
  switch (spv::ExecutionMode{operands[1].word}) {
  case spv::ExecutionMode::LocalSize:
  case spv::ExecutionMode::LocalSizeId:
    signature.groupSize = values;
    break;
  case spv::ExecutionMode::SubgroupSize:
    signature.subgroupSize = values[0];
    break;
  case spv::ExecutionMode::MaxWorkgroupSizeINTEL:
    signature.maxGroupSize = values;
    break;
  case spv::ExecutionMode::DenormFlushToZero:
  case spv::ExecutionMode::RoundingModeRTZ:
    return unsupportedAt(op, "the interpreter keeps subnormal numbers and "
                             "rounds to nearest only");
  default:
    break;
  }
  return Error::success();
}

} // namespace spvflow::interpreter

namespace spvflow::runtime {

std::vector<std::string> entryNamesOf(spirv::ModuleOp module) {
  std::vector<std::string> names;
  for (const auto &entry : interpreter::computeEntryPoints(module))
    names.push_back(entry.name.str());
  return names;
}

llvm::Expected<Signature> signatureOf(spirv::ModuleOp module,
                                      const Launch &launch) {
  InterpreterOptions options;
  interpreter::Executable executable(module, launch, options);
  if (Error error = executable.readEntryPoint())
    return error;
  return std::move(executable.signature);
}

} // namespace spvflow::runtime
