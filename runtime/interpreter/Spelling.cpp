//===- Spelling.cpp - One view of stock ops and raw ones ------------------===//

#include "runtime/interpreter/Spelling.h"

#include "dialect/Diagnostics.h"

using llvm::dyn_cast;
using mlir::Operation;
using spvflow::dialect::RawOperand;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {

std::string instructionName(mlir::OperationName operationName) {
  llvm::StringRef name = operationName.getStringRef();
  if (!name.consume_front(dialect::raw::kPrefix) &&
      !name.consume_front("spirv."))
    return {};
  auto [vendor, rest] = name.split('.');
  if (vendor == "KHR" || vendor == "EXT" || vendor == "INTEL")
    return (rest + vendor).str();
  return name.str();
}

bool isRaw(Operation *op, llvm::StringRef name) {
  llvm::StringRef actual = op->getName().getStringRef();
  return actual.consume_front(dialect::raw::kPrefix) && actual == name;
}

std::optional<Operands> operandsOf(Operation *op) {
  Operands operands;
  if (dialect::isRawOp(op) && op->hasAttr(dialect::raw::kOperands)) {
    if (failed(dialect::readRawOperands(
            op, op->getAttr(dialect::raw::kOperands), operands)) ||
        op->getNumOperands() !=
            llvm::count_if(operands, [](RawOperand operand) {
              return operand.kind == RawOperand::Kind::Value;
            }))
      return std::nullopt;
    return operands;
  }
  operands.assign(op->getNumOperands(), {RawOperand::Kind::Value});
  return operands;
}

std::optional<uint32_t> findDecoration(Operation *op, spv::Decoration kind) {
  dialect::Decorations all;
  if (failed(dialect::readDecorations(op, all)))
    return std::nullopt;
  for (const dialect::Decoration &decoration : all)
    if (decoration.kind == kind)
      return decoration.operands.empty() ? 0 : decoration.operands[0].word;
  return std::nullopt;
}

bool isByValue(spirv::FuncOp function, unsigned parameter) {
  dialect::Decorations decorations;
  return succeeded(dialect::readParameterDecorations(function, parameter,
                                                     decorations)) &&
         llvm::any_of(decorations, [](const dialect::Decoration &each) {
           return each.kind == spv::Decoration::FuncParamAttr &&
                  !each.operands.empty() &&
                  each.operands[0].word ==
                      static_cast<uint32_t>(
                          spv::FunctionParameterAttribute::ByVal);
         });
}

bool isDebugPrintf(Operation *op) {
  if (!isRaw(op, "ExtInst"))
    return false;
  std::optional<Operands> operands = operandsOf(op);
  return operands && !operands->empty() &&
         operands->front().text == "NonSemantic.DebugPrintf";
}

mlir::Type typeOfSymbol(Operation *op) {
  if (auto constant = dyn_cast<spirv::SpecConstantOp>(op))
    return constant.getDefaultValue().getType();
  // Stock ops have this attribute under the same name.
  auto type = op->getAttrOfType<mlir::TypeAttr>(dialect::raw::kType);
  return type ? type.getValue() : mlir::Type();
}

bool isGlobalVariable(Operation *op) {
  return op && (llvm::isa<spirv::GlobalVariableOp>(op) ||
                isRaw(op, "Variable") || isRaw(op, "UntypedVariableKHR"));
}

mlir::Attribute valueOf(mlir::MLIRContext *context, const RawOperand &operand) {
  if (operand.kind == RawOperand::Kind::Symbol)
    return mlir::FlatSymbolRefAttr::get(context, operand.text);
  return operand.kind == RawOperand::Kind::Constant ? operand.value : nullptr;
}

mlir::Attribute initializerOf(Operation *variable) {
  if (auto stock = dyn_cast<spirv::GlobalVariableOp>(variable))
    return stock.getInitializerAttr()
               ? stock.getInitializerAttr()
               : variable->getAttr(dialect::raw::kInitializer);
  std::optional<Operands> operands = operandsOf(variable);
  size_t index = isRaw(variable, "UntypedVariableKHR") ? 2 : 1;
  return operands && operands->size() > index
             ? valueOf(variable->getContext(), (*operands)[index])
             : nullptr;
}

runtime::Position positionOf(Operation *op) {
  Place place = dialect::placeOf(op->getLoc(), "");
  if (auto name = dyn_cast<mlir::NameLoc>(op->getLoc());
      name && place.file.empty())
    return {name.getName().str()};
  return {place.file, place.line, place.column, place.word};
}

std::string formatLocation(Operation *op) {
  return runtime::formatPosition(positionOf(op));
}

} // namespace spvflow::interpreter
