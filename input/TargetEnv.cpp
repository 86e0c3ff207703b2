//===- TargetEnv.cpp - Models and entry points from a target env ----------===//

#include "input/TargetEnv.h"

#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/SPIRV/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace spvflow::input {

spirv::TargetEnvAttr findTargetEnv(Operation *op) {
  for (; op; op = op->getParentOp()) {
    if (auto target = op->getAttrOfType<spirv::TargetEnvAttr>(
            spirv::getTargetEnvAttrName()))
      return target;
    if (auto targets = op->getAttrOfType<ArrayAttr>("targets"))
      for (Attribute attribute : targets)
        if (auto target = dyn_cast<spirv::TargetEnvAttr>(attribute))
          return target;
  }
  return nullptr;
}

/// OpenCL's vector built-ins, such as GlobalInvocationId, are of size_t.
static bool hasNarrowSizeType(Operation *op) {
  auto type = op->getAttrOfType<TypeAttr>("type");
  if (!isa<spirv::GlobalVariableOp>(op) || !op->hasAttr("built_in") || !type)
    return false;
  auto pointer = dyn_cast<spirv::PointerType>(type.getValue());
  auto vector =
      pointer ? dyn_cast<VectorType>(pointer.getPointeeType()) : VectorType();
  return vector && vector.getNumElements() == 3 &&
         vector.getElementType().isInteger(32);
}

