//===- TargetEnv.cpp - Models and entry points from a target env ----------===//

#include "input/TargetEnv.h"

#include "dialect/Consistency.h"
#include "dialect/Verify.h"
#include "dialect/Workarounds.h"
#include "input/UseFinder.h"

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

spirv::ModuleOp wrapBareOps(ArrayRef<Operation *> ops) {
  auto addressing = spirv::AddressingModel::Logical;
  auto memory = spirv::MemoryModel::GLSL450;
  if (spirv::TargetEnvAttr target = findTargetEnv(ops.front())) {
    addressing = spirv::getAddressingModel(
        target, /*use64bitAddress=*/llvm::none_of(ops, hasNarrowSizeType));
    if (addressing == spirv::AddressingModel::Physical32 ||
        addressing == spirv::AddressingModel::Physical64)
      memory = spirv::MemoryModel::OpenCL;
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

/// The execution modes that a module states, by function and mode. The values
/// are null for those in a raw spelling.
using WrittenModes = DenseMap<std::pair<StringRef, uint64_t>, ArrayAttr>;

/// Adds the execution modes that `abi` asks for, unless they are written.
static void addModes(spirv::FuncOp function, spirv::EntryPointABIAttr abi,
                     const spirv::TargetEnv &target,
                     const WrittenModes &written) {
  auto builder = OpBuilder::atBlockEnd(function->getBlock());
  auto find = [&](spirv::ExecutionMode mode) {
    return written.find({function.getName(), static_cast<uint32_t>(mode)});
  };
  auto addMode = [&](spirv::ExecutionMode mode, ArrayRef<int32_t> values) {
    auto leaveOut = [&] {
      return function.emitWarning("the execution mode ")
             << spirv::stringifyExecutionMode(mode)
             << " of spirv.entry_point_abi is left out, as ";
    };
    auto other = find(mode);
    if (other == written.end() && mode == spirv::ExecutionMode::LocalSize)
      other = find(spirv::ExecutionMode::LocalSizeId);
    auto capabilities = spirv::getCapabilities(mode);
    if (other != written.end()) {
      if (other->second != builder.getI32ArrayAttr(values))
        leaveOut() << "the module states that mode otherwise";
    } else if (capabilities && !target.allows(*capabilities)) {
      leaveOut() << "the target lacks the capability "
                 << spirv::stringifyCapability(capabilities->front());
    } else {
      spirv::ExecutionModeOp::create(builder, function.getLoc(), function, mode,
                                     values);
    }
  };
  if (DenseI32ArrayAttr size = abi.getWorkgroupSize())
    addMode(spirv::ExecutionMode::LocalSize, size.asArrayRef());
  if (std::optional<int> size = abi.getSubgroupSize())
    addMode(spirv::ExecutionMode::SubgroupSize, *size);
  if (std::optional<int> width = abi.getTargetWidth())
    addMode(spirv::ExecutionMode::SignedZeroInfNanPreserve, *width);
}

static WrittenModes findWrittenModes(spirv::ModuleOp module) {
  WrittenModes modes;
  for (Operation &op : *module.getBody()) {
    if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op))
      modes[{mode.getFn(), static_cast<uint32_t>(mode.getExecutionMode())}] =
          mode.getValues();
    if (!op.getName().getStringRef().starts_with("spirv.raw.ExecutionMode"))
      continue;
    auto function = dialect::rawOperandAt(&op, 0);
    if (auto mode = dialect::rawOperandAt(&op, 1); function && mode)
      modes.try_emplace({function->text, mode->word});
  }
  return modes;
}

/// Turns a shader's parameters into global variables, with MLIR's own pass.
static LogicalResult lowerParameters(spirv::ModuleOp module,
                                     spirv::TargetEnvAttr target) {
  module->setAttr(spirv::getTargetEnvAttrName(), target);
  auto passes = PassManager::on<spirv::ModuleOp>(module.getContext());
  passes.addPass(spirv::createSPIRVLowerABIAttributesPass());
  passes.enableVerifier(false);
  return success(succeeded(passes.run(module)) &&
                 succeeded(dialect::verifyIndexed(module)));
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
  if (pointer && dialect::canLowerPointee(pointer.getPointeeType()))
    return success();
  return refuse() << "must be a scalar, a vector, or a pointer to a sampled "
                     "image or to an unnamed struct of data";
}

static LogicalResult addEntryPoints(spirv::ModuleOp module,
                                    spirv::TargetEnvAttr target) {
  DenseSet<StringRef> declared = dialect::entryFunctionsOf(module);
  bool isKernel = module.getMemoryModel() == spirv::MemoryModel::OpenCL;
  StringRef abiName = spirv::getEntryPointABIAttrName();
  llvm::MapVector<StringRef, spirv::EntryPointABIAttr> wanted;
  bool hasShaderParameters = false;
  for (auto function : module.getOps<spirv::FuncOp>()) {
    auto abi = function->getAttrOfType<spirv::EntryPointABIAttr>(abiName);
    if (!abi)
      continue;
    if (DenseI32ArrayAttr size = abi.getWorkgroupSize();
        size && llvm::any_of(size.asArrayRef(), [](int n) { return n < 1; }))
      return function.emitError("each workgroup size in ")
             << abiName << " must be at least 1";
    wanted[function.getName()] = abi;
    function->removeAttr(abiName);
    if (declared.contains(function.getName()))
      continue;
    if (function.isExternal() || function.getNumResults())
      return function.emitError("a function with ")
             << abiName << " must have a body, and must return nothing";
    for (unsigned index :
         llvm::seq(isKernel ? 0 : function.getNumArguments())) {
      if (failed(checkShaderParameter(function, index)))
        return failure();
      hasShaderParameters = true;
      function->setAttr(abiName, abi);
    }
  }
  if (wanted.empty())
    return success();
  if (hasShaderParameters) {
    DenseSet<Operation *> original;
    for (Operation &op : *module.getBody())
      if (isa<spirv::EntryPointOp, spirv::ExecutionModeOp>(op))
        original.insert(&op);
    if (failed(lowerParameters(module, target)))
      return failure();
    // The pass's own entry points miss what callees use.
    for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
      if (isa<spirv::EntryPointOp, spirv::ExecutionModeOp>(op) &&
          !original.contains(&op))
        op.erase();
  }

  SymbolTable symbols(module);
  spirv::Version version = module.getVceTriple()
                               ? module.getVceTriple()->getVersion()
                               : target.getVersion();
  WrittenModes written = findWrittenModes(module);
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  for (auto [name, abi] : wanted) {
    auto function = symbols.lookup<spirv::FuncOp>(name);
    function->removeAttr(abiName);
    if (!declared.contains(name))
      spirv::EntryPointOp::create(
          builder, function.getLoc(),
          isKernel ? spirv::ExecutionModel::Kernel
                   : spirv::ExecutionModel::GLCompute,
          function, collectInterface(function, version, symbols).getValue());
    addModes(function, abi, spirv::TargetEnv(target), written);
  }
  return success();
}

LogicalResult completeModule(spirv::ModuleOp module, bool choosesMemoryModel) {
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
  Requirements needs(module, target, choosesMemoryModel);
  if (failed(UseFinder(module, target, needs).run()))
    return failure();
  module.setVceTripleAttr(needs.getTriple());
  return success();
}

} // namespace spvflow::input
