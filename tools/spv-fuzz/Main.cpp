//===- Main.cpp - spv-fuzz ------------------------------------------------===//

#include "fuzz/campaigns/Campaign.h"
#include "fuzz/campaigns/ReduceFile.h"
#include "runtime/drivers/Drivers.h"
#include "tools/spv-fuzz/Console.h"
#include "tools/support/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

#include <csignal>

using namespace llvm;
using namespace spvflow;
using namespace spvflow::fuzz;
using namespace spvflow::tools;
using fuzz::Flavour;

namespace {

const cl::cat kOurs(category());

cl::opt<uint64_t> seed("seed", kOurs, cl::value_desc("S"),
                       cl::desc("The random seed (default: 0)"));
cl::opt<uint64_t>
    programCount("count", kOurs, cl::value_desc("N"), cl::init(10'000),
                 cl::desc("Test N random programs (default: 10000)"));
cl::opt<std::string> timeLimit(
    "time", kOurs, cl::value_desc("T"),
    cl::desc("Test random programs for a time such as 90, 90s, 15m or 2h"));
cl::opt<unsigned> blocks(
    "exhaustive", kOurs, cl::value_desc("BLOCKS"),
    cl::desc("Test every control-flow graph with up to this many blocks"));
cl::opt<unsigned> successors(
    "successors", kOurs, cl::value_desc("N"),
    cl::desc("With --exhaustive, the most successors that a block may have "
             "(default: 3 in graphs of up to 4 blocks, and 2 in larger ones)"));
cl::opt<std::string> reduced("reduce", kOurs, cl::value_desc("FILE"),
                             cl::desc("Reduce a module that fails"));
cl::opt<std::string> against("against", kOurs, cl::value_desc("AFTER"),
                             cl::desc("With --reduce, reduce FILE and AFTER as "
                                      "long as their results differ"));
cl::opt<std::string> testCommand(
    "test", kOurs, cl::value_desc("'COMMAND {in}'"),
    cl::desc(
        "With --reduce, reduce FILE as long as this command exits with 0"));
cl::opt<std::string>
    folder("out", kOurs, cl::value_desc("DIR"), cl::init("spv-fuzz-findings"),
           cl::desc("The folder for reproducers (default: spv-fuzz-findings)"));
cl::opt<std::string>
    deviceName("device", kOurs, cl::value_desc("DEVICE"),
               cl::desc("Also run on level-zero, opencl or vulkan"));
cl::opt<std::string> serializerCommand("serializer", kOurs,
                                       cl::value_desc("'COMMAND {in} {out}'"),
                                       cl::desc("Test this serializer"));
cl::opt<std::string>
    optimizerCommand("optimizer", kOurs, cl::value_desc("'COMMAND {in} {out}'"),
                     cl::desc("Test this optimizer of binaries"));
cl::opt<std::string>
    mlirOptimizerCommand("mlir-optimizer", kOurs,
                         cl::value_desc("'COMMAND {in} {out}'"),
                         cl::desc("Test this optimizer of MLIR text"));
cl::opt<bool> checksCanonicalizer(
    "check-canonicalizer", kOurs,
    cl::desc("Test spvflow-canonicalize, with and without block merging"));
cl::opt<Programs>
    programs("programs", kOurs,
             cl::desc("The kind of programs (default: both for an optimizer, "
                      "and otherwise control-flow)"),
             cl::values(clEnumValN(Programs::ControlFlow, "control-flow",
                                   "Branches and phis"),
                        clEnumValN(Programs::Computing, "computing",
                                   "Arithmetic, memory and counted loops"),
                        clEnumValN(Programs::Both, "both", "A mixture")));
cl::opt<Flavour> flavour(
    "flavour", kOurs, cl::desc("Generate only kernels or only shaders"),
    cl::values(clEnumValN(Flavour::Kernel, "kernel", "OpenCL kernels"),
               clEnumValN(Flavour::Shader, "shader", "Vulkan shaders")));
cl::opt<bool>
    hasBallots("ballots", kOurs,
               cl::desc("Also test which invocations run a block together"));
cl::opt<bool> asWritten(
    "no-canonicalize", kOurs,
    cl::desc("Do not also test each program after MLIR's canonicalizer"));
cl::opt<bool> allChecks(
    "all-checks", kOurs,
    cl::desc("Apply all checks to every program, instead of to one in eight"));
cl::opt<std::string>
    shard("shard", kOurs, cl::value_desc("I/N"), cl::init("1/1"),
          cl::desc("Test only every Nth program, starting with the Ith"));
cl::opt<unsigned> jobs(
    "j", kOurs, cl::value_desc("N"), cl::Prefix,
    cl::desc("The number of worker processes (default: one for each core)"));

volatile std::sig_atomic_t interrupted = 0;

/// The first interrupt asks to stop, and a second one insists.
void catchInterrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = 1; };
  action.sa_flags = SA_RESETHAND;
  for (int number : {SIGHUP, SIGINT, SIGTERM})
    if (std::signal(number, SIG_IGN) != SIG_IGN || number == SIGINT)
      sigaction(number, &action, nullptr);
}

