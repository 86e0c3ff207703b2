//===- Consistency.cpp - What MLIR's verifier lets through ----------------===//

#include "dialect/Consistency.h"

#include "dialect/OpTable.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace spvflow::dialect {
namespace {
using Lookup = function_ref<Operation *(StringAttr)>;

/// Whether both have the same shape, and scalars that are equal or else
/// integers of one width, which `integersAgree` then judges.
bool agree(Type a, Type b, function_ref<bool(Type, Type)> integersAgree) {
  auto vectorA = dyn_cast<VectorType>(a), vectorB = dyn_cast<VectorType>(b);
  if (vectorA && vectorB && vectorA.getShape() == vectorB.getShape())
    return agree(vectorA.getElementType(), vectorB.getElementType(),
                 integersAgree);
  return a == b || (a.isInteger() && b.isInteger(a.getIntOrFloatBitWidth()) &&
                    integersAgree(a, b));
}

/// `iN` and `uiN` are one type in SPIR-V.
bool isSameType(Type a, Type b) {
  return agree(a, b, [](Type x, Type y) {
    return x.isSignedInteger() == y.isSignedInteger();
  });
}

LogicalResult requireType(Operation *op, const Twine &what, Type actual,
                          Type expected) {
  if (isSameType(actual, expected))
    return success();
  return op->emitOpError() << "has " << what << " of type " << actual
                           << ", but needs one of type " << expected;
}

LogicalResult checkYield(Operation *terminator) {
  Operation *parent = terminator->getParentOp();
  if (terminator->getNumOperands() + parent->getNumResults() == 0 ||
      llvm::equal(terminator->getOperandTypes(), parent->getResultTypes(),
                  isSameType))
    return success();
  InFlightDiagnostic error = terminator->emitOpError("yields (")
                             << terminator->getOperandTypes() << "), but '"
                             << parent->getName() << "' has the results ("
                             << parent->getResultTypes() << ")";
  error.attachNote(parent->getLoc()) << "the results are declared here";
  return error;
}

LogicalResult checkUnsignedResult(Operation *op) {
  Type type = op->getResult(0).getType();
  if (auto pair = dyn_cast<spirv::StructType>(type))
    type = pair.getElementType(0);
  if (!getElementTypeOrSelf(type).isSignedInteger())
    return success();
  // A Kernel's integers are all written as unsigned.
  auto module = op->getParentOfType<spirv::ModuleOp>();
  if (!module || module.getMemoryModel() == spirv::MemoryModel::OpenCL)
    return success();
  return op->emitOpError("needs an unsigned or signless result, not ") << type;
}

Type pointeeOf(Type pointer) {
  return cast<spirv::PointerType>(pointer).getPointeeType();
}

LogicalResult checkInitializer(spirv::GlobalVariableOp variable,
                               Lookup lookup) {
  FlatSymbolRefAttr name = variable.getInitializerAttr();
  if (!name)
    return success();
  if (variable->hasAttr(raw::kInitializer))
    return variable.emitOpError("has both 'initializer' and '")
           << raw::kInitializer << "'";
  Operation *value = lookup(name.getAttr());
  Type type;
  if (auto scalar = dyn_cast_or_null<spirv::SpecConstantOp>(value))
    type = scalar.getDefaultValue().getType();
  else if (auto stated =
               value ? value->getAttrOfType<TypeAttr>(raw::kType) : nullptr)
    type = stated.getValue();
  return type ? requireType(variable, "an initializer", type,
                            pointeeOf(variable.getType()))
              : success();
}

LogicalResult checkEntryPoint(spirv::EntryPointOp entry, Lookup lookup) {
  auto function =
      dyn_cast_or_null<spirv::FuncOp>(lookup(entry.getFnAttr().getAttr()));
  const char *problem = nullptr;
  if (!function || function.isExternal())
    problem = "is not a function with a body";
  else if (function.getNumResults())
    problem = "returns a value";
  else if (function.getNumArguments() &&
           entry.getExecutionModel() != spirv::ExecutionModel::Kernel)
    problem = "has parameters, which only a Kernel's entry point may";
  if (!problem)
    return success();
  return entry.emitOpError("names ")
         << entry.getFnAttr() << ", but that " << problem;
}

} // namespace

