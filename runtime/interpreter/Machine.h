//===- Machine.h - The state of one interpreted launch ----------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_MACHINE_H
#define SPVFLOW_RUNTIME_INTERPRETER_MACHINE_H

#include "runtime/interpreter/Memory.h"
#include "runtime/interpreter/Program.h"
#include "runtime/interpreter/Semantics.h"
#include "spvflow/runtime/Interpreter.h"

namespace spvflow::interpreter {

struct Frame {
  const Function *function;
  const Block *block;
  /// The next instruction; in a caller's frame, the call.
  const Instruction *next;
  size_t firstCell;
  size_t firstVariable;
};

/// Pointers to the global variables that have been used so far, by their op,
/// and to the workgroup memory of parameters, by their input.
using Globals = llvm::DenseMap<const void *, Cell>;

struct Invocation {
  /// Its LocalInvocationIndex.
  uint32_t index = 0;
  bool started = false;
  /// How many its subgroup has passed.
  uint64_t subgroupBarriers = 0;
  /// Empty once it has finished.
  std::vector<Frame> frames;
  std::vector<Cell> cells;
  std::vector<Cell> variables;
  Globals globals;
  /// Which instance of a Collective it waits at; see Scheduler.cpp.
  std::vector<uint64_t> position;

  bool finished() const { return frames.empty(); }
  const Instruction &next() const { return *frames.back().next; }
  Cell *frameCells() { return cells.data() + frames.back().firstCell; }
};

class Machine {
public:
  /// The program's entry point has been read, and its launch checked.
  Machine(Program &program, const runtime::InterpreterOptions &options);

  runtime::Outcome run();

  /// Executes a Plain instruction outside any launch. Returns false on a fault.
  static bool fold(Program &program, const Instruction &inst, Cell *frame);

  TypeTable &types() { return program.types; }
  Memory &memory() { return objects; }
  bool isKernel() const { return program.signature.isKernel; }
  const runtime::Extent &groupSize() const { return size; }

  /// Ends the launch, unless it has ended already.
  void stop(runtime::Status status, mlir::Operation *op,
            const llvm::Twine &message);
  void fault(const Invocation &invocation, mlir::Operation *op,
             const llvm::Twine &message, uint32_t undefOrigin = 0);
  /// Spends steps. Returns whether the launch goes on.
  bool charge(uint64_t steps, mlir::Operation *op) {
    if (steps > stepsLeft)
      return exhaust(op);
    stepsLeft -= steps;
    return !stopped;
  }
  /// A new variable; the null pointer if that ends the launch.
  Cell allocate(uint64_t bytes, mlir::Operation *op, bool isShared = false);
  /// See Outcome::caveat.
  void noteCaveat(const char *text) { outcome.caveat = text; }
  /// For InterpreterOptions::detectRaces. A store may race unless it is atomic
  /// or changes nothing.
  void noteStore(const Step &step, Cell pointer, bool mayRace);
  void noteLoad(const Step &step, Cell pointer);
  /// The pointer to the global variable of a `spirv.mlir.addressof`.
  Cell addressOf(const Step &step);

private:
  struct LastStore {
    runtime::Extent group;
    uint32_t invocation;
    uint64_t groupBarriers, subgroupBarriers;
  };
  void checkOrdered(const Step &step, const LastStore &last);

  // Execution.cpp: one invocation by itself.
  void start(Invocation &invocation);
  void resume(Invocation &invocation);
  bool enter(Invocation &invocation, mlir::Operation *callee,
             mlir::Operation *site);
  void call(Invocation &invocation);
  void leave(Invocation &invocation);
  void branch(Invocation &invocation);
  void follow(Invocation &invocation, const Edge &edge);
  bool exhaust(mlir::Operation *op);
  void exhaustMemory(mlir::Operation *op);

  // Scheduler.cpp: invocations together.
  void runWorkgroup();
  void runSubgroup(llvm::MutableArrayRef<Invocation> lanes);
  void runCollective(llvm::MutableArrayRef<Invocation> lanes,
                     Invocation &leader, uint32_t fullSize);

  // Globals.cpp: what the invocations are given.
  void passArguments(Invocation &invocation);
  Cell groupMemory(const runtime::Data *input);
  Cell createGlobal(const Step &step);
  llvm::SmallVector<uint64_t, 4> builtInValue(spv::BuiltIn builtIn,
                                              uint32_t index) const;
  void release(Globals &globals);

  Program &program;
  const runtime::Launch &launch;
  const runtime::InterpreterOptions &options;
  runtime::Extent size;
  uint32_t subgroupSize;

  Memory objects;
  /// A pointer to each input that is a parameter.
  std::vector<Cell> inputs;
  Globals launchGlobals;
  /// Old kernels keep built-ins in storage that is otherwise shared.
  llvm::DenseSet<mlir::Operation *> builtIns;

  runtime::Extent groupId = {};
  std::vector<Invocation> invocations;
  Globals groupGlobals;

  /// By the bits of a pointer into memory that invocations share.
  llvm::DenseMap<uint64_t, LastStore> lastStores;
  /// How many have been passed.
  uint64_t groupBarriers = 0;

  llvm::SmallVector<Cell> scratch;
  uint64_t stepsLeft;
  bool stopped = false;
  runtime::Outcome outcome;
};

/// The coordinates of item `index` of `extent`, x varying fastest.
runtime::Extent coordinatesOf(uint64_t index, runtime::Extent extent);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_MACHINE_H
