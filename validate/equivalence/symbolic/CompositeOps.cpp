//===- CompositeOps.cpp - Composites, casts and copies --------------------===//

#include "validate/equivalence/symbolic/Access.h"

namespace spvflow::equivalence {
namespace {

/// A cooperative matrix is a handle, whose parts cannot be seen.
bool isOpaque(const Type &type) { return !type.isComposite(); }

bool runCopy(Step &step) {
  step.result.assign(step.operand(0));
  return true;
}

bool runConstruct(Step &step) {
  if (isOpaque(step.type))
    return false;
  for (Id part : step.words)
    llvm::append_range(step.result, step.valueOf(part));
  return true;
}

bool runReplicate(Step &step) {
  if (isOpaque(step.type))
    return false;
  for (uint32_t index = 0; index < step.type.count; ++index)
    llvm::append_range(step.result, step.operand(0));
  return true;
}

/// The first cell and the number of cells of the part that `indices` choose.
std::optional<std::pair<uint32_t, uint32_t>>
findPart(const Type *type, llvm::ArrayRef<uint32_t> indices) {
  uint32_t first = 0;
  for (uint32_t index : indices) {
    if (index >= type->count)
      return std::nullopt;
    first += type->firstCellOf(index);
    type = &type->part(index);
  }
  return std::pair(first, type->cells);
}

bool runExtract(Step &step) {
  Value whole = step.operand(0);
  auto part = findPart(&step.typeOf(0), step.words.drop_front());
  if (!part || part->first + part->second > whole.size())
    return false;
  step.result.assign(whole.slice(part->first, part->second));
  return true;
}

bool runInsert(Step &step) {
  Value object = step.operand(0);
  step.result.assign(step.operand(1));
  auto part = findPart(&step.type, step.words.drop_front(2));
  if (!part || part->second != object.size() ||
      part->first + part->second > step.result.size())
    return false;
  llvm::copy(object, step.result.begin() + part->first);
  return true;
}

bool runShuffle(Step &step) {
  Cells all(step.operand(0));
  llvm::append_range(all, step.operand(1));
  for (uint32_t index : step.words.drop_front(2))
    if (index < all.size())
      step.result.push_back(all[index]);
    else
      step.appendUndefined(step.type.scalar(), step.result);
  return true;
}

Term isIndex(const Step &step, Cell index, size_t value) {
  return step.terms.equal(
      index.bits, step.terms.constant(step.terms.widthOf(index.bits), value));
}

Term isBadIndex(const Step &step, Cell index, size_t count) {
  Terms &terms = step.terms;
  return terms.either(index.undefined, terms.negation(terms.less(
                                           terms.resize(index.bits, 64, true),
                                           terms.constant(64, count), false)));
}

bool runExtractDynamic(Step &step) {
  Value vector = step.operand(0);
  Cell index = step.cell(1), result = step.cell(0, vector.size() - 1);
  llvm::SmallVector<Term> tests;
  for (size_t value = 0; value + 1 < vector.size(); ++value)
    tests.push_back(isIndex(step, index, value));
  for (size_t value = tests.size(); value--;)
    result = select(step.terms, tests[value], vector[value], result);
  result.undefined = step.terms.either(result.undefined,
                                       isBadIndex(step, index, vector.size()));
  step.result = {result};
  return true;
}

bool runInsertDynamic(Step &step) {
  Cell index = step.cell(2);
  step.result.assign(step.operand(0));
  for (auto [value, cell] : llvm::enumerate(step.result)) {
    cell = select(step.terms, isIndex(step, index, value), step.cell(1), cell);
    cell.undefined = step.terms.either(
        cell.undefined, isBadIndex(step, index, step.result.size()));
  }
  return true;
}

bool runSelect(Step &step) {
  for (uint32_t index = 0; index < step.type.cells; ++index) {
    Cell condition = step.cell(0, index);
    Cell chosen = select(step.terms, condition.bits, step.cell(1, index),
                         step.cell(2, index));
    chosen.undefined = step.terms.either(chosen.undefined, condition.undefined);
    if (step.type.scalar().kind == Type::Float)
      chosen.bits = markFloatRules(step, chosen.bits);
    step.result.push_back(chosen);
  }
  return true;
}

bool runTranspose(Step &step) {
  if (step.type.kind != Type::Matrix)
    return false;
  uint32_t columns = step.type.count, rows = step.type.element->count;
  for (uint32_t column = 0; column < columns; ++column)
    for (uint32_t row = 0; row < rows; ++row)
      step.result.push_back(step.cell(0, row * columns + column));
  return true;
}

/// Also converts between pointers and integers.
bool runBitcast(Step &step) {
  Terms &terms = step.terms;
  const Type &from = step.typeOf(0).scalar(), &to = step.type.scalar();
  if (from.kind == Type::Pointer && to.kind == Type::Pointer)
    return runCopy(step);
  for (const Type *type : {&from, &to})
    if (!llvm::is_contained({Type::Int, Type::Float, Type::Pointer},
                            type->kind))
      return false;
  Cells parts(step.operand(0));
  if (from.kind == Type::Pointer) {
    Cell integer = integerOf(step, parts);
    parts = {
        {terms.resize(integer.bits, from.width, false), integer.undefined}};
  }
  unsigned width = to.width;
  if (step.name.starts_with("Convert") && parts.size() == 1) {
    step.result = {
        {terms.resize(parts[0].bits, width, false), parts[0].undefined}};
  } else if (width <= from.width) {
    for (Cell part : parts)
      for (unsigned low = 0; low < from.width; low += width)
        step.result.push_back(
            {terms.extract(part.bits, low, width), part.undefined});
  } else {
    for (auto [index, part] : llvm::enumerate(parts))
      if (index % (width / from.width) == 0)
        step.result.push_back(part);
      else
        step.result.back() = {
            terms.concat(part.bits, step.result.back().bits),
            terms.either(part.undefined, step.result.back().undefined)};
  }
  if (to.kind == Type::Pointer && step.result.size() == 1)
    step.result = pointerFrom(step, step.result[0]);
  return true;
}

} // namespace

llvm::ArrayRef<Semantics> compositeSemantics() {
  static constexpr Semantics table[] = {
      {"CopyObject CopyLogical ExpectKHR PtrCastToGeneric GenericCastToPtr",
       runCopy},
      {"CompositeConstruct ConstantComposite SpecConstantComposite",
       runConstruct},
      {"CompositeConstructReplicateEXT ConstantCompositeReplicateEXT "
       "SpecConstantCompositeReplicateEXT",
       runReplicate},
      {"CompositeExtract", runExtract},
      {"CompositeInsert", runInsert},
      {"VectorShuffle", runShuffle},
      {"VectorExtractDynamic", runExtractDynamic},
      {"VectorInsertDynamic", runInsertDynamic},
      {"Select", runSelect},
      {"Transpose", runTranspose},
      {"Bitcast ConvertPtrToU ConvertUToPtr GL.PackDouble2x32 "
       "GL.UnpackDouble2x32",
       runBitcast},
  };
  return table;
}

} // namespace spvflow::equivalence
