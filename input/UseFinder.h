//===- UseFinder.h - Finds what a module uses of its target -----*- C++ -*-===//
//
// Each instruction, enumerant and decoration of the module is looked up in the
// SPIR-V grammar (OpUses.cpp). The needs of types stand mostly in the
// specification's prose, and are written out in TypeUses.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_USEFINDER_H
#define SPVFLOW_INPUT_USEFINDER_H

#include "dialect/Decorations.h"
#include "dialect/OpTable.h"
#include "input/Requirements.h"

namespace spvflow::input {

class UseFinder {
public:
  UseFinder(mlir::spirv::ModuleOp module, mlir::spirv::TargetEnvAttr target,
            Requirements &needs);

  /// Tells `needs` all that the module uses.
  mlir::LogicalResult run();

private:
  /// The storage class of the pointer through which a type was reached, if any.
  using Storage = std::optional<mlir::spirv::StorageClass>;
  using Operands = llvm::ArrayRef<dialect::RawOperand>;

  template <typename Enum>
  static uint32_t word(Enum value) {
    return static_cast<uint32_t>(value);
  }
  /// Calls one of the dialect's readers. What is malformed is left for the
  /// serializer to report.
  void quietly(llvm::function_ref<mlir::LogicalResult()> read);

  bool isKernel() {
    return module.getMemoryModel() == mlir::spirv::MemoryModel::OpenCL;
  }

  // OpUses.cpp
  void addOp(mlir::Operation *op);
  void addStockOp(mlir::Operation *op, const dialect::OpRow &row);
  void addMlirRequirements(mlir::Operation *op);
  void addOperandRules(mlir::Operation *op, spv::Op opcode);
  void addEnumSlot(mlir::Attribute attribute, uint32_t value);
  void addControl(llvm::StringRef kind, mlir::Attribute list, uint32_t mask);
  void addFunction(mlir::spirv::FuncOp function);
  void addDescriptor(mlir::Type type);
  void addRawOp(mlir::Operation *op, Storage storage);
  void addInstruction(spv::Op opcode, Operands operands, Storage storage = {});
  void addProseRules(spv::Op opcode, Operands operands, Storage storage);
  void addEnumerant(llvm::StringRef kind, uint32_t value);
  void addImport(llvm::StringRef name);
  void addDecorations(const dialect::Decorations &decorations);

  // TypeUses.cpp
  void addType(mlir::Type type, Storage storage = {});
  void addPointer(mlir::spirv::StorageClass storage, mlir::Type pointee);
  void addNumber(bool isFloat, unsigned width, Storage storage);
  void addNarrowStorage(unsigned width, mlir::spirv::StorageClass storage);
  void addArithmetic(mlir::Type type);
  void addAtomic(spv::Op opcode, mlir::Type pointer);
  void addVariablePointer(mlir::Type type);
  void addVector(uint64_t length);
  void addImage(Operands operands);

  mlir::spirv::ModuleOp module;
  mlir::spirv::TargetEnvAttr target;
  Requirements &needs;
  bool hasEntryPoint = false;
  /// The first op with the scope Device.
  mlir::Operation *deviceScopeUser = nullptr;
  /// The first op with a decoration that the Vulkan memory model replaces.
  mlir::Operation *coherenceUser = nullptr;
  /// The raw op that declares each placeholder type.
  llvm::DenseMap<mlir::Type, mlir::Operation *> placeholders;
  llvm::DenseSet<std::pair<mlir::Type, uint64_t>> seenTypes;
};

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_USEFINDER_H
