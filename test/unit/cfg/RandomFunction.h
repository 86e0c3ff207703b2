//===- RandomFunction.h - Legal graphs, and mutants of them -----*- C++ -*-===//

#ifndef SPVFLOW_TEST_CFG_RANDOMFUNCTION_H
#define SPVFLOW_TEST_CFG_RANDOMFUNCTION_H

#include "binary/Words.h"

#include <random>
#include <vector>

namespace spvflow::test {

/// A module of one small function with declared structure, phis and uses.
class RandomFunction {
public:
  explicit RandomFunction(uint32_t seed);

  /// Retargets an edge, changes a header, reorders blocks or edits a value.
  void mutate();
  binary::Words encode() const;
  /// Whether a loop has a shape for which docs/rules.md lists a difference.
  bool hasLoopThatSpirvValMisjudges() const;

private:
  using Id = binary::Id;
  struct Block {
    Id label;
    spv::Op terminator = spv::Op::OpReturn;
    std::vector<Id> targets;
    Id merge = 0;
    Id continueTarget = 0;
    /// The operands of its phi, if it has one, and of its addition.
    std::vector<Id> phi;
    Id operand = 0;
  };
  /// Where the code being grown may jump to; zero where it may not.
  struct Exits {
    Id loopMerge = 0;
    Id continueTarget = 0;
    Id switchMerge = 0;
    bool mayReturn = true;
  };

  uint32_t below(size_t bound) { return random() % bound; }
  Block &anyBlock() { return blocks[below(blocks.size())]; }
  Id newLabel();
  void start(Id label) { blocks.push_back({label}); }
  void branch(std::vector<Id> targets);

  void growSequence(unsigned depth, Exits exits);
  void growArm(Id label, Id end, unsigned depth, Exits exits);
  void growSelection(unsigned depth, Exits exits);
  void growSwitch(unsigned depth, Exits exits);
  void growLoop(unsigned depth, Exits exits);
  Id anyExit(Exits exits);

  void fillPhis();
  void mutateGraph();
  void mutateValue();
  static void encodeBlock(const Block &block, binary::Words &words);

  std::mt19937 random;
  bool isShader;
  unsigned minorVersion;
  Id nextId;
  std::vector<Block> blocks;
};

} // namespace spvflow::test

#endif // SPVFLOW_TEST_CFG_RANDOMFUNCTION_H
