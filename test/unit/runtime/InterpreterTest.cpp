//===- InterpreterTest.cpp - Single instructions, and every fault ---------===//
//
// DeviceSuiteTest.cpp and the lit tests compare whole kernels with drivers.
//
//===----------------------------------------------------------------------===//

#include "spvflow/runtime/Interpreter.h"
#include "input/Input.h"
#include "runtime/interpreter/Semantics.h"
#include "runtime/launch/TestCase.h"

#include "binary/Grammar.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::runtime;
using llvm::formatv;
using llvm::StringRef;
using testing::EndsWith;
using testing::HasSubstr;

namespace {

/// Runs a kernel whose body starts on line 2. `%id` is LocalInvocationIndex.
Outcome run(StringRef parameters, StringRef body, StringRef options,
            InterpreterOptions limits = {.maxSteps = 20000},
            StringRef declarations = "") {
  static std::unique_ptr<mlir::MLIRContext> context = input::createContext();
  std::string text = formatv(
      "!p = !spirv.ptr<i32, CrossWorkgroup> !in = !spirv.ptr<i32, Input> "
      "spirv.module Physical64 OpenCL requires #spirv.vce<v1.4, [Kernel], []> "
      "{{ spirv.GlobalVariable @id built_in(\"LocalInvocationIndex\") : !in "
      "spirv.func @k({0}) \"None\" {{ %id_ptr = spirv.mlir.addressof @id : !in "
      "%id = spirv.Load \"Input\" %id_ptr : i32 %c0 = spirv.Constant 0 : i32 "
      "%c1 = spirv.Constant 1 : i32\n{1}\nspirv.Return } {2} "
      "spirv.EntryPoint \"Kernel\" @k, @id }",
      parameters, body, declarations);
  auto module =
      input::loadModule({"k", input::InputKind::MlirText, text}, context.get());
  if (!module)
    return {.message = "the test does not parse"};
  return interpret(*module, llvm::cantFail(parseTestCase(options)).launch,
                   limits);
}

/// The first buffer, or else what went wrong.
std::string show(const Outcome &outcome) {
  if (outcome.status != Status::Computed)
    return outcome.location + ": " + outcome.message;
  std::string text;
  llvm::raw_string_ostream out(text);
  printData(out, outcome.values[0]);
  return text;
}

std::string mlirType(StringRef value) {
  StringRef type = value.split('=').first;
  return type.contains('x') ? "vector<" + type.str() + ">" : type.str();
}

/// Applies an instruction to values such as "i8=1 2xf32=1,2".
std::string apply(StringRef name, StringRef operands, StringRef result,
                  StringRef attributes) {
  StringRef type = result.split('=').first;
  std::string parameters =
      "%out: !spirv.ptr<" + mlirType(type) + ", CrossWorkgroup>";
  std::string options =
      (type.contains('x') ? "--input " : "--input 1x") + type.str();
  std::vector<std::string> names, types;
  for (StringRef operand : llvm::split(operands, ' ')) {
    names.push_back("%v" + std::to_string(names.size()));
    types.push_back(mlirType(operand));
    parameters += ", " + names.back() + ": " + types.back();
    options += " --input " + operand.str();
  }
  return show(run(parameters,
                  formatv("%r = \"spirv.raw.{0}\"({1}) {2} : ({3}) -> {4}\n"
                          "spirv.Store \"CrossWorkgroup\" %out, %r : {4}",
                          name, llvm::join(names, ", "), attributes,
                          llvm::join(types, ", "), mlirType(type))
                      .str(),
                  options));
}

TEST(Interpreter, ComputesEdgeCases) {
  // A result without a value is undefined.
  const struct {
    StringRef name, operands, result, attributes;
  } table[] = {
      {"IAdd", "i8=127 i8=1", "i8=-128"},
      {"IMul", "i64=0x100000001 i64=0x100000000", "i64=4294967296"},
      {"SDiv", "i16=-7 i16=2", "i16=-3"},
      {"SRem", "2xi32=-7,7 2xi32=3,-3", "2xi32=-1 1"},
      {"SMod", "2xi32=-7,7 2xi32=3,-3", "2xi32=2 -2"},
      {"UDiv", "i8=-1 i8=2", "i8=127"},
      {"ShiftRightArithmetic", "i16=-8 i8=2", "i16=-2"},
      {"ShiftLeftLogical", "i32=1 i32=32", "i32"},
      {"BitReverse", "i16=1", "i16=-32768"},
      {"BitFieldSExtract", "2xi32=0xf0,0x70 i32=4 i32=4", "2xi32=-1 7"},
      {"BitFieldInsert", "i64=-1 i64=0 i32=0 i32=64", "i64=0"},
      {"BitFieldUExtract", "i32=1 i32=30 i32=3", "i32"},
      {"GL.FindSMsb", "4xi32=0,-1,-2,8", "4xi32=-1 -1 0 3"},
      {"CL.s_mad_sat", "i8=100 i8=2 i8=-100", "i8=100"},
      {"CL.u_mul_hi", "i64=-1 i64=2", "i64=1"},
      {"CL.rotate", "i8=0x81 i8=9", "i8=3"},
      {"CL.select", "2xi32=1,2 2xi32=3,4 2xi32=1,-1", "2xi32=1 4"},
      {"SUDot", "i32=0xff02 i32=0xff03", "i32=-249"},
      {"SDotAccSat", "2xi8=100,100 2xi8=2,2 i8=-100", "i8=127"},
      {"FAdd", "f16=2048 f16=1", "f16=2048"},
      {"FAdd", "f64=0.1 f64=0.2", "f64=0.30000000000000004"},
      {"FMul", "bf16=17 bf16=17", "bf16=288"},
      {"FMod", "2xf32=-1,1 2xf32=3,-3", "2xf32=2 -2"},
      {"CL.fma", "f32=4097 f32=4097 f32=-16785408", "f32=1"},
      {"CL.sinpi", "4xf32=1,0.5,1.5,-2", "4xf32=0 1 -1 -0"},
      {"CL.cospi", "4xf32=0.5,1,2,-1.5", "4xf32=0 -1 1 0"},
      {"CL.normalize", "2xf32=-inf,3", "2xf32=-1 0"},
      {"CL.length", "2xf64=0,1e308", "f64=1e+308"},
      {"CL.fmax", "f32=nan f32=1", "f32=1"},
      {"CL.sqrt", "f32=-1", "f32=nan"},
      {"GL.Sqrt", "f32=-1", "f32"},
      {"GL.Cross", "4xf32=1,0,0,0 4xf32=0,1,0,0", "4xf32=0 0 1 0"},
      {"GL.PackSnorm4x8", "4xf32=2,-1,0.5,0", "i32=4227455"},
      {"SConvert", "i8=-1", "i64=-1"},
      {"UConvert", "i8=-1", "i64=255"},
      {"SatConvertSToU", "2xi32=-5,300", "2xi8=0 -1"},
      {"ConvertFToS", "f32=-1.9", "i32=-1"},
      {"ConvertFToS", "f32=3e9", "i32"},
      {"ConvertFToS", "2xf32=3e9,nan", "2xi32=2147483647 0",
       "{saturated_conversion}"},
      {"ConvertUToF", "i32=16777217", "f32=16777218",
       "{fp_rounding_mode = #spirv.fp_rounding_mode<RTP>}"},
      // Rounding through double would give 2^60.
      {"ConvertSToF", "i64=0x1000001000000001", "f32=1.1529216e+18"},
      {"Bitcast", "2xi16=1,2", "i32=131073"},
      {"VectorExtractDynamic", "2xi32=1,2 i32=2", "i32"},
      {"VectorShuffle", "2xi32=1,2 2xi32=3,4", "2xi32=4 1",
       "{operands = [unit, unit, 3, 0]}"},
      {"IAdd", "i32=1", "i32=5", "{operands = [unit, {constant = 4 : i32}]}"},
  };
  for (const auto &row : table) {
    std::string actual =
        apply(row.name, row.operands, row.result, row.attributes);
    if (row.result.contains('='))
      EXPECT_THAT(actual, EndsWith(row.result.str())) << row.name.str();
    else
      EXPECT_THAT(actual, HasSubstr("an undefined value is stored"));
  }
}

std::vector<StringRef> allNames() {
  using namespace interpreter;
  std::vector<StringRef> names;
  for (llvm::ArrayRef<Semantics> table : allSemantics())
    for (const Semantics &entry : table)
      llvm::append_range(names, llvm::split(entry.names, ' '));
  return names;
}

TEST(Interpreter, NamesOnlyInstructionsOfTheGrammar) {
  for (StringRef name : allNames()) {
    // Debian's grammar is older than these.
    if (name.ends_with("ReplicateEXT"))
      continue;
    auto set = name[0] == 'G' ? binary::ExtSet::GLSL : binary::ExtSet::OpenCL;
    EXPECT_TRUE(name == "mlir.addressof" || binary::findInstruction(name) ||
                binary::findExtInstruction(set, name.drop_front(3)))
        << name.str();
  }
}

/// No verifier checks a raw op. The sanitizers' build gives this test its
/// teeth.
TEST(Interpreter, AnswersForAnyOperands) {
  const std::pair<StringRef, StringRef> values[] = {
      {"%out", "!p"},
      {"%c0", "i32"},
      {"%big", "i64"},
      {"%v", "vector<3xf16>"},
      {"%s", "!spirv.struct<(i8, !spirv.matrix<2 x vector<3xf32>>)>"},
      {"%b", "i1"}};
  std::string prelude = "%big = spirv.Constant -1 : i64\n";
  for (auto [name, type] : llvm::drop_begin(values, 3))
    prelude +=
        formatv("{0} = \"spirv.raw.value\"() {{value = \"null\"} : () -> {1}\n",
                name, type);
  std::mt19937 random(1);
  for (StringRef name : allNames())
    for (int round = 0; round < 4; ++round) {
      std::vector<StringRef> operands, types;
      for (unsigned count = random() % 5; count--;) {
        auto [value, type] = values[random() % std::size(values)];
        operands.push_back(value);
        types.push_back(type);
      }
      bool hasScope = interpreter::findSemantics(name)->runGroup && round != 1;
      std::string op =
          formatv("\"spirv.raw.{0}\"({1}) {2} : ({3}) -> ({4})", name,
                  llvm::join(operands, ", "),
                  hasScope ? "{execution_scope = #spirv.scope<Subgroup>}" : "",
                  llvm::join(types, ", "),
                  round ? values[random() % std::size(values)].second : "");
      Outcome outcome =
          run("%out: !p", prelude + op, "--input 4xi32 --group-size 3");
      EXPECT_TRUE(outcome.status == Status::Computed ||
                  StringRef(outcome.location).starts_with("k:6:"))
          << op << show(outcome);
    }
}

TEST(Interpreter, LocatesEachFault) {
  const struct {
    StringRef body;
    Status status;
    const char *report;
  } table[] = {
      {R"(%p = spirv.PtrAccessChain %out[%id] : !p, i32 -> !p
          spirv.Store "CrossWorkgroup" %p, %c1 : i32)",
       Status::Fault,
       "k:3:11: out-of-bounds store of 4 byte(s) at offset 8 of input 0, which "
       "has 8 (invocation 2,0,0 of group 0,0,0)"},
      {R"(%far = spirv.Constant 0x40000000 : i64
          %p = spirv.PtrAccessChain %out[%far] : !p, i64 -> !p
          %v = spirv.Load "CrossWorkgroup" %p : i32)",
       Status::Fault, "k:4:16: out-of-bounds load"},
      {R"(%u = spirv.Undef : i1
          spirv.BranchConditional %u, ^a, ^a
        ^a:)",
       Status::Fault,
       "k:3:11: a branch depends on an undefined value (invocation 0,0,0 of "
       "group 0,0,0); the value comes from 'spirv.Undef' at k:2:6"},
      {R"(%var = spirv.Variable : !spirv.ptr<i32, Function>
          %v = spirv.Load "Function" %var : i32
          %w = spirv.IAdd %v, %c1 : i32
          spirv.Store "CrossWorkgroup" %out, %w : i32)",
       Status::Fault, "k:5:11: an undefined value is stored to input 0"},
      {R"(%p = spirv.FunctionCall @escape() : () -> !spirv.ptr<i32, Function>
          %var = spirv.Variable : !spirv.ptr<i32, Function>
          spirv.Store "Function" %p, %c1 : i32)",
       Status::Fault, "k:4:11: store through a null or dangling pointer"},
      {"%q = spirv.UDiv %c1, %id : i32", Status::Fault, "division by zero"},
      {"spirv.Branch ^a\n^a: spirv.Unreachable\n^b:", Status::Fault,
       "k:3:5: unreachable"},
      {R"(%first = spirv.IEqual %id, %c0 : i32
          spirv.BranchConditional %first, ^wait, ^done
        ^wait:
          spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
          spirv.Branch ^done
        ^done:)",
       Status::Fault, "k:5:11: divergent barrier: invocation 1,0,0"},
      // Each invocation meets the barrier once, but in its own iteration.
      {R"(spirv.Branch ^loop(%c0 : i32)
        ^loop(%i: i32):
          %mine = spirv.IEqual %id, %i : i32
          spirv.BranchConditional %mine, ^wait, ^next
        ^wait:
          spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
          spirv.Branch ^next
        ^next:
          %j = spirv.IAdd %i, %c1 : i32
          %c3 = spirv.Constant 3 : i32
          %more = spirv.SLessThan %j, %c3 : i32
          spirv.BranchConditional %more, ^loop(%j : i32), ^done
        ^done:)",
       Status::Fault, "k:7:11: divergent barrier"},
      {"spirv.Branch ^a\n^a: spirv.Branch ^a\n^b:", Status::Exhausted,
       "k:3:5: the budget of 20000 steps is exhausted"},
      {"spirv.FunctionCall @k(%out) : (!p) -> ()", Status::Exhausted, "k:"},
      {"%v = spirv.Variable : !spirv.ptr<!spirv.array<1000000000 x i32>, "
       "Function>",
       Status::Exhausted, "k:2:6: the interpreter's limit of 1024 MiB"},
      {"%v = spirv.Undef : !spirv.array<1000000000 x i32>", Status::Exhausted,
       "k:2:6: a value here is over the interpreter's limit of 1048576 "
       "scalars"},
      {R"(%d = "spirv.raw.DPdx"(%c0) : (i32) -> i32)", Status::Unsupported,
       "k:2:6: the interpreter does not support 'spirv.raw.DPdx'"},
  };
  for (const auto &row : table) {
    Outcome outcome =
        run("%out: !p", row.body, "--input 2xi32 --group-size 3",
            {.maxSteps = 20000},
            R"(spirv.func @escape() -> !spirv.ptr<i32, Function> "None" {
                 %v = spirv.Variable : !spirv.ptr<i32, Function>
                 spirv.ReturnValue %v : !spirv.ptr<i32, Function> })");
    EXPECT_EQ(outcome.status, row.status) << row.body.str();
    EXPECT_THAT(show(outcome), HasSubstr(row.report));
    EXPECT_TRUE(outcome.values.empty());
  }
}

