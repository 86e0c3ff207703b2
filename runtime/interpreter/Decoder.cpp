//===- Decoder.cpp - Decodes functions on demand --------------------------===//
//
// An op with a region ends its block with a branch into the region. The
// region's merge or yield branches to a fresh block, passing the op's results,
// and the ops that followed go there.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Program.h"
#include "runtime/interpreter/Semantics.h"
#include "runtime/launch/Limits.h"

using llvm::dyn_cast;
using llvm::formatv;
using llvm::isa;
using mlir::Operation;
namespace spirv = mlir::spirv;

namespace spvflow::interpreter {

/// The value of an op that brings a module-level id into a function; else null.
static mlir::Attribute constantOf(Operation *op) {
  if (auto constant = dyn_cast<spirv::ConstantOp>(op))
    return constant.getValue();
  if (auto address = dyn_cast<spirv::AddressOfOp>(op))
    return address.getVariableAttr();
  if (auto reference = dyn_cast<spirv::ReferenceOfOp>(op))
    return reference.getSpecConstAttr();
  if (auto splat = dyn_cast<spirv::EXTConstantCompositeReplicateOp>(op))
    return mlir::ArrayAttr::get(op->getContext(), splat.getValue());
  return isRaw(op, "value") ? op->getAttr(dialect::raw::kValue) : nullptr;
}

/// Whether the op only describes the code around it.
static bool isAnnotation(Operation *op) {
  if (!dialect::isRawOp(op))
    return false;
  if (!isRaw(op, "ExtInst"))
    return llvm::is_contained<llvm::StringRef>({"label", "merge", "Decorate",
                                                "DecorateId", "DecorateString",
                                                "Name", "Line", "NoLine"},
                                               instructionName(op->getName()));
  Operands operands = operandsOf(op).value_or(Operands());
  return !operands.empty() &&
         llvm::is_contained(
             {binary::ExtSet::NonSemantic, binary::ExtSet::DebugInfo},
             binary::classifyExtSet(operands[0].text));
}

/// How many ops there are from `op` up to one that ends a decoded block.
static size_t runLength(Operation *op) {
  size_t count = 1;
  for (; op->getNextNode() && !op->getNumRegions(); op = op->getNextNode())
    ++count;
  return count;
}

static bool isByValue(spirv::FuncOp function, unsigned parameter) {
  dialect::Decorations decorations;
  return succeeded(dialect::readParameterDecorations(function, parameter,
                                                     decorations)) &&
         llvm::any_of(decorations, [](const dialect::Decoration &each) {
           return each.kind == spv::Decoration::FuncParamAttr &&
                  !each.operands.empty() &&
                  each.operands[0].word ==
                      static_cast<uint32_t>(
                          spv::FunctionParameterAttribute::ByVal);
         });
}

class Decoder {
public:
  Decoder(Program &program, Function &function)
      : program(program), function(function) {}

  bool run(spirv::FuncOp source) {
    for (mlir::BlockArgument argument : source.getArguments()) {
      function.parameters.push_back(slotOf(argument));
      if (isByValue(source, argument.getArgNumber()))
        function.byValue.push_back(slotOf(argument));
    }
    blockFor(&source.front());
    while (!pending.empty() && withinLimit())
      decodeBlock(pending.pop_back_val());
    return withinLimit() && (!needsOrder || orderBlocks(function));
  }

private:
  /// What the blocks of one region share.
  struct RegionInfo {
    /// Where the region's merge or yield leads.
    uint32_t exit = kNone;
    /// The header of the innermost declared loop around the region's op.
    mlir::Block *outerLoop = nullptr;
  };

  bool withinLimit() const {
    return program.scalars <= runtime::kMaxProgramScalars;
  }

  Slot slotOf(mlir::Value value) {
    auto [entry, isNew] = slots.try_emplace(value);
    if (isNew)
      entry->second = newSlot(program.types.get(value.getType()));
    return entry->second;
  }

  Slot newSlot(const Type &type) {
    Slot slot{&type, function.valueCells};
    function.valueCells += type.cells;
    program.scalars += type.cells;
    return slot;
  }

