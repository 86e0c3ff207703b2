//===- Main.cpp - Takes a module to a binary and back with the library ----===//

#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/serializer/Serialize.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Parser/Parser.h"

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: embed FILE.mlir\n";
    return 2;
  }
  mlir::MLIRContext context;
  context.loadDialect<mlir::spirv::SPIRVDialect>();
  auto module = mlir::parseSourceFile<mlir::spirv::ModuleOp>(argv[1], &context);

  llvm::SmallVector<uint32_t> words;
  if (!module || mlir::failed(spvflow::serialize(*module, words)))
    return 1;
  llvm::outs() << "// " << words.size() << " words\n";

  auto again = spvflow::deserialize(words, &context);
  if (!again)
    return 1;
  llvm::outs() << *again << '\n';
  return 0;
}
