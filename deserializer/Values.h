//===- Values.h - The values of one function, by id -------------*- C++ -*-===//
//
// A value that is used after the region that defines it must be yielded by each
// region op in between. That is known only when the use is met, so the use gets
// a placeholder, and `finish` rebuilds each such op once, with all its results.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_DESERIALIZER_VALUES_H
#define SPVFLOW_DESERIALIZER_VALUES_H

#include "deserializer/Source.h"

#include "mlir/IR/Block.h"
#include "mlir/IR/Operation.h"

#include <functional>

namespace spvflow::deserializer {

class Values {
public:
  /// Builds the op that brings a module-level value into a function, or returns
  /// null if the instruction defines no value.
  using Materializer = std::function<mlir::Operation *(const Instruction &)>;

  Values(Source &source, Materializer materialize)
      : source(source), materialize(std::move(materialize)),
        slots(source.idLimit()), scopes(1) {}
  ~Values() { placeholders.dropAllDefinedValueUses(); }

  void start(mlir::Block *entry);
  void finish();

  void define(Id id, mlir::Value value) { defineIn(scope, id, value); }
  /// Whether the id has a value in this function yet.
  bool isDefined(Id id) const {
    return id < slots.size() && slots[id].scope >= root;
  }
  /// Null, with no error, if the id is not a value.
  mlir::Value find(Id id) {
    if (id < slots.size() && scopes[slots[id].scope].isOpen)
      return slots[id].value;
    return findElsewhere(id);
  }
  /// Reports an id that is not a value, and returns a placeholder for it.
  mlir::Value get(Id id) {
    mlir::Value value = find(id);
    return value ? value : refuse(id);
  }

  /// These bracket the building of a region op's blocks, its merge included.
  void enter(mlir::Operation *regionOp);
  void leave();
  mlir::Operation *innermost() const { return scopes[scope].op; }

private:
  using ScopeIndex = uint32_t;
  struct Slot {
    mlir::Value value;
    ScopeIndex scope = 0;
  };
  struct Scope {
    mlir::Operation *op = nullptr;
    ScopeIndex parent = 0;
    bool isOpen = false;
    /// Placeholders for the results that the op is yet to get.
    llvm::SmallVector<mlir::Value, 0> escapes;
  };

  void defineIn(ScopeIndex where, Id id, mlir::Value value) {
    if (id >= slots.size())
      slots.resize(source.idLimit());
    slots[id] = {value, where};
  }
  mlir::Value findElsewhere(Id id);
  mlir::Value refuse(Id id);

  Source &source;
  Materializer materialize;
  std::vector<Slot> slots;
  /// Those of earlier functions stay, closed, so that slots need no reset.
  llvm::SmallVector<Scope, 16> scopes;
  ScopeIndex root = 0, scope = 0;
  mlir::Block *entry = nullptr;
  /// The last of the module-level values that open the entry block.
  mlir::Operation *lastGlobal = nullptr;
  mlir::Block placeholders;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_VALUES_H
