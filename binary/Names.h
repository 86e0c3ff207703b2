//===- Names.h - Readable ids and instructions ------------------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_NAMES_H
#define SPVFLOW_BINARY_NAMES_H

#include "binary/Module.h"

#include "llvm/ADT/DenseMap.h"

#include <string>

namespace spvflow::binary {

/// Spells ids for messages: by a name given here, else by OpName, else by what
/// a type or constant is (%v4float, %uint_7), else by number. Costs nothing
/// until first asked. Not for use by several threads at once.
class Names {
public:
  explicit Names(const Module &module) : module(module) {}

  void set(Id id, llvm::StringRef name);

  /// "%name", in printable ASCII.
  std::string operator()(Id id) const { return "%" + spell(id, 0); }

  /// One line of assembly; a very long instruction ends in "...".
  std::string print(const Instruction &inst) const;

private:
  void readDebugNames() const;
  std::string spell(Id id, unsigned depth) const;
  std::string describe(const Instruction &inst, unsigned depth) const;
  std::string printOperand(const Instruction &inst,
                           const Operand &operand) const;

  const Module &module;
  /// Keys are within the id limit, so none is one that DenseMap reserves.
  mutable llvm::DenseMap<Id, std::string> given;
  mutable bool hasReadDebugNames = false;
};

/// The value of a literal of numeric type `type`, which may be null.
std::string printNumber(llvm::ArrayRef<uint32_t> words,
                        const Instruction *type);

/// An operand that is a string, an enumerant, a mask or a plain word.
std::string printLiteral(const Instruction &inst, const Operand &operand);

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_NAMES_H
