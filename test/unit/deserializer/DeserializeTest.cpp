//===- DeserializeTest.cpp - Binaries come back whole ---------------------===//

#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Translate.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

#include <gmock/gmock.h>

using namespace spvflow::test;
using llvm::StringRef;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace {
struct Trip {
  std::string text, assembly;
};

/// Requires what every round trip owes: valid words, a fixed point, and text
/// that survives canonicalization.
Trip roundTrip(StringRef assembly) {
  std::vector<uint32_t> original = assemble(assembly);
  EXPECT_EQ(validatorMessage(original), "");
  Session session;
  auto module = session.deserialize(original);
  if (!module) {
    ADD_FAILURE() << session.messages;
    return {};
  }
  std::string text = print(*module);
  std::vector<uint32_t> words = Session().serialize(text);
  EXPECT_EQ(validatorMessage(words), "") << text;
  EXPECT_EQ(session.serialize(session.deserialize(words).get()), words) << text;

  mlir::PassManager passes(module.get()->getName());
  passes.addPass(mlir::createCanonicalizerPass());
  EXPECT_TRUE(mlir::succeeded(passes.run(*module))) << session.messages;
  EXPECT_EQ(validatorMessage(session.serialize(*module)), "") << print(*module);
  return {text, disassemble(words)};
}

/// A library with one function of (%c: bool, %a: uint).
std::string library(StringRef body, StringRef globals = "",
                    StringRef annotations = "", bool isKernel = false) {
  return ("; Version: 1.4\nOpCapability Linkage\n" +
          llvm::Twine(
              isKernel
                  ? "OpCapability Kernel\nOpCapability Addresses\nOpCapability "
                    "Vector16\n"
                    "OpMemoryModel Physical32 OpenCL\n"
                  : "OpCapability Shader\nOpMemoryModel Logical GLSL450\n") +
          annotations + R"(
    %void = OpTypeVoid  %bool = OpTypeBool  %uint = OpTypeInt 32 0  %float = OpTypeFloat 32
    %zero = OpConstant %uint 0  %two = OpConstant %uint 2
    %signature = OpTypeFunction %void %bool %uint
    )" + globals +
          R"(
    %f = OpFunction %void None %signature
    %c = OpFunctionParameter %bool  %a = OpFunctionParameter %uint
    %entry = OpLabel
    )" + body +
          "\nOpFunctionEnd")
      .str();
}

std::string refusal(StringRef assembly,
                    const spvflow::DeserializationOptions &options = {}) {
  Session session;
  EXPECT_FALSE(session.deserialize(assemble(assembly), options));
  return session.messages;
}

TEST(Deserialize, KeepsWhatTheCasesName) {
  for (const std::string &path :
       filesIn(sourcePath("test/cases/spvasm"), ".spvasm")) {
    SCOPED_TRACE(path);
    std::string source = readFile(path);
    expectKept(source, roundTrip(source).assembly);
  }
}

TEST(Deserialize, AddsNothingWhereNoExitCrosses) {
  std::string source = readFile(
      sourcePath("test/cases/spvasm/merge-block-heads-next-selection.spvasm"));
  Trip trip = roundTrip(source);
  for (StringRef opcode : {"= OpLabel", "= OpPhi", "OpSelectionMerge %"})
    EXPECT_EQ(StringRef(trip.assembly).count(opcode),
              StringRef(source).count(opcode));
  EXPECT_THAT(trip.text, Not(HasSubstr("raw")));
}

TEST(Deserialize, KeepsThePhiAfterTwoStoresFromTheCanonicalizer) {
  Trip trip = roundTrip(library(R"(%v = OpVariable %pointer Function
    OpSelectionMerge %m None  OpBranchConditional %c %then %else
    %then = OpLabel  OpStore %v %zero  OpBranch %m
    %else = OpLabel  OpStore %v %two  OpBranch %m
    %m = OpLabel  %x = OpPhi %uint %a %then %two %else
    OpStore %v %x  OpReturn)",
                                "%pointer = OpTypePointer Function %uint"));
  EXPECT_THAT(trip.assembly, HasSubstr("OpPhi"));
}

