//===- FalseAlarms.cpp - Hides legal code that spirv-val rejects ----------===//
//
// spirv-val stops at its first error, so ignoring a wrong one would leave the
// rest of the module unchecked. It gets an amended copy instead:
//
//   Capability                       What is legal         In the copy
//   VectorAnyINTEL                   any vector length     two components
//   ArbitraryPrecisionIntegersINTEL  any integer width     16, 32 or 64 bits
//   CacheControlsINTEL               a control per level   the first control
//   LongCompositesINTEL              continued composites  joined, or null
//
//===----------------------------------------------------------------------===//

#include "binary/amend/FalseAlarms.h"

#include "binary/LongComposites.h"
#include "binary/amend/Amendment.h"

#include <map>
#include <set>

using namespace llvm;
using spv::Capability;
using spv::Op;

namespace spvflow::binary {
namespace {

// Debian 12's SPIRV-Headers lacks these names.
constexpr auto kCacheControls = static_cast<Capability>(6441);
constexpr uint32_t kCacheControlLoad = 6442, kCacheControlStore = 6443;

Capabilities readCapabilities(ArrayRef<uint32_t> words) {
  Capabilities declared;
  for (size_t at = kHeaderWords;
       at + 1 < words.size() && words[at] == firstWord(Op::OpCapability, 2);
       at += 2)
    declared.insert(static_cast<Capability>(words[at + 1]));
  if (declared.contains(Capability::VectorComputeINTEL))
    declared.insert(Capability::VectorAnyINTEL);
  return declared;
}

/// Whether the grammar has this value for a load's or a store's control.
bool isKnownControl(uint32_t decoration, uint32_t control) {
  const EnumKind *controls =
      findEnumKind(decoration == kCacheControlLoad ? "LoadCacheControl"
                                                   : "StoreCacheControl");
  return controls && controls->find(control);
}

/// Keeps the first control of each target, and any that repeats a level or has
/// an unknown value.
void amendCacheControls(Amendment &amendment) {
  // For each target, member and decoration, the levels that it controls.
  std::map<std::vector<uint32_t>, std::set<uint32_t>> controlled;
  for (const Instruction &inst : amendment.module.instructions()) {
    bool isMember = inst.opcode() == Op::OpMemberDecorate;
    size_t kind = isMember ? 3 : 2;
    if ((!isMember && inst.opcode() != Op::OpDecorate) ||
        inst.size() != kind + 3 ||
        (inst[kind] != kCacheControlLoad && inst[kind] != kCacheControlStore))
      continue;
    std::set<uint32_t> &levels = controlled[inst.words().drop_back(2).vec()];
    if (levels.insert(inst[kind + 1]).second && levels.size() > 1 &&
        isKnownControl(inst[kind], inst[kind + 2]))
      amendment.wordsOf(inst).clear();
  }
}

} // namespace

Validation validateWithoutFalseAlarms(
    ArrayRef<uint32_t> words,
    function_ref<Validation(ArrayRef<uint32_t>)> validate) {
  Capabilities declared = readCapabilities(words);
  if (!declared.contains(Capability::VectorAnyINTEL) &&
      !declared.contains(Capability::ArbitraryPrecisionIntegersINTEL) &&
      !declared.contains(kCacheControls) && !declared.contains(kLongComposites))
    return validate(words);
  // spirv-val says what is wrong with a binary that does not parse.
  std::optional<Module> module = expectedToOptional(Module::parse(words));
  if (!module)
    return validate(words);

  Amendment amendment(*module, declared);
  amendCacheControls(amendment);
  if (declared.contains(kLongComposites))
    amendLongComposites(amendment);
  amendTypeSizes(amendment);
  Validation result = validate(amendment.copy.words());
  result.instruction = amendment.copy.originOf(result.instruction);
  return result.verdict != Validation::Invalid &&
                 amendment.hiddenError.verdict == Validation::Invalid
             ? amendment.hiddenError
             : result;
}

} // namespace spvflow::binary
