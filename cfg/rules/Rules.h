//===- Rules.h - What the families of rules share ---------------*- C++ -*-===//

#ifndef SPVFLOW_CFG_RULES_RULES_H
#define SPVFLOW_CFG_RULES_RULES_H

#include "cfg/Structure.h"
#include "cfg/rules/Check.h"

namespace spvflow::cfg::rules {

using binary::Id;
using binary::Instruction;
using spv::Op;

/// What a module declares that changes which rules apply.
struct Mode {
  bool isShader = false;
  /// Whether a pointer may be returned, or pass through a phi.
  bool hasFreePointers = false;
  bool hasBindlessTextures = false;
};

/// What the entry points that reach a function ask of it.
enum Demand : uint8_t {
  OutsideFragment = 1,
  OutsideAnyHit = 2,
  MaximalReconvergence = 4,
};

/// Text for a message. In `format`, each "{}" stands for the next argument: an
/// id, a block or some text.
struct Message {
  struct Argument {
    Argument(Id id) : id(id) {}
    Argument(const Block &block) : id(block.id()) {}
    Argument(llvm::StringRef text) : text(text) {}
    Argument(const char *text) : text(text) {}
    Argument(const std::string &text) : text(text) {}
    Id id = 0;
    std::optional<llvm::StringRef> text;
  };
  Message(const char *format, std::initializer_list<Argument> arguments = {})
      : format(format), arguments(arguments) {}
  llvm::StringRef format;
  llvm::ArrayRef<Argument> arguments;
};

/// Collects findings. Messages are only put together here, so a legal module
/// costs no strings.
class Report {
public:
  Report(const binary::Module &module, const binary::Names &names)
      : module(module), names(names) {}

  Report &add(Severity severity, Rule rule, const Instruction &inst,
              Message message);
  Report &error(Rule rule, const Instruction &inst, Message message) {
    return add(Severity::Error, rule, inst, message);
  }
  Report &warning(Rule rule, const Instruction &inst, Message message) {
    return add(Severity::Warning, rule, inst, message);
  }

  /// These add to the last finding.
  Report &note(const Instruction &inst, Message message);
  Report &onEdgeTo(const Block &target);
  /// Notes where `definition` is, and a path to `use` that goes around it.
  void notePathAround(const Function &function, const Instruction &definition,
                      BlockIndex use);
  /// Notes what is left of the missing definition of `id`: a name or a
  /// decoration, or else the gap in the numbering that it would fill.
  void noteTraceOf(Id id, const Instruction &use);

  std::vector<Violation> take();

private:
  std::string render(Message message) const;

  const binary::Module &module;
  const binary::Names &names;
  std::vector<Violation> findings;
  /// Each search takes linear time, so only the first few findings get one.
  unsigned searchesLeft = 32;
};

/// Whether `inst` may stand among a block's leading phis or variables.
bool isDebugInfo(const binary::Module &module, const Instruction &inst);
bool isPointerType(const Instruction *type);

void checkTypeLimits(Instructions preamble, Report &report);
void checkIndexLimit(const Instruction &inst, Report &report);

/// Checks the instructions between functions.
void checkGlobalBlocks(Instructions instructions, Report &report);
void checkGlobalValues(const binary::Module &module, Instructions instructions,
                       Report &report);

// These need a function with at least one block, except for the first two.
void checkBlocks(const Function &function, Report &report);
void checkValues(const Function &function,
                 llvm::ArrayRef<Instructions> allFunctions, Report &report);
void checkTerminators(const Function &function, Mode mode, unsigned demands,
                      Report &report);
void checkMerges(const Function &function, Report &report);
void checkPhis(const Function &function, Mode mode, Report &report);

// These need a whole function.
void checkCompulsoryStructure(const Function &function,
                              const Structure &structure, Report &report);
void checkDeclaredStructure(const Function &function,
                            const Structure &structure, Severity severity,
                            Report &report);
void checkSwitches(const Function &function, const Structure &structure,
                   Severity severity, Report &report);

} // namespace spvflow::cfg::rules

#endif // SPVFLOW_CFG_RULES_RULES_H
