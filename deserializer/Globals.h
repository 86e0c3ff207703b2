//===- Globals.h - Types, constants and symbols by id -----------*- C++ -*-===//
//
// Each is translated when it is first asked for. They need one another, so they
// share a class; Types.cpp, Constants.cpp and Symbols.cpp hold one each. After
// an error they return harmless error values, never null.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_GLOBALS_H
#define SPVFLOW_DESERIALIZER_GLOBALS_H

#include "deserializer/Source.h"
#include "dialect/Decorations.h"
#include "dialect/ImpliedBlocks.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ScopedPrinter.h"

namespace spvflow::deserializer {

/// A constant as an attribute.
struct ConstantValue {
  /// A symbol reference where the constant has no spelling in place.
  mlir::Attribute attribute;
  /// Whether spirv.Constant takes it.
  bool isStock = false;
  /// How many attributes its text holds.
  uint32_t weight = 1;
};

class Globals {
public:
  Globals(Source &source, mlir::spirv::ModuleOp module);

  Source &source;

  mlir::Type type(Id id) {
    return id < types.size() && types[id] ? types[id] : translateType(id);
  }
  /// Refuses a type that no value can have.
  mlir::Type valueType(Id id);
  /// Whether `type` is the placeholder for a signed integer of unusual width.
  bool isSignedPlaceholder(mlir::Type type) const {
    return signedPlaceholders.contains(type);
  }
  /// For any module-level value.
  ConstantValue constant(Id id);
  /// The value of an undecorated integer OpConstant, if it fits in a word.
  std::optional<uint32_t> number(Id id) const;

  /// Gives the symbol of `id` this name, unless it has one or that is taken.
  void preferName(Id id, llvm::StringRef name);
  /// Adds the op that defines the symbol, unless that is a function or graph.
  mlir::FlatSymbolRefAttr symbol(Id id);
  /// Null for a function or graph.
  mlir::Operation *symbolOp(Id id);

  /// These translate nothing, and give null for what has not been asked for.
  mlir::Type findType(Id id) const { return types[id]; }
  ConstantValue findConstant(Id id) const { return constants.lookup(id); }
  mlir::FlatSymbolRefAttr findSymbol(Id id) const {
    Symbol entry = symbols.lookup(id);
    return entry.isStarted ? entry.name : nullptr;
  }

  /// Says that a location somewhere in the module holds a name.
  void noteNamedLocation();

  /// Adds an op after all others. Those that `symbol` adds come before the
  /// first.
  void append(mlir::Operation *op);
  /// Adds a module-level instruction in its raw spelling, after all other ops.
  void appendRaw(const Instruction &inst);
  /// Keeps the decorated types that nothing has asked for.
  void keepUnusedTypes();

  /// A raw op for one instruction, without results. `isValue` says which ids
  /// are SSA operands, and adds them to the state.
  mlir::OperationState rawState(
      WordsRef words,
      llvm::function_ref<bool(Id, mlir::OperationState &)> isValue = nullptr);
  /// The operand of a raw op for a module-level id.
  dialect::RawOperand idOperand(Id id);
  /// The `operands` list for `words` from word `first` on.
  mlir::ArrayAttr spellOperands(WordsRef words, size_t first,
                                llvm::function_ref<bool(Id)> isValue = nullptr);

  /// Without exact repeats.
  dialect::Decorations decorationsOf(Id id);
  /// The attributes for an op whose own attributes are `taken`.
  mlir::NamedAttrList
  spellDecorations(llvm::ArrayRef<dialect::Decoration> decorations,
                   llvm::ArrayRef<mlir::StringAttr> taken = {});
  /// A raw OpDecorate or the like, whose first operand is `target`.
  mlir::OperationState rawDecoration(mlir::Attribute target,
                                     const dialect::Decoration &decoration);

private:
  struct Symbol {
    mlir::FlatSymbolRefAttr name;
    mlir::Operation *op = nullptr;
    bool isStarted = false;
  };

  // Globals.cpp
  bool isTooDeep();
  void appendContinuations(const Instruction &inst,
                           mlir::OperationState &state);
  void addGlobal(mlir::Operation *op);

  // Types.cpp
  mlir::Type translateType(Id id);
  mlir::Type stockType(const Instruction &inst);
  mlir::Type scalarType(const Instruction &inst);
  mlir::Type imageType(const Instruction &inst);
  mlir::Type arrayType(const Instruction &inst);
  mlir::Type tensorType(const Instruction &inst);
  mlir::Type signatureType(const Instruction &inst);
  mlir::Type structType(const Instruction &inst);
  mlir::Type placeholder(const Instruction &inst);
  bool isComposable(Id id);
  bool weigh(const Instruction &inst);
  void decorateType(mlir::Type type,
                    llvm::ArrayRef<dialect::Decoration> decorations);
  std::string nextStructName(llvm::StringRef base);

  // Constants.cpp
  ConstantValue inlineConstant(const Instruction &inst);
  ConstantValue compositeConstant(const Instruction &inst, mlir::Type type);
  mlir::TypedAttr scalarValue(const Instruction &inst);

  // Symbols.cpp
  mlir::FlatSymbolRefAttr nameSymbol(Symbol &entry, const Instruction &inst);
  mlir::Operation *stockSymbol(const Instruction &inst, mlir::StringAttr name);
  mlir::Operation *globalVariable(const Instruction &inst,
                                  mlir::StringAttr name);
  mlir::Operation *specComposite(const Instruction &inst,
                                 mlir::StringAttr name);
  mlir::Operation *rawGlobal(const Instruction &inst, mlir::StringAttr name);

  mlir::spirv::ModuleOp module;
  /// Has no insertion point.
  mlir::OpBuilder builder;
  mlir::Operation *firstAppended = nullptr;
  unsigned depth = 0, specDepth = 0;
  bool hasNamedLocation = false;

  std::vector<mlir::Type> types;
  /// How many types the text of each holds.
  llvm::SmallDenseMap<Id, uint32_t, 16> typeWeights;
  /// The arrays and unnamed structs that an id has become.
  llvm::SmallDenseSet<mlir::Type, 8> aggregates;
  llvm::SmallDenseSet<mlir::Type, 2> signedPlaceholders;
  llvm::StringMap<unsigned> structNames;
  unsigned placeholderCount = 0;
  std::optional<uint64_t> fingerprint;
  llvm::SmallDenseMap<Id, ConstantValue, 32> constants;

  llvm::DenseMap<Id, Symbol> symbols;
  /// The names in use, each with the last number put after it.
  llvm::DenseMap<mlir::StringAttr, unsigned> symbolNames;
};

inline bool isType(const Instruction &inst) {
  return inst.result && !inst.type &&
         binary::findInstruction(inst.opcode())->name.starts_with("Type");
}

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_GLOBALS_H
