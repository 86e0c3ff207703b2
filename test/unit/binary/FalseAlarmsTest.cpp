//===- FalseAlarmsTest.cpp - spirv-val on Intel's extensions --------------===//

#include "binary/Module.h"
#include "binary/SpirvTools.h"

#include <gmock/gmock.h>

using namespace spvflow::binary;
using testing::HasSubstr;
using testing::StartsWith;

namespace {
/// The opcode that spirv-val rejects and its message; empty if it accepts.
std::string validate(const std::string &text) {
  Module module = llvm::cantFail(Module::parse(llvm::cantFail(assemble(text))));
  Validation result = runSpirvVal(module.words());
  if (!result.instruction)
    return result.message;
  return opcodeName(module.instructions()[*result.instruction].opcode()) +
         " - " + result.message;
}

std::string validateBody(const std::string &body) {
  return validate(R"(; Version: 1.4
    OpCapability Addresses OpCapability Kernel OpCapability Linkage
    OpCapability VectorAnyINTEL OpCapability ArbitraryPrecisionIntegersINTEL
    OpExtension "SPV_INTEL_vector_compute"
    OpExtension "SPV_INTEL_arbitrary_precision_integers"
    OpMemoryModel Physical32 OpenCL
    %void = OpTypeVoid %int = OpTypeInt 32 0 %i4 = OpTypeInt 4 0
    %v1 = OpTypeVector %int 1 %v2 = OpTypeVector %int 2
    %v5 = OpTypeVector %int 5 %v8i4 = OpTypeVector %i4 8
    %s = OpConstant %int 1 %nibble = OpConstant %i4 3
    %one = OpConstantComposite %v1 %s %two = OpConstantNull %v2
    %five = OpConstantComposite %v5 %s %s %s %s %s
    %type = OpTypeFunction %void
    %f = OpFunction %void None %type %entry = OpLabel
  )" + body + "\nOpReturn OpFunctionEnd");
}

TEST(FalseAlarms, AcceptsAnyLengthAndWidth) {
  EXPECT_EQ(validateBody(R"(
    %a = OpIAdd %v5 %five %five
    %b = OpCompositeInsert %v5 %s %a 4
    %c = OpVectorShuffle %v2 %b %one 4 5
    %d = OpCompositeConstruct %v5 %c %two %one
    %e = OpBitcast %v8i4 %one
    %g = OpUConvert %int %nibble)"),
            "");
}

TEST(FalseAlarms, StillChecksTheTrueSizes) {
  for (std::string wrong :
       {"OpIAdd %v5 %five %two", "OpIAdd %int %s %nibble",
        "OpCompositeExtract %int %one 1", "OpVectorShuffle %v1 %one %one 2",
        "OpVectorShuffle %v5 %one %one 0 1", "OpCompositeConstruct %v5 %s %s",
        "OpBitcast %v2 %five", "OpUConvert %i4 %nibble"})
    EXPECT_THAT(validateBody("%x = " + wrong),
                StartsWith(wrong.substr(0, wrong.find(' ')) + " - "));
}

TEST(FalseAlarms, LocatesOtherErrorsInTheOriginal) {
  EXPECT_THAT(
      validateBody("%a = OpIAdd %v5 %five %five %b = OpFNegate %int %s"),
      StartsWith("OpFNegate - "));
}

TEST(FalseAlarms, AcceptsOneCacheControlForEachLevel) {
  auto controlLevels = [](const std::string &second) {
    return validate(R"(; Version: 1.4
      OpCapability Addresses OpCapability Kernel OpCapability Linkage
      OpCapability !6441 OpExtension "SPV_INTEL_cache_controls"
      OpMemoryModel Physical32 OpenCL
      OpDecorate %x !6442 0 1
      OpDecorate %x !6442 )" +
                    second + R"( 0
      %int = OpTypeInt 32 0 %pointer = OpTypePointer CrossWorkgroup %int
      %x = OpVariable %pointer CrossWorkgroup)");
  };
  std::string message = controlLevels("1");
  if (llvm::StringRef(message).contains("Invalid capability"))
    GTEST_SKIP() << "this SPIRV-Tools predates SPV_INTEL_cache_controls";
  EXPECT_EQ(message, "");
  EXPECT_THAT(controlLevels("0"), HasSubstr("multiple times"));
}
} // namespace