TEST(Deserialize, RebuildsAPointerThatABreakCutsOff) {
  Trip trip = roundTrip(library(
      R"(OpBranch %h
    %h = OpLabel  OpLoopMerge %done %next None  OpBranch %body
    %body = OpLabel  OpSelectionMerge %m None  OpBranchConditional %c %break %stay
    %break = OpLabel  OpBranch %done
    %stay = OpLabel  %i = OpIAdd %uint %a %a  %p = OpAccessChain %element %g %i  OpBranch %m
    %m = OpLabel  OpStore %p %a  OpBranch %next
    %next = OpLabel  OpBranch %h
    %done = OpLabel  OpReturn)",
      R"(%array = OpTypeArray %uint %two  %whole = OpTypePointer Private %array
    %element = OpTypePointer Private %uint  %g = OpVariable %whole Private)"));
  EXPECT_THAT(trip.assembly,
              AllOf(HasSubstr("OpPhi %bool"), HasSubstr("OpPhi %uint"),
                    Not(HasSubstr("OpPhi %_ptr"))));
}

TEST(Deserialize, KeepsDeadMergesAndContinuesThroughCanonicalization) {
  EXPECT_THAT(
      roundTrip(
          library(R"(OpSelectionMerge %m Flatten  OpBranchConditional %c %t %e
    %t = OpLabel  OpReturn  %e = OpLabel  OpReturn  %m = OpLabel  OpUnreachable)"))
          .assembly,
      HasSubstr("Flatten"));
  EXPECT_THAT(
      roundTrip(
          library(
              R"(OpBranch %h  %h = OpLabel  OpLoopMerge %m %next Unroll  OpBranch %b
    %b = OpLabel  OpReturn  %next = OpLabel  OpBranch %h  %m = OpLabel  OpUnreachable)"))
          .assembly,
      HasSubstr("Unroll"));
}

TEST(Deserialize, ReadsALoopThatIsAContinueTarget) {
  Trip trip = roundTrip(library(R"(OpBranch %h
    %h = OpLabel  OpLoopMerge %m %inner None  OpBranchConditional %c %inner %m
    %inner = OpLabel  %i = OpPhi %uint %a %h %j %inner  %j = OpIAdd %uint %i %a
      OpLoopMerge %latch %inner None  OpBranchConditional %c %inner %latch
    %latch = OpLabel  OpBranch %h
    %m = OpLabel  OpReturn)"));
  EXPECT_EQ(StringRef(trip.text).count("spirv.mlir.loop"), 2U);
}

TEST(Deserialize, DropsAConstantThatOnlyAnUnusedPhiHad) {
  EXPECT_THAT(roundTrip(library(R"(OpBranch %h
    %h = OpLabel  OpLoopMerge %m %next None  OpBranchConditional %c %next %m
    %next = OpLabel  OpBranch %latch
    %latch = OpLabel  %unused = OpPhi %uint %two %next  OpBranch %h
    %m = OpLabel  OpReturn)"))
                  .text,
              Not(HasSubstr("spirv.Constant")));
}

TEST(Deserialize, MarksAKernelsMergesThatDoNotNest) {
  Trip trip = roundTrip(library(R"(OpBranchConditional %c %h %m
    %h = OpLabel  OpLoopMerge %m %next DontUnroll  OpBranchConditional %c %next %m
    %next = OpLabel  OpBranch %h  %m = OpLabel  OpReturn)",
                                "", "", /*isKernel=*/true));
  EXPECT_THAT(trip.text, HasSubstr("spirv.raw.merge"));
  EXPECT_THAT(trip.assembly, HasSubstr("DontUnroll"));
}

TEST(Deserialize, KeepsEqualStructsApartAndNamesUnique) {
  Trip trip =
      roundTrip(library("%u = OpUndef %s  %v = OpCopyLogical %t %u  OpReturn",
                        R"(%s = OpTypeStruct %uint  %t = OpTypeStruct %uint
    %p = OpTypePointer Private %uint  %x = OpVariable %p Private  %y = OpVariable %p Private)",
                        "OpName %x \"a b\"  OpName %y \"a b\""));
  EXPECT_THAT(trip.text, AllOf(HasSubstr("@\"a b\""), HasSubstr("@\"a b_1\""),
                               HasSubstr("struct<_$1,")));
}

TEST(Deserialize, ReadsRecursiveAndUnparsableTypes) {
  Trip trip = roundTrip(library(
      "%x = OpVariable %toNode Function  %y = OpVariable %toWide Function  "
      "OpReturn",
      R"(OpTypeForwardPointer %link CrossWorkgroup  %node = OpTypeStruct %uint %link
    %link = OpTypePointer CrossWorkgroup %node  %toNode = OpTypePointer Function %node
    %wide = OpTypeVector %float 8  %toWide = OpTypePointer Function %wide)",
      "", /*isKernel=*/true));
  EXPECT_THAT(trip.text, HasSubstr("spvflow.Pointer.1"));
  EXPECT_THAT(trip.assembly, HasSubstr("OpTypeForwardPointer"));
}

TEST(Deserialize, KeepsTheDecorationsOfPhisAndGroups) {
  Trip trip = roundTrip(library(
      "OpBranch %b  %b = OpLabel  %v = OpPhi %uint %a %entry  %w = OpIAdd "
      "%uint %v %v  OpReturn",
      "", R"(OpDecorate %v RelaxedPrecision  OpDecorate %group NoSignedWrap
    %group = OpDecorationGroup  OpGroupDecorate %group %w)"));
  EXPECT_THAT(trip.text, HasSubstr("{no_signed_wrap}"));
  EXPECT_THAT(trip.assembly, HasSubstr("RelaxedPrecision"));
}

TEST(Deserialize, KeepsTextShortWhereTypesDouble) {
  std::string types = "%s0 = OpTypeStruct %uint\n";
  for (int level = 1; level <= 30; ++level)
    types +=
        llvm::formatv("%s{0} = OpTypeStruct %s{1} %s{1}\n", level, level - 1);
  Session session;
  auto module = session.deserialize(assemble(library(
      "%u = OpUndef %s30  %v = OpCopyObject %s30 %u  OpReturn", types)));
  ASSERT_TRUE(module);
  EXPECT_LT(print(*module).size(), 4000000U);
}

TEST(Deserialize, RefusesWithThePlaceAndTheCause) {
  EXPECT_THAT(refusal(library("%v = OpIAdd %uint %a %gone  OpReturn"),
                      {.sourceName = "in.spv"}),
              AllOf(testing::StartsWith("15: error: word 49: "),
                    HasSubstr("[undefined-id]")));
  EXPECT_THAT(
      refusal(library("%v = OpCopyObject %uint %a  OpReturn"),
              {.stockOnly = true}),
      HasSubstr("the stock SPIR-V dialect cannot express this OpCopyObject"));
  EXPECT_THAT(refusal(library(
                  "%v = OpUndef %loop  %w = OpCopyObject %loop %v  OpReturn",
                  "%loop = OpTypeStruct %loop")),
              HasSubstr("contains itself"));
  EXPECT_THAT(refusal(library("%v = OpIAdd %two %a %a  OpReturn")),
              HasSubstr("is not a type"));
  EXPECT_THAT(
      refusal(library(
          R"(OpBranchConditional %c %h %m  %h = OpLabel  OpSelectionMerge %m None
    OpBranchConditional %c %m %m  %m = OpLabel  OpReturn)")),
      HasSubstr("cannot be expressed with selection and loop ops"));
}

TEST(Deserialize, SpellsRawWhatTheModulesAddressingForbids) {
  Session session;
  auto module = session.deserialize(
      assemble(library("%p = OpConvertUToPtr %pointer %a  OpReturn",
                       "%pointer = OpTypePointer Private %uint")));
  ASSERT_TRUE(module);
  EXPECT_THAT(print(*module), HasSubstr("spirv.raw.ConvertUToPtr"));
}

TEST(Deserialize, SpellsRawAReplicatedConstantOfAnEmptyStruct) {
  Session session;
  // OpConstantCompositeReplicateEXT, in words for assemblers that lack it.
  auto module = session.deserialize(
      assemble(library("%v = OpCopyObject %empty %all  OpReturn",
                       "%empty = OpTypeStruct  %before = OpTypeInt 32 1  "
                       "!0x4116d %empty %all %two  %after = OpTypeSampler")));
  ASSERT_TRUE(module) << session.messages;
  EXPECT_THAT(print(*module),
              HasSubstr("spirv.raw.ConstantCompositeReplicateEXT"));
}

TEST(Deserialize, CanLeaveTheBlocksPlain) {
  Session session;
  auto module = session.deserialize(
      assemble(readFile(
          sourcePath("test/cases/spvasm/break-from-nested-if.spvasm"))),
      {.enableControlFlowStructurization = false});
  EXPECT_THAT(print(*module), AllOf(HasSubstr("spirv.BranchConditional"),
                                    Not(HasSubstr("spirv.mlir.loop"))));
}

TEST(StoredText, StillGivesItsBinary) {
  for (const std::string &path :
       filesIn(sourcePath("test/cases/stored"), ".mlir")) {
    std::string text = readFile(path);
    expectKept(text, validDisassembly(text));
  }
}
} // namespace
