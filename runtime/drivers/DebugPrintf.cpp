//===- DebugPrintf.cpp - A shader's printed text, from Vulkan -------------===//
//
// Drivers ignore DebugPrintf. The validation layer implements it by rewriting
// the shader, so a run under the layer says nothing about the binary itself.
// The text therefore comes from a second run, whose buffers are dropped.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/DebugPrintf.h"
#include "runtime/drivers/RunnerProcess.h"
#include "runtime/launch/Data.h"

#include <set>

using spv::Op;

namespace spvflow::runtime {

static std::set<binary::Id> findFormats(const binary::Module &module) {
  std::set<binary::Id> formats;
  for (const binary::Instruction &inst : module.instructions())
    if (const binary::Instruction *set = inst.opcode() == Op::OpExtInst
                                             ? module.definition(inst[3])
                                             : nullptr;
        set && set->stringAt(2) == "NonSemantic.DebugPrintf")
      formats.insert(inst[5]);
  return formats;
}

/// The layer puts nothing between two messages, so each format gets a line end.
static std::vector<uint32_t>
endFormatsWithNewline(const binary::Module &module) {
  std::set<binary::Id> formats = findFormats(module);
  binary::Words words(module.words().take_front(binary::kHeaderWords));
  for (const binary::Instruction &inst : module.instructions()) {
    if (inst.opcode() != Op::OpString || !formats.contains(inst.result) ||
        inst.stringAt(2).ends_with("\n") || inst.size() == UINT16_MAX) {
      llvm::append_range(words, inst.words());
      continue;
    }
    binary::Words operands = {inst.result};
    binary::appendString(operands, inst.stringAt(2).str() + '\n');
    binary::appendInstruction(words, Op::OpString, operands);
  }
  return {words.begin(), words.end()};
}

bool callsDebugPrintf(const binary::Module &module) {
  return !findFormats(module).empty();
}

llvm::Expected<std::string> collectDebugPrintf(const DriverDevice &device,
                                               DeviceOptions options,
                                               const binary::Module &module,
                                               runner::Request request) {
  DriverSetup setup = device.setup;
  setup.api = "vulkan-printf";
  options.showDriverOutput = false;
  runner::Greeting greeting;
  auto process = RunnerProcess::start(setup, options, greeting);
  if (!process)
    return process.takeError();
  if (device.index >= greeting.devices.size())
    return makeError("it needs the layer VK_LAYER_KHRONOS_validation: {0}",
                     greeting.problem);
  request.device = device.index;
  request.program.words = endFormatsWithNewline(module);
  request.timeLimit = options.timeLimit;
  llvm::Expected<runner::Reply> reply = (*process)->exchange(request);
  if (!reply)
    return reply.takeError();
  if (reply->status != Status::Computed)
    return makeError("under the validation layer, {0}", reply->message);
  return (*process)->output();
}

} // namespace spvflow::runtime
