//===- Functions.h - Reads functions and graphs -----------------*- C++ -*-===//

#ifndef SPVFLOW_DESERIALIZER_FUNCTIONS_H
#define SPVFLOW_DESERIALIZER_FUNCTIONS_H

#include "cfg/ConstructTree.h"
#include "deserializer/BuildOps.h"
#include "deserializer/Locator.h"
#include "deserializer/ReadBlocks.h"

namespace spvflow::deserializer {

/// Takes each function through
///
///   read blocks -> fit regions -> legalize edges -> build regions
///
/// and keeps its buffers from one to the next.
class FunctionReader {
public:
  /// `collector` is null unless debug information is kept.
  FunctionReader(Globals &globals, DebugCollector *collector)
      : globals(globals), source(globals.source), factory(globals),
        reader(source), builder(source.context) {
    if (Locator::isNeeded(source))
      locator = std::make_unique<Locator>(globals, collector);
  }

  /// Each takes the instructions up to and including the one that ends it, and
  /// appends an op to the module.
  void readFunction(llvm::ArrayRef<Instruction> instructions);
  void readGraph(llvm::ArrayRef<Instruction> instructions, bool isEntryPoint);

private:
  bool splitEdges(binary::Id function, const cfg::ConstructTree *tree);
  mlir::spirv::FuncOp declare(const Instruction &inst,
                              llvm::ArrayRef<const Instruction *> parameters);
  void decorateParameter(mlir::spirv::FuncOp function, unsigned index, Id id);
  std::optional<cfg::ConstructTree>
  shape(llvm::ArrayRef<Instruction> instructions);

  Globals &globals;
  Source &source;
  OpFactory factory;
  BlockReader reader;
  std::unique_ptr<Locator> locator;
  mlir::OpBuilder builder;
  cfg::FlatFunction flat;
  /// Found when first needed.
  std::optional<llvm::DenseSet<binary::Id>> convergentFunctions;
};

} // namespace spvflow::deserializer

#endif // SPVFLOW_DESERIALIZER_FUNCTIONS_H
