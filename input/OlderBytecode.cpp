//===- OlderBytecode.cpp - Bytecode that an older MLIR wrote --------------===//
//
// The SPIR-V dialect has no versions of its bytecode, and MLIR has no hook for
// reading another layout. But each context has its own table of each op's
// BytecodeOpInterface, so the reader in that table is replaced for a while.
//
//===----------------------------------------------------------------------===//

#include "input/OlderBytecode.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "llvm/Config/llvm-config.h"

using namespace mlir;

namespace spvflow::input {
namespace {

struct OlderLayout {
  StringLiteral op;
  unsigned lastRelease;
  StringLiteral required;
  /// Follows the required property; empty if there is none.
  StringLiteral optional;
};

/// All differences between the readProperties functions of the ops that MLIR
/// 19, 20 and 21 share with 22, other than in a property's name.
constexpr OlderLayout kOlderLayouts[] = {
    {"spirv.FunctionCall", 20, "callee", ""},
    {"spirv.KHR.CooperativeMatrixLoad", 20, "matrix_layout", "memory_operand"},
    {"spirv.KHR.CooperativeMatrixStore", 20, "matrix_layout", "memory_operand"},
};

const OlderLayout *findLayout(OperationName name) {
  for (const OlderLayout &layout : kOlderLayouts)
    if (layout.op == name.getStringRef())
      return &layout;
  return nullptr;
}

LogicalResult readOlderLayout(DialectBytecodeReader &reader,
                              OperationState &state) {
  const OlderLayout &layout = *findLayout(state.name);
  Attribute required, optional;
  if (failed(reader.readAttribute(required)) ||
      (!layout.optional.empty() &&
       failed(reader.readOptionalAttribute(optional))))
    return failure();
  state.addAttribute(layout.required, required);
  if (optional)
    state.addAttribute(layout.optional, optional);
  return success();
}

LogicalResult skipProperties(DialectBytecodeReader &, OperationState &) {
  return success();
}

/// Host code is dropped unverified, so its properties matter only where they
/// name, configure or hold a SPIR-V module.
bool needsProperties(OperationName name) {
  return llvm::is_contained({"spirv", "builtin"}, name.getDialectNamespace()) ||
         llvm::is_contained({"gpu.module", "gpu.binary"}, name.getStringRef());
}

/// The header is a magic number, a one-byte version, and a producer such as
/// "MLIR19.1.7". Another producer is taken to use our release.
unsigned releaseOf(StringRef bytecode) {
  StringRef producer = bytecode.substr(5);
  unsigned release = 0;
  return producer.consume_front("MLIR") && !producer.consumeInteger(10, release)
             ? release
             : LLVM_VERSION_MAJOR;
}

} // namespace

OlderBytecodeScope::OlderBytecodeScope(StringRef bytecode,
                                       MLIRContext *context) {
  unsigned release = releaseOf(bytecode);
  if (release >= LLVM_VERSION_MAJOR)
    return;
  context->loadAllAvailableDialects();
  for (RegisteredOperationName name : context->getRegisteredOperations()) {
    Concept *table = name.getInterface<BytecodeOpInterface>();
    if (!table)
      continue;
    replaced.emplace_back(table, table->readProperties);
    const OlderLayout *layout = findLayout(name);
    if (layout && release <= layout->lastRelease)
      table->readProperties = readOlderLayout;
    else if (!needsProperties(name))
      table->readProperties = skipProperties;
  }
}

OlderBytecodeScope::~OlderBytecodeScope() {
  for (auto [table, reader] : replaced)
    table->readProperties = reader;
}

} // namespace spvflow::input
