//===- WrittenFunction.h - A function whose words are complete --*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_WRITTENFUNCTION_H
#define SPVFLOW_SERIALIZER_WRITTENFUNCTION_H

#include "serializer/Flatten.h"

namespace spvflow::serializer {

/// What names and debug information need to know of a function. They are added
/// after its code, which therefore cannot depend on them.
struct WrittenFunction {
  mlir::spirv::FuncOp op;
  const SourceFunction &source;
  /// The flat block of each OpLabel in turn.
  llvm::ArrayRef<cfg::BlockIndex> order;
  const InstructionWriter &instructions;
  /// Its words run from here to the end of Section::Functions.
  size_t start;

  /// Calls `visit` with each value that has an id of its own, and that id. A
  /// rewrite may have removed the instruction with that id.
  template <typename Visit>
  void forEachValue(Visit visit) const {
    auto offer = [&](mlir::Value value) {
      if (Id id = instructions.findId(value))
        visit(value, id);
    };
    op->walk<mlir::WalkOrder::PreOrder>([&](mlir::Block *block) {
      llvm::for_each(block->getArguments(), offer);
      for (mlir::Operation &each : *block)
        if (each.getNumResults() == 1 &&
            !llvm::isa<mlir::spirv::SelectionOp, mlir::spirv::LoopOp>(each))
          offer(each.getResult(0));
    });
  }
};

/// The result id of a well-formed instruction, or zero.
inline Id resultOf(llvm::ArrayRef<uint32_t> words) {
  const binary::InstructionInfo *info =
      binary::findInstruction(binary::opcodeOf(words[0]));
  return info && info->hasResult ? words[1 + info->hasType] : 0;
}

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_WRITTENFUNCTION_H
