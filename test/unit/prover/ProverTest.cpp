//===- ProverTest.cpp - What is proved, and how a refutation reads --------===//

#include "dialect/Diagnostics.h"
#include "spvflow/deserializer/Deserialize.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Translate.h"
#include "test/unit/support/Variants.h"
#include "validate/prover/Prove.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::test;
using testing::HasSubstr;
using testing::StartsWith;

namespace {
std::string outcomeOf(mlir::spirv::ModuleOp source,
                      llvm::ArrayRef<uint32_t> words,
                      const validate::ProofOptions &options = {}) {
  binary::Module module = llvm::cantFail(binary::Module::parse(words));
  validate::Proof proof =
      validate::prove(source, validate::Inspection(module, "binary"), options);
  if (proof.verdict == validate::Proof::Proved)
    return "proved";
  std::string text = proof.finding.rule + ": " + proof.finding.message;
  for (const Note &note : proof.finding.notes)
    text += " // " + note.message;
  return text;
}

/// Compares the MLIR of each "<<first|second>>" with the binary of its second.
std::string compareModules(const std::string &both) {
  Session session, other;
  std::string text = kernelModule(variant(both, false, "<<", ">>"));
  auto source = session.load(text);
  std::vector<uint32_t> words =
      other.serialize(kernelModule(variant(both, true, "<<", ">>")));
  if (!source || words.empty())
    return "not built: " + session.messages + other.messages;
  std::string file = dialect::placeOf(source->getLoc(), "").file;
  return outcomeOf(*source, words, {.names = {file, text}});
}

/// The same for the body of a function of %c, %d, %a and %b that returns an
/// i32.
std::string compare(const std::string &body) {
  return compareModules(
      "spirv.func @f(%c: i1, %d: i1, %a: i32, %b: i32) -> i32 \"None\" {\n"
      "%zero = spirv.Constant 0 : i32\n%one = spirv.Constant 1 : i32\n"
      "%true = spirv.Constant true\n%false = spirv.Constant false\n"
      "%undef = spirv.Undef : i32\n" +
      body + "\n}");
}

TEST(Prover, ProvesEveryCaseInBothDirections) {
  for (const char *folder : {"mlir", "lowered", "unstructured-shaders"}) {
    for (const std::string &path :
         filesIn(sourcePath(std::string("test/cases/") + folder), ".mlir")) {
      Session session, fresh;
      auto source = session.load(readFile(path));
      std::vector<uint32_t> words = session.serialize(*source);
      ASSERT_FALSE(words.empty()) << session.messages;
      EXPECT_EQ(outcomeOf(*source, words), "proved") << path;
      auto reread = deserialize(words, fresh.context.get());
      ASSERT_TRUE(reread) << fresh.messages;
      EXPECT_EQ(outcomeOf(*reread, words, {true}), "proved") << path;
    }
  }
}

TEST(Prover, NamesTheEdgeTheValuesAndThePath) {
  EXPECT_EQ(compare(R"(
      spirv.BranchConditional %d, ^pick, ^join(%zero : i32)
    ^pick:
      spirv.BranchConditional %c, ^join(%a : i32), ^join(<<%b|%a>> : i32)
    ^join(%x: i32):
      spirv.ReturnValue %x : i32)"),
            "edge-value: the false edge passes %b, but the binary delivers %a"
            " // the value is used here // this is the place in the binary"
            " // the path to the difference takes the true edge here"
            " // the path to the difference takes the false edge here");
}

TEST(Prover, RefutesAnotherInstructionOperandOrCondition) {
  EXPECT_THAT(compare("%x = spirv.<<IAdd|ISub>> %a, %b : i32\n"
                      "spirv.ReturnValue %x : i32"),
              StartsWith("other-instruction: the source runs OpIAdd here, but "
                         "the binary runs OpISub"));
  EXPECT_THAT(compare("%x = spirv.IAdd %a, %b <<{no_signed_wrap}|>> : i32\n"
                      "spirv.ReturnValue %x : i32"),
              HasSubstr("decorates its OpIAdd with `NoSignedWrap`, but the "
                        "binary does not"));
  EXPECT_THAT(compare("spirv.ReturnValue <<%zero|%one>> : i32"),
              StartsWith("operand-value: this depends on 0, but in the binary "
                         "on 1"));
  EXPECT_THAT(compare(R"(spirv.BranchConditional <<%c|%d>>, ^x, ^y
                         ^x: spirv.ReturnValue %a : i32
                         ^y: spirv.ReturnValue %b : i32)"),
              StartsWith("condition-value: this branch depends on %c, but in "
                         "the binary on %d"));
}

TEST(Prover, OnlyTheSourceMayLeaveAValueUndefined) {
  EXPECT_EQ(compare("spirv.ReturnValue <<%undef|%a>> : i32"), "proved");
  EXPECT_THAT(compare("spirv.ReturnValue <<%a|%undef>> : i32"),
              HasSubstr("on an undefined value"));
}

TEST(Prover, TwoTestsOfAnUndefinedValueMayDisagree) {
  EXPECT_THAT(compare(R"(
      %u = spirv.Undef : i1
      spirv.BranchConditional %u, ^again, ^same
    ^again:
      spirv.BranchConditional %u, ^same, ^other
    ^same: spirv.ReturnValue %a : i32
    ^other: spirv.ReturnValue <<%b|%one>> : i32)"),
              StartsWith("operand-value"));
}

TEST(Prover, TellsThisIterationsValueFromTheLastOnes) {
  EXPECT_THAT(compare(R"(
      %first = spirv.IAdd %a, %one : i32
      spirv.Branch ^loop(%first : i32)
    ^loop(%old: i32):
      %new = spirv.IAdd %old, %one : i32
      spirv.BranchConditional %c, ^loop(%new : i32), ^end
    ^end:
      spirv.ReturnValue <<%old|%new>> : i32)"),
              StartsWith("edge-value"));
  // The values are equal for two rounds only.
  EXPECT_THAT(compare(R"(
      spirv.Branch ^loop(%a, %a, %b : i32, i32, i32)
    ^loop(%x: i32, %y: i32, %z: i32):
      %go = spirv.SLessThan <<%x|%a>>, %b : i32
      spirv.BranchConditional %go, ^loop(%y, %z, %x : i32, i32, i32), ^end
    ^end:
      spirv.ReturnValue %a : i32)"),
              StartsWith("edge-value: this edge passes %b"));
}

TEST(Prover, SeesThroughASelectorThatOutlivesOtherSteps) {
  const char *guarded = R"(
      spirv.BranchConditional %c, <<^x, ^y|^first(%zero : i32), ^first(%one : i32)
    ^first(%which: i32):
      %isX = spirv.IEqual %which, %zero : i32
      spirv.BranchConditional %isX, ^x, ^second(%undef : i32)>>
    ^x:
      %sum = spirv.IAdd %a, %b : i32
      spirv.Branch <<^end(%sum : i32)|^second(%sum : i32)
    ^second(%carried: i32):
      spirv.Switch %which : i32, [default: ^end(%carried : i32), CASE: ^y]>>
    ^y:
      %product = spirv.IMul %a, %b : i32
      spirv.Branch ^end(%product : i32)
    ^end(%r: i32):
      spirv.ReturnValue %r : i32)";
  auto [before, after] = llvm::StringRef(guarded).split("CASE");
  EXPECT_EQ(compare((before + "1" + after).str()), "proved");
  EXPECT_THAT(compare((before + "2" + after).str()),
              StartsWith("other-instruction"));
}

