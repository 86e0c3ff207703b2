//===- Obligations.cpp - What must hold of two segments -------------------===//

#include "validate/equivalence/symbolic/Obligations.h"

#include "runtime/launch/Data.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::formatv;

namespace spvflow::equivalence {
namespace {

constexpr size_t kMaxInputsShown = 8;

/// Collects the addresses that a memory stores to, and what it is built on.
void findStores(const Terms &terms, Term memory,
                llvm::SetVector<Term> &addresses, std::set<Term> &roots) {
  llvm::SetVector<Term> work;
  work.insert(memory);
  for (size_t next = 0; next < work.size(); ++next) {
    TermNode node = terms[work[next]];
    if (node.op == Operator::Store)
      addresses.insert(node.operands[1]);
    if (node.op == Operator::Ite)
      work.insert_range(node.operands.drop_front());
    else if (node.op == Operator::Store || node.op == Operator::Box)
      work.insert(node.operands[0]);
    else
      roots.insert(work[next]);
  }
}

std::string formatBits(uint64_t bits, unsigned width, bool isFloat) {
  for (const runtime::ElementInfo &info : runtime::elementTypes())
    if (8 * info.bytes == width && info.kind == (isFloat ? 'f' : 'i'))
      return runtime::formatElement(info.type, bits);
  return std::to_string(bits);
}

class Checker {
public:
  Checker(Attempt &attempt, Queries &queries, Both<const Segment *> segments,
          const Assumptions &assumptions)
      : attempt(attempt), terms(attempt.terms), queries(queries),
        before(*segments[kBefore]), after(*segments[kAfter]),
        assumptions(assumptions) {}

  std::optional<Finding> checkFaults(bool areSoft);
  std::optional<Finding> checkWrites();
  std::optional<Finding> checkResults();

private:
  struct Goal {
    /// What must be impossible.
    Term condition;
    const Instruction *inst;
    std::string claim;
  };
  std::optional<Finding> discharge(llvm::ArrayRef<Goal> goals,
                                   const Assumptions &given);
  std::vector<const Input *> inputsOf(Term formula) const;
  std::string describe(const Input &input, uint64_t source, uint64_t offset,
                       uint64_t bits) const;
  std::string describeModel(Term formula, const Discrepancy &discrepancy);

