//===- Module.cpp - The bounded word reader -------------------------------===//

#include "spvflow/binary/Module.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <cstring>

using namespace llvm;

namespace spvflow::binary {

char ParseError::ID;

void ParseError::log(raw_ostream &out) const {
  out << "word " << word << ": " << problem;
}

static Error fail(size_t word, const Twine &problem) {
  return make_error<ParseError>(word, problem.str());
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
    return fail(1, formatv("the version word {0:x} names none of SPIR-V 1.0 "
                           "to 1.6",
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

Expected<Module> Module::adopt(std::vector<uint32_t> words) {
  if (Error error = readHeader(words))
    return error;
  Module module;
  module.storage = std::move(words);
  ArrayRef<uint32_t> storage = module.storage;
  const uint32_t bound = storage[3];
  // The claimed bound sizes nothing until an id proves it.
  module.definitions.resize(std::min<size_t>(bound, storage.size()));
  module.all.reserve(storage.size() / 3);

  Id largest = 0;
  for (size_t at = kHeaderWords; at < storage.size();) {
    Instruction inst{&storage[at], 0, 0};
    if (inst.size() == 0)
      return fail(at, "an instruction claims to have no words");
    if (inst.size() > storage.size() - at)
      return fail(at, formatv("the binary is truncated: {0} has {1} words, but "
                              "only {2} remain",
                              opcodeName(inst.opcode()), inst.size(),
                              storage.size() - at));
    const InstructionInfo *info = findInstruction(inst.opcode());
    if (!info)
      return fail(at, opcodeName(inst.opcode()) +
                          " is not in the SPIR-V grammar that this build uses");
    if (info->hasResult) {
      inst.type = info->hasType ? inst[1] : 0;
      inst.result = inst[1 + info->hasType];
      if (inst.result == 0 || inst.result >= bound)
        return fail(at, formatv("Op{0} has the result id {1}, but ids start at "
                                "1 and the header's bound is {2}",
                                info->name, inst.result, bound));
      largest = std::max(largest, inst.result);
      if (largest >= module.definitions.size())
        module.definitions.resize(largest + 1);
      if (!module.definitions[inst.result])
        module.definitions[inst.result] = module.all.size() + 1;
    }
    module.all.push_back(inst);
    at += inst.size();
  }
  module.definitions.resize(largest + 1);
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
  return type && type->opcode() == spv::Op::OpTypeInt && (*type)[2] > 32 ? 2
                                                                         : 1;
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

} // namespace spvflow::binary