TEST(Prover, FollowsValuesThroughBlocksThatOnlyHandThemOn) {
  auto withTail = [](const std::string &tail) {
    return compare(R"(
      spirv.BranchConditional %c, ^pick, ^outer(%zero, %one : i32, i32)
    ^pick:
      spirv.BranchConditional %d, ^inner(%a, %b : i32, i32), ^inner(%b, %a : i32, i32)
    ^inner(%p: i32, %q: i32): spirv.Branch ^outer()" +
                   tail);
  };
  const std::string end = R"( : i32, i32)
    ^outer(%x: i32, %y: i32): spirv.Branch ^end(%y : i32)
    ^end(%r: i32): )";
  EXPECT_EQ(withTail("%q, %p" + end + "spirv.ReturnValue <<%r|%y>> : i32"),
            "proved");
  EXPECT_THAT(
      withTail("<<%q, %p|%p, %q>>" + end + "spirv.ReturnValue %r : i32"),
      StartsWith("edge-value"));
  EXPECT_THAT(withTail("%q, %p" + end + "spirv.ReturnValue <<%x|%y>> : i32"),
              StartsWith("edge-value"));
}

TEST(Prover, ALoopThatRunsNothingStillMatters) {
  for (const char *branch : {"spirv.BranchConditional %c, ^loop, ^end",
                             "spirv.BranchConditional %true, ^loop, ^end"}) {
    auto text = [&](const std::string &middle) {
      return "spirv.Branch ^loop\n^loop: " + middle +
             "\n^end: spirv.ReturnValue %a : i32";
    };
    EXPECT_EQ(compare(text(branch)), "proved");
    EXPECT_THAT(
        compare(text(std::string("<<spirv.Branch ^end|") + branch + ">>")),
        StartsWith("endless-loop: the binary can loop forever"));
    EXPECT_THAT(
        compare(text(std::string("<<") + branch + "|spirv.Branch ^end>>")),
        StartsWith("endless-loop: the source can loop forever"));
  }
}

