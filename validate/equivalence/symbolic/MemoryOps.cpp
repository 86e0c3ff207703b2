//===- MemoryOps.cpp - Variables and pointers -----------------------------===//

#include "validate/equivalence/symbolic/Access.h"

#include "llvm/ADT/Sequence.h"

namespace spvflow::equivalence {
namespace {

/// A promoted variable that needs more choices for an index becomes a memory.
constexpr uint64_t kMaxIndexChoices = 64;
constexpr uint64_t kMaxCopiedGranules = 4096;

const Type &pointeeOf(const Step &step, size_t operand) {
  return step.declarations.types.pointeeOf(step.typeOf(operand));
}

/// A buffer reference has no variable whose qualifiers could be compared. So
/// each access to a member that is Volatile or Coherent is kept as it is.
bool isOrderedMember(const Step &step, size_t pointer, const Type &block,
                     uint32_t member) {
  const Decorations &decorations = step.declarations.decorations;
  return step.typeOf(pointer).storage ==
             spv::StorageClass::PhysicalStorageBuffer &&
         (decorations.find(block.id, spv::Decoration::Volatile, member) ||
          decorations.find(block.id, spv::Decoration::Coherent, member));
}

/// Whether an access is neither volatile nor ordered by the memory model. One
/// that is becomes an effect.
bool isPlain(const Step &step, size_t pointer, size_t maskOperand) {
  using enum spv::MemoryAccessMask;
  constexpr uint32_t kOrdering =
      uint32_t(Volatile) | uint32_t(MakePointerAvailable) |
      uint32_t(MakePointerVisible) | uint32_t(NonPrivatePointer);
  const Type &pointee = pointeeOf(step, pointer);
  for (uint32_t member = 0; member < pointee.members.size(); ++member)
    if (isOrderedMember(step, pointer, pointee, member))
      return false;
  return !(step.word(maskOperand) & kOrdering) &&
         llvm::none_of(
             step.terms.casesOf(step.cell(pointer, kTag).bits), [&](auto each) {
               return Tag::decode(step.terms.valueOf(each.second).value_or(0))
                   .isVolatile;
             });
}

bool runVariable(Step &step) {
  Memory &memory = step.attempt.memory;
  auto storageClass = spv::StorageClass{step.word(0)};
  if (storageClass == spv::StorageClass::Function && !step.isGlobal()) {
    step.result.assign(step.declareLocal());
    step.hasResult = false;
  } else {
    step.result = step.pointerTo(memory.rootOf(step.side, step.inst.result));
  }
  const Storage &storage = memory.storages[tagOf(step, step.result)->storage];
  if (storage.kind == Storage::Nothing)
    return step.giveUp("the proof does not model this variable");
  if (storage.isOwn())
    clearVariable(step, storage);
  // Any other initializer is part of the variable's identity.
  if (step.word(1) &&
      (storage.isOwn() || storageClass == spv::StorageClass::Output))
    store(step, step.declarations.types.pointeeOf(step.type), step.result,
          step.operand(1));
  return true;
}

bool runLoad(Step &step) {
  if (!isPlain(step, 0, 1)) {
    std::optional<Tag> tag = tagOf(step, step.operand(0));
    if (!tag ||
        step.attempt.memory.storages[tag->storage].kind != Storage::ReadOnly)
      return false;
    // An input such as HelperInvocation may change at each effect.
    for (Cell cell : load(step, step.type, step.operand(0)))
      step.result.push_back(
          {step.terms.apply("volatile", step.terms.sortOf(cell.bits),
                            {cell.bits, step.effects()})});
    return true;
  }
  step.result = load(step, step.type, step.operand(0));
  if (step.type.kind == Type::Handle && !step.terms.hasFailed() &&
      step.declarations.decorations.has(step.inst.result,
                                        spv::Decoration::NonUniform) &&
      step.typeOf(0).storage == spv::StorageClass::UniformConstant)
    step.result[0].bits =
        step.terms.apply("NonUniform", kWord, step.result[0].bits);
  return true;
}

bool runStore(Step &step) {
  if (!isPlain(step, 0, 2))
    return false;
  store(step, step.typeOf(1), step.operand(0), step.operand(1));
  return true;
}

/// The second of two masks follows the first one's alignment.
bool isPlainCopy(const Step &step, size_t firstMask) {
  bool isAligned =
      step.word(firstMask) & uint32_t(spv::MemoryAccessMask::Aligned);
  return isPlain(step, 0, firstMask) &&
         isPlain(step, 1, firstMask + 1 + isAligned);
}

bool runCopy(Step &step) {
  if (!isPlainCopy(step, 2))
    return false;
  store(step, pointeeOf(step, 0), step.operand(0),
        load(step, pointeeOf(step, 1), step.operand(1)));
  return true;
}

Cells advance(const Step &step, Value pointer, Term count, uint64_t bytesEach) {
  Cells result(pointer);
  if (result.size() == Type::kPointerCells)
    result[kOffset].bits =
        step.terms.add(result[kOffset].bits,
                       step.terms.scale(count, granulesOf(step, bytesEach)));
  return result;
}

Type arrayOf(const Type &element, uint32_t count) {
  return {.kind = Type::Array,
          .count = count,
          .element = &element,
          .cells = count * element.cells,
          .size = count * element.size,
          .stride = element.size};
}

bool runSizedCopy(Step &step) {
  std::optional<uint64_t> bytes = step.terms.valueOf(step.cell(2).bits);
  unsigned granule = step.attempt.choices.granule;
  if (!isPlainCopy(step, 3) || !bytes ||
      *bytes > kMaxCopiedGranules * granule || step.cell(2).undefined != kFalse)
    return false;
  const Type unit{
      .kind = Type::Int, .width = 8 * granule, .cells = 1, .size = granule};
  Type all = arrayOf(unit, granulesOf(step, *bytes));
  store(step, all, step.operand(0), load(step, all, step.operand(1)));
  return true;
}

/// vloadn and vstoren take an offset in vectors, and then a pointer.
bool runVectorAccess(Step &step) {
  size_t first = step.hasResult ? 0 : 1;
  const Type &vector = step.hasResult ? step.type : step.typeOf(0);
  if (!isPlain(step, first + 1, step.words.size()))
    return false;
  Type all = arrayOf(vector.scalar(), vector.cells);
  Cell offset = step.cell(first);
  Cells pointer = advance(step, step.operand(first + 1),
                          step.terms.resize(offset.bits, 64, true), all.size);
  step.fault(offset.undefined, "use an undefined pointer");
  if (step.hasResult)
    step.result = load(step, all, pointer);
  else
    store(step, all, pointer, step.operand(0));
  return true;
}

/// Follows the indices of an access chain.
class Chain {
public:
  explicit Chain(Step &step)
      : step(step), terms(step.terms), type(&pointeeOf(step, 0)),
        tag(step.cell(0, kTag).bits), object(step.cell(0, kObject).bits),
        offset(step.cell(0, kOffset)) {}

