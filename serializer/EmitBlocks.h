//===- EmitBlocks.h - A legal flat function to words ------------*- C++ -*-===//

#ifndef SPVFLOW_SERIALIZER_EMITBLOCKS_H
#define SPVFLOW_SERIALIZER_EMITBLOCKS_H

#include "serializer/Flatten.h"

namespace spvflow::serializer {

/// Appends the blocks in `order`, which must hold them all. No decision is
/// left: parallel edges have equal arguments, and share one phi entry.
void emitBlocks(const SourceFunction &function,
                llvm::ArrayRef<cfg::BlockIndex> order, ModuleWriter &writer,
                WordSink &words);

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_EMITBLOCKS_H
