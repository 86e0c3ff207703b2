//===- Capabilities.cpp - What a module's capabilities enable -------------===//

#include "binary/Capabilities.h"

#include "binary/Availability.h"
#include "binary/Grammar.h"

#include "llvm/ADT/DenseMap.h"

namespace spvflow::binary {

void Capabilities::declare(uint32_t capability) {
  // Reading the grammar for each module would slow down small ones.
  static const auto kImplied = [] {
    llvm::DenseMap<uint64_t, llvm::SmallVector<uint32_t, 4>> table;
    for (const Enumerant &each : findEnumKind("Capability")->enumerants)
      table[each.value] = availabilityOf("Capability", each.value).capabilities;
    return table;
  }();
  if (enabled.insert(capability).second)
    for (uint32_t implied : kImplied.lookup(capability))
      declare(implied);
}

} // namespace spvflow::binary
