//===- PrintTest.cpp - Text that is printed is read back ------------------===//

#include "input/Print.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Translate.h"

#include <gmock/gmock.h>

using namespace spvflow::test;
using llvm::StringRef;
using testing::HasSubstr;

namespace spvflow::input {
namespace {

/// A module with `text` in each place that takes a name or a string.
std::vector<uint32_t> moduleWith(StringRef text) {
  std::string quoted = "\"";
  for (char c : text)
    quoted.append(c == '"' || c == '\\', '\\') += c;
  return assemble(llvm::formatv(R"(; Version: 1.4
    OpCapability Shader  OpCapability Linkage
    OpExtension "SPV_KHR_non_semantic_info"
    %set = OpExtInstImport "NonSemantic.Test"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %k {0}  OpExecutionMode %k LocalSize 1 1 1
    %string = OpString {0}
    OpName %k {0}  OpName %g {0}  OpName %s {0}  OpName %n {0}
    OpDecorateString %g UserSemantic {0}
    OpMemberDecorateString %s 0 UserSemantic {0}
    OpDecorate %g LinkageAttributes {0} Export
    %void = OpTypeVoid  %fn = OpTypeFunction %void  %i = OpTypeInt 32 0
    %n = OpSpecConstant %i 1  %s = OpTypeStruct %i  %ps = OpTypePointer Private %s
    %g = OpVariable %ps Private
    %k = OpFunction %void None %fn  %e = OpLabel
    %x = OpExtInst %void %set 1 %string %g %n
    OpSelectionMerge %m None  OpSwitch %n %m 1 %m  %m = OpLabel
    OpReturn  OpFunctionEnd)",
                                quoted + "\"")
                      .str());
}

TEST(Print, SurvivesAnyNameOrString) {
  for (StringRef text :
       {"// -----// IR Dump After X //----- //",
        "\n// -----// IR Dump After X\nspirv.module",
        "\n  18446744073709551615: ^bb1",
        "spirv.Switch %0 : i8, [default: ^a(%0#1 : i32), 300: ^a]",
        "\"",
        "\\",
        "a\\\"",
        "}>])",
        "{<[(",
        "->",
        "\r\n",
        "\033[31m",
        "{-# #-}",
        "i99999",
        "4xi99999",
        "%0#99999999",
        "#a = ",
        "0",
        "-",
        "a$1",
        "spvflow.Pointer.1",
        "größe",
        "\xef\xbb\xbf",
        "gpu.binary",
        "true",
        ""}) {
    SCOPED_TRACE(text.str());
    Session first, second;
    auto module = first.deserialize(moduleWith(text));
    ASSERT_TRUE(module) << first.messages;
    std::vector<uint32_t> words = first.serialize(*module);
    EXPECT_FALSE(words.empty()) << first.messages;
    EXPECT_EQ(second.serialize(printModule(*module)), words);
    EXPECT_EQ(second.messages, "");
  }
}

TEST(Print, NeverMeetsANameThatIsNotUtf8) {
  Session session;
  EXPECT_FALSE(session.deserialize(moduleWith("gr\xf6\xdf")));
  EXPECT_THAT(session.messages, HasSubstr(R"("gr\F6\DF" is not UTF-8)"));
  for (
      const char *global :
      {R"(spirv.GlobalVariable @"\F6" : !spirv.ptr<i32, Private>)",
       R"(spirv.GlobalVariable @g {user_semantic = "\F6"} : !spirv.ptr<i32, Private>)"})
    EXPECT_THAT(refusalOf(shaderModule(global)),
                HasSubstr(R"(2: error: "\F6" is not UTF-8)"));
}

TEST(Print, UsesTheGenericFormWhereTheCustomOneWouldLoseSomething) {
  for (const char *body : {R"(%p = spirv.Variable : !spirv.ptr<i32, Function>
           "spirv.Store"(%p, %a) {my.note} : (!spirv.ptr<i32, Function>, i32) -> ())",
                           R"(%v = spirv.Undef : vector<2xi32>
           %x = "spirv.CompositeExtract"(%v) {indices = [0 : i32], relaxed_precision}
             : (vector<2xi32>) -> i32)",
                           R"(%p = spirv.Variable : !spirv.ptr<i32, Function>
           "spirv.INTEL.SubgroupBlockWrite"(%p, %a) : (!spirv.ptr<i32, Function>, i32) -> ())"}) {
    Session session;
    auto module = session.load(
        shaderModule(functionOf(std::string(body) + "\nspirv.Return")));
    ASSERT_TRUE(module);
    EXPECT_EQ(session.serialize(printModule(*module)),
              session.serialize(*module));
  }
}

/// `count` times `item`, with commas between.
std::string listOf(unsigned count, StringRef item) {
  return llvm::join(std::vector(count, item), ", ");
}

/// The printed text, which must give the same binary as `source`.
std::string reprint(StringRef source) {
  Session first, second;
  auto module = first.load(source);
  std::string text = module ? printModule(*module) : "";
  std::vector<uint32_t> words = second.serialize(text);
  EXPECT_FALSE(words.empty()) << second.messages;
  EXPECT_EQ(words, Session().serialize(source));
  return text;
}

