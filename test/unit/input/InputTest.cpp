//===- InputTest.cpp - Kinds of file, and the module found in MLIR --------===//

#include "input/Input.h"
#include "dialect/Workarounds.h"
#include "input/Limits.h"
#include "input/Print.h"
#include "test/unit/support/Files.h"

#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace spvflow::input {
namespace {

Input make(std::string bytes) {
  return llvm::cantFail(makeInput("in.mlir", std::move(bytes)));
}

std::string refusal(std::string bytes) {
  return toString(makeInput("in", std::move(bytes)).takeError());
}

/// The diagnostics, then the module if there is one.
std::string load(std::string bytes, StringRef choice = {}) {
  auto context = createContext();
  std::string text;
  llvm::raw_string_ostream out(text);
  ScopedDiagnosticHandler handler(context.get(), [&](Diagnostic &diagnostic) {
    out << diagnostic.getLocation() << ": " << diagnostic << '\n';
    for (Diagnostic &note : diagnostic.getNotes())
      out << note << '\n';
  });
  if (auto module = loadModule(make(std::move(bytes)), context.get(), choice)) {
    EXPECT_TRUE(succeeded(verify(*module)));
    module->print(out);
  }
  return text;
}

std::string moduleText(const std::string &name, const std::string &body = "") {
  return "spirv.module " + name +
         " Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {\n" + body +
         "}\n";
}

std::string underTarget(const std::string &triple, const std::string &body) {
  return "module attributes {tt.warps = 8, spirv.target_env = "
         "#spirv.target_env<#spirv.vce<" +
         triple + ">, #spirv.resource_limits<>>} {\n" + body + "}\n";
}

TEST(Input, TellsKindsByContent) {
  EXPECT_EQ(make("\x03\x02\x23\x07").kind, InputKind::Binary);
  EXPECT_EQ(make("\x07\x23\x02\x03").kind, InputKind::Binary);
  EXPECT_EQ(make("ML\xefR").kind, InputKind::MlirBytecode);
  EXPECT_EQ(make("; SPIR-V\n OpCapability Shader").kind, InputKind::Assembly);
  EXPECT_EQ(make("%1 = OpTypeVoid").kind, InputKind::Assembly);
  EXPECT_EQ(make("// OpPhi\nmodule {}").kind, InputKind::MlirText);
  EXPECT_EQ(make("#version = 3").kind, InputKind::MlirText);
  EXPECT_EQ(make("#map = affine_map<() -> ()>").kind, InputKind::MlirText);
}

TEST(Input, CleansText) {
  for (const std::string &saved :
       {"a\r\nb"s, "a\rb"s, "\033[1;31ma\033[0m\nb"s, "\xef\xbb\xbf"s + "a\nb",
        "\xff\xfe"s + "a\0\r\0\n\0b\0"s, "\xfe\xff\0a\0\n\0b"s})
    EXPECT_EQ(make(saved).contents, "a\nb");
}

TEST(Input, NamesWhatElseItIs) {
  EXPECT_THAT(refusal(""), HasSubstr("is empty"));
  EXPECT_THAT(refusal("// x\n"), HasSubstr("but for comments"));
  EXPECT_THAT(refusal("/* x */\n#version 450\n"), HasSubstr("GLSL source"));
  EXPECT_THAT(refusal("; ModuleID\ndefine void @f()"), HasSubstr("LLVM IR"));
  EXPECT_THAT(refusal("\x03\x02"), HasSubstr("truncated"));
  EXPECT_THAT(refusal("\xff\xfe\x03\0\x02\0#\0\x07\0"s),
              HasSubstr("PowerShell"));
  EXPECT_THAT(refusal("abc\0def"s), HasSubstr("magic number"));
}

TEST(Input, FindsTheModuleBesideHostCode) {
  EXPECT_EQ(load(R"(module attributes {gpu.container_module, x.y = #x.z<1>} {
    func.func @host(%m: memref<4xf32>, %i: index, %c: i1) {
      scf.if %c { %v = vector.load %m[%i] : memref<4xf32>, vector<2xf32> }
      return
    }
    gpu.module @kernels {)" +
                 moduleText("") + "}}"),
            load(moduleText("")));
}

TEST(Input, ChoosesAmongModules) {
  std::string two = moduleText("@a") + "module @b {" + moduleText("") + "}";
  EXPECT_THAT(load(two),
              AllOf(HasSubstr("holds 2 SPIR-V modules"),
                    HasSubstr("module 1 is @a"), HasSubstr("module 2 is @b")));
  EXPECT_EQ(load(two, "a"), load(moduleText("@a")));
  EXPECT_EQ(load(two, "@b"), load(moduleText("")));
  EXPECT_EQ(load(two, "2"), load(moduleText("")));
  EXPECT_THAT(load(two, "c"), HasSubstr("no SPIR-V module is called 'c'"));
  EXPECT_THAT(load("module {}"), HasSubstr("holds no spirv.module"));
}

TEST(Input, ReadsBytecode) {
  auto context = createContext();
  auto module = loadModule(make(moduleText("@a")), context.get());
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, out)));
  EXPECT_EQ(load(bytes), load(moduleText("@a")));
  EXPECT_THAT(load(bytes.substr(0, bytes.size() / 2)), HasSubstr("truncated"));
}

