//===- UnknownOps.cpp - SPIR-V ops that our MLIR lacks, as raw ops --------===//
//
// The dialect names an op after its instruction, and lists its SSA operands in
// the instruction's order. So this walks the instruction's operands in the
// grammar. An id is the op's next SSA operand. An enumerant, a scope or a
// literal is the op's one attribute that can be such a thing. If two attributes
// fit one operand, one fits two, or anything is left over, the op is refused.
//
//===----------------------------------------------------------------------===//

#include "input/OtherReleases.h"

#include "dialect/Decorations.h"

#include "mlir/IR/Builders.h"
#include "llvm/Config/llvm-config.h"

using namespace mlir;
using spvflow::binary::OperandClass;
using spvflow::binary::OperandSpec;
using spvflow::binary::Quantifier;
using spvflow::dialect::RawOperand;

namespace spvflow::input {
namespace {

struct Instruction {
  /// Null if the grammar has none of this name.
  const binary::InstructionInfo *info;
  std::string rawName;
  bool isExtended = false;
};

/// "spirv.KHR.Name" is OpNameKHR, and "spirv.GL.Name" is in GLSL.std.450.
Instruction findInstruction(StringRef opName) {
  StringRef name = opName.split('.').second;
  auto [prefix, rest] = name.split('.');
  if (prefix == "GL" || prefix == "CL")
    return {binary::findExtInstruction(prefix == "GL" ? binary::ExtSet::GLSL
                                                      : binary::ExtSet::OpenCL,
                                       rest),
            name.str(), /*isExtended=*/true};
  std::string coreName = (rest + prefix).str();
  return {binary::findInstruction(coreName), coreName};
}

/// Whether `name`, such as "memory_access", is the dialect's name for `kind`.
bool namesKind(StringRef name, const binary::EnumKind &kind) {
  name.consume_back("_khr");
  return kind.name.equals_insensitive(llvm::join(llvm::split(name, '_'), ""));
}

/// The value of an attribute such as `#spirv.scope<Subgroup>` as an enumerant
/// of `kind`. Only the printed form is common to the dialect's enum attributes.
std::optional<uint32_t> readEnum(Attribute attribute,
                                 const binary::EnumKind &kind) {
  // Several kinds have enumerants such as Volatile, with different values.
  StringRef attributeName = attribute.getAbstractAttribute().getName();
  if (!attributeName.consume_front("spirv.") || !namesKind(attributeName, kind))
    return std::nullopt;
  std::string text;
  llvm::raw_string_ostream(text) << attribute;
  StringRef names = StringRef(text).split('<').second.rtrim('>');
  uint32_t word = 0;
  for (StringRef name : llvm::split(names.substr(names.rfind(' ') + 1), '|')) {
    const binary::Enumerant *enumerant = kind.find(name);
    if (!enumerant)
      return std::nullopt;
    word |= enumerant->value;
  }
  return word;
}

class OperandMatcher {
public:
  explicit OperandMatcher(Operation *op);

  /// Fails, with a reason in `problem`, unless the op fits in just one way.
  bool match(ArrayRef<OperandSpec> specs);

  SmallVector<Attribute> operands;
  /// Decorations, and attributes of other dialects.
  NamedAttrList kept;
  std::string problem;

private:
  using Read = function_ref<std::optional<uint32_t>(Attribute)>;

  void matchAll(ArrayRef<OperandSpec> specs);
  bool matchOne(const OperandSpec &spec);
  bool matchId(const OperandSpec &spec);
  bool matchEnum(const OperandSpec &spec);
  struct Taken {
    StringRef name;
    uint32_t word;
  };
  std::optional<Taken> takeAttribute(Read read);
  std::optional<uint32_t> takeEnum(const OperandSpec &spec);
  void add(const RawOperand &operand) {
    operands.push_back(dialect::spellRawOperand(builder.getContext(), operand));
  }
  void refuse(const Twine &reason) {
    if (problem.empty())
      problem = reason.str();
  }

