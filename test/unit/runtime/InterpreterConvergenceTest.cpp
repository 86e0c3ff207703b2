//===- InterpreterConvergenceTest.cpp - Which invocations run together ----===//

#include "test/unit/runtime/Kernels.h"

#include <gmock/gmock.h>

using namespace spvflow::test;
using llvm::StringRef;
using testing::HasSubstr;

namespace {

/// Runs four invocations in each order. In `body`, COUNT adds the number of
/// active invocations to each one's element, and BARRIER is a barrier. `%odd`
/// and `%high` are the two bits of `%id`, and no invocation has `%never`.
std::string count(StringRef body, uint32_t subgroupSize = 4) {
  std::string text = R"(%bit = spirv.BitwiseAnd %id, %c1 : i32
    %odd = spirv.IEqual %bit, %c1 : i32  %high = spirv.UGreaterThan %id, %c1 : i32
    %never = spirv.UGreaterThan %id, %c3 : i32
    %own = spirv.PtrAccessChain %out[%id] : !p, i32 -> !p
    )" + body.str();
  for (auto [word, op] :
       {std::pair<StringRef, StringRef>{
            "COUNT", "spirv.FunctionCall @count(%own) : (!p) -> ()"},
        {"BARRIER", "spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>"}})
    for (size_t at = 0; (at = text.find(word, at)) != std::string::npos;)
      text.replace(at, word.size(), op);
  auto run = [&](bool isReversed) {
    return show(runKernel("%out: !p", text, "--input 4xi32 --group-size 4",
                          {.maxSteps = 20000,
                           .subgroupSize = subgroupSize,
                           .reverseOrder = isReversed},
                          R"(spirv.func @count(%own: !p) "None" {
      %one = spirv.Constant 1 : i32
      %n = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %one : i32 -> i32
      %old = spirv.AtomicIAdd <Device> <None> %own, %n : !p
      spirv.Return }
    spirv.func @wait() "None" {
      spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>
      spirv.Return })"));
  };
  std::string result = run(false);
  if (StringRef(result).starts_with("4xi32"))
    EXPECT_EQ(run(true), result);
  return result;
}

TEST(InterpreterConvergence, PlainBlocksRejoinAtThePostDominator) {
  EXPECT_EQ(count(R"(spirv.BranchConditional %odd, ^a, ^end
    ^a: spirv.BranchConditional %high, ^b, ^c
    ^b: spirv.Branch ^c
    ^c: COUNT spirv.Branch ^end
    ^end: COUNT)"),
            "4xi32=4 6 4 6");
  // Both paths lead to ^c, but it does not post-dominate the first branch.
  EXPECT_EQ(count(R"(spirv.BranchConditional %odd, ^a, ^c
    ^a: spirv.BranchConditional %never, ^end, ^c
    ^c: COUNT spirv.Branch ^end
    ^end:)"),
            "4xi32=2 2 2 2");
}

TEST(InterpreterConvergence, UnreachableIsNoWayOut) {
  EXPECT_EQ(count(R"(spirv.BranchConditional %odd, ^a, ^c
    ^a: spirv.BranchConditional %never, ^dead, ^c
    ^dead: spirv.Unreachable
    ^c: COUNT)"),
            "4xi32=4 4 4 4");
  EXPECT_EQ(count(R"(spirv.BranchConditional %odd, ^a, ^c
    ^a: spirv.Branch ^c
    ^c: COUNT
      spirv.mlir.selection {
        spirv.BranchConditional %high, ^x, ^y
      ^x: spirv.Return
      ^y: spirv.Return
      ^merge: spirv.mlir.merge
      }
      spirv.Unreachable
    ^end:)"),
            "4xi32=4 4 4 4");
}

TEST(InterpreterConvergence, ASelectionRejoinsAtItsMergeAndNoEarlier) {
  EXPECT_EQ(count(R"(spirv.mlir.selection {
      spirv.BranchConditional %odd, ^a, ^b
    ^a: spirv.Branch ^both
    ^b: spirv.Branch ^both
    ^both: COUNT spirv.Branch ^merge
    ^merge: spirv.mlir.merge
    })"),
            "4xi32=2 2 2 2");
  EXPECT_EQ(count(R"(spirv.mlir.selection {
      spirv.BranchConditional %odd, ^a, ^merge
    ^a: spirv.BranchConditional %high, ^return, ^merge
    ^return: spirv.Return
    ^merge: spirv.mlir.merge
    }
    COUNT)"),
            "4xi32=3 3 3 0");
}