TEST(Input, OutlivesDamagedBytecode) {
  auto context = createContext();
  auto module = loadModule(
      make(test::readFile(test::sourcePath("examples/if-else.mlir"))),
      context.get());
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  ASSERT_TRUE(succeeded(writeBytecodeToFile(*module, out)));
  ScopedDiagnosticHandler ignore(context.get(), [](Diagnostic &) {});
  size_t refused = 0;
  for (size_t at = 4; at < bytes.size(); at += 7) {
    std::string damaged = bytes;
    damaged[at] = '\x7f';
    refused += !loadModule(make(damaged), context.get());
  }
  EXPECT_GT(refused, 10U);
}

TEST(Input, ReadsTheLastDumpOfALog) {
  std::string banner = "// -----// IR Dump After CSE (cse) //----- //\n";
  std::string log = "$ mlir-opt\n" + banner + moduleText("@a") + "\n" + banner +
                    moduleText("@b") + "\n" + banner + "module {\n}\n\ndone\n";
  EXPECT_THAT(load(log), AllOf(HasSubstr(":6:1): reading this dump"),
                               HasSubstr("spirv.module @b")));
  EXPECT_THAT(load(log, "a"), HasSubstr("spirv.module @a"));
  EXPECT_THAT(load(log + banner + "spirv.func @f() \"None\"\n"),
              HasSubstr("--mlir-print-ir-module-scope"));
}

TEST(Input, DropsNoModuleOfALog) {
  std::string banner = "// -----// IR Dump After CSE (cse) //----- //\n";
  auto context = createContext();
  ScopedDiagnosticHandler ignore(context.get(), [](Diagnostic &) {});
  auto count = [&](const std::string &text) {
    return loadAll(make(text), context.get()).modules.size();
  };
  std::string a = banner + moduleText("@a") + "\n",
              b = banner + moduleText("@b") + "\n";
  EXPECT_EQ(count(a + b + a + b), 2U);
  EXPECT_EQ(count("// a comment\n" + a + moduleText("@b")), 2U);
  EXPECT_THAT(load(a + b, "@a"), HasSubstr("spirv.module @a"));
  EXPECT_THAT(load(a + banner + "spirv.func @f() \"None\"\n", "a"),
              HasSubstr("no whole module"));
}

TEST(Input, RefusesWhatWouldStallOrCrashMlir) {
  EXPECT_THAT(load("#a = " + std::string(3000, '7')), HasSubstr("more digits"));
  EXPECT_THAT(load(moduleText("", "%d = spirv.Not %c#200000000 : i32")),
              HasSubstr("more digits"));
  EXPECT_THAT(load(moduleText("", R"(spirv.func @f(%a: i32) "None" {
    %x = spirv.SpecConstantOperation wraps "spirv.IAdd"(%a, %a) : (i32, i32) -> i32
    spirv.Return })")),
              HasSubstr("not a block argument"));
}

