//===- ConstantOps.cpp - Constants, parameters and hints ------------------===//

#include "validate/equivalence/symbolic/Step.h"

namespace spvflow::equivalence {
namespace {

bool runNothing(Step &step) {
  step.hasResult = false;
  return true;
}

bool runConstant(Step &step) {
  Terms &terms = step.terms;
  uint64_t bits = step.name.ends_with("True")
                      ? 1
                      : step.word(0) | uint64_t{step.word(1)} << 32;
  Term value = terms.constant(step.type.width, bits);
  if (auto specId = step.declarations.decorations.find(
          step.inst.result, spv::Decoration::SpecId)) {
    // The default is part of the name, for a launch that gives no value.
    value = terms.apply("SpecId " + llvm::Twine(*specId) + " or " +
                            llvm::Twine(bits),
                        Sort(step.type.width));
    step.attempt.inputs.push_back({value, Input::SpecConstant,
                                   terms.constant(64, *specId), kFalse,
                                   step.type.kind == Type::Float});
  } else if (step.type.kind == Type::Float && step.type.width >= 16) {
    step.attempt.floats.noteConstant(value);
  }
  step.result = {{value}};
  return true;
}

bool runUndefined(Step &step) {
  step.appendUndefined(step.type, step.result);
  return true;
}

bool runNull(Step &step) {
  runUndefined(step);
  for (Cell &cell : step.result)
    cell.undefined = kFalse;
  return true;
}

/// For a parameter of the entry point.
bool runParameter(Step &step) {
  if (step.type.kind == Type::Pointer) {
    step.result =
        step.pointerTo(step.attempt.memory.rootOf(step.side, step.inst.result));
    return true;
  }
  Terms &terms = step.terms;
  std::vector<const Instruction *> all = step.declarations.parametersOf(
      step.attempt.routines[step.side]->entry.function);
  Term index = terms.constant(64, llvm::find(all, &step.inst) - all.begin());
  forEachLeaf(step.type, {}, 0, [&](const Type &leaf, uint64_t bytes) {
    Term offset = terms.constant(64, bytes);
    Term value = terms.apply("parameter", Sort(leaf.width), {index, offset});
    step.attempt.inputs.push_back(
        {value, Input::Parameter, index, offset, leaf.kind == Type::Float});
    step.result.push_back({value});
    return true;
  });
  return true;
}

bool runAssumption(Step &step) {
  Cell condition = step.cell(0);
  step.fault(step.terms.either(condition.undefined,
                               step.terms.negation(condition.bits)),
             "make a false assumption");
  return true;
}

} // namespace

llvm::ArrayRef<Semantics> constantSemantics() {
  static constexpr Semantics table[] = {
      {"Nop Line NoLine SelectionMerge LoopMerge Phi", runNothing},
      {"Constant ConstantTrue ConstantFalse SpecConstant SpecConstantTrue "
       "SpecConstantFalse",
       runConstant},
      {"Undef", runUndefined},
      {"ConstantNull", runNull},
      {"FunctionParameter", runParameter},
      {"AssumeTrueKHR", runAssumption},
  };
  return table;
}

} // namespace spvflow::equivalence
