//===- Requirements.cpp - The part of a target that is used ---------------===//

#include "input/Requirements.h"

#include "dialect/Raw.h"

using namespace mlir;
using spirv::Capability;
using spvflow::binary::Availability;

namespace spvflow::input {
namespace {

const binary::Enumerant *findInGrammar(Capability capability) {
  return binary::findEnumKind("Capability")
      ->find(static_cast<uint32_t>(capability));
}

StringRef nameOf(Capability capability) {
  StringRef name = spirv::stringifyCapability(capability);
  return name.empty() ? StringRef(findInGrammar(capability)->name) : name;
}

/// MLIR's tables stand in where the installed grammar is older than MLIR.
Availability availabilityOf(Capability capability) {
  if (findInGrammar(capability))
    return binary::availabilityOf("Capability",
                                  static_cast<uint32_t>(capability));
  Availability result{std::nullopt};
  for (Capability implied : spirv::getDirectImpliedCapabilities(capability))
    result.capabilities.push_back(static_cast<uint32_t>(implied));
  if (auto extensions = spirv::getExtensions(capability))
    for (spirv::Extension extension : *extensions)
      result.extensions.push_back(spirv::stringifyExtension(extension));
  return result;
}

bool implies(Capability capability, Capability other) {
  return capability == other ||
         llvm::any_of(availabilityOf(capability).capabilities,
                      [&](uint32_t implied) {
                        return implies(static_cast<Capability>(implied), other);
                      });
}

/// The N of the version 1.N that an extension's own text asks for.
unsigned minorVersionFor(StringRef extension) {
  if (extension == "SPV_KHR_vulkan_memory_model")
    return 3;
  return llvm::is_contained({"SPV_EXT_mesh_shader",
                             "SPV_KHR_workgroup_memory_explicit_layout",
                             "SPV_NV_shader_invocation_reorder"},
                            extension)
             ? 4
             : 0;
}

} // namespace

Requirements::Requirements(spirv::ModuleOp module, spirv::TargetEnvAttr target,
                           bool choosesMemoryModel)
    : current(module), module(module), target(target),
      choosesMemoryModel(choosesMemoryModel) {
  for (Capability capability : target.getCapabilities())
    allow(capability);
  for (spirv::Extension extension : target.getExtensions())
    allowedExtensions.insert(spirv::stringifyExtension(extension));
  // The module declares these itself, as no target can name them.
  if (auto list = module->getAttrOfType<ArrayAttr>(dialect::raw::kExtensions))
    for (Attribute spelling : list)
      if (auto name = dyn_cast<StringAttr>(spelling))
        allowedExtensions.insert(name);
  if (auto list = module->getAttrOfType<ArrayAttr>(dialect::raw::kCapabilities))
    for (Attribute spelling : list)
      if (auto number = dialect::readEnumerant("Capability", spelling)) {
        allow(static_cast<Capability>(*number));
        keepIfAllowed(static_cast<Capability>(*number));
      }
}

InFlightDiagnostic Requirements::error() {
  if (std::exchange(hasFailed, true))
    return {};
  return current->emitOpError("needs ");
}

void Requirements::allow(Capability capability) {
  if (allowed.insert(capability).second)
    for (uint32_t implied : availabilityOf(capability).capabilities)
      allow(static_cast<Capability>(implied));
}

bool Requirements::allowsExtension(StringRef name) const {
  return allowedExtensions.contains(name) &&
         minorVersionFor(name) <= static_cast<unsigned>(target.getVersion());
}

/// Whether the target's version or one of its extensions has the thing.
bool Requirements::isEnabled(const Availability &availability) const {
  auto version = static_cast<unsigned>(target.getVersion());
  if (availability.minorVersion ? *availability.minorVersion <= version
                                : availability.extensions.empty())
    return true;
  return llvm::any_of(availability.extensions,
                      [&](StringRef name) { return allowsExtension(name); });
}

void Requirements::refuseDisabled(const Availability &availability) {
  SmallVector<std::string> ways;
  if (availability.minorVersion)
    ways.push_back("SPIR-V v1." + std::to_string(*availability.minorVersion));
  for (StringRef name : availability.extensions) {
    ways.push_back(name.str());
    if (allowedExtensions.contains(name))
      ways.back() += " with SPIR-V v1." + std::to_string(minorVersionFor(name));
  }
  error() << llvm::join(ways, " or ")
          << ", which spirv.target_env does not allow";
}

bool Requirements::suitsModels(Capability capability) const {
  spirv::MemoryModel model = spirv::ModuleOp(module).getMemoryModel();
  if (capability == Capability::VulkanMemoryModel ||
      capability == Capability::VulkanMemoryModelDeviceScope)
    return model == spirv::MemoryModel::Vulkan;
  if (capability == Capability::PhysicalStorageBufferAddresses)
    return spirv::ModuleOp(module).getAddressingModel() ==
           spirv::AddressingModel::PhysicalStorageBuffer64;
  if (model == spirv::MemoryModel::OpenCL)
    return !implies(capability, Capability::Shader);
  return !implies(capability, Capability::Kernel) &&
         !implies(capability, Capability::Addresses);
}

void Requirements::keepExtensions(ArrayRef<StringRef> names) {
  for (StringRef name : names)
    if (auto known = spirv::symbolizeExtension(name);
        known && allowsExtension(name))
      keptExtensions.insert(*known);
}

bool Requirements::keepIfAllowed(Capability capability) {
  if (!allowed.contains(capability))
    return false;
  Availability availability = availabilityOf(capability);
  if (!isEnabled(availability))
    return false;
  kept.insert(capability);
  keepExtensions(availability.extensions);
  return true;
}

bool Requirements::keep(ArrayRef<Capability> alternatives) {
  bool found = false;
  for (Capability capability : alternatives)
    found |= kept.contains(capability) ||
             (allowed.contains(capability) && suitsModels(capability) &&
              keepIfAllowed(capability));
  return found;
}

void Requirements::require(ArrayRef<Capability> alternatives) {
  if (alternatives.empty() || keep(alternatives))
    return;
  const auto *found = llvm::find_if(
      alternatives, [&](Capability each) { return allowed.contains(each); });
  if (found == alternatives.end()) {
    error() << llvm::join(llvm::map_range(alternatives, nameOf), " or ")
            << ", which spirv.target_env does not allow";
    return;
  }
  // The capability is allowed, but it is unusual for the module's models, or
  // the target lacks its extension.
  if (*found == Capability::VulkanMemoryModel && !suitsModels(*found)) {
    if (choosesMemoryModel &&
        module.getMemoryModel() == spirv::MemoryModel::GLSL450)
      module.setMemoryModel(spirv::MemoryModel::Vulkan);
    else
      error() << "the Vulkan memory model, but the module has "
              << spirv::stringifyMemoryModel(module.getMemoryModel());
  }
  if (!keepIfAllowed(*found))
    refuseDisabled(availabilityOf(*found));
}

void Requirements::requireFirst(ArrayRef<Capability> alternatives) {
  if (llvm::none_of(alternatives, [&](Capability each) { return keep(each); }))
    require(alternatives.front());
}

void Requirements::require(const Availability &availability) {
  SmallVector<Capability> alternatives;
  for (uint32_t number : availability.capabilities)
    alternatives.push_back(static_cast<Capability>(number));
  require(alternatives);
  if (std::optional<unsigned> last = availability.lastMinorVersion;
      last && *last < static_cast<unsigned>(target.getVersion()))
    error() << "SPIR-V v1." << *last << " or earlier, but spirv.target_env has "
            << spirv::stringifyVersion(target.getVersion());
  keepExtensions(availability.extensions);
  // The grammar often names an extension only at the capability that it adds.
  bool hasExtendedCapability = llvm::any_of(alternatives, [&](Capability each) {
    return kept.contains(each) &&
           llvm::any_of(availabilityOf(each).extensions,
                        [&](StringRef name) { return allowsExtension(name); });
  });
  if (!hasExtendedCapability && !isEnabled(availability))
    refuseDisabled(availability);
}

void Requirements::use(StringRef kind, uint32_t number) {
  if (used.insert({kind, number}).second)
    require(binary::availabilityOf(kind, number));
}

void Requirements::useMask(StringRef kind, uint32_t mask) {
  for (; mask; mask &= mask - 1)
    use(kind, mask & -mask);
}

spirv::VerCapExtAttr Requirements::getTriple() const {
  SmallVector<Capability> capabilities;
  for (Capability capability : kept)
    if (spirv::symbolizeCapability(static_cast<uint32_t>(capability)))
      capabilities.push_back(capability);
  return spirv::VerCapExtAttr::get(target.getVersion(), capabilities,
                                   llvm::to_vector(keptExtensions),
                                   target.getContext());
}

} // namespace spvflow::input
