//===- Check.h - The control-flow rules of SPIR-V ---------------*- C++ -*-===//
//
// docs/rules.md explains each rule; rules/ holds a file for each family.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_CHECK_H
#define SPVFLOW_CFG_CHECK_H

#include "spvflow/cfg/Names.h"

namespace spvflow::cfg {

enum class Rule : uint8_t {
#define RULE(Enumerator, name) Enumerator,
#include "spvflow/cfg/Rules.def"
};

/// The rule's stable name, such as "phi-parents".
llvm::StringRef ruleName(Rule rule);

/// What the specification forbids but spirv-val accepts is a warning.
enum class Severity : uint8_t { Warning, Error };

/// A message about an instruction, which is given by its index in the module.
struct Remark {
  size_t instruction;
  std::string message;
};

struct Finding : Remark {
  Rule rule;
  Severity severity;
  /// Where an edge is at fault, the label that it leads to; otherwise zero.
  binary::Id edgeTarget = 0;
  std::vector<Remark> notes;

  bool isError() const { return severity == Severity::Error; }
};

/// Every violation in `module`, in the order of its instructions. Takes any
/// module that parses, in near-linear time and constant stack.
///
/// If none is an error, then each instruction decodes, each id that one uses is
/// defined, and each function is a list of whole blocks that branch only to
/// each other.
std::vector<Finding> check(const binary::Module &module);
/// The same, with the caller's names for ids in the messages.
std::vector<Finding> check(const binary::Module &module, const Names &names);

/// check without the rules on how constructs nest, which cost the most.
std::vector<Finding> checkApartFromStructure(const binary::Module &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_CHECK_H
