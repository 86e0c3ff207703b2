//===- TargetRequirements.cpp - The capabilities that a module needs ------===//
//
// A target environment lists what a device allows; a module should declare only
// what it uses. MLIR's spirv-update-vce picks the first of an op's alternative
// capabilities and overlooks decorations, so its result may be too small. This
// errs the other way, within the target.
//
//===----------------------------------------------------------------------===//

#include "dialect/Decorations.h"
#include "input/TargetEnv.h"

#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

#include <set>

using namespace mlir;
using spirv::Capability;
using spirv::Extension;

namespace spvflow::input {
namespace {

/// Capabilities whose need the dialect does not describe.
constexpr Capability kAlwaysKept[] = {
    Capability::Int64Atomics,
    Capability::VariablePointers,
    Capability::VariablePointersStorageBuffer,
    Capability::StorageImageReadWithoutFormat,
    Capability::StorageImageWriteWithoutFormat,
    Capability::StorageImageExtendedFormats,
    Capability::VulkanMemoryModelDeviceScope};

/// What indexing an array of descriptors may need, which is not described
/// either.
bool isForDescriptorArrays(Capability capability) {
  StringRef name = spirv::stringifyCapability(capability);
  return capability == Capability::RuntimeDescriptorArray ||
         name.ends_with("Indexing");
}

class Requirements {
public:
  explicit Requirements(spirv::TargetEnvAttr target) : target(target) {}

  LogicalResult addOp(Operation *op);
  /// Keeps whichever of the alternatives the target allows; false if none.
  bool keep(ArrayRef<Capability> alternatives);
  bool keep(ArrayRef<Extension> alternatives);
  spirv::VerCapExtAttr getTriple() const;

private:
  template <typename Need>
  LogicalResult require(Operation *op, ArrayRef<ArrayRef<Need>> needs);
  template <typename Enum>
  void keepFor(std::optional<Enum> value);
  LogicalResult addType(Operation *op, Type type);
  LogicalResult requireVersion(Operation *op) const;
  void addDecorations(Operation *op);