  Attempt &attempt;
  Terms &terms;
  Queries &queries;
  const Segment &before, &after;
  const Assumptions &assumptions;
  /// The goal that `discharge` could not show.
  size_t failedGoal = 0;
};

std::optional<Finding> Checker::discharge(llvm::ArrayRef<Goal> goals,
                                          const Assumptions &given) {
  Term any = kFalse;
  std::vector<Term> conditions;
  for (const Goal &goal : goals) {
    conditions.push_back(goal.condition);
    if (goal.condition != kFalse)
      any = terms.either(any,
                         terms.make(Operator::Box, kBoolean, goal.condition));
  }
  Answer answer = queries.check(any, given, /*isOptional=*/false, conditions);
  if (answer.kind == Answer::Unsatisfiable || terms.hasFailed())
    return std::nullopt;
  failedGoal = llvm::find(answer.values, 1) - answer.values.begin();
  if (failedGoal == answer.values.size())
    failedGoal =
        llvm::find_if(conditions, [](Term each) { return each != kFalse; }) -
        conditions.begin();
  const Goal &goal = goals[failedGoal];
  return Finding{{attempt.routines[kAfter]->subject.placeOf(goal.inst),
                  (answer.kind == Answer::Satisfiable
                       ? "the proof cannot show that "
                       : "the solver could not decide in time whether ") +
                      goal.claim}};
}

std::optional<Finding> Checker::checkFaults(bool areSoft) {
  Assumptions given = assumptions;
  if (areSoft)
    llvm::append_range(given, absenceOfFaults(terms, before, areSoft));
  llvm::DenseMap<Term, Term> pathsByCondition;
  for (const Segment::Fault &fault : before.faults)
    if (!fault.isSoft || areSoft)
      pathsByCondition[fault.condition] =
          terms.either(pathsByCondition.lookup(fault.condition), fault.path);

  std::vector<Goal> goals;
  for (const Segment::Fault &fault : after.faults) {
    if (fault.isSoft != areSoft)
      continue;
    Term rest = terms.both(
        terms.both(fault.path,
                   terms.negation(pathsByCondition.lookup(fault.condition))),
        fault.condition);
    for (Term known : given)
      if (rest != kFalse &&
          (known == kFalse || terms.both(rest, known) == kFalse))
        rest = kFalse;
    if (rest != kFalse)
      goals.push_back({rest, fault.inst,
                       formatv("this does not {0} on any input for which the "
                               "original module is defined",
                               fault.description)});
  }
  return discharge(goals, given);
}

/// Even a store of the value that is already there may race.
std::optional<Finding> Checker::checkWrites() {
  std::map<std::tuple<uint32_t, Term, Term>, Term> paths;
  for (const Segment::Write &write : before.writes) {
    Term &path = paths[{write.storage, write.address, write.effects}];
    path = terms.either(path, write.path);
  }
  std::vector<Goal> goals;
  for (const Segment::Write &write : after.writes) {
    auto same = paths.find({write.storage, write.address, write.effects});
    Term rest =
        terms.both(write.path,
                   terms.negation(same == paths.end() ? kFalse : same->second));
    for (const auto &[key, path] : paths) {
      auto [storage, address, effects] = key;
      Term care = terms.both(rest, path);
      if (storage != write.storage || care == kFalse)
        continue;
      Term isOther = terms.either(queries.differ(care, address, write.address),
                                  queries.differ(care, effects, write.effects));
      rest = terms.boxIfDeep(terms.ite(path, isOther, rest));
    }
    if (rest != kFalse)
      goals.push_back({rest, write.inst,
                       "the original module stores here too, between the same "
                       "barriers, so that this store adds no race"});
  }
  return discharge(goals, assumptions);
}

std::vector<const Input *> Checker::inputsOf(Term formula) const {
  std::vector<Term> cone = terms.coneOf(formula);
  std::vector<const Input *> inputs;
  std::set<Term> seen;
  for (const Input &input : attempt.inputs)
    if (inputs.size() < kMaxInputsShown &&
        llvm::binary_search(cone, input.value) && terms.valueOf(input.source) &&
        seen.insert(input.value).second)
      inputs.push_back(&input);
  return inputs;
}

std::string Checker::describe(const Input &input, uint64_t source,
                              uint64_t offset, uint64_t bits) const {
  std::string value =
      formatBits(bits, terms.widthOf(input.value), input.isFloat);
  if (input.kind == Input::SpecConstant)
    return formatv("specialization constant {0} is {1}", source, value);
  if (input.kind == Input::Parameter)
    return formatv("parameter {0} has {1} at byte {2}", source, value, offset);
  return formatv("{0} has {1} at byte {2}", attempt.memory.objects[source].name,
                 value, offset * attempt.choices.granule);
}

std::string Checker::describeModel(Term formula,
                                   const Discrepancy &discrepancy) {
  std::vector<const Input *> inputs = inputsOf(formula);
  std::vector<Term> watched{discrepancy.values[kBefore],
                            discrepancy.values[kAfter], discrepancy.address};
  for (const Input *input : inputs)
    llvm::append_range(watched,
                       std::array{input->source, input->offset, input->value});
  Answer answer =
      queries.check(formula, assumptions, /*isOptional=*/false, watched);
  if (answer.kind != Answer::Satisfiable)
    return "";
  llvm::ArrayRef<uint64_t> values = answer.values;
  const Storage &storage = attempt.memory.storages[discrepancy.storage];
  std::string text = "the solver suspects a difference";
  if (discrepancy.storage && values[kBefore] != values[kAfter]) {
    auto show = [&](Side side) {
      return formatBits(values[side], terms.widthOf(discrepancy.values[side]),
                        storage.holdsFloats);
    };
    text += formatv(": {0} instead of {1}", show(kAfter), show(kBefore));
    if (discrepancy.storage != Memory::kGlobal)
      text += formatv(" at byte {0}", values[2] * attempt.choices.granule);
  }
  std::vector<std::string> parts;
  for (const Input *input : inputs) {
    values = values.drop_front(3);
    parts.push_back(describe(*input, values[0], values[1], values[2]));
  }
  return parts.empty() ? text : text + ", when " + llvm::join(parts, "; ");
}

std::optional<Finding> Checker::checkResults() {
  auto old = before.arrivals.find(Segment::kExit);
  auto now = after.arrivals.find(Segment::kExit);
  if (old == before.arrivals.end() || now == after.arrivals.end())
    return std::nullopt;
  std::vector<Discrepancy> discrepancies = findDiscrepancies(
      attempt, queries, {&old->second.state, &now->second.state},
      terms.both(old->second.path, now->second.path));
  std::vector<Goal> goals;
  for (const Discrepancy &each : discrepancies) {
    const Instruction *inst = now->second.from;
    for (const Segment::Write &write : after.writes)
      if (write.storage == each.storage)
        inst = write.inst;
    goals.push_back(
        {each.condition, inst,
         each.storage ? "both modules leave the same values in " +
                            attempt.memory.storages[each.storage].name
                      : "both modules run the same barriers, atomics and other "
                        "effects, on the same operands and memory"});
  }
  std::optional<Finding> finding = discharge(goals, assumptions);
  // A stage that can be run gets a real counterexample or none.
  if (finding && !attempt.routines[kBefore]->entry.isCompute())
    if (std::string model = describeModel(goals[failedGoal].condition,
                                          discrepancies[failedGoal]);
        !model.empty())
      finding->notes.push_back({{finding->place.file}, model});
  return finding;
}

} // namespace

Assumptions absenceOfFaults(Terms &terms, const Segment &segment,
                            bool areSoft) {
  llvm::SetVector<Term> conditions;
  for (const Segment::Fault &fault : segment.faults)
    if (fault.isSoft == areSoft)
      conditions.insert(
          terms.negation(terms.both(fault.path, fault.condition)));
  conditions.remove(kTrue);
  return {conditions.begin(), conditions.end()};
}

std::vector<Discrepancy> findDiscrepancies(Attempt &attempt, Queries &queries,
                                           Both<const State *> states,
                                           Term path) {
  Terms &terms = attempt.terms;
  auto contents = [&](Side side, Register reg) {
    Cell cell = (*states[side])[reg].front();
    return Cell{terms.simplifyUnder(cell.bits, path),
                terms.simplifyUnder(cell.undefined, path)};
  };
  std::vector<Discrepancy> all{
      {queries.differ(path, contents(kBefore, kEffects).bits,
                      contents(kAfter, kEffects).bits)}};
  for (auto [index, storage] : llvm::enumerate(attempt.memory.storages)) {
    if (!storage.isResult || storage.kind == Storage::ReadOnly)
      continue;
    Cell old = contents(kBefore, storage.contents);
    Cell now = contents(kAfter, storage.contents);
    if (queries.differ(path, old.bits, now.bits) == kFalse &&
        queries.differ(path, old.undefined, now.undefined) == kFalse)
      continue;
    auto compareAt = [&](Term address) {
      Both<Term> values{terms.load(old.bits, address),
                        terms.load(now.bits, address)};
      Term care =
          terms.both(path, terms.negation(terms.load(old.undefined, address)));
      return Discrepancy{
          terms.either(terms.both(care, terms.load(now.undefined, address)),
                       queries.differ(care, values[kBefore], values[kAfter])),
          static_cast<uint32_t>(index), address, values};
    };
    // Memories that are built on the same one can differ only where they store.
    llvm::SetVector<Term> addresses;
    std::set<Term> roots;
    for (Term memory : {old.bits, now.bits, old.undefined, now.undefined})
      findStores(terms, memory, addresses, roots);
    bool isListed = roots.size() == 2;
    std::vector<Discrepancy> listed;
    for (Term address : addresses)
      if (Discrepancy each =
              isListed ? compareAt(address) : Discrepancy{kFalse};
          each.condition != kFalse) {
        listed.push_back(each);
        isListed = terms.valueOf(address) || listed.size() <= 4;
      }
    if (!isListed)
      listed = {compareAt(terms.apply("any address", kWord))};
    llvm::append_range(all, listed);
  }
  return all;
}

std::optional<Finding> checkSegments(Attempt &attempt, Queries &queries,
                                     Both<const Segment *> segments,
                                     const Assumptions &assumptions) {
  Checker checker(attempt, queries, segments, assumptions);
  if (auto finding = checker.checkResults())
    return finding;
  for (bool areSoft : {false, true})
    if (auto finding = checker.checkFaults(areSoft))
      return finding;
  return checker.checkWrites();
}

} // namespace spvflow::equivalence
