//===- Names.h - Readable ids and instructions ------------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_NAMES_H
#define SPVFLOW_CFG_NAMES_H

#include "spvflow/binary/Module.h"

#include "llvm/ADT/DenseMap.h"

#include <string>

namespace spvflow::cfg {

/// Spells ids for messages: by a name given here, else by OpName, else by what
/// a type or constant is (%v4float, %uint_7), else by number. Costs nothing
/// until first asked. Not for use by several threads at once.
class Names {
public:
  explicit Names(const binary::Module &module) : module(module) {}

  void set(binary::Id id, llvm::StringRef name);

  /// "%name", in printable ASCII.
  std::string operator()(binary::Id id) const { return "%" + spell(id, 0); }

  /// One line of assembly; a very long instruction ends in "...".
  std::string print(const binary::Instruction &inst) const;

private:
  void readDebugNames() const;
  std::string spell(binary::Id id, unsigned depth) const;
  std::string describe(const binary::Instruction &inst, unsigned depth) const;
  std::string printOperand(const binary::Instruction &inst,
                           const binary::Operand &operand) const;

  const binary::Module &module;
  /// Keys are within the id limit, so none is one that DenseMap reserves.
  mutable llvm::DenseMap<binary::Id, std::string> given;
  mutable bool hasReadDebugNames = false;
};

/// The value of a literal of numeric type `type`, which may be null.
std::string printNumber(llvm::ArrayRef<uint32_t> words,
                        const binary::Instruction *type);

/// An operand that is a string, an enumerant, a mask or a plain word.
std::string printLiteral(const binary::Instruction &inst,
                         const binary::Operand &operand);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_NAMES_H