TEST(Interpreter, LetsAnUndefinedValueGoUnused) {
  EXPECT_EQ(show(run("%out: !p", R"(
    %u = spirv.Undef : i32
    %maybe = spirv.IEqual %u, %c0 : i32
    %false = spirv.Constant false
    %no = spirv.LogicalAnd %maybe, %false : i1
    %v = spirv.Select %no, %u, %c1 : i1, i32
    spirv.Store "CrossWorkgroup" %out, %v : i32)",
                     "--input 1xi32")),
            "1xi32=1");
}

TEST(Interpreter, ReconvergesAfterAnUnstructuredLoop) {
  // Invocation n goes round n + 1 times. It adds up how many go with it, and
  // how many are there afterwards. The exit comes first in the text.
  StringRef body = R"(
    spirv.Branch ^loop(%c0, %c0 : i32, i32)
  ^done:
    %all = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %c1 : i32 -> i32
    %total = spirv.IAdd %seen, %all : i32
    %p = spirv.PtrAccessChain %out[%id] : !p, i32 -> !p
    spirv.Store "CrossWorkgroup" %p, %total : i32
    spirv.Return
  ^loop(%i: i32, %before: i32):
    %active = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %c1 : i32 -> i32
    %seen = spirv.IAdd %before, %active : i32
    %j = spirv.IAdd %i, %c1 : i32
    %last = spirv.IEqual %i, %id : i32
    spirv.BranchConditional %last, ^done, ^loop(%j, %seen : i32, i32)
  ^end:)";
  for (bool reversed : {false, true})
    EXPECT_EQ(show(run("%out: !p", body, "--input 6xi32 --group-size 6",
                       {.subgroupSize = 4, .reverseOrder = reversed})),
              "6xi32=8 11 13 14 12 13");
}