TEST(Print, WritesALargeTypeOnce) {
  // The attribute on the store calls for the generic form.
  for (const char *attributes : {"", "{my.note}"}) {
    std::string text = reprint(
        "!p = !spirv.ptr<!spirv.struct<(" + listOf(100, "f16") +
        ")>, Function>\n" +
        shaderModule(functionOf(
            std::string(R"(%p = spirv.Variable : !p  %q = spirv.Variable : !p
              %r = spirv.Variable : !spirv.ptr<i32, Function>
              "spirv.Store"(%r, %a) )") +
            attributes +
            " : (!spirv.ptr<i32, Function>, i32) -> ()  spirv.Return")));
    EXPECT_EQ(StringRef(text).count("f16"), 100U);
    EXPECT_THAT(text, HasSubstr("!spirv.ptr<!struct, Function>"));
  }
}

TEST(Print, NamesLargeStructsThatLeadToEachOther) {
  std::string text = reprint(kernelModule(
      llvm::formatv(
          R"(spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<A, ({0}, !spirv.ptr<
           !spirv.struct<B, ({0}, !spirv.ptr<!spirv.struct<A>, CrossWorkgroup>)>,
         CrossWorkgroup>)>, CrossWorkgroup>)",
          listOf(100, "i32"))
          .str()));
  EXPECT_THAT(text, HasSubstr("@g : !spirv.ptr<!struct"));
}

TEST(Print, NamesALargeConstantOnlyIfItRepeats) {
  auto printed = [](unsigned length, unsigned uses) {
    std::string body;
    for (unsigned use = 0; use < uses; ++use)
      body += llvm::formatv("%t{0} = spirv.Constant dense<[1, {1}]> : "
                            "tensor<{2}xi32> : !spirv.array<{2} x i32>\n",
                            use, listOf(length - 1, "2"), length);
    return reprint(shaderModule(functionOf(body + "spirv.Return")));
  };
  std::string repeated = printed(100, 3);
  EXPECT_EQ(StringRef(repeated).count("dense<"), 1U);
  EXPECT_EQ(StringRef(repeated).count("spirv.Constant #constant :"), 3U);
  EXPECT_EQ(StringRef(printed(100, 1)).count("#constant"), 0U);
  EXPECT_EQ(StringRef(printed(8, 3)).count("#constant"), 0U);
}

TEST(Print, NeverNamesAListOfIndices) {
  constexpr unsigned kDepth = 70;
  std::string type = "i32";
  for (unsigned level = 0; level < kDepth; ++level)
    type.insert(0, "!spirv.array<1 x ").push_back('>');
  std::string body = llvm::formatv(R"(%u = spirv.Undef : {0}
      %x = spirv.CompositeExtract %u[{1}] : {0}
      %y = spirv.CompositeInsert %x, %u[{1}] : i32 into {0}
      spirv.Return)",
                                   type, listOf(kDepth, "0 : i32"));
  EXPECT_EQ(StringRef(reprint(shaderModule(functionOf(body)))).count("[0 :"),
            2U);
}

TEST(Print, WritesALongTableOfABinaryAsADenseValue) {
  std::string entries;
  for (unsigned entry = 0; entry < 100; ++entry)
    entries += " %a %b";
  std::vector<uint32_t> words = assemble(R"(
    OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
    OpName %table "table"
    %i = OpTypeInt 32 0  %n = OpConstant %i 200  %f = OpTypeFloat 32
    %a = OpConstant %f 1.5  %b = OpConstant %f -0.0  %t = OpTypeArray %f %n
    %table = OpConstantComposite %t)" + entries +
                                         R"(
    %s = OpTypeStruct %t %f  %both = OpConstantComposite %s %table %a
    %p = OpTypePointer Private %s  %g = OpVariable %p Private %both
    %fn = OpTypeFunction %t  %k = OpFunction %t None %fn  %e = OpLabel
    OpReturnValue %table  OpFunctionEnd)");
  Session first;
  auto module = first.deserialize(words);
  ASSERT_TRUE(module) << first.messages;
  std::string text = printModule(*module);
  EXPECT_THAT(text,
              HasSubstr("#constant = dense<[1.500000e+00, -0.000000e+00"));
  EXPECT_THAT(validDisassembly(text),
              testing::ContainsRegex("%table = OpConstantComposite [^ ]+"
                                     "( %float_1_5 %float_n0){100}\n"));
}

TEST(Print, IndentsADeepNestNoFurtherThanEightyColumns) {
  std::string body;
  for (unsigned level = 0; level < 60; ++level)
    body = "spirv.mlir.selection { spirv.BranchConditional %c, ^t, ^m ^t:\n" +
           body + "spirv.Branch ^m ^m: spirv.mlir.merge }\n";
  std::string text = reprint(shaderModule(functionOf(body + "spirv.Return")));
  for (size_t columns : {4, 42, 80})
    EXPECT_THAT(text, HasSubstr("\n" + std::string(columns, ' ') +
                                "spirv.mlir.selection"));
  EXPECT_EQ(text.find(std::string(81, ' ')), std::string::npos);
}

} // namespace
} // namespace spvflow::input
