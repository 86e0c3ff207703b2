//===- VulkanExtensions.cpp - The SPIR-V that extensions allow ------------===//
//
// The numbers and the order of members are those of Vulkan's registry, vk.xml.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/runner/VulkanExtensions.h"

namespace spvflow::runner {

const std::vector<VulkanExtension> &vulkanExtensions() {
  using enum Usage;
  // clang-format off
  static const std::vector<VulkanExtension> table = {
      {"VK_AMD_gcn_shader", 0, {{"SPV_AMD_gcn_shader"}}},
      {"VK_AMD_shader_ballot", 0, {{"SPV_AMD_shader_ballot"}, {"Groups"}}},
      {"VK_AMD_shader_trinary_minmax", 0, {{"SPV_AMD_shader_trinary_minmax"}}},
      {"VK_EXT_shader_atomic_float", 1000260000,
       {{"SPV_EXT_shader_atomic_float_add"},
        {"AtomicFloat32AddEXT", 1, Buffers},
        {"AtomicFloat64AddEXT", 3, Buffers},
        {"AtomicFloat32AddEXT", 5, WorkgroupMemory},
        {"AtomicFloat64AddEXT", 7, WorkgroupMemory}}},
      {"VK_EXT_shader_atomic_float2", 1000273000,
       {{"SPV_EXT_shader_atomic_float16_add"},
        {"SPV_EXT_shader_atomic_float_min_max"},
        {"AtomicFloat16AddEXT", 1, Buffers},
        {"AtomicFloat16MinMaxEXT", 2, Buffers},
        {"AtomicFloat32MinMaxEXT", 3, Buffers},
        {"AtomicFloat64MinMaxEXT", 4, Buffers},
        {"AtomicFloat16AddEXT", 6, WorkgroupMemory},
        {"AtomicFloat16MinMaxEXT", 7, WorkgroupMemory},
        {"AtomicFloat32MinMaxEXT", 8, WorkgroupMemory},
        {"AtomicFloat64MinMaxEXT", 9, WorkgroupMemory}}},
      {"VK_EXT_shader_float8", 1000567000,
       {{"SPV_EXT_float8"}, {"Float8EXT", 0},
        {"Float8CooperativeMatrixEXT", 1}}},
      {"VK_EXT_shader_long_vector", 1000635000,
       {{"SPV_EXT_long_vector"}, {"LongVectorEXT", 0}}},
      {"VK_EXT_shader_replicated_composites", 1000564000,
       {{"SPV_EXT_replicated_composites"}, {"ReplicatedCompositesEXT", 0}}},
      {"VK_EXT_shader_subgroup_ballot", 0,
       {{"SPV_KHR_shader_ballot"}, {"SubgroupBallotKHR"}}},
      {"VK_EXT_shader_subgroup_vote", 0,
       {{"SPV_KHR_subgroup_vote"}, {"SubgroupVoteKHR"}}},
      {"VK_GOOGLE_decorate_string", 0, {{"SPV_GOOGLE_decorate_string"}}},
      {"VK_GOOGLE_hlsl_functionality1", 0,
       {{"SPV_GOOGLE_hlsl_functionality1"}}},
      {"VK_GOOGLE_user_type", 0, {{"SPV_GOOGLE_user_type"}}},
      {"VK_INTEL_shader_integer_functions2", 1000209000,
       {{"SPV_INTEL_shader_integer_functions2"},
        {"IntegerFunctions2INTEL", 0}}},
      {"VK_KHR_cooperative_matrix", 1000506000,
       {{"SPV_KHR_cooperative_matrix"}, {"CooperativeMatrixKHR", 0}}},
      // This allows nothing, but must be enabled if the device has it.
      {"VK_KHR_portability_subset", 0, {}},
      {"VK_KHR_shader_bfloat16", 1000141000,
       {{"SPV_KHR_bfloat16"}, {"BFloat16TypeKHR", 0},
        {"BFloat16DotProductKHR", 1}, {"BFloat16CooperativeMatrixKHR", 2}}},
      {"VK_KHR_shader_clock", 1000181000,
       {{"SPV_KHR_shader_clock"}, {"ShaderClockKHR"}}},
      {"VK_KHR_shader_expect_assume", 1000544000,
       {{"SPV_KHR_expect_assume"}, {"ExpectAssumeKHR", 0}}},
      {"VK_KHR_shader_float_controls2", 1000528000,
       {{"SPV_KHR_float_controls2"}, {"FloatControls2", 0}}},
      {"VK_KHR_shader_fma", 1000579000, {{"SPV_KHR_fma"}, {"FMAKHR", 1}}},
      {"VK_KHR_shader_maximal_reconvergence", 1000434000,
       {{"SPV_KHR_maximal_reconvergence", 0}}},
      {"VK_KHR_shader_non_semantic_info", 0, {{"SPV_KHR_non_semantic_info"}}},
      {"VK_KHR_shader_quad_control", 1000235000,
       {{"SPV_KHR_quad_control"}, {"QuadControlKHR", 0}}},
      {"VK_KHR_shader_relaxed_extended_instruction", 1000558000,
       {{"SPV_KHR_relaxed_extended_instruction", 0}}},
      {"VK_KHR_shader_subgroup_rotate", 1000416000,
       {{"SPV_KHR_subgroup_rotate"}, {"GroupNonUniformRotateKHR", 0}}},
      {"VK_KHR_shader_subgroup_uniform_control_flow", 1000323000,
       {{"SPV_KHR_subgroup_uniform_control_flow", 0}}},
      {"VK_KHR_shader_untyped_pointers", 1000387000,
       {{"SPV_KHR_untyped_pointers"}, {"UntypedPointersKHR", 0}}},
      {"VK_KHR_workgroup_memory_explicit_layout", kExplicitLayoutFeatures,
       {{"SPV_KHR_workgroup_memory_explicit_layout"},
        {"WorkgroupMemoryExplicitLayoutKHR", 0},
        {"WorkgroupMemoryExplicitLayout8BitAccessKHR", 2},
        {"WorkgroupMemoryExplicitLayout16BitAccessKHR", 3}}},
      {"VK_NV_cooperative_matrix", 1000249000,
       {{"SPV_NV_cooperative_matrix"}, {"CooperativeMatrixNV", 0}}},
      {"VK_NV_shader_sm_builtins", 1000154000,
       {{"SPV_NV_shader_sm_builtins"}, {"ShaderSMBuiltinsNV", 0}}},
      {"VK_NV_shader_subgroup_partitioned", 0,
       {{"SPV_NV_shader_subgroup_partitioned"},
        {"GroupNonUniformPartitionedNV"}}},
  };
  // clang-format on
  return table;
}

} // namespace spvflow::runner
