//===- Executable.h - A module, decoded for one launch ----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_EXECUTABLE_H
#define SPVFLOW_RUNTIME_INTERPRETER_EXECUTABLE_H

#include "runtime/interpreter/Code.h"
#include "runtime/interpreter/Memory.h"
#include "runtime/interpreter/Spelling.h"
#include "runtime/launch/Signature.h"
#include "spvflow/runtime/Interpreter.h"

#include "llvm/Support/StringSaver.h"

namespace spvflow::interpreter {

/// What an object with a fixed address is: a parameter's memory, the push
/// constants, or a global variable.
struct Global {
  Sharing sharing = Sharing::Launch;
  /// The op that declares a variable, or the entry point for a parameter's.
  mlir::Operation *variable = nullptr;
  /// Or else the index of an input. The push constants follow the parameters.
  std::optional<size_t> input;
  /// Of a variable.
  const Type *type = nullptr;
  uint64_t size = 0;
  std::optional<spv::BuiltIn> builtIn;
  /// Empty where the contents start out undefined.
  llvm::SmallVector<Cell, 0> initializer;
};

/// Whether a scalar within a parameter is a pointer that an input stands for.
inline bool needsBuffer(const Type &scalar) {
  return scalar.storage == spv::StorageClass::CrossWorkgroup ||
         scalar.storage == spv::StorageClass::Generic;
}

/// Only one thread may use the functions that are not const.
class Executable {
public:
  Executable(mlir::spirv::ModuleOp module, const runtime::Launch &launch,
             const runtime::InterpreterOptions &options);

  // EntryPoint.cpp

  /// Fills in `entry` and `signature`.
  llvm::Error readEntryPoint();
  /// The size that the entry point requires, or else that of the options.
  uint32_t subgroupSize() const {
    return signature.subgroupSize ? signature.subgroupSize
                                  : options.subgroupSize;
  }
  /// The set and binding of a global variable that an input stands for.
  std::optional<std::pair<uint32_t, uint32_t>>
  bufferBindingOf(mlir::Operation *variable);

  // Globals.cpp

  /// Gives the inputs their addresses. The launch must fit the signature.
  void placeInputs();
  /// The address of the memory that stands for parameter `index`.
  uint64_t addressOfInput(size_t index) const;
  /// Appends the cells of the argument for parameter `index`, of `type`.
  void appendArgument(size_t index, const Type &type,
                      llvm::SmallVectorImpl<Cell> &cells) const;
  /// The type of a global variable. It has a pointee even if it is untyped.
  const Type &pointerTypeOf(mlir::Operation *variable);
  /// The address of a global variable; nothing if it is not supported.
  std::optional<uint64_t> addressOf(mlir::Operation *variable);

  // Constants.cpp

  /// Appends the cells of a constant, spelled as docs/raw-spelling.md has it.
  /// Returns false if it is not supported, or is not of `type`.
  [[nodiscard]] bool evaluate(mlir::Attribute value, const Type &type,
                              llvm::SmallVectorImpl<Cell> &cells);
  /// The same for an operand that is the id of a constant. Returns its type, or
  /// null.
  const Type *evaluate(const dialect::RawOperand &operand,
                       llvm::SmallVectorImpl<Cell> &cells);
  /// The value of a literal, or of an integer constant.
  std::optional<uint32_t> wordOf(const dialect::RawOperand &operand);

  // Decoder.cpp

  /// The code of a function with a body, which may not be decoded yet.
  Function &functionOf(mlir::spirv::FuncOp op);
  /// A function pointer is the function's index plus one. Null for other bits.
  Function *functionAt(uint64_t pointer) const {
    return pointer - 1 < functions.size() ? functions[pointer - 1].get()
                                          : nullptr;
  }
  /// Decodes `function` unless that is done. An op that is not supported fails
  /// only when it is reached.
  void decode(Function &function);
  /// Decodes the entry point and all that it may call, and finds where their
  /// lanes reconverge. A launch of one invocation can do without this.
  void decodeAll(bool hasSeveralInvocations);
  /// The op that a Cell's `undef` stands for.
  mlir::Operation *origin(uint32_t number) const { return origins[number - 1]; }
  /// A copy of `text` that lives as long as the executable.
  llvm::StringRef save(const llvm::Twine &text) {
    return llvm::StringSaver(allocator).save(text);
  }

  mlir::spirv::ModuleOp module;
  const runtime::Launch &launch;
  const runtime::InterpreterOptions &options;
  mlir::SymbolTable symbols;
  TypeTable types;

  mlir::spirv::FuncOp entry;
  runtime::Signature signature;
  /// By object number. Object 0 never exists, which makes zero the null
  /// pointer.
  std::vector<Global> globals;

private:
  friend class Decoder;

  runtime::Parameter describe(runtime::ParameterKind kind, const Type &type);
  llvm::Error readParameters();
  void readHeldPointers();
  void readResource(mlir::Operation *variable);
  llvm::Error readConstant(mlir::Operation *op);
  llvm::Error readExecutionMode(mlir::Operation *op);

  uint32_t placeVariable(mlir::Operation *variable);
  uint32_t addGlobal(Global global);

  bool evaluateElements(mlir::ArrayAttr elements, const Type &type,
                        llvm::SmallVectorImpl<Cell> &cells);
  bool evaluateSplat(mlir::Attribute element, const Type &type,
                     llvm::SmallVectorImpl<Cell> &cells);
  bool evaluateSymbol(mlir::Operation *op, const Type &type,
                      llvm::SmallVectorImpl<Cell> &cells);
  bool evaluateRaw(mlir::Operation *op, const Type &type,
                   llvm::SmallVectorImpl<Cell> &cells);

  std::vector<std::unique_ptr<Function>> functions;
  llvm::SmallDenseMap<mlir::Operation *, Function *> functionsByOp;
  llvm::SmallDenseMap<mlir::OperationName, const Semantics *, 32> semantics;
  /// Object numbers; zero for a variable that is not supported.
  llvm::SmallDenseMap<mlir::Operation *, uint32_t, 8> variableNumbers;
  uint32_t firstInputNumber = 0;
  /// For each parameter of a kernel, the input for the first pointer within it.
  std::vector<size_t> firstHeldInputs;
  /// The object that all Workgroup blocks share; zero until there is one.
  uint32_t workgroupBlockNumber = 0;
  /// Empty while a symbol is being evaluated, and if that failed.
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<Cell, 1>> symbolValues;
  unsigned constantDepth = 0;
  std::vector<mlir::Operation *> origins;
  /// Counts towards kMaxProgramScalars.
  uint64_t scalars = 0;
  llvm::BumpPtrAllocator allocator;
};

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_EXECUTABLE_H
