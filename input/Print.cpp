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

  /// The printer writes indentation by itself, up to 80 spaces at a time.
  void write_impl(const char *data, size_t size) override {
    StringRef piece(data, size);
    if (isInIndentation && StringRef(spaces).starts_with(piece)) {
      if (spacesLeft) {
        text += piece.take_front(spacesLeft);
        spacesLeft -= std::min(size, spacesLeft);
      }
      return;
    }
    text += piece;
    isInIndentation = piece.ends_with('\n');
    spacesLeft = kMaxIndentation;
  }
  uint64_t current_pos() const override { return text.size(); }

  std::string &text;
  const std::string spaces = std::string(kMaxIndentation, ' ');
  bool isInIndentation = true;
  size_t spacesLeft = kMaxIndentation;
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
  // Unless the user sets a limit, a long table is not to become a hex string.
  constexpr int64_t kDefaultHexLimit = 100;
  if (flags.getLargeElementsAttrHexLimit() == kDefaultHexLimit)
    flags.printLargeElementsAttrWithHex(-1);
  std::string text;
  ShallowStream out(text);
  printWithAliases(module, out, flags.assumeVerified());
  if (printsOnlyNames)
    text = keepOnlyNames(text);
  dialect::respellSwitches(text);
  return text;
}

} // namespace spvflow::input