Expected<std::chrono::duration<double>> parseTime(StringRef text) {
  constexpr double kYear = 365 * 24 * 3600.0;
  StringRef number = text;
  double unit = number.consume_back("h")   ? 3600
                : number.consume_back("m") ? 60
                                           : (number.consume_back("s"), 1);
  double amount = 0;
  if (!to_float(number, amount) || !(amount > 0) || amount * unit > kYear)
    return createStringError(
        "--time takes a duration such as 90, 90s, 15m or 2h, not '" + text +
        "'");
  return std::chrono::duration<double>(amount * unit);
}

Error checkOptions() {
  if (programCount.getNumOccurrences() + timeLimit.getNumOccurrences() +
          blocks.getNumOccurrences() + reduced.getNumOccurrences() >
      1)
    return createStringError(
        "give only one of --count, --time, --exhaustive and --reduce");
  if (programCount == 0 || (blocks.getNumOccurrences() && blocks == 0))
    return createStringError("--count and --exhaustive must be at least 1");
  if (successors.getNumOccurrences() && !blocks)
    return createStringError("--successors needs --exhaustive");
  if (blocks && programs != Programs::ControlFlow)
    return createStringError("--exhaustive makes only control-flow programs");
  int reductions =
      against.getNumOccurrences() + testCommand.getNumOccurrences();
  if (reductions && !reduced.getNumOccurrences())
    return createStringError("--against and --test need --reduce");
  if (testCommand.getNumOccurrences() && testCommand.empty())
    return createStringError("--test needs a command, as in 'COMMAND {in}'");
  bool judgesTranslators =
      serializerCommand.getNumOccurrences() || !deviceName.empty();
  if (reductions + judgesTranslators + optimizerCommand.getNumOccurrences() +
          mlirOptimizerCommand.getNumOccurrences() + checksCanonicalizer >
      1)
    return createStringError(
        "--optimizer, --mlir-optimizer, --check-canonicalizer, --against and "
        "--test each choose what is tested, so they cannot be combined with "
        "each other, with --serializer or with --device");
  // Better now than at the first finding, hours later.
  if (folder.getNumOccurrences()) {
    std::error_code failure = sys::fs::create_directories(folder);
    if (!failure)
      failure = sys::fs::access(folder + "/.", sys::fs::AccessMode::Write);
    if (failure)
      return createStringError("cannot write to '" + folder +
                               "': " + failure.message());
  }
  return runtime::checkDeviceName(deviceName.empty() ? "interpreter"
                                                     : deviceName.getValue());
}

std::string quoted(StringRef word) {
  SmallVector<StringRef> parts;
  word.split(parts, '\'');
  return "'" + join(parts, "'\\''") + "'";
}

Error chooseOptimizer(InvestigationOptions &options) {
  bool takesBinary = optimizerCommand.getNumOccurrences();
  const auto &command = takesBinary ? optimizerCommand : mlirOptimizerCommand;
  if (checksCanonicalizer)
    options.optimizer.emplace();
  if (!command.getNumOccurrences())
    return Error::success();
  options.replayOptions =
      formatv(" --{0} {1}", command.ArgStr, quoted(command));
  Optimizer &optimizer = options.optimizer.emplace();
  optimizer.takesBinary = takesBinary;
  return validate::ExternalCommand::create(
             command,
             takesBinary ? validate::kOptimizer : validate::kMlirOptimizer)
      .moveInto(optimizer.command);
}

Error chooseOracles(InvestigationOptions &options) {
  options.folder = folder;
  if (Error error = chooseOptimizer(options))
    return error;
  options.oracles.canonicalize = !asWritten;
  options.oracles.allChecks = allChecks;
  if (!deviceName.empty() && deviceName != "interpreter") {
    options.oracles.device = deviceName;
    options.replayOptions += " --run " + quoted(deviceName);
  }
  if (!serializerCommand.getNumOccurrences())
    return Error::success();
  options.replayOptions += " --serializer " + quoted(serializerCommand);
  return validate::ExternalCommand::create(serializerCommand)
      .moveInto(options.oracles.serializer);
}

Expected<Space> chooseSpace(const InvestigationOptions &investigation) {
  const fuzz::OracleOptions &oracles = investigation.oracles;
  const std::optional<Optimizer> &optimizer = investigation.optimizer;
  SpaceOptions options{.seed = seed,
                       .blocks = blocks,
                       .mlirOnly = oracles.serializer ||
                                   (optimizer && !optimizer->takesBinary),
                       .hasBallots = hasBallots,
                       .prefersMaximalReconvergence = !oracles.device.empty()};
  options.programs =
      optimizer && !programs.getNumOccurrences() ? Programs::Both : programs;
  options.integersOnly = !oracles.device.empty();
  if (!timeLimit.getNumOccurrences())
    options.count = programCount;
  if (successors.getNumOccurrences())
    options.successors = successors;
  if (!oracles.device.empty()) {
    bool isVulkan = StringRef(oracles.device).starts_with("vulkan");
    options.generator.flavour = isVulkan ? Flavour::Shader : Flavour::Kernel;
    // lavapipe's idle lanes spoil loops, and Intel's drivers take nothing
    // newer.
    if (isVulkan)
      options.invocations = 8;
    else
      options.generator.maxMinorVersion = 4;
  }
  if (flavour.getNumOccurrences()) {
    if (options.generator.flavour.value_or(flavour) != flavour)
      return createStringError("that device does not run that --flavour");
    options.generator.flavour = flavour;
  }
  if (Error error = Shard::parse(shard).moveInto(options.shard))
    return error;
  return Space::create(options);
}

