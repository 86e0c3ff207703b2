//===- ExternalCommand.cpp - A user's tool, as a shell command ------------===//

#include "validate/roundtrip/ExternalCommand.h"
#include "support/ChildProcess.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace spvflow::validate {

static std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  SmallVector<StringRef> parts;
  text.split(parts, from);
  return join(parts, to);
}

/// Makes `placeholder` stand for a parameter of the shell, so that the shell
/// never reads the path as code. Quotes around the placeholder are redundant.
static std::string bindToParameter(StringRef command, StringRef placeholder,
                                   StringRef parameter) {
  std::string result = command.str();
  for (StringRef quote : {"'", "\""})
    result =
        replaceAll(result, (quote + placeholder + quote).str(), placeholder);
  return replaceAll(result, placeholder, parameter);
}

Expected<ExternalCommand> ExternalCommand::create(StringRef command,
                                                  CommandRole role) {
  if (role.output.empty() && !command.contains("{in}"))
    return createStringError("the " + role.name +
                             "'s command needs {in}, as in 'COMMAND {in}'");
  if (!role.output.empty() &&
      (!command.contains("{in}") || !command.contains("{out}")))
    return createStringError("the " + role.name +
                             "'s command needs both {in} and {out}, as in "
                             "'COMMAND {in} -o {out}'");
  // Anything but a plain first word is left to the shell.
  StringRef program = getToken(command).first;
  ChildProcess shell;
  if (program.find_first_of("=$'\"\\(){}<>;&|~`") == StringRef::npos &&
      (shell.spawn({{"/bin/sh", "-c", "command -v \"$0\"", program.str()}}) ||
       !shell.wait().succeeded()))
    return createStringError("cannot find the " + role.name + " '" + program +
                             "'");
  return ExternalCommand(command, role);
}

static std::string readOrEmpty(const Twine &path) {
  auto buffer = MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

/// The first error in a tool's messages, or else their first line.
static StringRef firstError(StringRef log) {
  size_t at = log.find("error: ");
  StringRef line = at == StringRef::npos ? log.ltrim() : log.drop_front(at + 7);
  return line.split('\n').first.take_front(400).rtrim();
}

Expected<std::string> ExternalCommand::run(StringRef input,
                                           unsigned seconds) const {
  SmallString<128> folder;
  if (std::error_code failure =
          sys::fs::createUniqueDirectory("spvflow", folder))
    return createStringError("cannot make a temporary folder: " +
                             failure.message());
  scope_exit remove([&] { (void)sys::fs::remove_directories(folder); });
  std::string in = (folder + "/" + role.input).str();
  std::string out = (folder + "/" + role.output).str();
  if (std::error_code failure = sys::writeFileWithEncoding(in, input))
    return createStringError("cannot write the " + role.name +
                             "'s input: " + failure.message());

  std::string script = bindToParameter(
      bindToParameter(command, "{in}", "\"$1\""), "{out}", "\"$2\"");
  ChildProcess shell;
  if (std::error_code failure =
          shell.spawn({{"/bin/sh", "-c", script, "sh", in, out}}))
    return createStringError("cannot start the " + role.name + ": " +
                             failure.message());
  ExitState end =
      seconds ? shell.wait(std::chrono::seconds(seconds)) : shell.wait();
  // The shell reports a signal as 128 more than its number.
  if (int signal = end.status > 128 ? end.status - 128 : end.signal)
    return createStringError(
        "the " + role.name + " did not finish: " +
        (end.timedOut ? "it ran out of time" : strsignal(signal)));
  if (end.status != 0) {
    constexpr size_t kMaxLog = 16 << 20;
    std::string said =
        replaceAll(shell.output(kMaxLog), (folder + "/").str(), "");
    return createStringError(
        formatv("the {0} exited with {1}: {2}", role.name, end.status,
                said.empty() ? "no message" : firstError(said)));
  }
  if (role.output.empty())
    return "";
  std::string bytes = readOrEmpty(out);
  if (bytes.empty())
    return createStringError("the " + role.name +
                             " exited with 0 but wrote nothing");
  return bytes;
}

} // namespace spvflow::validate
