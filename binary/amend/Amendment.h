//===- Amendment.h - The copy that spirv-val gets ---------------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_AMEND_AMENDMENT_H
#define SPVFLOW_BINARY_AMEND_AMENDMENT_H

#include "binary/EditedModule.h"
#include "binary/SpirvTools.h"

#include "llvm/ADT/SmallSet.h"

namespace spvflow::binary {

using Capabilities = llvm::SmallSet<spv::Capability, 16>;

inline bool isType(const Instruction &inst) {
  return inst.result && !inst.type &&
         findInstruction(inst.opcode())->name.starts_with("Type");
}

/// A module and its amended copy. Instructions are named by their originals.
struct Amendment {
  Amendment(const Module &module, const Capabilities &declared)
      : module(module), declared(declared), copy(module) {}

  llvm::SmallVectorImpl<uint32_t> &wordsOf(const Instruction &inst) {
    return copy.entries[module.indexOf(inst)].words;
  }
  /// Keeps only the type and the id of a value.
  void makeOpaque(const Instruction &inst) {
    bool isConstant = inst.opcode() == spv::Op::OpConstantComposite ||
                      inst.opcode() == spv::Op::OpSpecConstantComposite;
    spv::Op opcode = isConstant ? spv::Op::OpConstantNull : spv::Op::OpUndef;
    wordsOf(inst).assign({firstWord(opcode, 3), inst.type, inst.result});
  }
  /// Checks a rule that the copy no longer lets spirv-val check.
  void require(bool holds, const Instruction &inst,
               const llvm::Twine &problem) {
    if (!holds && hiddenError.verdict == Validation::Valid)
      hiddenError = {Validation::Invalid,
                     (opcodeName(inst.opcode()) + ": " + problem).str(),
                     module.indexOf(inst)};
  }
  /// Checks that `composite`, if it is a constant, can have this constituent.
  void requireConstant(const Instruction &composite, Id constituent) {
    const Instruction *inst = module.definition(constituent);
    if (!inst || composite.opcode() == spv::Op::OpCompositeConstruct)
      return;
    std::string name = opcodeName(inst->opcode());
    require(inst->opcode() == spv::Op::OpUndef ||
                name.starts_with("OpConstant") ||
                (name.starts_with("OpSpecConstant") &&
                 composite.opcode() != spv::Op::OpConstantComposite),
            composite, "a constituent is not a constant");
  }
  /// Zero if `value` has no type.
  Id typeOf(Id value) const {
    const Instruction *type = module.typeOf(value);
    return type ? type->result : 0;
  }

  const Module &module;
  const Capabilities &declared;
  EditedModule copy;
  /// The first error that `require` found.
  Validation hiddenError;
};

/// For LongCompositesINTEL.
void amendLongComposites(Amendment &amendment);
/// For VectorAnyINTEL and ArbitraryPrecisionIntegersINTEL. This one adds
/// instructions to the copy, and so must come last.
void amendTypeSizes(Amendment &amendment);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_AMEND_AMENDMENT_H