TEST(InterpreterConvergence, CasesWithOneTargetStayTogether) {
  EXPECT_EQ(
      count(R"(spirv.Switch %id : i32, [default: ^end, 0: ^a, 1: ^b, 3: ^a]
    ^a: COUNT spirv.Branch ^end
    ^b: COUNT spirv.Branch ^end
    ^end:)"),
      "4xi32=2 1 0 2");
}

TEST(InterpreterConvergence, ALoopRejoinsAtItsContinueBlockAndItsMerge) {
  // The odd invocations break in the second iteration and the others in the
  // first. On the way to the continue block they part by %high.
  EXPECT_EQ(count(R"(spirv.mlir.loop {
      spirv.Branch ^header(%c0 : i32)
    ^header(%i: i32):
      %done = spirv.IEqual %i, %bit : i32
      spirv.BranchConditional %done, ^break, ^body
    ^break: COUNT spirv.Branch ^merge
    ^body: spirv.BranchConditional %high, ^rare, ^continue
    ^rare: spirv.BranchConditional %never, ^merge, ^continue
    ^continue: COUNT
      %next = spirv.IAdd %i, %c1 : i32
      spirv.Branch ^header(%next : i32)
    ^merge: spirv.mlir.merge
    }
    COUNT)"),
            "4xi32=6 8 6 8");
}

TEST(InterpreterConvergence, ARegionInAPlainLoopKeepsItsIteration) {
  EXPECT_EQ(count(R"(spirv.Branch ^loop(%c0 : i32)
    ^loop(%i: i32):
      %hit = spirv.IEqual %i, %bit : i32
      spirv.mlir.selection {
        spirv.BranchConditional %hit, ^then, ^merge
      ^then: COUNT spirv.Return
      ^merge: spirv.mlir.merge
      }
      %next = spirv.IAdd %i, %c1 : i32
      spirv.BranchConditional %never, ^end, ^loop(%next : i32)
    ^end:)"),
            "4xi32=2 2 2 2");
}

TEST(InterpreterConvergence, BlockArgumentsArePassedAllAtOnce) {
  // Each invocation swaps the two as often as its id says.
  EXPECT_EQ(count(R"(spirv.Branch ^loop(%c0, %c2, %c3 : i32, i32, i32)
    ^loop(%i: i32, %a: i32, %b: i32):
      %copy = "spirv.raw.CopyObject"(%a) : (i32) -> i32
      %done = spirv.IEqual %i, %id : i32
      %next = spirv.IAdd %i, %c1 : i32
      spirv.BranchConditional %done, ^end, ^loop(%next, %b, %copy : i32, i32, i32)
    ^end: spirv.Store "CrossWorkgroup" %own, %copy : i32)"),
            "4xi32=2 3 2 3");
}

TEST(InterpreterConvergence, AReturnThatIsNotTakenDividesNoBarrier) {
  for (StringRef wait : {"BARRIER", "spirv.FunctionCall @wait() : () -> ()"})
    EXPECT_EQ(count(R"(spirv.BranchConditional %odd, ^a, ^wait
      ^a: spirv.BranchConditional %never, ^end, ^wait
      ^wait: )" + wait.str() +
                    R"( COUNT spirv.Branch ^end
      ^end:)"),
              "4xi32=4 4 4 4");
}

TEST(InterpreterConvergence, ABarrierInDifferentIterationsIsDivergent) {
  StringRef body = R"(%turn = spirv.Select %high, %c1, %c0 : i1, i32
      spirv.Branch ^loop(%c0 : i32)
    ^loop(%i: i32):
      %mine = spirv.IEqual %i, %turn : i32
      spirv.BranchConditional %mine, ^wait, ^next
    ^wait: BARRIER spirv.Branch ^next
    ^next:
      %j = spirv.IAdd %i, %c1 : i32
      %more = spirv.SLessThan %j, %c2 : i32
      spirv.BranchConditional %more, ^loop(%j : i32), ^end
    ^end:)";
  for (uint32_t subgroupSize : {1, 2, 4})
    EXPECT_THAT(count(body, subgroupSize),
                HasSubstr("divergent barrier: invocation 2,0,0"));
}

} // namespace
