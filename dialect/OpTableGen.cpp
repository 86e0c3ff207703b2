//===- OpTableGen.cpp - Writes OpTable.inc at build time ------------------===//
//
// A TableGen backend over SPIRVOps.td. A newer MLIR may have ops that no row
// can describe. Each of those gets the kind Unsupported, and the build goes on.
//
//===----------------------------------------------------------------------===//

#include "mlir/TableGen/Attribute.h"
#include "mlir/TableGen/Operator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Main.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
namespace tblgen = mlir::tblgen;

/// Nothing if no slot kind fits the attribute.
static std::optional<std::string>
attributeSlot(const tblgen::Operator &op, const tblgen::NamedAttribute &named) {
  tblgen::Attribute base = named.attr.getBaseAttr();
  StringRef definition = base.getAttrDefName();
  std::string converters = "nullptr, nullptr";
  StringRef kind;
  if (base.isSubClassOf("EnumAttr") && definition.starts_with("SPIRV_")) {
    bool isId = definition == "SPIRV_ScopeAttr" ||
                definition == "SPIRV_MemorySemanticsAttr" ||
                definition == "SPIRV_KHR_CooperativeMatrixLayoutAttr";
    kind = isId ? "EnumId" : "Enum";
    converters =
        formatv("enumToWord<{0}>, enumFromWord<{0}, {1}, spirv::symbolize{2}>",
                base.getStorageType(), base.getReturnType(),
                base.getReturnType().rsplit("::").second);
  } else if (definition == "I32Attr") {
    kind = "Word";
  } else if (definition == "I32ArrayAttr") {
    kind = "Words";
  } else if (base.isTypeAttr()) {
    kind = "TypeId";
  } else {
    return std::nullopt;
  }
  return formatv(
             "{{SlotKind::{0}, {1}, offsetof({2}::Properties, {3}), {4}},\n",
             kind, named.attr.isOptional(), op.getQualCppClassName(),
             named.name, converters)
      .str();
}

/// Nothing if a row cannot describe the op.
static std::optional<std::string> slotsOf(const tblgen::Operator &op,
                                          bool takesOnlyIds) {
  if (op.getNumResults() > 1 || op.getNumVariableLengthResults() ||
      op.getNumRegions() || op.getNumSuccessors())
    return std::nullopt;
  std::string slots;
  for (int i = 0; i < op.getNumArgs(); ++i) {
    tblgen::Argument argument = op.getArg(i);
    if (auto *attribute = dyn_cast<tblgen::NamedAttribute *>(argument)) {
      std::optional<std::string> slot = attributeSlot(op, *attribute);
      if (!slot || takesOnlyIds)
        return std::nullopt;
      slots += *slot;
      continue;
    }
    auto *operand = dyn_cast<tblgen::NamedTypeConstraint *>(argument);
    if (!operand || (operand->isVariableLength() && i + 1 != op.getNumArgs()))
      return std::nullopt;
    slots += formatv("{{SlotKind::{0}, {1}, 0, nullptr, nullptr},\n",
                     operand->isVariableLength() ? "Values" : "Value",
                     operand->isOptional());
  }
  return slots;
}

/// The name under which the op's set is imported; empty for a core op.
static StringRef importNameOf(const Record &record) {
  return record.isSubClassOf("SPIRV_ExtInstOp")
             ? record.getValueAsString("extendedInstSetName")
             : "";
}

static StringRef extSetOf(StringRef importName) {
  return importName == "GLSL.std.450" ? "GLSL"
         : importName == "OpenCL.std" ? "OpenCL"
                                      : "Other";
}

/// The opcode, extSet and extNumber fields.
static std::string instructionOf(const Record &record) {
  if (StringRef importName = importNameOf(record); !importName.empty())
    return formatv("spv::Op::OpExtInst, binary::ExtSet::{0}, {1}",
                   extSetOf(importName),
                   record.getValueAsInt("extendedInstOpcode"));
  StringRef opcode = record.getValueAsBit("hasOpcode")
                         ? record.getValueAsString("spirvOpName")
                         : "OpNop";
  return formatv("spv::Op(spirv::Opcode::{0}), binary::ExtSet::Other, 0",
                 opcode);
}

/// Writes the op's slots to `out`, and returns its row.
static std::string emitOp(raw_ostream &out, const Record &record) {
  tblgen::Operator op(record);
  StringRef name = op.getCppClassName().drop_back(2);
  StringRef importName = importNameOf(record);
  bool isRegular =
      record.getValueAsBit("autogenSerialization") || name == "CopyMemory";
  // The ops do not say how the other sets encode an attribute.
  bool takesOnlyIds = !importName.empty() && extSetOf(importName) == "Other";
  std::optional<std::string> slots = "";
  if (isRegular || name == "GenericCastToPtrExplicit")
    slots = slotsOf(op, takesOnlyIds);

  std::string kind = !slots      ? "OpKind::Unsupported"
                     : isRegular ? "OpKind::Regular"
                                 : "KIND_OR_UNSUPPORTED(" + name.str() + ")";
  bool isPlain = slots && isRegular && op.getNumOperands() == op.getNumArgs() &&
                 !op.getNumVariableLengthOperands();
  bool hasSlots = slots && !slots->empty();
  if (hasSlots)
    out << "constexpr Slot kSlots" << name << "[] = {\n" << *slots << "};\n";
  return formatv("{{\"{0}\", TypeID::get<{1}>, {2}, {3}, {4}, {5}, \"{6}\"},\n",
                 op.getOperationName(), op.getQualCppClassName(), kind, isPlain,
                 instructionOf(record), hasSlots ? "kSlots" + name.str() : "{}",
                 importName);
}

static bool emitTable(raw_ostream &out, const RecordKeeper &records) {
  std::string rows;
  for (const Record *record : records.getAllDerivedDefinitions("SPIRV_Op"))
    rows += emitOp(out, *record);
  out << "constexpr OpRow kRows[] = {\n" << rows << "};\n";
  return false;
}

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  return TableGenMain(argv[0], emitTable);
}
