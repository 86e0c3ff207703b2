//===- Finding.cpp - A located message, as plain data ---------------------===//

#include "support/Finding.h"

namespace spvflow {

char LocatedError::ID;

void LocatedError::log(llvm::raw_ostream &out) const {
  if (place.line)
    out << place.line << ':' << place.column << ": ";
  else if (place.word)
    out << "word " << *place.word << ": ";
  out << problem;
}

Finding findingOf(llvm::Error error, llvm::StringRef file) {
  Finding finding{{}, Severity::Error, "input"};
  handleAllErrors(
      std::move(error),
      [&](const LocatedError &cause) {
        finding.place = cause.place;
        finding.message = cause.problem;
      },
      [&](const llvm::ErrorInfoBase &cause) {
        finding.message = cause.message();
      });
  finding.place.file = file;
  return finding;
}

} // namespace spvflow
