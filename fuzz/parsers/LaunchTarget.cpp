//===- LaunchTarget.cpp - Fuzzes the reader of launches -------------------===//

#include "fuzz/parsers/Targets.h"
#include "runtime/launch/TestCase.h"

#include "llvm/ADT/StringExtras.h"

using namespace spvflow::runtime;
using spvflow::fuzz::require;

static void checkSpelling(const Data &input) {
  constexpr size_t kMaxBytes = 4096;
  if (input.bytes.size() > kMaxBytes)
    return;
  std::string text;
  llvm::raw_string_ostream out(text);
  printData(out, input);
  std::optional<Data> again = expectedToOptional(parseData(text));
  require(again && !findDifference(input, *again, {0, 0}),
          "a value does not survive being printed and read again");
}

int spvflowFuzzLaunch(const uint8_t *data, size_t size) {
  llvm::StringRef text = llvm::toStringRef({data, size});
  // `@` names a file, and a fuzzer should open none.
  if (text.contains('@'))
    return -1;
  auto launches = expectedToOptional(findLaunches(text));
  if (!launches)
    return 0;
  for (const StoredLaunch &launch : *launches) {
    std::optional<TestCase> testCase =
        expectedToOptional(parseTestCase(launch.options));
    if (!testCase)
      continue;
    llvm::for_each(testCase->launch.inputs, checkSpelling);
    // This reads as far as each expectation reaches.
    (void)findUnmet(*testCase, testCase->launch.inputs);
  }
  return 0;
}
