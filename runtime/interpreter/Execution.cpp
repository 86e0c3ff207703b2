//===- Execution.cpp - Runs one invocation until it must wait -------------===//

#include "runtime/interpreter/Machine.h"
#include "runtime/launch/Limits.h"

using llvm::formatv;
using mlir::Operation;
using spvflow::runtime::Status;

namespace spvflow::interpreter {

void Machine::stop(Status status, Operation *op, const llvm::Twine &message) {
  if (std::exchange(stopped, true))
    return;
  outcome.status = status;
  outcome.message = message.str();
  outcome.location = formatLocation(op);
}

void Machine::fault(const Invocation &invocation, Operation *op,
                    const llvm::Twine &message, uint32_t undefOrigin) {
  if (stopped)
    return;
  std::string text = message.str();
  if (invocations.size() * runtime::volumeOf(launch.groups) > 1)
    text +=
        formatv(" (invocation {0} of group {1})",
                runtime::formatExtent(coordinatesOf(invocation.index, size)),
                runtime::formatExtent(groupId));
  if (undefOrigin) {
    Operation *origin = program.origin(undefOrigin);
    std::string place = formatLocation(origin);
    text += formatv("; the value comes from '{0}'{1}", origin->getName(),
                    place.empty() ? "" : " at " + place);
  }
  stop(Status::Fault, op, text);
}

bool Machine::exhaust(Operation *op) {
  if (!stopped)
    stop(Status::Exhausted, op,
         formatv("the budget of {0} steps is exhausted; spv-run's --max-steps "
                 "sets it",
                 options.maxSteps));
  return false;
}

void Machine::exhaustMemory(Operation *op) {
  stop(Status::Exhausted, op,
       formatv("the interpreter's limit of {0} MiB of variables and values is "
               "exhausted",
               runtime::kMaxInterpreterBytes >> 20));
}

Cell Machine::allocate(uint64_t bytes, Operation *op, bool isShared) {
  std::optional<Cell> pointer = objects.allocate(bytes, op);
  if (pointer)
    objects.objectOf(*pointer)->isShared = isShared;
  else
    exhaustMemory(op);
  charge(4 + bytes / 64, op);
  return pointer.value_or(Cell());
}

/// A vector of cells may hold twice the room that it uses.
static uint64_t footprint(const Function &function) {
  return 2 * (function.frameCells() * sizeof(Cell) + sizeof(Frame));
}

bool Machine::enter(Invocation &invocation, Operation *callee,
                    Operation *site) {
  const Function *function =
      program.decode(llvm::cast<mlir::spirv::FuncOp>(callee));
  if (!function)
    stop(Status::Unsupported, callee,
         "the function is too large or too deeply nested for the interpreter");
  else if (invocation.frames.size() == runtime::kMaxCallDepth)
    stop(Status::Exhausted, site,
         formatv("calls nest more than {0} deep", runtime::kMaxCallDepth));
  else if (!objects.reserve(footprint(*function)))
    exhaustMemory(site);
  if (stopped || !charge(1 + function->frameCells() / 16, site))
    return false;
  const Block &entry = function->blocks.front();
  invocation.frames.push_back({function, &entry, entry.instructions.data(),
                               invocation.cells.size(),
                               invocation.variables.size()});
  invocation.cells.resize(invocation.cells.size() + function->frameCells());
  return true;
}

void Machine::start(Invocation &invocation) {
  if (enter(invocation, program.entry, program.entry))
    passArguments(invocation);
}

void Machine::call(Invocation &invocation) {
  Frame caller = invocation.frames.back();
  const Instruction &inst = *caller.next;
  if (!enter(invocation, inst.symbol, inst.op))
    return;
  for (auto [from, to] :
       llvm::zip(inst.operands, invocation.frames.back().function->parameters))
    std::copy_n(&invocation.cells[caller.firstCell + from.first],
                to.type->cells, invocation.frameCells() + to.first);
  Step step(*this, invocation, inst, &invocation.cells[caller.firstCell]);
  for (Slot slot : invocation.frames.back().function->byValue) {
    const Type &pointee = types().pointee(*slot.type);
    if (pointee.kind == Type::Opaque)
      return step.unsupported(
          formatv("passing {0} by value", slot.type->source));
    Cell copy =
        invocation.variables.emplace_back(allocate(pointee.size, inst.op));
    copyBytes(step, copy,
              std::exchange(invocation.frameCells()[slot.first], copy),
              pointee.size);
  }
}

void Machine::leave(Invocation &invocation) {
  Frame done = invocation.frames.back();
  invocation.frames.pop_back();
  if (!invocation.finished()) {
    const Instruction &site = *invocation.frames.back().next++;
    for (Slot value : done.next->operands)
      std::copy_n(&invocation.cells[done.firstCell + value.first],
                  std::min(value.type->cells, site.result.type->cells),
                  invocation.frameCells() + site.result.first);
  }
  for (Cell variable :
       llvm::drop_begin(invocation.variables, done.firstVariable))
    objects.release(variable);
  invocation.variables.resize(done.firstVariable);
  invocation.cells.resize(done.firstCell);
  objects.unreserve(footprint(*done.function));
  if (invocation.cells.capacity() > 2 * invocation.cells.size() + 1024)
    invocation.cells.shrink_to_fit();
  if (invocation.finished())
    release(invocation.globals);
}

void Machine::follow(Invocation &invocation, const Edge &edge) {
  Frame &frame = invocation.frames.back();
  Cell *cells = invocation.frameCells();
  scratch.clear();
  for (auto [from, to] : edge.fromTo)
    scratch.append(cells + from.first, cells + from.first + from.type->cells);
  const Cell *value = scratch.data();
  for (auto [from, to] : edge.fromTo) {
    std::copy_n(value, to.type->cells, cells + to.first);
    value += to.type->cells;
  }

  // Count iterations: afresh for the loops entered, on for the one repeated.
  const Function &function = *frame.function;
  const Block &target = function.blocks[edge.target];
  Cell *iterations = cells + function.valueCells;
  uint32_t loop = target.loop;
  for (; loop != kNone && !function.loops[loop].contains(*frame.block);
       loop = function.loops[loop].parent)
    iterations[loop] = {};
  if (loop != kNone && function.loops[loop].firstRank == target.rank)
    ++iterations[loop].bits;

  frame.block = &target;
  frame.next = target.instructions.data();
}

void Machine::branch(Invocation &invocation) {
  const Instruction &inst = invocation.next();
  Cell choice = invocation.frameCells()[inst.operands[0].first];
  if (choice.undef)
    return fault(invocation, inst.op, "a branch depends on an undefined value",
                 choice.undef);
  if (inst.kind == Instruction::Conditional)
    return follow(invocation, inst.edges[!choice.bits]);
  auto edge = std::partition_point(
      inst.edges.begin() + 1, inst.edges.end(),
      [&](const Edge &edge) { return edge.literal < choice.bits; });
  bool found = edge != inst.edges.end() && edge->literal == choice.bits;
  follow(invocation, found ? *edge : inst.edges.front());
}

void Machine::resume(Invocation &invocation) {
  while (!invocation.finished()) {
    Frame &frame = invocation.frames.back();
    const Instruction &inst = *frame.next;
    if (!charge(inst.cost, inst.op))
      return;
    Step step(*this, invocation, inst, invocation.frameCells());
    switch (inst.kind) {
    case Instruction::Plain:
      inst.semantics->run(step);
      ++frame.next;
      break;
    case Instruction::Constant:
      llvm::copy(inst.constant, step.results().begin());
      ++frame.next;
      break;
    case Instruction::Collective:
      return;
    case Instruction::Branch:
      follow(invocation, inst.edges[0]);
      break;
    case Instruction::Conditional:
    case Instruction::Switch:
      branch(invocation);
      break;
    case Instruction::Call:
      call(invocation);
      break;
    case Instruction::Return:
      leave(invocation);
      break;
    case Instruction::Unreachable:
      return step.fault("unreachable code is reached");
    case Instruction::Unsupported:
      return step.unsupported(inst.problem);
    case Instruction::TooLarge:
      return stop(
          Status::Exhausted, inst.op,
          formatv("a value here is over the interpreter's limit of {0} scalars",
                  runtime::kMaxValueScalars));
    }
  }
}

} // namespace spvflow::interpreter
