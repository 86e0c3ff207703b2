//===- Statements.cpp - Statements without control flow -------------------===//

#include "fuzz/computations/Statements.h"

#include "fuzz/computations/Arithmetic.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spvflow::fuzz {
namespace {

using Names = SmallVector<StringRef>;
using Path = SmallVector<int32_t, 2>;

Value emitChain(Emitter &e, Value value, ArrayRef<uint64_t> steps,
                Step (*emitStep)(Emitter &, Value), Names &names) {
  for (uint64_t seed : steps) {
    e.random = Random(seed);
    Step step = emitStep(e, value);
    value = step.result;
    names.push_back(step.name);
  }
  return value;
}

/// Usually an input. From a constant, the whole statement can be folded.
Value emitStart(Emitter &e) {
  mlir::Type type = e.drawIntegerType();
  return e.random.oneIn(4) ? e.boundaryConstant(type) : e.input(type);
}

void emitFloats(Emitter &e, ArrayRef<uint64_t> steps, Names &names) {
  mlir::Type type = e.b.getF32Type();
  if (e.random.oneIn(4))
    type = VectorType::get(2 + e.random.below(3), type);
  Value start = e.random.oneIn(4) ? emitFloatLeaf(e, type) : e.input(type);
  e.output(emitChain(e, start, steps, emitFloatStep, names));
}

/// Both chains often have the same ops, as in x * 3 + y * 3 or x & 1 | x & 2.
void emitTree(Emitter &e, ArrayRef<uint64_t> steps, Names &names) {
  Value left = emitStart(e);
  Value right = e.random.oneIn(2) ? left : e.input(left.getType());
  bool isSymmetric = e.random.oneIn(2);
  Random forJoin = e.random;
  size_t half = (steps.size() + 1) / 2;
  left = emitChain(e, left, steps.take_front(half), emitIntegerStep, names);
  right = emitChain(e, right,
                    isSymmetric ? steps.take_front(half) : steps.slice(half),
                    emitIntegerStep, names);
  e.random = forJoin;
  Step join = emitJoin(e, left, right);
  names.push_back(join.name);
  e.output(join.result);
}

void emitLogic(Emitter &e, ArrayRef<uint64_t> steps, Names &names) {
  Value value = emitStart(e);
  mlir::Type type = value.getType();
  if (e.random.oneIn(2))
    value = emitIntegerStep(e, value).result;
  Step comparison = emitComparison(e, value);
  names.push_back(comparison.name);
  Value condition =
      emitChain(e, comparison.result, steps, emitBooleanStep, names);
  e.output(e.op("Select", {condition, e.integer(type, 1), e.integer(type, 0)}));
}

/// A composite of four scalars, at one or two levels.
mlir::Type drawCompositeType(Emitter &e) {
  mlir::Type word = e.b.getI32Type();
  mlir::Type pair = VectorType::get(2, word);
  mlir::Type row = spirv::ArrayType::get(word, 2);
  const mlir::Type types[] = {
      VectorType::get(4, word), spirv::ArrayType::get(word, 4),
      spirv::ArrayType::get(pair, 2), spirv::ArrayType::get(row, 2),
      spirv::StructType::get({word, pair, word})};
  return e.random.pick(types);
}

Value emitValueOfType(Emitter &e, mlir::Type type) {
  auto composite = dyn_cast<spirv::CompositeType>(type);
  if (!composite || (isa<VectorType>(type) && e.random.oneIn(2)))
    return e.leaf(type);
  // A nested array's constant may be one flat attribute.
  if (auto array = dyn_cast<spirv::ArrayType>(type);
      array && isa<spirv::ArrayType>(array.getElementType()) &&
      e.random.oneIn(2))
    return spirv::ConstantOp::create(e.b, type,
                                     e.b.getI32TensorAttr({1, 2, 3, 4}));
  SmallVector<Value> parts;
  for (unsigned part = 0; part < composite.getNumElements(); ++part)
    parts.push_back(emitValueOfType(e, composite.getElementType(part)));
  return e.op("CompositeConstruct", type, parts);
}

/// Draws the indices of a part of `type`, and leaves that part's type there.
Path drawPath(Emitter &e, mlir::Type &type) {
  Path path;
  do {
    auto composite = cast<spirv::CompositeType>(type);
    path.push_back(int32_t(e.random.below(composite.getNumElements())));
    type = composite.getElementType(path.back());
  } while (isa<spirv::CompositeType>(type) && e.random.oneIn(2));
  return path;
}

/// A constant or an input, below `count`, which is a power of two.
Value emitIndex(Emitter &e, unsigned count) {
  return e.random.oneIn(2) ? e.index(e.random.below(count))
                           : e.op("BitwiseAnd", {e.input(e.b.getI32Type()),
                                                 e.index(count - 1)});
}

Step emitVectorStep(Emitter &e, Value vector) {
  mlir::Type type = vector.getType();
  if (e.random.oneIn(3)) {
    Value part = e.op("VectorExtractDynamic", e.b.getI32Type(),
                      {vector, emitIndex(e, 4)});
    return {e.op("VectorInsertDynamic", type, {vector, part, emitIndex(e, 4)})};
  }
  unsigned size = 2 + e.random.below(3);
  std::array operands{vector, e.leaf(VectorType::get(size, e.b.getI32Type()))};
  e.random.shuffle(operands);
  Path components(4);
  for (int32_t &component : components)
    component = int32_t(e.random.below(4 + size));
  return {spirv::VectorShuffleOp::create(e.b, type, operands[0], operands[1],
                                         e.b.getI32ArrayAttr(components))};
}

Step emitCompositeStep(Emitter &e, Value composite) {
  mlir::Type type = composite.getType(), partType = type;
  if (isa<VectorType>(type) && e.random.oneIn(2))
    return emitVectorStep(e, composite);
  if (e.random.oneIn(4)) {
    // Rebuilds it from its parts, of which some may change places.
    SmallVector<Value> parts;
    for (int32_t part :
         llvm::seq<int32_t>(cast<spirv::CompositeType>(type).getNumElements()))
      parts.push_back(e.extract(composite, part));
    if (e.random.oneIn(2))
      std::swap(parts.front(), parts.back());
    return {e.op("CompositeConstruct", type, parts)};
  }
  Path path = drawPath(e, partType);
  Value part = emitValueOfType(e, partType);
  return {spirv::CompositeInsertOp::create(e.b, part, composite, path)};
}

void emitComposites(Emitter &e, ArrayRef<uint64_t> steps) {
  Names unused;
  mlir::Type type = drawCompositeType(e);
  Value start = emitValueOfType(e, type);
  Path path = e.random.oneIn(2) ? drawPath(e, type) : Path();
  Value result = emitChain(e, start, steps, emitCompositeStep, unused);
  e.output(path.empty() ? result : e.extract(result, path));
}

/// Copies and updates elements of the statement's outputs, at indices that may
/// or may not be equal.
void emitBufferAccesses(Emitter &e, ArrayRef<uint64_t> steps) {
  auto drawPointer = [&] {
    return e.word(e.op("IAdd", {emitIndex(e, Emitter::kOutputsPerStatement),
                                e.index(e.firstOutput())}));
  };
  for (uint64_t seed : steps) {
    e.random = Random(seed);
    Value loaded = spirv::LoadOp::create(e.b, drawPointer());
    Value updated = emitIntegerStep(e, loaded).result;
    spirv::StoreOp::create(e.b, drawPointer(), updated);
  }
}

void emitLocalAccesses(Emitter &e, ArrayRef<uint64_t> steps) {
  mlir::Type type = drawCompositeType(e);
  Value variable = e.variable(emitValueOfType(e, type));
  Value copy = variable;
  for (uint64_t seed : steps) {
    e.random = Random(seed);
    // A copy must not see the stores that follow it.
    if (e.random.oneIn(4))
      copy = e.variable(spirv::LoadOp::create(e.b, variable));
    Value pointer = variable;
    mlir::Type part = type;
    do {
      auto composite = cast<spirv::CompositeType>(part);
      unsigned count = composite.getNumElements();
      unsigned member = e.random.below(count);
      Value index =
          isa<spirv::StructType>(part) ? e.index(member) : emitIndex(e, count);
      pointer = spirv::AccessChainOp::create(e.b, pointer, index);
      part = composite.getElementType(member);
    } while (isa<spirv::CompositeType>(part) && !e.random.oneIn(3));
    Value value =
        isa<spirv::ArrayType>(part) || e.random.oneIn(2)
            ? emitValueOfType(e, part)
            : emitIntegerStep(e, spirv::LoadOp::create(e.b, pointer)).result;
    spirv::StoreOp::create(e.b, pointer, value);
  }
  e.output(spirv::LoadOp::create(e.b, copy));
}

} // namespace

std::string emitStatement(Emitter &e, const Statement &statement) {
  e.startStatement(statement.seed);
  ArrayRef<uint64_t> steps = statement.steps;
  Names names;
  switch (statement.kind) {
  case Statement::Integers:
    e.output(emitChain(e, emitStart(e), steps, emitIntegerStep, names));
    break;
  case Statement::Floats:
    emitFloats(e, steps, names);
    break;
  case Statement::Tree:
    emitTree(e, steps, names);
    break;
  case Statement::Logic:
    emitLogic(e, steps, names);
    break;
  case Statement::Composites:
    emitComposites(e, steps);
    return "composites";
  case Statement::Memory:
    (e.random.oneIn(3) ? emitBufferAccesses : emitLocalAccesses)(e, steps);
    return "loads and stores";
  case Statement::Selection:
    emitSelection(e, steps);
    return "a selection";
  case Statement::Loop:
    emitLoop(e, steps);
    return "a loop";
  }
  // One fault should have one name, whatever the order of its ops.
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names.empty() ? "a copy" : llvm::join(names, ", ");
}

} // namespace spvflow::fuzz
