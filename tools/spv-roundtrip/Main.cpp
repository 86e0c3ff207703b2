//===- Main.cpp - spv-roundtrip -------------------------------------------===//

#include "runtime/drivers/Drivers.h"
#include "support/Shard.h"
#include "tools/spv-roundtrip/Console.h"
#include "tools/spv-roundtrip/Files.h"
#include "tools/spv-roundtrip/Job.h"
#include "tools/spv-roundtrip/Run.h"
#include "tools/support/Tool.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

#include <deque>

using namespace llvm;
using namespace spvflow;
using namespace spvflow::tools;
using validate::Canonicalize;
using validate::ExternalCommand;

namespace {
enum class Format { Text, Json, JUnit };

cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("PATH..."),
                            cl::cat(category()));
cl::opt<unsigned>
    jobs("j", cl::Prefix, cl::value_desc("N"), cl::cat(category()),
         cl::desc("Check N files at once (default: one for each core)"));
cl::opt<double> timeout(
    "timeout", cl::value_desc("SECONDS"), cl::init(60), cl::cat(category()),
    cl::desc("Fail a file that takes longer (default: 60; 0 for no limit)"));
cl::opt<std::string>
    shardText("shard", cl::value_desc("I/N"), cl::init("1/1"),
              cl::cat(category()),
              cl::desc("Check only every Nth file, starting with the Ith"));
cl::opt<Format>
    outputFormat("format", cl::desc("The format of the report"),
                 cl::cat(category()),
                 cl::values(clEnumValN(Format::Text, "text",
                                       "One line for each file (default)"),
                            clEnumValN(Format::Json, "json", "One JSON object"),
                            clEnumValN(Format::JUnit, "junit", "JUnit XML")));
cl::opt<std::string>
    outputPath("o", cl::value_desc("OUT"), cl::init("-"), cl::cat(category()),
               cl::desc("Write the report to this file; the text report still "
                        "goes to standard output"));
cl::opt<std::string> htmlPath("html", cl::value_desc("OUT"),
                              cl::cat(category()),
                              cl::desc("Also write the report as a web page"));
cl::opt<std::string>
    keepPath("keep", cl::value_desc("DIR"), cl::cat(category()),
             cl::desc("Keep the files that the stages produce in DIR"));
cl::opt<Canonicalize> canonicalize(
    "canonicalize", cl::ValueOptional, cl::cat(category()),
    cl::desc("Test MLIR's canonicalizer by running it first"),
    cl::values(clEnumValN(Canonicalize::Normal, "", "As mlir-opt does"),
               clEnumValN(Canonicalize::Aggressive, "aggressive",
                          "Also merge blocks, which creates parallel edges")));
cl::opt<Severity> inputFaults(
    "input-faults", cl::init(Severity::Error), cl::cat(category()),
    cl::desc("What to do when the input itself breaks a rule, but its meaning "
             "is clear"),
    cl::values(
        clEnumValN(Severity::Error, "fail", "Fail the file (default)"),
        clEnumValN(
            Severity::Warning, "warn",
            "Warn, and fail only on faults that a translation introduces")));
cl::opt<std::string> serializerCommand(
    "serializer", cl::value_desc("'COMMAND {in} {out}'"), cl::cat(category()),
    cl::desc("Test this serializer, which then makes the first binary"));
cl::opt<std::string> optimizerCommand(
    "optimizer", cl::value_desc("'COMMAND {in} {out}'"), cl::cat(category()),
    cl::desc("Test this optimizer of binaries, comparing as spv-equiv does"));
cl::opt<std::string>
    mlirOptimizerCommand("mlir-optimizer",
                         cl::value_desc("'COMMAND {in} {out}'"),
                         cl::cat(category()),
                         cl::desc("Test this optimizer of MLIR text, and use "
                                  "its result in the later stages"));
cl::opt<std::string>
    moduleChoice("module", cl::value_desc("NAME|NUMBER"), cl::cat(category()),
                 cl::desc("Check only this module of each MLIR file"));
cl::opt<std::string>
    targetEnv("target-env", cl::value_desc("ENV"), cl::cat(category()),
              cl::desc("spirv-val's environment, such as vulkan1.2"));