  void addElement(Cell index) {
    uint64_t declared = step.typeOf(0).stride;
    offset.undefined = terms.either(offset.undefined, index.undefined);
    advanceBy(index.bits, declared ? declared : type->size, /*count=*/0);
  }
  void addIndex(Cell index);
  Cells finish() const { return {{tag}, {object}, offset}; }

private:
  void addMember(Term index);
  void checkIndex(Term index);
  void chooseBuffer(Term index);
  void advanceBy(Term index, uint64_t stride, uint32_t count);

  Step &step;
  Terms &terms;
  const Type *type;
  Term tag, object;
  Cell offset;
};

void Chain::addMember(Term index) {
  std::optional<uint64_t> number = terms.valueOf(index);
  if (!number || *number >= type->members.size()) {
    step.giveUp("an operand has the wrong type");
    return;
  }
  const Type::Member &member = type->members[*number];
  offset.bits = terms.add(offset.bits,
                          terms.constant(64, granulesOf(step, member.offset)));
  if (terms[tag].isEnumerable)
    tag = terms.mapLeaves(tag, [&](Term leaf) {
      Tag changed = Tag::decode(*terms.valueOf(leaf));
      changed.layout = member.layout;
      changed.isVolatile |= isOrderedMember(step, 0, *type, *number);
      return terms.constant(64, changed.encode());
    });
  type = member.type;
}

/// C code indexes past an array's end into the rest of its object, but a shader
/// may not.
void Chain::checkIndex(Term index) {
  if (step.attempt.routines[kBefore]->entry.isKernel())
    return;
  index = terms.resize(index, 64, /*isSigned=*/true);
  Term isInRange =
      terms.negation(terms.less(index, terms.constant(64, 0), true));
  if (type->count)
    isInRange = terms.less(index, terms.constant(64, type->count), false);
  else if (type->lengthId)
    isInRange = terms.less(
        index,
        terms.resize(step.valueOf(type->lengthId).front().bits, 64, false),
        false);
  offset.undefined = terms.either(offset.undefined, terms.negation(isInRange));
}

/// A promoted variable needs constant offsets, so each of the `count` indices
/// becomes a case of its own.
void Chain::advanceBy(Term index, uint64_t stride, uint32_t count) {
  if (std::optional<uint64_t> value = terms.valueOf(index)) {
    uint64_t bytes = llvm::SignExtend64(*value, terms.widthOf(index)) * stride;
    offset.bits =
        terms.add(offset.bits, terms.constant(64, granulesOf(step, bytes)));
    return;
  }
  uint64_t granules = granulesOf(step, stride);
  std::optional<uint64_t> bits = terms.valueOf(tag);
  if (bits && count && !step.attempt.routines[kBefore]->entry.isKernel() &&
      step.attempt.memory.storages[Tag::decode(*bits).storage].kind ==
          Storage::Promoted &&
      terms[offset.bits].isEnumerable &&
      count * terms.casesOf(offset.bits).size() <= kMaxIndexChoices) {
    llvm::SmallVector<Term> tests;
    for (uint32_t value : llvm::seq(count - 1))
      tests.push_back(
          terms.equal(index, terms.constant(terms.widthOf(index), value)));
    auto at = [&](uint64_t value) {
      return terms.add(offset.bits, terms.constant(64, value * granules));
    };
    Term chosen = at(count - 1);
    for (uint32_t value : llvm::reverse(llvm::seq(count - 1)))
      chosen = terms.ite(tests[value], at(value), chosen);
    offset.bits = chosen;
    return;
  }
  offset.bits = terms.add(
      offset.bits,
      terms.scale(terms.resize(index, 64, /*isSigned=*/true), granules));
}

/// Without NonUniform, all invocations must choose the same buffer of an array.
void Chain::chooseBuffer(Term index) {
  if (!terms.valueOf(index) &&
      !step.declarations.decorations.has(step.inst.result,
                                         spv::Decoration::NonUniform))
    step.fault(terms.apply("is not uniform", kBoolean, index),
               "choose a buffer by a varying index without NonUniform",
               /*isSoft=*/true);
  object = terms.apply("buffer in array", kWord, {object, offset.bits, index});
}

void Chain::addIndex(Cell index) {
  if (!type->isComposite()) {
    step.giveUp("the proof does not model pointers to this type");
    return;
  }
  offset.undefined = terms.either(offset.undefined, index.undefined);
  if (type->kind == Type::Struct)
    return addMember(index.bits);
  checkIndex(index.bits);
  const Decorations &decorations = step.declarations.decorations;
  spv::StorageClass storage = step.typeOf(0).storage;
  std::optional<uint64_t> bits = terms.valueOf(tag);
  if ((storage == spv::StorageClass::Uniform ||
       storage == spv::StorageClass::StorageBuffer) &&
      (decorations.has(type->element->id, spv::Decoration::Block) ||
       decorations.has(type->element->id, spv::Decoration::BufferBlock)))
    chooseBuffer(terms.resize(index.bits, 64, /*isSigned=*/true));
  else if (type->kind == Type::Array || bits)
    advanceBy(index.bits,
              type->strideUnder(Tag::decode(bits.value_or(0)).layout),
              type->count);
  else if (terms[tag].isEnumerable &&
           llvm::all_of(terms.casesOf(tag), [&](auto each) {
             return !Tag::decode(*terms.valueOf(each.second)).layout.stride;
           }))
    advanceBy(index.bits, type->stride, type->count);
  else
    step.giveUp("the proof cannot tell where this pointer points");
  type = type->element;
}

bool runAccessChain(Step &step) {
  Chain chain(step);
  size_t next = 1;
  if (step.name.contains("Ptr") && !pointeeOf(step, 0).hasValues())
    return step.giveUp("the proof does not model pointers to this type");
  if (step.name.contains("Ptr"))
    chain.addElement(step.cell(next++));
  for (; next < step.words.size() && !step.terms.hasFailed(); ++next)
    chain.addIndex(step.cell(next));
  step.result = chain.finish();
  return true;
}

bool runArrayLength(Step &step) {
  Terms &terms = step.terms;
  const Type &block = pointeeOf(step, 0);
  if (step.word(1) >= block.members.size())
    return step.giveUp("an operand has the wrong type");
  const Type::Member &member = block.members[step.word(1)];
  Term start = terms.add(step.cell(0, kOffset).bits,
                         terms.constant(64, granulesOf(step, member.offset)));
  Term length = lengthOf(step, step.cell(0, kObject).bits);
  Term count =
      terms.binary(Operator::UDiv, terms.subtract(length, start),
                   terms.constant(64, granulesOf(step, member.type->stride)));
  count =
      terms.ite(terms.less(length, start, false), terms.constant(64, 0), count);
  step.result = {{terms.resize(count, step.type.width, /*isSigned=*/false),
                  step.cell(0, kOffset).undefined}};
  return true;
}

/// Handles OpPtrEqual, OpPtrNotEqual and OpPtrDiff.
bool runPointerComparison(Step &step) {
  Terms &terms = step.terms;
  Value a = step.operand(0), b = step.operand(1);
  if (a.size() != Type::kPointerCells || b.size() != Type::kPointerCells)
    return step.giveUp("an operand has the wrong type");
  // The objects of an invocation's own variables differ between the sides.
  if (a[kObject] != b[kObject])
    for (Value pointer : {a, b})
      for (auto [condition, tag] : terms.casesOf(pointer[kTag].bits))
        if (!terms.valueOf(tag) ||
            step.attempt.memory
                .storages[Tag::decode(*terms.valueOf(tag)).storage]
                .isOwn())
          return step.giveUp("the proof does not model the address of this "
                             "pointer");
  Term distance = terms.subtract(addressOf(step, a), addressOf(step, b));
  Term bits = terms.equal(distance, terms.constant(64, 0));
  if (step.name == "PtrNotEqual")
    bits = terms.negation(bits);
  if (uint64_t stride = step.typeOf(0).stride; step.name == "PtrDiff")
    bits = terms.resize(
        terms.binary(
            Operator::SDiv, distance,
            terms.constant(
                64,
                granulesOf(step, stride ? stride : pointeeOf(step, 0).size))),
        step.type.width, /*isSigned=*/true);
  step.result = {
      {bits, terms.either(a[kOffset].undefined, b[kOffset].undefined)}};
  return true;
}

bool runLifetime(Step &step) {
  std::optional<Tag> tag = tagOf(step, step.operand(0));
  if (!tag || !step.attempt.memory.storages[tag->storage].isOwn())
    return step.giveUp("the proof cannot tell where this pointer points");
  const Storage &storage = step.attempt.memory.storages[tag->storage];
  uint64_t bytes = step.word(1) ? step.word(1) : pointeeOf(step, 0).size;
  if (bytes < storage.type->extent)
    return step.giveUp(
        "the proof does not model the lifetime of a part of a variable");
  clearVariable(step, storage);
  return true;
}

bool runTexelPointer(Step &step) {
  std::vector<Term> operands{step.cell(0, kObject).bits,
                             step.cell(0, kOffset).bits};
  Term undefined = step.cell(0, kOffset).undefined;
  for (size_t operand : {1, 2})
    for (Cell cell : step.operand(operand)) {
      operands.push_back(cell.bits);
      undefined = step.terms.either(undefined, cell.undefined);
    }
  step.result = step.pointerTo({{Memory::kTexels}});
  step.result[kOffset] = {step.terms.apply("texel", kWord, operands),
                          undefined};
  return true;
}

} // namespace

llvm::ArrayRef<Semantics> memorySemantics() {
  static constexpr Semantics table[] = {
      {"Variable", runVariable},
      {"Load", runLoad},
      {"Store", runStore},
      {"CopyMemory", runCopy},
      {"CopyMemorySized", runSizedCopy},
      {"CL.vloadn CL.vstoren", runVectorAccess},
      {"AccessChain InBoundsAccessChain PtrAccessChain InBoundsPtrAccessChain",
       runAccessChain},
      {"ArrayLength", runArrayLength},
      {"PtrEqual PtrNotEqual PtrDiff", runPointerComparison},
      {"LifetimeStart LifetimeStop", runLifetime},
      {"ImageTexelPointer", runTexelPointer},
  };
  return table;
}

} // namespace spvflow::equivalence
