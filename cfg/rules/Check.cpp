//===- Check.cpp - Runs each family of rules on each function -------------===//

#include "cfg/rules/Check.h"

#include "binary/Capabilities.h"
#include "cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

using namespace spvflow::cfg::rules;
using spvflow::binary::Module;

namespace spvflow::cfg {
namespace {
/// Older headers lack this execution mode.
constexpr uint32_t kMaximallyReconverges = 6023;

Mode readMode(Instructions preamble) {
  using spv::Capability;
  binary::Capabilities capabilities;
  auto addressing = spv::AddressingModel::Logical;
  for (const Instruction &inst : preamble) {
    if (inst.opcode() == Op::OpCapability)
      capabilities.declare(inst[1]);
    if (inst.opcode() == Op::OpMemoryModel) {
      addressing = static_cast<spv::AddressingModel>(inst[1]);
      break;
    }
  }
  Mode mode;
  mode.isShader = capabilities.isShader();
  mode.hasFreePointers =
      addressing != spv::AddressingModel::Logical ||

      capabilities.has(Capability::VariablePointersStorageBuffer);
  mode.hasBindlessTextures = capabilities.has(Capability::BindlessTextureNV);
  return mode;
}

unsigned demandsOf(const Instruction &entryPoint) {
  auto model = static_cast<spv::ExecutionModel>(entryPoint[1]);
  return (model != spv::ExecutionModel::Fragment ? OutsideFragment : 0) |
         (model != spv::ExecutionModel::AnyHitKHR ? OutsideAnyHit : 0);
}

/// For each function, the demands of the entry points that reach it.
std::vector<uint8_t> spreadDemands(const Module &module, Instructions preamble,
                                   llvm::ArrayRef<Instructions> functions) {
  std::vector<uint8_t> demands(functions.size());
  std::vector<size_t> work;
  auto demand = [&](Id callee, unsigned bits) {
    const Instruction *start = module.definition(callee);
    if (!start || start->opcode() != Op::OpFunction)
      return;
    size_t index = llvm::partition_point(functions,
                                         [&](Instructions function) {
                                           return function.begin() < start;
                                         }) -
                   functions.begin();
    if (bits & ~demands[index])
      work.push_back(index);
    demands[index] |= bits;
  };
  for (const Instruction &inst : preamble) {
    if (inst.opcode() == Op::OpEntryPoint)
      demand(inst[2], demandsOf(inst));
    if (inst.opcode() == Op::OpExecutionMode &&
        inst[2] == kMaximallyReconverges)
      demand(inst[1], MaximalReconvergence);
  }
  while (!work.empty()) {
    size_t caller = work.back();
    work.pop_back();
    for (const Instruction &inst : functions[caller])
      if (inst.opcode() == Op::OpFunctionCall)
        demand(inst[3], demands[caller]);
  }
  return demands;
}

void checkStructure(const Function &function, Mode mode, Report &report) {
  bool hasWork = llvm::any_of(function.blocks(), [&](const Block &block) {
    return block.isHeader() || (mode.isShader && block.terminator->size() > 1 &&
                                !block.endsIn(Op::OpReturnValue));
  });
  if (!hasWork)
    return;
  Structure structure(function);
  Severity severity = mode.isShader ? Severity::Error : Severity::Warning;
  if (mode.isShader)
    checkCompulsoryStructure(function, structure, report);
  checkDeclaredStructure(function, structure, severity, report);
  checkSwitches(function, structure, severity, report);
}
} // namespace

constexpr RuleInfo kRules[] = {
#define RULE(Enumerator, ...) {__VA_ARGS__},
#include "cfg/rules/Rules.def"
};

const RuleInfo &describe(Rule rule) {
  return kRules[static_cast<size_t>(rule)];
}

const RuleInfo *findRule(llvm::StringRef name) {
  const RuleInfo *found = llvm::find_if(
      kRules, [&](const RuleInfo &rule) { return rule.name == name; });
  return found == std::end(kRules) ? nullptr : found;
}

static std::vector<Violation> checkModule(const Module &module,
                                          const binary::Names &names,
                                          bool withStructure) {
  Report report(module, names);
  Instructions all = module.instructions();
  std::vector<Instructions> functions = splitFunctions(module);
  Instructions preamble(all.begin(),
                        functions.empty() ? all.end() : functions[0].begin());
  Mode mode = readMode(preamble);
  std::vector<uint8_t> demands = spreadDemands(module, preamble, functions);

  checkTypeLimits(preamble, report);

  const Instruction *done = all.begin();
  auto checkGlobalsUpTo = [&](const Instruction *end) {
    checkGlobalBlocks({done, end}, report);
    checkGlobalValues(module, {done, end}, report);
  };
  for (size_t index = 0; index < functions.size(); ++index) {
    checkGlobalsUpTo(functions[index].begin());
    done = functions[index].end();

    Function function(module, functions[index]);
    checkBlocks(function, report);
    checkValues(function, functions, report);
    if (function.size() == 0)
      continue;
    checkTerminators(function, mode, demands[index], report);
    checkMerges(function, report);
    checkPhis(function, mode, report);
    if (withStructure && function.isWhole())
      checkStructure(function, mode, report);
  }
  checkGlobalsUpTo(all.end());
  return report.take();
}

std::vector<Violation> check(const Module &module) {
  return check(module, binary::Names(module));
}

std::vector<Violation> check(const Module &module, const binary::Names &names) {
  return checkModule(module, names, /*withStructure=*/true);
}

std::vector<Violation> checkApartFromStructure(const Module &module) {
  return checkModule(module, binary::Names(module), /*withStructure=*/false);
}

} // namespace spvflow::cfg
