//===- Print.cpp - MLIR text that MLIR reads back -------------------------===//

#include "input/Print.h"

#include "dialect/Workarounds.h"

using namespace mlir;

namespace spvflow::input {

static bool needsGenericForm(Operation *module) {
  auto look = [](Operation *op) {
    bool isFaithful =
        dialect::parsesBack(op) && (op->getRawDictionaryAttrs().empty() ||
                                    dialect::printsAttributes(op->getName()));
    return isFaithful ? WalkResult::advance() : WalkResult::interrupt();
  };
  return module->walk(look).wasInterrupted();
}

std::string printModule(Operation *module) {
  OpPrintingFlags flags;
  if (needsGenericForm(module))
    flags.printGenericOpForm();
  std::string text;
  llvm::raw_string_ostream out(text);
  module->print(out, flags.assumeVerified());
  dialect::respellSwitches(text);
  return text;
}

} // namespace spvflow::input
