//===- ValueNames.h - What MLIR text calls its values -----------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_VALUENAMES_H
#define SPVFLOW_VALIDATE_VALUENAMES_H

#include "mlir/IR/Location.h"

#include <vector>

namespace spvflow::validate {

/// MLIR's parser drops the names of values, but its locations lead back to
/// them.
class ValueNames {
public:
  ValueNames() = default;
  /// `text`, the contents of `file`, must outlive this object.
  ValueNames(llvm::StringRef file, llvm::StringRef text)
      : file(file), text(text) {}

  /// The name, without its "%", of the block argument or the op's one result
  /// at `location`. It is the text's, or else the location's own; empty if
  /// neither has one.
  llvm::StringRef at(mlir::Location location) const;
  /// The name, without its "^", of the block whose first op is at `location`;
  /// empty if the text does not show it.
  llvm::StringRef blockBefore(mlir::Location location) const;

private:
  /// Null unless the location is on one of the text's lines.
  mlir::FileLineColLoc findPlace(mlir::Location location) const;

  llvm::StringRef file;
  llvm::StringRef text;
  mutable std::vector<llvm::StringRef> lines;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_VALUENAMES_H
