//===- TestCase.h - A launch as text, with its answers ----------*- C++ -*-===//
//
// A launch is spelled as spv-run's options, on the command line and in a file's
// comments alike. docs/launches.md defines the stored format.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_TESTCASE_H
#define SPVFLOW_RUNTIME_LAUNCH_TESTCASE_H

#include "runtime/launch/Compare.h"

namespace spvflow::input {
struct Input;
} // namespace spvflow::input

namespace spvflow::runtime {

struct TestCase {
  Launch launch;
  /// The leading elements that buffers must end up with, by input.
  std::map<size_t, Data> expected;
  Tolerance tolerance;
  /// The most that options may allocate for the inputs together.
  uint64_t maxBytes = kMaxLaunchBytes;
  /// Whether an option has set the number of workgroups.
  bool hasGroups = false;
};

/// Applies an option such as "input", named without its dashes. A relative path
/// after `@` starts from `folder`.
llvm::Error applyOption(TestCase &testCase, llvm::StringRef name,
                        llvm::StringRef value, llvm::StringRef folder = {});

/// Splits "N:REST".
llvm::Expected<std::pair<size_t, llvm::StringRef>>
splitIndex(llvm::StringRef value);

/// A launch that has not been parsed yet, and so holds no buffers.
struct StoredLaunch {
  std::string options;
  /// Counts from 1; zero for a launch that is in no file.
  unsigned line = 0;
};

/// The `launch:` and `run:` comments of MLIR or assembly text. An error starts
/// with "line N: ".
llvm::Expected<std::vector<StoredLaunch>> findLaunches(llvm::StringRef text);
/// None for a binary or bytecode.
llvm::Expected<std::vector<StoredLaunch>>
findLaunches(const input::Input &input);

/// The launches of any text file, even of the GLSL or OpenCL C that a binary
/// was compiled from. Fails if it has none.
llvm::Expected<std::vector<StoredLaunch>> readLaunchFile(llvm::StringRef path);

llvm::Expected<TestCase> parseTestCase(llvm::StringRef options,
                                       llvm::StringRef folder = {},
                                       uint64_t maxBytes = kMaxLaunchBytes);
/// The options that parseTestCase reads back as `launch`, but for the payloads
/// of NaNs.
std::string formatLaunch(const Launch &launch);
/// Escapes `word` so that it is one argument in a launch or a shell.
std::string quoteWord(llvm::StringRef word);

/// Fails unless each expectation names a buffer that it fits.
llvm::Error checkExpectations(const TestCase &testCase);

/// The first expectation that `values` fail, as "input 1: element 0 is ...".
std::optional<std::string> findUnmet(const TestCase &testCase,
                                     llvm::ArrayRef<Data> values);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_TESTCASE_H
