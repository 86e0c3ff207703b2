//===- Names.h - Where a module holds the names of a binary -----*- C++ -*-===//
//
// docs/debug-information.md is the reference. Users store this text, so a
// spelling may be added but never changed.
//
// An attribute outlasts any tool, but would keep CSE from merging two ops, and
// a block or its argument can have none. So a variable and a parameter have
// their names in attributes, and other values and blocks in locations.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DIALECT_NAMES_H
#define SPVFLOW_DIALECT_NAMES_H

#include "mlir/IR/Operation.h"

namespace spvflow::dialect {

namespace raw {
/// On a parameter, or an op in a function.
constexpr llvm::StringLiteral kName = "spvflow.name";

/// On the module: pairs of a symbol, type or constant and its name.
constexpr llvm::StringLiteral kNames = "spvflow.names";
/// On the module: a list of names by the identifier of each struct.
constexpr llvm::StringLiteral kMemberNames = "spvflow.member_names";
/// On the module: says that its name locations are names for the binary.
constexpr llvm::StringLiteral kNamedLocations = "spvflow.named_locations";
} // namespace raw

/// Null unless `location` is a name location.
inline mlir::StringAttr nameIn(mlir::Location location) {
  auto named = llvm::dyn_cast<mlir::NameLoc>(location);
  return named ? named.getName() : nullptr;
}

/// The name that the binary gives the op's result; empty if it gives none.
inline llvm::StringRef resultName(mlir::Operation *op) {
  auto name = op->getAttrOfType<mlir::StringAttr>(raw::kName);
  if (!name && op->getNumResults())
    name = nameIn(op->getLoc());
  return name ? name.getValue() : "";
}

} // namespace spvflow::dialect

#endif // SPVFLOW_DIALECT_NAMES_H
