//===- ReadBinary.cpp - A binary as a ProgramModel ------------------------===//
//
// Instruction i becomes node i + 1.
//
//===----------------------------------------------------------------------===//

#include "binary/LongComposites.h"
#include "cfg/Function.h"
#include "validate/prover/ProgramModel.h"

using namespace llvm;
using spvflow::binary::Id;
using spvflow::binary::Instruction;
using spvflow::binary::OperandClass;

namespace spvflow::validate::prover {
namespace {
class BinaryReader {
public:
  BinaryReader(const binary::Module &module, ProgramModel &program)
      : module(module), program(program) {}

  void run();

private:
  NodeId nodeOf(const Instruction &inst) const {
    return module.indexOf(inst) + 1;
  }
  NodeId nodeOf(Id id) const {
    const Instruction *inst = module.definition(id);
    return inst ? nodeOf(*inst) : 0;
  }

  bool isInert(const Instruction &inst) const;
  void readNode(const Instruction &inst);
  void readGlobal(const Instruction &inst);
  void readGroup(const Instruction &inst);
  bool decoratesEarlierGroup(const Instruction &inst) const;
  void readFunction(const cfg::Function &function);
  void readBlock(const cfg::Function &function, const cfg::Block &from,
                 Block &block);
  void readEdges(const cfg::Function &function, const Instruction &branch,
                 Block &block);
  void readPhis(const cfg::Function &function, Body &body);

  const binary::Module &module;
  ProgramModel &program;
  SmallVector<binary::Operand, 16> operands;
};

/// Whether the instruction has no bearing on what the module does.
bool BinaryReader::isInert(const Instruction &inst) const {
  if (binary::isExtInst(inst.opcode()))
    return module.extSet(inst[3]) == binary::ExtSet::DebugInfo;
  return is_contained({Op::OpNop, Op::OpLine, Op::OpNoLine, Op::OpName,
                       Op::OpMemberName, Op::OpSource, Op::OpSourceContinued,
                       Op::OpSourceExtension, Op::OpModuleProcessed,
                       Op::OpTypeForwardPointer, Op::OpSelectionMerge,
                       Op::OpLabel, Op::OpFunctionEnd},
                      inst.opcode());
}

void BinaryReader::readNode(const Instruction &inst) {
  if (isInert(inst))
    return;
  Node &node = program[nodeOf(inst)];
  node.opcode = inst.opcode();
  node.type = nodeOf(inst.type);
  // Edges carry what these say.
  if (node.opcode == Op::OpPhi || node.opcode == Op::OpBranch)
    return;
  if (node.opcode == Op::OpBranchConditional || node.opcode == Op::OpSwitch) {
    node.operands = {Operand::node(nodeOf(inst[1]))};
    return;
  }
  if (const char *problem = module.decode(inst.words(), operands))
    return program.refuse(nodeOf(inst), problem);
  for (const binary::Operand &operand : operands) {
    if (operand.operandClass == OperandClass::Id)
      node.operands.push_back(Operand::node(nodeOf(inst[operand.offset])));
    else if (operand.operandClass != OperandClass::ResultType &&
             operand.operandClass != OperandClass::Result)
      for (uint32_t word :
           inst.words().slice(operand.offset, operand.wordCount))
        node.operands.push_back(Operand::word(word));
  }
  for (const Instruction &continuation : continuationsOf(module, inst))
    for (Id constituent : continuation.from(1))
      node.operands.push_back(Operand::node(nodeOf(constituent)));
}

void BinaryReader::readGroup(const Instruction &inst) {
  bool hasMembers = inst.opcode() == Op::OpGroupMemberDecorate;
  auto decorations = program[nodeOf(inst[1])].decorations;
  for (size_t word = 2; word < inst.size(); word += 1 + hasMembers) {
    for (NodeId decoration : decorations) {
      if (program.nodes.size() > 2 * binary::kMaxIdBound)
        return program.refuse(nodeOf(inst), "there are too many decorations");
      Operands own = program[decoration].operands;
      program.decorate(nodeOf(inst[word]),
                       hasMembers ? inst[word + 1] : Node::kWhole,
                       ArrayRef(own).drop_front());
    }
  }
}

/// SPIR-V forbids that, and consumers differ on whether the decoration counts.
bool BinaryReader::decoratesEarlierGroup(const Instruction &inst) const {
  const Instruction *target = module.definition(inst[1]);
  return llvm::is_contained(
             {Op::OpDecorate, Op::OpDecorateId, Op::OpDecorateString},
             inst.opcode()) &&
         target && target->opcode() == Op::OpDecorationGroup && target < &inst;
}

void BinaryReader::readGlobal(const Instruction &inst) {
  Op opcode = inst.opcode();
  if (opcode == Op::OpName)
    program.symbolNames[nodeOf(inst[1])] = inst.stringAt(2);
  else if (opcode == Op::OpGroupDecorate || opcode == Op::OpGroupMemberDecorate)
    readGroup(inst);
  else if (decoratesEarlierGroup(inst))
    program.refuse(nodeOf(inst), "a group is decorated after its declaration");
  else if (opcode == Op(mlir::spirv::Opcode::OpGraphARM))
    program.refuse(nodeOf(inst), "it does not support graphs");
  else if (!inst.result && !isInert(inst))
    program.addFact(nodeOf(inst));
}

void BinaryReader::readEdges(const cfg::Function &function,
                             const Instruction &branch, Block &block) {
  block.branch = nodeOf(branch);
  auto add = [&](Id label, std::optional<uint64_t> literal = {}) {
    block.edges.push_back({function.blockWithLabel(label), literal});
  };
  if (branch.opcode() == Op::OpBranch)
    return add(branch[1]);
  if (branch.opcode() == Op::OpBranchConditional) {
    add(branch[3]);
    return add(branch[2], 1);
  }
  add(branch[2]);
  uint32_t bits = (*module.typeOf(branch[1]))[2];
  if (bits > 64)
    return program.refuse(block.branch, "the selector has over 64 bits");
  unsigned width = module.caseWords(branch[1]);
  // MLIR holds a selector of unusual width in a type of whole words.
  if (bits != 8 && bits != 16)
    bits = 32 * width;
  for (size_t word = 3; word < branch.size(); word += width + 1)
    add(branch[word + width], Make_64(branch[word + 1], branch[word]) &
                                  maskTrailingOnes<uint64_t>(bits));
}

void BinaryReader::readBlock(const cfg::Function &function,
                             const cfg::Block &from, Block &block) {
  if (const Instruction *merge = from.mergeInst) {
    block.role = {cfg::BlockRole::SelectionHeader, false,
                  function.blockWithLabel((*merge)[1])};
    if (from.isLoopHeader())
      block.role = {cfg::BlockRole::LoopHeader, false, block.role.merge,
                    function.blockWithLabel((*merge)[2])};
  }
  // A loop's controls can promise things, so they count as its first step.
  if (from.isLoopHeader() && (*from.mergeInst)[3] != 0) {
    Operands &control = program[nodeOf(*from.mergeInst)].operands;
    control.erase(control.begin(), control.begin() + 2);
    block.instructions.push_back(nodeOf(*from.mergeInst));
  }
  for (const Instruction &inst : from.instructions) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpPhi)
      block.parameters.push_back(nodeOf(inst));
    else if (opcode == Op::OpBranch || opcode == Op::OpBranchConditional ||
             opcode == Op::OpSwitch)
      readEdges(function, inst, block);
    else if (opcode != Op::OpLoopMerge && opcode != Op::OpUndef &&
             !isInert(inst))
      block.instructions.push_back(nodeOf(inst));
  }
}

