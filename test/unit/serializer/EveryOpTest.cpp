//===- EveryOpTest.cpp - Each op of the dialect, both ways ----------------===//
//
// Stock MLIR's serializer is the peer: both binaries must hold the same
// instructions once each id is replaced by what defines it.
//
//===----------------------------------------------------------------------===//

#include "binary/Module.h"
#include "dialect/OpTable.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Translate.h"

#include "mlir/Target/SPIRV/Serialization.h"

#include <gmock/gmock.h>
#include <set>

using namespace mlir;
using namespace spvflow;
using namespace spvflow::test;

namespace {
struct Family {
  const char *names;
  /// Aliases from kAliases, or plain types; "k" is a constant operand.
  const char *operands;
  const char *result;
  const char *attributes = "";
};

#define SCOPE "execution_scope = #spirv.scope<Subgroup>"
#define REDUCE SCOPE ", group_operation = #spirv.group_operation<Reduce>"
#define MEMORY "memory_scope = #spirv.scope<Device>, "
#define SEMANTICS "semantics = #spirv.memory_semantics<Acquire|UniformMemory>"
#define LAYOUT "matrix_layout = #spirv.coop_matrix_layout_khr<ColumnMajor>"
#define PACKED "format = #spirv.packed_vector_format<PackedVectorFormat4x8Bit>"

constexpr const char *kAliases = R"(
  !v = vector<3xf32>  !v2 = vector<2xf32>  !v4 = vector<4xf32>  !i2 = vector<2xi32>
  !ballot = vector<4xi32>  !m = !spirv.matrix<3 x vector<3xf32>>
  !p = !spirv.ptr<i32, Workgroup>  !pf = !spirv.ptr<f32, Workgroup>
  !pa = !spirv.ptr<!spirv.array<4 x i32>, Workgroup>  !generic = !spirv.ptr<i32, Generic>
  !text = !spirv.ptr<i8, UniformConstant>  !pair = !spirv.struct<(i32, i32)>
  !split = !spirv.struct<(f32, i32)>  !buffer = !spirv.ptr<f32, StorageBuffer>
  !storage = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rgba8>
  !texture = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>
  !sampled = !spirv.sampled_image<!texture>
  !a = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixA>  !b = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixB>
  !acc = !spirv.coopmatrix<8x8xf32, Subgroup, MatrixAcc>
)";

