//===- TargetTest.cpp - What is derived from spirv.target_env is valid ----===//

#include "input/Input.h"
#include "input/TargetEnv.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"
#include "test/unit/support/Translate.h"

#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace spvflow::test;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

namespace spvflow::input {
namespace {

/// All the capabilities and extensions that a target can name.
spirv::VerCapExtAttr everything(spirv::Version version, MLIRContext *context) {
  SmallVector<spirv::Capability> capabilities;
  for (uint32_t i = 0; i <= spirv::getMaxEnumValForCapability(); ++i)
    if (auto capability = spirv::symbolizeCapability(i))
      capabilities.push_back(*capability);
  SmallVector<spirv::Extension> extensions;
  for (uint32_t i = 0; i <= spirv::getMaxEnumValForExtension(); ++i)
    if (auto extension = spirv::symbolizeExtension(i))
      extensions.push_back(*extension);
  return spirv::VerCapExtAttr::get(version, capabilities, extensions, context);
}

/// Replaces the module's `requires` by a target that allows everything.
void expectValidWhenDerived(Session &session, spirv::ModuleOp module) {
  ASSERT_TRUE(module) << session.messages;
  MLIRContext *context = session.context.get();
  module->setAttr(spirv::getTargetEnvAttrName(),
                  spirv::TargetEnvAttr::get(
                      everything(module.getVceTriple()->getVersion(), context),
                      spirv::getDefaultResourceLimits(context)));
  module.removeVceTripleAttr();
  ASSERT_TRUE(succeeded(completeModule(module))) << session.messages;
  EXPECT_EQ(validatorMessage(session.serialize(module)), "");
}

void expectValidWhenDerived(ArrayRef<uint32_t> words) {
  Session session;
  expectValidWhenDerived(session, session.deserialize(words).get());
}

TEST(Requirements, AreValidForTheCases) {
  for (const std::string &path :
       filesIn(sourcePath("test/cases/spvasm"), ".spvasm")) {
    SCOPED_TRACE(path);
    expectValidWhenDerived(assemble(readFile(path)));
  }
  for (const std::string &path :
       filesIn(sourcePath("test/cases/lowered"), ".canon.mlir")) {
    SCOPED_TRACE(path);
    Session session;
    expectValidWhenDerived(session, session.load(readFile(path)).get());
  }
}

TEST(Requirements, AreValidForTheCorpus) {
  if (sharedPath("corpus").empty() || !hasNewSpirvTools())
    GTEST_SKIP() << "needs the corpus, and a spirv-val that knows all of it";
  for (const std::string &path : filesIn(sharedPath("corpus"), ".spvasm")) {
    SCOPED_TRACE(path);
    expectValidWhenDerived(assemble(readFile(path)));
  }
}

/// A compute shader with a buffer `%p` of `element`, under a target.
std::string shader(const std::string &triple, const std::string &body,
                   const std::string &element = "i32") {
  return llvm::formatv(
      R"(!b = !spirv.ptr<!spirv.struct<({2} [0]), Block>, StorageBuffer>
    module attributes {{spirv.target_env = #spirv.target_env<#spirv.vce<{0}>, #spirv.resource_limits<>>} {{
      spirv.GlobalVariable @b bind(0, 0) : !b
      spirv.func @k() "None" attributes {{spirv.entry_point_abi =
          #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {{
        %z = spirv.Constant 0 : i32
        %b = spirv.mlir.addressof @b : !b
        %p = spirv.AccessChain %b[%z] : !b, i32 -> !spirv.ptr<{2}, StorageBuffer>
        {1}
        spirv.Return } })",
      triple, body, element);
}

std::string loadError(const std::string &text) {
  Session session;
  EXPECT_FALSE(
      loadModule(llvm::cantFail(makeInput("in", text)), session.context.get()));
  return session.messages;
}

constexpr const char *kQueueBarrier =
    "spirv.ControlBarrier <Workgroup>, <QueueFamily>, "
    "<AcquireRelease|UniformMemory>";

TEST(Requirements, ChooseTheVulkanMemoryModelOnlyWhereItIsNeeded) {
  std::string target = "v1.3, [Shader, VulkanMemoryModel, "
                       "VulkanMemoryModelDeviceScope], "
                       "[SPV_KHR_vulkan_memory_model]";
  EXPECT_THAT(validDisassembly(shader(target, "")), Not(HasSubstr("Vulkan")));
  for (const char *body :
       {kQueueBarrier,
        R"(%x = spirv.Load "StorageBuffer" %p ["NonPrivatePointer"] : i32)"})
    EXPECT_THAT(validDisassembly(shader(target, body)),
                AllOf(HasSubstr("Logical Vulkan"),
                      HasSubstr("SPV_KHR_vulkan_memory_model")));
}

TEST(Requirements, RefuseWhatContradictsAWrittenMemoryModel) {
  std::string text =
      shader("v1.5, [Shader, VulkanMemoryModel], []", kQueueBarrier);
  text.insert(text.find("spirv.GlobalVariable"),
              "spirv.module Logical GLSL450 {");
  EXPECT_THAT(loadError(text + "}"),
              HasSubstr("9: error: 'spirv.ControlBarrier' op needs the Vulkan "
                        "memory model, but the module has GLSL450"));
}

TEST(Requirements, NameTheExtensionThatATargetLacks) {
  EXPECT_THAT(
      loadError(shader("v1.3, [Shader, VulkanMemoryModel], []", kQueueBarrier)),
      HasSubstr("needs SPIR-V v1.5 or SPV_KHR_vulkan_memory_model"));
  EXPECT_THAT(
      loadError(shader("v1.3, [Shader], []",
                       "%x = spirv.IAdd %z, %z {no_signed_wrap} : i32")),
      HasSubstr("9: error: 'spirv.IAdd' op needs SPIR-V v1.4 or "
                "SPV_KHR_no_integer_wrap_decoration"));
}

TEST(Requirements, RefuseWhatTheTargetsVersionRemoved) {
  std::string text = shader("v1.4, [Shader], []", "");
  text.replace(text.find("Block"), 5, "BufferBlock");
  EXPECT_THAT(loadError(text), HasSubstr("needs SPIR-V v1.3 or earlier"));
}

TEST(Requirements, TellStorageFromArithmetic) {
  std::string target = "v1.3, [Shader, StorageBuffer16BitAccess], []";
  std::string load = R"(%x = spirv.Load "StorageBuffer" %p : f16 )";
  EXPECT_THAT(validDisassembly(shader(
                  target, load + "%y = spirv.FConvert %x : f16 to f32", "f16")),
              HasSubstr("OpCapability StorageBuffer16BitAccess"));
  EXPECT_THAT(
      loadError(shader(target, load + "%y = spirv.FAdd %x, %x : f16", "f16")),
      HasSubstr("'spirv.FAdd' op needs Float16"));
}

/// The shader is refused until its target has `capability`, and then is valid.
void expectNeed(const std::string &capability, const std::string &others,
                const std::string &body, const std::string &element) {
  SCOPED_TRACE(body);
  auto under = [&](const std::string &list) {
    return shader("v1.3, [" + list + "], [SPV_EXT_shader_atomic_float_add]",
                  R"(%x = spirv.Load "StorageBuffer" %p : )" + element + " " +
                      body,
                  element);
  };
  EXPECT_THAT(loadError(under(others)), HasSubstr("needs " + capability));
  EXPECT_THAT(validDisassembly(under(others + ", " + capability)),
              HasSubstr("OpCapability " + capability));
}

TEST(Requirements, DependOnTheTypesOfOperands) {
  std::string narrow = "Shader, StorageBuffer16BitAccess";
  expectNeed("Int16", narrow, "%r = spirv.IEqual %x, %x : i16", "i16");
  expectNeed("Float16", narrow, "%r = spirv.ConvertFToS %x : f16 to i32",
             "f16");
  expectNeed("Int16", narrow, "%v = spirv.Variable : !spirv.ptr<i16, Function>",
             "i16");
  expectNeed("Int64Atomics", "Shader, Int64",
             "%r = spirv.AtomicIAdd <Device> <None> %p, %x : "
             "!spirv.ptr<i64, StorageBuffer>",
             "i64");
  expectNeed("AtomicFloat32AddEXT", "Shader, AtomicFloat64AddEXT",
             "%r = spirv.EXT.AtomicFAdd <Device> <None> %p, %x : "
             "!spirv.ptr<f32, StorageBuffer>",
             "f32");
  expectNeed("VariablePointersStorageBuffer", "Shader",
             "%t = spirv.Constant true %r = spirv.Select %t, %p, %p : i1, "
             "!spirv.ptr<i32, StorageBuffer>",
             "i32");
}

TEST(Requirements, IncludeVersionsThatOnlyTheProseGives) {
  for (
      const char *body :
      {R"(%r = spirv.SpecConstantOperation wraps "spirv.UConvert"(%z) : (i32) -> i64)",
       R"(spirv.CopyMemory "StorageBuffer" %p, "StorageBuffer" %p ["Volatile"], ["Volatile"] : i32)"}) {
    EXPECT_THAT(loadError(shader("v1.3, [Shader, Int64], []", body)),
                HasSubstr("needs SPIR-V v1.4"));
    EXPECT_NE(validDisassembly(shader("v1.4, [Shader, Int64], []", body)), "");
  }
}

TEST(Requirements, RefuseCoherentUnderTheVulkanMemoryModel) {
  std::string text =
      shader("v1.5, [Shader, VulkanMemoryModel], []", kQueueBarrier);
  text.replace(text.find("bind(0, 0)"), 10, "bind(0, 0) {coherent}");
  EXPECT_THAT(loadError(text), HasSubstr("3: error: the Vulkan memory model"));
}

std::string kernelWithAbi(const std::string &modes) {
  return kernelModule(
      R"(spirv.func @k() "None" attributes {spirv.entry_point_abi =
      #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} { spirv.Return }
    spirv.EntryPoint "Kernel" @k )" +
      modes);
}

TEST(EntryPointAbi, CompletesAWrittenEntryPoint) {
  for (const char *modes :
       {"", R"(spirv.ExecutionMode @k "LocalSize", 64, 1, 1)"}) {
    std::string assembly = validDisassembly(kernelWithAbi(modes));
    EXPECT_EQ(StringRef(assembly).count("LocalSize 64 1 1"), 1U);
    EXPECT_EQ(StringRef(assembly).count("OpEntryPoint"), 1U);
  }
}

TEST(EntryPointAbi, RefusesAnEmptyWorkgroup) {
  std::string text = shader("v1.3, [Shader], []", "");
  text.replace(text.find("[1, 1, 1]"), 9, "[1, 0, 1]");
  EXPECT_THAT(loadError(text), HasSubstr("must be at least 1"));
}

TEST(EntryPointAbi, GivesWayToAWrittenModeWithAWarning) {
  Session session;
  std::string assembly = disassemble(session.serialize(
      kernelWithAbi(R"(spirv.ExecutionMode @k "LocalSize", 8, 1, 1)")));
  EXPECT_THAT(assembly,
              AllOf(HasSubstr("LocalSize 8"), Not(HasSubstr("64 1"))));
  EXPECT_THAT(session.messages,
              HasSubstr("2: warning: the execution mode "
                        "LocalSize of spirv.entry_point_abi"));
}

} // namespace
} // namespace spvflow::input
