//===- BinaryTarget.cpp - Fuzzes all that reads a binary ------------------===//

#include "cfg/Dot.h"
#include "cfg/rules/Check.h"
#include "fuzz/parsers/Targets.h"
#include "spvflow/deserializer/Deserialize.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

using namespace spvflow;
using spvflow::fuzz::require;

/// A context costs more than most inputs do, but it never frees a type.
static mlir::MLIRContext *borrowContext() {
  constexpr unsigned kUses = 1000;
  static std::unique_ptr<mlir::MLIRContext> context;
  static unsigned uses = 0;
  if (uses++ % kUses == 0) {
    context = std::make_unique<mlir::MLIRContext>(
        mlir::MLIRContext::Threading::DISABLED);
    context->loadDialect<mlir::spirv::SPIRVDialect>();
  }
  return context.get();
}

int spvflowFuzzBinary(const uint8_t *data, size_t size) {
  std::optional<binary::Module> module = expectedToOptional(
      binary::Module::parseBytes(llvm::toStringRef({data, size})));
  if (!module)
    return 0;
  binary::Names names(*module);
  std::vector<cfg::DotMark> marks;
  for (const cfg::Violation &finding : cfg::check(*module, names))
    marks.push_back({finding.instruction, finding.edgeTarget, finding.message});
  cfg::writeDot(llvm::nulls(), *module, names, {marks});

  mlir::MLIRContext *context = borrowContext();
  bool hasError = false;
  mlir::ScopedDiagnosticHandler handler(context, [&](mlir::Diagnostic &said) {
    hasError |= said.getSeverity() == mlir::DiagnosticSeverity::Error;
  });
  auto read = deserialize(module->words(), context);
  require(hasError == !read, "a refusal and an error must come together");
  if (!read)
    return 0;
  require(mlir::succeeded(mlir::verify(*read)), "a module does not verify");
  read->print(llvm::nulls(), mlir::OpPrintingFlags().assumeVerified());
  return 0;
}
