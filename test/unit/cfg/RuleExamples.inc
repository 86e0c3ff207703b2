//===- RuleExamples.inc - The modules of RulesTest.cpp ----------*- C++ -*-===//
//
// Each text is two modules: "[bad|good]" marks where they differ.
//
//===----------------------------------------------------------------------===//

const std::vector<Example> &examples() {
  static const std::string ifElse = R"(
    OpSelectionMerge %m None OpBranchConditional %true %a %b )";
  static const std::string diamond = ifElse + R"(
    a: %x = OpIAdd %uint %one %one OpBranch %m
    b: OpBranch %m
    m: )";
  static const std::string loop = "OpBranch %h h: OpLoopMerge %m %c None ";
  static const std::string cases = "OpSelectionMerge %m None OpSwitch %one ";
  static const std::string fragment = R"(; Version: 1.4
    OpCapability Shader OpCapability Int16 OpCapability Int64
    OpExtension "SPV_KHR_maximal_reconvergence" OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" OpExecutionMode %main OriginUpperLeft )";
  static const std::string maximal = fragment + "[OpExecutionMode %main !6023|]";
  static const std::string images = R"(
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %sampler = OpTypeSampler
    %sampled = OpTypeSampledImage %image
    %anImage = OpUndef %image  %aSampler = OpUndef %sampler)";

  static const std::vector<Example> all = {
    // Blocks.
    {"block-shape: block %entry ends without a terminator",
     "[|OpBranch %a] a: OpReturn"},
    {"block-shape: OpReturn comes after the terminator of %entry",
     "OpReturn [|a:] OpReturn"},
    {"block-shape: OpLabel is outside any function",
     "OpReturn [OpFunctionEnd|] a: OpReturn"},
    {"label-operand: %uint_1 is not a block of this function",
     "OpBranch [%one|%a] a: OpReturn"},
    {"branch-to-entry: %a branches to the entry block %entry",
     "OpBranch %a a: OpBranch [%entry|%a]", kKernel},
    {"block-order: block %b comes before its dominator %a",
     "OpBranch %a [b: OpReturn|] a: OpBranch %b [|b: OpReturn]"},
    {"variable-placement: variable %v must be among the first",
     "[OpBranch %a a:|] %v = OpVariable %ptr Function OpReturn"},
    {"merge-placement: OpSelectionMerge must come directly before",
     "OpSelectionMerge %m None [OpNoLine|] OpSwitch %one %m m: OpReturn"},
    {"merge-placement: OpLoopMerge must come directly before",
     loop + "[OpSwitch %one|OpBranch] %c c: OpBranch %h m: OpReturn"},

    // Values.
    {"instruction-shape: OpNop is malformed: it has more words",
     "[!0x00020000 !0|] OpReturn"},
    {"single-definition: %x is defined a second time",
     "%x = OpUndef %uint [!0x00030001 %uint %x|] OpReturn"},
    {"undefined-id: OpIAdd uses %x, which nothing defines; was its definition "
     "erased while it still had uses? // %x is still named",
     "[|%x = OpUndef %uint] %y = OpIAdd %uint %x %one OpReturn"},
    {"foreign-id: %x belongs to another function",
     R"(%x = OpUndef %uint OpReturn OpFunctionEnd
        %f = OpFunction %void None %type
        a: %y = OpIAdd %uint [%x|%one] %one OpReturn)"},
    {"definition-dominates-use: the definition of %x does not dominate this "
     "use in %m; carry the value in a phi // %x is defined here, in %a // the "
     "path %entry -> %b -> %m goes around the definition",
     diamond + "%y = OpIAdd %uint [%x|%one] %one OpReturn"},
    {"definition-dominates-use: %x is used before its definition",
     "%x = OpIAdd %uint [%x|%one] %one OpReturn"},
    {"sampled-image-block: the sampled image %s is used outside",
     R"(%s = OpSampledImage %sampled %anImage %aSampler [OpBranch %a a:|]
        %i = OpImage %image %s OpReturn)", kShader, images},

    // Terminators.
    {"branch-condition: the condition %uint_1 is not a scalar Boolean",
     "OpBranchConditional [%one|%true] %a %a a: OpReturn"},
    {"branch-weights: a conditional branch takes two weights or none, not 1",
     "OpBranchConditional %true %a %a 1 [|2] a: OpReturn"},
    {"warning branch-weights: both branch weights are zero",
     "OpBranchConditional %true %a %a 0 [0|1] a: OpReturn"},
    {"warning branch-weights: the sum of the branch weights",
     "OpBranchConditional %true %a %a 4294967295 [1|0] a: OpReturn"},
    {"switch-selector: the selector %float_0.5 is not a scalar integer",
     "OpSwitch [%half|%one] %a a: OpReturn", kKernel},
    {"warning switch-literals: case 7 is repeated",
     "OpSwitch %one %a 7 %a [7|8] %a a: OpReturn", kKernel},
    {"switch-literals: case 65536 is not a value of %uint16",
     "OpSwitch %one16 %a [!65536|65535] %a a: OpReturn", kKernel},
    {"switch-literals: the cases are not pairs",
     "OpSwitch %one64 %a [!1|1] %a a: OpReturn", kKernel},
    {"switch-size: the switch has 16384 cases",
     "OpSwitch %one %a " + repeat(16383, "# %a ") + "[16383 %a|] a: OpReturn",
     kKernel},
    {"return-type: nothing is returned, but the function's return type is %uint",
     R"(OpReturn OpFunctionEnd %f = OpFunction %uint None %gives
        a: [OpReturn|OpReturnValue %one])",
     kShader, "%gives = OpTypeFunction %uint"},
    {"return-type: %float_0.5 is returned, but does not have the function's return type",
     R"(OpReturn OpFunctionEnd %f = OpFunction %uint None %gives
        a: OpReturnValue [%half|%one])",
     kShader, "%gives = OpTypeFunction %uint"},
    {"return-type: returning a pointer under Logical addressing",
     R"(OpReturn OpFunctionEnd %f = OpFunction %shared None %gives
        a: OpReturnValue %global)",
     std::string("[|OpCapability VariablePointers]") + kShader,
     R"(%shared = OpTypePointer Workgroup %uint %gives = OpTypeFunction %shared
        %global = OpVariable %shared Workgroup)"},
    {"terminator-stage: OpKill is for fragment shaders only",
     R"(%r = OpFunctionCall %void %f OpReturn OpFunctionEnd
        %f = OpFunction %void None %type a: OpKill)",
     std::string(kShader) + R"( OpEntryPoint [GLCompute|Fragment] %main "main"
        OpExecutionMode %main [LocalSize 1 1 1|OriginUpperLeft])"},
    {"distinct-labels: both edges lead to %a, which SPIR-V 1.6 forbids",
     "OpBranchConditional %true %a %a a: OpReturn",
     std::string("; Version: 1.[6|5]\n") + kKernel},
    {"distinct-labels: both edges lead to %a, which MaximallyReconvergesKHR",
     "OpBranchConditional %true %a %a a: OpReturn", maximal},
    {"maximal-reconvergence: %a and %b meet at %j",
     ifElse + "a: OpBranch %j b: OpBranch %j j: OpBranch %m m: OpReturn",
     maximal},

    // Merges.
    {"shared-merge: %m is the merge of both %entry and %a",
     ifElse + R"(a: [OpSelectionMerge %m None|] OpBranchConditional %true %b %m
                 b: OpBranch %m m: OpReturn)", kKernel},
    {"loop-merge-target: the loop's merge %m is also its continue target",
     R"(OpBranch %h h: OpLoopMerge %m [%m|%h] None
        OpBranchConditional %true %h %m m: OpReturn)"},
    {"loop-control: DontUnroll excludes Unroll",
     "OpBranch %h h: OpLoopMerge %m %h [!3|Unroll] OpBranch %h m: OpReturn"},
    {"loop-control: IterationMultiple must be positive",
     R"(OpBranch %h h: OpLoopMerge %m %h !0x50 !0 [!0|!4] OpBranch %h
        m: OpReturn)"},
    {"loop-control: the operands after the loop control",
     "OpBranch %h h: OpLoopMerge %m %h !8 [|!4] OpBranch %h m: OpReturn"},

    // Phis.
    {"phi-placement: phi %p must be among the first instructions of %m",
     diamond + "[OpNop|OpNoLine] %p = OpPhi %uint %x %a %one %b OpReturn"},
    {"phi-placement: phi %p is in the entry block",
     "[|OpReturn a:] %p = OpPhi %uint OpReturn"},
    {"phi-pairs: the last value of phi %p has no parent",
     diamond + "%p = OpPhi %uint %x %a %one [|%b] OpReturn"},
    {"phi-parents: phi %p has no value for the predecessor %b",
     diamond + "%p = OpPhi %uint %x %a [|%one %b] OpReturn"},
    {"phi-parents: phi %p names %entry, which does not branch to %m",
     diamond + "%p = OpPhi %uint %x %a %one %b [%one %entry|] OpReturn"},
    {"phi-parents: phi %p names %entry more than once, because 2 parallel "
     "edges lead from there to %a; a phi takes one value per block, not per "
     "edge // the parallel edges start here; give each a block of its own",
     R"(OpBranchConditional %true %a [%a|%b b: OpBranch %a]
        a: %p = OpPhi %uint %one %entry %two [%entry|%b] OpReturn)", kKernel},
    {"phi-type: phi %p has type %uint, but receives %float_0.5 of type %float",
     diamond + "%p = OpPhi %uint %x %a [%half|%one] %b OpReturn"},
    {"phi-type: phi %p has type %uint, but the loop carries %n of type %uint64 "
     "back from %h // %n gets its type here",
     R"(OpBranch %h h: %p = OpPhi %uint %one %entry %n %h
        %n = OpUndef [%long|%uint] OpBranch %h)", kKernel},
    {"phi-dominance: phi %p takes %x from %b, which its definition does not "
     "dominate // %x is defined here, in %a // the path %entry -> %b",
     diamond + "%p = OpPhi %uint %x %a [%x|%one] %b OpReturn"},
    {"phi-pointer: phi %p is a pointer",
     diamond + "%p = OpPhi %shared %global %a %global %b OpReturn",
     std::string("[|OpCapability VariablePointers]") + kShader,
     R"(%shared = OpTypePointer Workgroup %uint
        %global = OpVariable %shared Workgroup)"},
    {"phi-image: phi %p carries an image or sampler",
     diamond + "[%p = OpPhi %image %anImage %a %anImage %b|] OpReturn",
     kShader, images},
    {"warning phi-image: phi %p carries an image or sampler",
     diamond + "[%p = OpPhi %sampler %aSampler %a %aSampler %b|] OpReturn",
     kKernel, "%sampler = OpTypeSampler %aSampler = OpUndef %sampler"},

    // Shaders.
    {"back-edge-target: %h branches back to %h, which has no OpLoopMerge",
     "OpBranch %h h: [|OpLoopMerge %m %h None] OpBranch %h m: OpReturn"},
    {"switch-needs-merge: a switch in a shader needs",
     "[|OpSelectionMerge %m None] OpSwitch %one %m m: OpReturn"},
    {"selection-needs-merge: the choice between %a and %b needs an "
     "OpSelectionMerge in a block after the loop header",
     loop + R"(OpBranchConditional %true %a [%b|%m]
               a: OpBranch %c b: OpBranch %c c: OpBranch %h m: OpReturn)"},
    {"warning selection-needs-merge: the choice between %j and %b",
     ifElse + R"(a: OpBranchConditional %true %j [%b|%m]
                 j: OpBranch %m b: OpBranch %m m: OpReturn)"},
    {"nesting-depth: constructs nest deeper than SPIR-V's limit of 1023",
     "[" + nest(1024) + "|" + nest(1023) + "] OpReturn"},

    // Constructs.
    {"header-dominates-merge: the header %a does not strictly dominate its "
     "merge %j",
     ifElse + R"(a: OpSelectionMerge %j None OpSwitch %one %j
                 b: OpBranch [%j|%m] j: OpBranch %m m: OpReturn)"},
    {"one-back-edge: no block branches back to the loop header %h",
     loop + "OpBranch %c c: OpBranch [%m|%h] m: OpReturn"},
    {"one-back-edge: several blocks branch back to the loop header %h",
     loop + R"(OpBranch %a a: OpBranch [%h|%c] c: OpBranch %h m: OpReturn)"},
    {"continue-dominance: the loop header %h does not dominate its continue",
     R"(OpBranch [%c|%h] h: OpLoopMerge %m %c None OpBranch %c
        c: OpBranch [%m|%h] m: OpReturn)"},
    {"continue-dominance: the back edge from %a can be reached without passing",
     loop + R"(OpBranchConditional %true %c [%a|%m] c: OpBranch %a
               a: OpBranch %h m: OpReturn)"},
    {"continue-dominance: %c leaves the continue construct at %c before the "
     "back-edge block %a",
     loop + R"(OpBranch %c c: [OpBranchConditional %true %m|OpBranch] %a
               a: OpBranch %h m: OpReturn)"},
    {"continue-dominance: %a leaves the continue construct",
     loop + R"(OpBranch %c c: OpSelectionMerge %j None
               OpBranchConditional %true %a %j a: [OpReturn|OpBranch %j]
               j: OpBranch %h m: OpReturn)"},
    {"continue-dominance: only a loop of one block can be its own continue",
     R"(OpBranch %h h: OpLoopMerge %m [%h|%a] None OpBranch %a
        a: OpBranch %h m: OpReturn)"},
    {"construct-entry: %m branches to %b, bypassing the first block %entry of the "
     "selection",
     ifElse + "a: OpBranch %m b: OpReturn m: [OpBranch %b|OpReturn]"},
    {"warning construct-entry: %m branches to %b",
     ifElse + "a: OpBranch %m b: OpReturn m: [OpBranch %b|OpReturn]", kKernel},
    {"construct-nesting: the header %a is inside the loop at %h, but its merge "
     "%c is not",
     loop + R"(OpBranch %a a: OpSelectionMerge [%c|%j] None OpSwitch %one %j
               j: OpBranch %c c: OpBranch %h m: OpReturn)"},
    {"continue-entry: %m branches to the continue target %c from outside",
     loop + "OpBranch %m c: OpBranch %h m: [OpBranch %c|OpReturn]"},
    {"construct-exit: %j leaves the selection at %a for %m",
     ifElse + R"(a: OpSelectionMerge %n None OpBranchConditional %true %j %n
                 j: OpBranch [%m|%n] n: OpBranch %m b: OpBranch %m m: OpReturn)"},
    {"construct-exit: %h leaves the loop at %h for %m",
     cases + R"(%h h: OpLoopMerge %n %c None OpBranchConditional %true %c [%m|%n]
                c: OpBranch %h n: OpBranch %m m: OpReturn)"},
    {"continue-exit: %c leaves a continue construct for %a",
     loop + R"(OpBranch %c c: OpBranchConditional %true %h [%a|%m]
               a: OpReturn m: OpReturn)"},

    // Switches.
    {"case-dominance: the switch in %a does not dominate its case %c",
     loop + R"(OpBranch %a a: OpSelectionMerge %j None OpSwitch %one [%c|%b]
               b: OpBranch %c j: OpBranch %c c: OpBranch %h m: OpReturn)"},
    {"fall-through-split: the case %a falls into both %b and %c",
     cases + R"(%m 1 %a 2 %b 3 %c a: OpBranchConditional %true %b [%c|%m]
                b: OpBranch %m c: OpBranch %m m: OpReturn)"},
    {"fall-through-join: both %a and %b fall into the case %c",
     cases + R"(%c 1 %a 2 %b a: OpBranch %c b: OpBranch [%c|%m]
                c: OpBranch %m m: OpReturn)"},
    {"fall-through-order: the case %a falls through to %b",
     cases + R"(%m [1 %b 2 %a|2 %a 1 %b] a: OpBranch %b b: OpBranch %m
                m: OpReturn)"},
    {"fall-through-order: the case %a falls through to %b",
     cases + R"(%d [1 %b 2 %a|2 %a 1 %b] a: OpBranch %d d: OpBranch %b
                b: OpBranch %m m: OpReturn)"},
    {"warning fall-through-order: the case %a falls through to %b",
     cases + R"(%m [1 %b 2 %a|2 %a 1 %b] a: OpLoopMerge %n %a None OpBranch %a
                n: OpBranch %b b: OpBranch %m m: OpReturn)"},
    {"warning case-adjacency: the entries for %a must be next to each other",
     cases + R"(%m 1 %a [2 %b 3 %a|3 %a 2 %b] a: OpBranch %m b: OpBranch %m
                m: OpReturn)"},

    // Limits.
    {"size-limit: %w has 16384 members", "%u = OpUndef %w OpReturn", kShader,
     "%w = OpTypeStruct " + repeat(16383, "%uint ") + "[%uint|]"},
    {"size-limit: %w has 256 levels", "%u = OpUndef %w OpReturn", kShader,
     "%s0 = OpTypeStruct " + repeat(254, "%s+ = OpTypeStruct %s# ") +
         "%w = OpTypeStruct [%s254|%s253]"},
    {"size-limit: %f has 256 parameters", "OpReturn",
     std::string(kShader) + " OpName %f \"f\"",
     "%f = OpTypeFunction %void " + repeat(255, "%uint ") + "[%uint|]"},
    {"size-limit: %x has 256 indices",
     "%u = OpUndef %a256 %x = OpCompositeExtract [%a0|%a1] %u " +
         repeat(255, "0 ") + "[0|] OpReturn",
     kShader,
     "%a0 = OpTypeStruct " + repeat(256, "%a+ = OpTypeArray %a# %one ")},
  };
  return all;
}
