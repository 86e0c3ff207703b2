//===- Subgroup.h - Runs the lanes of a subgroup together -------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_SUBGROUP_H
#define SPVFLOW_RUNTIME_INTERPRETER_SUBGROUP_H

#include "runtime/interpreter/Memory.h"
#include "runtime/interpreter/Step.h"

namespace spvflow::interpreter {

class Workgroup;

/// One call of a function, by some lanes of a subgroup.
struct Frame {
  /// A block that lanes are to execute later. Without lanes it is a join, and
  /// those that have arrived by its turn execute it.
  struct Path {
    uint32_t block;
    Mask lanes;
  };
  struct Join {
    bool isOpen = false;
    Mask arrived;
  };

  /// Loads the function's constants.
  Frame(const Function &function, unsigned width);

  const Function &function;
  Registers registers;
  /// The lanes that made the call.
  Mask callers;
  /// The lanes that are executing `block`.
  ActiveLanes lanes;
  const Block *block = nullptr;
  /// The next instruction; in a caller's frame, the call.
  const Instruction *next = nullptr;
  /// The lanes that have yet to make the call, because their function pointers
  /// lead elsewhere.
  Mask waitingToCall;
  /// The reconvergence stack; see Subgroup.cpp.
  llvm::SmallVector<Path, 4> pending;
  std::vector<Join> joins;

  /// The depth of the subgroup's stack of variables at the call.
  size_t firstVariable = 0;
  /// The addresses of the variables whose declarations have been reached.
  llvm::SmallDenseMap<const Instruction *, uint64_t> variables;
};

class Subgroup {
public:
  explicit Subgroup(Workgroup &workgroup) : workgroup(workgroup) {}

  // Subgroup.cpp

  /// Calls the entry point as subgroup `index` of the workgroup.
  void start(uint32_t index);
  /// Runs until all lanes have finished, they wait for the workgroup, or the
  /// launch ends.
  void resume();
  /// The Collective that the subgroup waits at; null once it has finished.
  const Instruction *waitingAt() const {
    return frames.empty() ? nullptr : frames.back()->next;
  }
  /// Whether both wait at the same dynamic instance of an instruction.
  bool waitsWith(const Subgroup &other) const;
  Step currentStep() {
    Frame &frame = *frames.back();
    return {*this, *frame.next, frame.registers, frame.lanes};
  }
  void finishCollective();
  /// Reports a fault unless every lane is executing `inst`.
  bool checkAllArrived(const Instruction &inst) const;
  void reportDivergence(const Instruction &inst, uint32_t absent) const;

  // Variables.cpp

  /// The live object that `address` was derived from, or null.
  Object *objectAt(uint64_t address) {
    uint32_t number = pointer::objectOf(address);
    if (number < globals.size() && globals[number])
      return globals[number];
    return findObject(address);
  }
  /// The address of the variable that `inst` declares in the current frame. It
  /// is null if making the variable ends the launch.
  uint64_t variableOf(const Instruction &inst);

  Workgroup &workgroup;
  /// The LocalInvocationIndex of lane 0.
  uint32_t firstInvocation = 0;
  unsigned laneCount = 1;

private:
  // Subgroup.cpp
  Frame *enter(Function &function, Mask lanes, mlir::Operation *site);
  void call(Frame &caller);
  void returnFrom(Frame &frame);
  void leave();
  void enterBlock(Frame &frame, uint32_t block, Mask lanes);
  void takeNextPath(Frame &frame);
  void follow(Frame &frame, const Edge &edge);
  void branch(Frame &frame);

  // Variables.cpp
  Object *findObject(uint64_t address);
  Object *privateObject(uint32_t number);
  uint64_t allocate(uint64_t size, mlir::Operation *op);
  void releaseVariables(size_t depth);
  void forgetObjects();

  // Trace.cpp
  void chooseTracedLane();
  void trace(const Step &step) const;

  llvm::SmallVector<std::unique_ptr<Frame>, 2> frames;
  /// Frames that are free for another call, by the function's index.
  llvm::SmallVector<llvm::SmallVector<std::unique_ptr<Frame>, 1>, 2> idleFrames;

  /// By number, the objects that the subgroup has used since it started.
  std::vector<Object *> globals;
  /// The storage of those that each invocation has for itself.
  std::vector<std::unique_ptr<Object>> privateObjects;
  /// The functions' variables. Those from `variableCount` on are dead.
  std::vector<std::unique_ptr<Object>> variables;
  size_t variableCount = 0;
  /// How many variables the subgroup has made since it started.
  uint32_t generation = 0;

  /// Empty unless the traced invocation is in this subgroup.
  Mask tracedLane;
};

// BuiltIns.cpp

/// The scalars in a built-in variable; zero for one that compute code lacks.
unsigned componentsOf(spv::BuiltIn builtIn);
/// Gives each lane's copy of `object` the value of the built-in.
void writeBuiltIn(const Subgroup &subgroup, spv::BuiltIn builtIn,
                  const Type &type, Object &object);

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_SUBGROUP_H