  spirv::TargetEnv target;
  std::set<Capability> capabilities;
  std::set<Extension> extensions;
  DenseSet<Type> seen;
};

bool Requirements::keep(ArrayRef<Capability> alternatives) {
  for (Capability capability : alternatives)
    if (target.allows(capability) && capabilities.insert(capability).second)
      if (auto enabling = spirv::getExtensions(capability))
        keep(*enabling);
  return alternatives.empty() || target.allows(alternatives);
}

bool Requirements::keep(ArrayRef<Extension> alternatives) {
  // One that the target allows without listing it is part of its version.
  for (Extension extension : target.getAttr().getExtensions())
    if (llvm::is_contained(alternatives, extension))
      extensions.insert(extension);
  return alternatives.empty() || target.allows(alternatives);
}

template <typename Need>
LogicalResult Requirements::require(Operation *op,
                                    ArrayRef<ArrayRef<Need>> needs) {
  for (ArrayRef<Need> alternatives : needs) {
    if (keep(alternatives))
      continue;
    InFlightDiagnostic error = op->emitOpError("needs ");
    llvm::interleave(
        alternatives, [&](Need need) { error << spirv::stringifyEnum(need); },
        [&] { error << " or "; });
    return error << ", which spirv.target_env does not allow";
  }
  return success();
}

template <typename Enum>
void Requirements::keepFor(std::optional<Enum> value) {
  if (!value)
    return;
  if (auto needed = spirv::getCapabilities(*value))
    keep(*needed);
  if (auto needed = spirv::getExtensions(*value))
    keep(*needed);
}

LogicalResult Requirements::addType(Operation *op, Type type) {
  auto spirvType = dyn_cast<spirv::SPIRVType>(type);
  if (!spirvType || !seen.insert(type).second)
    return success();
  SmallVector<ArrayRef<Capability>> neededCapabilities;
  SmallVector<ArrayRef<Extension>> neededExtensions;
  spirvType.getCapabilities(neededCapabilities);
  spirvType.getExtensions(neededExtensions);
  return success(succeeded(require<Capability>(op, neededCapabilities)) &&
                 succeeded(require<Extension>(op, neededExtensions)));
}

void Requirements::addDecorations(Operation *op) {
  for (NamedAttribute attribute : op->getAttrs()) {
    keepFor(dialect::decorationNamed(attribute.getName()));
    if (auto mode = dyn_cast<spirv::FPFastMathModeAttr>(attribute.getValue()))
      for (auto bits = static_cast<uint32_t>(mode.getValue()); bits;
           bits &= bits - 1)
        if (auto needed =
                spirv::getCapabilities(spirv::FPFastMathMode(bits & -bits)))
          keep(*needed);
  }
  if (auto builtIn = op->getAttrOfType<StringAttr>("built_in"))
    keepFor(spirv::symbolizeBuiltIn(builtIn));
  if (auto linkage = op->getAttrOfType<spirv::LinkageAttributesAttr>(
          "linkage_attributes")) {
    keep(Capability::Linkage);
    keepFor(std::optional(linkage.getLinkageType().getValue()));
  }
}

LogicalResult Requirements::requireVersion(Operation *op) const {
  auto query = dyn_cast<spirv::QueryMinVersionInterface>(op);
  std::optional<spirv::Version> least =
      query ? query.getMinVersion() : std::nullopt;
  // An extension brings its ops to versions that lack them.
  auto extended = dyn_cast<spirv::QueryExtensionInterface>(op);
  if (!least || *least <= target.getVersion() || isa<spirv::ModuleOp>(op) ||
      (extended && !extended.getExtensions().empty()))
    return success();
  return op->emitOpError("needs SPIR-V ")
         << spirv::stringifyVersion(*least) << ", but spirv.target_env has "
         << spirv::stringifyVersion(target.getVersion());
}

LogicalResult Requirements::addOp(Operation *op) {
  // Nothing is known of a raw op, so it may need all there is.
  if (!op->isRegistered()) {
    keep(llvm::to_vector(target.getAttr().getCapabilities()));
    keep(llvm::to_vector(target.getAttr().getExtensions()));
  }
  if (auto query = dyn_cast<spirv::QueryCapabilityInterface>(op))
    if (failed(require<Capability>(op, query.getCapabilities())))
      return failure();
  if (auto query = dyn_cast<spirv::QueryExtensionInterface>(op))
    if (failed(require<Extension>(op, query.getExtensions())))
      return failure();
  if (failed(requireVersion(op)))
    return failure();
  addDecorations(op);

  SmallVector<Type> types(op->getResultTypes());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(types, block.getArgumentTypes());
  if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op)) {
    types.push_back(variable.getType());
    if (variable.getBinding() &&
        isa<spirv::ArrayType, spirv::RuntimeArrayType>(
            cast<spirv::PointerType>(variable.getType()).getPointeeType()))
      keep(llvm::to_vector(llvm::make_filter_range(
          target.getAttr().getCapabilities(), isForDescriptorArrays)));
  }
  if (auto constant = dyn_cast<spirv::SpecConstantOp>(op))
    types.push_back(constant.getDefaultValue().getType());
  if (auto function = dyn_cast<spirv::FuncOp>(op)) {
    llvm::append_range(types, function.getArgumentTypes());
    llvm::append_range(types, function.getResultTypes());
  }
  return success(llvm::all_of(
      types, [&](Type type) { return succeeded(addType(op, type)); }));
}

spirv::VerCapExtAttr Requirements::getTriple() const {
  return spirv::VerCapExtAttr::get(
      target.getVersion(), llvm::to_vector(capabilities),
      llvm::to_vector(extensions), target.getContext());
}

} // namespace

FailureOr<spirv::VerCapExtAttr>
deduceRequirements(spirv::ModuleOp module, spirv::TargetEnvAttr target) {
  Requirements requirements(target);
  WalkResult walk = module->walk<WalkOrder::PreOrder>(
      [&](Operation *op) { return WalkResult(requirements.addOp(op)); });
  if (walk.wasInterrupted())
    return failure();
  requirements.keep(kAlwaysKept);
  if (module.getOps<spirv::EntryPointOp>().empty() &&
      !requirements.keep(Capability::Linkage))
    return emitError(module.getLoc())
           << "no function has spirv.entry_point_abi, and a module without an "
              "entry point needs Linkage, which spirv.target_env does not "
              "allow";
  return requirements.getTriple();
}

} // namespace spvflow::input
