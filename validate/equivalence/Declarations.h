//===- Declarations.h - What a binary declares ------------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_DECLARATIONS_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_DECLARATIONS_H

#include "validate/equivalence/Types.h"

#include <set>

namespace spvflow::equivalence {

struct EntryPoint {
  const Instruction *inst;
  spv::ExecutionModel model;
  llvm::StringRef name;
  Id function;
  /// The instructions of the functions that it can reach.
  std::vector<const Instruction *> code;
  /// The ids that those name, directly or through constants and types.
  std::set<Id> uses;

  bool isKernel() const { return model == spv::ExecutionModel::Kernel; }
  bool isCompute() const {
    return isKernel() || model == spv::ExecutionModel::GLCompute;
  }
};

/// A variable at module scope.
struct Variable {
  const Instruction *inst;
  spv::StorageClass storage;
  const Type *type;
  /// How the outside world finds it, such as "set 0, binding 1". It is the
  /// same in both modules, and empty for a variable that no one else can see.
  std::string key;
  /// Whether it is a uniform buffer, a storage buffer or an array of those.
  bool isBuffer = false;

  Id id() const { return inst->result; }
};

struct ByteRange {
  uint64_t begin, end;
};

/// The module must pass the control-flow rules that give it a meaning.
class Declarations {
public:
  explicit Declarations(const binary::Module &module);

  /// Reads the entry point that the OpEntryPoint `inst` declares.
  EntryPoint readEntryPoint(const Instruction &inst) const;
  /// The OpFunctionParameter instructions of a function.
  std::vector<const Instruction *> parametersOf(Id function) const;
  /// The name without "Op", or "GL.Name" or "CL.name" for an extended
  /// instruction.
  std::string nameOf(const Instruction &inst) const;
  /// Whether the variable or a member of its block has the decoration.
  bool isQualified(const Variable &variable, spv::Decoration kind) const;
  /// The parts of the variable that have the decoration, or those that lack it.
  std::vector<ByteRange> rangesOf(const Variable &variable,
                                  spv::Decoration kind, bool isDecorated) const;
  /// Whether it is a storage buffer, in either of the two spellings.
  bool isStorageBuffer(const Variable &variable) const {
    return variable.storage == spv::StorageClass::StorageBuffer ||
           isQualified(variable, spv::Decoration::BufferBlock);
  }
  bool hasAttribute(Id parameter, spv::FunctionParameterAttribute kind) const;
  /// Whether a parameter promises that nothing else aliases it.
  bool isRestricted(Id parameter) const {
    return decorations.has(parameter, spv::Decoration::Restrict) ||
           hasAttribute(parameter, spv::FunctionParameterAttribute::NoAlias);
  }

  /// A hash of how a type or constant is built, which is the same in any
  /// module. It covers the decorations that matter to a shader's interface.
  uint64_t signatureOf(Id id) const;
  /// The same for the decorations of one id.
  uint64_t signatureOfDecorations(Id id) const;

  const binary::Module &module;
  const Decorations decorations;
  const Types types;
  std::vector<const Instruction *> entryPoints;
  std::vector<Variable> variables;

private:
  void addVariable(const Instruction &inst);
  std::string describeLocation(Id id, const Type &type) const;
  uint64_t computeSignature(const Instruction &inst) const;

  std::map<Id, uint64_t> signatures;
};

/// The name of an enumerant, such as "Fragment" for the kind "ExecutionModel".
std::string enumerantName(llvm::StringRef kind, uint32_t value);

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_DECLARATIONS_H