constexpr Family kFamilies[] = {
    {"CL.acos CL.acosh CL.asin CL.asinh CL.atan CL.atanh CL.ceil CL.cos "
     "CL.cosh CL.erf CL.exp CL.fabs CL.floor CL.log CL.rint CL.round CL.rsqrt "
     "CL.sin CL.sinh CL.sqrt CL.tan CL.tanh GL.Acos GL.Acosh GL.Asin GL.Asinh "
     "GL.Atan GL.Atanh GL.Ceil GL.Cos GL.Cosh GL.Exp GL.Exp2 GL.FAbs GL.FSign "
     "GL.Floor GL.Fract GL.InverseSqrt GL.Length GL.Log GL.Log2 GL.Normalize "
     "GL.Round GL.RoundEven GL.Sin GL.Sinh GL.Sqrt GL.Tan GL.Tanh FNegate "
     "INTEL.RoundFToTF32",
     "f32", "f32"},
    {"CL.s_abs GL.FindILsb GL.FindSMsb GL.FindUMsb GL.SAbs GL.SSign BitCount "
     "BitReverse Not SNegate",
     "i32", "i32"},
    {"CL.atan2 CL.fmax CL.fmin CL.pow GL.Distance GL.FMax GL.FMin GL.Pow "
     "GL.Reflect FAdd FDiv FMod FMul FRem FSub",
     "f32 f32", "f32"},
    {"CL.s_max CL.s_min CL.u_max CL.u_min GL.SMax GL.SMin GL.UMax GL.UMin "
     "BitwiseAnd BitwiseOr BitwiseXor IAdd IMul ISub SDiv SMod SRem UDiv UMod "
     "ShiftLeftLogical ShiftRightArithmetic ShiftRightLogical",
     "i32 i32", "i32"},
    {"CL.fma CL.mix GL.FClamp GL.Fma GL.FMix", "f32 f32 f32", "f32"},
    {"GL.SClamp GL.UClamp BitFieldSExtract BitFieldUExtract", "i32 i32 i32",
     "i32"},
    {"BitFieldInsert", "i32 i32 i32 i32", "i32"},
    {"FOrdEqual FOrdGreaterThan FOrdGreaterThanEqual FOrdLessThan "
     "FOrdLessThanEqual FOrdNotEqual FUnordEqual FUnordGreaterThan "
     "FUnordGreaterThanEqual FUnordLessThan FUnordLessThanEqual FUnordNotEqual "
     "Ordered Unordered",
     "f32 f32", "i1"},
    {"IEqual INotEqual SGreaterThan SGreaterThanEqual SLessThan SLessThanEqual "
     "UGreaterThan UGreaterThanEqual ULessThan ULessThanEqual",
     "i32 i32", "i1"},
    {"LogicalAnd LogicalEqual LogicalNotEqual LogicalOr", "i1 i1", "i1"},
    {"LogicalNot", "i1", "i1"},
    {"IsFinite IsInf IsNan", "f32", "i1"},
    {"Select", "i1 i32 i32", "i32"},
    {"IAddCarry ISubBorrow SMulExtended UMulExtended", "i32 i32", "!pair"},
    {"GL.FrexpStruct", "f32", "!split"},
    {"GL.Ldexp", "f32 i32", "f32"},
    {"GL.Cross", "!v !v", "!v"},
    {"GL.PackHalf2x16", "!v2", "i32"},
    {"GL.PackSnorm4x8", "!v4", "i32"},
    {"GL.UnpackHalf2x16", "i32", "!v2"},
    {"GL.UnpackSnorm4x8", "i32", "!v4"},
    {"CL.printf", "!text i32 f32", "i32"},
    {"CL.printf", "!text", "i32"},
    {"Bitcast ConvertFToS ConvertFToU", "f32", "i32"},
    {"ConvertSToF ConvertUToF", "i32", "f32"},
    {"FConvert", "f32", "f64"},
    {"SConvert UConvert", "i32", "i64"},
    {"ConvertPtrToU", "!p", "i64"},
    {"ConvertUToPtr", "i64", "!p"},
    {"PtrCastToGeneric", "!p", "!generic"},
    {"GenericCastToPtr GenericCastToPtrExplicit", "!generic", "!p"},
    {"INTEL.ConvertBF16ToF", "i16", "f32"},
    {"INTEL.ConvertFToBF16", "f32", "i16"},
    {"Dot", "!v !v", "f32"},
    {"Transpose", "!m", "!m"},
    {"MatrixTimesMatrix", "!m !m", "!m"},
    {"MatrixTimesScalar", "!m f32", "!m"},
    {"MatrixTimesVector", "!m !v", "!v"},
    {"VectorTimesMatrix", "!v !m", "!v"},
    {"VectorTimesScalar", "!v f32", "!v"},
    {"VectorExtractDynamic", "!v i32", "f32"},
    {"VectorInsertDynamic", "!v f32 i32", "!v"},
    {"VectorShuffle", "!v !v", "!v2", "components = [4 : i32, -1 : i32]"},
    {"CompositeConstruct", "!v2 f32", "!v"},
    {"CompositeExtract", "!m", "f32", "indices = [1 : i32, 2 : i32]"},
    {"CompositeInsert", "f32 !m", "!m", "indices = [1 : i32, 2 : i32]"},
    {"SDot SUDot UDot", "i32 i32", "i32", PACKED},
    {"SDotAccSat SUDotAccSat UDotAccSat", "i32 i32 i32", "i32", PACKED},
    {"AccessChain", "!pa i32", "!p"},
    {"PtrAccessChain InBoundsPtrAccessChain", "!pa i32 i32", "!p"},
    {"Load INTEL.SubgroupBlockRead", "!p", "i32"},
    {"Store INTEL.SubgroupBlockWrite", "!p i32", ""},
    {"Load", "!p", "i32",
     "memory_access = #spirv.memory_access<Volatile|Aligned>, alignment = 8 : "
     "i32"},
    {"CopyMemory", "!p !p", "",
     "memory_access = #spirv.memory_access<Aligned>, alignment = 8 : i32, "
     "source_memory_access = #spirv.memory_access<Volatile>"},
    {"AtomicAnd AtomicExchange AtomicIAdd AtomicISub AtomicOr AtomicSMax "
     "AtomicSMin AtomicUMax AtomicUMin AtomicXor",
     "!p i32", "i32", MEMORY SEMANTICS},
    {"AtomicIDecrement AtomicIIncrement", "!p", "i32", MEMORY SEMANTICS},
    {"EXT.AtomicFAdd", "!pf f32", "f32", MEMORY SEMANTICS},
    {"AtomicCompareExchange AtomicCompareExchangeWeak", "!p i32 i32", "i32",
     MEMORY "equal_" SEMANTICS
            ", unequal_semantics = #spirv.memory_semantics<None>"},
    {"ControlBarrier INTEL.ControlBarrierArrive INTEL.ControlBarrierWait", "",
     "", SCOPE ", " MEMORY "memory_" SEMANTICS},
    {"MemoryBarrier", "", "", MEMORY "memory_" SEMANTICS},
    {"GroupFAdd GroupFMax GroupFMin KHR.GroupFMul GroupNonUniformFAdd "
     "GroupNonUniformFMax GroupNonUniformFMin GroupNonUniformFMul",
     "f32", "f32", REDUCE},
    {"GroupIAdd KHR.GroupIMul GroupSMax GroupSMin GroupUMax GroupUMin "
     "GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr "
     "GroupNonUniformBitwiseXor GroupNonUniformIAdd GroupNonUniformIMul "
     "GroupNonUniformSMax GroupNonUniformSMin GroupNonUniformUMax "
     "GroupNonUniformUMin",
     "i32", "i32", REDUCE},
    {"GroupNonUniformIAdd", "i32 k", "i32",
     SCOPE ", group_operation = #spirv.group_operation<ClusteredReduce>"},
    {"GroupNonUniformLogicalAnd GroupNonUniformLogicalOr "
     "GroupNonUniformLogicalXor",
     "i1", "i1", REDUCE},
    {"GroupNonUniformBallotBitCount", "!ballot", "i32", REDUCE},
    {"GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB", "!ballot",
     "i32", SCOPE},
    {"GroupNonUniformAll GroupNonUniformAllEqual GroupNonUniformAny", "i1",
     "i1", SCOPE},
    {"GroupNonUniformBallot", "i1", "!ballot", SCOPE},
    {"KHR.SubgroupBallot", "i1", "!ballot"},
    {"GroupNonUniformElect", "", "i1", SCOPE},
    {"GroupBroadcast GroupNonUniformBroadcast GroupNonUniformQuadSwap "
     "GroupNonUniformRotateKHR GroupNonUniformShuffle "
     "GroupNonUniformShuffleDown GroupNonUniformShuffleUp "
     "GroupNonUniformShuffleXor",
     "f32 k", "f32", SCOPE},
    {"Image", "!sampled", "!texture"},
    {"ImageQuerySize", "!storage", "!i2"},
    {"ImageRead", "!storage !i2", "!v4"},
    {"ImageWrite", "!storage !i2 !v4", ""},
    {"ImageFetch", "!texture !i2", "!v4"},
    {"ImageDrefGather", "!sampled !v2 f32", "!v4"},
    {"ImageSampleImplicitLod", "!sampled !v2 f32", "!v4",
     "image_operands = #spirv.image_operands<Bias>"},
    {"ImageSampleExplicitLod", "!sampled !v2 f32", "!v4",
     "image_operands = #spirv.image_operands<Lod>"},
    {"ImageSampleProjDrefImplicitLod", "!sampled !v f32", "f32"},
    {"KHR.CooperativeMatrixLength", "", "i32", "cooperative_matrix_type = !a"},
    {"KHR.CooperativeMatrixLoad", "!buffer i32", "!a", LAYOUT},
    {"KHR.CooperativeMatrixStore", "!buffer !a i32", "", LAYOUT},
    {"KHR.CooperativeMatrixMulAdd", "!a !b !acc", "!acc"},
    {"EmitVertex EndPrimitive", "", ""},
    {"KHR.AssumeTrue", "i1", ""},
    {"EXT.SetMeshOutputs", "i32 i32", ""},
    {"EXT.EmitMeshTasks", "i32 i32 i32", ""},
};

