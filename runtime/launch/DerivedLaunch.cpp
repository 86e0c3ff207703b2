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
/// How often a launch is run with larger buffers.
constexpr unsigned kMaxAttempts = 32;
constexpr size_t kMaxEntryPoints = 16;
/// For a buffer whose type does not say how long it is.
constexpr uint64_t kOpenElements = 1024;
/// A type up to the size of the largest vector is taken for one element.
constexpr uint64_t kLargestElement = 128;
constexpr uint64_t kMaxBufferBytes = 4 << 20;

/// Which inputs get boundary values instead of small ones. Drivers may flush or
/// reassociate extreme floats, so those are for the interpreter alone.
enum class Boundary : uint8_t { None, Integers, All };

/// The inputs of a seeded launch. Their buffers grow as the kernel overruns
/// them.
class SeededInputs {
public:
  SeededInputs(const Signature &signature, unsigned seed, Boundary boundary) {
    seed *= 100;
    // Values that are passed directly are often counts, so they stay small.
    for (const Parameter &parameter : signature.parameters)
      add(parameter, seed++,
          parameter.kind == ParameterKind::Value ? Boundary::None : boundary);
    if (signature.pushConstantBytes)
      add(signature.pushConstants, seed, Boundary::None);
  }

  std::string spell() const {
    std::string options;
    for (const Input &input : inputs)
      options += formatv(" --input {0}{1}={2}",
                         input.isValue && input.count == 1
                             ? ""
                             : std::to_string(input.count) + "x",
                         infoOf(input.type).name, input.values);
    return options;
  }

  /// Returns false if the buffer cannot be as large as the kernel needs.
  bool grow(Overrun overrun) {
    if (overrun.input >= inputs.size() || inputs[overrun.input].isValue ||
        overrun.size > kMaxBufferBytes)
      return false;
    Input &input = inputs[overrun.input];
    input.count =
        std::min(4 * llvm::PowerOf2Ceil(overrun.size), kMaxBufferBytes) /
        infoOf(input.type).bytes;
    return true;
  }

  /// Makes each integer scalar a size that is not zero and that aligns rows.
  void useRoundSizes() {
    for (Input &input : inputs)
      if (input.isValue && input.count == 1 && !isFloat(input.type))
        input.values = "64";
  }

private:
  struct Input {
    ElementType type;
    uint64_t count;
    bool isValue;
    std::string values;
  };

  void add(const Parameter &parameter, unsigned seed, Boundary boundary) {
    const ElementInfo &info =
        infoOf(parameter.element.value_or(ElementType::I32));
    bool isValue = parameter.kind == ParameterKind::Value;
    uint64_t count = llvm::divideCeil(parameter.bytes, info.bytes);
    if (!isValue && parameter.bytes <= kLargestElement)
      count = std::max<uint64_t>(count, 1) * kOpenElements;
    // A buffer of mixed types may hold floats.
    bool isBoundary =
        boundary == Boundary::All || (boundary == Boundary::Integers &&
                                      parameter.element && !isFloat(info.type));
    inputs.push_back(
        {info.type, std::min(count, kMaxBufferBytes / info.bytes), isValue,
         formatv("{0}:{1}", isBoundary ? "boundary" : "random", seed)});
  }

  std::vector<Input> inputs;
};

/// Largest first, since a larger grid takes more paths.
std::vector<std::string> gridsFor(const Signature &signature, bool quick) {
  if (signature.groupSize)
    return quick ? std::vector<std::string>{"--groups 1"}
                 : std::vector<std::string>{"--groups 2", "--groups 1"};
  // A kernel with a greatest size, as Triton writes them, may assume that size.
  if (signature.maxGroupSize) {
    std::string size = "--group-size " + formatExtent(*signature.maxGroupSize);
    return quick ? std::vector{size} : std::vector{"--groups 2 " + size, size};
  }
  std::vector<std::string> grids = {"--groups 2 --group-size 64",
                                    "--group-size 8,8", "--group-size 16",
                                    "--group-size 1"};
  if (quick)
    grids = {"--group-size 4", "--group-size 1"};
  if (signature.subgroupSize)
    grids.insert(grids.begin() + !quick,
                 formatv("--group-size {0}", signature.subgroupSize));
  return grids;
}

/// The host's grid, and then just one of its groups.
std::vector<std::string> gridsFor(const HostLaunch &host) {
  std::string size =
      host.groupSize ? " --group-size " + formatExtent(*host.groupSize) : "";
  std::vector<std::string> grids;
  if (host.groups && volumeOf(*host.groups) > 1)
    grids.push_back("--groups " + formatExtent(*host.groups) + size);
  if (host.groups || host.groupSize)
    grids.push_back("--groups 1" + size);
  return grids;
}