TEST(Interpreter, DetectsRacesWhenAsked) {
  auto count = [](StringRef body, StringRef grid, bool detect = true) {
    return show(run("%out: !p", body, "--input 1xi32 " + grid.str(),
                    {.detectRaces = detect}));
  };
  StringRef plain = R"(%v = spirv.Load "CrossWorkgroup" %out : i32
                       %w = spirv.IAdd %v, %c1 : i32
                       spirv.Store "CrossWorkgroup" %out, %w : i32)";
  EXPECT_EQ(count(plain, "--groups 2", false), "1xi32=2");
  EXPECT_THAT(count(plain, "--groups 2"), HasSubstr("k:2:6: data race"));
  EXPECT_THAT(count(plain, "--group-size 2"), HasSubstr("k:2:6: data race"));
  EXPECT_EQ(count(R"(%old = spirv.AtomicIIncrement <Device> <None> %out : !p
                     spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
                     %v = spirv.Load "CrossWorkgroup" %out : i32)",
                  "--group-size 40"),
            "1xi32=40");
}

TEST(Interpreter, DetectsStoresThatRaceAndBarriersThatAreTooNarrow) {
  auto race = [](const std::string &body, StringRef size) {
    return show(run("%out: !p", body,
                    "--input 1xi32 --group-size " + size.str(),
                    {.subgroupSize = 4, .detectRaces = true}));
  };
  EXPECT_EQ(race(R"(spirv.Store "CrossWorkgroup" %out, %c1 : i32)", "8"),
            "1xi32=1");
  EXPECT_THAT(race(R"(spirv.Store "CrossWorkgroup" %out, %id : i32)", "2"),
              HasSubstr("data race"));
  std::string shared = R"(%first = spirv.IEqual %id, %c0 : i32
    spirv.BranchConditional %first, ^store, ^load
  ^store:
    spirv.Store "CrossWorkgroup" %out, %c1 : i32
    spirv.Branch ^load
  ^load:
    spirv.ControlBarrier <Subgroup>, <Subgroup>, <None>
    %v = spirv.Load "CrossWorkgroup" %out : i32)";
  EXPECT_EQ(race(shared, "4"), "1xi32=1");
  EXPECT_THAT(race(shared, "8"), HasSubstr("data race"));
}