std::string moduleOf(StringRef name, const Family &family) {
  SmallVector<std::string> parameters, values, types;
  SmallVector<StringRef> given;
  llvm::SplitString(family.operands, given);
  for (StringRef type : given) {
    values.push_back(type == "k" ? "%k" : "%x" + std::to_string(values.size()));
    types.push_back(type == "k" ? "i32" : type.str());
    if (type != "k")
      parameters.push_back(values.back() + ": " + types.back());
  }
  return kAliases +
         llvm::formatv(
             "spirv.module Physical64 OpenCL requires #spirv.vce<v1.6, "
             "[Kernel], []> {{\n"
             "spirv.func @f({0}) \"None\" {{\n%k = spirv.Constant 1 : i32\n"
             "\"spirv.{1}\"({2}) {{{3}} : ({4}) -> ({5})\n{6} } }",
             llvm::join(parameters, ", "), name, llvm::join(values, ", "),
             family.attributes, llvm::join(types, ", "), family.result,
             name == "EXT.EmitMeshTasks" ? "" : "spirv.Return")
             .str();
}

/// A module for each regular op, and the files that hold the others.
std::vector<std::string> allModules() {
  std::vector<std::string> modules;
  for (const Family &family : kFamilies)
    for (StringRef name : llvm::split(family.names, ' '))
      modules.push_back(moduleOf(name, family));
  for (const std::string &path : filesIn(sourcePath("test/cases/ops"), ".mlir"))
    modules.push_back(readFile(path));
  return modules;
}

