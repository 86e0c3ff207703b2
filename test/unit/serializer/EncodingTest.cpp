//===- EncodingTest.cpp - Words that are easy to get wrong ----------------===//

#include "dialect/PointerMap.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Translate.h"

#include <gmock/gmock.h>
#include <thread>

using namespace spvflow::test;
using llvm::StringRef;

using testing::HasSubstr;
using testing::Not;

namespace {
std::string repeat(const char *pattern, unsigned count,
                   StringRef separator = ", ") {
  std::string text;
  for (unsigned index = 0; index < count; ++index)
    text += (index ? separator.str() : "") +
            llvm::formatv(false, pattern, index).str();
  return text;
}

std::string shaderBody(StringRef body, StringRef version = "v1.3") {
  return validDisassembly(shaderModule(functionOf(body), version));
}

TEST(PointerMap, GrowsPastWhatWasReserved) {
  std::vector<uint64_t> keys(1000);
  spvflow::dialect::PointerMap map;
  map.reset(0);
  for (uint32_t i = 1; i < keys.size(); ++i)
    map[&keys[i]] = i;
  for (uint32_t i = 1; i < keys.size(); ++i)
    ASSERT_EQ(map.lookup(&keys[i]), i);
  EXPECT_EQ(map.lookup(keys.data()), spvflow::dialect::PointerMap::kAbsent);
}

TEST(Edges, EachParallelEdgeDeliversItsOwnValue) {
  std::string text = functionOf(R"(
      %x = spirv.Constant 10 : i32  %y = spirv.Constant 20 : i32
      spirv.BranchConditional %c, ^t(%x : i32), ^t(%y : i32)
    ^t(%v: i32): spirv.Return)");
  for (const std::string &module : {kernelModule(text), shaderModule(text)}) {
    std::string assembly = validDisassembly(module);
    llvm::SmallVector<StringRef> branch;
    StringRef(assembly)
        .split("OpBranchConditional ")
        .second.split('\n')
        .first.split(branch, ' ');
    ASSERT_EQ(branch.size(), 3U);
    EXPECT_THAT(assembly,
                HasSubstr(llvm::formatv("OpPhi %uint %uint_10 {0} %uint_20 {1}",
                                        branch[1], branch[2])
                              .str()));
  }
}

TEST(Edges, AKernelSharesNoPhiBetweenCases) {
  std::string text = functionOf(R"(
      spirv.mlir.selection {
        spirv.Switch %a : i32, [default: ^m, 1: ^t(%b : i32), 2: ^t(%b : i32)]
      ^t(%v: i32): spirv.Branch ^m
      ^m: spirv.mlir.merge }
      spirv.Return)");
  EXPECT_EQ(StringRef(validDisassembly(kernelModule(text))).count("OpLabel"),
            4U);
  EXPECT_EQ(StringRef(validDisassembly(shaderModule(text))).count("OpLabel"),
            3U);
}

TEST(Edges, EqualLabelsIntoAPhiBecomeAPlainBranch) {
  std::string assembly = shaderBody(R"(spirv.mlir.selection {
        spirv.BranchConditional %c, ^m(%a : i32), ^t
      ^t: spirv.BranchConditional %c, ^m(%b : i32), ^m(%b : i32)
      ^m(%v: i32): spirv.mlir.merge } spirv.Return)");
  EXPECT_EQ(StringRef(assembly).count("OpBranchConditional"), 1U);
}

TEST(Edges, EqualLabelsInVersion16BecomeAPlainBranch) {
  std::string assembly =
      shaderBody(R"(spirv.mlir.selection { spirv.BranchConditional %c, ^t, ^t
      ^t: spirv.Branch ^m  ^m: spirv.mlir.merge } spirv.Return)",
                 "v1.6");
  EXPECT_THAT(assembly, Not(HasSubstr("OpBranchConditional")));
}

TEST(Switch, NarrowLiteralsAreExtendedByTheirTypesSign) {
  auto literalFor = [](StringRef type) {
    std::vector<uint32_t> words = Session().serialize(shaderModule(
        llvm::formatv(
            "spirv.func @f(%s: {0}) \"None\" {{ spirv.mlir.selection {{ "
            "spirv.Switch %s : {0}, [default: ^m, -2: ^m] ^m: spirv.mlir.merge "
            "} spirv.Return }",
            type)
            .str()));
    return llvm::find(words, 5 << 16 | 251)[3];
  };
  EXPECT_EQ(literalFor("si8"), 0xfffffffeU);
  EXPECT_EQ(literalFor("i8"), 0xfeU);
  EXPECT_EQ(literalFor("i16"), 0xfffeU);
}