TEST(Input, SplitsAGroupOfResultsOfAnySize) {
  std::string text = "%0:1100 = x " + std::string(1100, ' ') +
                     "spirv.Switch %x : i32, [default: ^b(%0#1099 : i32)]";
  dialect::respellSwitches(text);
  EXPECT_THAT(text,
              AllOf(HasSubstr(", %r0.1099 = x"), HasSubstr("^b(%r0.1099 :")));
}

TEST(Input, TakesPoisonForUndef) {
  EXPECT_THAT(load(moduleText("", R"(spirv.func @f() -> i32 "None" {
    %p = ub.poison : i32
    spirv.ReturnValue %p : i32 })")),
              HasSubstr("spirv.Undef : i32"));
}

TEST(Input, ReadsTheCaseLiteralsThatMlirPrints) {
  std::string text = moduleText("", R"(spirv.func @f(%x: i64) "None" {
    spirv.Switch %x : i64, [
      default: ^end,
      18446744073709551574: ^end,
      9223372036854775808: ^end,
      9223372036854775807: ^end
    ]
    ^end: spirv.Return })");
  auto context = createContext();
  auto module = loadModule(make(text), context.get());
  ASSERT_TRUE(module);
  EXPECT_THAT(printModule(*module),
              AllOf(HasSubstr(" -42: ^"), HasSubstr(" -9223372036854775808: ^"),
                    HasSubstr(" 9223372036854775807: ^")));
}

TEST(Input, ReadsTheCaseOperandsThatMlirPrints) {
  std::string text = moduleText("", R"(spirv.func @f(%x: i32) "None" {
    %0:2 = spirv.mlir.selection -> i32, i32 {
      spirv.Branch ^merge
    ^merge: spirv.mlir.merge %x, %x : i32, i32
    } // a " in a comment
    spirv.Switch %0#0 : i32, [
      default: ^end(%x, %0#1 : i32, i32)
    ] {note = "%0#1"}
    ^end(%a: i32, %b: i32): spirv.Return })");
  auto context = createContext();
  auto module = loadModule(make(text), context.get());
  ASSERT_TRUE(module);
  EXPECT_THAT(printModule(*module),
              AllOf(HasSubstr("%0, %r0.1 = spirv.mlir.selection"),
                    HasSubstr("spirv.Switch %0 :"), HasSubstr("\"%0#1\""),
                    HasSubstr("(%arg0, %r0.1 : i32, i32)")));
}

