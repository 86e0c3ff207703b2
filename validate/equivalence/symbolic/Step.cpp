//===- Step.cpp - One instruction, as its handler sees it -----------------===//

#include "validate/equivalence/symbolic/Step.h"

#include "llvm/ADT/StringExtras.h"

using spv::Op;

namespace spvflow::equivalence {

Cell select(Terms &terms, Term condition, Cell ifTrue, Cell ifFalse) {
  // The bits of an undefined value may as well be those of the other one.
  if (ifTrue.undefined == kTrue)
    ifTrue.bits = ifFalse.bits;
  else if (ifFalse.undefined == kTrue)
    ifFalse.bits = ifTrue.bits;
  return {terms.select(condition, ifTrue.bits, ifFalse.bits),
          terms.select(condition, ifTrue.undefined, ifFalse.undefined)};
}

Handler findHandler(const Declarations &declarations, const Instruction &inst,
                    llvm::StringRef name) {
  static const llvm::StringMap<Handler> handlers = [] {
    llvm::StringMap<Handler> all;
    for (auto table :
         {constantSemantics(), integerSemantics(), floatSemantics(),
          compositeSemantics(), memorySemantics()})
      for (const Semantics &semantics : table)
        for (llvm::StringRef each : llvm::split(semantics.names, ' '))
          all[each] = semantics.handler;
    return all;
  }();
  if (binary::isExtInst(inst.opcode()) && !name.contains("DebugPrintf") &&
      llvm::is_contained(
          {binary::ExtSet::DebugInfo, binary::ExtSet::NonSemantic},
          declarations.module.extSet(inst[3])))
    name = "Nop";
  return handlers.lookup(name);
}

Step::Step(Executor &executor, const Instruction &inst, llvm::StringRef name)
    : attempt(executor.attempt), terms(attempt.terms), side(executor.side),
      declarations(executor.declarations), inst(inst), name(name),
      type(declarations.types[inst.type]),
      hasResult(inst.type && type.kind != Type::Void), executor(executor) {
  words = inst.from(binary::isExtInst(inst.opcode()) ? 5
                    : inst.opcode() == Op::OpSpecConstantOp
                        ? 4
                        : 1 + (inst.type != 0) + (inst.result != 0));
  if (hasResult && !type.cells && (type.kind != Type::Struct || type.size))
    giveUp("the proof cannot represent the result of this instruction");
}

Cell Step::cell(size_t index, size_t component) const {
  Value value = operand(index);
  if (value.size() == 1)
    return value.front();
  if (component < value.size())
    return value[component];
  giveUp("an operand has the wrong type");
  return {kFalse};
}

bool Step::mapComponents(
    unsigned arity, llvm::function_ref<Cell(llvm::ArrayRef<Term>)> compute) {
  auto isNumeric = [](const Type &each) {
    const Type &scalar = each.scalar();
    return scalar.isScalar() && !scalar.hasOtherEncoding;
  };
  if (!isNumeric(type))
    return false;
  for (unsigned index = 0; index < arity; ++index)
    if (!isNumeric(typeOf(index)))
      return false;
  llvm::SmallVector<Term, 4> operands(arity);
  for (uint32_t component = 0; component < type.cells; ++component) {
    Term undefined = kFalse;
    for (auto [index, bits] : llvm::enumerate(operands)) {
      Cell part = cell(index, component);
      bits = part.bits;
      undefined = terms.either(undefined, part.undefined);
    }
    if (terms.hasFailed())
      break;
    Cell computed = compute(operands);
    result.push_back({computed.bits, terms.boxIfDeep(terms.either(
                                         undefined, computed.undefined))});
  }
  return true;
}

void Step::appendUndefined(const Type &of, Cells &cells) const {
  forEachLeaf(of, {}, 0, [&](const Type &leaf, uint64_t) {
    cells.append(
        leaf.cells,
        {terms.constant(leaf.kind == Type::Pointer ? 64 : leaf.width, 0),
         kTrue});
    return !terms.hasFailed();
  });
}

bool Step::giveUp(const llvm::Twine &reason) const {
  terms.giveUp(reason);
  return true;
}

void Step::fault(Term condition, const char *description, bool isSoft) const {
  if (condition != kFalse)
    executor.segment.faults.push_back(
        {executor.path, condition, &inst, description, isSoft});
}

void Step::noteWrite(Term condition, uint32_t storage, Term address) const {
  executor.segment.writes.push_back({terms.both(executor.path, condition),
                                     storage, address, effects(), &inst});
}

Term Step::freshSymbol(Sort sort) const {
  return terms.apply("fresh " + llvm::Twine(unsigned{side}) + " " +
                         llvm::Twine(executor.currentNode) + " " +
                         llvm::Twine(executor.freshSymbols++),
                     sort);
}

Cells Step::pointerTo(Memory::Root root) const {
  return {{terms.constant(64, root.tag.encode())},
          {terms.constant(64, root.object)},
          {terms.constant(64, 0)}};
}

Value Step::declareLocal() const {
  const Program &program = executor.program;
  Register reg =
      executor.firstLocal +
      *program.frames[program.blocks[executor.current].frame].registerOf(
          inst.result);
  Value &pointer = executor.localPointers[reg];
  if (pointer.empty())
    pointer = attempt.save(pointerTo(attempt.memory.addOwn(
        side, inst.result, declarations.types.pointeeOf(type), reg)));
  return pointer;
}

Term Step::joinConvergentCall(std::string function,
                              std::vector<Term> operands) const {
  if (isGlobal()) {
    giveUp("the proof does not model this constant");
    return effects();
  }
  std::vector<uint64_t> site{side, executor.current,
                             declarations.module.indexOf(inst)};
  for (auto [index, scope] : llvm::enumerate(executor.scopes)) {
    if (!scope.dependents[executor.current])
      continue;
    Term history = terms.simplifyUnder(
        registerAt(executor.firstHistory + index).front().bits, executor.path);
    // Each iteration of an unrolled loop has instructions of its own.
    if (!scope.isLoop || attempt.strategy.loops != Strategy::Unroll ||
        executor.isCut[scope.block])
      operands.push_back(history);
    else if (std::optional<uint64_t> iteration = terms.valueOf(history))
      site.push_back(*iteration);
    else
      giveUp("invocations may reach this in different iterations");
  }
  return executor.joinCall({side, std::move(site), &inst, std::move(function),
                            executor.path, std::move(operands)});
}

} // namespace spvflow::equivalence
