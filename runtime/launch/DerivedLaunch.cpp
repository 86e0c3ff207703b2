//===- DerivedLaunch.cpp - Launches for a file that states none -----------===//

#include "runtime/launch/DerivedLaunch.h"
#include "runtime/launch/Signature.h"

#include "llvm/ADT/StringExtras.h"

using llvm::Expected;
using llvm::formatv;

namespace spvflow::runtime {
namespace {

constexpr unsigned kSeeds = 2;
constexpr uint64_t kMaxSteps = 2'000'000;
constexpr uint64_t kMaxQuickSteps = 100'000;
constexpr size_t kMaxEntryPoints = 16;
/// For a buffer whose type does not say how long it is.
constexpr uint64_t kOpenElements = 1024;
/// A type up to the size of the largest vector is taken for one element.
constexpr uint64_t kLargestElement = 128;
constexpr uint64_t kMaxBufferBytes = 4 << 20;

/// Which inputs get boundary values instead of small ones. Drivers may flush or
/// reassociate extreme floats, so those are for the interpreter alone.
enum class Boundary : uint8_t { None, Integers, All };

std::string spellInput(const Parameter &parameter, unsigned seed,
                       Boundary boundary) {
  const ElementInfo &info =
      infoOf(parameter.element.value_or(ElementType::I32));
  uint64_t count = llvm::divideCeil(parameter.bytes, info.bytes);
  if (parameter.kind != ParameterKind::Value &&
      parameter.bytes <= kLargestElement)
    count = std::max<uint64_t>(count, 1) * kOpenElements;
  count = std::min(count, kMaxBufferBytes / info.bytes);
  bool isScalar = parameter.kind == ParameterKind::Value && count == 1;
  // A buffer of mixed types may hold floats.
  bool isBoundary =
      boundary == Boundary::All || (boundary == Boundary::Integers &&
                                    parameter.element && !isFloat(info.type));
  return formatv(" --input {0}{1}={2}:{3}",
                 isScalar ? "" : std::to_string(count) + "x", info.name,
                 isBoundary ? "boundary" : "random", seed);
}

/// Values that are passed directly are often counts, so they stay small.
std::string spellInputs(const Signature &signature, unsigned seed,
                        Boundary boundary) {
  std::string options;
  seed *= 100;
  for (const Parameter &parameter : signature.parameters)
    options += spellInput(
        parameter, seed++,
        parameter.kind == ParameterKind::Value ? Boundary::None : boundary);
  if (signature.pushConstantBytes)
    options += spellInput(signature.pushConstants, seed, Boundary::None);
  return options;
}

/// Largest first, since a larger grid takes more paths.
std::vector<std::string> gridsFor(const Signature &signature, bool quick) {
  if (quick && signature.groupSize)
    return {"--groups 1"};
  if (quick)
    return {"--group-size 4", "--group-size 1"};
  if (signature.groupSize)
    return {"--groups 2", "--groups 1"};
  return {"--groups 2 --group-size 64", "--group-size 8,8", "--group-size 16",
          "--group-size 1"};
}

/// The first grid on which the inputs have a result that holds in any order.
Expected<std::string> findGrid(mlir::spirv::ModuleOp module,
                               const Signature &signature,
                               const std::string &rest, bool quick) {
  InterpreterOptions options{.maxSteps = quick ? kMaxQuickSteps : kMaxSteps};
  std::string problem;
  for (const std::string &grid : gridsFor(signature, quick)) {
    Expected<TestCase> testCase = parseTestCase(grid + rest);
    if (!testCase)
      return testCase.takeError();
    Outcome outcome = interpret(module, testCase->launch, options);
    if (outcome.status != Status::Computed)
      problem = outcome.message;
    else if (!quick && dependsOnOrder(module, *testCase, options, outcome))
      problem = kDependsOnOrder;
    else
      return grid + rest;
  }
  return llvm::createStringError(problem);
}

} // namespace

bool dependsOnOrder(mlir::spirv::ModuleOp module, const TestCase &testCase,
                    InterpreterOptions options, const Outcome &outcome) {
  options.reverseOrder = options.detectRaces = true;
  return findDifference(outcome, interpret(module, testCase.launch, options),
                        testCase.tolerance)
      .has_value();
}

Expected<std::vector<StoredLaunch>> deriveLaunches(mlir::spirv::ModuleOp module,
                                                   bool quick) {
  std::vector<std::string> names = entryNamesOf(module);
  if (names.empty())
    return makeError("the module has no Kernel or GLCompute entry point");
  std::vector<StoredLaunch> launches;
  std::string problem;
  for (const std::string &name :
       llvm::ArrayRef(names).take_front(kMaxEntryPoints)) {
    Expected<Signature> signature = signatureOf(module, {.entry = name});
    if (!signature) {
      problem = llvm::toString(signature.takeError());
      continue;
    }
    std::string entry = names.size() > 1 ? " --entry " + quoteWord(name) : "";
    for (unsigned seed = 1; seed <= (quick ? 1 : kSeeds); ++seed) {
      if (Expected<std::string> options = findGrid(
              module, *signature,
              entry + spellInputs(*signature, seed, Boundary::None), quick))
        launches.push_back({*options});
      else
        problem = llvm::toString(options.takeError());
    }
    // Boundary values often leave a buffer, which is no reason to complain.
    std::string inputs =
        spellInputs(*signature, 1, quick ? Boundary::All : Boundary::Integers);
    if (inputs != spellInputs(*signature, 1, Boundary::None))
      if (auto options = llvm::expectedToOptional(
              findGrid(module, *signature, entry + inputs, quick)))
        launches.push_back({*options});
  }
  if (launches.empty())
    return makeError("no launch is stored, and a seeded one fails: {0}",
                     problem);
  return launches;
}

} // namespace spvflow::runtime
