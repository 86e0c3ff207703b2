//===- Probe.cpp - A kernel with a known result ---------------------------===//

#include "runtime/drivers/Probe.h"

namespace spvflow::runtime {

constexpr uint8_t kMark = 0x5a;

/// In OpenCL C: `kernel void p(global int *out) { *out = kMark; }`.
runner::Request probeRequest(uint32_t version,
                             llvm::ArrayRef<uint32_t> declaration) {
  using enum spv::Op;
  enum : uint32_t { Void = 1, Int, Pointer, Type, Mark, Main, Out, Entry, End };
  auto word = [](auto enumerant) { return static_cast<uint32_t>(enumerant); };
  binary::Words words = {spv::MagicNumber, version, 0, End, 0};
  auto add = [&](spv::Op opcode, llvm::ArrayRef<uint32_t> operands) {
    binary::appendInstruction(words, opcode, operands);
  };
  add(OpCapability, word(spv::Capability::Addresses));
  add(OpCapability, word(spv::Capability::Kernel));
  words.append(declaration.begin(), declaration.end());
  add(OpMemoryModel,
      {word(spv::AddressingModel::Physical64), word(spv::MemoryModel::OpenCL)});
  add(OpEntryPoint, {word(spv::ExecutionModel::Kernel), Main, 'p'});
  add(OpTypeVoid, Void);
  add(OpTypeInt, {Int, 32, 0});
  add(OpTypePointer, {Pointer, word(spv::StorageClass::CrossWorkgroup), Int});
  add(OpTypeFunction, {Type, Void, Pointer});
  add(OpConstant, {Int, Mark, kMark});
  add(OpFunction, {Void, Main, 0, Type});
  add(OpFunctionParameter, {Pointer, Out});
  add(OpLabel, Entry);
  add(OpStore, {Out, Mark});
  add(OpReturn, {});
  add(OpFunctionEnd, {});
  return {.program = {.words = {words.begin(), words.end()},
                      .entry = "p",
                      .parameters = {{ParameterKind::Buffer}}},
          .arguments = {runner::Bytes(4)}};
}

bool hasProbeResult(const runner::Reply &reply) {
  return reply.arguments == std::vector<runner::Bytes>(1, {kMark, 0, 0, 0});
}

} // namespace spvflow::runtime