  uint32_t newBlock() {
    function.blocks.emplace_back();
    return function.blocks.size() - 1;
  }

  uint32_t blockFor(mlir::Block *block) {
    auto [entry, isNew] = blocks.try_emplace(block);
    if (isNew) {
      entry->second = newBlock();
      pending.push_back(block);
    }
    return entry->second;
  }

  /// The header of the innermost `spirv.mlir.loop` that repeats `block`.
  mlir::Block *loopAround(mlir::Block *block) {
    auto loop = dyn_cast<spirv::LoopOp>(block->getParentOp());
    if (loop && block != loop.getEntryBlock() && block != loop.getMergeBlock())
      return loop.getHeaderBlock();
    return regions.lookup(block->getParent()).outerLoop;
  }

  void decodeBlock(mlir::Block *block) {
    mlir::Block *header = loopAround(block);
    current = blocks.lookup(block);
    // The two kinds of declared edge put all of a loop's blocks on a cycle.
    uint32_t declared = header ? blockFor(header) : kNone;
    function.blocks[current].declaredSuccessor =
        header == block ? regions.lookup(block->getParent()).exit : declared;
    for (Operation &op : *block) {
      bool hasBody = isa<spirv::SelectionOp, spirv::LoopOp,
                         spirv::SpecConstantOperationOp>(op);
      if (hasBody ? op.getRegion(0).empty() && !op.getNumResults()
                  : isAnnotation(&op) && &op != &block->back())
        continue;
      if (std::vector<Instruction> &code =
              function.blocks[current].instructions;
          code.empty())
        code.reserve(runLength(&op));
      Instruction inst = start(op);
      uint32_t next = current;
      if (hasBody && !op.getRegion(0).empty()) {
        next = newBlock();
        function.blocks[next].declaredSuccessor = declared;
        regions[&op.getRegion(0)] = {next, header};
        inst.kind = Instruction::Branch;
        inst.edges.push_back({blockFor(&op.getRegion(0).front())});
      } else if (withinLimit()) {
        decodeOp(op, inst);
      }
      finish(inst);
      function.blocks[current].instructions.push_back(std::move(inst));
      current = next;
    }
    // Blocks need no terminator after an op that MLIR does not know.
    Instruction &last = function.blocks[current].instructions.back();
    if (last.kind <= Instruction::Constant || last.kind == Instruction::Call)
      refuse(last, "a block without a terminator");
  }

  Instruction start(Operation &op) {
    program.origins.push_back(&op);
    Instruction inst;
    inst.op = &op;
    inst.origin = program.origins.size();
    inst.result = op.getNumResults() ? slotOf(op.getResult(0))
                                     : Slot{&program.types.get({})};
    return inst;
  }

  static void refuse(Instruction &inst, const llvm::Twine &what) {
    inst.kind = Instruction::Unsupported;
    inst.problem = what.str();
  }

  /// Checks the types, and sets the cost.
  static void finish(Instruction &inst) {
    uint32_t moved = 0;
    auto check = [&](Slot slot) {
      const Type &type = *slot.type;
      if (!type.cells && type.size > runtime::kMaxValueScalars)
        inst.kind = Instruction::TooLarge;
      else if (type.source && !type.cells &&
               inst.kind < Instruction::Unsupported)
        refuse(inst, formatv("values of type {0}", type.source));
      // Narrow floats are computed in software.
      bool slow = type.scalar().kind == Type::Float && type.scalar().width < 32;
      inst.cost = std::max(inst.cost, type.cells * (slow ? 8 : 1));
    };
    check(inst.result);
    llvm::for_each(inst.operands, check);
    for (const Edge &edge : inst.edges) {
      uint32_t cells = 0;
      for (auto [from, to] : edge.fromTo)
        cells += to.type->cells;
      moved = std::max(moved, cells);
    }
    if (inst.semantics)
      inst.cost *= inst.semantics->weight;
    inst.cost += moved / 4 + inst.operands.size() / 4;
  }

