//===- Serialize.cpp - The SPIR-V dialect to a binary ---------------------===//

#include "spvflow/serializer/Serialize.h"

#include "dialect/OpTable.h"
#include "serializer/DebugInfo.h"
#include "serializer/Functions.h"
#include "serializer/Names.h"

using namespace mlir;

namespace spvflow {

LogicalResult serialize(spirv::ModuleOp module,
                        SmallVectorImpl<uint32_t> &binary,
                        const SerializationOptions &options) {
  if (failed(dialect::checkSupported(module)))
    return failure();
  serializer::ModuleWriter writer(module, options);
  serializer::Declarations declarations(module, writer);
  SmallVector<Operation *> bodies;
  for (Operation &op : *module.getBody()) {
    writer.current = &op;
    if (isa<spirv::FuncOp, spirv::GraphARMOp>(op))
      bodies.push_back(&op);
    else if (!writer.failed())
      declarations.writeGlobal(&op);
  }
  serializer::NameWriter names(module, declarations);
  auto debugInfo = serializer::DebugWriter::create(module, declarations);
  serializer::FunctionWriter functions(module, declarations);
  if (names.readsLocations() || debugInfo)
    functions.onWritten = [&](const serializer::WrittenFunction &function) {
      if (names.readsLocations())
        names.addFunction(function);
      if (debugInfo)
        debugInfo->addFunction(function);
    };
  for (Operation *op : bodies) {
    if (writer.failed())
      break;
    writer.current = op;
    if (auto function = dyn_cast<spirv::FuncOp>(op))
      functions.write(function);
    else
      functions.write(cast<spirv::GraphARMOp>(op));
  }
  writer.current = module;
  names.finish();
  if (debugInfo)
    debugInfo->finish();
  return writer.finish(declarations.version(), binary);
}

} // namespace spvflow
