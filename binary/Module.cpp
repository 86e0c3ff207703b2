//===- Module.cpp - The bounded word reader -------------------------------===//

#include "binary/Module.h"
#include "support/Finding.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace spvflow::binary {

static Error fail(size_t word, const Twine &problem) {
  return make_error<LocatedError>(Place{.word = word}, problem.str());
}

/// Checks the header, and brings the words into host byte order.
static Error readHeader(MutableArrayRef<uint32_t> words) {
  if (words.empty())
    return fail(0, "the binary is empty");
  if (words[0] == byteswap(spv::MagicNumber))
    for (uint32_t &word : words)
      word = byteswap(word);
  if (words[0] != spv::MagicNumber)
    return fail(0, "this is not a SPIR-V binary: it lacks the magic number");
  if (words.size() < kHeaderWords)
    return fail(words.size(), "the binary is truncated inside its header");
  if ((words[1] & ~0xff00U) != versionWord(0) || words[1] > versionWord(6))
    return fail(
        1,
        formatv("the header's version, {0:x}, is not one of SPIR-V 1.0 to 1.6",
                words[1]));
  if (words[3] > kMaxIdBound)
    return fail(3, formatv("the header claims an id bound of {0}, but "
                           "SPIR-V's limit is {1}",
                           words[3], kMaxIdBound));
  return Error::success();
}

Expected<Module> Module::parse(ArrayRef<uint32_t> words) {
  return adopt(words.vec());
}

Expected<Module> Module::parseBytes(StringRef bytes) {
  if (bytes.size() % sizeof(uint32_t) != 0)
    return fail(bytes.size() / sizeof(uint32_t),
                formatv("the binary is truncated or altered: its {0} bytes are "
                        "not a whole number of words",
                        bytes.size()));
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (!bytes.empty())
    std::memcpy(words.data(), bytes.data(), bytes.size());
  return adopt(std::move(words));
}

/// Checks that the instructions tile the words after the header.
static Expected<size_t> countInstructions(ArrayRef<uint32_t> words) {
  size_t count = 0;
  for (size_t at = kHeaderWords; at < words.size(); ++count) {
    uint32_t size = wordCountOf(words[at]);
    if (size == 0)
      return fail(at, "an instruction has a word count of zero");
    if (size > words.size() - at)
      return fail(at, formatv("the binary is truncated: {0} has {1} words, but "
                              "only {2} remain",
                              opcodeName(opcodeOf(words[at])), size,
                              words.size() - at));
    at += size;
  }
  return count;
}

Expected<Module> Module::adopt(std::vector<uint32_t> words) {
  size_t count = 0;
  if (Error error = readHeader(words))
    return error;
  if (Error error = countInstructions(words).moveInto(count))
    return error;
  Module module;
  module.storage = std::move(words);
  module.all.resize(count);
  const uint32_t bound = module.storage[3];
  // The claimed bound sizes nothing until an id proves it.
  module.definitions.resize(std::min<size_t>(bound, count) + 1);

  Id largest = 0;
  const uint32_t *next = module.storage.data() + kHeaderWords;
  for (Instruction &inst : module.all) {
    inst.first = next;
    next += inst.size();
    // The grammar gives this instruction a result and the extension does not,
    // so reading on would take two of its constituents for a type and an id.
    constexpr auto kConstructContinued = static_cast<spv::Op>(6096);
    if (inst.opcode() == kConstructContinued)
      return fail(module.offsetOf(inst),
                  "OpCompositeConstructContinuedINTEL is not supported");
    const InstructionInfo *info = findInstruction(inst.opcode());
    if (!info)
      return fail(module.offsetOf(inst),
                  opcodeName(inst.opcode()) +
                      " is not in the SPIR-V grammar that this build uses");
    if (!info->hasResult)
      continue;
    Id result = inst[1 + info->hasType];
    if (result == 0 || result >= bound)
      return fail(module.offsetOf(inst),
                  formatv("Op{0} has the result id {1}, but ids start at 1 and "
                          "the header's bound is {2}",
                          info->name, Id(result), Id(bound)));
    inst.type = info->hasType ? inst.first[1] : 0;
    inst.result = result;
    module.functions += inst.opcode() == spv::Op::OpFunction;
    largest = std::max(largest, result);
    if (result >= module.definitions.size())
      module.definitions.resize(std::min(bound, 2 * result));
    if (!module.definitions[result])
      module.definitions[result] = &inst;
  }
  module.limit = largest + 1;
  return module;
}

ExtSet Module::extSet(Id import) const {
  const Instruction *inst = definition(import);
  if (!inst || inst->opcode() != spv::Op::OpExtInstImport)
    return ExtSet::Other;
  return classifyExtSet(inst->stringAt(2));
}

unsigned Module::caseWords(Id selector) const {
  const Instruction *type = typeOf(selector);
  if (!type || type->opcode() != spv::Op::OpTypeInt)
    return 1;
  // The count must fit in a byte, and no real selector comes near that.
  return std::clamp(divideCeil((*type)[2], 32U), 1U, 255U);
}

const char *Module::decode(ArrayRef<uint32_t> instruction,
                           SmallVectorImpl<Operand> &operands) const {
  OperandContext context;
  spv::Op opcode = opcodeOf(instruction[0]);
  if (opcode == spv::Op::OpSwitch && instruction.size() > 1)
    context.caseWords = caseWords(instruction[1]);
  else if (isExtInst(opcode) && instruction.size() > 3)
    context.extSet = extSet(instruction[3]);
  return decodeOperands(instruction, context, operands);
}

size_t Module::indexAt(size_t offset) const {
  auto after = partition_point(
      all, [&](const Instruction &inst) { return offsetOf(inst) <= offset; });
  return after - all.begin() - 1;
}

} // namespace spvflow::binary