TEST(Regions, MayBeEmptyOrNeverReachTheirMerge) {
  EXPECT_THAT(
      shaderBody("spirv.mlir.selection {} spirv.mlir.loop {} spirv.Return"),
      Not(HasSubstr("Merge")));
  EXPECT_THAT(
      shaderBody(R"(spirv.mlir.selection { spirv.BranchConditional %c, ^t, ^e
      ^t: spirv.Return  ^e: spirv.Return  ^m: spirv.mlir.merge }
      %dead = spirv.IMul %a, %b : i32  spirv.Return)"),
      AllOf(HasSubstr("OpUnreachable"), Not(HasSubstr("OpIMul"))));
}

TEST(Regions, AnEndlessLoopMayLieInAContinueBlock) {
  EXPECT_THAT(shaderBody(R"(spirv.mlir.loop { spirv.Branch ^h
      ^h: spirv.BranchConditional %c, ^c, ^m
      ^c: spirv.mlir.loop { spirv.Branch ^h2  ^h2: spirv.Branch ^c2  ^c2: spirv.Branch ^h2  ^m2: spirv.mlir.merge }
          spirv.Branch ^h
      ^m: spirv.mlir.merge } spirv.Return)"),
              Not(HasSubstr("OpUnreachable")));
}

TEST(Select, GetsAVectorOfConditionsBeforeVersion14) {
  StringRef body = "%v = spirv.Undef : vector<2xf32> %s = spirv.Select %c, %v, "
                   "%v : i1, vector<2xf32> spirv.Return";
  EXPECT_THAT(shaderBody(body, "v1.3"),
              HasSubstr("OpCompositeConstruct %v2bool"));
  EXPECT_THAT(shaderBody(body, "v1.4"), Not(HasSubstr("OpCompositeConstruct")));
}

TEST(Types, AKernelsIntegersHaveNoSign) {
  EXPECT_EQ(StringRef(validDisassembly(
                          kernelModule("spirv.func @f(%a: si32, %b: ui32, %c: "
                                       "i32) \"None\" { spirv.Return }")))
                .count("OpTypeInt"),
            1U);
}

TEST(Types, OnlyAVariablesOwnStructIsABlock) {
  std::string assembly = validDisassembly(shaderModule(R"(
    spirv.GlobalVariable @g bind(0, 0) : !spirv.ptr<!spirv.struct<(!spirv.struct<(f32 [0])> [0])>, StorageBuffer>
    spirv.func @f() "None" {
      %g = spirv.mlir.addressof @g : !spirv.ptr<!spirv.struct<(!spirv.struct<(f32 [0])> [0])>, StorageBuffer>
      %0 = spirv.Constant 0 : i32
      %p = spirv.AccessChain %g[%0] : !spirv.ptr<!spirv.struct<(!spirv.struct<(f32 [0])> [0])>, StorageBuffer>, i32
          -> !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
      spirv.Return })"));
  EXPECT_EQ(StringRef(assembly).count(" Block\n"), 1U);
}

/// A phi of two pointers into workgroup arrays.
std::string pointerPhi(StringRef first, StringRef second,
                       StringRef capabilities = "") {
  return "!array = !spirv.ptr<!spirv.array<4 x i32>, Workgroup> !p = "
         "!spirv.ptr<i32, Workgroup>" +
         shaderModule("spirv.GlobalVariable @x : !array spirv.GlobalVariable "
                      "@y : !array\n" +
                          functionOf(llvm::formatv(R"(
      %x = spirv.mlir.addressof @x : !array  %y = spirv.mlir.addressof @y : !array
      %p = spirv.AccessChain %x[%a] : !array, i32 -> !p
      %q = spirv.AccessChain %x[%b] : !array, i32 -> !p
      %r = spirv.AccessChain %y[%b] : !array, i32 -> !p
      spirv.BranchConditional %c, ^t({0} : !p), ^t({1} : !p)
    ^t(%v: !p): spirv.Store "Workgroup" %v, %a : i32  spirv.Return)",
                                                   first, second)
                                         .str()),
                      "v1.3", capabilities);
}

TEST(PointerPhis, AreDroppedRebuiltKeptOrRefused) {
  EXPECT_THAT(validDisassembly(pointerPhi("%p", "%p")),
              Not(HasSubstr("OpPhi")));
  EXPECT_THAT(validDisassembly(pointerPhi("%p", "%q")),
              HasSubstr("OpPhi %uint"));
  EXPECT_THAT(validDisassembly(pointerPhi("%p", "%r", ", VariablePointers")),
              HasSubstr("OpPhi %_ptr"));
  EXPECT_THAT(refusalOf(pointerPhi("%p", "%r")),
              HasSubstr("8: error: a phi of Workgroup pointers needs the "
                        "VariablePointers capability"));
}

