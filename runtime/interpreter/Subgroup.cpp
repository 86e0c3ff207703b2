//===- Subgroup.cpp - Runs the lanes of a subgroup together ---------------===//
//
// The active lanes of a frame are one tangle, in the words of
// SPV_KHR_maximal_reconvergence. Where they take different edges, each edge's
// lanes become a path on the frame's stack, above a join at the block where
// they are to reconverge:
//
//     if (c) A else B; J        pending: join J, path B, path A (on top)
//
// Lanes that come to a block with an open join wait there, however deep in the
// stack it is, which is how a break or a continue leaves inner constructs. When
// the join reaches the top, no other lane can still arrive. When the stack is
// empty, all lanes have returned.
//
// An early return that no lane takes may move the post-dominator past a barrier
// that all lanes reach. So a block that needs all lanes opens a join of its
// own, below the paths that have yet to run.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Workgroup.h"

using llvm::formatv;
using spvflow::runtime::Status;

namespace spvflow::interpreter {
namespace {

void copyValue(const ActiveLanes &lanes, const Frame &from, Slot source,
               const Frame &to, Slot target) {
  uint32_t cells = std::min(source.type->cells, target.type->cells);
  for (uint32_t cell = 0; cell < cells; ++cell)
    to.registers[target.first + cell].copy(lanes,
                                           from.registers[source.first + cell]);
}

void passArguments(const Frame &frame, const Edge &edge,
                   const ActiveLanes &lanes) {
  for (auto [from, to] : edge.copies)
    frame.registers[to].copy(lanes, frame.registers[from]);
  for (uint32_t counter : edge.countersToReset)
    frame.registers[counter].fill(lanes, {});
  if (edge.counterToIncrement != kNone) {
    uint64_t *counts = frame.registers[edge.counterToIncrement].bits;
    lanes.forEach([=](size_t lane) { ++counts[lane]; });
  }
}

/// Null for a block at which lanes never wait.
Frame::Join *joinAt(Frame &frame, uint32_t block) {
  uint32_t index = frame.function.blocks[block].joinIndex;
  return index == kNone ? nullptr : &frame.joins[index];
}

void openJoin(Frame &frame, uint32_t block) {
  if (Frame::Join *join = block == kNone ? nullptr : joinAt(frame, block);
      join && !std::exchange(join->isOpen, true))
    frame.pending.push_back({block, {}});
}

/// Sends `lanes` along `edge`, together with the lanes of the paths from
/// `firstPath` on that have the same target.
void addPath(Frame &frame, const Edge &edge, Mask lanes, size_t firstPath) {
  passArguments(frame, edge, ActiveLanes(lanes));
  for (Frame::Path &path : llvm::drop_begin(frame.pending, firstPath))
    if (path.block == edge.target) {
      path.lanes |= lanes;
      return;
    }
  frame.pending.push_back({edge.target, lanes});
}

const Edge &edgeFor(const Block &block, uint64_t choice) {
  llvm::ArrayRef<Edge> edges = block.edges;
  if (block.instructions.back().kind == Instruction::Conditional)
    return edges[choice == 0];
  const Edge *edge = llvm::partition_point(
      edges.drop_front(), [&](const Edge &e) { return e.literal < choice; });
  return edge != edges.end() && edge->literal == choice ? *edge : edges.front();
}

/// Those of `lanes` in which `values` holds `value`.
Mask lanesWith(const ActiveLanes &lanes, const uint64_t *values,
               uint64_t value) {
  uint64_t differences = 0;
  lanes.forEach([&](size_t lane) { differences |= values[lane] ^ value; });
  if (!differences)
    return lanes.mask;
  uint64_t halves[2] = {};
  lanes.forEach([&](size_t lane) {
    halves[lane / 64] |= uint64_t{values[lane] == value} << lane % 64;
  });
  return {halves[0], halves[1]};
}

/// For a call through a pointer: the function of the first lane that has yet to
/// call, or null after a fault. `lanes` becomes those that call it too.
Function *takeNextCallee(Frame &caller, const Step &step, Mask &lanes) {
  Register pointers = step.operand(step.operandCount() - 1);
  ActiveLanes waiting(caller.waitingToCall.any() ? caller.waitingToCall
                                                 : lanes);
  if (Mask undefined = pointers.undefined & lanes; undefined.any()) {
    Lane(step, undefined.first())
        .faultOnUndefined(pointers.get(undefined.first()),
                          "call through an undefined pointer");
    return nullptr;
  }
  uint64_t pointer = pointers.bits[waiting.first];
  Function *function =
      step.subgroup.workgroup.dispatch.executable.functionAt(pointer);
  if (!function || function->parameters.size() >= step.operandCount()) {
    Lane(step, waiting.first)
        .fault(rule::kInvalidPointer,
               "call through a pointer that is not to a function of this type");
    return nullptr;
  }
  lanes = lanesWith(waiting, pointers.bits, pointer);
  caller.waitingToCall = waiting.mask - lanes;
  return function;
}

} // namespace

Frame::Frame(const Function &function, unsigned width)
    : function(function), registers(function.registerCount, width),
      joins(function.joinCount) {
  ActiveLanes all(Mask::below(width));
  for (auto [index, value] : function.constants)
    registers[index].fill(all, value);
}

Frame *Subgroup::enter(Function &function, Mask lanes, mlir::Operation *site) {
  Dispatch &dispatch = workgroup.dispatch;
  dispatch.executable.decode(function);
  if (function.state == Function::State::TooLarge)
    workgroup.stop(
        Status::Unsupported, rule::kLimit, function.op,
        "the function is too large or too deeply nested for the interpreter");
  else if (frames.size() == runtime::kMaxCallDepth)
    workgroup.stop(
        Status::Exhausted, rule::kLimit, site,
        formatv("calls nest more than {0} deep", runtime::kMaxCallDepth));
  if (workgroup.hasStopped())
    return nullptr;

  idleFrames.resize(std::max<size_t>(idleFrames.size(), function.index + 1));
  if (!idleFrames[function.index].empty())
    frames.push_back(idleFrames[function.index].pop_back_val());
  else if (workgroup.reserve(
               sizeof(Frame) + function.joinCount * sizeof(Frame::Join) +
                   Registers::footprint(function.registerCount, dispatch.width),
               site))
    frames.push_back(std::make_unique<Frame>(function, dispatch.width));
  else
    return nullptr;
  Frame &frame = *frames.back();
  frame.callers = lanes;
  frame.firstVariable = variableCount;
  enterBlock(frame, 0, lanes);
  return &frame;
}

void Subgroup::start(uint32_t index) {
  const Dispatch &dispatch = workgroup.dispatch;
  firstInvocation = index * dispatch.subgroupSize;
  laneCount = std::min(dispatch.subgroupSize,
                       dispatch.groupInvocations - firstInvocation);
  forgetObjects();
  chooseTracedLane();
  mlir::Operation *op = dispatch.entry->op;
  Frame *frame = enter(*dispatch.entry, Mask::below(laneCount), op);
  if (!frame || !workgroup.charge(dispatch.arguments.size(), op))
    return;
  const Cell *argument = dispatch.arguments.begin();
  for (Slot parameter : dispatch.entry->parameters)
    for (uint32_t cell = 0; cell < parameter.type->cells; ++cell)
      frame->registers[parameter.first + cell].fill(frame->lanes, *argument++);
}

void Subgroup::call(Frame &caller) {
  Step step = currentStep();
  Function *target = step.inst.callee;
  Mask lanes = caller.lanes.mask;
  if (!target)
    target = takeNextCallee(caller, step, lanes);
  Frame *callee = target ? enter(*target, lanes, step.inst.op) : nullptr;
  if (!callee)
    return;
  const Function &function = *target;
  for (auto [from, to] : llvm::zip(step.inst.operands, function.parameters))
    copyValue(caller.lanes, caller, from, *callee, to);
  for (Slot slot : function.byValue) {
    const Type &pointee = *slot.type->pointee;
    if (pointee.kind == Type::Opaque)
      return step.unsupported(
          formatv("passing {0} by value", slot.type->source));
    Cell copy{allocate(pointee.size, step.inst.op)};
    Register parameter = callee->registers[slot.first];
    forEachLane(step, [&](const Lane &lane) {
      if (lanes.contains(lane.index))
        copyBytes(lane, copy, parameter.get(lane.index), pointee.size);
    });
    parameter.fill(caller.lanes, copy);
  }
}

void Subgroup::returnFrom(Frame &frame) {
  if (frames.size() > 1 && !frame.next->operands.empty()) {
    const Frame &caller = *frames[frames.size() - 2];
    copyValue(frame.lanes, frame, frame.next->operands[0], caller,
              caller.next->result);
  }
  takeNextPath(frame);
}

void Subgroup::leave() {
  std::unique_ptr<Frame> frame = frames.pop_back_val();
  releaseVariables(frame->firstVariable);
  frame->variables.clear();
  idleFrames[frame->function.index].push_back(std::move(frame));
  if (!frames.empty() && frames.back()->waitingToCall.none())
    ++frames.back()->next;
}

void Subgroup::enterBlock(Frame &frame, uint32_t index, Mask lanes) {
  const Block &block = frame.function.blocks[index];
  if (lanes != frame.lanes.mask)
    frame.lanes = ActiveLanes(lanes);
  frame.block = &block;
  frame.next = block.instructions.data();
  workgroup.charge(block.steps *
                       llvm::divideCeil(frame.lanes.count, kLanesPerStep),
                   block.instructions.back().op);
}

void Subgroup::takeNextPath(Frame &frame) {
  while (!frame.pending.empty()) {
    auto [block, lanes] = frame.pending.pop_back_val();
    Frame::Join *join = joinAt(frame, block);
    if (lanes.none()) {
      if (Mask arrived = std::exchange(*join, {}).arrived; arrived.any())
        return enterBlock(frame, block, arrived);
    } else if (join && join->isOpen) {
      join->arrived |= lanes;
    } else if (join && frame.function.blocks[block].needsAllLanes &&
               lanes != frame.callers) {
      openJoin(frame, block);
      join->arrived = lanes;
      std::stable_partition(
          frame.pending.begin(), frame.pending.end(),
          [](const Frame::Path &path) { return path.lanes.none(); });
    } else {
      return enterBlock(frame, block, lanes);
    }
  }
  leave();
}

/// Sends all the active lanes along `edge`.
void Subgroup::follow(Frame &frame, const Edge &edge) {
  passArguments(frame, edge, frame.lanes);
  if (!joinAt(frame, edge.target))
    return enterBlock(frame, edge.target, frame.lanes.mask);
  frame.pending.push_back({edge.target, frame.lanes.mask});
  takeNextPath(frame);
}

void Subgroup::branch(Frame &frame) {
  const Block &block = *frame.block;
  // A lane by itself has nobody to wait for.
  if (frame.lanes.count > 1) {
    openJoin(frame, block.loopMerge);
    openJoin(frame, block.declaredJoin);
  }
  if (frame.next->kind == Instruction::Branch)
    return follow(frame, block.edges[0]);

  Step step = currentStep();
  Register choice = step.operand(0);
  if (!step.isDefined(choice))
    forEachLane(step, [&](const Lane &lane) {
      if (Cell value = lane.cell(0); value.undef)
        lane.faultOnUndefined(value, "a branch depends on an undefined value");
    });
  if (workgroup.hasStopped())
    return;
  uint64_t value = choice.bits[frame.lanes.first];
  Mask same = lanesWith(frame.lanes, choice.bits, value);
  if (same == frame.lanes.mask)
    return follow(frame, edgeFor(block, value));

  openJoin(frame, block.postDominator);
  size_t firstPath = frame.pending.size();
  addPath(frame, edgeFor(block, value), same, firstPath);
  for (Mask rest = frame.lanes.mask - same; rest.any(); rest -= same) {
    value = choice.bits[rest.first()];
    same = frame.next->kind == Instruction::Conditional
               ? rest
               : lanesWith(ActiveLanes(rest), choice.bits, value);
    addPath(frame, edgeFor(block, value), same, firstPath);
  }
  // The path of the lowest lane goes on top.
  if (!workgroup.dispatch.options.reverseOrder)
    std::reverse(frame.pending.begin() + firstPath, frame.pending.end());
  takeNextPath(frame);
}

void Subgroup::resume() {
  while (!frames.empty() && !workgroup.hasStopped()) {
    Frame &frame = *frames.back();
    const Instruction *inst = frame.next;
    for (; inst->kind == Instruction::Plain; ++inst) {
      Step step(*this, *inst, frame.registers, frame.lanes);
      inst->execute(step);
      if (workgroup.hasStopped())
        return;
      if (tracedLane.any())
        trace(step);
    }
    frame.next = inst;
    if (tracedLane.any() && inst->kind != Instruction::Collective)
      trace(currentStep());
    switch (inst->kind) {
    case Instruction::Plain:
      llvm_unreachable("the loop above runs these");
    case Instruction::Collective:
      return void(checkAllArrived(*inst));
    case Instruction::Call:
      call(frame);
      break;
    case Instruction::Branch:
    case Instruction::Conditional:
    case Instruction::Switch:
      branch(frame);
      break;
    case Instruction::Return:
      returnFrom(frame);
      break;
    case Instruction::Unreachable:
      return Lane(currentStep(), frame.lanes.first)
          .fault(rule::kUndefinedBehavior, "unreachable code is reached");
    case Instruction::Unsupported:
      return currentStep().unsupported(inst->problem);
    case Instruction::TooLarge:
      return workgroup.stop(
          Status::Exhausted, rule::kLimit, inst->op,
          formatv("a value here is over the interpreter's limit of {0} scalars",
                  runtime::kMaxValueScalars));
    }
  }
}

bool Subgroup::waitsWith(const Subgroup &other) const {
  return llvm::equal(frames, other.frames, [](const auto &a, const auto &b) {
    return a->next == b->next &&
           llvm::all_of(a->block->counters, [&](uint32_t counter) {
             return a->registers[counter].bits[0] ==
                    b->registers[counter].bits[0];
           });
  });
}

void Subgroup::finishCollective() {
  if (tracedLane.any() && !workgroup.hasStopped())
    trace(currentStep());
  ++frames.back()->next;
}

bool Subgroup::checkAllArrived(const Instruction &inst) const {
  const ActiveLanes &lanes = frames.back()->lanes;
  Mask absent = Mask::below(laneCount) - lanes.mask;
  // Lanes that have met here may have come in different iterations of a loop.
  for (const std::unique_ptr<Frame> &frame : frames)
    for (uint32_t counter : frame->block->counters) {
      const uint64_t *counts = frame->registers[counter].bits;
      absent |= lanes.mask - lanesWith(lanes, counts, counts[lanes.first]);
    }
  if (absent.any())
    reportDivergence(inst, firstInvocation + absent.first());
  return absent.none();
}

void Subgroup::reportDivergence(const Instruction &inst,
                                uint32_t absent) const {
  workgroup.stop(
      Status::Fault, rule::kDivergence, inst.op,
      formatv(
          "divergent {0}: invocation {1} of the group does not reach it{2}",
          inst.result.type->cells ? "group operation" : "barrier",
          runtime::formatExtent(
              coordinatesOf(absent, workgroup.dispatch.groupSize)),
          workgroup.attribution(firstInvocation + frames.back()->lanes.first)));
}

} // namespace spvflow::interpreter
