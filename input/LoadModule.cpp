//===- LoadModule.cpp - From MLIR input to a spirv.module -----------------===//
//
// Parses without verifying, finds the modules, and verifies only those: host
// code is none of our business, and bare ops verify only once they are wrapped.
//
//===----------------------------------------------------------------------===//

#include "input/Faults.h"
#include "input/Input.h"
#include "input/Parse.h"
#include "input/TargetEnv.h"

using namespace mlir;

namespace spvflow::input {

/// Finds the spirv.modules, and wraps each run of bare SPIR-V ops in a new one.
static void collectModules(Block &block,
                           SmallVectorImpl<spirv::ModuleOp> &modules) {
  SmallVector<Operation *> bare;
  for (Operation &op : block) {
    if (auto module = dyn_cast<spirv::ModuleOp>(op)) {
      modules.push_back(module);
    } else if (op.getName().getDialectNamespace() == "spirv") {
      bare.push_back(&op);
    } else {
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          collectModules(nested, modules);
    }
  }
  if (llvm::any_of(bare, llvm::IsaPred<spirv::FuncOp>))
    modules.push_back(wrapBareOps(bare));
}

/// The module's own name, or that of the nearest named op around it.
static StringRef nameOf(spirv::ModuleOp module) {
  for (Operation *op = module; op; op = op->getParentOp())
    if (auto name = op->getAttrOfType<StringAttr>("sym_name"))
      return name;
  return {};
}

static spirv::ModuleOp chooseModule(ArrayRef<spirv::ModuleOp> modules,
                                    StringRef choice, Location file) {
  choice.consume_front("@");
  SmallVector<spirv::ModuleOp> matches;
  for (auto [index, module] : llvm::enumerate(modules))
    if (choice.empty() || choice == nameOf(module) ||
        choice == std::to_string(index + 1))
      matches.push_back(module);
  if (matches.size() == 1)
    return matches.front();

  InFlightDiagnostic error = emitError(file);
  if (choice.empty())
    error << "the input holds " << modules.size() << " SPIR-V modules";
  else
    error << (matches.empty() ? "no" : "more than one")
          << " SPIR-V module is called '" << choice << "'";
  error << "; choose one with --module=NAME or --module=NUMBER";
  for (auto [index, module] : llvm::enumerate(modules)) {
    StringRef name = nameOf(module);
    error.attachNote(module->getLoc())
        << "module " << index + 1
        << (name.empty() ? " has no name" : " is @" + name.str());
  }
  return nullptr;
}

void replacePoison(Operation *root) {
  if (!root->getContext()->getLoadedDialect("ub"))
    return;
  root->walk([](Operation *op) {
    if (op->getName().getStringRef() != "ub.poison" || op->getNumResults() != 1)
      return;
    OpBuilder builder(op);
    op->replaceAllUsesWith(spirv::UndefOp::create(builder, op->getLoc(),
                                                  op->getResult(0).getType()));
    op->erase();
  });
}

/// Loads the chosen module, or all where there is no choice.
static std::vector<OwningOpRef<spirv::ModuleOp>>
load(const Input &input, MLIRContext *context, std::optional<StringRef> choice,
     bool *isUnreadable) {
  std::unique_ptr<Block> top =
      parseInput(input, context, /*allModules=*/choice != "");
  if (isUnreadable)
    *isUnreadable = !top;
  if (!top)
    return {};
  Location file = locateFile(input, context);
  SmallVector<spirv::ModuleOp> modules;
  collectModules(*top, modules);
  if (modules.empty()) {
    emitError(file) << "the input holds no spirv.module or spirv.func; lower "
                       "it first, as with `mlir-opt --convert-gpu-to-spirv`";
    return {};
  }
  if (choice)
    modules = {chooseModule(modules, *choice, file)};
  for (spirv::ModuleOp module : modules) {
    if (!module)
      return {};
    replacePoison(module);
    if (failed(verifyAndExplain(module)) || failed(completeModule(module)))
      return {};
  }
  std::vector<OwningOpRef<spirv::ModuleOp>> detached;
  for (spirv::ModuleOp module : modules) {
    module->remove();
    detached.emplace_back(module);
  }
  return detached;
}

OwningOpRef<spirv::ModuleOp> loadModule(const Input &input,
                                        MLIRContext *context, StringRef choice,
                                        bool *isUnreadable) {
  auto modules = load(input, context, choice, isUnreadable);
  return modules.empty() ? nullptr : std::move(modules.front());
}

std::vector<OwningOpRef<spirv::ModuleOp>>
loadModules(const Input &input, MLIRContext *context, bool *isUnreadable) {
  return load(input, context, std::nullopt, isUnreadable);
}

} // namespace spvflow::input