/// A shader may have them only under the Vulkan memory model.
static bool hasCooperativeMatrices(Operation *root) {
  auto look = [](Operation *op) {
    return llvm::any_of(op->getResultTypes(),
                        llvm::IsaPred<spirv::CooperativeMatrixType>)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return root->walk(look).wasInterrupted();
}

spirv::ModuleOp wrapBareOps(ArrayRef<Operation *> ops) {
  auto addressing = spirv::AddressingModel::Logical;
  auto memory = spirv::MemoryModel::GLSL450;
  if (spirv::TargetEnvAttr target = findTargetEnv(ops.front())) {
    addressing = spirv::getAddressingModel(
        target, /*use64bitAddress=*/llvm::none_of(ops, hasNarrowSizeType));
    if (addressing == spirv::AddressingModel::Physical32 ||
        addressing == spirv::AddressingModel::Physical64)
      memory = spirv::MemoryModel::OpenCL;
    else if (spirv::TargetEnv(target).allows(
                 spirv::Capability::VulkanMemoryModel) &&
             llvm::any_of(ops, hasCooperativeMatrices))
      memory = spirv::MemoryModel::Vulkan;
  }
  Operation *parent = ops.front()->getParentOp();
  OpBuilder builder(ops.front());
  auto module = spirv::ModuleOp::create(
      builder, (parent ? parent : ops.front())->getLoc(), addressing, memory);
  for (Operation *op : ops)
    op->moveBefore(module.getBody(), module.getBody()->end());
  return module;
}

/// The global variables that `entry` reaches and its entry point must list.
static ArrayAttr collectInterface(spirv::FuncOp entry, spirv::Version version,
                                  const SymbolTable &symbols) {
  SetVector<Attribute> interface;
  SetVector<Operation *> functions;
  functions.insert(entry);
  for (size_t next = 0; next < functions.size(); ++next) {
    functions[next]->walk([&](Operation *op) {
      if (auto call = dyn_cast<spirv::FunctionCallOp>(op)) {
        if (Operation *callee = symbols.lookup(call.getCallee()))
          functions.insert(callee);
      } else if (auto address = dyn_cast<spirv::AddressOfOp>(op)) {
        spirv::StorageClass storage =
            cast<spirv::PointerType>(address.getType()).getStorageClass();
        if (version >= spirv::Version::V_1_4 ||
            storage == spirv::StorageClass::Input ||
            storage == spirv::StorageClass::Output)
          interface.insert(address.getVariableAttr());
      }
    });
  }
  return ArrayAttr::get(entry.getContext(), interface.getArrayRef());
}

static void addEntryPoint(spirv::FuncOp function, spirv::EntryPointABIAttr abi,
                          spirv::ExecutionModel model, ArrayAttr interface,
                          const spirv::TargetEnv &target) {
  auto builder = OpBuilder::atBlockEnd(function->getBlock());
  Location location = function.getLoc();
  spirv::EntryPointOp::create(builder, location, model, function,
                              interface.getValue());
  auto addMode = [&](spirv::ExecutionMode mode, ArrayRef<int32_t> values) {
    auto capabilities = spirv::getCapabilities(mode);
    if (!capabilities || target.allows(*capabilities))
      spirv::ExecutionModeOp::create(builder, location, function, mode, values);
    else
      function.emitWarning("the execution mode ")
          << spirv::stringifyExecutionMode(mode)
          << " is left out, as spirv.target_env lacks the capability "
          << spirv::stringifyCapability(capabilities->front());
  };
  if (DenseI32ArrayAttr size = abi.getWorkgroupSize())
    addMode(spirv::ExecutionMode::LocalSize, size.asArrayRef());
  if (std::optional<int> size = abi.getSubgroupSize())
    addMode(spirv::ExecutionMode::SubgroupSize, *size);
  if (std::optional<int> width = abi.getTargetWidth())
    addMode(spirv::ExecutionMode::SignedZeroInfNanPreserve, *width);
}

/// Turns a shader's parameters into global variables, with MLIR's own pass.
static LogicalResult lowerParameters(spirv::ModuleOp module,
                                     spirv::TargetEnvAttr target) {
  module->setAttr(spirv::getTargetEnvAttrName(), target);
  auto passes = PassManager::on<spirv::ModuleOp>(module.getContext());
  passes.addPass(spirv::createSPIRVLowerABIAttributesPass());
  return passes.run(module);
}

/// Whether MLIR can work out offsets and strides for the type.
static bool canLayOut(Type type) {
  if (auto members = dyn_cast<spirv::StructType>(type))
    return !members.isIdentified() &&
           llvm::all_of(members.getElementTypes(), canLayOut);
  if (isa<spirv::ArrayType, spirv::RuntimeArrayType, spirv::MatrixType>(type))
    return canLayOut(cast<spirv::CompositeType>(type).getElementType(0));
  return isa<spirv::ScalarType, VectorType>(type);
}

/// MLIR's pass takes these for granted, and crashes on anything else.
static LogicalResult checkShaderParameter(spirv::FuncOp function,
                                          unsigned index) {
  auto refuse = [&] {
    return function.emitError("parameter ")
           << index << " of a shader's entry point ";
  };
  StringRef name = spirv::getInterfaceVarABIAttrName();
  auto abi = function.getArgAttrOfType<spirv::InterfaceVarABIAttr>(index, name);
  if (!abi)
    return refuse() << "needs a " << name << " attribute";
  Type type = function.getArgumentTypes()[index];
  if (isa<spirv::ScalarType, VectorType>(type))
    return abi.getStorageClass()
               ? success()
               : refuse() << "needs a storage class in its " << name;
  auto pointer = dyn_cast<spirv::PointerType>(type);
  Type pointee = pointer ? pointer.getPointeeType() : type;
  if (pointer && (isa<spirv::SampledImageType>(pointee) ||
                  (isa<spirv::StructType>(pointee) && canLayOut(pointee))))
    return success();
  return refuse() << "must be a scalar, a vector, or a pointer to a sampled "
                     "image or to an unnamed struct of data";
}

static LogicalResult addEntryPoints(spirv::ModuleOp module,
                                    spirv::TargetEnvAttr target) {
  DenseSet<StringRef> declared;
  for (auto entry : module.getOps<spirv::EntryPointOp>())
    declared.insert(entry.getFn());
  bool isKernel = module.getMemoryModel() == spirv::MemoryModel::OpenCL;
  StringRef abiName = spirv::getEntryPointABIAttrName();
  llvm::MapVector<StringRef, spirv::EntryPointABIAttr> wanted;
  bool hasShaderParameters = false;
  for (auto function : module.getOps<spirv::FuncOp>()) {
    auto abi = function->getAttrOfType<spirv::EntryPointABIAttr>(abiName);
    if (!abi || declared.contains(function.getName()))
      continue;
    wanted[function.getName()] = abi;
    for (unsigned index :
         llvm::seq(isKernel ? 0 : function.getNumArguments())) {
      if (failed(checkShaderParameter(function, index)))
        return failure();
      hasShaderParameters = true;
    }
  }
  if (wanted.empty())
    return success();
  if (hasShaderParameters) {
    if (failed(lowerParameters(module, target)))
      return failure();
    // The pass's own entry points miss what callees use.
    for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
      if (isa<spirv::EntryPointOp, spirv::ExecutionModeOp>(op) &&
          wanted.contains(op.getAttrOfType<FlatSymbolRefAttr>("fn").getValue()))
        op.erase();
  }

  SymbolTable symbols(module);
  spirv::Version version = module.getVceTriple()
                               ? module.getVceTriple()->getVersion()
                               : target.getVersion();
  for (auto [name, abi] : wanted) {
    auto function = symbols.lookup<spirv::FuncOp>(name);
    function->removeAttr(abiName);
    addEntryPoint(function, abi,
                  isKernel ? spirv::ExecutionModel::Kernel
                           : spirv::ExecutionModel::GLCompute,
                  collectInterface(function, version, symbols),
                  spirv::TargetEnv(target));
  }
  return success();
}

LogicalResult completeModule(spirv::ModuleOp module) {
  spirv::VerCapExtAttr triple = module.getVceTripleAttr();
  // A triple is final, so execution modes may use no more than it has.
  spirv::TargetEnvAttr target =
      triple ? spirv::TargetEnvAttr::get(
                   triple, spirv::getDefaultResourceLimits(module.getContext()))
             : findTargetEnv(module);
  if (!target)
    return emitError(module.getLoc())
           << "cannot tell the SPIR-V version and capabilities: the module "
              "needs `requires #spirv.vce<...>` (its 'vce_triple' attribute), "
              "or a spirv.target_env on or around it";
  if (failed(addEntryPoints(module, target)))
    return failure();
  if (triple)
    return success();
  FailureOr<spirv::VerCapExtAttr> deduced = deduceRequirements(module, target);
  if (succeeded(deduced))
    module.setVceTripleAttr(*deduced);
  return deduced;
}

} // namespace spvflow::input
