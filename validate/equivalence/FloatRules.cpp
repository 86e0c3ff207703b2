//===- FloatRules.cpp - What a module lets floats do ----------------------===//

#include "validate/equivalence/FloatRules.h"
#include "validate/equivalence/Interface.h"

using spv::ExecutionMode;

namespace spvflow::equivalence {
namespace {

/// The bits of FPFastMathMode. The older SPIRV-Headers lack the last two.
constexpr uint32_t kNoSpecialValues = 0x1 | 0x2 | 0x4, kAllowRecip = 0x8,
                   kFast = 0x10, kAllowContract = 0x10000,
                   kAllowReassoc = 0x20000;
constexpr auto kFPFastMathDefault = ExecutionMode{6028};

bool isArithmetic(const Declarations &declarations, const Instruction &inst) {
  if (declarations.types[inst.type].scalar().kind != Type::Float)
    return false;
  std::string spelling = declarations.nameOf(inst);
  llvm::StringRef name = spelling;
  return name.starts_with("GL.") || name.starts_with("CL.") ||
         name.contains("Times") ||
         llvm::is_contained({"FAdd", "FSub", "FMul", "FDiv", "FRem", "FMod",
                             "Dot", "OuterProduct", "FmaKHR"},
                            name);
}

uint32_t flagsOf(const Declarations &declarations, const Instruction &inst) {
  return declarations.decorations
      .find(inst.result, spv::Decoration::FPFastMathMode)
      .value_or(0);
}

} // namespace

FloatRules::FloatRules(const Routine &routine)
    : declarations(routine.declarations()) {
  isDefaultRounding = !hasMode(routine, ExecutionMode::RoundingModeRTZ) &&
                      !hasMode(routine, ExecutionMode::DenormFlushToZero);
  bool hasDefaultFlags = hasMode(routine, kFPFastMathDefault);
  if (hasDefaultFlags || hasMode(routine, ExecutionMode::ContractionOff))
    base = Latitude::None;
  else if (routine.entry.isKernel() ||
           hasMode(routine, ExecutionMode::SignedZeroInfNanPreserve))
    base = Latitude::Contraction;
  else
    base = Latitude::Fast;

  std::optional<Latitude> lowest;
  for (const Instruction *inst : routine.entry.code) {
    hasFlags |= flagsOf(declarations, *inst) != 0;
    if (!isArithmetic(declarations, *inst))
      continue;
    fused |= llvm::is_contained({"GL.Fma", "CL.fma", "CL.mad", "FmaKHR"},
                                declarations.nameOf(*inst));
    Latitude latitude = latitudeOf(*inst);
    lowest = std::min(latitude, lowest.value_or(latitude));
    most = std::max(most, latitude);
    fastMath |= hasDefaultFlags || latitude == Latitude::Fast;
    // A shader may reassociate even where it must keep the special values.
    inexact |= !routine.entry.isKernel() && latitude != Latitude::None;
  }
  least = lowest.value_or(base);
  fastMath |= hasFlags;
  inexact |= fastMath;
}

uint64_t FloatRules::rulesOf(const Instruction &inst) const {
  uint64_t flags = flagsOf(declarations, inst);
  if (!flags &&
      (!isArithmetic(declarations, inst) || latitudeOf(inst) == Latitude::Fast))
    return 0;
  return flags << 2 | (static_cast<uint64_t>(latitudeOf(inst)) + 1);
}

Latitude FloatRules::latitudeOf(const Instruction &inst) const {
  const Decorations &decorations = declarations.decorations;
  if (decorations.has(inst.result, spv::Decoration::NoContraction))
    return Latitude::None;
  std::optional<uint32_t> flags =
      decorations.find(inst.result, spv::Decoration::FPFastMathMode);
  if (!flags)
    return base;
  constexpr uint32_t kAll =
      kNoSpecialValues | kAllowRecip | kAllowContract | kAllowReassoc;
  if (*flags & kFast || (*flags & kAll) == kAll)
    return Latitude::Fast;
  return *flags & kAllowContract ? Latitude::Contraction
                                 : std::min(base, Latitude::Contraction);
}

} // namespace spvflow::equivalence
