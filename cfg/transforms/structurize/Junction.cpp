//===- Junction.cpp - Edges that share a block ----------------------------===//

#include "cfg/transforms/structurize/Junction.h"

using namespace llvm;

namespace spvflow::cfg {

/// Zero if the slot holds undef.
static Id valueIn(const Junction &junction, uint32_t slot) {
  const auto *found = partition_point(
      junction.slots, [&](auto entry) { return entry.first < slot; });
  return found != junction.slots.end() && found->first == slot ? found->second
                                                               : 0;
}

SmallVector<uint32_t> Router::slotsOf(BlockIndex target) {
  SmallVector<uint32_t> slots;
  SmallDenseMap<Id, uint32_t> counts;
  for (const Parameter &parameter : function[target].parameters) {
    // A phi of these types may have to be replaced by phis of indices, which
    // needs inputs of one form. So such parameters share no slot.
    bool staysApart =
        is_contained({spv::Op::OpTypePointer, spv::Op::OpTypeImage,
                      spv::Op::OpTypeSampler, spv::Op::OpTypeSampledImage},
                     binary::opcodeOf(module.declaration(parameter.type)[0]));
    std::pair<Id, uint32_t> key(staysApart ? parameter.id : parameter.type,
                                staysApart ? 0 : counts[parameter.type]++);
    auto [entry, isNew] = slotNumbers.try_emplace(key, slotTypes.size());
    if (isNew)
      slotTypes.push_back(parameter.type);
    slots.push_back(entry->second);
  }
  return slots;
}

bool Router::allLeadTo(const Bundle &bundle, BlockIndex target) {
  return all_of(bundle.edges, [&](const auto &entry) {
    return !entry.second && function[entry.first].target == target;
  });
}

Junction Router::join(Bundle bundle, BlockIndex block) {
  Junction joined;
  SmallVector<uint32_t> used;
  for (auto &[edge, junction] : bundle.edges) {
    if (!junction) {
      junction = std::make_unique<Junction>();
      BlockIndex target = function[edge].target;
      for (auto [slot, value] : zip(slotsOf(target), function[edge].arguments))
        junction->slots.emplace_back(slot, value);
      sort(junction->slots);
      junction->targets.insert(target);
    } else if (junction->targets.size() > joined.targets.size()) {
      std::swap(junction->targets, joined.targets);
    }
    joined.targets.insert_range(junction->targets);
    append_range(used, make_first_range(junction->slots));
    function[edge] = {block, function[edge].literal};
  }

  auto pass = [&](Id type, function_ref<Id(const Junction &)> valueOf) {
    SmallVector<Id> values;
    for (auto &entry : bundle.edges)
      values.push_back(valueOf(*entry.second));
    if (all_equal(values))
      return values.front();
    for (auto [entry, value] : zip(bundle.edges, values))
      function[entry.first].arguments.push_back(value ? value
                                                      : module.undef(type));
    function[block].parameters.push_back({module.newId(), type});
    return function[block].parameters.back().id;
  };
  if (joined.targets.size() > 1)
    joined.selector = pass(module.integerType(), [&](const Junction &each) {
      return each.selector ? each.selector
                           : module.integer(codeOf(each.onlyTarget()));
    });
  sort(used);
  used.erase(llvm::unique(used), used.end());
  for (uint32_t slot : used)
    joined.slots.emplace_back(
        slot, pass(slotTypes[slot],
                   [&](const Junction &each) { return valueIn(each, slot); }));
  return joined;
}

FlatEdge Router::take(Junction &junction, BlockIndex target) {
  junction.targets.erase(target);
  FlatEdge edge{target};
  for (uint32_t slot : slotsOf(target))
    edge.arguments.push_back(valueIn(junction, slot));
  return edge;
}

Id Router::test(const Junction &junction, BlockIndex target, BlockIndex block) {
  Id result = module.newId();
  function[block].body = function.append(
      {binary::firstWord(spv::Op::OpIEqual, 5), module.boolType(), result,
       junction.selector, module.integer(codeOf(target))});
  return result;
}

} // namespace spvflow::cfg
