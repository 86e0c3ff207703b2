#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Translate.h"

#include <gmock/gmock.h>

using namespace spvflow::test;
using testing::HasSubstr;

static std::vector<std::string> structuredCases() {
  std::vector<std::string> paths =
      filesIn(sourcePath("test/cases/mlir"), ".mlir");
  llvm::append_range(paths, filesIn(sourcePath("test/cases/lowered"), ".mlir"));
  return paths;
}

TEST(Cases, BecomeValidBinariesThatKeepWhatTheyName) {
  for (const std::string &path : structuredCases()) {
    SCOPED_TRACE(path);
    std::string text = readFile(path);
    std::string assembly =
        validDisassembly(text, {.structurize = spvflow::Structurize::Error});
    expectKept(text, assembly);
  }
}

TEST(Cases, AreLeftUnchangedAndGiveTheSameWordsEachTime) {
  for (const std::string &path : structuredCases()) {
    SCOPED_TRACE(path);
    Session first, second;
    auto module = first.load(readFile(path));
    std::string before = print(*module);
    EXPECT_EQ(first.serialize(*module), second.serialize(before));
    EXPECT_EQ(print(*module), before);
  }
}

TEST(Cases, StayValidWithLinesAndMapEachInstruction) {
  for (const std::string &path : structuredCases()) {
    SCOPED_TRACE(path);
    spvflow::SourceMap map;
    std::string assembly = validDisassembly(
        readFile(path), {.emitDebugInfo = true, .sourceMap = &map});
    EXPECT_THAT(assembly, HasSubstr("OpLine"));
    EXPECT_EQ(map.instructions.size(), llvm::StringRef(assembly).count('\n'));
  }
}