TEST(Input, RecognizesOlderSyntax) {
  EXPECT_THAT(load("spv.module Logical GLSL450 {}"), HasSubstr("older MLIR"));
  EXPECT_THAT(load(moduleText("", R"(
    spirv.func @f(%p: !spirv.ptr<vector<2xi32>, Function>, %i: i32) "None" {
      %q = spirv.AccessChain %p[%i] : !spirv.ptr<vector<2xi32>, Function>, i32
      spirv.Return })")),
              HasSubstr("now ends in `-> RESULT-TYPE`"));
  EXPECT_THAT(load("spirv.module Wrong"), Not(HasSubstr("older MLIR")));
}

TEST(Input, MeasuresNesting) {
  auto tooDeepAt = [](StringRef text, size_t limit) {
    std::optional<Excess> excess = findExcess(text, limit);
    return excess && excess->kind == Excess::Depth ? excess->offset : 0;
  };
  EXPECT_EQ(tooDeepAt("{[(<>)]}", 4), 0U);
  EXPECT_EQ(tooDeepAt("{[(<>)]}", 3), 3U);
  EXPECT_EQ(tooDeepAt("\"((\\\"(\" // ((\n(a <= b)(c)", 2), 0U);
  EXPECT_EQ(tooDeepAt("<() -> <<", 2), 8U);
  EXPECT_EQ(tooDeepAt("!a = <x>\n!b = <!a>\n!c = <!b>", 2), 25U);
  EXPECT_EQ(tooDeepAt("!a = i32\n{{!a}} {{!a}}", 2), 0U);
  EXPECT_EQ(tooDeepAt("!a = <x> !b =\n<!a> !c = <!b>", 2), 25U);
}

TEST(Input, RefusesAliasesThatDouble) {
  std::string text = "#a0 = [1]\n";
  for (int i = 1; i < 64; ++i)
    text += llvm::formatv("#a{0} = [#a{1}, #a{1}]\n", i, i - 1);
  EXPECT_THAT(load(text),
              HasSubstr("alias expands to more text than the limit"));
  text = "#a0 = [1]\n";
  for (int i = 1; i < 64; ++i)
    text += llvm::formatv("#a{0} = // twice\n[#a{1}, #a{1}]\n", i, i - 1);
  EXPECT_THAT(load(text),
              HasSubstr("alias expands to more text than the limit"));
}

TEST(Input, PassesOverHostCodeOfAnyDialect) {
  std::string host = R"(module {
    llvm.func @main() {
      llvm.return // }
    }
    tt.func @f(%p: !tt.ptr<f32>) -> i32
)";
  EXPECT_EQ(load(host + moduleText("") + "}"), load(moduleText("")));
  EXPECT_THAT(load(host + moduleText("", "tt.x\n") + "}"),
              HasSubstr(":7:1): Dialect `tt' not found"));
  EXPECT_THAT(load(moduleText("") + "spriv.ExecutionMode @k"),
              HasSubstr("`spriv' not found"));
}

TEST(Input, FindsModulesInsideOpsOfAnyDialect) {
  auto executable = [](const std::string &name) {
    return "hal.executable private @" + name + R"( {
      hal.executable.variant public @spirv target(<"a", {x = "}", spirv.y = 1}>) {
        hal.executable.export public @main ordinal(0)
            layout(#layout) attributes {workgroup_size = [1 : index]} {
        ^bb0(%device: !hal.device):
          %x, %y = flow.count %device
          hal.return %x : index
        }
        builtin.module attributes {hal.note = #hal.anything<"{">} {
          util.global private @g : i32
)" + moduleText("@m" + name) +
           "}\n}\n}\n";
  };
  std::string text = "#layout = #hal.layout<[1]>\nmodule @all\n{\n" +
                     executable("a") + executable("b") + "}";
  EXPECT_THAT(load(text), HasSubstr("module 2 is @mb in @spirv in @b in @all"));
  EXPECT_EQ(load(text, "b"), load(moduleText("@mb")));
  EXPECT_EQ(load("x.y @z { " + moduleText("") + "} {a = 1}"),
            load(moduleText("")));
  EXPECT_EQ(
      load("\"x.y\"() ({\n x.z 1\n" + moduleText("") + "}) {a} : () -> ()"),
      load(moduleText("")));
  EXPECT_THAT(load("x.y\n @z {\n" + moduleText("", "  spirv.Bogus\n") + "}"),
              HasSubstr(":4:3): custom op 'spirv.Bogus' is unknown"));
}

TEST(Input, TakesTheTargetOfAnOpOfAnyDialect) {
  EXPECT_THAT(
      load(R"(x.variant @v target(<{spirv.target_env = #spirv.target_env<
      #spirv.vce<v1.1, [Shader, Linkage], []>, #spirv.resource_limits<>>}>) {
    spirv.module Logical GLSL450 {}
  })"),
      HasSubstr("requires #spirv.vce<v1.1, [Shader, Linkage], []>"));
}

