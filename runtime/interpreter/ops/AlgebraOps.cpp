//===- AlgebraOps.cpp - Products of vectors and matrices, and geometry ----===//

#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/ops/Numbers.h"

#include "llvm/ADT/APInt.h"

#include <cmath>

namespace spvflow::interpreter {
namespace {

/// A scalar, a vector, or a matrix by columns.
using Numbers = llvm::SmallVector<double, 16>;

/// The first `count` components of an operand; by default, as many as operand 0
/// has.
Numbers read(const Lane &lane, size_t operand, size_t count = 0) {
  Numbers numbers(count ? count : lane.type(0).cells);
  for (auto [index, number] : llvm::enumerate(numbers))
    number = numberOf(lane.type(operand).scalar(), lane.cell(operand, index));
  return numbers;
}

template <Numbers (*compute)(const Lane &)>
void runNumeric(const Lane &lane) {
  if (lane.propagateUndef())
    return;
  llvm::SmallVector<Cell, 16> cells;
  for (double number : compute(lane))
    cells.push_back(cellOf(lane.resultType().scalar(), number));
  lane.set(cells);
}

double dot(const Numbers &a, const Numbers &b) {
  double sum = 0;
  for (auto [x, y] : llvm::zip(a, b))
    sum += x * y;
  return sum;
}

/// s * a + t * b
Numbers blend(double s, Numbers a, double t, const Numbers &b) {
  for (auto [x, y] : llvm::zip(a, b))
    x = s * x + t * y;
  return a;
}

Numbers scaled(double factor, Numbers a) {
  for (double &x : a)
    x *= factor;
  return a;
}

/// Squares could overflow or underflow.
double norm(const Numbers &a) {
  double length = 0;
  for (double x : a)
    length = std::hypot(length, x);
  return length;
}

/// Operand 0 times operand 1, where `inner` is the extent that they share.
Numbers product(const Lane &lane, size_t inner) {
  Numbers a = read(lane, 0), b = read(lane, 1, lane.type(1).cells);
  inner = std::max<size_t>(inner, 1);
  size_t rows = a.size() / inner, columns = b.size() / inner;
  if (rows * columns != lane.resultType().cells || rows > 16 || columns > 16)
    return {};
  Numbers result(rows * columns);
  for (size_t column = 0; column < columns; ++column)
    for (size_t row = 0; row < rows; ++row)
      for (size_t k = 0; k < inner; ++k)
        result[column * rows + row] +=
            a[k * rows + row] * b[column * inner + k];
  return result;
}

Numbers matrixProduct(const Lane &lane) {
  return product(lane, lane.type(0).count);
}
Numbers outerProduct(const Lane &lane) { return product(lane, 1); }

Numbers withoutRowAndColumn(const Numbers &matrix, size_t size, size_t row,
                            size_t column) {
  Numbers rest;
  for (auto [index, number] : llvm::enumerate(matrix))
    if (index % size != row && index / size != column)
      rest.push_back(number);
  return rest;
}

double determinantOf(const Numbers &matrix, size_t size) {
  double sum = size == 0;
  for (size_t row = 0; row < size; ++row)
    sum += (row % 2 ? -1 : 1) * matrix[row] *
           determinantOf(withoutRowAndColumn(matrix, size, row, 0), size - 1);
  return sum;
}

size_t squareSize(const Lane &lane) {
  return std::clamp(lane.type(0).count, 1U, 4U);
}

Numbers determinant(const Lane &lane) {
  size_t size = squareSize(lane);
  return {determinantOf(read(lane, 0, size * size), size)};
}

Numbers inverse(const Lane &lane) {
  size_t size = squareSize(lane);
  Numbers matrix = read(lane, 0, size * size), adjugate;
  for (size_t row = 0; row < size; ++row)
    for (size_t column = 0; column < size; ++column)
      adjugate.push_back(
          ((row + column) % 2 ? -1 : 1) *
          determinantOf(withoutRowAndColumn(matrix, size, row, column),
                        size - 1));
  return scaled(1 / determinantOf(matrix, size), adjugate);
}

void runInverse(const Lane &lane) {
  runNumeric<inverse>(lane);
  if (determinant(lane)[0] == 0)
    lane.fill(lane.undef());
}

Numbers length(const Lane &lane) { return {norm(read(lane, 0))}; }

Numbers distance(const Lane &lane) {
  return {norm(blend(1, read(lane, 0), -1, read(lane, 1)))};
}

/// OpenCL defines it for a zero vector and for infinite components too.
template <bool isOpenCL>
Numbers normalize(const Lane &lane) {
  Numbers a = read(lane, 0);
  if (isOpenCL && llvm::any_of(a, [](double x) { return std::isinf(x); }))
    for (double &x : a)
      x = std::isinf(x) ? std::copysign(1, x) : 0 * x;
  double length = norm(a);
  if (!isOpenCL || length != 0)
    for (double &x : a)
      x /= length;
  return a;
}

Numbers cross(const Lane &lane) {
  Numbers a = read(lane, 0, 3), b = read(lane, 1, 3);
  Numbers result = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                    a[0] * b[1] - a[1] * b[0]};
  result.resize(lane.type(0).cells);
  return result;
}

Numbers faceForward(const Lane &lane) {
  return scaled(dot(read(lane, 1), read(lane, 2)) < 0 ? 1 : -1, read(lane, 0));
}

Numbers reflect(const Lane &lane) {
  Numbers incident = read(lane, 0), normal = read(lane, 1);
  return blend(1, incident, -2 * dot(normal, incident), normal);
}

Numbers refract(const Lane &lane) {
  Numbers incident = read(lane, 0), normal = read(lane, 1);
  double eta = read(lane, 2, 1)[0], cosine = dot(normal, incident);
  double k = 1 - eta * eta * (1 - cosine * cosine);
  if (k < 0)
    return Numbers(incident.size());
  return blend(eta, incident, -(eta * cosine + std::sqrt(k)), normal);
}

/// A scalar operand packs four bytes. A third operand is added with saturation.
template <bool firstSigned, bool secondSigned>
void runIntegerDot(const Lane &lane) {
  if (lane.propagateUndef())
    return;
  constexpr unsigned wide = 160;
  bool packed = lane.type(0).isScalar();
  auto factor = [&](size_t operand, size_t index, bool isSigned) {
    llvm::APInt value(packed ? 8 : lane.type(operand).scalar().width,
                      packed ? lane.cell(operand).bits >> 8 * index
                             : lane.cell(operand, index).bits,
                      false, true);
    return isSigned && value.getBitWidth() ? value.sext(wide)
                                           : value.zext(wide);
  };
  llvm::APInt sum(wide, 0);
  for (size_t index = 0; index < (packed ? 4 : lane.type(0).cells); ++index)
    sum += factor(0, index, firstSigned) * factor(1, index, secondSigned);
  unsigned width = std::max(lane.resultType().width, 1U);
  if (lane.operandCount() > 2)
    sum = firstSigned ? (sum + llvm::APInt(wide, lane.signedValue(2), true))
                            .truncSSat(width)
                      : (sum + lane.cell(2).bits).truncUSat(width);
  lane.set(0, {sum.trunc(width).getZExtValue()});
}

} // namespace

