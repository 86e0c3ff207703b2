//===- Main.cpp - spv-run: runs a kernel and prints its buffers -----------===//

#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Npy.h"
#include "runtime/launch/TestCase.h"
#include "runtime/launch/Torch.h"
#include "runtime/launch/Triton.h"
#include "tools/spv-run/Report.h"
#include "tools/spv-run/Subject.h"

#include "llvm/Support/Path.h"

#include <deque>

using namespace spvflow;
using namespace spvflow::runtime;
using namespace spvflow::tools;
using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace cl = llvm::cl;

namespace {

template <typename Option>
struct Flag : Option {
  template <typename... More>
  Flag(StringRef name, StringRef value, StringRef help, const More &...more)
      : Option(name, cl::value_desc(value), cl::desc(help), cl::cat(category()),
               more...) {}
};
using Text = Flag<cl::opt<std::string>>;
using Texts = Flag<cl::list<std::string>>;
using Switch = Flag<cl::opt<bool>>;

cl::opt<std::string> path(cl::Positional, cl::desc("FILE"),
                          cl::cat(category()));
Text deviceName("device", "name",
                "Run on interpreter (default), level-zero, opencl or vulkan; "
                "--list-devices shows the full names",
                cl::init(kInterpreter.str()));
Switch listAll("list-devices", "", "List this machine's devices");
Text moduleChoice("module", "name|N",
                  "Run this module of an input with several");
Text launchesPath("launches", "file",
                  "Run the launches in the comments of this other file");
Text tritonPath("triton", "path",
                "Instead of FILE, run a folder that Triton has dumped, or a "
                "kernel's .json in its cache");
Texts outputs("output", "N:@file",
              "After the run, save input N as a .npy or .pt file");
Switch quiet("quiet", "", "Do not print the buffers");
enum class Format : uint8_t { Text, Json };
Flag<cl::opt<Format>> format(
    "format", "format", "The format of standard output",
    cl::values(clEnumValN(Format::Text, "text", "The buffers (default)"),
               clEnumValN(Format::Json, "json", "Buffers and findings")));
Switch skipValidation("skip-validation", "",
                      "Run a binary even if spirv-val rejects it");
Switch showDriverOutput("show-driver-output", "",
                        "Show what drivers and validation layers print");
Text buildFlags("build-flags", "flags",
                "Options for the compiler of a Level Zero or OpenCL driver");
Flag<cl::opt<unsigned>> timeout(
    "timeout", "seconds",
    "The time limit for a driver to build and run a launch (default: 30)",
    cl::init(DeviceOptions().timeLimit.count() / 1000));
Flag<cl::opt<unsigned>> maxLaunchSize(
    "max-launch-size", "MiB",
    "The limit on the total size of a launch's inputs (default: 256)",
    cl::init(kMaxLaunchBytes >> 20));

// The interpreter's options.
Flag<cl::opt<uint64_t>>
    maxSteps("max-steps", "N",
             "The interpreter's step budget for the whole launch (default: 100 "
             "million for each workgroup)");
Flag<cl::opt<unsigned>>
    threads("j", "N", "The interpreter's threads (default: one for each core)",
            cl::Prefix);
Switch detectRaces("detect-races", "",
                   "Make the interpreter report data races");
Text trace("trace", "X,Y,Z",
           "Print each op that the invocation with this global id executes "
           "(default: 0,0,0)",
           cl::ValueOptional);

/// The options that a launch comment takes too.
Texts launchOptions[] = {
    {"input", "value",
     "A buffer (4xi32, 3xi32=1,10,20, @a.npy, @a.pt), a scalar (i32=7) or "
     "null, in "
     "parameter or binding order"},
    {"entry", "name", "The entry point"},
    {"groups", "X,Y,Z", "The number of workgroups"},
    {"group-size", "X,Y,Z", "The size of a workgroup"},
    {"subgroup-size", "N", "The interpreter's subgroup size (default: 32)"},
    {"spec", "ID:value", "Set a specialization constant, as in 3:i32=7"},
    {"expect", "N:value",
     "After the run, input N (counted from 0) must start with these elements"},
    {"atol", "number", "Absolute tolerance for floats"},
    {"rtol", "number", "Relative tolerance for floats"},
};
const Texts &inputs = launchOptions[0];
const Texts &subgroupSizes = launchOptions[4];

ExitStatus refuse(StringRef where, Error error) {
  printError(where, std::move(error));
  return kBadCall;
}

ExitStatus printDevices(const DeviceOptions &options) {
  auto row = [](StringRef name, const llvm::Twine &text) {
    llvm::outs() << llvm::left_justify(name, 24) << ' ' << text << '\n';
  };
  row(kInterpreter, "built in");
  for (StringRef api : driverApis()) {
    Expected<std::vector<DriverDevice>> devices = listDevices(api, options);
    if (!devices) {
      row(api, "none: " + llvm::toString(devices.takeError()));
      continue;
    }
    for (const DriverDevice &device : *devices)
      row(device.name, describeDevice(device.info));
  }
  return kSuccess;
}

ExitStatus exitStatusOf(Status status) {
  switch (status) {
  case Status::Computed:
    return kSuccess;
  case Status::BadLaunch:
    return kBadCall;
  case Status::Accepted:
  case Status::Unsupported:
    return kNoVerdict;
  default:
    return kFinding;
  }
}

/// The stored launches, unless the command line has inputs.
Expected<std::vector<StoredLaunch>> launchesOf(const input::Input &input) {
  Expected<std::vector<StoredLaunch>> launches =
      !launchesPath.empty() ? readLaunchFile(launchesPath)
      : inputs.empty()      ? findLaunches(input)
                            : std::vector<StoredLaunch>();
  if (launches && launches->empty())
    launches->emplace_back();
  if (launches && launches->size() > 1 && !outputs.empty())
    return makeError("--output needs a single launch, but the file has {0}",
                     launches->size());
  return launches;
}

uint64_t maxLaunchBytes() { return uint64_t{maxLaunchSize} << 20; }

/// The stored launch or Triton's, amended by the command line.
Expected<TestCase> makeTestCase(const StoredLaunch &stored, StringRef file,
                                const TritonKernel *triton, Subject &subject) {
  Expected<TestCase> testCase = parseTestCase(
      stored.options, llvm::sys::path::parent_path(file), maxLaunchBytes());
  if (!testCase)
    return testCase;
  Launch &launch = testCase->launch;
  if (triton)
    launch = triton->launch;
  if (triton && !inputs.empty())
    launch.inputs.clear();
  for (const Texts &option : launchOptions)
    for (const std::string &value : option)
      if (Error error = applyOption(*testCase, option.ArgStr, value))
        return error;
  subject.applyHostLaunch(*testCase);
  if (auto signature = triton ? subject.signatureFor(launch) : std::nullopt)
    if (Error error =
            appendTritonInputs(*triton, *signature, launch, maxLaunchBytes()))
      return error;
  if (Error error = checkExpectations(*testCase))
    return error;
  return testCase;
}

/// Paths, by input.
using Outputs = std::vector<std::pair<size_t, StringRef>>;

Expected<Outputs> parseOutputs(const Launch &launch) {
  Outputs all;
  for (StringRef output : outputs) {
    auto parts = llvm::expectedToOptional(splitIndex(output));
    if (!parts || !parts->second.consume_front("@") || parts->second.empty())
      return makeError("--output {0}: expected N:@FILE", output);
    if (parts->first >= launch.inputs.size())
      return makeError("--output {0}: there is no input {1}", output,
                       parts->first);
    if (format == Format::Json && isStandardOutput(parts->second))
      return makeError("--output {0}: the JSON goes to standard output",
                       output);
    all.push_back(*parts);
  }
  return all;
}

ExitStatus writeOutputs(const Outcome &outcome, const Outputs &files) {
  for (auto [index, file] : files) {
    const Data &value = outcome.values[index];
    Expected<std::string> bytes =
        file.ends_with(".pt") ? encodeTorch(value) : encodeNpy(value);
    if (Error error = bytes ? writeOutput(file, *bytes) : bytes.takeError())
      return refuse(file, std::move(error));
  }
  return kSuccess;
}

ExitStatus runLaunch(Subject &subject, const StoredLaunch &stored,
                     StringRef file, const TritonKernel *triton,
                     LaunchReport &report) {
  std::string where = file.str();
  if (stored.line)
    where += ":" + std::to_string(stored.line);
  Expected<TestCase> testCase = makeTestCase(stored, file, triton, subject);
  if (!testCase)
    return refuse(stored.line ? where : "", testCase.takeError());
  Expected<Outputs> files = parseOutputs(testCase->launch);
  if (!files)
    return refuse({}, files.takeError());

  LaunchResult result{stored, where, subject.run(testCase->launch),
                      !testCase->expected.empty()};
  Outcome &outcome = result.outcome;
  for (std::string &warning : subject.findWarnings(testCase->launch))
    outcome.warnings.push_back({"input-type", std::move(warning)});
  ExitStatus status = exitStatusOf(outcome.status);
  if (status == kSuccess)
    result.mismatch = subject.findUnmet(*testCase, outcome);
  report.add(result);
  if (status == kSuccess)
    status = writeOutputs(outcome, *files);
  return status == kSuccess && result.mismatch ? kFinding : status;
}

ExitStatus runFile(StringRef file, DeviceOptions options,
                   const TritonKernel *triton = nullptr) {
  Expected<input::Input> input = input::readInput(file);
  if (!input)
    return refuse(file, input.takeError());
  StringRef launchesName =
      launchesPath.empty() ? input->name : launchesPath.getValue();
  Expected<std::vector<StoredLaunch>> launches = launchesOf(*input);
  if (!launches)
    return refuse(launchesName, launches.takeError());

  std::unique_ptr<LaunchReport> report =
      format == Format::Json ? makeJsonReport(input->name, !quiet)
                             : makeTextReport(!quiet);
  options.interpreter.observer = report.get();
  Subject subject;
  ExitStatus status =
      subject.prepare(*input, moduleChoice, deviceName, options);
  if (status != kSuccess)
    return status;
  for (const StoredLaunch &launch : *launches) {
    ExitStatus next = runLaunch(subject, launch, launchesName, triton, *report);
    if (next == kBadCall)
      return next;
    if (status != kFinding && next != kSuccess)
      status = next;
  }
  if (Error error = subject.close()) {
    printError(file,
               "while shutting down, " + llvm::toString(std::move(error)));
    return kFinding;
  }
  return status;
}

ExitStatus runTriton(DeviceOptions options) {
  if (!path.empty() || !launchesPath.empty())
    return refuse({},
                  makeError("--triton takes the place of FILE and --launches"));
  Expected<TritonKernel> kernel =
      readTritonKernel(tritonPath, maxLaunchBytes());
  if (!kernel)
    return refuse(tritonPath, kernel.takeError());
  // spirv-val rejects the debug information that Triton writes.
  options.validate = false;
  if (options.buildFlags.empty() && takesBuildFlags(deviceName))
    options.buildFlags = kernel->buildFlags;
  return runFile(kernel->binaryPath, options, &*kernel);
}

Expected<Extent> parseTracedId() {
  Extent id = {};
  llvm::SmallVector<StringRef> words;
  if (!trace.empty())
    StringRef(trace).split(words, ',');
  bool isValid = words.size() <= id.size();
  for (auto [word, coordinate] : llvm::zip(words, id))
    isValid &= !word.trim().getAsInteger(10, coordinate);
  if (!isValid)
    return makeError("--trace={0}: expected a global id, X,Y,Z",
                     trace.getValue());
  return id;
}

ExitStatus run() {
  DeviceOptions options{.interpreter = {.maxSteps = maxSteps,
                                        .detectRaces = detectRaces,
                                        .threads = threads},
                        .timeLimit = std::chrono::seconds(timeout),
                        .validate = !skipValidation,
                        .showDriverOutput = showDriverOutput,
                        .buildFlags = buildFlags};
  if (timeout == 0)
    return refuse({}, makeError("--timeout must be at least 1"));
  if (listAll)
    return printDevices(options);
  if (path.empty() && tritonPath.empty())
    return refuse({}, makeError("no input file; see --help"));
  if (Error error = checkDeviceName(deviceName))
    return refuse({}, std::move(error));
  if ((detectRaces || !subgroupSizes.empty()) && deviceName != kInterpreter)
    return refuse(
        {}, makeError(
                "--detect-races and --subgroup-size are for the interpreter"));
  if (trace.getNumOccurrences()) {
    if (deviceName != kInterpreter)
      return refuse({}, makeError("--trace is for the interpreter"));
    if (Error error =
            parseTracedId().moveInto(options.interpreter.tracedInvocation))
      return refuse({}, std::move(error));
  }
  if (!buildFlags.empty() && !takesBuildFlags(deviceName))
    return refuse({}, makeError("--build-flags is for level-zero and opencl"));
  if (!inputs.empty() && !launchesPath.empty())
    return refuse({}, makeError("give either --input or --launches"));
  return tritonPath.empty() ? runFile(path, options) : runTriton(options);
}

} // namespace