TEST(Input, FindsTheSpirvObjectsOfGpuBinaries) {
  std::string text = R"(gpu.binary @a [#gpu.object<#nvvm.target, "\7FELF">,
      #gpu.object<#xevm.target<O = 2>, "\03\02#\07a">]
    gpu.binary @b [#gpu.object<#xevm.target, "\03\02#\07b">]
)" + moduleText("");
  auto context = createContext();
  Contents all = loadAll(make(text), context.get());
  EXPECT_EQ(all.modules.size(), 1U);
  ASSERT_EQ(all.binaries.size(), 2U);
  EXPECT_EQ(all.binaries[0].name, "in.mlir[@a]");
  for (StringRef choice : {"b", "3"})
    EXPECT_EQ(
        loadOne(make(text), context.get(), choice).binaries.at(0).contents,
        "\x03\x02#\x07"
        "b");
  EXPECT_THAT(load(text, "a"), HasSubstr("is SPIR-V already"));
}

TEST(Input, WarnsOfACaseThatDoesNotFitItsSelector) {
  auto withCase = [](const std::string &type, const std::string &literal) {
    return load("!byte = i8\n" +
                moduleText("", "spirv.func @f(%x: " + type + ") \"None\" {\n" +
                                   "spirv.Switch %x : " + type +
                                   ", [default: ^e, 1: ^e,\n" + literal +
                                   ": ^e] ^e: spirv.Return }"));
  };
  for (auto [type, literal] : {std::pair("i8", "256"),
                               {"!byte", "-129"},
                               {"ui16", "0x10000"},
                               {"i32", "4294967298"}})
    EXPECT_THAT(withCase(type, literal),
                HasSubstr(":5:1): the case "s + literal + " does not fit"));
  for (auto [type, literal] :
       {std::pair("i8", "255"), {"i8", "-128"}, {"i64", "4294967298"}})
    EXPECT_THAT(withCase(type, literal), Not(HasSubstr("does not fit")));
}

/// The bytecode of a module that carries an attribute.
std::string bytecodeWith(function_ref<Attribute(Builder &)> makeAttribute) {
  auto context = createContext();
  Builder builder(context.get());
  auto module = loadModule(make(moduleText("")), context.get());
  module.get()->setAttr("my.note", makeAttribute(builder));
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  EXPECT_TRUE(succeeded(writeBytecodeToFile(*module, out)));
  return bytes;
}

TEST(Input, BoundsTheWidthOfIntegers) {
  for (std::string type : {"i4097", "ui16777215", "vector<4xsi99999>"})
    EXPECT_THAT(load("#a = 1 : " + type), HasSubstr("limit of 4096 bits"));
  EXPECT_EQ(load("#i99999 = [1 : i4096, @i99999]\n" + moduleText("")),
            load(moduleText("")));
  auto ofWidth = [](unsigned width) {
    return load(bytecodeWith([&](Builder &builder) {
      return builder.getIntegerAttr(builder.getIntegerType(width), 1);
    }));
  };
  EXPECT_THAT(ofWidth(4096), HasSubstr("my.note = 1 : i4096"));
  EXPECT_THAT(ofWidth(4097), HasSubstr("limit of 4096 bits"));
}

TEST(Input, BoundsTheAttributesOfBytecode) {
  auto nested = [](unsigned depth, unsigned width) {
    return load(bytecodeWith([&](Builder &builder) {
      Attribute value = builder.getUnitAttr();
      for (unsigned level = 0; level < depth; ++level)
        value = builder.getArrayAttr(SmallVector<Attribute>(width, value));
      return value;
    }));
  };
  EXPECT_THAT(nested(100, 1), HasSubstr("my.note = [[["));
  EXPECT_THAT(nested(2100, 1), HasSubstr("limit of 2048 levels"));
  EXPECT_THAT(nested(3, 200), HasSubstr("expands to more text than the limit"));
}

