//===- Main.cpp - A compiler on any MLIR that serializes with spvflow -----===//
//
// Builds the kernel `*out = flag != 0 ? a : b`, in which both edges of a branch
// lead to one block, and writes its binary to standard output.
//
//   --debug-info   also writes each op's location
//   --faulty       gives the test an attribute that cannot be serialized
//
//===----------------------------------------------------------------------===//

#include "spvflow/bridge/Serialize.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;

static OwningOpRef<spirv::ModuleOp> buildKernel(MLIRContext *context,
                                                bool isFaulty) {
  ImplicitLocOpBuilder b(FileLineColLoc::get(context, "pick.py", 1, 1),
                         context);
  auto module = b.create<spirv::ModuleOp>(
      spirv::AddressingModel::Physical64, spirv::MemoryModel::OpenCL,
      spirv::VerCapExtAttr::get(
          spirv::Version::V_1_2,
          {spirv::Capability::Addresses, spirv::Capability::Kernel}, {},
          context));
  Type i32 = b.getI32Type();
  Type pointer =
      spirv::PointerType::get(i32, spirv::StorageClass::CrossWorkgroup);
  b.setInsertionPointToStart(module.getBody());
  auto kernel = b.create<spirv::FuncOp>(
      "pick", b.getFunctionType({i32, i32, i32, pointer}, {}));
  b.create<spirv::EntryPointOp>(spirv::ExecutionModel::Kernel, kernel,
                                ArrayRef<Attribute>());

  Block *entry = kernel.addEntryBlock();
  Block *join = kernel.addBlock();
  Value chosen = join->addArgument(i32, b.getLoc());
  b.setInsertionPointToStart(entry);
  Value zero = spirv::ConstantOp::getZero(i32, b.getLoc(), b);
  Location test = NameLoc::get(b.getStringAttr("the test"),
                               FileLineColLoc::get(context, "pick.py", 7, 3));
  auto isSet = b.OpBuilder::create<spirv::INotEqualOp>(
      test, entry->getArgument(0), zero);
  if (isFaulty)
    isSet->setAttr("eviction", b.getUnitAttr());
  b.create<spirv::BranchConditionalOp>(isSet, join,
                                       ValueRange(entry->getArgument(1)), join,
                                       ValueRange(entry->getArgument(2)));

  b.setInsertionPointToStart(join);
  b.create<spirv::StoreOp>(entry->getArgument(3), chosen);
  b.create<spirv::ReturnOp>();
  return module;
}

int main(int argc, char **argv) {
  StringRef option = argc > 1 ? argv[1] : "";
  MLIRContext context;
  context.loadDialect<spirv::SPIRVDialect>();
  context.getDiagEngine().registerHandler([](Diagnostic &diagnostic) {
    llvm::errs() << diagnostic.getLocation() << ": " << diagnostic << '\n';
  });
  OwningOpRef<spirv::ModuleOp> module =
      buildKernel(&context, option == "--faulty");

  spirv::SerializationOptions options;
  options.emitDebugInfo = option == "--debug-info";
  SmallVector<uint32_t> binary;
  // This was spirv::serialize(*module, binary, options).
  if (failed(spvflow::bridge::serialize(*module, binary, options)))
    return 1;
  llvm::outs().write(reinterpret_cast<const char *>(binary.data()),
                     binary.size_in_bytes());
  return 0;
}
