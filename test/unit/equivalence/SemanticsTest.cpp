//===- SemanticsTest.cpp - The proof against the interpreter --------------===//
//
// Each instruction is run on seeded operands. The proof must then show that it
// gives that result and no other: once by folding constant operands, and once
// by asking the solver about operands that are loaded.
//
//===----------------------------------------------------------------------===//

#include "runtime/launch/Data.h"
#include "spvflow/runtime/Interpreter.h"
#include "test/unit/equivalence/Pair.h"

#include <gtest/gtest.h>
#include <random>

using namespace spvflow;
using namespace spvflow::runtime;
using namespace spvflow::test;
using llvm::formatv;

namespace {

using Words = std::array<uint32_t, 4>;

struct Case {
  /// Computes %r from the words %a to %d, or the floats %x, %y and %z.
  std::string code;
  bool takesFloats;
  /// Whether the solver knows the instruction, and not just the folder.
  bool isSolved;
};

std::vector<Case> listCases() {
  std::vector<Case> cases;
  auto add = [&](const char *pattern, llvm::StringRef names, bool takesFloats,
                 bool isSolved) {
    for (llvm::StringRef name : llvm::split(names, ' '))
      cases.push_back({formatv(pattern, name), takesFloats, isSolved});
  };
  const char *pickBool = "\n%r = OpSelect %u %t %one %zero";
  const char *castFloat = "\n%r = OpBitcast %u %t";
  auto with = [](const std::string &first, const char *second) {
    return first + second;
  };
  add("%r = Op{0} %u %a %b",
      "IAdd ISub IMul UDiv UMod SDiv SRem SMod BitwiseAnd BitwiseOr BitwiseXor "
      "ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic",
      false, true);
  add("%r = Op{0} %u %a", "SNegate Not", false, true);
  add("%r = Op{0} %u %a", "BitCount BitReverse", false, false);
  add("%r = Op{0} %u %a %b %c", "BitFieldSExtract BitFieldUExtract", false,
      true);
  add("%r = Op{0} %u %a %b %c %d", "BitFieldInsert", false, true);
  add("%t = Op{0} %pair %a %b\n%r = OpCompositeExtract %u %t 1",
      "IAddCarry ISubBorrow UMulExtended SMulExtended", false, true);
  add("%s = OpUConvert %byte %a\n%r = Op{0} %u %s", "SConvert UConvert", false,
      true);
  add(with("%t = Op{0} %bool %a %b", pickBool).c_str(),
      "IEqual INotEqual ULessThan ULessThanEqual UGreaterThan "
      "UGreaterThanEqual "
      "SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual",
      false, true);
  add("%r = OpExtInst %u %gl {0} %a", "SAbs SSign", false, true);
  add("%r = OpExtInst %u %gl {0} %a", "FindILsb FindUMsb FindSMsb", false,
      false);
  add("%r = OpExtInst %u %gl {0} %a %b", "SMin SMax UMin UMax", false, true);
  add("%r = OpExtInst %u %gl {0} %a %b %c", "SClamp UClamp", false, true);
  add(with("%t = Op{0} %f %a", castFloat).c_str(), "ConvertSToF ConvertUToF",
      false, false);
  add("%r = Op{0} %u %x", "ConvertFToS ConvertFToU", true, false);
  add(with("%t = Op{0} %f %x %y", castFloat).c_str(), "FAdd FSub FMul", true,
      true);
  add(with("%t = Op{0} %f %x %y", castFloat).c_str(), "FDiv", true, false);
  add(with("%t = Op{0} %bool %x", pickBool).c_str(), "IsNan IsInf", true, true);
  add(with("%t = Op{0} %bool %x %y", pickBool).c_str(),
      "FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan "
      "FOrdGreaterThanEqual FUnordEqual FUnordNotEqual FUnordLessThan "
      "FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual",
      true, true);
  add(with("%t = OpExtInst %f %gl {0} %x", castFloat).c_str(),
      "FAbs Floor Ceil Trunc RoundEven Fract FSign", true, false);
  add(with("%t = OpExtInst %f %gl {0} %x %y", castFloat).c_str(),
      "FMin FMax Step", true, false);
  return cases;
}

/// A shader that stores %result, given the words %a to %d.
std::string makeShader(const Case &test, const Words &words, bool loads,
                       std::optional<uint32_t> claimed) {
  std::string constants, body = "%all0 = OpCopyObject %bool %true\n";
  for (auto [index, name] : llvm::enumerate(llvm::StringRef("abcd"))) {
    constants +=
        formatv("%k{0} = OpConstant %u {1}\n%i{0} = OpConstant %u {0}\n", index,
                words[index]);
    body += formatv("%p{0} = OpAccessChain %pu %buffer %zero %i{0}\n"
                    "%{1} = {2} %u %{3}{0}\n"
                    "%is{0} = OpIEqual %bool %{1} %k{0}\n"
                    "%all{4} = OpLogicalAnd %bool %all{0} %is{0}\n",
                    index, name, loads ? "OpLoad" : "OpCopyObject",
                    loads ? "p" : "k", index + 1);
  }
  return formatv(R"(; Version: 1.3
OpCapability Shader
OpCapability Int8
%gl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %array ArrayStride 4
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0
{0}
%void = OpTypeVoid
%bool = OpTypeBool
%byte = OpTypeInt 8 0
%u = OpTypeInt 32 0
%f = OpTypeFloat 32
%pair = OpTypeStruct %u %u
%array = OpTypeRuntimeArray %u
%block = OpTypeStruct %array
%pb = OpTypePointer StorageBuffer %block
%pu = OpTypePointer StorageBuffer %u
%buffer = OpVariable %pb StorageBuffer
%true = OpConstantTrue %bool
%zero = OpConstant %u 0
%one = OpConstant %u 1
%claimed = OpConstant %u {1}
{2}
%type = OpTypeFunction %void
%main = OpFunction %void None %type
%entry = OpLabel
{3}
%x = OpBitcast %f %a
%y = OpBitcast %f %b
{4}
%result = OpSelect %u %all4 {5} %zero
OpStore %p0 %result
OpReturn
OpFunctionEnd
)",
                 test.takesFloats && llvm::StringRef(test.code).contains("%t")
                     ? "OpDecorate %t NoContraction"
                     : "",
                 claimed.value_or(0), constants, body, test.code,
                 claimed ? "%claimed" : "%r");
}

