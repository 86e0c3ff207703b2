//===- Declarations.h - Ids for types, constants and symbols ----*- C++ -*-===//
//
// Each is declared when it is first asked for, after all that it needs. They
// need one another (an array's length may be a specialization constant), so
// they share a class; Types.cpp, Constants.cpp and Symbols.cpp hold one each.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_DECLARATIONS_H
#define SPVFLOW_SERIALIZER_DECLARATIONS_H

#include "binary/Capabilities.h"
#include "cfg/FlatFunction.h"
#include "dialect/Decorations.h"
#include "dialect/ImpliedBlocks.h"
#include "serializer/ModuleWriter.h"

#include "llvm/ADT/SmallSet.h"

namespace spvflow::serializer {

/// The literal words of a number of `width` bits, in a constant or a case. The
/// rest of the last word repeats the sign of a signed type, and is otherwise
/// zero.
inline uint64_t literalWords(uint64_t bits, unsigned width, bool isSigned) {
  bits = isSigned ? llvm::SignExtend64(bits, width)
                  : bits & llvm::maskTrailingOnes<uint64_t>(width);
  return width > 32 ? bits : static_cast<uint32_t>(bits);
}

class Declarations final : public cfg::FlatModuleWithIntegers {
public:
  /// Writes the capabilities, the extensions and the memory model.
  Declarations(mlir::spirv::ModuleOp module, ModuleWriter &writer);

  ModuleWriter &writer;

  uint32_t version() const { return versionWord; }
  bool isShader() const { return hasShader; }
  /// Whether paths may meet only where the structure says so.
  bool reconvergesMaximally() const { return hasMaximalReconvergence; }
  /// Whether a conditional branch needs two targets.
  bool labelsMustDiffer() const {
    return version() >= binary::versionWord(6) || reconvergesMaximally();
  }

  Id type(mlir::Type type) {
    if (type != lastType.first) {
      auto found = types.find(type);
      lastType = {type,
                  found != types.end() ? found->second : declareType(type)};
    }
    return lastType.second;
  }
  /// `value` is any spelling of a constant, or a symbol.
  Id constant(mlir::Attribute value, mlir::Type type);
  Id replicatedConstant(mlir::Attribute value, mlir::Type type);
  /// An unsigned 32-bit constant.
  Id integer(uint32_t value) override;
  Id integerType() override;
  Id symbol(mlir::StringAttr name);
  /// Whether the binary has `type` as a signed integer type. A Kernel has none.
  bool isSigned(mlir::Type type) const {
    return type.isSignedInteger() && !hasCapability(spv::Capability::Kernel);
  }

  /// These declare nothing, and give zero for what has not been declared.
  Id findSymbol(mlir::StringAttr name) const {
    return symbols.lookup(name).id.value_or(0);
  }
  Id findConstant(mlir::Attribute value, mlir::Type type) const {
    return constants.lookup({value, type});
  }
  const auto &declaredTypes() const { return types; }

  /// Writes a module-level op other than a function or graph.
  void writeGlobal(mlir::Operation *op);

  /// Appends an operand of any kind but Value.
  void appendOperand(WordSink &words, const dialect::RawOperand &operand);
  /// Refuses an instruction that the grammar does not lay out with exactly
  /// `idCount` id operands.
  void checkLayout(llvm::ArrayRef<uint32_t> instruction, size_t idCount);

  void decorateParameter(Id target,
                         llvm::ArrayRef<dialect::Decoration> decorations);
  /// Gives `target` the decorations and the name of the current op.
  void decorateFromOp(Id target);
  /// Declares a constant that has the decorations of all of `ops`, unless an
  /// equal one has been declared.
  Id internDecorated(Op opcode, Id type, llvm::ArrayRef<uint32_t> operands,
                     llvm::ArrayRef<mlir::Operation *> ops);

