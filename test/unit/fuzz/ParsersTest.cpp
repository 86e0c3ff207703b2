//===- ParsersTest.cpp - The libFuzzer targets, on seeds and slips --------===//

#include "binary/SpirvTools.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Generate.h"
#include "fuzz/generators/Random.h"
#include "fuzz/parsers/Targets.h"
#include "runtime/launch/Npy.h"
#include "test/unit/support/Files.h"

#include <gmock/gmock.h>

using namespace spvflow;

namespace {

/// A target aborts where a promise is broken, and is nonzero if it declines.
void feed(int (*target)(const uint8_t *, size_t), llvm::StringRef seed) {
  constexpr unsigned kMutants = 40;
  ASSERT_EQ(target(seed.bytes_begin(), seed.size()), 0);
  fuzz::Random random(seed.size());
  for (unsigned count = 0; count < kMutants; ++count) {
    std::vector<uint8_t> bytes(seed.begin(), seed.end());
    bytes[random.below(bytes.size())] ^= 1 << random.below(5);
    if (random.oneIn(8))
      bytes.resize(random.below(bytes.size()));
    target(bytes.data(), bytes.size());
  }
}

TEST(Parsers, SurviveBinaries) {
  for (const std::string &path :
       test::filesIn(test::sourcePath("test/cases/spvasm"), ".spvasm"))
    feed(spvflowFuzzBinary, binary::bytesOf(llvm::cantFail(
                                binary::assemble(test::readFile(path)))));
  for (uint64_t seed = 0; seed < 10; ++seed)
    feed(spvflowFuzzBinary, binary::bytesOf(fuzz::buildBinary(fuzz::generate(
                                seed, {.shape = fuzz::Shape::Binary}))));
}

TEST(Parsers, SurviveLaunches) {
  for (const std::string &path :
       test::filesIn(test::sourcePath("examples"), ".mlir")) {
    // The comments, which are all before the first symbol.
    std::string text = test::readFile(path);
    feed(spvflowFuzzLaunch, llvm::StringRef(text).split('@').first);
  }
}

TEST(Parsers, SurviveNumPyFiles) {
  for (const char *text : {"i32=7", "3xi8=1,2,3", "2x3xf16=1.5", "2x1x2xf64"})
    feed(spvflowFuzzNpy, llvm::cantFail(runtime::encodeNpy(
                             llvm::cantFail(runtime::parseData(text)))));
}

} // namespace
