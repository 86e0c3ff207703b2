//===- NothingLostTest.cpp - What cannot be written is reported -----------===//

#include "binary/Module.h"
#include "input/Input.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Translate.h"
#include "validate/prover/Prove.h"

#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace spvflow;
using namespace spvflow::test;
using testing::HasSubstr;
using validate::Proof;

namespace {

constexpr const char *kGlobals =
    "spirv.SpecConstant @s = 300 : i32 "
    "spirv.GlobalVariable @g : !spirv.ptr<i32, Workgroup> ";

/// `body` is on line 2.
std::string kernelWith(const std::string &body) {
  return kernelModule(kGlobals + functionOf(body + " spirv.Return"));
}

std::string warningsFor(const std::string &text) {
  Session session;
  EXPECT_FALSE(session.serialize(text).empty()) << session.messages;
  return session.messages;
}

TEST(Attributes, ThatCannotBeWrittenGetAWarning) {
  for (
      const char *op : {
          R"(%x = "spirv.Constant"() {value = 1 : i32, ATTRIBUTE} : () -> i32)",
          R"(%x = "spirv.Undef"() {ATTRIBUTE} : () -> i32)",
          R"(%x = "spirv.mlir.referenceof"() {spec_const = @s, ATTRIBUTE} : () -> i32)",
          R"(%x = "spirv.mlir.addressof"() {variable = @g, ATTRIBUTE} : () -> !spirv.ptr<i32, Workgroup>)",
          R"(%x = "spirv.raw.value"() {value = "null", ATTRIBUTE} : () -> i32)",
          R"(%p = spirv.Variable : !spirv.ptr<i32, Function> "spirv.Store"(%p, %a) {ATTRIBUTE} : (!spirv.ptr<i32, Function>, i32) -> ())",
          R"("spirv.raw.Nop"() {ATTRIBUTE} : () -> ())",
          R"("spirv.raw.label"() {label = 1, ATTRIBUTE} : () -> ())",
          R"("spirv.Branch"()[^next] {ATTRIBUTE} : () -> () ^next:)",
          R"("spirv.Return"() {ATTRIBUTE} : () -> () ^dead:)",
          R"("spirv.mlir.selection"() ({ spirv.BranchConditional %c, ^m, ^m ^m: spirv.mlir.merge }) {selection_control = #spirv.selection_control<None>, ATTRIBUTE} : () -> ())",
          R"(spirv.mlir.selection { spirv.BranchConditional %c, ^m, ^m ^m: "spirv.mlir.merge"() {ATTRIBUTE} : () -> () })",
      }) {
    SCOPED_TRACE(op);
    auto with = [&](StringRef attribute) {
      auto [before, after] = StringRef(op).split("ATTRIBUTE");
      return warningsFor(kernelWith((before + attribute + after).str()));
    };
    for (std::string name : {"non_uniform", "bogus", "spvflow.decorations"})
      EXPECT_THAT(with(name), HasSubstr("2: warning: attribute '" + name));
    EXPECT_EQ(with("my.note"), "");
  }
}

TEST(Attributes, OutsideFunctionsGetAWarningToo) {
  std::string function = R"(spirv.func @k() "None" { spirv.Return } )";
  for (
      const std::string &globals : std::vector<std::string>{
          function +
              R"("spirv.EntryPoint"() {execution_model = #spirv.execution_model<Kernel>, fn = @k, interface = [], volatile} : () -> ())",
          R"(spirv.GlobalVariable @g {spvflow.initialiser = 1 : i32} : !spirv.ptr<i32, Workgroup>)",
          R"(spirv.func @f(%a: i32) -> (i32 {spvflow.decorations = [["Volatile"]]}) "None" { spirv.ReturnValue %a : i32 })"})
    EXPECT_THAT(warningsFor(kernelModule(globals)),
                HasSubstr("2: warning: attribute '"));
}

std::string conversionWith(const std::string &attributes) {
  return kernelWith(
      "%s = spirv.mlir.referenceof @s : i32 "
      R"(%r = spirv.SpecConstantOperation wraps "spirv.SConvert"(%s) )" +
      attributes + " : (i32) -> i8 %w = spirv.SConvert %r : i8 to i32");
}

TEST(Attributes, InsideASpecConstantOperationAreWrittenAndProved) {
  Session session;
  auto saturated = session.load(conversionWith("{saturated_conversion}"));
  std::vector<uint32_t> words = session.serialize(*saturated);
  EXPECT_THAT(disassemble(words), HasSubstr("SaturatedConversion"));
  auto verdictOn = [&](ArrayRef<uint32_t> binary) {
    binary::Module module = llvm::cantFail(binary::Module::parse(binary));
    return validate::prove(*saturated, validate::Inspection(module, "binary"))
        .verdict;
  };
  EXPECT_EQ(verdictOn(words), Proof::Proved);
  EXPECT_EQ(verdictOn(session.serialize(conversionWith(""))), Proof::Refuted);
  EXPECT_THAT(refusalOf(conversionWith("{bogus}")),
              HasSubstr("2: error: attribute 'bogus'"));
}

/// Both the commands' loader and the library's serializer must refuse a module
/// that MLIR's verifier accepts.
void expectContradiction(const std::string &text, const std::string &message) {
  SCOPED_TRACE(text);
  Session loading, serializing;
  EXPECT_FALSE(input::loadModule(llvm::cantFail(input::makeInput("in", text)),
                                 loading.context.get()));
  auto module = parseSourceString<spirv::ModuleOp>(
      text, ParserConfig(serializing.context.get()));
  ASSERT_TRUE(module) << serializing.messages;
  EXPECT_TRUE(serializing.serialize(*module).empty());
  for (const Session *session : {&loading, &serializing})
    EXPECT_THAT(
        session->messages,
        testing::AllOf(testing::StartsWith("2: error"), HasSubstr(message)));
}

TEST(Contradictions, OfTypesAreRefused) {
  expectContradiction(
      kernelWith("%r = spirv.mlir.selection -> i32 { spirv.Branch ^m "
                 "^m: spirv.mlir.merge %c : i1 }"),
      "yields ('i1'), but");
  expectContradiction(kernelWith("%r = spirv.mlir.selection -> i32 { "
                                 "spirv.Branch ^m ^m: spirv.mlir.merge }"),
                      "yields (), but");
  expectContradiction(
      kernelWith("%k = spirv.Constant 1.0 : f32 "
                 R"(%p = "spirv.Variable"(%k) {storage_class = )"
                 "#spirv.storage_class<Function>} : (f32) -> "
                 "!spirv.ptr<i32, Function>"),
      "an initializer of type 'f32'");
  expectContradiction(
      kernelModule("spirv.SpecConstant @a = 1.0 : f32 spirv.GlobalVariable @g "
                   "initializer(@a) : !spirv.ptr<i32, CrossWorkgroup>"),
      "an initializer of type 'f32'");
}

TEST(Contradictions, BetweenOperandsAndResultsAreRefused) {
  expectContradiction(
      kernelWith(
          R"(%x = "spirv.GL.SClamp"(%a, %a, %b) : (i32, i32, i32) -> i64)"),
      "an operand of type 'i32', but needs one of type 'i64'");
  std::string sum =
      "%x = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %a : i32 -> ";
  expectContradiction(kernelWith(sum + "i64"), "a value of type 'i32'");
  EXPECT_EQ(warningsFor(kernelWith(sum + "ui32")), "");
}

TEST(Contradictions, OfShapesAndSignsAreRefused) {
  expectContradiction(kernelWith("%v = spirv.Undef : vector<2xf32> "
                                 "%r = spirv.GL.Cross %v, %v : vector<2xf32>"),
                      "three components");
  for (const char *op : {"UDiv %s, %s : si32", "UConvert %s : si32 to si64",
                         "IAddCarry %s, %s : !spirv.struct<(si32, si32)>"}) {
    std::string body = std::string("%s = spirv.Undef : si32 %r = spirv.") + op;
    expectContradiction(shaderModule(functionOf(body + " spirv.Return")),
                        "an unsigned or signless result");
    EXPECT_EQ(warningsFor(kernelWith(body)), "");
  }
}

/// The commands' loader must refuse what MLIR would misread or crash on.
std::string loadError(const std::string &text) {
  Session session;
  EXPECT_FALSE(input::loadModule(llvm::cantFail(input::makeInput("in", text)),
                                 session.context.get()));
  return session.messages;
}

TEST(SpecConstantComposites, OfOtherSymbolsAreRefused) {
  for (std::string name : {"@g", "@missing", "@c"})
    EXPECT_THAT(
        loadError(kernelModule(
            kGlobals +
            ("spirv.SpecConstantComposite @c (@s, " + name + ") : ") +
            "vector<2xi32>")),
        HasSubstr("names " + name + ", but that is not a spirv.SpecConstant"));
}

TEST(Sizes, ThatTheParserWouldTruncateAreRefused) {
  for (std::string type :
       {"array<4294967297 x i32>", "matrix<4294967298 x vector<2xf32>>",
        "coopmatrix<16x4294967312xf32, Subgroup, MatrixA>"})
    EXPECT_THAT(loadError(kernelWith("%u = spirv.Undef : !spirv." + type)),
                HasSubstr("must fit in 32 bits"));
  EXPECT_EQ(warningsFor(
                kernelWith("%u = spirv.Undef : !spirv.array<4294967295 x i8>")),
            "");
}

TEST(Names, OfStructsMayHoldLongNumbers) {
  Session session;
  std::string text = kernelWith("%u = spirv.Undef : !spirv.struct<a" +
                                std::string(3000, '1') + ", (i32)>");
  EXPECT_TRUE(input::loadModule(llvm::cantFail(input::makeInput("in", text)),
                                session.context.get()))
      << session.messages;
}

TEST(Contradictions, OfReferencesAreRefused) {
  expectContradiction(
      kernelModule(R"(spirv.func @f() "None" attributes {linkage_attributes = )"
                   R"(#spirv.linkage_attributes<linkage_name = "f", )"
                   "linkage_type = <Import>>} { spirv.Return }"),
      "cannot have a body");
  std::string function = R"(spirv.func @f(%a: i32) "None" { spirv.Return } )";
  expectContradiction(
      shaderModule(function + R"(spirv.EntryPoint "GLCompute" @f)"),
      "has parameters");
  expectContradiction(
      kernelModule(function + R"(spirv.ExecutionMode @f "LocalSize", 1, 1, 1)"),
      "not an entry point");
  expectContradiction(
      kernelModule(
          R"(spirv.func @f(%a: i32) -> i32 "None" { )"
          R"(spirv.ReturnValue %a : i32 } spirv.EntryPoint "Kernel" @f)"),
      "returns a value");
}

TEST(SpecConstantOperations, ComeBackFromAChainOfAnyLength) {
  constexpr unsigned kLength = 3000;
  // The first chain comes back as stock ops, and the second as raw ones.
  for (const char *attributes : {"", "{no_signed_wrap}"}) {
    std::string body = "%v0 = spirv.mlir.referenceof @s : i32\n";
    for (unsigned i = 0; i < kLength; ++i)
      body +=
          llvm::formatv(R"(%v{0} = spirv.SpecConstantOperation wraps )"
                        R"("spirv.IAdd"(%v{1}, %v0) {2} : (i32, i32) -> i32 )",
                        i + 1, i, i + 1 == kLength ? attributes : "");
    body += llvm::formatv("%x = spirv.Not %v{0} : i32", kLength);
    Session session;
    std::vector<uint32_t> words = session.serialize(kernelWith(body));
    auto back = session.deserialize(words);
    ASSERT_TRUE(back) << session.messages;
    EXPECT_EQ(StringRef(disassemble(session.serialize(*back)))
                  .count("OpSpecConstantOp"),
              kLength);
    binary::Module module = llvm::cantFail(binary::Module::parse(words));
    EXPECT_EQ(
        validate::prove(*back, validate::Inspection(module, "binary"), {true})
            .verdict,
        Proof::Proved);
  }
}

} // namespace
