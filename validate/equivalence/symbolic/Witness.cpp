//===- Witness.cpp - Asks the solver for a launch -------------------------===//

#include "validate/equivalence/symbolic/Witness.h"

#include "runtime/launch/Data.h"
#include "validate/equivalence/symbolic/Executor.h"
#include "validate/equivalence/symbolic/Obligations.h"

#include <cstring>

using namespace spvflow::runtime;

namespace spvflow::equivalence {
namespace {

std::optional<size_t> inputOf(const Object &object,
                              const Signature &signature) {
  if (object.isPushConstants)
    return signature.parameters.size();
  for (auto [index, parameter] : llvm::enumerate(signature.parameters))
    if (object.binding == std::pair(parameter.set, parameter.binding))
      return index;
  return object.parameter;
}

/// The condition that a float is zero or of moderate size; see Generator.
Term isModerate(Attempt &attempt, Term value) {
  Terms &terms = attempt.terms;
  unsigned width = terms.widthOf(value);
  Term size = terms.binary(Operator::And, value,
                           terms.constant(width, llvm::maxIntN(width)));
  return terms.either(
      terms.equal(value, terms.constant(width, 0)),
      terms.both(
          terms.less(attempt.floats.constant(width, 0x1p-10), size, false),
          terms.less(size, attempt.floats.constant(width, 0x1p10), false)));
}

/// What must hold for the first side to be defined and the second to differ.
std::vector<Term> describeDifference(Attempt &attempt, Queries &queries,
                                     const Both<Segment> &segments) {
  Terms &terms = attempt.terms;
  auto old = segments[kBefore].arrivals.find(Segment::kExit);
  auto now = segments[kAfter].arrivals.find(Segment::kExit);
  if (old == segments[kBefore].arrivals.end())
    return {kFalse};
  Term differs = kFalse;
  auto add = [&](Term condition) {
    if (condition != kFalse)
      differs =
          terms.either(differs, terms.make(Operator::Box, kBoolean, condition));
  };
  std::vector<Term> formulas{old->second.path};
  for (bool areSoft : {false, true})
    llvm::append_range(formulas,
                       absenceOfFaults(terms, segments[kBefore], areSoft));
  for (bool areSoft : {false, true})
    for (Term absence : absenceOfFaults(terms, segments[kAfter], areSoft))
      if (!llvm::is_contained(formulas, absence))
        add(terms.negation(absence));
  if (now != segments[kAfter].arrivals.end())
    for (const Discrepancy &each : findDiscrepancies(
             attempt, queries, {&old->second.state, &now->second.state},
             now->second.path)) {
      add(each.condition);
      if (each.storage && !terms.valueOf(each.address))
        formulas.push_back(
            terms.less(each.address, terms.constant(64, 1 << 24), false));
    }
  formulas.push_back(differs);
  return formulas;
}

void assign(const Attempt &attempt, const Input &input,
            llvm::ArrayRef<uint64_t> model, const Signature &signature,
            Launch &launch) {
  uint64_t source = model[0], offset = model[1], bits = model[2];
  if (input.kind == Input::SpecConstant) {
    if (auto type = signature.specConstants.find(source);
        type != signature.specConstants.end())
      setElement(launch.specConstants[source] =
                     llvm::cantFail(makeData(type->second, {})),
                 0, bits);
    return;
  }
  std::optional<size_t> index = source;
  if (input.kind == Input::Load) {
    index = source < attempt.memory.objects.size()
                ? inputOf(attempt.memory.objects[source], signature)
                : std::nullopt;
    offset *= attempt.choices.granule;
  }
  uint64_t size = std::max(attempt.terms.widthOf(input.value) / 8, 1U);
  if (index && *index < launch.inputs.size())
    if (std::vector<uint8_t> &bytes = launch.inputs[*index].bytes;
        offset < bytes.size() && offset + size <= bytes.size())
      std::memcpy(&bytes[offset], &bits, size);
}

} // namespace

bool findWitness(Attempt &attempt, Both<const Program *> programs,
                 Solver &solver, Deadline deadline, const Signature &signature,
                 Launch &launch) {
  Terms &terms = attempt.terms;
  Both<Segment> segments;
  for (Side side : kSides) {
    Executor executor(attempt, side, *programs[side]);
    State state = executor.initialState();
    segments[side] = executor.run(0, state, 0, [&](const ConvergentCall &call) {
      return terms.apply(call.function, kWord, call.operands);
    });
  }
  if (terms.hasFailed())
    return false;
  Queries queries(attempt, solver, deadline);
  std::vector<Term> formulas = describeDifference(attempt, queries, segments);
  if (formulas.back() == kFalse)
    return false;
  std::vector<Term> watched;
  for (const Input &input : attempt.inputs) {
    llvm::append_range(watched,
                       std::array{input.source, input.offset, input.value});
    if (input.isFloat && terms.widthOf(input.value) >= 16 &&
        attempt.floatRules[kBefore].isInexact())
      formulas.push_back(isModerate(attempt, input.value));
  }
  Answer answer =
      solver.check(terms, formulas, Precision::Exact, deadline, watched);
  if (answer.kind != Answer::Satisfiable)
    return false;

  for (const Object &object : attempt.memory.objects)
    if (std::optional<size_t> index = inputOf(object, signature);
        index && *index < signature.parameters.size()) {
      Data &data = launch.inputs[*index];
      uint64_t count =
          (object.size + kOpenBufferBytes) / infoOf(data.type).bytes;
      if (auto longer = llvm::expectedToOptional(makeData(data.type, {count}));
          longer && count > elementCount(data))
        data = std::move(*longer);
    }
  for (auto [index, input] : llvm::enumerate(attempt.inputs))
    assign(attempt, input, llvm::ArrayRef(answer.values).slice(3 * index, 3),
           signature, launch);
  return true;
}

} // namespace spvflow::equivalence
