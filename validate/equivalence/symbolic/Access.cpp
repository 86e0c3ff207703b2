//===- Access.cpp - Loads and stores through pointers ---------------------===//

#include "validate/equivalence/symbolic/Access.h"

namespace spvflow::equivalence {
namespace {

Term constantWord(const Step &step, uint64_t value) {
  return step.terms.constant(64, value);
}

Term baseOf(const Step &step, Term object) {
  return step.terms.mapLeaves(object, [&](Term leaf) {
    return step.terms.valueOf(leaf) == 0U
               ? leaf
               : step.terms.apply("base", kWord, leaf);
  });
}

/// One access to the scalars of one storage.
class Access {
public:
  Access(const Step &step, Value pointer, Term condition, Tag tag)
      : step(step), terms(step.terms), attempt(step.attempt), tag(tag),
        storage(attempt.memory.storages[tag.storage]), condition(condition),
        object(terms.simplifyUnder(pointer[kObject].bits, condition)),
        start(terms.simplifyUnder(pointer[kOffset].bits, condition)),
        granule(attempt.choices.granule) {}

  void load(const Type &type, Cells &result);
  void store(const Type &type, Value value);

private:
  const Storage::Leaf *findLeaf(Term offset, uint64_t bytes, const Type &type);
  void loadPromoted(const Type &leaf, uint64_t bytes, Cells &result);
  void storePromoted(const Type &type, Value value);
  /// The offset of a scalar, after checking that it is inside its object.
  Term locate(const Type &leaf, uint64_t bytes);
  Term addressAt(Term offset, unsigned part) const;
  Cell readOnly(const Type &leaf, Term offset);
  Cell read(const Type &leaf, Term offset);
  void write(const Type &leaf, Term offset, Cell cell);

