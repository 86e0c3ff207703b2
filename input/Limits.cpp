//===- Limits.cpp - Bounds on MLIR input ----------------------------------===//

#include "input/Limits.h"

#include "dialect/Scanner.h"
#include "input/Input.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using spvflow::dialect::isNamePart;
using spvflow::dialect::Scanner;

namespace spvflow::input {
namespace {

/// How much longer than the input the text of one attribute or type may be. A
/// message spells it out, with all the aliases in it.
constexpr size_t kMaxGain = size_t{4} << 20;

/// The nesting and the length of an attribute or type.
struct Extent {
  size_t depth = 0, size = 0;
};

/// Whether what follows `before` may be a struct's name, which can look like a
/// type or hold any number of digits.
bool isStructName(StringRef before) {
  return before.ends_with("!spirv.struct<");
}

/// The parser's time is quadratic in a number's digits, and it allocates as
/// many results as `%name#N` claims.
bool hasHugeNumber(StringRef token, StringRef before) {
  constexpr size_t kMaxDigits = 2000, kMaxResultDigits = 6;
  if (token[0] == '#')
    return !before.empty() && isNamePart(before.back()) &&
           token.substr(1).take_while(llvm::isDigit).size() > kMaxResultDigits;
  size_t run = 0;
  return token.size() > kMaxDigits && Scanner::isPlain(token) &&
         !isStructName(before) && llvm::any_of(token, [&](char c) {
           return (run = llvm::isDigit(c) ? run + 1 : 0) > kMaxDigits;
         });
}

/// Whether the token holds a type such as `i9999`, `ui9999` or `4xi9999`.
bool hasWideInteger(StringRef token, StringRef before) {
  if (token.size() < 5 || !Scanner::isPlain(token) || isStructName(before))
    return false;
  for (size_t at = 0; (at = token.find('i', at)) != StringRef::npos; ++at) {
    StringRef head = token.take_front(at), tail = token.substr(at + 1);
    uint64_t width = 0;
    if (tail.empty() || !llvm::isDigit(tail[0]) ||
        tail.consumeInteger(10, width) || width <= kMaxIntegerWidth)
      continue;
    head = head.rtrim("su");
    bool startsType =
        head.empty() || head.back() == 'x' || !isNamePart(head.back());
    if (startsType && (tail.empty() || !isNamePart(tail[0])))
      return true;
  }
  return false;
}

/// Whether the token gives an array or a matrix a size of which the parser
/// would keep only the low 32 bits.
bool hasHugeLength(StringRef token, StringRef before) {
  if (token.size() < 10 || !(before.ends_with("!spirv.array<") ||
                             before.ends_with("!spirv.matrix<") ||
                             before.ends_with("!spirv.coopmatrix<")))
    return false;
  return llvm::any_of(llvm::split(token, 'x'), [](StringRef part) {
    uint64_t length = 0;
    return !part.trim().getAsInteger(10, length) && length > UINT32_MAX;
  });
}

/// Measures attributes and types, each just once.
class Measurer {
public:
  /// Stops descending past the limit, so the depth is then a lower bound.
  template <typename Element>
  Extent measure(Element element, size_t above = 0) {
    const void *key = element.getAsOpaquePointer();
    // The entry is made first, since a struct can lead back to itself.
    if (auto [known, isNew] = extents.try_emplace(key, Extent{1, 1});
        !isNew || above > kMaxInputNesting)
      return known->second;
    Extent extent{1, 1};
    auto add = [&](auto part) {
      Extent inner = part ? measure(part, above + 1) : Extent();
      extent = {std::max(extent.depth, inner.depth + 1),
                llvm::SaturatingAdd(extent.size, inner.size)};
    };
    element.walkImmediateSubElements(add, add);
    return extents[key] = extent;
  }

private:
  DenseMap<const void *, Extent> extents;
};

/// The greatest depth and size of what the op and its block arguments carry.
/// Locations are not spelled out in messages, so their size does not count.
Extent measureOp(Operation &op, Measurer &measurer) {
  Extent most{measurer.measure(Attribute(op.getLoc())).depth};
  auto add = [&](Extent extent) {
    most = {std::max(most.depth, extent.depth),
            std::max(most.size, extent.size)};
  };
  add(measurer.measure(Attribute(op.getAttrDictionary())));
  for (Type type : op.getResultTypes())
    add(measurer.measure(type));
  for (Region &region : op.getRegions())
    for (Block &block : region)
      for (BlockArgument argument : block.getArguments()) {
        add(measurer.measure(argument.getType()));
        add({measurer.measure(Attribute(argument.getLoc())).depth});
      }
  return most;
}

} // namespace

std::string Excess::describe() const {
  switch (kind) {
  case Depth:
    return llvm::formatv(
        "the input is nested more deeply than the limit of {0} levels",
        kMaxInputNesting);
  case Size:
    return llvm::formatv("an alias expands to more text than the limit, which "
                         "is the size of the input plus {0} MiB",
                         kMaxGain >> 20);
  case Number:
    return "a number here has more digits than the limit";
  case Width:
    return llvm::formatv("an integer type is wider than the limit of {0} bits",
                         kMaxIntegerWidth);
  case Length:
    return "the size of an array or a matrix must fit in 32 bits";
  }
  llvm_unreachable("each kind has a case");
}

std::optional<Excess> findExcess(StringRef text, size_t maxDepth) {
  DenseMap<StringRef, Extent> aliases;
  StringRef defining;
  Extent defined;
  bool awaitsValue = false;
  for (Scanner scanner(text); !scanner.atEnd();) {
    size_t offset = scanner.offset();
    StringRef token = scanner.take();
    if (hasHugeNumber(token, text.take_front(offset)))
      return Excess{Excess::Number, offset};
    if (hasWideInteger(token, text.take_front(offset)))
      return Excess{Excess::Width, offset};
    if (hasHugeLength(token, text.take_front(offset)))
      return Excess{Excess::Length, offset};
    if (StringRef code = defining.empty() ? "" : token.rtrim();
        !code.empty() && !code.starts_with("//"))
      awaitsValue = code.back() == '=';
    Extent extent{0, token.size()};
    if (token[0] == '!' || token[0] == '#') {
      if (scanner.depth() == 0 && scanner.rest().ltrim().starts_with("=")) {
        aliases[std::exchange(defining, token)] = std::exchange(defined, {});
        awaitsValue = true;
        continue;
      }
      extent = aliases.lookup(token);
    } else if (token[0] == '\n' && scanner.depth() == 0 && !defining.empty() &&
               !awaitsValue) {
      aliases[std::exchange(defining, "")] = std::exchange(defined, {});
    }
    extent.depth += scanner.depth();
    if (extent.depth > maxDepth)
      return Excess{Excess::Depth, offset};
    if (defining.empty())
      continue;
    defined = {std::max(defined.depth, extent.depth),
               defined.size + extent.size};
    if (defined.size > text.size() + kMaxGain)
      return Excess{Excess::Size, offset};
  }
  return std::nullopt;
}

std::optional<Excess> findExcess(Block &top, size_t inputSize) {
  Measurer measurer;
  SmallVector<std::pair<Block *, unsigned>> worklist{{&top, 0}};
  while (!worklist.empty()) {
    auto [block, depth] = worklist.pop_back_val();
    for (Operation &op : *block) {
      Extent extent = measureOp(op, measurer);
      if (depth > kMaxInputNesting || extent.depth > kMaxInputNesting)
        return Excess{Excess::Depth};
      if (extent.size > inputSize + kMaxGain)
        return Excess{Excess::Size};
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          worklist.emplace_back(&nested, depth + 1);
    }
  }
  return std::nullopt;
}

} // namespace spvflow::input
