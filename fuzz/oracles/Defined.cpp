//===- Defined.cpp - Whether a launch has one right result ----------------===//

#include "fuzz/oracles/Defined.h"

#include "runtime/launch/DerivedLaunch.h"
#include "spvflow/deserializer/Deserialize.h"
#include "support/FindingText.h"

using namespace llvm;
using spvflow::runtime::Outcome;
using spvflow::runtime::Status;

namespace spvflow::fuzz {

static runtime::InterpreterOptions strictOptions(uint32_t subgroupSize) {
  runtime::InterpreterOptions options{.maxSteps = kMaxSteps,
                                      .detectRaces = true};
  if (subgroupSize)
    options.subgroupSize = subgroupSize;
  return options;
}

Outcome interpretStrictly(mlir::spirv::ModuleOp module,
                          const runtime::Launch &launch,
                          uint32_t subgroupSize) {
  return runtime::interpret(module, launch, strictOptions(subgroupSize));
}

bool expectDefinedResult(mlir::spirv::ModuleOp module,
                         runtime::TestCase &testCase, uint32_t subgroupSize) {
  Outcome outcome = interpretStrictly(module, testCase.launch, subgroupSize);
  if (outcome.status != Status::Computed || !outcome.caveat.empty() ||
      dependsOnOrder(module, testCase, strictOptions(subgroupSize), outcome))
    return false;
  for (auto [index, value] : enumerate(outcome.values))
    if (!value.shape.empty())
      testCase.expected[index] = std::move(value);
  return true;
}

mlir::OwningOpRef<mlir::spirv::ModuleOp>
copyModule(const TestProgram &program, mlir::MLIRContext *context) {
  if (program.module)
    return program.module.get().clone();
  mlir::ScopedDiagnosticHandler silence(context, [](mlir::Diagnostic &) {});
  if (program.input.isMlir())
    return input::loadModule(program.input, context);
  auto binary = expectedToOptional(input::readBinary(program.input));
  return binary ? deserialize(binary->words(), context) : nullptr;
}

std::optional<Failure> findFault(const TestProgram &program,
                                 mlir::MLIRContext *context) {
  auto module = copyModule(program, context);
  for (const runtime::TestCase &testCase : program.testCases) {
    if (!module)
      break;
    Outcome outcome = interpretStrictly(*module, testCase.launch);
    if (outcome.status != Status::Fault)
      continue;
    std::string place = outcome.location.empty() ? "" : outcome.location + ": ";
    // A race may hide a fault, which a reduction must not add.
    bool hidesFault =
        outcome.rule == "data-race" &&
        runtime::interpret(*module, testCase.launch, {.maxSteps = kMaxSteps})
                .status != Status::Computed;
    return Failure{.cause =
                       causeOf("fault", outcome.rule.empty() ? outcome.message
                                                             : outcome.rule),
                   .message = printable(place + outcome.message) + "\n",
                   .errors = hidesFault ? 2U : 1U,
                   .launch = formatLaunch(testCase.launch),
                   // A binary's instructions move as it shrinks.
                   .place = program.module ? outcome.location : ""};
  }
  return std::nullopt;
}

} // namespace spvflow::fuzz
