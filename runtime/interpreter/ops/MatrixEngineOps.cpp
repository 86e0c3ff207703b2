//===- MatrixEngineOps.cpp - DPAS, Intel's matrix product -----------------===//
//
// SPV_INTEL_subgroup_matrix_multiply_accumulate, and the functions that stand
// for it, add A (M by K) times B (K by N) to C (M by N), where N is the
// subgroup size. Each lane holds one column of B, of C and of the result. The
// elements of A are dealt to the lanes in row-major order, as many at a time as
// one component holds. Narrow elements are packed from the low bits up.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/ops/Extensions.h"
#include "runtime/interpreter/ops/MatrixProduct.h"

#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;
using spvflow::runtime::ElementType;

namespace spvflow::interpreter {
namespace {

/// What the bits of a matrix operand hold.
enum class Precision : uint8_t {
  /// One element of the operand's own scalar type.
  Unsigned,
  Signed,
  Float,
  U2,
  S2,
  U4,
  S4,
  U8,
  S8,
  F8E5M2,
  F8E4M3,
  F16,
  BF16,
  TF32,
};
using enum Precision;

/// The instruction's literals, once it is prepared. Its operands are then A, B
/// and C, whatever its spelling.
enum Literal : uint8_t { kDepth, kOfA, kOfB, kOfC, kOfResult };

Type floatType(ElementType format) {
  return {.kind = Type::Float,
          .width = 8 * runtime::infoOf(format).bytes,
          .format = format};
}

/// The type of the elements that are packed into a `scalar`.
Type elementOf(Precision precision, const Type &scalar) {
  switch (precision) {
  case Unsigned:
  case Signed:
  case Float:
    return scalar;
  case U2:
  case S2:
    return {.kind = Type::Int, .width = 2};
  case U4:
  case S4:
    return {.kind = Type::Int, .width = 4};
  case U8:
  case S8:
    return {.kind = Type::Int, .width = 8};
  case F8E5M2:
    return {
        .kind = Type::Int, .width = 8, .float8 = &llvm::APFloat::Float8E5M2()};
  case F8E4M3:
    return {.kind = Type::Int,
            .width = 8,
            .float8 = &llvm::APFloat::Float8E4M3FN()};
  case F16:
    return floatType(ElementType::F16);
  case BF16:
    return floatType(ElementType::BF16);
  case TF32:
    return floatType(ElementType::F32);
  }
  llvm_unreachable("the switch covers every precision");
}

/// One operand, as a run of elements in each lane.
class PackedOperand {
public:
  PackedOperand(const Step &step, size_t operand)
      : operand(operand),
        precision(static_cast<Precision>(step.literal(kOfA + operand))),
        element(elementOf(precision, step.type(operand).scalar())),
        perComponent(step.type(operand).scalar().width / element.width),
        perLane(perComponent * step.type(operand).cells) {}

  /// The element with this index, widened.
  Cell read(const Lane &lane, size_t index) const {
    constexpr uint64_t kTF32Bits = 0xffffe000;
    Cell cell = lane.cell(operand, index / perComponent);
    cell.bits >>= index % perComponent * element.width;
    cell.bits &= precision == TF32
                     ? kTF32Bits
                     : llvm::maskTrailingOnes<uint64_t>(element.width);
    return widen(element, cell,
                 llvm::is_contained({Signed, S2, S4, S8}, precision));
  }

