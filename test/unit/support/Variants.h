//===- Variants.h - Two texts written as one --------------------*- C++ -*-===//

#ifndef SPVFLOW_TEST_SUPPORT_VARIANTS_H
#define SPVFLOW_TEST_SUPPORT_VARIANTS_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace spvflow::test {

/// Replaces each "OPEN first|second CLOSE" by one of its halves.
inline std::string variant(llvm::StringRef text, bool second,
                           llvm::StringRef open = "[",
                           llvm::StringRef close = "]") {
  std::string result;
  while (!text.empty()) {
    auto [before, rest] = text.split(open);
    auto [halves, after] = rest.split(close);
    result += before;
    result += second ? halves.split('|').second : halves.split('|').first;
    text = after;
  }
  return result;
}

} // namespace spvflow::test

#endif // SPVFLOW_TEST_SUPPORT_VARIANTS_H