cl::opt<unsigned> timeLimit("time-limit", cl::value_desc("SECONDS"),
                            cl::cat(category()),
                            cl::desc("Stop spirv-val after this much processor "
                                     "time (default: 3; 0 for no limit)"));
cl::opt<std::string>
    deviceName("run", cl::value_desc("DEVICE"), cl::cat(category()),
               cl::init(runtime::kInterpreter.str()),
               cl::desc("Run the binaries on interpreter (default), "
                        "level-zero, opencl or vulkan; none skips this stage"));
cl::opt<std::string>
    absoluteTolerance("atol", cl::value_desc("X"), cl::cat(category()),
                      cl::desc("Absolute tolerance for floats in the results"));
cl::opt<std::string>
    relativeTolerance("rtol", cl::value_desc("X"), cl::cat(category()),
                      cl::desc("Relative tolerance for floats in the results"));
cl::opt<std::string>
    subgroupSize("subgroup-size", cl::value_desc("N"), cl::cat(category()),
                 cl::desc("The interpreter's subgroup size (default: 32)"));
cl::opt<bool>
    detectRaces("detect-races", cl::cat(category()),
                cl::desc("Fail a file if one of its launches has a data race"));

Error makeRunStage(std::optional<RunStage> &stage) {
  runtime::TestCase testCase;
  for (const auto *option :
       {&absoluteTolerance, &relativeTolerance, &subgroupSize})
    if (option->getNumOccurrences())
      if (Error error = runtime::applyOption(testCase, option->ArgStr, *option))
        return error;
  if (deviceName == "none")
    return detectRaces
               ? llvm::createStringError(
                     "--detect-races cannot be combined with --run=none")
               : Error::success();
  runtime::InterpreterOptions interpreter{.detectRaces = detectRaces};
  if (testCase.launch.subgroupSize)
    interpreter.subgroupSize = testCase.launch.subgroupSize;
  stage.emplace(deviceName, deviceName.getNumOccurrences(), testCase.tolerance,
                interpreter);
  return runtime::checkDeviceName(deviceName);
}

Error findMisuse(ArrayRef<std::string> files) {
  if (Error error = binary::checkTargetEnv(targetEnv))
    return error;
  if (!(timeout >= 0))
    return createStringError("--timeout takes a number of seconds");
  if (!htmlPath.empty() && isSameOutput(htmlPath, outputPath))
    return createStringError("--html needs an output of its own");
  for (const std::string &output : {outputPath.getValue(), htmlPath.getValue()})
    if (sys::fs::is_regular_file(output))
      for (const std::string &file : files)
        if (sys::fs::equivalent(file, output))
          return createStringError("the report would overwrite the input " +
                                   file);
  if (keepPath.empty())
    return Error::success();
  std::error_code failure = sys::fs::create_directories(keepPath);
  if (!failure && !sys::fs::is_directory(keepPath))
    failure = std::make_error_code(std::errc::not_a_directory);
  return failure ? createFileError(keepPath, failure) : Error::success();
}

Expected<std::vector<FileReport>> checkFiles(const JobOptions &options) {
  Expected<Shard> shard = Shard::parse(shardText);
  if (!shard)
    return shard.takeError();
  Expected<std::vector<std::string>> files = findInputs(paths, keepPath);
  if (!files)
    return files.takeError();
  if (Error error = findMisuse(*files))
    return error;

  std::vector<FileReport> reports;
  std::vector<std::string> keepFolders;
  for (auto [index, file, name] : enumerate(*files, nameKeptFolders(*files))) {
    if (!shard->holds(index))
      continue;
    reports.emplace_back().path = file;
    keepFolders.push_back(keepPath.empty() ? "" : keepPath + "/" + name);
  }
  bool isOutputTaken =
      isStandardOutput(htmlPath) ||
      (outputFormat != Format::Text && isStandardOutput(outputPath));
  Console console(reports, /*showText=*/!isOutputTaken);
  if (Error error = runInWorkers(
          reports.size(),
          {hardware_concurrency(jobs).compute_thread_count(),
           std::chrono::duration<double>(timeout),
           /*hasTemporaryFiles=*/options.trip.serializer ||
               options.trip.optimizer || options.trip.mlirOptimizer},
          [&](size_t job, volatile unsigned &progress) {
            return runJob(reports[job].path, keepFolders[job], options,
                          progress);
          },
          [&](size_t job, const JobOutcome &outcome) {
            readOutcome(outcome, reports[job]);
            console.finishFile(job);
          }))
    return createStringError("cannot start a worker: " +
                             toString(std::move(error)));
  console.finishAll();
  return reports;
}

