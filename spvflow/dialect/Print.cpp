//===- Print.cpp - MLIR text that MLIR reads back -------------------------===//

#include "spvflow/dialect/Print.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spvflow::dialect {

void respellCaseLiterals(std::string &text) {
  StringRef whole = text;
  std::string result;
  size_t copied = 0;
  // The printer gives each case a line, "LITERAL: ^block".
  for (size_t end = 0; (end = whole.find(": ^", end)) != StringRef::npos;
       ++end) {
    size_t start = end;
    while (start && isDigit(whole[start - 1]))
      --start;
    uint64_t literal = 0;
    if (whole.slice(start, end).getAsInteger(10, literal) ||
        static_cast<int64_t>(literal) >= 0 ||
        !whole.take_front(start).rtrim(" \t").ends_with("\n"))
      continue;
    result += whole.slice(copied, start);
    result += itostr(static_cast<int64_t>(literal));
    copied = end;
  }
  if (copied)
    text = result.append(whole.drop_front(copied));
}

std::string printModule(mlir::Operation *module) {
  std::string text;
  raw_string_ostream out(text);
  module->print(out, mlir::OpPrintingFlags().assumeVerified());
  respellCaseLiterals(text);
  return text;
}

} // namespace spvflow::dialect
