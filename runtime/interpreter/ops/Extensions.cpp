//===- Extensions.cpp - What the files of extension ops share -------------===//

#include "runtime/interpreter/ops/Extensions.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace spvflow::interpreter {

StringRef baseNameOf(StringRef linkageName) {
  StringRef rest = linkageName;
  size_t length = 0;
  return rest.consume_front("_Z") && !rest.consumeInteger(10, length)
             ? rest.take_front(length)
             : linkageName;
}

const Semantics *findImport(StringRef name) {
  for (auto find : {findMatrixEngineImport, findBlockImport,
                    findAssertionImport, findDeviceLibraryImport})
    if (const Semantics *semantics = find(baseNameOf(name)))
      return semantics;
  return nullptr;
}

bool checkFullSubgroup(const Group &group) {
  size_t active = group.lanes.size() - llvm::count(group.lanes, nullptr);
  if (active != group.size)
    group.leader().fault(
        rule::kUndefinedBehavior,
        llvm::formatv("the op needs a full subgroup of {0}, but {1} "
                      "invocation(s) execute it",
                      group.size, active));
  return active == group.size;
}

bool checkUniform(const Group &group, size_t first, size_t end) {
  const Lane &leader = group.leader();
  for (size_t operand = first; operand < end; ++operand)
    for (size_t index = 0; index < leader.type(operand).cells; ++index)
      for (const Lane *lane : group.lanes) {
        Cell value = lane ? lane->cell(operand, index) : Cell();
        if (!lane ||
            (!value.undef && value.bits == leader.cell(operand, index).bits))
          continue;
        if (value.undef)
          lane->faultOnUndefined(value, "an address or a size is undefined");
        else
          lane->fault(rule::kUndefinedBehavior,
                      "an address or a size differs between the invocations "
                      "that execute the op together");
        return false;
      }
  return true;
}

} // namespace spvflow::interpreter
