//===- ReadBlocks.h - A function's words to a flat function -----*- C++ -*-===//

#ifndef SPVFLOW_DESERIALIZER_READBLOCKS_H
#define SPVFLOW_DESERIALIZER_READBLOCKS_H

#include "cfg/FlatFunction.h"
#include "deserializer/Source.h"

namespace spvflow::deserializer {

/// Turns phis into the arguments of edges, and leaves out the code that no path
/// reaches. The code opens with the function's own words, so an offset into it,
/// such as a block's origin, is an offset from the OpFunction.
class BlockReader {
public:
  explicit BlockReader(Source &source)
      : source(source), blockOfLabel(source.idLimit()) {}

  /// `function` runs from OpFunction to OpFunctionEnd, has blocks, and has
  /// passed the checker.
  void read(llvm::ArrayRef<Instruction> function, bool keepMerges,
            cfg::FlatFunction &flat);

  /// Of the function last read.
  bool declaresMerges() const { return hasMerges; }
  bool mayHaveParallelEdges() const { return hasParallelEdges; }

private:
  void readBranch(const Instruction &inst, cfg::FlatBranch &branch);
  void readPhis(cfg::FlatFunction &flat);
  void dropDeadCode(cfg::FlatFunction &flat);

  Source &source;
  std::vector<cfg::BlockIndex> blockOfLabel;
  llvm::SmallVector<std::pair<cfg::BlockIndex, const Instruction *>> phis;
  /// By block, whether an edge that has been read leads there.
  llvm::SmallVector<bool, 16> isEntered;
  bool hasMerges = false, hasParallelEdges = false;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_READBLOCKS_H
