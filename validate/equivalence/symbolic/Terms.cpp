//===- Terms.cpp - Hash-consing and decision diagrams ---------------------===//
//
// A Boolean that is neither a constant nor an Ite is a test. Tests are ordered
// by their numbers, so two Boolean functions of the same tests are one term,
// and so are two choices of the same results, however the branches were nested.
//
//===----------------------------------------------------------------------===//

#include "validate/equivalence/symbolic/Terms.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"

namespace spvflow::equivalence {
namespace {

/// These bound the memory, to a few hundred megabytes, and the stack.
constexpr size_t kMaxTerms = 1'500'000;
constexpr uint32_t kMaxDepth = 1500;
/// Diagrams can grow exponentially, so deep ones are boxed when they are
/// reused. Booleans get more, since a flag must cancel against a branch.
constexpr uint32_t kDeepValue = 8, kDeepBoolean = 32;

} // namespace

unsigned Terms::NodeInfo::getHashValue(const TermNode &node) {
  return llvm::hash_combine(node.op, node.sort.code(), node.payload,
                            node.operands);
}

bool Terms::NodeInfo::isEqual(const TermNode &a, const TermNode &b) {
  return a.op == b.op && a.sort == b.sort && a.payload == b.payload &&
         a.operands == b.operands;
}

Terms::Terms(Deadline deadline) : deadline(deadline) {
  constant(1, kFalse);
  constant(1, kTrue);
}

void Terms::giveUp(const llvm::Twine &why) {
  if (reason.empty())
    reason = why.str();
}

bool Terms::step(uint64_t cost) {
  steps += cost;
  if (steps >= nextCheck) {
    nextCheck = steps + 4096;
    if (deadline.hasPassed())
      giveUp("the time ran out");
    if (nodes.size() + iteCache.size() / 2 > kMaxTerms)
      giveUp("the terms grew too large");
  }
  return !hasFailed();
}

Term Terms::make(Operator op, Sort sort, llvm::ArrayRef<Term> operands,
                 uint64_t payload) {
  step(1 + operands.size() / 8);
  TermNode node{op, sort, payload, operands};
  if (auto found = numbers.find(node); found != numbers.end())
    return found->second;
  node.operands = operands.copy(allocator);
  node.isEnumerable = op == Operator::Constant;
  if (op == Operator::Ite) {
    const TermNode &a = nodes[operands[1]], &b = nodes[operands[2]];
    node.depth = 1 + std::max(a.depth, b.depth);
    node.isEnumerable = a.isEnumerable && b.isEnumerable;
    if (node.depth > kMaxDepth)
      giveUp("a value depends on too many conditions");
  }
  nodes.push_back(node);
  return numbers[node] = nodes.size() - 1;
}

Term Terms::constant(unsigned width, uint64_t bits) {
  if (!width || width > 64) {
    giveUp("an operand has the wrong type");
    return kFalse;
  }
  return make(Operator::Constant, Sort(width), {},
              bits & llvm::maxUIntN(width));
}

Term Terms::zero(Sort sort) {
  Term element = constant(sort.width, 0);
  return sort.isMemory ? fill(element) : element;
}

Term Terms::apply(const llvm::Twine &name, Sort sort,
                  llvm::ArrayRef<Term> operands) {
  llvm::SmallString<128> key;
  name.toVector(key);
  key.push_back(0);
  key.push_back(static_cast<char>(sort.code()));
  for (Term operand : operands)
    key.push_back(static_cast<char>(sortOf(operand).code()));
  uint64_t function =
      functions.try_emplace(key, functions.size()).first->second;
  return make(Operator::Apply, sort, operands, function);
}

std::vector<Term> Terms::coneOf(llvm::ArrayRef<Term> roots) const {
  llvm::DenseSet<Term> seen;
  std::vector<Term> cone;
  auto visit = [&](llvm::ArrayRef<Term> all) {
    for (Term term : all)
      if (seen.insert(term).second)
        cone.push_back(term);
  };
  visit(roots);
  for (size_t next = 0; next < cone.size(); ++next)
    visit(nodes[cone[next]].operands);
  llvm::sort(cone);
  return cone;
}

bool Terms::haveSameSort(Term a, Term b) {
  if (sortOf(a) != sortOf(b))
    giveUp("an operand has the wrong type");
  return !hasFailed();
}

Term Terms::firstTestOf(Term term) const {
  const TermNode &node = nodes[term];
  if (node.op == Operator::Ite)
    return node.operands[0];
  return node.sort == kBoolean && term > kTrue ? term : kNoTest;
}

Term Terms::cofactor(Term term, Term test, bool outcome) const {
  if (firstTestOf(term) != test)
    return term;
  if (term == test)
    return outcome ? kTrue : kFalse;
  return nodes[term].operands[outcome ? 1 : 2];
}

Term Terms::ite(Term condition, Term ifTrue, Term ifFalse) {
  if (condition == kTrue || ifTrue == ifFalse)
    return ifTrue;
  if (condition == kFalse)
    return ifFalse;
  if (!haveSameSort(condition, kTrue) || !haveSameSort(ifTrue, ifFalse) ||
      !step())
    return ifTrue;
  if (ifTrue == kTrue && ifFalse == kFalse)
    return condition;
  std::tuple key(condition, ifTrue, ifFalse);
  if (auto found = iteCache.find(key); found != iteCache.end())
    return found->second;

  Term test = std::min(
      {firstTestOf(condition), firstTestOf(ifTrue), firstTestOf(ifFalse)});
  auto branch = [&](bool outcome) {
    return ite(cofactor(condition, test, outcome),
               cofactor(ifTrue, test, outcome),
               cofactor(ifFalse, test, outcome));
  };
  Term high = branch(true), low = branch(false);
  Term result = high == low ? high
                : high == kTrue && low == kFalse
                    ? test
                    : make(Operator::Ite, sortOf(high), {test, high, low});
  return iteCache[key] = result;
}

Term Terms::boxIfDeep(Term term) {
  Sort sort = sortOf(term);
  return nodes[term].depth > (sort == kBoolean ? kDeepBoolean : kDeepValue)
             ? make(Operator::Box, sort, term)
             : term;
}

Term Terms::select(Term condition, Term ifTrue, Term ifFalse) {
  if (condition <= kTrue || ifTrue == ifFalse)
    return condition == kTrue ? ifTrue : ifFalse;
  Term high = boxIfDeep(simplifyUnder(ifTrue, condition));
  Term low = boxIfDeep(simplifyUnder(ifFalse, negation(condition)));
  return ite(condition, high, low);
}

/// This is the `restrict` operator of Coudert and Madre.
Term Terms::simplifyUnder(Term term, Term care) {
  if (care <= kTrue || firstTestOf(term) == kNoTest || !step())
    return term;
  if (auto found = careCache.find({term, care}); found != careCache.end())
    return found->second;
  Term test = std::min(firstTestOf(term), firstTestOf(care));
  Term careIfTrue = cofactor(care, test, true);
  Term careIfFalse = cofactor(care, test, false);
  Term result;
  if (test != firstTestOf(term)) {
    result = simplifyUnder(term, either(careIfTrue, careIfFalse));
  } else if (careIfTrue == kFalse) {
    result = simplifyUnder(cofactor(term, test, false), careIfFalse);
  } else {
    result = simplifyUnder(cofactor(term, test, true), careIfTrue);
    if (careIfFalse != kFalse)
      result = ite(test, result,
                   simplifyUnder(cofactor(term, test, false), careIfFalse));
  }
  return careCache[{term, care}] = result;
}

Term Terms::mapLeaves(Term term, llvm::function_ref<Term(Term)> map) {
  llvm::SmallDenseMap<Term, Term, 16> done;
  auto visit = [&](auto &self, Term part) -> Term {
    if (auto found = done.find(part); found != done.end())
      return found->second;
    TermNode node = nodes[part];
    if (node.op != Operator::Ite) {
      Term result = map(part);
      return done[part] = result;
    }
    Term high = self(self, node.operands[1]),
         low = self(self, node.operands[2]);
    Term result = ite(node.operands[0], high, low);
    return done[part] = result;
  };
  return visit(visit, term);
}

llvm::SmallVector<std::pair<Term, Term>, 1> Terms::casesOf(Term term) {
  if (nodes[term].op != Operator::Ite)
    return {{kTrue, term}};
  llvm::SmallVector<std::pair<Term, Term>, 1> cases;
  mapLeaves(term, [&](Term leaf) {
    cases.emplace_back(kFalse, leaf);
    return kFalse;
  });
  for (auto &each : cases)
    each.first = mapLeaves(
        term, [&](Term leaf) { return leaf == each.second ? kTrue : kFalse; });
  return cases;
}

} // namespace spvflow::equivalence
