//===- LaunchComments.cpp - Finds the launches in a file's comments -------===//
//
// A comment that looks like a launch but is not one is an error: passing over
// it would drop its expectation, and let a wrong result pass.
//
//===----------------------------------------------------------------------===//

#include "input/Input.h"
#include "runtime/launch/TestCase.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace spvflow::runtime {
namespace {

/// The length of the two buffers of a `run:` line.
constexpr unsigned kRunWords = 64;

/// The text of a line that holds just a comment.
std::optional<StringRef> commentOf(StringRef line) {
  line = line.trim();
  if (line.starts_with("//") || line.starts_with(";"))
    return line.ltrim("/; \t");
  return std::nullopt;
}

/// Whether a person would take `comment` for a launch. An editor may have put
/// in typographic dashes or non-breaking spaces.
bool resemblesLaunch(StringRef comment) {
  static const llvm::Regex pattern(
      "^[^[:alnum:]`'\"]*launch[^[:alpha:]:]*:[^[:alnum:]]*"
      "(-|\xE2\x80\x93|\xE2\x80\x94)[[:alpha:]]",
      llvm::Regex::IgnoreCase);
  return comment.contains_insensitive("launch") && pattern.match(comment);
}

/// Whether `line` has code, and then a comment that resembles a launch.
bool endsInLaunch(StringRef line) {
  size_t start = std::min(line.find("//"), line.find(';'));
  return start != StringRef::npos &&
         line.take_front(start).count('"') % 2 == 0 &&
         resemblesLaunch(line.substr(start));
}

/// Spells "in=1,2 out=3" as options. Words may follow, but no more numbers.
Expected<std::string> expandRunLine(StringRef text) {
  auto [in, afterIn] = llvm::getToken(text);
  auto [out, afterOut] = llvm::getToken(afterIn);
  if (!in.consume_front("in=") || !out.consume_front("out=") ||
      out.ends_with(",") || afterOut.ltrim().find_first_of(",-0123456789") == 0)
    return makeError("expected 'run: in=WORDS out=WORDS', with commas and no "
                     "spaces between the words");
  return llvm::formatv(
      "--input {0}xi32={1},... --input {0}xi32 --expect 1:{2}xi32={3}",
      kRunWords, in, out.count(',') + 1, out);
}

/// The options of the launch that `comment` opens; empty if it is prose.
Expected<std::string> openLaunch(StringRef comment, bool followsLaunch) {
  // The keyword may have any capitals, and spaces before its colon.
  StringRef word =
      comment.take_until([](char c) { return c == ':' || llvm::isSpace(c); });
  StringRef rest = comment.substr(word.size()).ltrim();
  bool hasColon = rest.consume_front(":");
  rest = rest.ltrim();
  const std::string lowered = word.lower();
  StringRef keyword = lowered;
  bool hasOptions =
      rest == "\\" || (rest.starts_with("--") && !rest.starts_with("---") &&
                       !rest.starts_with("-- "));
  if (unsigned version = 0;
      (hasColon || hasOptions) && keyword.starts_with("launch-v") &&
      !keyword.split("-v").second.getAsInteger(10, version)) {
    if (version != 1)
      return makeError(
          "this release reads version 1 of the launch format, not {0}",
          version);
    return rest.str();
  }
  if ((keyword == "launch" && hasOptions) ||
      (comment.starts_with("launch:") && rest.starts_with("-")))
    return rest.str();
  if (keyword == "run" && (rest.starts_with("in=") || rest.starts_with("out=")))
    return expandRunLine(rest);
  if (resemblesLaunch(comment))
    return makeError("write a launch as 'launch: --OPTION', with plain spaces "
                     "and hyphens");
  if (followsLaunch && comment.starts_with("--") && !comment.starts_with("---"))
    return makeError(
        "the launch above must end with '\\' to continue on this line");
  return "";
}

/// Also takes the source text that readInput refuses.
Expected<std::string> readText(StringRef path) {
  Expected<input::Input> input = input::readInput(path);
  if (input)
    return std::move(input->contents);
  if (llvm::sys::fs::is_regular_file(path))
    if (auto file = llvm::MemoryBuffer::getFile(path);
        file && (*file)->getBufferSize() <= input::kMaxInputBytes) {
      llvm::consumeError(input.takeError());
      return (*file)->getBuffer().str();
    }
  return input.takeError();
}

} // namespace

Expected<std::vector<StoredLaunch>> findLaunches(StringRef text) {
  std::vector<StoredLaunch> launches;
  bool continued = false;
  unsigned line = 0, lastLine = 0;
  for (StringRef raw : llvm::split(text, '\n')) {
    ++line;
    std::optional<StringRef> comment = commentOf(raw);
    if (!comment && continued)
      break;
    if (!comment && endsInLaunch(raw))
      return makeError("line {0}: a launch needs a line of its own", line);
    if (!comment)
      continue;
    if (continued) {
      launches.back().options += *comment;
    } else {
      Expected<std::string> options =
          openLaunch(*comment, lastLine && lastLine + 1 == line);
      if (!options)
        return makeError("line {0}: {1}", line,
                         llvm::toString(options.takeError()));
      // Options on the line after a bare keyword are not prose.
      if (comment->equals_insensitive("launch:"))
        lastLine = line;
      if (options->empty())
        continue;
      launches.push_back({*options, line});
    }
    lastLine = line;
    continued = launches.back().options.ends_with('\\');
    if (continued)
      launches.back().options.pop_back();
  }
  if (continued)
    return makeError(
        "line {0}: the launch ends with '\\', but no comment follows", line);
  return launches;
}

Expected<std::vector<StoredLaunch>> findLaunches(const input::Input &input) {
  bool isText = input.kind == input::InputKind::MlirText ||
                input.kind == input::InputKind::Assembly;
  return findLaunches(isText ? StringRef(input.contents) : "");
}

Expected<std::vector<StoredLaunch>> readLaunchFile(StringRef path) {
  Expected<std::string> text = readText(path);
  auto launches = text ? findLaunches(*text) : text.takeError();
  if (launches && launches->empty())
    return makeError("the file has no launch comment");
  return launches;
}

} // namespace spvflow::runtime
