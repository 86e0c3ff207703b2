//===- Tool.h - What every command's main shares ----------------*- C++ -*-===//
//
//   static cl::opt<bool> quiet("quiet", cl::cat(tools::category()), ...);
//
//   int main(int argc, char **argv) {
//     return tools::runTool(argc, argv, {.overview = ..., .examples = ...},
//     run);
//   }
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_TOOLS_SUPPORT_TOOL_H
#define SPVFLOW_TOOLS_SUPPORT_TOOL_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace spvflow::tools {

enum ExitStatus : int {
  kSuccess = 0,
  /// A finding, or a module refused.
  kFinding = 1,
  /// A wrong call, unreadable input or unwritable output.
  kBadCall = 2,
  /// No such device, or a proof of unknown outcome.
  kNoVerdict = 3,
};

struct ToolInfo {
  /// The top of --help.
  llvm::StringRef overview;
  /// The end of --help: lines, each indented by two spaces.
  llvm::StringRef examples;
  /// The status for a bad option, a failed write and exhausted memory.
  ExitStatus badCall = kBadCall;
};

/// --help lists the options in this category, and no others.
llvm::cl::OptionCategory &category();

/// Parses the command line, answers --help and --version, and returns the
/// status of `body`. That runs with enough stack for the deepest input allowed,
/// and may print to llvm::outs(): a failed write there is reported here.
int runTool(int argc, char **argv, const ToolInfo &info,
            llvm::function_ref<ExitStatus()> body);

/// Prints "WHERE: error: MESSAGE" to standard error. `where` is a path, or
/// empty for the command's name.
void printError(llvm::StringRef where, const llvm::Twine &message);
void printError(llvm::StringRef where, llvm::Error error);

bool isStandardOutput(llvm::StringRef path);
/// Whether two paths lead to one place, which need not exist yet.
bool isSameOutput(llvm::StringRef one, llvm::StringRef other);

/// Replaces the file at `path` with `bytes`, or else leaves it as it was. "-"
/// is standard output. An error names the cause but not the path.
llvm::Error writeOutput(llvm::StringRef path, llvm::StringRef bytes);

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SUPPORT_TOOL_H
