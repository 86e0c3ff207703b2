//===- Scanner.h - Steps through MLIR text ----------------------*- C++ -*-===//
//
// MLIR's lexer is private to its parser. This does only what must be done
// without parsing: it tells code from strings and comments, and counts
// brackets.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_SCANNER_H
#define SPVFLOW_DIALECT_SCANNER_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace spvflow::dialect {

/// Whether the character may be part of the name of a value, block or alias.
inline bool isNamePart(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.' || c == '-';
}

class Scanner {
public:
  explicit Scanner(llvm::StringRef text) : text(text) {}

  bool atEnd() const { return at >= text.size(); }
  size_t offset() const { return at; }
  llvm::StringRef rest() const { return text.substr(at); }
  /// The number of open brackets of any kind.
  size_t depth() const { return open.size(); }

  /// Takes a string, a comment, a name that starts with one of `%^@!#`, a
  /// bracket, the end of a line, or a run of other characters.
  llvm::StringRef take();
  /// Whether a token is such a run of other characters.
  static bool isPlain(llvm::StringRef token);

  /// Takes tokens until no more than `outer` brackets are open.
  void leaveBrackets(size_t outer);
  /// Takes the rest of the line, and further lines while a bracket is open.
  llvm::StringRef takeStatement();

private:
  void skipString();
  void countBracket(char c);

  llvm::StringRef text;
  size_t at = 0;
  llvm::SmallVector<char, 64> open;
};

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_SCANNER_H