  size_t operand;
  Precision precision;
  Type element;
  size_t perComponent;
  size_t perLane;
};

void runProduct(const Group &group) {
  if (!checkFullSubgroup(group))
    return;
  const Lane &leader = group.leader();
  size_t rows = leader.resultType().cells, columns = group.size;
  size_t depth = leader.literal(kDepth);
  PackedOperand packedA(leader, 0), packedB(leader, 1), packedC(leader, 2);
  size_t perRound = columns * packedA.perComponent;
  if (depth > perRound || packedA.perLane * columns < rows * depth ||
      packedB.perLane != depth || packedC.perLane != rows)
    return leader.fault(
        rule::kUndefinedBehavior,
        llvm::formatv("the operands do not hold matrices with M = {0}, N = {1} "
                      "and K = {2}; N is the subgroup size",
                      rows, columns, depth));
  if (!leader.charge(rows * columns * depth))
    return;

  WideMatrix a(rows, depth), b(depth, columns), c(rows, columns);
  for (auto [index, cell] : llvm::enumerate(a.cells))
    cell = packedA.read(*group.lanes[index % perRound / packedA.perComponent],
                        index / perRound * packedA.perComponent +
                            index % packedA.perComponent);
  for (auto [index, cell] : llvm::enumerate(b.cells))
    cell = packedB.read(*group.lanes[index % columns], index / columns);
  for (auto [index, cell] : llvm::enumerate(c.cells))
    cell = packedC.read(*group.lanes[index % columns], index / columns);
  Type result = elementOf(static_cast<Precision>(leader.literal(kOfResult)),
                          leader.resultType().scalar());
  accumulateProduct(a, b, c, holdsFloats(result));
  for (auto [index, cell] : llvm::enumerate(c.cells))
    group.lanes[index % columns]->set(index / columns, narrow(result, cell));
}

/// Checks the operands, which are A, B and C by now, and sets the literals.
/// `precisions` are those of the operands and of the result.
void finish(Preparation &op, uint64_t depth,
            std::array<Precision, 4> precisions) {
  if (op.operandCount() != 3 || !llvm::isUInt<16>(depth) ||
      op.resultType().scalar().float8)
    return op.malformed();
  op.inst.literals = {static_cast<uint32_t>(depth)};
  bool isFloat =
      holdsFloats(elementOf(precisions[3], op.resultType().scalar()));
  for (auto [index, precision] : llvm::enumerate(precisions)) {
    const Type &scalar =
        (index < 3 ? op.type(index) : op.resultType()).scalar();
    Type element = elementOf(precision, scalar);
    if ((scalar.kind != Type::Int && scalar.kind != Type::Float) ||
        scalar.width % element.width || holdsFloats(element) != isFloat ||
        (index >= 2 && scalar.width != element.width))
      return op.malformed();
    op.inst.literals.push_back(static_cast<uint32_t>(precision));
  }
}

/// The precision of A (0) or B (1) under Matrix Multiply Accumulate Operands.
/// Each bit for B follows the same bit for A.
Precision precisionOf(const Preparation &op, uint32_t mask, unsigned matrix) {
  constexpr uint32_t kSigned = 0x1, kInt8 = 0x10, kInt4 = 0x40, kTF32 = 0x100,
                     kFloat16 = 0x400, kBFloat16 = 0x1000;
  mask >>= matrix;
  bool isSigned = (mask & kSigned) != 0;
  if (mask & kInt8)
    return isSigned ? S8 : U8;
  if (mask & kInt4)
    return isSigned ? S4 : U4;
  if (mask & kTF32)
    return TF32;
  if (mask & (kFloat16 | kBFloat16))
    return mask & kFloat16 ? F16 : BF16;
  if (holdsFloats(op.type(matrix)))
    return Float;
  return isSigned ? Signed : Unsigned;
}

void prepareInstruction(Preparation &op) {
  constexpr uint32_t kBFloat16C = 0x4, kBFloat16Result = 0x8, kKnown = 0x3fff;
  std::optional<uint64_t> depth = op.constant(0);
  uint32_t mask = op.inst.literals.empty() ? 0 : op.inst.literals[0];
  if (!depth || mask & ~kKnown)
    return op.malformed();
  op.inst.operands.erase(op.inst.operands.begin());
  finish(op, *depth,
         {precisionOf(op, mask, 0), precisionOf(op, mask, 1),
          mask & kBFloat16C ? BF16 : Signed,
          mask & kBFloat16Result ? BF16 : Signed});
}

/// The functions take an accumulator of bf16 as 16-bit integers.
Precision accumulatorOf(const Type &type, Precision factor) {
  return factor == BF16 && !holdsFloats(type) ? BF16 : Signed;
}

struct BuiltinName {
  Precision a;
  Precision b;
  unsigned depth;
};

/// Reads a name such as "intel_sub_group_i8_u8_matrix_mad_k32".
std::optional<BuiltinName> parseBuiltinName(StringRef name) {
  auto parse = [](StringRef word) {
    return llvm::StringSwitch<std::optional<Precision>>(word)
        .Case("i4", S4)
        .Case("u4", U4)
        .Case("i8", S8)
        .Case("u8", U8)
        .Case("f16", F16)
        .Case("bf16", BF16)
        .Case("tf32", TF32)
        .Default(std::nullopt);
  };
  auto [types, depthText] = name.split("_matrix_mad_k");
  unsigned depth = 0;
  if (!types.consume_front("intel_sub_group_") ||
      depthText.getAsInteger(10, depth))
    return std::nullopt;
  auto a = parse(types.split('_').first), b = parse(types.split('_').second);
  return a && b ? std::optional<BuiltinName>({*a, *b, depth}) : std::nullopt;
}

void prepareBuiltin(Preparation &op) {
  std::optional<BuiltinName> name = parseBuiltinName(op.inst.strings[0]);
  if (!name)
    return op.malformed();
  finish(op, name->depth,
         {name->a, name->b, accumulatorOf(op.type(2), name->a),
          accumulatorOf(op.resultType(), name->a)});
}

/// By the numbers that Intel's graphics compiler gives them.
std::optional<Precision> intrinsicPrecision(std::optional<uint64_t> number) {
  constexpr std::pair<uint64_t, Precision> kNumbers[] = {
      {1, U8},     {2, U4},     {3, U2},    {4, S8},    {5, S4},  {6, S2},
      {7, F8E5M2}, {8, F8E4M3}, {10, TF32}, {11, BF16}, {12, F16}};
  for (auto [known, precision] : kNumbers)
    if (number == known)
      return precision;
  return std::nullopt;
}

/// The arguments are C, A, B, the precisions of A and B, the systolic depth,
/// the number of rows, and whether two subgroups share A.
void prepareIntrinsic(Preparation &op) {
  auto a = intrinsicPrecision(op.constant(3));
  auto b = intrinsicPrecision(op.constant(4));
  std::optional<uint64_t> stages = op.constant(5);
  if (!a || !b || !stages || op.constant(7) != 0U)
    return op.malformed();
  // Each stage takes 32 bits of the wider factor, but at most eight elements.
  unsigned width =
      std::max({elementOf(*a, {}).width, elementOf(*b, {}).width, 4U});
  auto &operands = op.inst.operands;
  operands = {operands[1], operands[2], operands[0]};
  finish(op, *stages * 32 / width,
         {*a, *b, accumulatorOf(op.type(2), *a),
          accumulatorOf(op.resultType(), *a)});
}

} // namespace

const Semantics *findMatrixEngineImport(StringRef name) {
  static constexpr Semantics builtin =
      collective({}, runProduct, prepareBuiltin);
  static constexpr Semantics intrinsic =
      collective({}, runProduct, prepareIntrinsic);
  if (name.starts_with("llvm.genx.GenISA.sub.group.dpas."))
    return &intrinsic;
  return parseBuiltinName(name) ? &builtin : nullptr;
}

llvm::ArrayRef<Semantics> matrixEngineSemantics() {
  static constexpr Semantics table[] = {collective(
      "SubgroupMatrixMultiplyAccumulateINTEL", runProduct, prepareInstruction)};
  return table;
}

} // namespace spvflow::interpreter
