//===- Names.h - Names of values and members --------------------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_NAMES_H
#define SPVFLOW_SERIALIZER_NAMES_H

#include "serializer/WrittenFunction.h"

namespace spvflow::serializer {

/// Writes the names that dialect/Names.h spells. A name whose bearer is not in
/// the binary is left out.
class NameWriter {
public:
  NameWriter(mlir::Operation *module, Declarations &declarations);

  /// Whether `addFunction` has anything to do.
  bool readsLocations() const { return hasNamedLocations; }
  void addFunction(const WrittenFunction &function);
  /// Writes what the module's attributes say. Call it after all else has been
  /// declared.
  void finish();

private:
  Id findBearer(mlir::Attribute spelling);
  Id findStruct(llvm::StringRef identifier);
  void writeListedNames(mlir::Attribute list);
  void writeMemberNames(mlir::Attribute dictionary);

  mlir::Operation *module;
  Declarations &declarations;
  ModuleWriter &writer;
  bool hasNamedLocations;
  /// The module-level values that some function has named.
  llvm::DenseSet<Id> namedGlobals;
  /// By identifier; filled when first needed.
  llvm::StringMap<Id> structs;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_NAMES_H