int main(int argc, char **argv) {
  // LLVM would take the `@a.npy` of `--input @a.npy` for a file of options.
  std::deque<std::string> joined;
  std::vector<char *> arguments;
  for (char *argument : llvm::ArrayRef(argv, argc)) {
    StringRef previous = arguments.empty() ? "" : arguments.back();
    if (argument[0] == '@' && previous.starts_with("-") &&
        previous.ltrim('-') == inputs.ArgStr)
      arguments.back() =
          joined.emplace_back((previous + "=" + argument).str()).data();
    else
      arguments.push_back(argument);
  }
  return runTool(
      arguments.size(), arguments.data(),
      {.overview =
           "Runs a kernel or a compute shader, and prints its buffers.\n"
           "Exit status: 0 computed; 1 a mismatch, a fault or a driver's "
           "failure; 2 a wrong command line or unreadable input; 3 the device "
           "cannot run it.",
       .examples =
           "  spv-run k.mlir --input 3xi32=1,10,20 --input 4xi32\n"
           "  spv-run k.spv --device level-zero --groups 8 --group-size 64 \\\n"
           "      --input @x.npy --input 512xf32 --output 1:@y.npy\n"
           "  spv-run k.mlir --device opencl    # the file's launch comments\n"
           "  spv-run k.mlir --detect-races --trace=5\n"
           "  spv-run --triton dump/ --output 6:@c.pt\n"
           "  spv-run --list-devices\n"},
      run);
}
