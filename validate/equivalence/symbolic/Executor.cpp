//===- Executor.cpp - Runs one side symbolically --------------------------===//

#include "validate/equivalence/symbolic/Executor.h"
#include "validate/equivalence/symbolic/Step.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

using spv::Op;

namespace spvflow::equivalence {

Executor::Executor(Attempt &attempt, Side side, const Program &program)
    : attempt(attempt), terms(attempt.terms), side(side), program(program),
      declarations(attempt.routines[side]->declarations()),
      decoded(declarations.module.instructions().size()),
      temporaries(declarations.module.idLimit()), isCut(program.blocks.size()) {
  llvm::BitVector observers(program.blocks.size());
  for (auto [index, block] : llvm::enumerate(program.blocks))
    for (const Instruction &inst : block.code)
      if (const Decoded &known = decode(inst);
          !known.handler && isConvergent(known.name, inst))
        observers.set(index);
  scopes = findConvergenceScopes(program, observers);
  firstHistory = attempt.memory.sharedRegisters;
  firstLocal = firstHistory + scopes.size();
  chooseCuts();
}

void Executor::chooseCuts() {
  Strategy::Loops loops = attempt.strategy.loops;
  for (auto [index, block] : llvm::enumerate(program.blocks))
    if (block.isLoopHeader() && loops != Strategy::Bounded &&
        (loops != Strategy::Unroll ||
         attempt.choices.keptLoops[side].contains(index)))
      isCut.set(loops == Strategy::CutAtBodies ? program.findBodyStart(index)
                                               : index);
}

const Executor::Decoded &Executor::decode(const Instruction &inst) {
  Decoded &entry = decoded[declarations.module.indexOf(inst)];
  if (entry.name.empty()) {
    const binary::InstructionInfo *inner =
        inst.opcode() == Op::OpSpecConstantOp
            ? binary::findInstruction(Op{inst[3]})
            : nullptr;
    entry.name = inner ? inner->name.str() : declarations.nameOf(inst);
    entry.handler = findHandler(declarations, inst, entry.name);
  }
  return entry;
}

const Instruction *Executor::startOf(BlockIndex block) const {
  return block == Segment::kExit
             ? attempt.routines[side]->entry.inst
             : declarations.module.definition(program.blocks[block].label);
}

void Executor::noteFailure(const Instruction *inst) {
  if (terms.hasFailed() && !attempt.stop)
    attempt.stop = attempt.routines[side]->subject.placeOf(inst);
}

Value Executor::valueOf(Id id) {
  static constexpr Cell kPlaceholder{kFalse};
  Value value = id < temporaries.size() ? temporaries[id] : Value();
  if (auto reg = program.frames[program.blocks[current].frame].registerOf(id)) {
    auto local = localPointers.find(firstLocal + *reg);
    value =
        local == localPointers.end() ? state[firstLocal + *reg] : local->second;
  }
  if (!value.empty() || (declarations.types.of(id).kind == Type::Struct &&
                         !declarations.types.of(id).size))
    return value;
  terms.giveUp("the proof cannot represent the value " +
               attempt.routines[side]->subject.inspection().names()(id));
  return kPlaceholder;
}

void Executor::define(uint32_t inFrame, Id id, Value value) {
  if (auto reg = program.frames[inFrame].registerOf(id))
    state[firstLocal + *reg] = value;
  else
    temporaries[id] = value;
}

void Executor::execute(const Instruction &inst) {
  const Decoded &known = decode(inst);
  Step step(*this, inst, known.name);
  if (!known.handler || !known.handler(step)) {
    step.result.clear();
    runUninterpreted(step);
  }
  if (step.hasResult && step.result.size() != step.type.cells)
    terms.giveUp("the proof cannot represent the result of this instruction");
  if (step.hasResult && terms.step())
    define(program.blocks[current].frame, inst.result,
           attempt.save(step.result));
  noteFailure(&inst);
}

State Executor::initialState() {
  state.assign(firstLocal + program.registerCount, {});
  state[kEffects] = attempt.save(Cell{terms.constant(64, 0)});
  for (Register reg : llvm::seq(firstHistory, firstLocal))
    state[reg] = state[kEffects];
  for (auto [index, storage] : llvm::enumerate(attempt.memory.storages))
    if (storage.kind == Storage::Shared || storage.kind == Storage::Output)
      state[storage.contents] = attempt.save(
          Cell{attempt.initialContentsOf(index), terms.fill(kFalse)});

  const EntryPoint &entry = attempt.routines[side]->entry;
  for (const Instruction &inst : declarations.module.instructions()) {
    if (inst.opcode() == Op::OpFunction || terms.hasFailed())
      break;
    if (inst.type && entry.uses.contains(inst.result))
      execute(inst);
  }
  for (const Instruction *parameter : declarations.parametersOf(entry.function))
    execute(*parameter);
  return std::move(state);
}

Segment Executor::run(BlockIndex start, State initial, unsigned node,
                      JoinCall join) {
  segment = {};
  pending.clear();
  repeating.clear();
  trips.clear();
  currentNode = node;
  freshSymbols = 0;
  joinCall = join;
  pending[start] = {kTrue, std::move(initial), nullptr};
  while (terms.step(state.size() / 16) && takeNextBlock())
    runBlock();
  return std::move(segment);
}

/// Takes blocks in order, but starts a loop's next iteration before what comes
/// after the loop. So all the paths into a block have arrived when it runs.
bool Executor::takeNextBlock() {
  auto loop = llvm::find_if(llvm::reverse(repeating), [&](const auto &entry) {
    return pending.empty() ||
           pending.begin()->first > program.blocks[entry.first].loopEnd;
  });
  if (loop == repeating.rend() && pending.empty())
    return false;
  bool repeats = loop != repeating.rend();
  auto next = repeats ? repeating.extract(loop->first)
                      : pending.extract(pending.begin());
  current = next.key();
  path = next.mapped().path;
  state = std::move(next.mapped().state);
  if (program.blocks[current].isLoopHeader()) {
    Trips &count = trips[current];
    count = {repeats ? count.count + 1 : 0};
  }
  return true;
}

void Executor::runBlock() {
  const Block &block = program.blocks[current];
  for (const Instruction &inst : block.code)
    if (inst.opcode() != Op::OpPhi && !terms.hasFailed())
      execute(inst);
  if (terms.hasFailed())
    return;
  if (!block.end)
    return takeEdge(block.successors[0], kTrue);

  const Instruction &end = *block.end;
  const Frame &frame = program.frames[block.frame];
  switch (end.opcode()) {
  case Op::OpFunctionCall:
    runCall(end);
    break;
  case Op::OpBranch:
    takeEdge(block.successors[0], kTrue);
    break;
  case Op::OpBranchConditional:
  case Op::OpSwitch:
    runBranch(end);
    break;
  case Op::OpUnreachable:
    segment.faults.push_back({path, kTrue, &end, "reach OpUnreachable", false});
    break;
  case Op::OpReturnValue:
    if (frame.call)
      define(frame.caller, frame.call->result, valueOf(end[1]));
    else
      terms.giveUp("the entry point returns a value");
    [[fallthrough]];
  case Op::OpReturn:
    std::fill_n(state.begin() + firstLocal + frame.base, frame.offsets->size(),
                Value());
    takeEdge(frame.call ? block.successors[0] : Segment::kExit, kTrue);
    break;
  default: // An effect that ends the invocation, such as OpKill.
    execute(end);
    takeEdge(Segment::kExit, kTrue);
    break;
  }
  noteFailure(&end);
}

void Executor::runCall(const Instruction &call) {
  BlockIndex entry = program.blocks[current].successors[0];
  for (auto [parameter, argument] :
       llvm::zip(declarations.parametersOf(call[3]), call.from(4))) {
    if (declarations.hasAttribute(parameter->result,
                                  spv::FunctionParameterAttribute::ByVal))
      terms.giveUp("the proof does not model a ByVal parameter");
    define(program.blocks[entry].frame, parameter->result, valueOf(argument));
  }
  takeEdge(entry, kTrue);
}

void Executor::runBranch(const Instruction &inst) {
  llvm::ArrayRef<BlockIndex> targets = program.blocks[current].successors;
  Cell selector = valueOf(inst[1]).front();
  if (selector.undefined != kFalse)
    segment.faults.push_back({path, selector.undefined, &inst,
                              "branch on an undefined value", false});
  llvm::MapVector<BlockIndex, Term> conditions;
  auto add = [&](BlockIndex target, Term condition) {
    conditions[target] = terms.either(conditions[target], condition);
  };
  if (inst.opcode() == Op::OpBranchConditional) {
    add(targets[0], selector.bits);
    add(targets[1], terms.negation(selector.bits));
  } else {
    // Taking the cases by value makes the terms independent of their order.
    std::map<uint64_t, BlockIndex> cases;
    unsigned words = declarations.module.caseWords(inst[1]);
    for (auto [index, target] : llvm::enumerate(targets.drop_front())) {
      unsigned at = 3 + index * (words + 1);
      cases.try_emplace(
          inst[at] | (words > 1 ? uint64_t{inst[at + 1]} << 32 : 0), target);
    }
    Term rest = kTrue;
    for (auto [value, target] : cases) {
      Term matches = terms.equal(
          selector.bits, terms.constant(terms.widthOf(selector.bits), value));
      add(target, terms.both(rest, matches));
      rest = terms.both(rest, terms.negation(matches));
    }
    add(targets[0], rest);
  }
  for (auto [target, condition] : conditions)
    if (terms.both(path, condition) == kFalse)
      for (auto &[header, count] : trips)
        count.isCounted |= target > program.blocks[header].loopEnd &&
                           current <= program.blocks[header].loopEnd;
  for (auto [target, condition] : conditions)
    takeEdge(target, condition);
}

void Executor::assignPhis(BlockIndex target, State &next) {
  const Block &block = program.blocks[target];
  for (const Instruction &inst : block.code) {
    if (inst.opcode() != Op::OpPhi)
      continue;
    Register reg = *program.frames[block.frame].registerOf(inst.result);
    for (unsigned word = 3; word + 1 < inst.size(); word += 2)
      if (inst[word + 1] == program.blocks[current].label)
        next[firstLocal + reg] = valueOf(inst[word]);
  }
}

void Executor::updateHistories(BlockIndex target, State &next) {
  llvm::ArrayRef<BlockIndex> targets = program.blocks[current].successors;
  for (auto [index, scope] : llvm::enumerate(scopes)) {
    Term old = next[firstHistory + index].front().bits, history = old;
    if (!scope.members[target])
      history = terms.constant(64, 0);
    else if (scope.isLoop && target == scope.block && scope.members[current])
      history = terms.add(old, terms.constant(64, 1));
    else if (!scope.isLoop && current == scope.block)
      history =
          terms.apply("edge", kWord,
                      {old, terms.constant(64, llvm::find(targets, target) -
                                                   targets.begin())});
    if (history != old)
      next[firstHistory + index] = attempt.save(Cell{history});
  }
}

/// Whether to follow a back edge to a header that is no cut point.
bool Executor::mayRepeat(BlockIndex header) {
  const Strategy &strategy = attempt.strategy;
  Trips count = trips[header];
  bool isWithinLimit = count.count < strategy.maxTrips;
  if (strategy.loops == Strategy::Bounded)
    return isWithinLimit ||
           (count.isCounted && count.count < Strategy().maxTrips);
  if (strategy.loops == Strategy::Unroll &&
      !(isWithinLimit && count.isCounted)) {
    attempt.choices.keptLoops[side].insert(header);
    attempt.restart();
  } else if (strategy.loops != Strategy::Unroll && count.count > 1) {
    terms.giveUp("an iteration of this loop may skip its test");
  }
  return true;
}

void Executor::takeEdge(BlockIndex target, Term condition) {
  Segment::Arrival arrival{
      terms.both(path, condition), {}, program.blocks[current].end};
  if (arrival.path == kFalse)
    return;
  arrival.state = state;
  if (target == Segment::kExit) {
    arrival.state.resize(firstHistory);
    return merge(segment.arrivals, target, std::move(arrival));
  }
  assignPhis(target, arrival.state);
  updateHistories(target, arrival.state);
  // A branch on a flag separates paths that were merged, and so their memories.
  if (condition != kTrue)
    for (Value &value :
         llvm::MutableArrayRef(arrival.state).take_front(firstHistory))
      if (value.size() == 1 && (&value == &arrival.state[kEffects] ||
                                terms.sortOf(value[0].bits).isMemory))
        if (Cell simpler{terms.simplifyUnder(value[0].bits, arrival.path),
                         terms.simplifyUnder(value[0].undefined, arrival.path)};
            simpler != value[0])
          value = attempt.save(simpler);
  if (isCut[target])
    merge(segment.arrivals, target, std::move(arrival));
  else if (target > current)
    merge(pending, target, std::move(arrival));
  else if (mayRepeat(target))
    merge(repeating, target, std::move(arrival));
}

void Executor::merge(Arrivals &arrivals, BlockIndex target,
                     Segment::Arrival arrival) {
  auto found = arrivals.find(target);
  if (found == arrivals.end()) {
    arrivals.emplace(target, std::move(arrival));
    return;
  }
  Segment::Arrival &old = found->second;
  old.path = terms.either(old.path, arrival.path);
  Term isNew = terms.simplifyUnder(arrival.path, old.path);
  Cells cells;
  for (auto [value, other] : llvm::zip(old.state, arrival.state)) {
    // A value that one path lacks does not dominate the block, and so is dead.
    if (value.size() != other.size())
      value = {};
    if (value.empty() || value.data() == other.data() || value == other)
      continue;
    cells.clear();
    for (auto [a, b] : llvm::zip(other, value))
      cells.push_back(select(terms, isNew, a, b));
    value = attempt.save(cells);
  }
}

} // namespace spvflow::equivalence
