//===- Context.cpp - The dialects that input may use ----------------------===//
//
// Host code beside a spirv.module is parsed and then dropped. Its dialects are
// only registered here; MLIR loads one when the input first names it.
//
//===----------------------------------------------------------------------===//

#include "input/Input.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinDialect.h"

using namespace mlir;

namespace spvflow::input {

std::unique_ptr<MLIRContext> createContext() {
  DialectRegistry registry;
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  cf::ControlFlowDialect, func::FuncDialect, gpu::GPUDialect,
                  index::IndexDialect, math::MathDialect, memref::MemRefDialect,
                  scf::SCFDialect, tensor::TensorDialect, ub::UBDialect,
                  vector::VectorDialect>();
  // A gpu.binary may hold objects for targets of dialects that are not here,
  // and its parser takes only attributes that claim to be targets.
  registry.addExtension(+[](MLIRContext *, BuiltinDialect *builtin) {
    builtin->declarePromisedInterface<gpu::TargetAttrInterface, OpaqueAttr>();
  });
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  // The op of a diagnostic may be a whole module.
  context->printOpOnDiagnostic(false);
  context->loadDialect<spirv::SPIRVDialect>();
  return context;
}

} // namespace spvflow::input