LogicalResult checkTypes(Operation *op) {
  if (isa<spirv::MergeOp, spirv::YieldOp>(op))
    return checkYield(op);
  if (auto variable = dyn_cast<spirv::VariableOp>(op);
      variable && variable.getInitializer())
    return requireType(op, "an initializer",
                       variable.getInitializer().getType(),
                       pointeeOf(variable.getType()));
  if (isa<spirv::GLFClampOp, spirv::GLSClampOp, spirv::GLUClampOp,
          spirv::GLFmaOp>(op))
    for (Type operand : op->getOperandTypes())
      // These take integers of either signedness.
      if (Type result = op->getResult(0).getType();
          !agree(operand, result, [](Type, Type) { return true; }))
        return requireType(op, "an operand", operand, result);
  if (isa<spirv::GLCrossOp>(op))
    if (auto vector = dyn_cast<VectorType>(op->getResult(0).getType());
        !vector || vector.getNumElements() != 3)
      return op->emitOpError("needs vectors of three components");
  const OpRow *row = findRow(op);
  if (row && hasUnsignedResult(row->opcode))
    return checkUnsignedResult(op);
  if (row && isGroupArithmetic(row->opcode))
    return requireType(op, "a value", op->getOperand(0).getType(),
                       op->getResult(0).getType());
  return success();
}

LogicalResult checkReferences(spirv::ModuleOp module, Lookup lookup) {
  std::optional<DenseSet<StringRef>> entries;
  for (Operation &op : *module.getBody()) {
    if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op)) {
      if (failed(checkInitializer(variable, lookup)))
        return failure();
    } else if (auto entry = dyn_cast<spirv::EntryPointOp>(op)) {
      if (failed(checkEntryPoint(entry, lookup)))
        return failure();
    } else if (auto defined = dyn_cast<spirv::FuncOp>(op)) {
      if (auto linkage = defined.getLinkageAttributesAttr();
          linkage && !defined.isExternal() &&
          linkage.getLinkageType().getValue() == spirv::LinkageType::Import)
        return emitError(op.getLoc(),
                         "a function with Import linkage cannot have a body");
    } else if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op)) {
      if (!entries)
        entries = entryFunctionsOf(module);
      // The entry point may be yet to be derived.
      Operation *function = lookup(mode.getFnAttr().getAttr());
      if (!entries->contains(mode.getFn()) &&
          !(function && function->hasAttr("spirv.entry_point_abi")))
        return mode.emitOpError("names ")
               << mode.getFnAttr() << ", but that is not an entry point";
    }
  }
  return success();
}

LogicalResult checkConsistency(Operation *root) {
  auto check = [](Operation *op) -> WalkResult {
    auto module = dyn_cast<spirv::ModuleOp>(op);
    if (!module)
      return checkTypes(op);
    SymbolTable symbols(module);
    return checkReferences(
        module, [&](StringAttr name) { return symbols.lookup(name); });
  };
  return failure(root->walk(check).wasInterrupted());
}

std::optional<RawOperand> rawOperandAt(Operation *op, size_t index) {
  auto list = op->getAttrOfType<ArrayAttr>(raw::kOperands);
  return list && index < list.size() ? readRawOperand(list[index])
                                     : std::nullopt;
}

DenseSet<StringRef> entryFunctionsOf(spirv::ModuleOp module) {
  DenseSet<StringRef> names;
  for (Operation &op : *module.getBody()) {
    if (auto entry = dyn_cast<spirv::EntryPointOp>(op))
      names.insert(entry.getFn());
    else if (op.getName().getStringRef() == "spirv.raw.EntryPoint")
      if (std::optional<RawOperand> function = rawOperandAt(&op, 1))
        names.insert(function->text);
  }
  return names;
}

} // namespace spvflow::dialect
