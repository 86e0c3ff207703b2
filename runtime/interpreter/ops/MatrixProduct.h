//===- MatrixProduct.h - A product of matrices, plus a third ----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_OPS_MATRIXPRODUCT_H
#define SPVFLOW_RUNTIME_INTERPRETER_OPS_MATRIXPRODUCT_H

#include "runtime/interpreter/Step.h"
#include "runtime/interpreter/ops/Numbers.h"

namespace spvflow::interpreter {

/// A matrix that has been gathered from the lanes of a subgroup. Its elements
/// are wide: a float has the bits of a double, and an integer has 64 bits.
class WideMatrix {
public:
  WideMatrix(size_t rows, size_t columns)
      : rows(rows), columns(columns), cells(rows * columns) {}

  Cell &at(size_t row, size_t column) { return cells[row * columns + column]; }
  Cell at(size_t row, size_t column) const {
    return cells[row * columns + column];
  }

  size_t rows;
  size_t columns;
  /// In row-major order.
  std::vector<Cell> cells;
};

inline bool holdsFloats(const Type &type) {
  return type.scalar().kind == Type::Float || type.scalar().float8;
}

/// A float or an integer of type `scalar` as an element of a WideMatrix.
inline Cell widen(const Type &scalar, Cell cell, bool isSigned) {
  if (scalar.float8)
    cell.bits = std::bit_cast<uint64_t>(
        llvm::APFloat(*scalar.float8, llvm::APInt(8, cell.bits & 0xff))
            .convertToDouble());
  else if (scalar.kind == Type::Float)
    cell.bits = std::bit_cast<uint64_t>(toDouble(scalar.format, cell.bits));
  else if (isSigned)
    cell.bits = llvm::SignExtend64(cell.bits, scalar.width);
  return cell;
}

/// The reverse: a float is rounded, and an integer keeps its low bits.
inline Cell narrow(const Type &scalar, Cell cell) {
  cell.bits = scalar.kind == Type::Float
                  ? fromDouble(scalar.format, std::bit_cast<double>(cell.bits))
                  : cell.bits & llvm::maskTrailingOnes<uint64_t>(scalar.width);
  return cell;
}

/// Adds `a` times `b` to `c`. Floats are summed as doubles, and integers wrap.
/// An element is undefined if any that it depends on is.
inline void accumulateProduct(const WideMatrix &a, const WideMatrix &b,
                              WideMatrix &c, bool isFloat) {
  auto number = [](Cell cell) { return std::bit_cast<double>(cell.bits); };
  for (size_t row = 0; row < c.rows; ++row)
    for (size_t inner = 0; inner < a.columns; ++inner) {
      Cell left = a.at(row, inner);
      for (size_t column = 0; column < c.columns; ++column) {
        Cell right = b.at(inner, column), &sum = c.at(row, column);
        sum.undef = std::max(sum.undef, std::max(left.undef, right.undef));
        sum.bits = isFloat ? std::bit_cast<uint64_t>(
                                 number(sum) + number(left) * number(right))
                           : sum.bits + left.bits * right.bits;
      }
    }
}

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_OPS_MATRIXPRODUCT_H