std::string describe(const binary::Module &module,
                     const binary::Instruction &inst) {
  std::string text = "(" + binary::opcodeName(inst.opcode());
  SmallVector<binary::Operand> operands;
  EXPECT_EQ(module.decode(inst.words(), operands), nullptr);
  if (inst.opcode() == spv::Op::OpFunctionParameter)
    text += (&inst)[-1].opcode() == inst.opcode()
                ? describe(module, (&inst)[-1])
                : "";
  for (const binary::Operand &operand : operands) {
    const binary::Instruction *named = module.definition(inst[operand.offset]);
    if (operand.operandClass == binary::OperandClass::Id ||
        operand.operandClass == binary::OperandClass::ResultType)
      text += named && inst.opcode() != spv::Op::OpPhi
                  ? describe(module, *named)
                  : " ?";
    else if (operand.operandClass != binary::OperandClass::Result)
      for (uint32_t word :
           inst.words().slice(operand.offset, operand.wordCount))
        text += " " + std::to_string(word);
  }
  return text + ")";
}

/// Without names, and without the blocks that stock adds around each region.
std::set<std::string> instructionsOf(ArrayRef<uint32_t> words) {
  binary::Module module = llvm::cantFail(binary::Module::parse(words));
  std::set<std::string> all;
  for (const binary::Instruction &inst : module.instructions())
    if (inst.opcode() != spv::Op::OpName && inst.opcode() != spv::Op::OpBranch)
      all.insert(describe(module, inst));
  return all;
}

std::set<std::string> opNamesIn(Operation *root) {
  std::set<std::string> names;
  root->walk(
      [&](Operation *op) { names.insert(op->getName().getStringRef().str()); });
  return names;
}

TEST(EveryOp, HasARowAndIsExercised) {
  Session session;
  std::set<std::string> exercised;
  for (const std::string &text : allModules())
    if (auto module = session.load(text))
      exercised.merge(opNamesIn(*module));
  auto registered = session.context->getRegisteredOperationsByDialect("spirv");
  EXPECT_EQ(registered.size(), dialect::opRows().size());
  for (RegisteredOperationName name : registered) {
    EXPECT_TRUE(llvm::any_of(dialect::opRows(), [&](const dialect::OpRow &row) {
      return row.typeId() == name.getTypeID();
    })) << name.getStringRef().str();
    EXPECT_TRUE(exercised.contains(name.getStringRef().str()))
        << name.getStringRef().str();
  }
}

TEST(EveryOp, HasTheNumberThatTheGrammarGivesItsName) {
  for (const dialect::OpRow &row : dialect::opRows())
    if (row.opcode == spv::Op::OpExtInst)
      EXPECT_EQ(binary::findExtInstruction(row.extSet, row.extNumber)->name,
                row.name.rsplit('.').second);
}

TEST(EveryOp, IsWrittenAsStockWritesIt) {
  Session session;
  for (const std::string &text : allModules()) {
    auto module = session.load(text);
    SmallVector<uint32_t> stock;
    ASSERT_TRUE(module && succeeded(spirv::serialize(*module, stock)))
        << session.messages;
    std::vector<uint32_t> ours = session.serialize(*module);
    ASSERT_FALSE(ours.empty()) << session.messages;
    EXPECT_EQ(instructionsOf(ours), instructionsOf(stock)) << print(*module);
  }
}

TEST(EveryOp, ComesBackAsItselfInTextThatParses) {
  Session session;
  for (const std::string &text : allModules()) {
    auto module = session.load(text);
    std::vector<uint32_t> words = session.serialize(module.get());
    auto back = session.deserialize(words);
    ASSERT_TRUE(back) << session.messages;
    // Stock cannot parse what it prints for this op, so it comes back raw.
    if (StringRef(text).contains("SubgroupBlockWrite"))
      continue;
    EXPECT_THAT(opNamesIn(*module),
                testing::Each(testing::AnyOf(
                    testing::AnyOfArray(opNamesIn(*back)), "spirv.Constant")))
        << print(*back);
    EXPECT_EQ(session.serialize(print(*back)), session.serialize(*back));
  }
}
} // namespace