void printText(raw_ostream &out, Reports reports) {
  for (const FileReport &report : reports)
    printFile(out, report);
  printSummary(out, reports);
}

bool writeReport(StringRef path, void print(raw_ostream &, Reports),
                 Reports reports) {
  std::string text;
  raw_string_ostream out(text);
  print(out, reports);
  Error error = writeOutput(path, text);
  if (!error)
    return true;
  printError(path, std::move(error));
  return false;
}

ExitStatus conclude(Reports reports) {
  bool isWritten =
      htmlPath.empty() || writeReport(htmlPath, printHtml, reports);
  if (outputFormat != Format::Text || !isStandardOutput(outputPath))
    isWritten &= writeReport(outputPath,
                             outputFormat == Format::Text   ? printText
                             : outputFormat == Format::Json ? printJson
                                                            : printJUnit,
                             reports);
  if (!isWritten)
    return kBadCall;
  if (countVerdict(reports, Verdict::Fail))
    return kFinding;
  if (countVerdict(reports, Verdict::Unreadable))
    return kBadCall;
  if (countVerdict(reports, Verdict::Unknown))
    return kNoVerdict;
  if (!deviceName.getNumOccurrences() || deviceName == "none" ||
      reports.empty() ||
      any_of(reports, [](const FileReport &file) { return file.run.launches; }))
    return kSuccess;
  printError("", "nothing was run on " + deviceName);
  return kNoVerdict;
}

ExitStatus refuseCall(Error error) {
  printError("", std::move(error));
  return kBadCall;
}

ExitStatus run() {
  JobOptions options{.trip = {.module = moduleChoice,
                              .canonicalize = canonicalize,
                              .spirvVal = {targetEnv},
                              .inputFaults = inputFaults},
                     .drawFailures = !htmlPath.empty()};
  if (timeLimit.getNumOccurrences())
    options.trip.spirvVal.timeLimit = std::chrono::seconds(timeLimit);
  std::deque<std::optional<ExternalCommand>> commands;
  for (auto [option, role, use] :
       {std::tuple(&serializerCommand, validate::kSerializer,
                   &options.trip.serializer),
        std::tuple(&optimizerCommand, validate::kOptimizer,
                   &options.trip.optimizer),
        std::tuple(&mlirOptimizerCommand, validate::kMlirOptimizer,
                   &options.trip.mlirOptimizer)}) {
    if (!option->getNumOccurrences())
      continue;
    if (Error error = ExternalCommand::create(*option, role)
                          .moveInto(commands.emplace_back()))
      return refuseCall(std::move(error));
    *use = &*commands.back();
  }
  std::optional<RunStage> runStage;
  if (Error error = makeRunStage(runStage))
    return refuseCall(std::move(error));
  options.run = runStage ? &*runStage : nullptr;
  Expected<std::vector<FileReport>> reports = checkFiles(options);
  return reports ? conclude(*reports) : refuseCall(reports.takeError());
}
} // namespace

int main(int argc, char **argv) {
  return runTool(
      argc, argv,
      {.overview = "Translates MLIR, SPIR-V binaries and assembly there and "
                   "back, and validates, proves and runs the results.\n"
                   "A PATH is a file, or a folder to search for .mlir, "
                   ".mlirbc, .spv and .spvasm.\n"
                   "Exit status: 0 all pass; 1 a file fails; 2 a wrong command "
                   "line or unreadable input; 3 no verdict.",
       .examples =
           "  spv-roundtrip kernels/ --html report.html\n"
           "  spv-roundtrip shaders/ --optimizer 'spirv-opt -O {in} -o {out}'\n"
           "  spv-roundtrip triton-cache/ --input-faults=warn\n"
           "  spv-roundtrip shaders/ --shard 2/4 --format junit -o "
           "results.xml\n"
           "  spv-roundtrip kernel.mlir --serializer 'mlir-translate-22 "
           "--no-implicit-module --serialize-spirv {in} -o {out}'\n"},
      run);
}