  void addEdge(Instruction &inst, uint32_t target, mlir::ValueRange from,
               mlir::ValueRange to) {
    Edge &edge = inst.edges.emplace_back(Edge{target});
    for (auto [source, destination] : llvm::zip(from, to)) {
      edge.fromTo.push_back({slotOf(source), slotOf(destination)});
      if (slotOf(source).type->cells != slotOf(destination).type->cells)
        refuse(inst, "an edge whose arguments have the wrong types");
    }
  }

  /// The op's own accessor for an edge's values takes linear time in a switch.
  void decodeBranch(Operation *branch, Instruction::Kind kind,
                    Instruction &inst) {
    inst.kind = kind;
    mlir::OperandRange rest = branch->getOperands();
    if (kind != Instruction::Branch) {
      inst.operands.push_back(slotOf(rest.front()));
      rest = rest.drop_front();
    }
    inst.edges.reserve(branch->getNumSuccessors());
    for (mlir::Block *target : branch->getSuccessors()) {
      addEdge(inst, blockFor(target),
              rest.take_front(target->getNumArguments()),
              target->getArguments());
      rest = rest.drop_front(target->getNumArguments());
    }
  }

  void decodeSwitch(spirv::SwitchOp op, Instruction &inst) {
    decodeBranch(op, Instruction::Switch, inst);
    auto cases = llvm::drop_begin(inst.edges);
    if (auto literals = op.getLiterals())
      for (auto [edge, literal] :
           llvm::zip(cases, literals->getValues<llvm::APInt>()))
        edge.literal = literal.getLimitedValue();
    llvm::stable_sort(cases, [](const Edge &a, const Edge &b) {
      return a.literal < b.literal;
    });
  }

  void decodeOp(Operation &op, Instruction &inst) {
    if (mlir::Attribute value = constantOf(&op))
      return decodeValue(value, inst);
    if (isa<spirv::BranchOp>(op))
      return decodeBranch(&op, Instruction::Branch, inst);
    if (isa<spirv::BranchConditionalOp>(op))
      return decodeBranch(&op, Instruction::Conditional, inst);
    if (auto branch = dyn_cast<spirv::SwitchOp>(op))
      return decodeSwitch(branch, inst);
    if (isa<spirv::MergeOp, spirv::YieldOp>(op) &&
        regions.contains(op.getParentRegion())) {
      inst.kind = Instruction::Branch;
      if (op.getNumOperands() != op.getParentOp()->getNumResults())
        return refuse(inst, "a merge that does not yield its region's results");
      return addEdge(inst, regions.lookup(op.getParentRegion()).exit,
                     op.getOperands(), op.getParentOp()->getResults());
    }
    if (!decodeOperands(op, inst))
      return refuse(inst, "'" + op.getName().getStringRef() +
                              "' with these operands");
    if (isa<spirv::ReturnOp, spirv::ReturnValueOp>(op))
      inst.kind = Instruction::Return;
    else if (isa<spirv::UnreachableOp>(op))
      inst.kind = Instruction::Unreachable;
    else if (auto call = dyn_cast<spirv::FunctionCallOp>(op))
      decodeCall(call, inst);
    else
      decodeByName(op, inst);
  }

  /// A constant among a raw op's operands gets an instruction of its own.
  bool decodeOperands(Operation &op, Instruction &inst) {
    std::optional<Operands> operands = operandsOf(&op);
    if (!operands)
      return false;
    unsigned next = 0;
    for (const dialect::RawOperand &operand : *operands) {
      if (operand.kind == dialect::RawOperand::Kind::Value) {
        inst.operands.push_back(slotOf(op.getOperand(next++)));
      } else if (operand.kind == dialect::RawOperand::Kind::Word) {
        inst.literals.push_back(operand.word);
      } else {
        Instruction constant = start(op);
        const Type *type = program.evaluate(operand, constant.constant);
        if (!type || !withinLimit())
          return false;
        constant.result = inst.operands.emplace_back(newSlot(*type));
        finishConstant(constant);
        finish(constant);
        function.blocks[current].instructions.push_back(std::move(constant));
      }
    }
    return true;
  }

  void finishConstant(Instruction &inst) {
    inst.kind = Instruction::Constant;
    for (Cell &cell : inst.constant)
      cell.undef = cell.undef ? inst.origin : 0;
  }

