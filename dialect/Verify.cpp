//===- Verify.cpp - MLIR's verifier in linear time ------------------------===//

#include "dialect/Verify.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace spvflow::dialect {

Operation *SymbolIndex::lookupNearest(Operation *from, StringAttr name) {
  Operation *table = SymbolTable::getNearestSymbolTable(from);
  if (!table || table->getNumRegions() == 0 || table->getRegion(0).empty())
    return nullptr;
  auto [entry, isNew] = tables.try_emplace(table);
  if (isNew)
    for (Operation &op : table->getRegion(0).front())
      if (auto defined =
              op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName()))
        entry->second.try_emplace(defined, &op);
  return entry->second.lookup(name);
}

/// Null except during verifyIndexed.
static thread_local SymbolIndex *activeIndex = nullptr;

LogicalResult verifyIndexed(Operation *root) {
  SymbolIndex index;
  llvm::SaveAndRestore active(activeIndex, &index);
  return verify(root);
}

template <typename Name>
static Operation *lookupBySearch(Operation *from, Name name) {
  Operation *table = SymbolTable::getNearestSymbolTable(from);
  return table ? SymbolTable::lookupSymbolIn(table, name) : nullptr;
}

// The two overloads of SymbolTable::lookupNearestSymbolFrom, under the names
// that the linker's --wrap gives them.
// NOLINTBEGIN(misc-use-internal-linkage)
Operation *lookupName(Operation *from,
                      StringAttr name) asm("__wrap_" SPVFLOW_LOOKUP_NAME);
Operation *
lookupReference(Operation *from,
                SymbolRefAttr name) asm("__wrap_" SPVFLOW_LOOKUP_REFERENCE);
// NOLINTEND(misc-use-internal-linkage)

Operation *lookupName(Operation *from, StringAttr name) {
  return activeIndex ? activeIndex->lookupNearest(from, name)
                     : lookupBySearch(from, name);
}

Operation *lookupReference(Operation *from, SymbolRefAttr name) {
  return name.getNestedReferences().empty()
             ? lookupName(from, name.getRootReference())
             : lookupBySearch(from, name);
}

} // namespace spvflow::dialect