/// Nothing if the result is undefined, or a NaN with its free payload.
std::optional<uint32_t> interpretCase(const Case &test, const Words &words) {
  auto subject = loadSubject(makeShader(test, words, /*loads=*/false, {}));
  Outcome outcome =
      interpret(subject->module(), {.inputs = {wordBuffer({}, 4)}});
  EXPECT_NE(outcome.status, Status::Unsupported) << outcome.message;
  if (outcome.status != Status::Computed)
    return std::nullopt;
  uint32_t result = elementAt(outcome.values[0], 0);
  if (test.takesFloats && std::isnan(decodeFloat(ElementType::F32, result)))
    return std::nullopt;
  return result;
}

Words drawWords(const Case &test, std::mt19937 &random) {
  Words words;
  for (uint32_t &word : words) {
    uint32_t small = random() % 16;
    word =
        !test.takesFloats
            ? (random() % 2 ? small : boundaryValue(ElementType::I32, random()))
        : test.isSolved && random() % 2
            ? boundaryValue(ElementType::F32, random())
            : encodeFloat(ElementType::F32, (small - 6.0) / 4);
  }
  return words;
}

/// SPVFLOW_SAMPLES sets the number of operands that each instruction gets.
TEST(Semantics, EachInstructionMeansWhatTheInterpreterComputes) {
  const char *text = std::getenv("SPVFLOW_SAMPLES");
  unsigned samples = text ? std::stoul(text) : 2;
  std::mt19937 random(1);
  for (const Case &test : listCases()) {
    unsigned checked = 0;
    for (unsigned tries = 0; checked < samples && tries < 100 * samples;
         ++tries) {
      Words words = drawWords(test, random);
      std::optional<uint32_t> result = interpretCase(test, words);
      if (!result)
        continue;
      SCOPED_TRACE(
          formatv("{0} on {1:$[, ]}", test.code, llvm::iterator_range(words))
              .str());
      auto proves = [&](bool loads, uint32_t claimed) {
        return isProved(*loadSubject(makeShader(test, words, loads, {})),
                        *loadSubject(makeShader(test, words, loads, claimed)));
      };
      EXPECT_TRUE(proves(/*loads=*/false, *result));
      // The solver is slow, so it gets every other sample.
      if (checked++ % 2)
        EXPECT_FALSE(proves(/*loads=*/false, *result ^ 1));
      else if (test.isSolved)
        EXPECT_TRUE(proves(/*loads=*/true, *result));
    }
    EXPECT_EQ(checked, samples) << test.code;
  }
}

} // namespace
