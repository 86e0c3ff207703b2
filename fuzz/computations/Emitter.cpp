//===- Emitter.cpp - The module and the values of a computation -----------===//

#include "fuzz/computations/Emitter.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using spirv::Capability;
using spirv::StorageClass;

namespace spvflow::fuzz {

Emitter::Emitter(MLIRContext *context, Flavour flavour, unsigned bufferSize)
    : b(UnknownLoc::get(context), context), flavour(flavour) {
  SmallVector<Capability> capabilities{Capability::Int8, Capability::Int16,
                                       Capability::Int64};
  if (isKernel())
    capabilities.append({Capability::Addresses, Capability::Kernel});
  else
    capabilities.push_back(Capability::Shader);
  module = spirv::ModuleOp::create(
      b,
      isKernel() ? spirv::AddressingModel::Physical64
                 : spirv::AddressingModel::Logical,
      isKernel() ? spirv::MemoryModel::OpenCL : spirv::MemoryModel::GLSL450,
      spirv::VerCapExtAttr::get(isKernel() ? spirv::Version::V_1_2
                                           : spirv::Version::V_1_3,
                                capabilities, {}, context));
  b.setInsertionPointToEnd(module->getBody());

  SmallVector<mlir::Type> parameters;
  const std::pair<StringRef, mlir::Type> buffers[] = {
      {"words", b.getI32Type()},
      {"longs", b.getI64Type()},
      {"floats", b.getF32Type()}};
  for (auto [name, type] : buffers) {
    if (isKernel()) {
      parameters.push_back(
          spirv::PointerType::get(spirv::ArrayType::get(type, bufferSize),
                                  StorageClass::CrossWorkgroup));
      continue;
    }
    auto array = spirv::ArrayType::get(type, bufferSize,
                                       type.getIntOrFloatBitWidth() / 8);
    auto pointer = spirv::PointerType::get(spirv::StructType::get({array}, {0}),
                                           StorageClass::StorageBuffer);
    globals.push_back(
        spirv::GlobalVariableOp::create(b, pointer, name, 0, globals.size()));
  }
  function = spirv::FuncOp::create(b, "run", b.getFunctionType(parameters, {}));
  spirv::EntryPointOp::create(b,
                              isKernel() ? spirv::ExecutionModel::Kernel
                                         : spirv::ExecutionModel::GLCompute,
                              function, ArrayRef<Attribute>());
  spirv::ExecutionModeOp::create(b, function, spirv::ExecutionMode::LocalSize,
                                 {1, 1, 1});
  b.setInsertionPointToEnd(function.addEntryBlock());
}

OwningOpRef<spirv::ModuleOp> Emitter::finish() {
  spirv::ReturnOp::create(b);
  return std::move(module);
}

void Emitter::startStatement(uint64_t seed) {
  random = Random(seed);
  ++statements;
  outputs = 0;
}

Value Emitter::op(StringRef name, mlir::Type type, ArrayRef<Value> operands) {
  return b
      .create(OperationState(b.getLoc(), ("spirv." + name).str(), operands,
                             TypeRange(type)))
      ->getResult(0);
}

Value Emitter::compare(StringRef name, ArrayRef<Value> operands) {
  return op(name, withElement(operands[0].getType(), b.getI1Type()), operands);
}

Value Emitter::extract(Value composite, ArrayRef<int32_t> path) {
  return spirv::CompositeExtractOp::create(b, composite, path);
}

mlir::Type Emitter::drawIntegerType() {
  static constexpr unsigned kWidths[] = {8, 16, 32, 32, 32, 32, 64, 64};
  unsigned width = random.pick(kWidths);
  // A Kernel's integer types have no signedness.
  mlir::Type scalar = random.oneIn(3) && !isKernel()
                          ? b.getIntegerType(width, /*isSigned=*/true)
                          : b.getIntegerType(width);
  return random.oneIn(4) ? VectorType::get(2 + random.below(3), scalar)
                         : scalar;
}

mlir::Type Emitter::withElement(mlir::Type type, mlir::Type element) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(element) : element;
}

