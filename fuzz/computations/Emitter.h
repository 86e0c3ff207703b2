//===- Emitter.h - The module and the values of a computation ---*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_COMPUTATIONS_EMITTER_H
#define SPVFLOW_FUZZ_COMPUTATIONS_EMITTER_H

#include "fuzz/generators/Random.h"
#include "fuzz/generators/Recipe.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OwningOpRef.h"

namespace spvflow::fuzz {

/// Appends ops to the entry point of a new module.
///
/// C++ evaluates a call's arguments in any order, but a braced list from left
/// to right. So calls that emit or draw are nested only inside braces.
class Emitter {
public:
  /// Elements of each buffer.
  static constexpr unsigned kInputs = 4, kOutputsPerStatement = 4;

  Emitter(mlir::MLIRContext *context, Flavour flavour, unsigned bufferSize);
  mlir::OwningOpRef<mlir::spirv::ModuleOp> finish();

  bool isKernel() const { return flavour == Flavour::Kernel; }

  /// Creates `spirv.NAME`. Without a type, it has that of its last operand.
  mlir::Value op(llvm::StringRef name, mlir::Type type,
                 mlir::ArrayRef<mlir::Value> operands);
  mlir::Value op(llvm::StringRef name, mlir::ArrayRef<mlir::Value> operands) {
    return op(name, operands.back().getType(), operands);
  }
  mlir::Value compare(llvm::StringRef name,
                      mlir::ArrayRef<mlir::Value> operands);
  mlir::Value extract(mlir::Value composite, llvm::ArrayRef<int32_t> path);

  /// Draws a scalar or vector type of 8 to 64 bits.
  mlir::Type drawIntegerType();
  /// `element`, in the shape of `type`.
  static mlir::Type withElement(mlir::Type type, mlir::Type element);

  /// A constant with `value`, cut to the type's width, in each component.
  mlir::Value integer(mlir::Type type, uint64_t value);
  mlir::Value index(uint64_t value) { return integer(b.getI32Type(), value); }
  /// A constant whose components have the bits that `draw` gives.
  mlir::Value constant(mlir::Type type, llvm::function_ref<uint64_t()> draw);
  /// The bits of an integer that is small, or close to a power of two.
  uint64_t drawBoundary(unsigned width);
  mlir::Value boundaryConstant(mlir::Type type);

  /// Loads a scalar or a vector from the inputs.
  mlir::Value input(mlir::Type type);
  /// An input or an integer constant.
  mlir::Value leaf(mlir::Type type);
  /// Stores each scalar of a value to the statement's next output.
  void output(mlir::Value value);
  /// A pointer to an element of the i32 buffer.
  mlir::Value word(mlir::Value position) { return element(0, position); }

  /// Moves on to the next statement's outputs.
  void startStatement(uint64_t seed);
  unsigned firstOutput() const {
    return kInputs + kOutputsPerStatement * (statements - 1);
  }
  /// A variable in the Function storage class, after a store of `value`.
  mlir::Value variable(mlir::Value value);

  mlir::ImplicitLocOpBuilder b;
  Random random{0};

private:
  mlir::Value element(unsigned buffer, mlir::Value position);

  Flavour flavour;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> module;
  mlir::spirv::FuncOp function;
  llvm::SmallVector<mlir::spirv::GlobalVariableOp, 3> globals;
  unsigned statements = 0, outputs = 0;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_COMPUTATIONS_EMITTER_H
