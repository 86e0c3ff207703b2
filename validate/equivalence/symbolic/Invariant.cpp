//===- Invariant.cpp - What holds at a pair of cut points -----------------===//

#include "validate/equivalence/symbolic/Invariant.h"

namespace spvflow::equivalence {

/// Comparing each part with each group would be quadratic.
constexpr size_t kMaxComparisons = 48;

Term Invariant::termOf(const Both<const State *> &from, Part part) {
  Cell cell = (*from[part.side])[part.reg][part.cell];
  return part.isUndefinedness ? cell.undefined : cell.bits;
}

Term Invariant::careFor(const Arrival &arrival, Part part) {
  Term undefined = (*arrival.states[part.side])[part.reg][part.cell].undefined;
  return part.isUndefinedness || terms.sortOf(undefined).isMemory
             ? arrival.path
             : terms.both(arrival.path, terms.negation(undefined));
}

void Invariant::forEachPart(llvm::function_ref<void(Part)> visit) const {
  for (Side side : kSides)
    for (Register reg = 0; reg < states[side].size(); ++reg)
      for (uint32_t cell = 0; cell < states[side][reg].size(); ++cell)
        for (bool isUndefinedness : {false, true})
          visit({side, reg, cell, isUndefinedness});
}

bool Invariant::dropDeadRegisters(const Arrival &arrival) {
  bool isWeaker = false;
  for (Side side : kSides)
    for (auto [reg, value] : llvm::enumerate(states[side]))
      if (!value.empty() &&
          value.size() != (*arrival.states[side])[reg].size()) {
        value = {};
        dead[side].insert(reg);
        isWeaker = true;
      }
  return isWeaker;
}

/// The parts that change are first guessed to be all equal, sort by sort.
bool Invariant::freeChangedParts(const Arrival &arrival) {
  std::map<unsigned, unsigned> classBySort;
  forEachPart([&](Part part) {
    Term kept = termOf({&states[kBefore], &states[kAfter]}, part);
    Term now = termOf(arrival.states, part);
    if (kept == now || classes.contains(part) ||
        queries.agree(careFor(arrival, part), now, kept))
      return;
    auto [entry, isNew] =
        classBySort.try_emplace(terms.sortOf(now).code(), classCount);
    classCount += isNew;
    classes[part] = entry->second;
  });
  return !classBySort.empty();
}

std::vector<Invariant::Group> Invariant::groupEqual(const Arrival &arrival,
                                                    std::vector<Part> parts) {
  // A part that may be undefined can join a group, but should not found one.
  std::stable_partition(parts.begin(), parts.end(), [&](Part part) {
    return careFor(arrival, part) == arrival.path;
  });
  std::vector<Group> groups;
  llvm::DenseMap<Term, size_t> byValue;
  for (Part part : parts) {
    Term value =
        terms.simplifyUnder(termOf(arrival.states, part), arrival.path);
    size_t index = byValue.lookup_or(value, groups.size());
    Term care = careFor(arrival, part);
    for (size_t other = 0;
         index == groups.size() && other < std::min(index, kMaxComparisons);
         ++other)
      if (queries.agree(care, value, groups[other].value))
        index = other;
    if (index == groups.size()) {
      byValue[value] = index;
      groups.push_back({value});
    }
    groups[index].parts.push_back(part);
    groups[index].hasSide[part.side] = true;
  }
  return groups;
}

/// Finds a partner for each group that is on one side only. A model that tells
/// two groups apart usually tells many others apart too.
void Invariant::mergeProvablyEqual(const Arrival &arrival,
                                   std::vector<Group> &groups) {
  std::vector<Term> watched;
  if (!terms.sortOf(groups.front().value).isMemory)
    for (const Group &group : groups)
      watched.push_back(group.value);
  for (Side side : {kAfter, kBefore})
    for (Group &group : groups)
      for (Group &other : groups) {
        if (group.parts.empty() || group.hasSide[1 - side] ||
            other.parts.empty() || !other.hasSide[1 - side] ||
            group.samples != other.samples)
          continue;
        Term care = kFalse;
        for (Part part : group.parts)
          care = terms.either(care, careFor(arrival, part));
        Answer answer =
            queries.check(queries.differ(care, group.value, other.value),
                          arrival.assumptions, /*isOptional=*/true, watched);
        for (auto [each, value] : llvm::zip(groups, answer.values))
          each.samples.push_back(value);
        if (answer.kind != Answer::Unsatisfiable)
          continue;
        llvm::append_range(other.parts, std::exchange(group.parts, {}));
        other.hasSide[side] = true;
      }
  llvm::erase_if(groups,
                 [](const Group &group) { return group.parts.empty(); });
}

bool Invariant::splitClasses(const Arrival &arrival) {
  std::map<unsigned, std::vector<Part>> members;
  for (auto [part, index] : classes)
    if (part.cell < states[part.side][part.reg].size())
      members[index].push_back(part);
  bool isWeaker = false;
  for (auto &[index, parts] : members) {
    std::vector<Group> groups = groupEqual(arrival, std::move(parts));
    if (groups.size() > 1 && attempt.strategy.usesSolver)
      mergeProvablyEqual(arrival, groups);
    for (const Group &group : llvm::drop_begin(groups)) {
      for (Part part : group.parts)
        classes[part] = classCount;
      ++classCount;
      isWeaker = true;
    }
  }
  return isWeaker;
}

bool Invariant::keepCommonFacts(const Arrival &arrival) {
  if (!attempt.strategy.usesSolver)
    return false;
  // The path is split into the tests that it implies, and what is left.
  std::vector<Term> known = arrival.facts.vec();
  for (Term rest = arrival.path; rest != kTrue;) {
    TermNode node = terms[rest];
    if (node.op != Operator::Ite ||
        (node.operands[1] != kFalse && node.operands[2] != kFalse)) {
      known.push_back(std::exchange(rest, kTrue));
      continue;
    }
    bool holds = node.operands[2] == kFalse;
    known.push_back(holds ? node.operands[0]
                          : terms.negation(node.operands[0]));
    rest = node.operands[holds ? 1 : 2];
  }
  if (!isReached)
    facts = known;
  size_t refuted = refutedFacts.size();
  llvm::erase_if(facts, [&](Term fact) {
    if (!llvm::is_contained(known, fact))
      refutedFacts.insert(fact);
    return refutedFacts.contains(fact);
  });
  return refutedFacts.size() > refuted;
}

void Invariant::instantiate(const Arrival &arrival) {
  for (Side side : kSides)
    for (auto [reg, value] : llvm::enumerate(states[side])) {
      Cells cells(value);
      for (auto [index, cell] : llvm::enumerate(cells))
        for (Term *term : {&cell.bits, &cell.undefined}) {
          auto found = classes.find({side, static_cast<Register>(reg),
                                     static_cast<uint32_t>(index),
                                     term == &cell.undefined});
          *term = found == classes.end()
                      ? terms.simplifyUnder(*term, arrival.path)
                      : terms.apply("class " + llvm::Twine(number) + " " +
                                        llvm::Twine(found->second),
                                    terms.sortOf(*term));
        }
      if (Value(cells) != value)
        value = attempt.save(cells);
    }
}

bool Invariant::admit(const Arrival &arrival) {
  bool isWeaker = keepCommonFacts(arrival);
  if (isReached) {
    isWeaker |= dropDeadRegisters(arrival);
    isWeaker |= freeChangedParts(arrival);
    return splitClasses(arrival) || isWeaker;
  }
  isReached = true;
  for (Side side : kSides) {
    states[side] = *arrival.states[side];
    for (Register reg : dead[side])
      states[side][reg] = {};
  }
  // Nothing has yet relied on the invariant in this pass.
  splitClasses(arrival);
  instantiate(arrival);
  return isWeaker;
}

} // namespace spvflow::equivalence