TEST(TargetEnv, WrapsBareKernels) {
  std::string text =
      load(underTarget("v1.4, [Addresses, Kernel, Int64, Float64, Linkage], "
                       "[SPV_KHR_expect_assume]",
                       R"(spirv.GlobalVariable @id built_in("LocalInvocationId")
           : !spirv.ptr<vector<3xi64>, Input>
         spirv.GlobalVariable @shared : !spirv.ptr<i32, Workgroup>
         spirv.GlobalVariable @unused : !spirv.ptr<i32, Workgroup>
         spirv.func @f() "None" {
           %0 = spirv.mlir.addressof @id : !spirv.ptr<vector<3xi64>, Input>
           spirv.Return }
         spirv.func @k() "None" attributes {spirv.entry_point_abi =
             #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
           %0 = spirv.mlir.addressof @shared : !spirv.ptr<i32, Workgroup>
           spirv.FunctionCall @f() : () -> ()
           spirv.Return })"));
  EXPECT_THAT(text, HasSubstr("spirv.module Physical64 OpenCL requires "
                              "#spirv.vce<v1.4, [Addresses, Kernel, Int64], "
                              "[]>"));
  EXPECT_THAT(text, HasSubstr("EntryPoint \"Kernel\" @k, @shared, @id\n"));
  EXPECT_THAT(text, HasSubstr("ExecutionMode @k \"LocalSize\", 8, 1, 1"));
}

TEST(TargetEnv, LowersAShadersParameters) {
  std::string text = load(underTarget("v1.3, [Shader, Int8], []", R"(
    spirv.module Logical GLSL450 {
      spirv.func @k(%p: !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
          {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) "None"
          attributes {spirv.entry_point_abi =
            #spirv.entry_point_abi<workgroup_size = [8, 1, 1]>} {
        spirv.Return } })"));
  EXPECT_THAT(text,
              AllOf(HasSubstr("bind(0, 1)"), Not(HasSubstr("Int8], []> ")),
                    HasSubstr("EntryPoint \"GLCompute\" @k\n")));
  EXPECT_EQ(StringRef(text).count("spirv.ExecutionMode"), 1U);
}

TEST(TargetEnv, RefusesWhatTheTargetLacks) {
  std::string function = "spirv.func @f(%x: f64) \"None\" { spirv.Return }";
  EXPECT_THAT(load(underTarget("v1.0, [Kernel, Addresses], []", function)),
              HasSubstr(":2:1): 'spirv.func' op needs Float64"));
  EXPECT_THAT(load(function), HasSubstr("cannot tell the SPIR-V version"));
  EXPECT_THAT(load(underTarget("v1.2, [Kernel, Addresses, GroupNonUniform], []",
                               R"(spirv.func @f() "None" {
    %0 = spirv.GroupNonUniformElect <Subgroup> : i1  spirv.Return })")),
              HasSubstr("needs SPIR-V v1.3"));
}

std::string loadShaderTaking(const std::string &type) {
  return load(
      underTarget("v1.3, [Shader], []", "spirv.func @k(%p: " + type + R"(
        {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) "None"
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} { spirv.Return })"));
}

TEST(TargetEnv, RefusesParametersThatMlirCannotLower) {
  EXPECT_THAT(
      loadShaderTaking("!spirv.ptr<!spirv.sampled_image<!spirv.image<f32, "
                       "Dim2D, NoDepth, NonArrayed, SingleSampled, "
                       "NeedSampler, Unknown>>, UniformConstant>"),
      HasSubstr("bind(0, 1)"));
  for (std::string type :
       {"!spirv.ptr<f32, StorageBuffer>", "!spirv.struct<(f32)>", "f32",
        "!spirv.ptr<!spirv.struct<s, (f32)>, StorageBuffer>"})
    EXPECT_THAT(loadShaderTaking(type),
                HasSubstr(":2:1): parameter 0 of a shader's entry point"));
}

TEST(TargetEnv, LoadsTritonsDumps) {
  std::string folder = test::sharedPath("triton");
  if (folder.empty())
    GTEST_SKIP() << "the outside inputs were not given";
  for (const std::string &path : test::filesIn(folder, ".mlir"))
    EXPECT_THAT(load(test::readFile(path)),
                AllOf(HasSubstr("[Addresses, Kernel, Int64], []>"),
                      HasSubstr("EntryPoint \"Kernel\" @kernel_0d1d2d3d, @")));
}

} // namespace
} // namespace spvflow::input
