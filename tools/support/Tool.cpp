//===- Tool.cpp - Start and end of a command ------------------------------===//

#include "tools/support/Tool.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <spirv-tools/libspirv.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace spvflow::tools {

/// MLIR's parser, printer and destructors recurse once for each level.
constexpr unsigned kStackBytes = 64 << 20;

static StringRef toolName = "spvflow";
static ExitStatus badCallStatus = kBadCall;

cl::OptionCategory &category() {
  static cl::OptionCategory options("Options");
  return options;
}

void printError(StringRef where, const Twine &message) {
  WithColor::error(errs(), where.empty() ? toolName : where) << message << '\n';
}

void printError(StringRef where, Error error) {
  printError(where, toString(std::move(error)));
}

static void printVersion(raw_ostream &out) {
  out << toolName << " (spvflow) " SPVFLOW_VERSION "\n"
      << "MLIR " LLVM_VERSION_STRING "\n"
      << "SPIRV-Tools " << spvSoftwareVersionString() << '\n';
}

[[noreturn]] static void exitOutOfMemory(void *, const char *, bool) {
  errs() << toolName << ": error: out of memory\n";
  _exit(badCallStatus);
}

/// Lets a CrashRecoveryContext survive a crash, even for want of stack. Outside
/// one, a crash takes its usual course.
static void enableCrashRecovery() {
  static char spareStack[1 << 16];
  stack_t spare{.ss_sp = spareStack, .ss_size = sizeof(spareStack)};
  sigaltstack(&spare, nullptr);
  CrashRecoveryContext::Enable();
  struct sigaction action{};
  sigaction(SIGSEGV, nullptr, &action);
  action.sa_flags |= SA_ONSTACK;
  sigaction(SIGSEGV, &action, nullptr);
}

/// Raising the limit is free, whereas a second thread slows every malloc.
static ExitStatus runOnLargeStack(function_ref<ExitStatus()> body) {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) == 0) {
    limit.rlim_cur = std::max<rlim_t>(limit.rlim_cur, kStackBytes);
    if (setrlimit(RLIMIT_STACK, &limit) == 0)
      return body();
  }
  ExitStatus status = kSuccess;
  thread(std::optional(kStackBytes), [&] { status = body(); }).join();
  return status;
}

/// LLVM's streams abort at exit if they hold an error.
static bool flushStandardStreams() {
  outs().flush();
  std::error_code failure = outs().error();
  if (failure)
    printError("<stdout>", "cannot write it: " + failure.message());
  outs().clear_error();
  errs().clear_error();
  return !failure;
}

int runTool(int argc, char **argv, const ToolInfo &info,
            function_ref<ExitStatus()> body) {
  toolName = sys::path::filename(argv[0]);
  badCallStatus = info.badCall;
  // A closed pipe or a size limit should fail a write, not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  install_bad_alloc_error_handler(exitOutOfMemory);
  std::set_new_handler([] { exitOutOfMemory(nullptr, nullptr, false); });

  enableCrashRecovery();

  std::string epilogue = ("\nEXAMPLES:\n" + info.examples).str();
  cl::extrahelp examples(epilogue);
  cl::SetVersionPrinter(printVersion);
  cl::HideUnrelatedOptions(category());
  ExitStatus status =
      cl::ParseCommandLineOptions(argc, argv, info.overview, &errs())
          ? runOnLargeStack(body)
          : info.badCall;
  return flushStandardStreams() ? status : info.badCall;
}

} // namespace spvflow::tools
