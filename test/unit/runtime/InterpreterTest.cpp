//===- InterpreterTest.cpp - Faults, variables and calls ------------------===//
//
// DeviceSuiteTest.cpp and the lit tests compare whole kernels with drivers.
//
//===----------------------------------------------------------------------===//

#include "runtime/launch/Compare.h"
#include "test/unit/runtime/Kernels.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::runtime;
using namespace spvflow::test;
using llvm::StringRef;
using testing::HasSubstr;

namespace {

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
        runKernel("%out: !p", row.body, "--input 2xi32 --group-size 3",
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
  EXPECT_EQ(show(runKernel("%out: !p", R"(
    %u = spirv.Undef : i32
    %maybe = spirv.IEqual %u, %c0 : i32
    %false = spirv.Constant false
    %no = spirv.LogicalAnd %maybe, %false : i1
    %v = spirv.Select %no, %u, %c1 : i1, i32
    spirv.Store "CrossWorkgroup" %out, %v : i32)",
                           "--input 1xi32")),
            "1xi32=1");
}

TEST(Interpreter, ReadsEntriesAndRowsOfALongTable) {
  std::string table = "%t = spirv.Constant dense<[0";
  for (unsigned entry = 1; entry < 100; ++entry)
    table += ", " + std::to_string(3 * entry);
  table += "]> : tensor<100xi32> : !spirv.array<5 x !spirv.array<20 x i32>>";
  for (const char *read : {R"(%v = spirv.CompositeExtract %t[2 : i32, 7 : i32]
             : !spirv.array<5 x !spirv.array<20 x i32>>)",
                           R"(%row = spirv.CompositeExtract %t[2 : i32]
             : !spirv.array<5 x !spirv.array<20 x i32>>
           %v = spirv.CompositeExtract %row[7 : i32] : !spirv.array<20 x i32>)"})
    EXPECT_EQ(
        show(runKernel("%out: !p",
                       table + "\n" + read +
                           R"( spirv.Store "CrossWorkgroup" %out, %v : i32)",
                       "--input 1xi32")),
        "1xi32=141");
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
    EXPECT_EQ(show(runKernel("%out: !p", body, "--input 6xi32 --group-size 6",
                             {.subgroupSize = 4, .reverseOrder = reversed})),
              "6xi32=8 11 13 14 12 13");
}

TEST(Interpreter, ChargesMoreForSlowInstructions) {
  struct Counter : InterpreterObserver {
    void onStore(const StoreEvent &) override { ++stores; }
    unsigned stores = 0;
  };
  auto iterations = [](StringRef op) {
    Counter counter;
    Outcome outcome = runKernel(
        "%out: !p, %a: f64, %b: f64",
        "spirv.Branch ^a ^a: %r = " + op.str() + R"( %a, %b : f64
         spirv.Store "CrossWorkgroup" %out, %c1 : i32 spirv.Branch ^a ^b:)",
        "--input 1xi32 --input f64=1e300 --input f64=3e-300",
        {.maxSteps = 100000, .observer = &counter, .reportStores = true});
    EXPECT_EQ(outcome.rule, "step-budget");
    return counter.stores;
  };
  EXPECT_GT(iterations("spirv.FAdd"), 100 * iterations("spirv.FRem"));
}

TEST(Interpreter, FollowsReleasesAndAcquiresThroughAChain) {
  // Group 0 stores and releases flag 1, group 1 acquires that and releases flag
  // 2, and group 2 acquires that and loads.
  auto pass = [](StringRef semantics) {
    return runKernel("%out: !p",
                     R"(%next = spirv.IAdd %gid, %c1 : i32
        %own = spirv.PtrAccessChain %out[%gid] : !p, i32 -> !p
        %flag = spirv.PtrAccessChain %out[%next] : !p, i32 -> !p
        spirv.Switch %gid : i32, [default: ^acquire, 0: ^store]
      ^store:
        spirv.Store "CrossWorkgroup" %out, %c3 : i32
        spirv.Branch ^release
      ^acquire:
        %seen = spirv.AtomicOr <Device> <Acquire> %own, %c0 : !p
        spirv.Switch %gid : i32, [default: ^release, 2: ^load]
      ^load:
        %v = spirv.Load "CrossWorkgroup" %out : i32
        spirv.Branch ^release
      ^release:
        %old = spirv.AtomicOr <Device> <)" +
                         semantics.str() + "> %flag, %c1 : !p",
                     "--input 4xi32 --groups 3 --detect-races");
  };
  EXPECT_EQ(show(pass("Release")), "4xi32=3 1 1 1");
  EXPECT_EQ(pass("None").rule, "data-race");
}

TEST(Interpreter, DetectsRacesWhenAsked) {
  auto count = [](StringRef body, StringRef grid, bool detect = true) {
    return show(runKernel("%out: !p", body, "--input 1xi32 " + grid.str(),
                          {.detectRaces = detect}));
  };
  StringRef plain = R"(%v = spirv.Load "CrossWorkgroup" %out : i32
                       %w = spirv.IAdd %v, %c1 : i32
                       spirv.Store "CrossWorkgroup" %out, %w : i32)";
  EXPECT_EQ(count(plain, "--groups 2", false), "1xi32=2");
  EXPECT_THAT(count(plain, "--groups 2"), HasSubstr("k:2:6: data race"));
  EXPECT_THAT(count(plain, "--group-size 2"), HasSubstr("k:4:24: data race"));
  EXPECT_EQ(count(R"(%old = spirv.AtomicIIncrement <Device> <None> %out : !p
                     spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|CrossWorkgroupMemory>
                     %v = spirv.Load "CrossWorkgroup" %out : i32)",
                  "--group-size 40"),
            "1xi32=40");
}

TEST(Interpreter, DetectsStoresThatRaceAndBarriersThatAreTooNarrow) {
  auto race = [](const std::string &body, StringRef size) {
    return show(runKernel("%out: !p", body,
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
    spirv.ControlBarrier <Subgroup>, <Subgroup>, <AcquireRelease|CrossWorkgroupMemory>
    %v = spirv.Load "CrossWorkgroup" %out : i32)";
  EXPECT_EQ(race(shared, "4"), "1xi32=1");
  EXPECT_THAT(race(shared, "8"), HasSubstr("data race"));
}

TEST(Interpreter, CopiesWhatIsPassedByValue) {
  auto result = [](StringRef attributes) {
    return show(runKernel("%out: !p", R"(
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
  Outcome expected =
      runKernel("%out: !spirv.ptr<vector<4xf32>, CrossWorkgroup>", R"(
    %three = spirv.Constant dense<1.0> : vector<3xf32>  %none = spirv.Undef : f32
    %v = spirv.CompositeConstruct %three, %none : (vector<3xf32>, f32) -> vector<4xf32>
    spirv.Store "CrossWorkgroup" %out, %v : vector<4xf32>)",
                "--input 5xi32");
  ASSERT_EQ(expected.status, Status::Computed) << expected.message;
  auto differsAt = [&](size_t element, uint64_t change) {
    Outcome actual = expected;
    setElement(actual.values[0], element,
               elementAt(expected.values[0], element) + change);
    return findDifference(expected, actual, {}).has_value();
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
    EXPECT_THAT(runKernel("%out: !p, %x: f32", "", options).message,
                HasSubstr(message));
}

} // namespace