/// The launches of one entry point.
class LaunchSearch {
public:
  LaunchSearch(mlir::spirv::ModuleOp module, const Signature &signature,
               const HostLaunch &host, std::string entry, bool quick)
      : module(module), entry(std::move(entry)), hostGrids(gridsFor(host)),
        grids(hostGrids), quick(quick) {
    llvm::append_range(grids, gridsFor(signature, quick));
    // A kernel that needs its greatest group size gets a budget in proportion.
    uint64_t invocations =
        volumeOf(signature.maxGroupSize.value_or(Extent{1, 1, 1}));
    options.maxSteps = std::max(
        quick ? kMaxQuickSteps : kMaxSteps,
        std::min<uint64_t>(invocations, kMaxGroupInvocations) * kMaxQuickSteps);
  }

  std::optional<std::string> findGrid(const SeededInputs &inputs,
                                      bool mayGrow) {
    return findAmong(grids, inputs, mayGrow);
  }

  /// Adapts the inputs to the kernel if they fail as they are.
  std::optional<std::string> findFitting(SeededInputs inputs) {
    if (auto launch = findAmong(hostGrids, inputs, /*mayGrow=*/true))
      return launch;
    if (auto launch = findGrid(inputs, /*mayGrow=*/false))
      return launch;
    if (hasOverrun)
      if (auto launch = findGrid(inputs, /*mayGrow=*/true))
        return launch;
    std::string before = inputs.spell();
    inputs.useRoundSizes();
    return inputs.spell() == before ? std::nullopt
                                    : findGrid(inputs, /*mayGrow=*/true);
  }

  /// Why the last launch has failed.
  std::string problem;

private:
  /// The first grid on which the inputs have a result that holds in any order.
  std::optional<std::string> findAmong(llvm::ArrayRef<std::string> candidates,
                                       SeededInputs inputs, bool mayGrow) {
    for (const std::string &grid : candidates)
      if (runs(grid + entry, inputs, mayGrow))
        return grid + entry + inputs.spell();
    return std::nullopt;
  }

  bool runs(const std::string &grid, SeededInputs &inputs, bool mayGrow) {
    for (unsigned attempt = 0; attempt < kMaxAttempts; ++attempt) {
      Expected<TestCase> testCase = parseTestCase(grid + inputs.spell());
      if (!testCase) {
        problem = llvm::toString(testCase.takeError());
        return false;
      }
      Outcome outcome = interpret(module, testCase->launch, options);
      if (outcome.status == Status::Computed) {
        problem = kDependsOnOrder;
        return quick || !dependsOnOrder(module, *testCase, options, outcome);
      }
      problem = outcome.message;
      hasOverrun |= outcome.overrun.has_value();
      if (!mayGrow || !outcome.overrun || !inputs.grow(*outcome.overrun))
        break;
    }
    return false;
  }

  mlir::spirv::ModuleOp module;
  /// The option that names the entry point, if one is needed.
  std::string entry;
  std::vector<std::string> hostGrids;
  /// Those of the host come first.
  std::vector<std::string> grids;
  bool quick;
  InterpreterOptions options;
  bool hasOverrun = false;
};

} // namespace

bool dependsOnOrder(mlir::spirv::ModuleOp module, const TestCase &testCase,
                    InterpreterOptions options, const Outcome &outcome) {
  options.reverseOrder = options.detectRaces = true;
  return findDifference(outcome, interpret(module, testCase.launch, options),
                        testCase.tolerance)
      .has_value();
}

Expected<std::vector<StoredLaunch>>
deriveLaunches(mlir::spirv::ModuleOp module, bool quick,
               llvm::ArrayRef<HostLaunch> hostLaunches) {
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
    LaunchSearch search(
        module, *signature, hostLaunchOf(*signature, hostLaunches),
        names.size() > 1 ? " --entry " + quoteWord(name) : "", quick);
    for (unsigned seed = 1; seed <= (quick ? 1 : kSeeds); ++seed) {
      if (auto options = search.findFitting({*signature, seed, Boundary::None}))
        launches.push_back({*options});
      else
        problem = search.problem;
    }
    // Boundary values often leave a buffer, which is no reason to complain.
    SeededInputs inputs(*signature, 1,
                        quick ? Boundary::All : Boundary::Integers);
    if (inputs.spell() != SeededInputs(*signature, 1, Boundary::None).spell())
      if (auto options = search.findGrid(inputs, /*mayGrow=*/false))
        launches.push_back({*options});
  }
  if (launches.empty())
    return makeError(
        "the file has no launch comment, and a generated launch fails: {0}",
        problem);
  return launches;
}

} // namespace spvflow::runtime
