//===- Values.cpp - The values of one function, by id ---------------------===//

#include "deserializer/Values.h"

using namespace mlir;

namespace spvflow::deserializer {

void Values::start(Block *entryBlock) {
  entry = entryBlock;
  lastGlobal = nullptr;
  enter(entry->getParentOp());
  root = scope;
}

void Values::enter(Operation *regionOp) {
  scopes.push_back({regionOp, scope, true, {}});
  scope = scopes.size() - 1;
}

void Values::leave() {
  scopes[scope].isOpen = false;
  scope = scopes[scope].parent;
}

Value Values::findElsewhere(Id id) {
  if (isDefined(id)) {
    Slot &slot = slots[id];
    while (!scopes[slot.scope].isOpen) {
      Scope &closed = scopes[slot.scope];
      Operation &merge = closed.op->getRegion(0).back().back();
      merge.insertOperands(merge.getNumOperands(), slot.value);
      closed.escapes.push_back(
          placeholders.addArgument(slot.value.getType(), merge.getLoc()));
      slot = {closed.escapes.back(), closed.parent};
    }
    return slot.value;
  }
  const Instruction *inst = source.global(id);
  Operation *op = inst && !source.failed() ? materialize(*inst) : nullptr;
  if (!op)
    return {};
  entry->getOperations().insert(
      lastGlobal ? std::next(lastGlobal->getIterator()) : entry->begin(), op);
  lastGlobal = op;
  defineIn(root, id, op->getResult(0));
  return op->getResult(0);
}

Value Values::refuse(Id id) {
  source.error() << "%" << id << " is not a value that can be used here";
  return placeholders.addArgument(IntegerType::get(source.context, 32),
                                  source.location());
}

void Values::finish() {
  for (Scope &each : MutableArrayRef(scopes).drop_front(root + 1)) {
    if (each.escapes.empty())
      continue;
    Operation *old = each.op;
    SmallVector<Value> results(old->getResults());
    llvm::append_range(results, std::exchange(each.escapes, {}));
    Operation *op = Operation::create(
        old->getLoc(), old->getName(), ValueRange(results).getTypes(), {},
        old->getRawDictionaryAttrs(), old->getPropertiesStorage(), {}, 1);
    old->getBlock()->getOperations().insert(old->getIterator(), op);
    op->getRegion(0).takeBody(old->getRegion(0));
    for (auto [before, after] : llvm::zip(results, op->getResults()))
      before.replaceAllUsesWith(after);
    old->erase();
  }
  // The argument of a phi that needed no op may have gone unused.
  for (Operation *op = lastGlobal; op;) {
    Operation *global = std::exchange(op, op->getPrevNode());
    if (global->use_empty())
      global->erase();
  }
  if (placeholders.getNumArguments())
    placeholders.eraseArguments(0, placeholders.getNumArguments());
  leave();
}

} // namespace spvflow::deserializer