Value Emitter::constant(mlir::Type type, function_ref<uint64_t()> draw) {
  mlir::Type scalar = getElementTypeOrSelf(type);
  auto drawScalar = [&]() -> Attribute {
    APInt bits = APInt(64, draw()).trunc(scalar.getIntOrFloatBitWidth());
    if (auto real = dyn_cast<FloatType>(scalar))
      return b.getFloatAttr(real, APFloat(real.getFloatSemantics(), bits));
    return b.getIntegerAttr(scalar, bits);
  };
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return spirv::ConstantOp::create(b, type, drawScalar());
  SmallVector<Attribute> components(vector.getNumElements(), drawScalar());
  if (random.oneIn(2))
    std::generate(components.begin(), components.end(), drawScalar);
  return spirv::ConstantOp::create(b, type,
                                   DenseElementsAttr::get(vector, components));
}

Value Emitter::integer(mlir::Type type, uint64_t value) {
  return constant(type, [&] { return value; });
}

uint64_t Emitter::drawBoundary(unsigned width) {
  uint64_t power = uint64_t{1} << random.below(width);
  uint64_t least = uint64_t{1} << (width - 1), small = 2 + random.below(9);
  const uint64_t choices[] = {0,     0,         1,      ~uint64_t{0}, least,
                              small, least - 1, -small, small,        least + 1,
                              power, power - 1, -power};
  return random.pick(choices);
}

Value Emitter::boundaryConstant(mlir::Type type) {
  unsigned width = getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  return constant(type, [&] { return drawBoundary(width); });
}

Value Emitter::element(unsigned buffer, Value position) {
  if (isKernel())
    return spirv::AccessChainOp::create(b, function.getArgument(buffer),
                                        position);
  Value base = spirv::AddressOfOp::create(b, globals[buffer]);
  return spirv::AccessChainOp::create(b, base, ValueRange{index(0), position});
}

static unsigned bufferFor(mlir::Type scalar) {
  return scalar.isF32() ? 2 : scalar.isInteger(64) ? 1 : 0;
}

Value Emitter::input(mlir::Type type) {
  if (auto vector = dyn_cast<VectorType>(type)) {
    SmallVector<Value> components(vector.getNumElements());
    for (Value &component : components)
      component = input(vector.getElementType());
    return op("CompositeConstruct", type, components);
  }
  Value value = spirv::LoadOp::create(
      b, element(bufferFor(type), index(random.below(kInputs))));
  // The high bits of a boundary value are a narrower type's boundary value.
  if (unsigned width = type.getIntOrFloatBitWidth(); width < 32)
    return op("SConvert", type,
              op("ShiftRightArithmetic", {value, index(32 - width)}));
  return value.getType() == type ? value : op("Bitcast", type, value);
}

Value Emitter::leaf(mlir::Type type) {
  return random.oneIn(4) ? input(type) : boundaryConstant(type);
}

void Emitter::output(Value value) {
  mlir::Type type = value.getType();
  if (auto composite = dyn_cast<spirv::CompositeType>(type)) {
    for (int32_t part : llvm::seq<int32_t>(composite.getNumElements()))
      output(extract(value, part));
    return;
  }
  if (type.getIntOrFloatBitWidth() < 32)
    value = op("UConvert", b.getI32Type(), value);
  else if (type.isSignedInteger())
    value =
        op("Bitcast", b.getIntegerType(type.getIntOrFloatBitWidth()), value);
  Value position = index(firstOutput() + outputs++ % kOutputsPerStatement);
  spirv::StoreOp::create(b, element(bufferFor(type), position), value);
}

Value Emitter::variable(Value value) {
  auto atStart =
      ImplicitLocOpBuilder::atBlockBegin(b.getLoc(), &function.front());
  Value pointer = spirv::VariableOp::create(
      atStart, spirv::PointerType::get(value.getType(), StorageClass::Function),
      StorageClass::Function, nullptr);
  spirv::StoreOp::create(b, pointer, value);
  return pointer;
}

} // namespace spvflow::fuzz