/// Moves the phis' values onto the edges. Of a repeated parent, the first
/// counts.
void BinaryReader::readPhis(const cfg::Function &function, Body &body) {
  DenseMap<std::pair<BlockIndex, BlockIndex>, SmallVector<NodeId, 2>> values;
  for (BlockIndex to = 0; to < function.size(); ++to)
    for (auto [index, parameter] : enumerate(body.blocks[to].parameters)) {
      const Instruction &phi = module.instructions()[parameter - 1];
      for (size_t word = 3; word < phi.size(); word += 2) {
        auto &passed = values[{function.blockWithLabel(phi[word + 1]), to}];
        if (passed.size() == index)
          passed.push_back(nodeOf(phi[word]));
      }
    }
  for (BlockIndex from = 0; from < function.size(); ++from)
    for (Edge &edge : body.blocks[from].edges) {
      edge.arguments = values.lookup({from, edge.target});
      if (edge.arguments.size() != body.blocks[edge.target].parameters.size())
        program.refuse(body.blocks[from].branch, "a phi lacks a value");
    }
}

void BinaryReader::readFunction(const cfg::Function &function) {
  Body body{nodeOf(function.declaration()), nodeOf(function.declaration()),
            nodeOf(function.instructions().back())};
  for (const Instruction &inst : function.instructions().drop_front()) {
    program[nodeOf(inst)].isLocal = inst.opcode() != Op::OpUndef;
    if (inst.opcode() == Op::OpFunctionParameter)
      body.parameters.push_back(nodeOf(inst));
  }
  body.blocks.resize(function.size());
  for (BlockIndex block = 0; block < function.size(); ++block)
    readBlock(function, function[block], body.blocks[block]);
  readPhis(function, body);
  program.bodies[body.function] = std::move(body);
}

void BinaryReader::run() {
  program.version = module.version();
  program.nodes.resize(module.instructions().size() + 1);
  for (const Instruction &inst : module.instructions())
    readNode(inst);
  auto following = [&](const Instruction *inst) {
    return inst + 1 + continuationsOf(module, *inst).size();
  };
  const Instruction *next = module.instructions().begin();
  for (cfg::Instructions function : cfg::splitFunctions(module)) {
    for (; next != function.begin(); next = following(next))
      readGlobal(*next);
    readFunction(cfg::Function(module, function));
    next = function.end();
  }
  for (; next != module.instructions().end(); next = following(next))
    readGlobal(*next);
  program.normalize();
}
} // namespace

ProgramModel readBinary(const Inspection &binary) {
  ProgramModel program;
  program.title = "the binary";
  program.reserve(binary.module().instructions().size());
  program.placeOf = [&binary](NodeId node) {
    return binary.placeOf(size_t{node} - 1);
  };
  program.nameOf = [&binary](NodeId node) {
    ArrayRef<Instruction> all = binary.module().instructions();
    return node - 1 < all.size() && all[node - 1].result
               ? binary.names()(all[node - 1].result)
               : "";
  };
  BinaryReader(binary.module(), program).run();
  return program;
}

} // namespace spvflow::validate::prover
