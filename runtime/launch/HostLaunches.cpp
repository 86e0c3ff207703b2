//===- HostLaunches.cpp - The sizes that gpu.launch_func gives ------------===//
//
// A loaded module has been detached from its host code, so this reads the input
// again.
//
//===----------------------------------------------------------------------===//

#include "runtime/launch/HostLaunches.h"
#include "input/Parse.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using llvm::StringRef;
namespace gpu = mlir::gpu;

namespace spvflow::runtime {

/// The op has not been verified, so it may not be folded.
static std::optional<uint32_t> constantSizeOf(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  auto size = op && op->hasTrait<mlir::OpTrait::ConstantLike>()
                  ? op->getAttrOfType<mlir::IntegerAttr>("value")
                  : nullptr;
  if (!size || size.getValue().isNonPositive() || !size.getValue().isIntN(32))
    return std::nullopt;
  return size.getValue().getZExtValue();
}

static std::optional<Extent> constantExtentOf(gpu::KernelDim3 values) {
  auto x = constantSizeOf(values.x), y = constantSizeOf(values.y),
       z = constantSizeOf(values.z);
  return x && y && z ? std::optional(Extent{*x, *y, *z}) : std::nullopt;
}

std::vector<HostLaunch> findHostLaunches(const input::Input &input,
                                         StringRef moduleName) {
  if (!input.isMlir() || !StringRef(input.contents).contains("launch_func"))
    return {};
  std::unique_ptr<mlir::MLIRContext> context = input::createContext();
  mlir::ScopedDiagnosticHandler silence(context.get(),
                                        [](mlir::Diagnostic &) {});
  std::unique_ptr<mlir::Block> top =
      input::parseInput(input, context.get(), /*allModules=*/false);
  if (!top)
    return {};
  llvm::SmallVector<gpu::LaunchFuncOp> ops;
  unsigned modules = 0;
  top->walk([&](mlir::Operation *op) {
    modules += llvm::isa<mlir::spirv::ModuleOp, gpu::BinaryOp>(op);
    if (auto launch = llvm::dyn_cast<gpu::LaunchFuncOp>(op);
        launch && succeeded(op->getName().verifyInvariants(op)))
      ops.push_back(launch);
  });

  // MLIR's lowering gives the name of the gpu.module this prefix. A module that
  // was written by hand may have any name.
  moduleName.consume_front("__spv__");
  bool isOnlyChoice =
      modules <= 1 &&
      llvm::all_equal(llvm::map_range(
          ops, [](gpu::LaunchFuncOp op) { return op.getKernelModuleName(); }));
  std::vector<HostLaunch> launches;
  for (gpu::LaunchFuncOp op : ops)
    if (isOnlyChoice || op.getKernelModuleName() == moduleName)
      launches.push_back({op.getKernelName().str(),
                          constantExtentOf(op.getGridSizeOperandValues()),
                          constantExtentOf(op.getBlockSizeOperandValues())});
  return launches;
}

HostLaunch hostLaunchOf(const Signature &signature,
                        llvm::ArrayRef<HostLaunch> launches) {
  for (const HostLaunch &launch : launches)
    if (launch.entry == signature.entry)
      return {launch.entry, launch.groups,
              signature.groupSize ? std::nullopt : launch.groupSize};
  return {};
}

void applyHostLaunch(TestCase &testCase, const HostLaunch &host) {
  if (host.groups && !testCase.hasGroups)
    testCase.launch.groups = *host.groups;
  if (!testCase.launch.groupSize)
    testCase.launch.groupSize = host.groupSize;
}

} // namespace spvflow::runtime
