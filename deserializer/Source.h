//===- Source.h - The binary that is being read -----------------*- C++ -*-===//
//
// Adds to a checked module what is known of each id from elsewhere (its name
// and decorations), and the ids that rewrites make. Errors are sticky: the
// first is reported, and callers stop when they next ask `failed`.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_SOURCE_H
#define SPVFLOW_DESERIALIZER_SOURCE_H

#include "binary/Capabilities.h"
#include "binary/Module.h"
#include "cfg/FlatFunction.h"
#include "dialect/Diagnostics.h"
#include "spvflow/deserializer/Deserialize.h"

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace spvflow::deserializer {

using binary::Id;
using binary::Instruction;
using spv::Op;
using WordsRef = llvm::ArrayRef<uint32_t>;

/// A decoration instruction as it applies to one target, by itself or by a
/// group.
struct Annotation {
  static constexpr uint32_t kWhole = ~0U;

  const Instruction *inst;
  uint32_t member;
  /// The decoration and its operands.
  WordsRef words;

  spv::Decoration kind() const {
    return static_cast<spv::Decoration>(words[0]);
  }
};

/// Reports an error at `word` of a binary; `module` is null if it did not
/// parse.
mlir::InFlightDiagnostic errorAt(mlir::MLIRContext *context,
                                 const DeserializationOptions &options,
                                 const binary::Module *module, size_t word);

class Source final : public cfg::FlatModule {
public:
  Source(const binary::Module &module, mlir::MLIRContext *context,
         const DeserializationOptions &options);

  const binary::Module &module;
  mlir::MLIRContext *const context;
  const DeserializationOptions &options;
  /// The offset of the instruction that is being read: errors are its.
  size_t current = 0;
  /// What the last OpLine says; null if none applies.
  mlir::LocationAttr line;
  /// The location for the ops of the current instruction.
  mlir::Location location() const {
    if (line)
      return line;
    return options.sourceMap ? options.sourceMap(module.indexAt(current))
                             : unknown;
  }

  mlir::InFlightDiagnostic error();
  bool failed() const { return hasFailed; }
  /// Called before any raw spelling is used; refuses it if the options say so.
  void needRaw(const llvm::Twine &what);
  /// Sets `line` by an OpLine or OpNoLine.
  void readLine(WordsRef words);

  /// A chain of OpSpecConstantOp is translated by recursion up to this depth,
  /// and the rest of it by a loop over specOperationsBelow.
  static constexpr unsigned kMaxSpecRecursion = 64;
  /// The OpSpecConstantOps that `inst` depends on, directly or not, apart from
  /// those that are done. They are in the order of the binary.
  std::vector<Id>
  specOperationsBelow(const Instruction &inst,
                      llvm::function_ref<bool(Id)> isDone) const;
  /// Refuses a name or string that is not UTF-8.
  void checkEncoding(llvm::StringRef text);

  llvm::StringRef nameOf(Id id) const { return names.lookup(id); }
  /// Nothing if the id has no name that could be written back.
  std::optional<llvm::StringRef> findName(Id id) const;
  size_t nameCount() const { return names.size(); }
  /// Whether something in a function has a name.
  bool hasLocalNames() const;
  /// Whether an OpMemberName is about this struct.
  bool hasMemberNames(Id type) const { return namedStructs.contains(type); }
  /// Whether the module imports a set of debug instructions.
  bool hasDebugSet() const { return importsDebugSet; }
  bool keepsDebugInfo() const {
    return options.keepDebugInfo && !options.stockOnly;
  }
  /// The ids that have annotations, in no order.
  auto annotatedIds() const { return llvm::make_first_range(annotations); }
  llvm::ArrayRef<Annotation> annotationsOf(Id id) const {
    if (id < isAnnotated.size() && !isAnnotated[id])
      return {};
    auto found = annotations.find(id);
    if (found == annotations.end())
      return {};
    return found->second;
  }
  /// Whether an OpTypeForwardPointer leads to this type.
  bool isForwardPointee(Id type) const {
    return forwardPointees.contains(type);
  }
  /// Whether an OpGroupDecorate hands on the decorations of this group.
  bool isApplied(Id group) const { return appliedGroups.contains(group); }
  bool isShader() const { return capabilities.isShader(); }
  bool usesCopyLogical() const;

  /// The instruction that defines an id outside any function; also any OpUndef,
  /// and the constants that rewrites made. Null for any other id.
  const Instruction *global(Id id) const;
  /// One more than the largest id so far.
  Id idLimit() const { return nextId; }

  Id newId() override { return nextId++; }
  Id newIdLike(Id original) override;
  bool hasDecoration(Id id, spv::Decoration kind) const override {
    return llvm::any_of(annotationsOf(id), [&](const Annotation &each) {
      return each.kind() == kind;
    });
  }
  WordsRef declaration(Id id) const override {
    const Instruction *inst = global(id);
    return inst ? inst->words() : WordsRef();
  }
  bool hasCapability(spv::Capability capability) const override {
    return capabilities.has(capability);
  }
  spv::AddressingModel addressingModel() const override { return addressing; }
  Id undef(Id type) override { return invent(Op::OpUndef, type); }
  Id boolType() override { return invent(Op::OpTypeBool, 0); }
  Id boolean(bool value) override {
    return invent(value ? Op::OpConstantTrue : Op::OpConstantFalse, boolType());
  }

private:
  void index(const Instruction &inst);
  void annotate(Id target, Annotation annotation);
  void applyGroup(const Instruction &inst);
  Id invent(Op opcode, Id type);

  mlir::Location unknown;
  bool hasFailed = false;
  bool importsDebugSet = false;
  mutable std::optional<bool> copiesLogically;
  Id nextId;
  spv::AddressingModel addressing = spv::AddressingModel::Logical;
  binary::Capabilities capabilities;

  llvm::DenseMap<Id, llvm::StringRef> names;
  llvm::SmallDenseMap<Id, llvm::SmallVector<Annotation, 2>, 16> annotations;
  size_t annotationCount = 0;
  llvm::BitVector isAnnotated, isGlobal;
  llvm::DenseSet<Id> forwardPointees, appliedGroups, namedStructs;

  struct Invented {
    std::array<uint32_t, 3> words;
    Instruction inst;
  };
  std::deque<Invented> invented;
  llvm::DenseMap<Id, const Instruction *> inventedById;
  llvm::DenseMap<std::pair<uint32_t, Id>, Id> inventedByKind;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_SOURCE_H