TEST(Prover, AllLoopsThatNeverEndAndRunNothingAreAlike) {
  auto enter = [](const std::string &second) {
    return compare(R"(spirv.BranchConditional %c, ^x, ^y
      ^x: spirv.Branch ^y
      ^y: <<spirv.Branch ^x|)" +
                   second + R"(>>
      ^end: spirv.ReturnValue %a : i32)");
  };
  EXPECT_EQ(enter("spirv.BranchConditional %d, ^y, ^x"), "proved");
  EXPECT_THAT(enter("spirv.BranchConditional %d, ^y, ^end"),
              testing::Ne("proved"));
  Session session;
  auto source = session.load(shaderModule(functionOf(R"(
      spirv.Switch %a : i32, [default: ^end, 1: ^x, 2: ^y]
    ^x: spirv.Branch ^y  ^y: spirv.Branch ^x  ^end: spirv.Return)")));
  EXPECT_EQ(outcomeOf(*source, session.serialize(*source)), "proved");
}

TEST(Prover, AnInitializerInALoopRunsEachTime) {
  const char *variable =
      "%v = spirv.Variable init(%one) : !spirv.ptr<i32, Function>\n";
  auto hoisting = [&](const std::string &branch) {
    return compare(std::string("<<|") + variable +
                   ">>spirv.Branch ^next\n^next:\n<<" + variable +
                   "|>>%x = spirv.Load \"Function\" %v : i32\n"
                   "spirv.Store \"Function\" %v, %a : i32\n" +
                   branch + "\n^end: spirv.ReturnValue %x : i32");
  };
  EXPECT_EQ(hoisting("spirv.Branch ^end"), "proved");
  EXPECT_THAT(hoisting("spirv.BranchConditional %c, ^next, ^end"),
              HasSubstr("runs a variable's initializer here"));
}

TEST(Prover, TwoVariablesAreNotOne) {
  EXPECT_THAT(compare(R"(
      %v = spirv.Variable : !spirv.ptr<i32, Function>
      %w = spirv.Variable : !spirv.ptr<i32, Function>
      spirv.Store "Function" %v, %a : i32
      spirv.Store "Function" <<%w|%v>>, %b : i32
      %x = spirv.Load "Function" %v : i32
      spirv.ReturnValue %x : i32)"),
              StartsWith("operand-value: this depends on %w, but in the binary "
                         "on %v"));
}

TEST(Prover, SeesThroughTheConditionOfAVectorSelect) {
  auto select = [](const std::string &condition) {
    return compare(
        "%v = spirv.CompositeConstruct %a, %b : (i32, i32) -> vector<2xi32>\n"
        "%w = spirv.IAdd %v, %v : vector<2xi32>\n"
        "%s = spirv.Select " +
        condition +
        ", %v, %w : i1, vector<2xi32>\n"
        "spirv.ReturnValue %a : i32");
  };
  EXPECT_EQ(select("%c"), "proved");
  EXPECT_THAT(select("<<%c|%d>>"), StartsWith("operand-value"));
}

TEST(Prover, ComparesLoopControls) {
  EXPECT_THAT(compare(R"(
      spirv.mlir.loop control(<<Unroll|DontUnroll>>) {
        spirv.Branch ^header
      ^header: spirv.BranchConditional %c, ^continue, ^merge
      ^continue: spirv.Branch ^header
      ^merge: spirv.mlir.merge
      }
      spirv.ReturnValue %a : i32)"),
              HasSubstr("`OpLoopMerge Unroll` where the binary has "
                        "`OpLoopMerge DontUnroll`"));
}

TEST(Prover, HasNoVerdictOnCopiedInstructions) {
  EXPECT_THAT(compare(R"(
      spirv.BranchConditional %c, ^x, <<^x|^y
    ^y: %w = spirv.IAdd %a, %b : i32
      spirv.ReturnValue %w : i32>>
    ^x: %v = spirv.IAdd %a, %b : i32
      spirv.ReturnValue %v : i32)"),
              StartsWith("proof-unknown"));
}

TEST(Prover, ComparesTheInterface) {
  EXPECT_THAT(compareModules("spirv.GlobalVariable @g bind(0, <<1|2>>) : "
                             "!spirv.ptr<i32, CrossWorkgroup>"),
              StartsWith("module-interface: @g is declared differently: the "
                         "source decorates its OpVariable with `Binding 1`, "
                         "but the binary with `Binding 2`"));
  EXPECT_THAT(
      compareModules("spirv.SpecConstant @s spec_id(3) = <<4|5>> : i32"),
      HasSubstr("the source has `OpSpecConstant 4`, but the binary "
                "does not"));
  EXPECT_THAT(compareModules(R"(
      spirv.func @k() "None" { spirv.Return }
      spirv.EntryPoint "Kernel" @k
      <<|spirv.ExecutionMode @k "LocalSize", 1, 2, 3>>)"),
              HasSubstr("the binary has `OpExecutionMode @k LocalSize 1 2 3`"));
}

TEST(Prover, PairsSymbolsWhateverTheirOrder) {
  const char *first = "spirv.GlobalVariable @g : !spirv.ptr<i32, Workgroup>\n";
  std::string text = std::string("<<") + first +
                     "|>>spirv.GlobalVariable @h : !spirv.ptr<i32, Workgroup>\n"
                     "<<|" +
                     first + R"(>>spirv.func @f() -> i32 "None" {
      %p = spirv.mlir.addressof @g : !spirv.ptr<i32, Workgroup>
      %q = spirv.mlir.addressof @h : !spirv.ptr<i32, Workgroup>
      %x = spirv.Load "Workgroup" %p : i32
      %y = spirv.Load "Workgroup" )";
  const char *end = " : i32\nspirv.ReturnValue %y : i32 }";
  EXPECT_EQ(compareModules(text + "%q" + end), "proved");
  EXPECT_THAT(compareModules(text + "<<%q|%p>>" + end),
              HasSubstr("depends on @h, but in the binary on @g"));
}

