//===- Faults.cpp - What a faulty rewrite leaves in MLIR ------------------===//

#include "input/Faults.h"

#include "dialect/Consistency.h"
#include "dialect/Diagnostics.h"
#include "dialect/Scanner.h"
#include "dialect/Verify.h"
#include "dialect/Workarounds.h"
#include "input/Parse.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spvflow::input {

/// The offset in `text` of the last definition of the value `name`.
static size_t findDefinition(StringRef text, StringRef name) {
  size_t last = StringRef::npos;
  for (size_t at = text.find(name); at != StringRef::npos;
       at = text.find(name, at + 1)) {
    StringRef rest = text.substr(at + name.size());
    if (rest.starts_with(": ") || rest.ltrim(' ').starts_with("="))
      last = at;
  }
  return last;
}

void explainMissingValue(Diagnostic &error, StringRef text) {
  auto file = dyn_cast<FileLineColLoc>(error.getLocation());
  if (!file || file.getColumn() == 0)
    return;
  size_t offset = 0;
  for (unsigned line = 1; line < file.getLine(); ++line)
    offset = text.find('\n', offset) + 1;
  offset += file.getColumn() - 1;
  StringRef here = text.substr(offset).ltrim();
  bool isErased = here.starts_with("<<UNKNOWN SSA VALUE>>") ||
                  here.starts_with("<<NULL VALUE>>");
  if (!isErased &&
      !StringRef(error.str()).starts_with("use of undeclared SSA value name"))
    return;
  auto locate = [&](size_t at) {
    return locateOffset(file.getFilename(), text, at);
  };
  StringRef name =
      isErased ? "the value"
               : here.take_front(
                     1 + here.substr(1).take_while(dialect::isNamePart).size());
  error << (isErased ? "" : " " + name.str())
        << "; was its definition erased or moved while it still had uses?"
        << dialect::BrokenRule{"undefined-id"};

  size_t start = text.take_front(offset).rfind("spirv.func");
  if (start == StringRef::npos)
    return;
  StringRef function = text.slice(start, text.find("spirv.func", offset));
  if (size_t at = findDefinition(function, name); at != StringRef::npos)
    error.attachNote(locate(start + at))
        << name.str()
        << " is defined here, in a region that does not hold the use; yield it "
           "with spirv.mlir.merge";
  else
    error.attachNote(locate(start))
        << "nothing in this function defines " << name.str();
}

/// The first op in `root` at the error's location of which `isCulprit` holds.
static Operation *findCulprit(Operation *root, const Diagnostic &error,
                              function_ref<bool(Operation *)> isCulprit) {
  Operation *found = nullptr;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getLoc() != error.getLocation() || !isCulprit(op))
      return WalkResult::advance();
    found = op;
    return WalkResult::interrupt();
  });
  return found;
}

static void explainEdgeType(Diagnostic &error, Operation *root,
                            unsigned argumentIndex, unsigned successor) {
  Value value;
  BlockArgument argument;
  Operation *branch = findCulprit(root, error, [&](Operation *op) {
    auto edges = dyn_cast<BranchOpInterface>(op);
    if (!edges || successor >= op->getNumSuccessors())
      return false;
    SuccessorOperands passed = edges.getSuccessorOperands(successor);
    Block *target = op->getSuccessor(successor);
    if (argumentIndex >= std::min(passed.size(), target->getNumArguments()))
      return false;
    value = passed[argumentIndex];
    argument = target->getArgument(argumentIndex);
    return value && value.getType() != argument.getType();
  });
  if (!branch)
    return;
  bool isBackEdge = argument.getOwner() == branch->getBlock() ||
                    argument.getOwner()->isReachable(branch->getBlock());
  error << (isBackEdge ? ": the loop carries " : ": the edge passes ")
        << value.getType() << ", but the block takes " << argument.getType()
        << dialect::BrokenRule{"phi-type"};
  error.attachNote(argument.getLoc())
      << "the argument is declared as " << argument.getType() << " here";
  error.attachNote(value.getLoc())
      << "the value gets the type " << value.getType() << " here";
}

/// The blocks from the entry to `goal` on a shortest path around `avoided`;
/// none if there is no such path.
static SmallVector<Block *> findPathAround(Block *goal, Block *avoided) {
  SmallVector<Block *> queue{&goal->getParent()->front()}, path;
  DenseMap<Block *, Block *> cameFrom{{queue[0], nullptr}};
  for (size_t next = 0; next < queue.size(); ++next)
    if (queue[next] != avoided)
      for (Block *target : queue[next]->getSuccessors())
        if (cameFrom.try_emplace(target, queue[next]).second)
          queue.push_back(target);
  if (cameFrom.contains(goal) && goal != avoided)
    for (Block *block = goal; block; block = cameFrom.lookup(block))
      path.push_back(block);
  std::reverse(path.begin(), path.end());
  return path;
}

static void explainDominance(Diagnostic &error, Operation *root,
                             unsigned operand) {
  DominanceInfo dominance;
  Operation *use = findCulprit(root, error, [&](Operation *op) {
    return operand < op->getNumOperands() &&
           !dominance.properlyDominates(op->getOperand(operand), op);
  });
  if (!use)
    return;
  error << dialect::BrokenRule{"definition-dominates-use"};
  Block *home = use->getOperand(operand).getParentBlock();
  Block *goal = home->getParent()->findAncestorBlockInRegion(*use->getBlock());
  if (!goal)
    return;
  SmallVector<Block *> path = findPathAround(goal, home);

  constexpr size_t kMaxNotes = 4;
  size_t notes = 0;
  for (size_t i = path.size(); i-- > 1 && notes < kMaxNotes;) {
    Operation *branch = &path[i - 1]->back();
    if (branch->getNumSuccessors() < 2)
      continue;
    auto successors = branch->getSuccessors();
    size_t edge = llvm::find(successors, path[i]) - successors.begin();
    bool isConditional =
        branch->getName().getStringRef() == "spirv.BranchConditional";
    ++notes;
    error.attachNote(branch->getLoc())
        << "a path around the definition takes "
        << (!isConditional ? "successor #" + std::to_string(edge)
            : edge == 0    ? "the true edge"
                           : "the false edge")
        << " here";
    if (dominance.dominates(path[i - 1], home))
      break;
  }
}

/// Whether `text` opens with `prefix` and a number, which it then drops.
static bool consumeNumber(StringRef &text, StringRef prefix, unsigned &number) {
  return text.consume_front(prefix) && !text.consumeInteger(10, number);
}

LogicalResult verifyAndExplain(Operation *root) {
  if (failed(dialect::checkBeforeVerifier(root)))
    return failure();
  ScopedDiagnosticHandler explain(root->getContext(), [&](Diagnostic &error) {
    std::string message = error.str();
    StringRef rest = message;
    unsigned first = 0, second = 0;
    if (consumeNumber(rest, "type mismatch for bb argument #", first) &&
        consumeNumber(rest, " of successor #", second))
      explainEdgeType(error, root, first, second);
    else if (consumeNumber(rest, "operand #", first) &&
             rest.starts_with(" does not dominate"))
      explainDominance(error, root, first);
    return failure();
  });
  return success(succeeded(dialect::verifyIndexed(root)) &&
                 succeeded(dialect::checkConsistency(root)));
}

} // namespace spvflow::input
