//===- SpirvToolsTest.cpp -------------------------------------------------===//

#include "binary/SpirvTools.h"

#include "binary/Words.h"

#include "llvm/Support/FormatVariadic.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::binary;
using testing::HasSubstr;
using testing::StartsWith;

namespace {
/// A shader whose ninth instruction is the first of `body`.
std::vector<uint32_t> shader(const std::string &body) {
  return llvm::cantFail(assemble(R"(; Version: 1.3
    OpCapability Shader
    OpCapability Linkage
    OpMemoryModel Logical GLSL450
    %void = OpTypeVoid
    %bool = OpTypeBool
    %true = OpConstantTrue %bool
    %type = OpTypeFunction %void
    %main = OpFunction %void None %type
  )" + body + "\nOpReturn OpFunctionEnd"));
}

std::string nest(int depth) {
  std::string text = "%entry = OpLabel\n";
  for (int i = 0; i < depth; ++i)
    text += llvm::formatv("OpSelectionMerge %m{0} None OpBranchConditional "
                          "%true %t{0} %m{0} %t{0} = OpLabel\n",
                          i);
  for (int i = depth; i-- > 0;)
    text += llvm::formatv("OpBranch %m{0} %m{0} = OpLabel\n", i);
  return text;
}

TEST(SpirvTools, AssemblesAtTheStatedVersion) {
  EXPECT_EQ(shader(nest(0))[1], binary::versionWord(3));
  EXPECT_EQ(llvm::cantFail(assemble("OpCapability Shader"))[1],
            binary::versionWord(6));
  EXPECT_THAT(llvm::toString(assemble("\n; Version: 1.7").takeError()),
              StartsWith("2:1: the '; Version:' comment"));
}

TEST(SpirvTools, LocatesBadAssembly) {
  EXPECT_THAT(llvm::toString(assemble("OpNop\n  OpNope").takeError()),
              StartsWith("2:3: Invalid Opcode name 'OpNope'"));
}

TEST(SpirvTools, DisassemblyKeepsTheVersion) {
  std::string text = llvm::cantFail(disassemble(shader(nest(1))));
  EXPECT_THAT(text, HasSubstr("%true = OpConstantTrue %bool"));
  EXPECT_EQ(llvm::cantFail(assemble(text))[1], binary::versionWord(3));
}

TEST(SpirvTools, NamesTheInstructionInSmallAndLargeModules) {
  std::string blocks;
  for (int count : {0, 300}) {
    for (int i = 0; i < count; ++i)
      blocks += llvm::formatv("OpBranch %b{0} %b{0} = OpLabel\n", i);
    EXPECT_EQ(runSpirvVal(shader(nest(0) + blocks)).verdict, Validation::Valid);
    Validation result = runSpirvVal(
        shader(nest(0) + "%x = OpIAdd %bool %true %true\n" + blocks));
    EXPECT_EQ(result.verdict, Validation::Invalid);
    EXPECT_THAT(result.message, HasSubstr("IAdd"));
    EXPECT_EQ(result.instruction, 9U);
  }
}

TEST(SpirvTools, TakesATargetEnvironment) {
  EXPECT_EQ(llvm::toString(checkTargetEnv("vulkan1.1spv1.4")), "");
  for (const char *name : {"vulkan1.10", "metal"})
    EXPECT_THAT(llvm::toString(checkTargetEnv(name)),
                StartsWith("unknown target"));
  EXPECT_THAT(runSpirvVal(shader(nest(0)), {"vulkan1.1"}).message,
              HasSubstr("Linkage"));
}

TEST(SpirvTools, CutsATypeThatDoublesShort) {
  std::string text = "OpCapability Shader OpCapability Linkage OpMemoryModel "
                     "Logical GLSL450 %s0 = OpTypeFloat 32\n";
  for (int i = 0; i < 60; ++i)
    text += llvm::formatv("%s{0} = OpTypeStruct %s{1} %s{1}\n", i + 1, i);
  text += "%p = OpTypePointer Private %s60 %v = OpVariable %p Private";
  EXPECT_NE(runSpirvVal(llvm::cantFail(assemble(text)),
                        {.timeLimit = std::chrono::milliseconds(50)})
                .verdict,
            Validation::Invalid);
}

TEST(SpirvTools, CutsADeepNestShort) {
  Validation result = runSpirvVal(shader(nest(1023)),
                                  {.timeLimit = std::chrono::milliseconds(50)});
  EXPECT_EQ(result.verdict, Validation::CutShort);
  EXPECT_THAT(result.message, HasSubstr("cut short: it had not finished"));
}
} // namespace
