//===- Functions.h - Writes functions and graphs ----------------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_FUNCTIONS_H
#define SPVFLOW_SERIALIZER_FUNCTIONS_H

#include "cfg/ConstructTree.h"
#include "serializer/Convergence.h"
#include "serializer/WrittenFunction.h"

namespace spvflow::serializer {

/// Takes each function through
///
///   flatten -> [structurize] -> remove illegal phis -> legalize edges -> emit
///
/// and keeps its buffers from one to the next.
class FunctionWriter {
public:
  FunctionWriter(mlir::spirv::ModuleOp module, Declarations &declarations);

  void write(mlir::spirv::FuncOp function);
  void write(mlir::spirv::GraphARMOp graph);

  /// If set, is given each function that has a body.
  std::function<void(const WrittenFunction &)> onWritten;

private:
  void refuse(const cfg::FlatProblem &problem, llvm::StringRef advice = {});
  void keepSelectionMerges();
  void restructure();
  std::optional<cfg::ConstructTree> buildConstructTree();
  std::vector<cfg::BlockIndex> makeLegal();
  void writeParameters(mlir::spirv::FuncOp function, WordSink &words);

  Declarations &declarations;
  ModuleWriter &writer;
  InstructionWriter instructions;
  SourceFunction source;
  ConvergentOpFinder convergentOps;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_FUNCTIONS_H
