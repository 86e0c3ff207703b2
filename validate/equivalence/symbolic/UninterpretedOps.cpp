//===- UninterpretedOps.cpp - Every other instruction ---------------------===//
//
// An instruction without a modelled meaning is an uninterpreted function. What
// it is a function of depends on its class, and one that is not known gets the
// most cautious class, so a new extension is never proved wrongly.
//
//===----------------------------------------------------------------------===//

#include "validate/equivalence/symbolic/Access.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;
using spv::Op;

namespace spvflow::equivalence {
namespace {

enum class Class : uint8_t {
  /// Depends on its operands only.
  Pure,
  /// Also depends on the effects so far, as a read of a storage image does.
  Reading,
  /// Also depends on other invocations, as a derivative or a ballot does.
  Convergent,
  /// Reads and changes shared memory, and must be kept in order.
  Effect,
  ConvergentEffect,
};

bool startsWithAny(StringRef name, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(
      prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

Class classify(StringRef name, const Instruction &inst) {
  if (startsWithAny(name, {"Atomic",
                           "Load",
                           "Store",
                           "CopyMemory",
                           "ImageWrite",
                           "MemoryBarrier",
                           "Kill",
                           "Terminate",
                           "Demote",
                           "EmitVertex",
                           "EmitStream",
                           "EndPrimitive",
                           "EndStream",
                           "CL.printf",
                           "CL.vload",
                           "CL.vstore",
                           "CL.prefetch",
                           "NonSemantic.",
                           "RayQuery",
                           "TraceRay",
                           "ExecuteCallable",
                           "ReportIntersection",
                           "IgnoreIntersection",
                           "ReadClock"}))
    return Class::Effect;
  if (startsWithAny(name,
                    {"ImageRead", "ImageSparseRead", "IsHelperInvocation"}))
    return Class::Reading;
  if (startsWithAny(name,
                    {"GroupNonUniform", "DPd", "Fwidth", "ImageQueryLod"}) ||
      name.ends_with("ImplicitLod"))
    return Class::Convergent;
  Op opcode = inst.opcode();
  if (opcode == Op::OpSpecConstantOp ||
      (opcode >= Op::OpVectorExtractDynamic && opcode <= Op::OpBitCount) ||
      startsWithAny(name,
                    {"GL.", "CL.", "Constant", "SpecConstant", "SDot", "UDot",
                     "SUDot", "FmaKHR", "Convert", "CompositeConstruct",
                     "CooperativeMatrixLength", "ImageSparse"}))
    return Class::Pure;
  return Class::ConvergentEffect;
}

/// Whether the last operand points to where a second result goes.
bool storesSecondResult(StringRef name) {
  return llvm::is_contained({"GL.Modf", "GL.Frexp", "CL.modf", "CL.frexp",
                             "CL.fract", "CL.sincos", "CL.remquo",
                             "CL.lgamma_r"},
                            name);
}

class Call {
public:
  explicit Call(Step &step)
      : step(step), terms(step.terms), memory(step.attempt.memory),
        kind(classify(step.name, step.inst)), function(step.name) {}

  void run();

private:
  bool isEffect() const {
    return kind == Class::Effect || kind == Class::ConvergentEffect;
  }
  void readOperands();
  void addId(Id id);
  void addCell(Cell cell);
  void addPointer(Value pointer);
  Term applyEffect();
  Cells resultsOf(const Type &type, const llvm::Twine &name, Term call);

  Step &step;
  Terms &terms;
  Memory &memory;
  Class kind;
  /// The name, with all that is not a value.
  std::string function;
  std::vector<Term> operands;
  /// The invocation's own storages that the instruction can reach.
  llvm::SmallVector<const Storage *> reached;
};

/// The result is taken to be defined, so it must not depend on undefined bits.
void Call::addCell(Cell cell) {
  Sort sort = terms.sortOf(cell.bits);
  operands.push_back(sort.isMemory ? cell.bits
                                   : terms.select(cell.undefined,
                                                  terms.zero(sort), cell.bits));
  operands.push_back(cell.undefined);
}

void Call::addPointer(Value pointer) {
  if (pointer.size() != Type::kPointerCells ||
      !terms[pointer[kTag].bits].isEnumerable) {
    step.giveUp("the proof cannot tell where this pointer points");
    return;
  }
  auto cases = terms.casesOf(pointer[kTag].bits);
  for (auto [condition, bits] : cases) {
    const Storage &storage =
        memory.storages[Tag::decode(*terms.valueOf(bits)).storage];
    if (!isEffect() && storage.kind != Storage::ReadOnly)
      step.giveUp("the proof does not model this use of a pointer");
    if (!storage.isOwn() && storage.kind != Storage::Output)
      continue;
    if (cases.size() > 1 || llvm::any_of(storage.leaves, [](const auto &leaf) {
          return leaf.type->kind == Type::Pointer;
        }))
      step.giveUp("the proof does not model this use of a pointer");
    // Such a variable is known by its contents, and by its place in this call.
    if (!llvm::is_contained(reached, &storage))
      reached.push_back(&storage);
    function += llvm::formatv(
        " variable {0} of type {1}",
        llvm::find(reached, &storage) - reached.begin(),
        storage.type ? step.declarations.signatureOf(storage.type->id) : 0);
    for (Cell cell : step.registerAt(storage.contents))
      addCell(cell);
    return addCell(pointer[kOffset]);
  }
  for (Cell cell : pointer)
    addCell(cell);
}

void Call::addId(Id id) {
  const Declarations &declarations = step.declarations;
  const Instruction *definition = declarations.module.definition(id);
  if (definition->opcode() == Op::OpFunction) {
    // A call of a function that has no body is known by the name it imports.
    auto linkage =
        llvm::find_if(declarations.decorations.of(id), [](const auto &each) {
          return each.kind == spv::Decoration::LinkageAttributes;
        });
    if (step.name != "FunctionCall" ||
        linkage == declarations.decorations.of(id).end())
      step.giveUp("the proof does not model this use of a function");
    else
      function +=
          " " + binary::readString(linkage->operands).value_or("").str();
    return;
  }
  if (!definition->type) {
    function += llvm::formatv(" {0}", declarations.signatureOf(id));
    return;
  }
  const Type &type = declarations.types[definition->type];
  if (type.kind == Type::Pointer) {
    function += llvm::formatv(" pointer to {0}",
                              declarations.types.pointeeOf(type).size);
    return addPointer(step.valueOf(id));
  }
  function += llvm::formatv(" {0} of {1}", type.cells, int(type.scalar().kind));
  if (type.scalar().hasOtherEncoding || type.kind == Type::Handle)
    function += llvm::formatv(" {0}", declarations.signatureOf(type.id));
  forEachLeaf(type, {}, 0, [&](const Type &leaf, uint64_t) {
    return leaf.kind != Type::Pointer ||
           !step.giveUp("the proof does not model this use of a pointer");
  });
  for (Cell cell : step.valueOf(id))
    addCell(cell);
}

void Call::readOperands() {
  using enum binary::OperandClass;
  const Instruction &inst = step.inst;
  llvm::SmallVector<binary::Operand> all;
  (void)step.declarations.module.decode(inst.words(), all);
  if (storesSecondResult(step.name))
    all.pop_back();
  for (const binary::Operand &operand : all) {
    if (inst.first + operand.offset < step.words.data())
      continue;
    if (operand.operandClass == Id)
      addId(inst[operand.offset]);
    else
      for (uint32_t word :
           inst.from(operand.offset).take_front(operand.wordCount))
        function += llvm::formatv(" #{0}", word);
  }
  function +=
      llvm::formatv(" gives {0}", step.declarations.signatureOf(inst.type));
  for (const Decoration &each : step.declarations.decorations.of(inst.result))
    if (!llvm::is_contained(
            {spv::Decoration::RelaxedPrecision, spv::Decoration::NonUniform,
             spv::Decoration::NoContraction, spv::Decoration::FPFastMathMode},
            each.kind))
      function += llvm::formatv(" !{0} {1:$[ ]}", uint32_t(each.kind),
                                llvm::iterator_range(each.operands));
}

Cells Call::resultsOf(const Type &type, const llvm::Twine &name, Term call) {
  Cells cells;
  forEachLeaf(type, {}, 0, [&](const Type &leaf, uint64_t) {
    cells.push_back({terms.apply(name + llvm::Twine(cells.size()),
                                 Sort(leaf.width), call)});
    return true;
  });
  return cells;
}

/// An effect may read any shared memory, and leaves it with unknown contents.
Term Call::applyEffect() {
  for (const Storage &storage : memory.storages)
    if (storage.kind == Storage::Shared)
      addCell(step.registerAt(storage.contents).front());
  operands.push_back(step.effects());
  Term effects = terms.apply(function, kWord, operands);
  step.registerAt(kEffects) = step.attempt.save(Cell{effects});
  auto overwrite = [&](const Storage &storage, const llvm::Twine &name) {
    Cells cells(step.registerAt(storage.contents));
    for (auto [index, cell] : llvm::enumerate(cells)) {
      Sort sort = terms.sortOf(cell.bits);
      cell = {terms.apply(name + " " + llvm::Twine(index), sort, effects),
              sort.isMemory ? terms.fill(kFalse) : kFalse};
    }
    step.registerAt(storage.contents) = step.attempt.save(cells);
  };
  // A counterexample is sought for one invocation, whose memory only it
  // changes.
  if (step.attempt.strategy.loops != Strategy::Bounded)
    for (auto [index, storage] : llvm::enumerate(memory.storages))
      if (storage.kind == Storage::Shared)
        overwrite(storage, "storage " + llvm::Twine(index));
  for (auto [index, storage] : llvm::enumerate(reached))
    overwrite(*storage, "variable " + llvm::Twine(index));
  return effects;
}

void Call::run() {
  readOperands();
  if (terms.hasFailed())
    return;
  if (kind != Class::Pure && kind != Class::Effect)
    operands.push_back(step.effects());
  if (kind == Class::Convergent || kind == Class::ConvergentEffect)
    operands = {step.joinConvergentCall(function, std::move(operands))};
  // The call's term stands for all of its results.
  Term call =
      isEffect() ? applyEffect() : terms.apply(function, kWord, operands);
  if (step.hasResult)
    step.result = resultsOf(step.type, "result ", call);
  if (step.type.scalar().kind == Type::Float)
    for (Cell &cell : step.result)
      cell.bits = markFloatRules(step, cell.bits);
  if (storesSecondResult(step.name)) {
    size_t last = step.words.size() - 1;
    const Type &type = step.declarations.types.pointeeOf(step.typeOf(last));
    store(step, type, step.operand(last),
          resultsOf(type, "second result ", call));
  }
}

} // namespace

bool isConvergent(StringRef name, const Instruction &inst) {
  Class kind = classify(name, inst);
  return kind == Class::Convergent || kind == Class::ConvergentEffect;
}

void runUninterpreted(Step &step) {
  if (!step.terms.hasFailed())
    Call(step).run();
}

} // namespace spvflow::equivalence