TEST(Prover, ReplicatesAtTheRightDepthAmongArraysOfOne) {
  auto replicate = [](const std::string &second) {
    std::string type = "!spirv.array<2 x !spirv.array<1 x vector<2xi32> > >";
    return compareModules("spirv.func @f() -> " + type + R"( "None" {
      %c = spirv.EXT.ConstantCompositeReplicate [ [dense<[1, )" +
                          second + "]> : vector<2xi32>] ] : " + type +
                          " spirv.ReturnValue %c : " + type + " }");
  };
  EXPECT_EQ(replicate("2"), "proved");
  EXPECT_THAT(replicate("<<2|3>>"), StartsWith("operand-value"));
}

TEST(Prover, LetsNonUniformBeAddedButNotDropped) {
  auto chain = [](const std::string &attribute) {
    return compareModules(
        R"(spirv.func @f(%p: !spirv.ptr<vector<2xi32>, Function>, %i: i32) "None" {
      %q = "spirv.AccessChain"(%p, %i) {)" +
        attribute +
        R"(} : (!spirv.ptr<vector<2xi32>, Function>, i32) -> !spirv.ptr<i32, Function>
      spirv.Store "Function" %q, %i : i32  spirv.Return })");
  };
  EXPECT_EQ(chain("<<|non_uniform>>"), "proved");
  EXPECT_THAT(chain("<<non_uniform|>>"), StartsWith("operand-value"));
}

TEST(Prover, ComparesRecursiveTypesToAnyDepth) {
  auto list = [](const std::string &payload) {
    return compareModules(
        "spirv.GlobalVariable @g : !spirv.ptr<!spirv.struct<a, (i32, "
        "!spirv.ptr<!spirv.struct<b, (" +
        payload +
        ", !spirv.ptr<!spirv.struct<a>, Generic> ) >, Generic> ) >, "
        "Workgroup>");
  };
  EXPECT_EQ(list("i32"), "proved");
  EXPECT_THAT(list("<<i32|f32>>"), StartsWith("module-interface"));
}
} // namespace
