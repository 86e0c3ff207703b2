//===- RandomFunction.cpp - Legal graphs, and mutants of them -------------===//

#include "test/unit/cfg/RandomFunction.h"

#include "llvm/ADT/STLExtras.h"

using namespace spvflow::binary;
using spv::Op;

namespace spvflow::test {
namespace {
enum : Id { kVoid = 1, kBool, kInt, kTrue, kOne, kType, kMain, kFirstLabel };

/// A block's phi and its sum take the two ids after its label.
constexpr Id phiOf(Id label) { return label + 1; }
constexpr Id sumOf(Id label) { return label + 2; }
} // namespace

RandomFunction::RandomFunction(uint32_t seed)
    : random(seed), isShader(below(8) != 0), minorVersion(below(4) ? 3 : 6),
      nextId(kFirstLabel) {
  start(newLabel());
  while (blocks.size() < 3)
    growSequence(1 + below(3), {});
  fillPhis();
}

Id RandomFunction::newLabel() { return std::exchange(nextId, nextId + 3); }

void RandomFunction::branch(std::vector<Id> targets) {
  blocks.back().terminator =
      targets.size() == 1 ? Op::OpBranch : Op::OpBranchConditional;
  if (targets.size() == 2 && below(2))
    std::swap(targets[0], targets[1]);
  blocks.back().targets = std::move(targets);
}

Id RandomFunction::anyExit(Exits exits) {
  Id choices[] = {exits.loopMerge, exits.continueTarget, exits.switchMerge};
  return choices[below(3)];
}

void RandomFunction::growSequence(unsigned depth, Exits exits) {
  for (unsigned count = depth ? below(3) : 0; count > 0; --count) {
    if (unsigned choice = below(7); choice < 2) {
      growSelection(depth - 1, exits);
    } else if (choice < 4) {
      growLoop(depth - 1, exits);
    } else if (choice < 6) {
      growSwitch(depth - 1, exits);
    } else {
      Id next = newLabel(), exit = anyExit(exits);
      branch(exit ? std::vector{next, exit} : std::vector{next});
      start(next);
    }
  }
}

void RandomFunction::growArm(Id label, Id end, unsigned depth, Exits exits) {
  start(label);
  growSequence(depth, exits);
  Id exit = below(3) ? 0 : anyExit(exits);
  if (!exits.mayReturn || below(10))
    branch({exit ? exit : end});
}

void RandomFunction::growSelection(unsigned depth, Exits exits) {
  Id merge = newLabel(), first = newLabel();
  Id second = below(2) ? newLabel() : merge;
  blocks.back().merge = merge;
  branch({first, second});
  growArm(first, merge, depth, exits);
  if (second != merge)
    growArm(second, merge, depth, exits);
  start(merge);
}

void RandomFunction::growSwitch(unsigned depth, Exits exits) {
  std::vector<Id> cases(1 + below(4));
  llvm::for_each(cases, [&](Id &label) { label = newLabel(); });
  Id merge = exits.switchMerge = newLabel();
  Block &header = blocks.back();
  header.merge = merge;
  header.terminator = Op::OpSwitch;
  header.targets = {below(3) ? cases[below(cases.size())] : merge};
  for (Id label : cases)
    header.targets.insert(header.targets.end(),
                          label == header.targets[0] ? below(2) : 1 + !below(4),
                          label);
  cases.push_back(merge);
  for (size_t i = 0; cases[i] != merge; ++i)
    growArm(cases[i], below(2) ? cases[i + 1] : merge, depth, exits);
  start(merge);
}

void RandomFunction::growLoop(unsigned depth, Exits exits) {
  Id header = newLabel(), merge = newLabel();
  Id target = below(6) ? newLabel() : header;
  branch({header});
  start(header);
  blocks.back().merge = merge;
  blocks.back().continueTarget = target;
  if (target != header) {
    Id body = below(6) ? newLabel() : target;
    branch(below(2) ? std::vector{body, merge} : std::vector{body});
    if (body != target)
      growArm(body, target, depth, {merge, target, 0, exits.mayReturn});
    start(target);
    growSequence(below(2) ? depth : 0, {.mayReturn = false});
  }
  branch(below(2) ? std::vector{header, merge} : std::vector{header});
  start(merge);
}

void RandomFunction::fillPhis() {
  for (Block &block : blocks) {
    block.phi.clear();
    block.operand = kOne;
    if (below(2))
      continue;
    for (const Block &from : blocks)
      if (llvm::is_contained(from.targets, block.label))
        block.phi.insert(block.phi.end(), {sumOf(from.label), from.label});
    if (!block.phi.empty())
      block.operand = phiOf(block.label);
  }
}

void RandomFunction::mutateGraph() {
  Block &block = anyBlock(), &other = anyBlock();
  switch (below(10)) {
  case 0:
    std::swap(block.merge, other.merge);
    break;
  case 1:
    block.merge = below(3) ? other.label : 0;
    break;
  case 2:
    block.continueTarget = below(3) ? other.label : 0;
    break;
  case 3:
    std::swap(block, other);
    break;
  case 4:
    block.terminator = Op::OpReturn;
    block.targets.clear();
    break;
  case 5:
    block.targets.push_back(other.label);
    if (block.terminator != Op::OpSwitch)
      block.terminator = block.targets.size() == 1   ? Op::OpBranch
                         : block.targets.size() == 2 ? Op::OpBranchConditional
                                                     : Op::OpSwitch;
    break;
  case 6:
    if (size_t size = block.targets.size()) {
      size_t first = below(size);
      std::swap(block.targets[first], block.targets[below(size)]);
    }
    break;
  default:
    if (!block.targets.empty())
      block.targets[below(block.targets.size())] = other.label;
  }
}

void RandomFunction::mutateValue() {
  Block &block = anyBlock();
  Id label = anyBlock().label;
  std::vector<Id> &phi = block.phi;
  if (phi.empty()) {
    block.operand = sumOf(label);
    return;
  }
  size_t entry = 2 * below(phi.size() / 2);
  switch (below(5)) {
  case 0:
    phi[entry] = below(4) ? sumOf(label) : kTrue;
    break;
  case 1:
    phi[entry + 1] = label;
    break;
  case 2:
    phi.insert(phi.end(), {phi[entry], phi[entry + 1]});
    break;
  case 3:
    phi.erase(phi.begin() + entry, phi.begin() + entry + 2);
    break;
  default:
    std::swap(phi[entry + 1], phi[1]);
  }
}

void RandomFunction::mutate() {
  if (below(5) == 0) {
    mutateValue();
    return;
  }
  mutateGraph();
  // Stale phis would hide the faults of structure behind their own.
  if (below(8))
    fillPhis();
}

bool RandomFunction::hasLoopThatSpirvValMisjudges() const {
  return llvm::any_of(blocks, [&](const Block &block) {
    return block.merge && (block.continueTarget == blocks[0].label ||
                           (block.continueTarget == block.label &&
                            !llvm::is_contained(block.targets, block.label)));
  });
}

void RandomFunction::encodeBlock(const Block &block, Words &words) {
  appendInstruction(words, Op::OpLabel, {block.label});
  if (!block.phi.empty()) {
    std::vector<Id> operands{kInt, phiOf(block.label)};
    llvm::append_range(operands, block.phi);
    appendInstruction(words, Op::OpPhi, operands);
  }
  appendInstruction(words, Op::OpIAdd,
                    {kInt, sumOf(block.label), block.operand, kOne});
  if (block.merge && block.continueTarget)
    appendInstruction(words, Op::OpLoopMerge,
                      {block.merge, block.continueTarget, 0});
  else if (block.merge)
    appendInstruction(words, Op::OpSelectionMerge, {block.merge, 0});

  std::vector<uint32_t> operands;
  if (block.terminator == Op::OpBranchConditional)
    operands.push_back(kTrue);
  for (size_t i = 0; i < block.targets.size(); ++i) {
    if (block.terminator == Op::OpSwitch)
      operands.push_back(i == 0 ? Id{kOne} : i);
    operands.push_back(block.targets[i]);
  }
  appendInstruction(words, block.terminator, operands);
}

Words RandomFunction::encode() const {
  Words words{spv::MagicNumber, versionWord(minorVersion), 0, nextId, 0};
  auto declare = [&](spv::Capability capability) {
    appendInstruction(words, Op::OpCapability,
                      {static_cast<uint32_t>(capability)});
  };
  declare(isShader ? spv::Capability::Shader : spv::Capability::Kernel);
  declare(spv::Capability::Linkage);
  spv::MemoryModel model =
      isShader ? spv::MemoryModel::GLSL450 : spv::MemoryModel::OpenCL;
  appendInstruction(words, Op::OpMemoryModel,
                    {0, static_cast<uint32_t>(model)});
  appendInstruction(words, Op::OpTypeVoid, {kVoid});
  appendInstruction(words, Op::OpTypeBool, {kBool});
  appendInstruction(words, Op::OpTypeInt, {kInt, 32, 0});
  appendInstruction(words, Op::OpConstantTrue, {kBool, kTrue});
  appendInstruction(words, Op::OpConstant, {kInt, kOne, 1});
  appendInstruction(words, Op::OpTypeFunction, {kType, kVoid});
  appendInstruction(words, Op::OpFunction, {kVoid, kMain, 0, kType});
  for (const Block &block : blocks)
    encodeBlock(block, words);
  appendInstruction(words, Op::OpFunctionEnd, {});
  return words;
}

} // namespace spvflow::test
