//===- Requirements.cpp - What a module needs of a device -----------------===//
//
// Vulkan requires support for all that a module declares. Kernels are judged by
// what they use, because MLIR's pipelines declare a long fixed list of
// capabilities, Float64 included, and the drivers accept that.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/Requirements.h"
#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Signature.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;
using spv::Op;
using spvflow::binary::Instruction;
using spvflow::runner::Feature;
using spvflow::runner::Usage;

namespace spvflow::runtime {
namespace {

const binary::EnumKind &capabilities() {
  return *binary::findEnumKind("Capability");
}

/// Whether `name` is that of the capability or extension that is declared.
bool declares(const Instruction &declaration, StringRef name) {
  if (declaration.opcode() == Op::OpExtension)
    return declaration.stringAt(1) == name;
  const binary::Enumerant *capability = capabilities().find(name);
  return capability && capability->value == declaration[1];
}

StringRef describe(Usage usage) {
  switch (usage) {
  case Usage::Any:
    return "";
  case Usage::Buffers:
    return " on buffers";
  case Usage::WorkgroupMemory:
    return " on workgroup memory";
  case Usage::Float16:
    return " for 16-bit floats";
  case Usage::Float32:
    return " for 32-bit floats";
  case Usage::Float64:
    return " for 64-bit floats";
  }
  llvm_unreachable("unknown usage");
}

class RequirementCheck {
public:
  RequirementCheck(const binary::Module &module, StringRef entry,
                   const runner::DeviceInfo &device, bool isVulkan)
      : module(module), entry(entry), device(device), isVulkan(isVulkan) {}

  std::vector<std::string> findMissing() {
    for (const Instruction &inst : module.instructions())
      readInstruction(inst);
    for (const Instruction &inst : module.instructions())
      if (isDeclaration(inst))
        checkDeclaration(inst);
    return std::move(missing);
  }

private:
  void readInstruction(const Instruction &inst) {
    if (inst.opcode() == Op::OpEntryPoint && inst.stringAt(3) == entry)
      function = inst[2];
    else if (inst.opcode() == Op::OpExecutionMode && inst[1] == function)
      readExecutionMode(inst);
    else if (inst.opcode() == Op::OpExtInstImport && isVulkan)
      checkVulkanInstructionSet(inst.stringAt(2));
    else if (inst.opcode() == Op::OpTypeFloat && inst.size() == 3)
      uses.emplace(formatv("Float{0}", inst[2]), Usage::Any);
    else if (const binary::InstructionInfo *info =
                 binary::findInstruction(inst.opcode());
             info->name.starts_with("Atomic"))
      readAtomic(inst, inst[info->hasResult ? 3 : 1]);
  }

  /// A set that is named after an extension is checked as that extension.
  void checkVulkanInstructionSet(StringRef name) {
    if (name != "GLSL.std.450" && !name.starts_with("NonSemantic.") &&
        !name.starts_with("SPV_"))
      missing.push_back(formatv("the extended instruction set {0}", name));
  }

  void readExecutionMode(const Instruction &inst) {
    using enum spv::ExecutionMode;
    auto mode = spv::ExecutionMode{inst[2]};
    if (mode == SubgroupSize && !device.subgroupSizes.empty() &&
        !llvm::is_contained(device.subgroupSizes, inst[3]))
      missing.push_back(formatv("the subgroup size {0} (it has {1})", inst[3],
                                llvm::iterator_range(device.subgroupSizes)));
    // Each of these needs the capability of the same name.
    if (llvm::is_contained({DenormPreserve, DenormFlushToZero,
                            SignedZeroInfNanPreserve, RoundingModeRTE,
                            RoundingModeRTZ},
                           mode))
      uses.emplace(binary::findEnumKind("ExecutionMode")->find(inst[2])->name,
                   inst[3] == 16   ? Usage::Float16
                   : inst[3] == 32 ? Usage::Float32
                                   : Usage::Float64);
  }

  void readAtomic(const Instruction &inst, binary::Id pointer) {
    const Instruction *pointerType = module.typeOf(pointer);
    const Instruction *type = inst.opcode() == Op::OpAtomicStore
                                  ? module.typeOf(inst[4])
                                  : module.definition(inst.type);
    if (!pointerType || !type)
      return;
    Usage usage =
        spv::StorageClass{(*pointerType)[2]} == spv::StorageClass::Workgroup
            ? Usage::WorkgroupMemory
            : Usage::Buffers;
    uint32_t width = (*type)[2];
    if (inst.opcode() == Op::OpAtomicFAddEXT)
      uses.emplace(formatv("AtomicFloat{0}AddEXT", width), usage);
    else if (inst.opcode() == Op::OpAtomicFMinEXT ||
             inst.opcode() == Op::OpAtomicFMaxEXT)
      uses.emplace(formatv("AtomicFloat{0}MinMaxEXT", width), usage);
    else if (type->opcode() == Op::OpTypeInt && width == 64)
      uses.emplace("Int64Atomics", usage);
  }

