//===- Serialize.cpp - The SPIR-V dialect to a binary ---------------------===//

#include "spvflow/serializer/Serialize.h"

#include "dialect/OpTable.h"
#include "serializer/Functions.h"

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
  serializer::FunctionWriter functions(module, declarations);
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
  return writer.finish(declarations.version(), binary);
}

} // namespace spvflow