  Builder builder;
  unsigned unusedValues;
  SmallVector<NamedAttribute> unusedAttributes;
  /// The attribute that an earlier operand of each kind has taken.
  DenseMap<const binary::EnumKind *, StringRef> takenEnums;
};

OperandMatcher::OperandMatcher(Operation *op)
    : builder(op->getContext()), unusedValues(op->getNumOperands()) {
  Attribute properties = op->getPropertiesAsAttribute();
  if (auto dictionary = dyn_cast_or_null<DictionaryAttr>(properties))
    llvm::append_range(unusedAttributes, dictionary);
  else if (properties)
    refuse("its properties are not a dictionary");
  for (NamedAttribute attribute : op->getAttrs()) {
    StringRef name = attribute.getName();
    // On an op, `alignment` is the operand of a memory access.
    if (name.contains('.') ||
        (dialect::decorationNamed(name) && name != "alignment"))
      kept.push_back(attribute);
    else
      unusedAttributes.push_back(attribute);
  }
}

std::optional<OperandMatcher::Taken> OperandMatcher::takeAttribute(Read read) {
  auto fits = [&](NamedAttribute named) {
    return read(named.getValue()).has_value();
  };
  auto *end = unusedAttributes.end();
  auto *first = llvm::find_if(unusedAttributes, fits);
  if (first == end)
    return std::nullopt;
  if (auto *second = std::find_if(first + 1, end, fits); second != end)
    refuse("the same operand of the instruction could be '" +
           first->getName().getValue() + "' or '" +
           second->getName().getValue() + "'");
  Taken taken{first->getName(), read(first->getValue()).value_or(0)};
  unusedAttributes.erase(first);
  return taken;
}

std::optional<uint32_t> OperandMatcher::takeEnum(const OperandSpec &spec) {
  const binary::EnumKind &kind = spec.enumKind();
  // Of two masks, the dialect names the first after its kind: `memory_access`
  // comes before `source_memory_access`.
  StringRef earlier = takenEnums.lookup(&kind);
  if (!earlier.empty() &&
      (spec.quantifier == Quantifier::One || !namesKind(earlier, kind)))
    refuse("more than one operand of the instruction could be '" + earlier +
           "'");
  std::optional<Taken> taken = takeAttribute(
      [&](Attribute attribute) { return readEnum(attribute, kind); });
  if (!taken)
    return std::nullopt;
  takenEnums[&kind] = taken->name;
  return taken->word;
}

bool OperandMatcher::matchId(const OperandSpec &spec) {
  // The grammar's tables give these two kinds of id their enumeration.
  const binary::EnumKind &kind = spec.enumKind();
  if (kind.name == "Scope" || kind.name == "MemorySemantics")
    if (std::optional<uint32_t> word = takeEnum(spec)) {
      add({.kind = RawOperand::Kind::Constant,
           .value = builder.getI32IntegerAttr(*word),
           .type = builder.getI32Type()});
      return true;
    }
  if (unusedValues == 0)
    return false;
  --unusedValues;
  add({RawOperand::Kind::Value});
  return true;
}

bool OperandMatcher::matchEnum(const OperandSpec &spec) {
  const binary::EnumKind &kind = spec.enumKind();
  std::optional<uint32_t> word = takeEnum(spec);
  if (!word)
    return false;
  add(RawOperand::ofWord(*word));
  if (spec.operandClass == OperandClass::ValueEnum) {
    if (const binary::Enumerant *enumerant = kind.find(*word))
      matchAll(enumerant->parameters);
    return true;
  }
  for (uint32_t bits = *word; bits; bits &= bits - 1)
    if (const binary::Enumerant *enumerant = kind.find(bits & -bits))
      matchAll(enumerant->parameters);
  return true;
}

/// Returns whether the op has this operand.
bool OperandMatcher::matchOne(const OperandSpec &spec) {
  switch (spec.operandClass) {
  case OperandClass::ResultType:
  case OperandClass::Result:
    return true;
  case OperandClass::Id:
    return matchId(spec);
  case OperandClass::ValueEnum:
  case OperandClass::BitEnum:
    return matchEnum(spec);
  case OperandClass::Literal: {
    std::optional<Taken> taken =
        takeAttribute([](Attribute attribute) -> std::optional<uint32_t> {
          std::optional<RawOperand> operand =
              dialect::readRawOperand(attribute);
          if (!operand || !isa<IntegerAttr>(attribute))
            return std::nullopt;
          return operand->word;
        });
    if (taken)
      add(RawOperand::ofWord(taken->word));
    return taken.has_value();
  }
  default:
    return false;
  }
}

void OperandMatcher::matchAll(ArrayRef<OperandSpec> specs) {
  for (const OperandSpec &spec : specs) {
    bool isPresent = matchOne(spec);
    if (!isPresent && spec.quantifier == Quantifier::One)
      refuse("it lacks an operand or attribute that the instruction needs");
    // No operand can follow one that is absent.
    if (!isPresent)
      return;
    while (spec.quantifier == Quantifier::Any && isPresent)
      isPresent = matchOne(spec);
  }
}

bool OperandMatcher::match(ArrayRef<OperandSpec> specs) {
  matchAll(specs);
  if (!unusedAttributes.empty())
    refuse("the instruction has no operand for '" +
           unusedAttributes.front().getName().getValue() + "'");
  if (unusedValues)
    refuse("it has more operands than the instruction");
  return problem.empty();
}

LogicalResult convertOp(Operation *op) {
  auto refuse = [&](const Twine &reason) {
    return emitError(op->getLoc())
           << "'" << op->getName()
           << "' is not an op of MLIR " LLVM_VERSION_STRING
              ", which spvflow is built on, and "
           << reason;
  };
  auto [info, rawName, isExtended] =
      findInstruction(op->getName().getStringRef());
  if (!info)
    return refuse("the SPIR-V grammar has no instruction of that name");
  if (op->getNumRegions() || op->getNumSuccessors() ||
      (!isExtended && dialect::isNeverRaw(spv::Op(info->opcode))))
    return refuse("it affects the structure of the module or its control flow");
  // A raw op stays where it is, but a constant must be outside of functions.
  if (info->name.starts_with("Constant") ||
      info->name.starts_with("SpecConstant"))
    return refuse("it declares a constant");
  if (op->getNumResults() > (isExtended || info->hasType))
    return refuse("it has more results than the instruction");
  OperandMatcher matcher(op);
  if (!matcher.match(info->operands))
    return refuse(matcher.problem);

  OpBuilder builder(op);
  matcher.kept.set(dialect::raw::kOperands,
                   builder.getArrayAttr(matcher.operands));
  op->replaceAllUsesWith(builder.create(
      op->getLoc(), builder.getStringAttr(dialect::raw::kPrefix + rawName),
      op->getOperands(), op->getResultTypes(), matcher.kept));
  op->erase();
  return success();
}

} // namespace

LogicalResult convertUnknownOps(Operation *module) {
  WalkResult result = module->walk([&](Operation *op) -> WalkResult {
    if (op->isRegistered() || op->getDialect() != module->getDialect() ||
        dialect::isRawOp(op))
      return WalkResult::advance();
    return convertOp(op);
  });
  return failure(result.wasInterrupted());
}

} // namespace spvflow::input
