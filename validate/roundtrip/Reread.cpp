//===- Reread.cpp - Deserializes an inspected binary ----------------------===//

#include "validate/roundtrip/Reread.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

using namespace mlir;

namespace spvflow::validate {

OwningOpRef<spirv::ModuleOp>
deserializeInspected(const Inspection &binary, MLIRContext *context,
                     function_ref<void(Finding)> report,
                     DeserializationOptions options) {
  options.sourceName = binary.fileName();
  std::vector<Finding> findings;
  OwningOpRef<spirv::ModuleOp> module;
  {
    ScopedDiagnosticHandler collect(context, [&](Diagnostic &diagnostic) {
      findings.push_back(dialect::findingOf(diagnostic, binary.fileName()));
    });
    module = deserialize(binary.module().words(), context, options);
  }
  for (Finding &finding : findings) {
    if (finding.place.word)
      finding.place =
          binary.placeOf(binary.module().indexAt(*finding.place.word));
    report(std::move(finding));
  }
  return module;
}

} // namespace spvflow::validate
