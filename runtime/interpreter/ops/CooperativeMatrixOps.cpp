//===- CooperativeMatrixOps.cpp - SPV_KHR_cooperative_matrix --------------===//
//
// The elements of a matrix are dealt to the lanes of the subgroup one at a
// time, in row-major order. A lane's share is a vector, so arithmetic and
// conversions need nothing here.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/ops/Extensions.h"
#include "runtime/interpreter/ops/MatrixProduct.h"

namespace spvflow::interpreter {
namespace {

/// The operands are a pointer, for a store the matrix, the layout and a stride.
/// The scope of a memory operand may follow.
template <bool isStore>
void runTransfer(const Group &group) {
  constexpr uint64_t kColumnMajor = 1;
  constexpr size_t kLayout = isStore ? 2 : 1;
  const Lane &leader = group.leader();
  const Type &type = isStore ? leader.type(1) : leader.resultType();
  if (!type.rows || leader.operandCount() < kLayout + 2 ||
      leader.type(0).kind != Type::Pointer ||
      leader.cell(kLayout).bits > kColumnMajor)
    return void(leader.malformed());
  if (!checkFullSubgroup(group) || !checkUniform(group, 0, 1) ||
      !checkUniform(group, kLayout, kLayout + 2))
    return;
  // The stride counts what the pointer points at, or else the matrix's
  // elements.
  const Type &element = type.scalar(), &pointee = *leader.type(0).pointee;
  uint64_t stride =
      llvm::SaturatingMultiply(leader.cell(kLayout + 1).bits,
                               pointee.size ? pointee.size : element.size);
  if (isStore && !stride)
    return leader.fault(rule::kUndefinedBehavior,
                        "a cooperative matrix is stored with a stride of zero");
  bool isColumnMajor = leader.cell(kLayout).bits == kColumnMajor;
  for (const Lane *lane : group.lanes)
    lane->fill({});
  for (int64_t index = 0; index < int64_t{type.rows} * type.columns; ++index) {
    int64_t major = index / type.columns, minor = index % type.columns;
    if (isColumnMajor)
      std::swap(major, minor);
    const Lane &lane = *group.lanes[index % group.size];
    Cell address =
        advance(advance(leader.cell(0), major, stride), minor, element.size);
    if (isStore)
      storeScalar(lane, element, address, lane.cell(1, index / group.size));
    else
      lane.set(index / group.size, loadScalar(lane, element, address));
  }
}

WideMatrix gather(const Group &group, size_t operand, bool isSigned) {
  const Type &type = group.leader().type(operand);
  WideMatrix matrix(type.rows, type.columns);
  for (auto [index, cell] : llvm::enumerate(matrix.cells))
    cell = widen(
        type.scalar(),
        group.lanes[index % group.size]->cell(operand, index / group.size),
        isSigned);
  return matrix;
}

void prepareMulAdd(Preparation &op) {
  const Type &a = op.type(0), &b = op.type(1), &c = op.type(2);
  const Type &result = op.resultType();
  bool isFloat = holdsFloats(result);
  if (!result.rows || a.rows != result.rows || a.columns != b.rows ||
      b.columns != result.columns || c.rows != result.rows ||
      c.columns != result.columns || result.scalar().float8 ||
      holdsFloats(a) != isFloat || holdsFloats(b) != isFloat ||
      holdsFloats(c) != isFloat)
    op.malformed();
}

/// `product` plus `addend`, clamped to the range of the result. Only this last
/// addition saturates: a product that is out of range is undefined.
IntResult addSaturating(uint64_t product, uint64_t addend, unsigned width,
                        bool isSigned) {
  if (isSigned ? !llvm::isIntN(width, static_cast<int64_t>(product))
               : !llvm::isUIntN(width, product))
    return {};
  if (!isSigned)
    return std::min(llvm::SaturatingAdd(product, addend),
                    llvm::maxUIntN(width));
  llvm::APInt sum = llvm::APInt(64, product).sadd_sat(llvm::APInt(64, addend));
  return std::clamp(sum.getSExtValue(), llvm::minIntN(width),
                    llvm::maxIntN(width));
}

void runMulAdd(const Group &group) {
  // The Cooperative Matrix Operands.
  constexpr uint32_t kSignedA = 1, kSignedB = 2, kSignedC = 4,
                     kSignedResult = 8, kSaturating = 16;
  const Lane &leader = group.leader();
  const Type &type = leader.resultType(), &element = type.scalar();
  if (!checkFullSubgroup(group) ||
      !leader.charge(uint64_t{type.rows} * type.columns * leader.type(1).rows))
    return;
  auto has = [&](uint32_t bit) {
    return !leader.inst.literals.empty() && (leader.literal(0) & bit) != 0;
  };
  bool saturates = has(kSaturating) && !holdsFloats(type);
  WideMatrix c = gather(group, 2, has(kSignedC));
  WideMatrix sum = saturates ? WideMatrix(c.rows, c.columns) : c;
  accumulateProduct(gather(group, 0, has(kSignedA)),
                    gather(group, 1, has(kSignedB)), sum, holdsFloats(type));
  for (const Lane *lane : group.lanes)
    lane->fill({});
  for (auto [index, cell, addend] : llvm::enumerate(sum.cells, c.cells)) {
    if (saturates) {
      auto [bits, isDefined] = addSaturating(cell.bits, addend.bits,
                                             element.width, has(kSignedResult));
      uint32_t undef = std::max(cell.undef, addend.undef);
      cell = isDefined || undef ? Cell{bits, undef} : leader.undef();
    }
    group.lanes[index % group.size]->set(index / group.size,
                                         narrow(element, cell));
  }
}

void runLength(const Lane &lane) {
  if (lane.inst.types.empty() || !lane.inst.types[0]->rows)
    return void(lane.malformed());
  lane.noteCaveat("a driver may distribute the elements of a cooperative "
                  "matrix among the invocations differently");
  lane.set(0, {lane.inst.types[0]->cells});
}

} // namespace

llvm::ArrayRef<Semantics> cooperativeMatrixSemantics() {
  static constexpr Semantics table[] = {
      collective("CooperativeMatrixLoadKHR", runTransfer<false>),
      collective("CooperativeMatrixStoreKHR", runTransfer<true>),
      collective("CooperativeMatrixMulAddKHR", runMulAdd, prepareMulAdd),
      {"CooperativeMatrixLengthKHR", runLength},
  };
  return table;
}

} // namespace spvflow::interpreter
