//===- OpTableGen.cpp - Writes OpTable.inc at build time ------------------===//
//
// A TableGen backend over SPIRVOps.td. An argument that fits no slot kind fails
// here, and an irregular op without an OpKind fails when the table is compiled.
//
//===----------------------------------------------------------------------===//

#include "mlir/TableGen/Attribute.h"
#include "mlir/TableGen/Operator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Main.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;
namespace tblgen = mlir::tblgen;

static std::string attributeSlot(const tblgen::Operator &op,
                                 const tblgen::NamedAttribute &named) {
  tblgen::Attribute base = named.attr.getBaseAttr();
  StringRef definition = base.getAttrDefName();
  std::string converters = "nullptr, nullptr";
  StringRef kind;
  if (base.isSubClassOf("EnumAttr")) {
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
    PrintFatalError(op.getLoc(), "no slot kind fits attribute " + named.name);
  }
  return formatv(
      "{{SlotKind::{0}, {1}, offsetof({2}::Properties, {3}), {4}},\n", kind,
      named.attr.isOptional(), op.getQualCppClassName(), named.name,
      converters);
}

static std::string slotsOf(const tblgen::Operator &op) {
  std::string slots;
  for (int i = 0; i < op.getNumArgs(); ++i) {
    tblgen::Argument argument = op.getArg(i);
    if (auto *attribute = dyn_cast<tblgen::NamedAttribute *>(argument)) {
      slots += attributeSlot(op, *attribute);
      continue;
    }
    auto *operand = dyn_cast<tblgen::NamedTypeConstraint *>(argument);
    if (!operand || (operand->isVariableLength() && i + 1 != op.getNumArgs()))
      PrintFatalError(op.getLoc(), "no slot kind fits argument " + Twine(i));
    slots += formatv("{{SlotKind::{0}, {1}, 0, nullptr, nullptr},\n",
                     operand->isVariableLength() ? "Values" : "Value",
                     operand->isOptional());
  }
  return slots;
}

/// The opcode, extSet and extNumber fields.
static std::string instructionOf(const Record &record) {
  if (record.isSubClassOf("SPIRV_ExtInstOp")) {
    StringRef set = record.getValueAsString("extendedInstSetName");
    if (set != "GLSL.std.450" && set != "OpenCL.std")
      PrintFatalError(record.getLoc(), "unknown instruction set " + set);
    return formatv("spv::Op::OpExtInst, binary::ExtSet::{0}, {1}",
                   set == "OpenCL.std" ? "OpenCL" : "GLSL",
                   record.getValueAsInt("extendedInstOpcode"));
  }
  StringRef opcode = record.getValueAsBit("hasOpcode")
                         ? record.getValueAsString("spirvOpName")
                         : "OpNop";
  return formatv("spv::Op(spirv::Opcode::{0}), binary::ExtSet::Other, 0",
                 opcode);
}

static bool emitTable(raw_ostream &out, const RecordKeeper &records) {
  std::string rows;
  for (const Record *record : records.getAllDerivedDefinitions("SPIRV_Op")) {
    tblgen::Operator op(record);
    StringRef name = op.getCppClassName().drop_back(2);
    bool regular =
        record->getValueAsBit("autogenSerialization") || name == "CopyMemory";
    std::string slots =
        regular || name == "GenericCastToPtrExplicit" ? slotsOf(op) : "";
    bool isPlain = regular && op.getNumOperands() == op.getNumArgs() &&
                   !op.getNumVariableLengthOperands();
    if (!slots.empty())
      out << "constexpr Slot kSlots" << name << "[] = {\n" << slots << "};\n";
    rows +=
        formatv("{{\"{0}\", TypeID::get<{1}>, OpKind::{2}, {3}, {4}, {5}},\n",
                op.getOperationName(), op.getQualCppClassName(),
                regular ? "Regular" : name, isPlain, instructionOf(*record),
                slots.empty() ? "{}" : "kSlots" + name.str());
  }
  out << "constexpr OpRow kRows[] = {\n" << rows << "};\n";
  return false;
}

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  return TableGenMain(argv[0], emitTable);
}