TEST(Refusals, SayWhereAndWhy) {
  const std::pair<std::string, const char *> cases[] = {
      {"%s = spirv.IAdd %a, %b {no_signed_warp} : i32",
       "'no_signed_warp' of 'spirv.IAdd' names no SPIR-V decoration"},
      {"%k = spirv.Constant [1 : i32] : !spirv.array<2 x i32>",
       "a list of 1 values"},
      {"%k = spirv.Constant dense<0> : tensor<1000000000xi32> : "
       "!spirv.array<1000000000 x i32>",
       "needs 1000000003 words"},
      {"%v = spirv.Variable : !spirv.ptr<i32, Function> spirv.Store "
       "\"Function\" %v, %a [\"MakePointerAvailable\"] : i32",
       "well-formed OpStore"},
      {"spirv.mlir.loop control(DependencyLength) { spirv.Branch ^h ^h: "
       "spirv.BranchConditional %c, ^c, ^m ^c: spirv.Branch ^h ^m: "
       "spirv.mlir.merge }",
       "well-formed OpLoopMerge"},
      {"spirv.Switch %a : i32, [default: ^t, 4: ^t, 4: ^t] ^t:",
       "two cases for 4"},
      {"spirv.Switch %a : i32, [default: ^t, " + repeat("{0}: ^t", 16384) +
           "] ^t:",
       "16384 cases"},
      {"spirv.BranchConditional %c [4294967295, 1], ^t, ^t ^t:",
       "does not fit in 32 bits"},
      {"%s = spirv.Undef : !spirv.struct<(" + repeat("i32", 16384) + ")>",
       "16384 members"},
      {"%s = spirv.Undef : !spirv.struct<spvflow.Sampler.9, ()>",
       "no raw op declares the placeholder type"},
      {"\"spirv.raw.Bogus\"() : () -> ()", "names no instruction"},
      {"\"spirv.raw.Label\"() : () -> ()", "cannot be written in a function"},
      {"%d = \"spirv.raw.DPdx\"() {operands = [3]} : () -> f32",
       "expected an id, but found a literal"},
      {"%d = \"spirv.raw.DPdx\"(%a) {operands = [unit, unit]} : (i32) -> f32",
       "has 2 'unit'"},
      {"%d = \"spirv.raw.value\"() {value = @gone} : () -> f32",
       "no symbol \"gone\""},
  };
  for (const auto &[body, message] : cases)
    EXPECT_THAT(refusalOf(kernelModule(functionOf(body + " spirv.Return"))),
                AllOf(testing::StartsWith("2: error: "), HasSubstr(message)));
  EXPECT_THAT(
      refusalOf(kernelModule("spirv.func @f(" + repeat("%a{0}: i32", 256) +
                             ") \"None\" { spirv.Return }")),
      HasSubstr("2: error: this needs 256 parameters, but SPIR-V allows 255"));
}

TEST(Refusals, CoverWhatTheVerifierLetsThrough) {
  for (std::string type : {"vector<1xf32>", "i0", "none", "() -> ()"})
    EXPECT_THAT(refusalOf(kernelModule("spirv.func @f(%a: " + type +
                                       R"() "None" { spirv.Return })")),
                HasSubstr("2: error: "));
  EXPECT_THAT(refusalOf(shaderModule(R"(
    spirv.GlobalVariable @g bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
    spirv.GlobalVariable @h bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.struct<(f32 [0])> [0])>, StorageBuffer>)")),
              HasSubstr("is both a buffer's Block and part of another"));
}

TEST(Refusals, LeaveTheOutputAsItWas) {
  Session session;
  auto module = session.load(kernelModule(
      functionOf("\"spirv.raw.Bogus\"() : () -> () spirv.Return")));
  llvm::SmallVector<uint32_t> words{1, 2, 3};
  EXPECT_TRUE(mlir::failed(spvflow::serialize(*module, words)));
  EXPECT_THAT(words, testing::ElementsAre(1, 2, 3));
}

TEST(Threads, MayTranslateInOneContextAtOnce) {
  Session session;
  session.context->enableMultithreading();
  std::vector<std::vector<uint32_t>> binaries, results(4);
  for (StringRef second : {"%p", "%q", "%p", "%q"})
    binaries.push_back(session.serialize(pointerPhi("%p", second)));
  auto roundTrip = [&](size_t index) {
    return session.serialize(
        *spvflow::deserialize(binaries[index], session.context.get()));
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (size_t index = 0; index < results.size(); ++index)
      threads.emplace_back([&, index] {
        for (int round = 0; round < 50; ++round)
          results[index] = roundTrip(index);
      });
  }
  for (size_t index = 0; index < results.size(); ++index)
    EXPECT_EQ(results[index], roundTrip(index));
  EXPECT_EQ(session.messages, "");
}
} // namespace
