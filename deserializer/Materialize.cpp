//===- Materialize.cpp - Module-level values as ops in a function ---------===//

#include "deserializer/BuildOps.h"
#include "dialect/Workarounds.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::OpRow;

namespace spvflow::deserializer {
namespace raw = dialect::raw;

/// Null unless the stock op says the same and would survive canonicalization,
/// which it does not if the op inside it folds.
Operation *OpFactory::wrapSpecOperation(const Instruction &inst, Type type) {
  llvm::SaveAndRestore deeper(specDepth, specDepth + 1);
  if (specDepth == Source::kMaxSpecRecursion)
    for (Id id : source.specOperationsBelow(
             inst, [&](Id operand) { return values.isDefined(operand); }))
      values.find(id);
  const OpRow *row = dialect::findRow(static_cast<Op>(inst[3]));
  if (!row || specDepth > 2 * Source::kMaxSpecRecursion ||
      !nameOf(*row).hasTrait<OpTrait::spirv::UsableInSpecConstantOp>())
    return nullptr;
  Operation *inner = buildStock(*row, type, inst.from(4), {});
  if (!inner)
    return nullptr;
  SmallVector<OpFoldResult> folded;
  if (!llvm::all_of(
          inner->getOperands(),
          [](Value operand) {
            return isa_and_present<spirv::ConstantOp, spirv::ReferenceOfOp,
                                   spirv::SpecConstantOperationOp>(
                operand.getDefiningOp());
          }) ||
      (!source.options.stockOnly && succeeded(inner->fold(folded)))) {
    inner->destroy();
    return nullptr;
  }
  auto wrapper =
      spirv::SpecConstantOperationOp::create(builder, source.location(), type);
  Block &body = wrapper.getBody().emplaceBlock();
  body.push_back(inner);
  body.push_back(
      spirv::YieldOp::create(builder, source.location(), inner->getResult(0)));
  return wrapper;
}

/// The ops that hold a module-level instruction whole, with no symbol.
Operation *OpFactory::stockValue(const Instruction &inst, Type type) {
  if (!source.annotationsOf(inst.result).empty())
    return nullptr;
  if (inst.opcode() == Op::OpUndef)
    return spirv::UndefOp::create(builder, source.location(), type);
  if (inst.opcode() == Op::OpSpecConstantOp)
    return wrapSpecOperation(inst, type);
  if (inst.opcode() == Op(spirv::Opcode::OpGraphConstantARM) &&
      isa<spirv::TensorArmType>(type) &&
      isa<spirv::GraphARMOp>(values.innermost()))
    return spirv::GraphConstantARMOp::create(builder, source.location(), type,
                                             inst[3]);
  if (inst.opcode() != Op(spirv::Opcode::OpConstantCompositeReplicateEXT))
    return nullptr;
  // The stock op repeats its value through any number of levels.
  constexpr unsigned kMaxLevels = 64;
  Id innermost = inst[3];
  for (unsigned level = 0; level < kMaxLevels; ++level) {
    const Instruction *inner = source.global(innermost);
    if (!inner || inner->opcode() != inst.opcode() ||
        !source.annotationsOf(innermost).empty())
      break;
    innermost = (*inner)[3];
  }
  ConstantValue part = globals.constant(innermost);
  if (!part.isStock || dialect::crashesReplicateVerifier(type))
    return nullptr;
  Operation *op = spirv::EXTConstantCompositeReplicateOp::create(
      builder, source.location(), type, part.attribute);
  if (verifies(op))
    return op;
  op->destroy();
  return nullptr;
}

Operation *OpFactory::materialize(const Instruction &inst) {
  if (!inst.type || inst.opcode() == Op::OpFunction ||
      isa<NoneType>(globals.type(inst.type)))
    return nullptr;
  Type type = globals.valueType(inst.type);
  if (Operation *op = stockValue(inst, type)) {
    if (std::optional<StringRef> name = source.findName(inst.result)) {
      op->setLoc(NameLoc::get(builder.getStringAttr(*name), op->getLoc()));
      globals.noteNamedLocation();
    }
    return op;
  }
  ConstantValue value = globals.constant(inst.result);
  if (value.isStock) {
    Operation *op = create(constantName, type, {});
    cast<spirv::ConstantOp>(op).getProperties().value = value.attribute;
    return op;
  }
  if (auto name = dyn_cast<FlatSymbolRefAttr>(value.attribute)) {
    Operation *target = globals.symbolOp(inst.result);
    if (isa_and_present<spirv::GlobalVariableOp>(target)) {
      Operation *op =
          create(nameOf(TypeID::get<spirv::AddressOfOp>()), type, {});
      cast<spirv::AddressOfOp>(op).getProperties().variable = name;
      return op;
    }
    if (isa_and_present<spirv::SpecConstantOp, spirv::SpecConstantCompositeOp>(
            target))
      return spirv::ReferenceOfOp::create(builder, source.location(), type,
                                          name);
  }
  source.needRaw("the value of this " + binary::opcodeName(inst.opcode()));
  OperationState state(source.location(), raw::kValueOp);
  state.addAttribute(raw::kValue, value.attribute);
  state.addTypes(type);
  return Operation::create(state);
}

} // namespace spvflow::deserializer
