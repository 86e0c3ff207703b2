//===- Main.cpp - spv-run: runs a kernel and prints its buffers -----------===//

#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Npy.h"
#include "runtime/launch/TestCase.h"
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
                "interpreter (the default), level-zero, opencl or vulkan; "
                "--list-devices has the full names",
                cl::init(kInterpreter.str()));
Switch listAll("list-devices", "", "List this machine's devices");
Text moduleChoice("module", "name|N", "Which spirv.module of the file to run");
Text launchesPath("launches", "file", "Take the launch comments of this file");
Texts outputs("output", "N:@file.npy", "Save input N as the kernel leaves it");
Switch quiet("quiet", "", "Do not print the buffers");
Switch
    detectRaces("detect-races", "",
                "Make the interpreter report a load that races with a store");
Switch skipValidation("skip-validation", "",
                      "Run a binary even if spirv-val rejects it");
Switch showDriverOutput("show-driver-output", "",
                        "Pass on what drivers and validation layers print");
Text buildFlags("build-flags", "flags",
                "Options for the compiler of a Level Zero or OpenCL driver");
Flag<cl::opt<unsigned>>
    timeout("timeout", "seconds", "Time for a driver to build and launch",
            cl::init(DeviceOptions().timeLimit.count() / 1000));
Flag<cl::opt<uint64_t>> maxSteps("max-steps", "N", "The interpreter's budget",
                                 cl::init(InterpreterOptions().maxSteps));
Flag<cl::opt<unsigned>>
    subgroupSize("subgroup-size", "N", "The interpreter's subgroup size",
                 cl::init(InterpreterOptions().subgroupSize));

/// The options that a launch comment takes too.
Texts launchOptions[] = {
    {"input", "value",
     "A buffer (4xi32, 3xi32=1,10,20, @a.npy) or a scalar (i32=7), in "
     "parameter or binding order"},
    {"entry", "name", "The entry point"},
    {"groups", "X,Y,Z", "The number of workgroups"},
    {"group-size", "X,Y,Z", "The size of a workgroup"},
    {"spec", "ID:value", "Set a specialization constant, as in 3:i32=7"},
    {"expect", "N:value",
     "What input N, counted from 0, must start with afterwards"},
    {"atol", "number", "Absolute tolerance for floats"},
    {"rtol", "number", "Relative tolerance for floats"},
};
const Texts &inputs = launchOptions[0];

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

/// The stored launch, amended by the command line.
Expected<TestCase> makeTestCase(const StoredLaunch &stored, StringRef file) {
  Expected<TestCase> testCase =
      parseTestCase(stored.options, llvm::sys::path::parent_path(file));
  if (!testCase)
    return testCase;
  for (const Texts &option : launchOptions)
    for (const std::string &value : option)
      if (Error error = applyOption(*testCase, option.ArgStr, value))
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
    all.push_back(*parts);
  }
  return all;
}

ExitStatus writeResults(const Outcome &outcome, const Outputs &files) {
  for (const Data &value : outcome.values)
    if (!quiet && !value.shape.empty()) {
      printData(llvm::outs(), value);
      llvm::outs() << '\n';
    }
  llvm::outs().flush();
  for (auto [index, file] : files) {
    Expected<std::string> bytes = encodeNpy(outcome.values[index]);
    if (Error error = bytes ? writeOutput(file, *bytes) : bytes.takeError())
      return refuse(file, std::move(error));
  }
  return kSuccess;
}