TEST(Interpreter, CopiesWhatIsPassedByValue) {
  auto result = [](StringRef attributes) {
    return show(run("%out: !p", R"(
      %v = spirv.Variable init(%c1) : !spirv.ptr<i32, Function>
      spirv.FunctionCall @twice(%v) : (!spirv.ptr<i32, Function>) -> ()
      %w = spirv.Load "Function" %v : i32
      spirv.Store "CrossWorkgroup" %out, %w : i32)",
                    "--input 1xi32", {},
                    "spirv.func @twice(%p: !spirv.ptr<i32, Function> " +
                        attributes.str() + R"() "None" {
        %a = spirv.Load "Function" %p : i32  %b = spirv.IAdd %a, %a : i32
        spirv.Store "Function" %p, %b : i32  spirv.Return })"));
  };
  EXPECT_EQ(result(""), "1xi32=2");
  EXPECT_EQ(result(R"({spvflow.decorations = [["FuncParamAttr", 2]]})"),
            "1xi32=1");
}

TEST(Interpreter, TellsPaddingAndFloatsFromPlainBytes) {
  Outcome due = run("%out: !spirv.ptr<vector<4xf32>, CrossWorkgroup>", R"(
    %three = spirv.Constant dense<1.0> : vector<3xf32>  %none = spirv.Undef : f32
    %v = spirv.CompositeConstruct %three, %none : (vector<3xf32>, f32) -> vector<4xf32>
    spirv.Store "CrossWorkgroup" %out, %v : vector<4xf32>)",
                    "--input 5xi32");
  ASSERT_EQ(due.status, Status::Computed) << due.message;
  auto differsAt = [&](size_t element, uint64_t change) {
    Outcome got = due;
    setElement(got.values[0], element,
               elementAt(due.values[0], element) + change);
    return findDifference(due, got, {}).has_value();
  };
  EXPECT_FALSE(differsAt(0, 2));
  EXPECT_TRUE(differsAt(0, 2000));
  EXPECT_FALSE(differsAt(3, 2000));
  EXPECT_TRUE(differsAt(4, 2));
}

TEST(Interpreter, RefusesALaunchThatDoesNotFit) {
  const std::pair<StringRef, const char *> table[] = {
      {"--input 1xi32", "'k' takes 2 input(s), but the launch has 1"},
      {"--input i32 --input f32",
       "input 0 is i32, but the entry point takes a buffer"},
      {"--input 1xi32 --input i32", "takes f32 by value"},
      {"--entry other", "no entry point is named 'other'; the module has k"},
      {"--spec 1:i32=1", "no specialization constant has SpecId 1"},
      {"--input 1xi32 --input f32 --group-size 128,128", "limit of 8192"},
      {"--input 1xi32 --input f32 --groups 4000000000,4000000000,9", "budget"},
  };
  for (auto [options, message] : table)
    EXPECT_THAT(run("%out: !p, %x: f32", "", options).message,
                HasSubstr(message));
}

} // namespace
