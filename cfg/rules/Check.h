//===- Check.h - The control-flow rules of SPIR-V ---------------*- C++ -*-===//
//
// docs/rules.md explains each rule; rules/ holds a file for each family.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_CFG_RULES_CHECK_H
#define SPVFLOW_CFG_RULES_CHECK_H

#include "binary/Names.h"
#include "support/Finding.h"

namespace spvflow::cfg {

enum class Rule : uint8_t {
#define RULE(Enumerator, ...) Enumerator,
#include "cfg/rules/Rules.def"
};

/// A row of Rules.def.
struct RuleInfo {
  /// The stable name, such as "phi-parents".
  llvm::StringLiteral name;
  /// A binary that breaks the rule still says plainly what it does, so the
  /// prover compares it.
  bool keepsMeaning;
  /// The deserializer accepts a binary that breaks the rule, since the dialect
  /// can hold its one clear meaning.
  bool isReadable;
  /// The rule bounds a size or a depth.
  bool isLimit;
};

const RuleInfo &describe(Rule rule);
inline llvm::StringRef ruleName(Rule rule) { return describe(rule).name; }
/// Null if no rule of control flow has this name.
const RuleInfo *findRule(llvm::StringRef name);

/// A message about an instruction, which is given by its index in the module.
struct Remark {
  size_t instruction;
  std::string message;
};

struct Violation : Remark {
  Rule rule;
  /// What the specification forbids but spirv-val accepts is a warning.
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
std::vector<Violation> check(const binary::Module &module);
/// The same, with the caller's names for ids in the messages.
std::vector<Violation> check(const binary::Module &module,
                             const binary::Names &names);

/// check without the rules on how constructs nest, which cost the most.
std::vector<Violation> checkApartFromStructure(const binary::Module &module);

} // namespace spvflow::cfg

#endif // SPVFLOW_CFG_RULES_CHECK_H
