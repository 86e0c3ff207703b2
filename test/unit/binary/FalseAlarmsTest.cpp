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

std::string validateBody(const std::string &body,
                         const std::string &globals = "") {
  return validate(R"(; Version: 1.4
    OpCapability Addresses OpCapability Kernel OpCapability Linkage
    OpCapability VectorAnyINTEL OpCapability ArbitraryPrecisionIntegersINTEL
    OpExtension "SPV_INTEL_vector_compute"
    OpExtension "SPV_INTEL_arbitrary_precision_integers"
    %cl = OpExtInstImport "OpenCL.std"
    OpMemoryModel Physical32 OpenCL
    %void = OpTypeVoid %int = OpTypeInt 32 0 %i4 = OpTypeInt 4 0
    %v1 = OpTypeVector %int 1 %v2 = OpTypeVector %int 2
    %v5 = OpTypeVector %int 5 %v8i4 = OpTypeVector %i4 8
    %s = OpConstant %int 1 %nibble = OpConstant %i4 3
    %one = OpConstantComposite %v1 %s %two = OpConstantNull %v2
    %five = OpConstantComposite %v5 %s %s %s %s %s
  )" + globals + R"(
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
    %h = OpShiftLeftLogical %i4 %nibble %s
    %i = OpExtInst %v5 %cl select %five %five %five
    %g = OpUConvert %int %nibble)"),
            "");
}

TEST(FalseAlarms, StillChecksTheTrueSizes) {
  for (std::string wrong :
       {"OpIAdd %v5 %five %two", "OpIAdd %int %s %nibble",
        "OpCompositeExtract %int %one 1", "OpVectorShuffle %v1 %one %one 2",
        "OpVectorShuffle %v5 %one %one 0 1", "OpCompositeConstruct %v5 %s %s",
        "OpBitcast %v2 %five", "OpUConvert %i4 %nibble", "OpNot %int %nibble",
        "OpShiftLeftLogical %int %nibble %s",
        "OpExtInst %v5 %cl select %five %five %two"})
    EXPECT_THAT(validateBody("%x = " + wrong),
                StartsWith(wrong.substr(0, wrong.find(' ')) + " - "));
}

TEST(FalseAlarms, StillChecksWidthsThatTheCopyMakesEqual) {
  for (std::string opcode : {"OpNot", "OpSNegate", "OpShiftLeftLogical"})
    EXPECT_THAT(validateBody("%x = " + opcode + " %i5 %nibble" +
                                 (opcode.starts_with("OpShift") ? " %s" : ""),
                             "%i5 = OpTypeInt 5 0"),
                HasSubstr("differ in width"));
  EXPECT_THAT(validateBody("OpControlBarrier %nibble %nibble %nibble"),
              StartsWith("OpControlBarrier - "));
}

TEST(FalseAlarms, StillChecksDeclarations) {
  EXPECT_EQ(validateBody("", "%i8 = OpTypeInt 8 0 %x = OpConstant %i4 15"), "");
  EXPECT_THAT(validateBody("", "%x = OpConstant %i4 !16"),
              HasSubstr("does not fit in 4 bits"));
  EXPECT_THAT(validateBody("", R"(%p = OpTypePointer CrossWorkgroup %int
    %g = OpVariable %p CrossWorkgroup %x = OpConstantComposite %v1 %g)"),
              HasSubstr("not a constant"));
}

TEST(FalseAlarms, StillChecksTheLastMembersOfALongStruct) {
  auto extractLast = [](const std::string &member, const std::string &result) {
    std::string text = R"(; Version: 1.4
      OpCapability Addresses OpCapability Kernel OpCapability Linkage
      OpCapability !6089 OpExtension "SPV_INTEL_long_composites"
      OpMemoryModel Physical32 OpenCL
      %void = OpTypeVoid %int = OpTypeInt 32 0 %float = OpTypeFloat 32
      %type = OpTypeFunction %void %long = OpTypeStruct)";
    for (unsigned index = 0; index < 16383; ++index)
      text += " %int";
    return validate(text + " " + member + R"(
      %f = OpFunction %void None %type %entry = OpLabel %all = OpUndef %long
      %last = OpCompositeExtract )" +
                    result + " %all 16383 OpReturn OpFunctionEnd");
  };
  EXPECT_EQ(extractLast("%float", "%float"), "");
  EXPECT_THAT(extractLast("%float", "%int"), HasSubstr("another type"));
  EXPECT_THAT(extractLast("%void", "%int"), StartsWith("OpTypeStruct - "));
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
                    second + R"(
      %int = OpTypeInt 32 0 %pointer = OpTypePointer CrossWorkgroup %int
      %x = OpVariable %pointer CrossWorkgroup)");
  };
  std::string message = controlLevels("1 0");
  if (llvm::StringRef(message).contains("Invalid capability"))
    GTEST_SKIP() << "this SPIRV-Tools predates SPV_INTEL_cache_controls";
  EXPECT_EQ(message, "");
  EXPECT_THAT(controlLevels("0 0"), HasSubstr("multiple times"));
  EXPECT_THAT(controlLevels("1 99"), HasSubstr("99"));
}
} // namespace