  /// A constant, or the address of a global variable.
  void decodeValue(mlir::Attribute value, Instruction &inst) {
    if (auto name = dyn_cast<mlir::FlatSymbolRefAttr>(value))
      inst.symbol = program.symbols.lookup(name.getAttr());
    if (isGlobalVariable(inst.symbol)) {
      inst.kind = Instruction::Plain;
      inst.semantics = findSemantics("mlir.addressof");
    } else if (program.evaluate(value, *inst.result.type, inst.constant)) {
      finishConstant(inst);
    } else {
      refuse(inst,
             formatv("this constant, of type {0}", inst.result.type->source));
    }
  }

  void decodeCall(spirv::FunctionCallOp call, Instruction &inst) {
    inst.kind = Instruction::Call;
    needsOrder = true;
    auto callee = program.symbols.lookup<spirv::FuncOp>(call.getCallee());
    inst.symbol = callee;
    if (!callee || callee.isExternal())
      refuse(inst, "a call of '" + call.getCallee() + "', which has no body");
  }

  void decodeByName(Operation &op, Instruction &inst) {
    auto [known, isNew] = program.semantics.try_emplace(op.getName());
    if (isNew)
      known->second = findSemantics(instructionName(op.getName()));
    inst.semantics = known->second;
    if (!inst.semantics || op.getNumResults() > 1 || op.getNumRegions() ||
        op.getNumSuccessors())
      return refuse(inst, "'" + op.getName().getStringRef() + "'");
    inst.kind = Instruction::Plain;
    if (!inst.semantics->combiner.empty())
      inst.combiner = findSemantics(inst.semantics->combiner);
    if (inst.semantics->runGroup)
      decodeScope(op, inst);
  }

  /// The value of a raw op's first operand, if that is a constant.
  std::optional<uint32_t> leadingConstant(Operation &op) {
    dialect::RawOperand operand = operandsOf(&op)->front();
    if (operand.kind == dialect::RawOperand::Kind::Value) {
      Operation *definition = op.getOperand(0).getDefiningOp();
      operand = {.kind = dialect::RawOperand::Kind::Constant,
                 .value = definition ? constantOf(definition) : nullptr,
                 .type = op.getOperand(0).getType()};
    }
    return program.wordOf(operand);
  }

  void decodeScope(Operation &op, Instruction &inst) {
    inst.kind = Instruction::Collective;
    inst.cost = 8;
    needsOrder = true;
    std::optional<uint64_t> scope;
    if (auto attr = op.getAttrOfType<spirv::ScopeAttr>("execution_scope")) {
      scope = static_cast<uint64_t>(attr.getValue());
    } else if (llvm::StringRef(instructionName(op.getName()))
                   .starts_with("Subgroup")) {
      scope = static_cast<uint64_t>(spirv::Scope::Subgroup);
    } else if (!inst.operands.empty()) {
      scope = leadingConstant(op);
      inst.operands.erase(inst.operands.begin());
    }
    inst.workgroupScope =
        inst.semantics->uniform &&
        scope == static_cast<uint64_t>(spirv::Scope::Workgroup);
    if (!inst.workgroupScope &&
        scope != static_cast<uint64_t>(spirv::Scope::Subgroup))
      refuse(inst, "'" + op.getName().getStringRef() + "' with this scope");
  }

  Program &program;
  Function &function;
  llvm::DenseMap<mlir::Value, Slot> slots;
  llvm::DenseMap<mlir::Block *, uint32_t> blocks;
  llvm::DenseMap<mlir::Region *, RegionInfo> regions;
  llvm::SmallVector<mlir::Block *> pending;
  /// The block that is being filled.
  uint32_t current = 0;
  /// Whether invocations may wait for each other while in this function.
  bool needsOrder = false;
};

const Function *Program::decode(spirv::FuncOp source) {
  auto [entry, isNew] = functions.try_emplace(source);
  if (isNew) {
    auto function = std::make_unique<Function>();
    if (Decoder(*this, *function).run(source))
      entry->second = std::move(function);
  }
  return entry->second.get();
}

} // namespace spvflow::interpreter