ExitStatus runLaunch(Subject &subject, const StoredLaunch &stored,
                     StringRef file) {
  std::string where = file.str();
  if (stored.line)
    where += ":" + std::to_string(stored.line);
  Expected<TestCase> testCase = makeTestCase(stored, file);
  if (!testCase)
    return refuse(stored.line ? where : "", testCase.takeError());
  Expected<Outputs> files = parseOutputs(testCase->launch);
  if (!files)
    return refuse({}, files.takeError());

  for (const std::string &warning : subject.findWarnings(testCase->launch))
    llvm::errs() << where << ": warning: " << warning << '\n';
  Outcome outcome = subject.run(testCase->launch);
  ExitStatus status = exitStatusOf(outcome.status);
  if (status != kSuccess) {
    printError(outcome.location.empty() ? where : outcome.location,
               outcome.message);
  } else if (status = writeResults(outcome, *files); status != kSuccess) {
    return status;
  } else if (auto unmet = subject.findUnmet(*testCase, outcome)) {
    printError(where, "mismatch: " + *unmet);
    status = kFinding;
  }
  if (status == kFinding && !outcome.knownFault.empty())
    llvm::errs() << where << ": note: " << outcome.knownFault << '\n';
  if (outcome.status == Status::Invalid && !skipValidation)
    llvm::errs() << where << ": note: --skip-validation runs it all the same\n";
  else if (status != kSuccess && stored.line)
    llvm::errs() << where << ": note: the launch is " << stored.options << '\n';
  llvm::errs() << where << ": note: "
               << (outcome.status == Status::Computed ? "computed by "
                                                      : "no result from ")
               << outcome.device
               << (status == kSuccess && !testCase->expected.empty()
                       ? ", as expected\n"
                       : "\n");
  return status;
}

ExitStatus runFile(const DeviceOptions &options) {
  Expected<input::Input> input = input::readInput(path);
  if (!input)
    return refuse(path, input.takeError());
  StringRef launchesName =
      launchesPath.empty() ? input->name : launchesPath.getValue();
  Expected<std::vector<StoredLaunch>> launches = launchesOf(*input);
  if (!launches)
    return refuse(launchesName, launches.takeError());

  Subject subject;
  ExitStatus status =
      subject.prepare(*input, moduleChoice, deviceName, options);
  if (status != kSuccess)
    return status;
  for (const StoredLaunch &launch : *launches) {
    ExitStatus next = runLaunch(subject, launch, launchesName);
    if (next == kBadCall)
      return next;
    if (status != kFinding && next != kSuccess)
      status = next;
  }
  if (Error error = subject.close()) {
    printError(path,
               "while shutting down, " + llvm::toString(std::move(error)));
    return kFinding;
  }
  return status;
}

ExitStatus run() {
  DeviceOptions options{.interpreter = {.maxSteps = maxSteps,
                                        .subgroupSize = subgroupSize,
                                        .detectRaces = detectRaces},
                        .timeLimit = std::chrono::seconds(timeout),
                        .validate = !skipValidation,
                        .showDriverOutput = showDriverOutput,
                        .buildFlags = buildFlags};
  if (timeout == 0)
    return refuse({}, makeError("--timeout must be at least 1"));
  if (listAll)
    return printDevices(options);
  if (path.empty())
    return refuse({}, makeError("no input file; see --help"));
  if (Error error = checkDeviceName(deviceName))
    return refuse({}, std::move(error));
  if ((detectRaces || subgroupSize.getNumOccurrences()) &&
      deviceName != kInterpreter)
    return refuse(
        {}, makeError(
                "--detect-races and --subgroup-size are for the interpreter"));
  if (!buildFlags.empty() && !takesBuildFlags(deviceName))
    return refuse({}, makeError("--build-flags is for level-zero and opencl"));
  if (!inputs.empty() && !launchesPath.empty())
    return refuse({}, makeError("give either --input or --launches"));
  return runFile(options);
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
      {.overview = "Runs a kernel or a compute shader, and prints its buffers.",
       .examples =
           "  spv-run k.mlir --input 3xi32=1,10,20 --input 4xi32\n"
           "  spv-run k.spv --device level-zero --groups 8 --group-size 64 \\\n"
           "      --input @x.npy --input 512xf32 --output 1:@y.npy\n"
           "  spv-run k.mlir --device opencl    # the file's launch comments\n"
           "  spv-run --list-devices\n"},
      run);
}
