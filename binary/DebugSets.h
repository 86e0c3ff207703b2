//===- DebugSets.h - The instruction sets for debug information -*- C++ -*-===//
//
// The sets share their numbers. In the NonSemantic ones each operand is an id,
// and the older ones mix ids with literals. decodeOperands calls them all
// literals, so that no rewrite of the code takes a description for a use.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_BINARY_DEBUGSETS_H
#define SPVFLOW_BINARY_DEBUGSETS_H

#include "binary/Module.h"

namespace spvflow::binary {

/// The number of an instruction. Only those that are told apart have names.
enum class DebugOp : uint32_t {
  InfoNone = 0,
  TemplateTemplate = 16,
  TemplatePack = 17,
  Scope = 23,
  NoScope = 24,
  Declare = 28,
  Value = 29,
  FunctionDefinition = 101,
  Line = 103,
  NoLine = 104,
};

/// Whether the instruction stands among the code. All others declare something,
/// and stand among the types.
bool standsInFunction(DebugOp op);

/// "DebugScope" or the like; empty for an unknown number.
llvm::StringRef debugOpName(DebugOp op);
std::optional<DebugOp> findDebugOp(llvm::StringRef name);

/// The word at which the operands of an extended instruction start.
constexpr size_t kFirstExtOperand = 5;

/// Says which operands of one debug instruction are ids.
class DebugLayout {
public:
  /// Nothing if the set has literals and the instruction is unknown. The last
  /// two arguments tell where Khronos's LLVM translator departs from the set.
  static std::optional<DebugLayout>
  of(llvm::StringRef set, DebugOp op, size_t operandCount, bool secondIsString);
  /// Nothing too if it is no debug instruction.
  static std::optional<DebugLayout> of(const Module &module,
                                       const Instruction &inst);

  bool isId(size_t operand) const {
    return kinds[std::min(operand, kinds.size() - 1)] == 'i';
  }

private:
  explicit DebugLayout(llvm::StringRef kinds) : kinds(kinds) {}

  /// 'i' for an id and 'l' for a literal. The last one repeats.
  llvm::StringRef kinds;
};

inline bool isNonSemantic(llvm::StringRef set) {
  return set.starts_with("NonSemantic.");
}

/// The name of the instruction's set, if that is one for debug information;
/// otherwise empty.
llvm::StringRef debugSetOf(const Module &module, const Instruction &inst);

/// Whether the instruction says what the source is, or what processed it.
inline bool describesSource(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpSource || opcode == OpSourceContinued ||
         opcode == OpSourceExtension || opcode == OpModuleProcessed;
}

/// A place in the source that a binary was compiled from.
struct SourceLine {
  llvm::StringRef file;
  uint32_t line, column;
};

/// What an OpLine or DebugLine says; nothing for any other instruction.
std::optional<SourceLine> readSourceLine(const Module &module,
                                         const Instruction &inst);

/// The line that an OpLine or DebugLine gives to an instruction in a function.
std::optional<SourceLine> findSourceLine(const Module &module, size_t index);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_DEBUGSETS_H
