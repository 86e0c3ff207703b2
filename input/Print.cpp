//===- Print.cpp - MLIR text that MLIR reads back -------------------------===//

#include "input/Print.h"

#include "dialect/Names.h"
#include "dialect/Workarounds.h"
#include "input/Aliases.h"
#include "input/NameLocations.h"

using namespace mlir;

namespace spvflow::input {

namespace {
/// Appends to a string, and cuts each line's indentation short. In full, it
/// would make the text quadratic in the depth of a nest.
class ShallowStream final : public raw_ostream {
public:
  explicit ShallowStream(std::string &text)
      : raw_ostream(/*unbuffered=*/true), text(text) {}

private:
  static constexpr size_t kMaxIndentation = 80;

  void write_impl(const char *data, size_t size) override {
    StringRef piece(data, size);
    if (isInIndentation) {
      size_t spaces = size - piece.ltrim(' ').size();
      size_t kept = std::min(spaces, kMaxIndentation - indentation);
      indentation += kept;
      isInIndentation = spaces == size;
      piece = piece.drop_front(spaces - kept);
    }
    text += piece;
    if (piece.ends_with('\n')) {
      isInIndentation = true;
      indentation = 0;
    }
  }
  uint64_t current_pos() const override { return text.size(); }

  std::string &text;
  bool isInIndentation = true;
  size_t indentation = 0;
};
} // namespace

static bool needsGenericForm(Operation *module) {
  auto look = [](Operation *op) {
    bool isFaithful =
        dialect::parsesBack(op) && (op->getRawDictionaryAttrs().empty() ||
                                    dialect::printsAttributes(op->getName()));
    return isFaithful ? WalkResult::advance() : WalkResult::interrupt();
  };
  return module->walk(look).wasInterrupted();
}

std::string printModule(Operation *module, std::optional<bool> withLocations) {
  OpPrintingFlags flags;
  if (withLocations && *withLocations != flags.shouldPrintDebugInfo())
    flags.enableDebugInfo(*withLocations);
  bool printsOnlyNames = !flags.shouldPrintDebugInfo() &&
                         module->hasAttr(dialect::raw::kNamedLocations);
  if (printsOnlyNames)
    flags.enableDebugInfo();
  flags.printNameLocAsPrefix();
  if (needsGenericForm(module))
    flags.printGenericOpForm();
  std::string text;
  ShallowStream out(text);
  printWithAliases(module, out, flags.assumeVerified());
  if (printsOnlyNames)
    text = keepOnlyNames(text);
  dialect::respellSwitches(text);
  return text;
}

} // namespace spvflow::input