llvm::ArrayRef<Semantics> algebraSemantics() {
  static constexpr Semantics table[] = {
      {"Dot VectorTimesMatrix MatrixTimesVector MatrixTimesMatrix",
       runNumeric<matrixProduct>},
      {"OuterProduct", runNumeric<outerProduct>},
      {.names = "GL.Determinant", .run = runNumeric<determinant>, .weight = 4},
      {.names = "GL.MatrixInverse", .run = runInverse, .weight = 24},
      {"GL.Length CL.length CL.fast_length", runNumeric<length>},
      {"GL.Distance CL.distance CL.fast_distance", runNumeric<distance>},
      {"GL.Normalize", runNumeric<normalize<false>>},
      {"CL.normalize CL.fast_normalize", runNumeric<normalize<true>>},
      {"GL.Cross CL.cross", runNumeric<cross>},
      {"GL.FaceForward", runNumeric<faceForward>},
      {"GL.Reflect", runNumeric<reflect>},
      {.names = "GL.Refract", .run = runNumeric<refract>, .weight = 3},
      {.names = "SDot SDotAccSat",
       .run = runIntegerDot<true, true>,
       .weight = 20},
      {.names = "UDot UDotAccSat",
       .run = runIntegerDot<false, false>,
       .weight = 20},
      {.names = "SUDot SUDotAccSat",
       .run = runIntegerDot<true, false>,
       .weight = 20},
  };
  return table;
}

} // namespace spvflow::interpreter
