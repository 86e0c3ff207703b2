//===- Limits.h - Bounds on MLIR input --------------------------*- C++ -*-===//
//
// A few kilobytes of MLIR can overflow the stack of its parser or printer, or
// keep them busy for hours. Text is checked before it is parsed, and bytecode
// once it has been read. docs/limits.md lists the bounds.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_LIMITS_H
#define SPVFLOW_INPUT_LIMITS_H

#include "mlir/IR/Block.h"

#include <optional>
#include <string>

namespace spvflow::input {

/// MLIR allows 16 million bits, and allocates them for each constant.
constexpr unsigned kMaxIntegerWidth = 4096;

/// A bound that the input exceeds.
struct Excess {
  enum Kind : uint8_t { Depth, Size, Number, Width, Length };
  Kind kind;
  /// Where, in text.
  size_t offset = 0;

  std::string describe() const;
};

/// Where `text` first nests its brackets, of whatever kind, deeper than
/// `maxDepth`, or exceeds another bound. An alias counts as what it stands for.
std::optional<Excess> findExcess(llvm::StringRef text, size_t maxDepth);

/// Whether ops that were read from `inputSize` bytes nest their regions,
/// attributes, types or locations too deeply, or have an attribute or type
/// whose text would be too long.
std::optional<Excess> findExcess(mlir::Block &top, size_t inputSize);

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_LIMITS_H
