//===- Main.cpp - spv-check -----------------------------------------------===//

#include "tools/spv-check/Checker.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace spvflow;
using namespace spvflow::tools;

namespace {
enum class Format { Text, Json };

cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("FILE..."),
                            cl::cat(category()));
cl::opt<bool>
    cfgOnly("cfg-only", cl::cat(category()),
            cl::desc("Run the control-flow rules, but not spirv-val"));
cl::opt<std::string>
    sourcePath("source", cl::value_desc("FILE.mlir"), cl::cat(category()),
               cl::desc("Prove that the binary does what this MLIR does"));
cl::opt<bool> werror("werror", cl::cat(category()),
                     cl::desc("Treat warnings as errors"));
cl::opt<std::string>
    targetEnv("target-env", cl::value_desc("ENV"), cl::cat(category()),
              cl::desc("spirv-val's environment, such as vulkan1.2 or "
                       "opencl2.2 (default: the module's SPIR-V version)"));
cl::opt<unsigned> timeLimit("time-limit", cl::value_desc("SECONDS"),
                            cl::cat(category()),
                            cl::desc("Stop spirv-val after this much processor "
                                     "time (default: 3; 0 for no limit)"));
cl::opt<std::string>
    moduleChoice("module", cl::value_desc("NAME|NUMBER"), cl::cat(category()),
                 cl::desc("Check only this module of an MLIR file"));
cl::opt<std::string>
    dotPath("dot", cl::value_desc("OUT"), cl::cat(category()),
            cl::desc("Draw the control flow for Graphviz (- for standard "
                     "output)"));
cl::opt<Format> outputFormat(
    "format", cl::desc("The format of the report"), cl::cat(category()),
    cl::values(clEnumValN(Format::Text, "text",
                          "Messages on standard error (default)"),
               clEnumValN(Format::Json, "json", "JSON on standard output")));

/// What is wrong with the options; empty if nothing.
std::string findMisuse() {
  if (Error error = binary::checkTargetEnv(targetEnv))
    return toString(std::move(error));
  if (cfgOnly && !targetEnv.empty())
    return "--target-env is for spirv-val, which --cfg-only skips";
  if (isStandardOutput(dotPath) && outputFormat == Format::Json)
    return "--dot=- and --format=json cannot share standard output";
  std::vector<std::string> inputs(paths);
  inputs.push_back(sourcePath);
  if (count(inputs, "-") > 1 || (sourcePath == "-" && paths.size() > 1))
    return "standard input can be read only once";
  for (const std::string &path : inputs)
    if (!dotPath.empty() && sys::fs::equivalent(path, dotPath))
      return "--dot would overwrite the input " + path;
  return "";
}

ExitStatus run() {
  if (std::string misuse = findMisuse(); !misuse.empty()) {
    printError("", misuse);
    return kBadCall;
  }
  std::string picture;
  raw_string_ostream dot(picture);
  CheckOptions options{.cfgOnly = cfgOnly,
                       .warningsAreErrors = werror,
                       .spirvVal = {targetEnv},
                       .module = moduleChoice,
                       .source = sourcePath,
                       .dot = dotPath.empty() ? nullptr : &dot};
  if (timeLimit.getNumOccurrences())
    options.spirvVal.timeLimit = std::chrono::seconds(timeLimit);

  ExitStatus status = kSuccess;
  std::vector<CheckReport> reports;
  for (const std::string &path : paths) {
    CheckReport report = checkFile(path, options);
    status = worseOf(status, report.status);
    if (outputFormat == Format::Text) {
      errs().SetBuffered();
      printText(errs(), report);
      errs().SetUnbuffered();
      if (!report.proof.empty())
        (isStandardOutput(dotPath) ? errs() : outs())
            << report.file << ": " << report.proof << '\n';
      continue;
    }
    reports.push_back(std::move(report));
  }
  if (outputFormat == Format::Json)
    printJson(outs(), reports);
  if (picture.empty())
    return status;
  if (Error error = writeOutput(dotPath, picture)) {
    printError(dotPath, std::move(error));
    return kBadCall;
  }
  return status;
}
} // namespace

int main(int argc, char **argv) {
  return runTool(
      argc, argv,
      {.overview = "Checks SPIR-V binaries, assembly and MLIR, and explains "
                   "what is wrong.\n"
                   "Exit status: 0 no error; 1 an error or a refuted proof; 2 "
                   "a wrong command line or unreadable input; 3 no verdict.",
       .examples = "  spv-check kernel.mlir\n"
                   "  spv-check --target-env vulkan1.2 shader.spv\n"
                   "  spv-check --source kernel.mlir kernel.spv\n"
                   "  spv-check --dot - kernel.spv | dot -Tsvg > kernel.svg\n"},
      run);
}
