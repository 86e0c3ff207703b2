//===- DebugInfo.h - Writes debug instructions ------------------*- C++ -*-===//
//
// They are woven in once all code has been written. What they need gets the
// last ids, and is declared after all else, so the words of the code stay the
// same.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_DEBUGINFO_H
#define SPVFLOW_SERIALIZER_DEBUGINFO_H

#include "serializer/PlaceDebugInfo.h"

namespace spvflow::serializer {

class DebugWriter {
public:
  /// Null if the options want no debug information, or the module has none.
  static std::unique_ptr<DebugWriter> create(mlir::spirv::ModuleOp module,
                                             Declarations &declarations);
  DebugWriter(mlir::spirv::ModuleOp module, Declarations &declarations,
              std::vector<dialect::DebugEntry> entries)
      : module(module), declarations(declarations), writer(declarations.writer),
        list(std::move(entries)), ids(list.entries().size()) {}

  void addFunction(const WrittenFunction &function) {
    placeDebugInfo(function, list, writer, insertions);
  }
  /// Call it last, after the names.
  void finish();

private:
  Id idOf(const dialect::DebugEntry &entry);
  Id string(llvm::StringRef text);
  Id import(mlir::StringAttr set);
  Id none(mlir::StringAttr set);
  Id encodeId(mlir::Attribute operand, llvm::ArrayRef<Id> &values);
  void writeSource(const dialect::DebugEntry &entry);
  void writeExtended(const dialect::DebugEntry &entry, Id id,
                     llvm::ArrayRef<Id> values, WordSink &sink);
  void weave();

  mlir::spirv::ModuleOp module;
  Declarations &declarations;
  ModuleWriter &writer;
  DebugList list;
  /// By entry; zero until it is written or referred to.
  std::vector<Id> ids;
  std::vector<DebugInsertion> insertions;
  /// By set, a DebugInfoNone.
  llvm::SmallDenseMap<mlir::StringAttr, Id, 2> nones;
  /// The strings that ModuleWriter would refuse.
  llvm::StringMap<Id> oddStrings;
  bool hasCheckedExtension = false;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_DEBUGINFO_H