ExitStatus complain(Error error, ExitStatus status = kBadCall,
                    StringRef where = {}) {
  printError(where, std::move(error));
  return status;
}

ExitStatus statusOf(const FuzzConsole &console, bool isIncomplete) {
  auto findings = make_second_range(console.report().findings);
  if (console.failedToSave())
    return kBadCall;
  if (!all_of(findings, [](const auto &each) { return each.isUnknown; }))
    return kFinding;
  return isIncomplete || !findings.empty() ? kNoVerdict : kSuccess;
}

ExitStatus reduce(const InvestigationOptions &investigation) {
  Expected<input::Input> input = input::readInput(reduced);
  if (!input)
    return complain(input.takeError(), kBadCall, reduced);
  std::optional<input::Input> after;
  if (against.getNumOccurrences())
    if (Error error = input::readInput(against).moveInto(after))
      return complain(std::move(error), kBadCall, against);
  ReductionOptions options{investigation, testCommand,
                           [] { return interrupted; }};
  Expected<FuzzReport> report = after ? reduceFiles(*input, *after, options)
                                      : reduceFile(*input, options);
  if (!report)
    return complain(report.takeError(), kBadCall, reduced);
  if (!report->deviceExcuse.empty())
    return complain(
        createStringError("nothing ran on the device: " + report->deviceExcuse),
        kNoVerdict, reduced);
  FuzzConsole console(folder, std::nullopt);
  console.add(*report);
  if (report->findings.empty())
    outs() << input->name << ": "
           << (after                 ? "no launch shows a difference"
               : testCommand.empty() ? "no check fails"
                                     : "the test does not exit with 0")
           << ", so nothing is reduced\n";
  return statusOf(console, /*isIncomplete=*/false);
}

ExitStatus run() {
  CampaignOptions options{
      .processes = jobs ? jobs : hardware_concurrency().compute_thread_count(),
      .isInterrupted = [] { return interrupted; }};
  const fuzz::OracleOptions &oracles = options.investigation.oracles;
  if (Error error = checkOptions())
    return complain(std::move(error));
  if (Error error = chooseOracles(options.investigation))
    return complain(std::move(error));
  Expected<Space> space = chooseSpace(options.investigation);
  if (!space)
    return complain(space.takeError());
  std::string device;
  if (!oracles.device.empty()) {
    auto opened = fuzz::openDevice(oracles.device);
    if (!opened)
      return complain(opened.takeError(), kNoVerdict);
    device = (*opened)->description();
  }
  if (timeLimit.getNumOccurrences()) {
    auto span = parseTime(timeLimit);
    if (!span)
      return complain(span.takeError());
    options.deadline = std::chrono::steady_clock::now() +
                       std::chrono::ceil<std::chrono::milliseconds>(*span);
  }

  catchInterrupts();
  if (reduced.getNumOccurrences())
    return reduce(options.investigation);
  FuzzConsole console(folder, space->size());
  if (Error error = runCampaign(
          *space, options, [&](const FuzzReport &part) { console.add(part); }))
    return complain(std::move(error));
  bool hasOptimizer = options.investigation.optimizer.has_value();
  console.printSummary(device, hasOptimizer, interrupted);
  const Tally &tally = console.report().tally;
  bool wasIdle = hasOptimizer ? !tally.proved && !tally.agreed
                              : !device.empty() && !tally.ranOnDevice;
  return statusOf(console, interrupted || wasIdle);
}

} // namespace

int main(int argc, char **argv) {
  return runTool(
      argc, argv,
      {.overview = "Searches for bugs in SPIR-V translators, optimizers and "
                   "drivers, and reduces the programs that show them.\n"
                   "Exit status: 0 no findings; 1 a program fails; 2 a wrong "
                   "command line or unreadable input; 3 no verdict.",
       .examples =
           "  spv-fuzz --time 1m\n"
           "  spv-fuzz --exhaustive 4 --shard 1/8\n"
           "  spv-fuzz --count 500 --device vulkan\n"
           "  spv-fuzz --time 1m --serializer 'mlir-translate-22 "
           "--no-implicit-module --serialize-spirv {in} -o {out}'\n"
           "  spv-fuzz --time 1m --optimizer 'spirv-opt -O {in} -o {out}'\n"
           "  spv-fuzz --reduce kernel.mlir --out reduced\n"
           "  spv-fuzz --reduce before.spv --against after.spv\n"},
      run);
}