  Id newId() override { return writer.newId(); }
  Id newIdLike(Id original) override;
  bool hasDecoration(Id id, spv::Decoration kind) const override;
  llvm::ArrayRef<uint32_t> declaration(Id id) const override {
    return writer.declaration(id);
  }
  bool hasCapability(spv::Capability capability) const override {
    return capabilities.has(capability);
  }
  spv::AddressingModel addressingModel() const override { return addressing; }
  Id undef(Id type) override;
  Id boolType() override;
  Id boolean(bool value) override;

private:
  // Declarations.cpp
  void writeRequirements(mlir::spirv::ModuleOp module);
  /// The decorations as instructions with no target yet.
  Words encodeDecorations(llvm::ArrayRef<dialect::Decoration> decorations);
  Words encodeOpDecorations();
  void emitDecorations(Id target, llvm::ArrayRef<uint32_t> encoded);
  /// Guards the recursion through types, constants and symbols.
  bool isTooDeep();

  // Types.cpp
  Id declareType(mlir::Type type);
  Id buildType(mlir::Type type);
  Id internType(Op opcode, llvm::ArrayRef<uint32_t> operands,
                llvm::ArrayRef<dialect::Decoration> decorations = {});
  Id scalarType(mlir::Type type);
  Id arrayType(mlir::Type element, uint32_t length, uint32_t stride);
  void refuseInnerBlocks(mlir::spirv::StructType block);
  Id structType(mlir::spirv::StructType type);
  Id pointerType(mlir::Type type, uint32_t storage, mlir::Type pointee,
                 bool isDistinct);
  Id tensorType(mlir::spirv::TensorArmType type);
  Id signatureType(Op opcode, uint32_t first, mlir::TypeRange inputs,
                   mlir::TypeRange outputs);
  Id placeholderType(mlir::Type type);

  // Constants.cpp
  Id buildConstant(mlir::Attribute value, mlir::Type type);
  Id denseConstant(mlir::DenseElementsAttr value, mlir::Type type,
                   uint64_t &next);
  bool encodeScalar(mlir::Attribute value, mlir::Type type, WordSink &words);
  mlir::Type elementType(mlir::Type composite, unsigned index);
  std::optional<uint64_t> elementCount(mlir::Type composite);

  // Symbols.cpp
  void indexModule(mlir::spirv::ModuleOp module);
  Id declareSymbol(mlir::Operation *op);
  Id declareVariable(mlir::spirv::GlobalVariableOp variable);
  Id declareSpecConstant(mlir::spirv::SpecConstantOp constant);
  Id declareNew(Op opcode, Id type, llvm::ArrayRef<uint32_t> operands);
  Id writeRaw(mlir::Operation *op);
  void writeEntryPoint(Section section, Op opcode,
                       llvm::ArrayRef<uint32_t> prefix,
                       mlir::FlatSymbolRefAttr function,
                       mlir::ArrayAttr interface);
  void writeExecutionMode(mlir::spirv::ExecutionModeOp mode);

  mlir::MLIRContext *context;
  uint32_t versionWord = 0;
  spv::AddressingModel addressing;
  binary::Capabilities capabilities;
  bool hasShader = false;
  bool hasDecorateString = false;
  bool hasMaximalReconvergence = false;
  unsigned depth = 0;

  llvm::SmallDenseMap<mlir::Type, Id, 64> types;
  std::pair<mlir::Type, Id> lastType;
  llvm::DenseMap<mlir::Type, mlir::Operation *> placeholderTypes;
  dialect::ImpliedBlocks impliedBlocks;
  /// Pointers whose pointee is being declared, with the id of their forward
  /// declaration once they need one.
  llvm::SmallDenseMap<mlir::Type, std::optional<Id>, 8> openPointers;
  llvm::SmallDenseMap<Id, uint32_t, 8> structDepths;
  llvm::SmallDenseMap<std::pair<mlir::Attribute, mlir::Type>, Id, 32> constants;

  struct Symbol {
    mlir::Operation *op;
    std::optional<Id> id;
  };
  llvm::SmallDenseMap<mlir::StringAttr, Symbol, 16> symbols;
  llvm::SmallDenseMap<Id, uint32_t> modeCounts;
  uint32_t variableCount = 0;
  /// The raw ops that follow a function.
  llvm::DenseSet<mlir::Operation *> trailing;
  llvm::DenseMap<Id, binary::Words> decorationsOf;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_DECLARATIONS_H