  /// True also for a feature whose uses are not tracked.
  bool isUsed(const Feature &feature) const {
    if (feature.usage != Usage::Any)
      return uses.contains({feature.name, feature.usage});
    if (!llvm::is_contained({"Float16", "Float64", "Int64Atomics"},
                            feature.name))
      return true;
    return llvm::is_contained(llvm::make_first_range(uses), feature.name);
  }

  void checkDeclaration(const Instruction &declaration) {
    llvm::SmallVector<const Feature *> features;
    for (const Feature &feature : device.features)
      if (declares(declaration, feature.name))
        features.push_back(&feature);
    std::string what = describeDeclaration(declaration);
    if (isVulkan && llvm::none_of(features, std::mem_fn(&Feature::isPresent))) {
      missing.push_back(formatv("{0} ({1})", what,
                                features.empty()
                                    ? "the Vulkan runner cannot enable it"
                                    : features.back()->apiName));
      return;
    }
    for (const Feature *feature : features)
      if (isUsed(*feature) && llvm::none_of(features, [&](const Feature *any) {
            return any->isPresent && any->usage == feature->usage;
          }))
        missing.push_back(formatv("{0}{1} ({2})", what,
                                  describe(feature->usage), feature->apiName));
  }

  const binary::Module &module;
  StringRef entry;
  const runner::DeviceInfo &device;
  bool isVulkan;
  binary::Id function = 0;
  /// The capabilities that types, atomics and execution modes call for.
  std::set<std::pair<std::string, Usage>> uses;
  std::vector<std::string> missing;
};

} // namespace

std::string describeDeclaration(const Instruction &declaration) {
  if (declaration.opcode() == Op::OpExtension)
    return ("the extension " + declaration.stringAt(1)).str();
  const binary::Enumerant *known = capabilities().find(declaration[1]);
  return "the capability " +
         (known ? known->name.str() : std::to_string(declaration[1]));
}

llvm::Error checkRequirements(const binary::Module &module, StringRef entry,
                              const runner::DeviceInfo &device, bool isVulkan) {
  if (int minor = module.version() >> 8 & 0xff; minor > device.newestMinor)
    return unsupported(formatv("the module is SPIR-V 1.{0}, but the device "
                               "takes {1}; lower the version that the module "
                               "requires",
                               minor, describeVersions(device)));
  std::vector<std::string> missing =
      RequirementCheck(module, entry, device, isVulkan).findMissing();
  if (missing.empty())
    return llvm::Error::success();
  return unsupported("the device lacks " + llvm::join(missing, " and "));
}

bool observesSubgroups(const binary::Module &module) {
  const binary::EnumKind &builtIns = *binary::findEnumKind("BuiltIn");
  return llvm::any_of(module.instructions(), [&](const Instruction &inst) {
    if (inst.opcode() == Op::OpDecorate &&
        spv::Decoration{inst[2]} == spv::Decoration::BuiltIn) {
      const binary::Enumerant *builtIn = builtIns.find(inst[3]);
      return builtIn && builtIn->name.contains("Subgroup");
    }
    StringRef name = binary::findInstruction(inst.opcode())->name;
    const Instruction *scope = module.definition(inst[3]);
    return name.starts_with("Subgroup") ||
           (name.starts_with("Group") && inst.result && scope &&
            spv::Scope{(*scope)[3]} == spv::Scope::Subgroup);
  });
}

std::vector<StringRef> deviceLibraryImports(const binary::Module &module) {
  std::set<binary::Id> called;
  for (const Instruction &inst : module.instructions())
    if (inst.opcode() == Op::OpFunctionCall)
      called.insert(inst[3]);
  std::vector<StringRef> names;
  for (const Instruction &inst : module.instructions()) {
    if (inst.opcode() != Op::OpDecorate ||
        spv::Decoration{inst[2]} != spv::Decoration::LinkageAttributes ||
        spv::LinkageType{inst.words().back()} != spv::LinkageType::Import ||
        !called.contains(inst[1]))
      continue;
    StringRef name = inst.stringAt(3);
    if (name.starts_with("__devicelib_") || name.starts_with("__imf_"))
      names.push_back(name);
  }
  return names;
}

} // namespace spvflow::runtime