  const Step &step;
  Terms &terms;
  Attempt &attempt;
  Tag tag;
  const Storage &storage;
  /// When the pointer has this tag.
  Term condition;
  Term object, start;
  unsigned granule;
};

const Storage::Leaf *Access::findLeaf(Term offset, uint64_t bytes,
                                      const Type &type) {
  if (std::optional<uint64_t> granules = terms.valueOf(offset)) {
    bytes += *granules * granule;
    auto leaf = llvm::partition_point(
        storage.leaves, [&](const auto &each) { return each.offset < bytes; });
    if (leaf != storage.leaves.end() && leaf->offset == bytes &&
        leaf->type->width == type.width && leaf->type->cells == type.cells &&
        leaf->firstCell < step.registerAt(storage.contents).size())
      return &*leaf;
  }
  unpromote(step, storage);
  return nullptr;
}

void Access::loadPromoted(const Type &leaf, uint64_t bytes, Cells &result) {
  Value contents = step.registerAt(storage.contents);
  for (uint32_t part = 0; part < leaf.cells; ++part) {
    auto choose = [&](Term Cell::*field) {
      return terms.boxIfDeep(terms.mapLeaves(start, [&](Term offset) {
        const Storage::Leaf *found = findLeaf(offset, bytes, leaf);
        return found ? contents[found->firstCell + part].*field : kFalse;
      }));
    };
    // A pointer's cells must stay in view, and a plain load changes nothing.
    if (terms[start].op == Operator::Ite)
      result.push_back({choose(&Cell::bits), choose(&Cell::undefined)});
    else if (const Storage::Leaf *found = findLeaf(start, bytes, leaf))
      result.push_back(contents[found->firstCell + part]);
  }
}

void Access::storePromoted(const Type &type, Value value) {
  Cells contents(step.registerAt(storage.contents));
  terms.step(contents.size() / 8);
  for (auto [isThere, offset] : terms.casesOf(start)) {
    Term isStored = terms.both(condition, isThere);
    Value rest = value;
    forEachLeaf(type, tag.layout, 0, [&](const Type &leaf, uint64_t bytes) {
      const Storage::Leaf *found = findLeaf(offset, bytes, leaf);
      for (uint32_t part = 0; found && part < leaf.cells; ++part) {
        Cell &cell = contents[found->firstCell + part];
        cell = isStored == kTrue ? rest[part]
                                 : select(terms, isStored, rest[part], cell);
      }
      rest = rest.drop_front(leaf.cells);
      return found != nullptr;
    });
  }
  step.registerAt(storage.contents) = attempt.save(contents);
}

Term Access::locate(const Type &leaf, uint64_t bytes) {
  Term offset = terms.add(start, constantWord(step, granulesOf(step, bytes)));
  uint64_t last = (leaf.size - 1) / granule;
  std::optional<uint64_t> number = terms.valueOf(object);
  const Object *known = number ? &attempt.memory.objects[*number] : nullptr;
  // A shader's indices are checked against their arrays' lengths instead.
  if (known && known->hasFixedSize &&
      !attempt.routines[kBefore]->entry.isKernel())
    return offset;
  if (std::optional<uint64_t> at = terms.valueOf(offset);
      known && at && *at < known->size &&
      *at * granule + leaf.size <= known->size)
    return offset;
  // A kernel's argument may point into the middle of its allocation.
  Term position = offset;
  if (number != 0U && (!known || known->parameter) &&
      attempt.routines[kBefore]->entry.isKernel() &&
      attempt.strategy.loops != Strategy::Bounded)
    position = terms.add(offset, terms.mapLeaves(object, [&](Term each) {
      return terms.apply("offset in allocation", kWord, each);
    }));
  for (uint64_t part = 0; part <= last; part += std::max<uint64_t>(last, 1)) {
    Term at = terms.add(position, constantWord(step, part));
    Term isInside = number == 0U
                        ? terms.apply("is valid address", kBoolean, at)
                        : terms.less(at, lengthOf(step, object), false);
    step.fault(terms.both(condition, terms.negation(isInside)),
               "access memory out of bounds");
  }
  return offset;
}

Term Access::addressAt(Term offset, unsigned part) const {
  offset = terms.add(offset, constantWord(step, part));
  // Each buffer of an array is an object of its own.
  return tag.storage == Memory::kGlobal || !terms.valueOf(object)
             ? terms.add(baseOf(step, object), offset)
             : offset;
}

Cell Access::readOnly(const Type &leaf, Term offset) {
  std::optional<uint64_t> number = terms.valueOf(object);
  // A counterexample is sought for the first invocation.
  if (auto builtIn =
          number ? attempt.memory.objects[*number].builtIn : std::nullopt;
      builtIn && attempt.strategy.loops == Strategy::Bounded) {
    std::string name = enumerantName("BuiltIn", uint32_t(*builtIn));
    return {terms.constant(leaf.width,
                           !llvm::StringRef(name).contains("Id") &&
                               !llvm::StringRef(name).contains("Index"))};
  }
  Term value = terms.apply("read", Sort(leaf.width), {object, offset});
  attempt.inputs.push_back(
      {value, Input::Load, object, offset, leaf.kind == Type::Float});
  return {value};
}

Cell Access::read(const Type &leaf, Term offset) {
  if (storage.kind == Storage::ReadOnly)
    return readOnly(leaf, offset);
  if (storage.kind == Storage::Unpaired)
    return {step.freshSymbol(Sort(leaf.width))};
  Cell memory = step.registerAt(storage.contents).front(), result{kFalse};
  bool hasDefinedPart = false;
  for (unsigned part = 0, parts = granulesOf(step, leaf.size); part < parts;
       ++part) {
    Term address = addressAt(offset, part);
    Term bits = terms.load(memory.bits, address);
    Term undefined = terms.load(memory.undefined, address);
    hasDefinedPart |= undefined == kFalse;
    result = {part ? terms.concat(bits, result.bits) : bits,
              terms.either(result.undefined, undefined)};
    if (storage.isBuffer)
      attempt.inputs.push_back(
          {terms.load(attempt.initialContentsOf(tag.storage), address),
           Input::Load, object, terms.add(offset, constantWord(step, part)),
           leaf.kind == Type::Float && parts == 1});
  }
  // This may be a padded struct. Were all of it undefined, the other module
  // would be free to change its members.
  if (step.side == kBefore && hasDefinedPart && result.undefined == kTrue)
    step.giveUp("the proof does not model a value that is partly undefined");
  if (leaf.kind == Type::Bool && !terms.hasFailed())
    result.bits =
        terms.negation(terms.equal(result.bits, terms.constant(8, 0)));
  return result;
}

void Access::write(const Type &leaf, Term offset, Cell cell) {
  if (storage.kind == Storage::ReadOnly)
    step.giveUp("this stores to read-only memory");
  if (storage.kind == Storage::Unpaired || terms.hasFailed())
    return;
  if (storage.isBuffer)
    step.fault(terms.both(condition, cell.undefined),
               "store an undefined value to a buffer", /*isSoft=*/true);
  if (leaf.kind == Type::Bool)
    cell.bits =
        terms.ite(cell.bits, terms.constant(8, 1), terms.constant(8, 0));
  // Effects compare whole memories, so undefined bits must be the same bits.
  if (storage.kind != Storage::Output)
    cell.bits = terms.select(cell.undefined,
                             terms.zero(terms.sortOf(cell.bits)), cell.bits);
  Value &contents = step.registerAt(storage.contents);
  Cell memory = contents.front();
  for (unsigned part = 0, parts = granulesOf(step, leaf.size); part < parts;
       ++part) {
    Term address = addressAt(offset, part);
    memory = {
        terms.store(memory.bits, address,
                    terms.extract(cell.bits, 8 * granule * part, 8 * granule)),
        terms.store(memory.undefined, address, cell.undefined)};
    if (storage.kind == Storage::Shared)
      step.noteWrite(condition, tag.storage, address);
  }
  contents = attempt.save(select(terms, condition, memory, contents.front()));
}

void Access::load(const Type &type, Cells &result) {
  forEachLeaf(type, tag.layout, 0, [&](const Type &leaf, uint64_t bytes) {
    if (storage.kind == Storage::Promoted)
      loadPromoted(leaf, bytes, result);
    else if (Cell cell = read(leaf, locate(leaf, bytes));
             leaf.kind != Type::Pointer)
      result.push_back(cell);
    else
      result.append(pointerFrom(step, cell));
    return !terms.hasFailed();
  });
}

void Access::store(const Type &type, Value value) {
  if (storage.kind == Storage::Promoted)
    return storePromoted(type, value);
  forEachLeaf(type, tag.layout, 0, [&](const Type &leaf, uint64_t bytes) {
    Cell cell = value.front();
    if (leaf.kind == Type::Pointer) {
      cell = integerOf(step, value.take_front(leaf.cells));
      cell.bits = terms.resize(cell.bits, leaf.width, /*isSigned=*/false);
    }
    write(leaf, locate(leaf, bytes), cell);
    value = value.drop_front(leaf.cells);
    return !terms.hasFailed();
  });
}

/// Calls `visit` for each storage that the pointer may point into.
void forEachTarget(const Step &step, Value pointer,
                   llvm::function_ref<void(Term, Tag)> visit) {
  Terms &terms = step.terms;
  if (pointer.size() != Type::kPointerCells ||
      !terms[pointer[kTag].bits].isEnumerable) {
    step.giveUp("the proof cannot tell where this pointer points");
    return;
  }
  step.fault(pointer[kOffset].undefined,
             "use an undefined pointer, or an index that is out of range");
  for (auto [condition, bits] : terms.casesOf(pointer[kTag].bits)) {
    Tag tag = Tag::decode(*terms.valueOf(bits));
    const Storage &storage = step.attempt.memory.storages[tag.storage];
    if (storage.kind == Storage::Texels)
      step.giveUp("the proof does not model this use of a texel pointer");
    else if (storage.kind == Storage::Nothing ||
             (storage.isOwn() && step.registerAt(storage.contents).empty()))
      step.fault(condition, "use a null or dangling pointer");
    else if (!terms.hasFailed())
      visit(condition, tag);
  }
}

} // namespace

std::optional<Tag> tagOf(const Step &step, Value pointer) {
  if (pointer.size() == Type::kPointerCells)
    if (std::optional<uint64_t> bits = step.terms.valueOf(pointer[kTag].bits))
      return Tag::decode(*bits);
  return std::nullopt;
}

uint64_t granulesOf(const Step &step, uint64_t bytes) {
  unsigned &granule = step.attempt.choices.granule;
  if (bytes % granule == 0)
    return static_cast<int64_t>(bytes) / static_cast<int64_t>(granule);
  if (!step.terms.hasFailed())
    granule = bytes % 2 ? 1 : 2;
  step.attempt.restart();
  return 0;
}

void unpromote(const Step &step, const Storage &storage) {
  if (!step.terms.hasFailed())
    step.attempt.choices.unpromoted[step.side].insert(storage.variable);
  step.attempt.restart();
}

Term lengthOf(const Step &step, Term object) {
  Attempt &attempt = step.attempt;
  return step.terms.mapLeaves(object, [&](Term leaf) {
    if (std::optional<uint64_t> number = step.terms.valueOf(leaf)) {
      const Object &known = attempt.memory.objects[*number];
      if (known.hasFixedSize || attempt.strategy.loops == Strategy::Bounded)
        return constantWord(
            step, (known.size + (known.hasFixedSize ? 0 : kOpenBufferBytes)) /
                      attempt.choices.granule);
    }
    return step.terms.apply("length", kWord, leaf);
  });
}

Term addressOf(const Step &step, Value pointer) {
  return step.terms.add(baseOf(step, pointer[kObject].bits),
                        pointer[kOffset].bits);
}

Cell integerOf(const Step &step, Value pointer) {
  Terms &terms = step.terms;
  // A pointer made from an integer is taken to point into the global storage.
  auto isGlobal = [&](auto each) {
    std::optional<uint64_t> bits = terms.valueOf(each.second);
    return bits && Tag::decode(*bits).storage <= Memory::kGlobal;
  };
  if (pointer.size() != Type::kPointerCells ||
      !llvm::all_of(terms.casesOf(pointer[kTag].bits), isGlobal)) {
    step.giveUp("the proof does not model the address of this pointer");
    return {constantWord(step, 0)};
  }
  // The base of a buffer is only known to be a whole number of bytes.
  granulesOf(step, 1);
  return {addressOf(step, pointer), pointer[kOffset].undefined};
}

Cells pointerFrom(const Step &step, Cell integer) {
  granulesOf(step, 1);
  Cells pointer = step.pointerTo({{Memory::kGlobal}});
  pointer[kOffset] = {step.terms.resize(integer.bits, 64, /*isSigned=*/false),
                      integer.undefined};
  return pointer;
}

void clearVariable(const Step &step, const Storage &storage) {
  Terms &terms = step.terms;
  Cells cells;
  if (storage.kind == Storage::Private)
    cells = {
        {terms.zero(
             {static_cast<uint8_t>(8 * step.attempt.choices.granule), true}),
         terms.fill(kTrue)}};
  else
    step.appendUndefined(*storage.type, cells);
  step.registerAt(storage.contents) = step.attempt.save(cells);
}

Cells load(const Step &step, const Type &type, Value pointer) {
  Cells result;
  if (!type.cells && type.size)
    step.giveUp("the proof cannot represent a value of this type");
  else
    step.appendUndefined(type, result);
  forEachTarget(step, pointer, [&](Term condition, Tag tag) {
    Cells cells;
    Access(step, pointer, condition, tag).load(type, cells);
    for (auto [cell, loaded] : llvm::zip(result, cells))
      cell = condition == kTrue ? loaded
                                : select(step.terms, condition, loaded, cell);
  });
  return result;
}

void store(const Step &step, const Type &type, Value pointer, Value value) {
  if (value.size() != type.cells || (!type.cells && type.size))
    step.giveUp("the proof cannot represent a value of this type");
  forEachTarget(step, pointer, [&](Term condition, Tag tag) {
    Access(step, pointer, condition, tag).store(type, value);
  });
}

} // namespace spvflow::equivalence
