//===- SpirvTools.cpp - A small front for SPIRV-Tools ---------------------===//

#include "binary/SpirvTools.h"

#include "binary/Words.h"
#include "binary/amend/FalseAlarms.h"
#include "support/ChildProcess.h"
#include "support/Finding.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <spirv-tools/libspirv.hpp>
#include <sys/time.h>

using namespace llvm;

namespace spvflow::binary {

static auto fields(Validation &validation) {
  auto &[verdict, message, instruction] = validation;
  return std::tie(verdict, message, instruction);
}

namespace {
constexpr unsigned kNewestMinor = 6;
constexpr spv_target_env kUniversal[kNewestMinor + 1] = {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
    SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
    SPV_ENV_UNIVERSAL_1_6};

/// SPIRV-Tools, keeping the first error that it reports.
struct Tools : spvtools::SpirvTools {
  explicit Tools(spv_target_env environment) : SpirvTools(environment) {
    SetMessageConsumer([this](spv_message_level_t level, const char *,
                              const spv_position_t &where, const char *text) {
      if (level > SPV_MSG_ERROR || !error.empty())
        return;
      error = StringRef(text).trim().str();
      position = where;
    });
  }
  std::string error;
  spv_position_t position{};
};

/// Word `index` of a binary of either byte order.
uint32_t hostWord(ArrayRef<uint32_t> words, size_t index) {
  return words[0] == spv::MagicNumber ? words[index] : byteswap(words[index]);
}

std::optional<spv_target_env> parseTargetEnv(StringRef name) {
  // SPIRV-Tools matches prefixes, so it would take "vulkan1.10" for 1.1.
  spv_target_env environment, shorter;
  if (name.empty() || !spvParseTargetEnv(name.str().c_str(), &environment) ||
      (spvParseTargetEnv(name.drop_back().str().c_str(), &shorter) &&
       shorter == environment))
    return std::nullopt;
  return environment;
}

spv_target_env universalEnvOf(ArrayRef<uint32_t> words) {
  unsigned minor = words.size() > 1 ? hostWord(words, 1) >> 8 & 0xff : 0;
  return kUniversal[std::min(minor, kNewestMinor)];
}

Validation validateHere(ArrayRef<uint32_t> words, spv_target_env environment,
                        LayoutFeatures layouts) {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(layouts.scalarBlockLayout);
  options.SetWorkgroupScalarBlockLayout(layouts.workgroupScalarBlockLayout);
  options.SetUniformBufferStandardLayout(layouts.uniformBufferStandardLayout);
  // Naming the ids takes a fifth of the time, and only a message needs it.
  options.SetFriendlyNames(false);
  if (Tools(environment).Validate(words.data(), words.size(), options))
    return {};
  options.SetFriendlyNames(true);
  Tools tools(environment);
  tools.Validate(words.data(), words.size(), options);
  Validation result{Validation::Invalid, std::move(tools.error)};
  // The position counts instructions from 1.
  if (tools.position.index != 0)
    result.instruction = tools.position.index - 1;
  return result;
}

/// Whether spirv-val is sure to take well under a second. It walks a type as a
/// tree, however often the parts repeat, and an array element by element.
bool isSmall(ArrayRef<uint32_t> words) {
  constexpr uint64_t kMaxWords = 50000, kMaxBlocks = 256, kMaxParts = 20000;
  if (words.size() > kMaxWords ||
      (!words.empty() && words[0] != spv::MagicNumber))
    return false;
  // By id, the parts of an aggregate or the value of a constant.
  SmallDenseMap<uint64_t, uint64_t, 64> sizes;
  size_t blocks = 0;
  for (words = words.drop_front(std::min<size_t>(kHeaderWords, words.size()));
       !words.empty();) {
    ArrayRef<uint32_t> inst =
        words.take_front(std::max(wordCountOf(words[0]), 1U));
    words = words.drop_front(inst.size());
    spv::Op opcode = opcodeOf(inst[0]);
    blocks += opcode == spv::Op::OpLabel;
    uint64_t parts = 1;
    if (opcode == spv::Op::OpConstant && inst.size() > 3) {
      sizes[inst[2]] = inst[3];
    } else if (opcode == spv::Op::OpTypeStruct && inst.size() > 2) {
      for (uint32_t member : inst.drop_front(2))
        parts += sizes.lookup_or(member, 1);
      sizes[inst[1]] = parts;
    } else if ((opcode == spv::Op::OpTypeArray ||
                opcode == spv::Op::OpTypeRuntimeArray) &&
               inst.size() > 2 && sizes.contains(inst[2])) {
      sizes[inst[1]] = parts =
          sizes.lookup(inst[2]) *
          (inst.size() > 3 ? sizes.lookup_or(inst[3], 1) : 1);
    }
    if (parts > kMaxParts)
      return false;
  }
  return blocks <= kMaxBlocks;
}

/// Makes this child process end by SIGPROF or SIGALRM once it has used `limit`.
void limitTime(std::chrono::milliseconds limit) {
  // The parent's handlers would remove its temporary files.
  for (int number = 1; number < NSIG; ++number)
    std::signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  itimerval timer{};
  timer.it_value.tv_sec = limit.count() / 1000;
  timer.it_value.tv_usec = limit.count() % 1000 * 1000;
  setitimer(ITIMER_PROF, &timer, nullptr);
  // Waiting for a lock that another thread held at the fork uses no processor.
  alarm(20 * (timer.it_value.tv_sec + 1));
}

Validation cutShort(const Twine &reason) {
  return {Validation::CutShort, ("spirv-val was cut short: " + reason).str()};
}

Validation validateInChild(ArrayRef<uint32_t> words, spv_target_env environment,
                           LayoutFeatures layouts,
                           std::chrono::milliseconds limit) {
  ChildProcess child;
  if (std::error_code failure = child.fork([&](const Channel &parent) {
        limitTime(limit);
        parent.send(validateHere(words, environment, layouts));
      }))
    return cutShort("it could not be started: " + failure.message());
  if (Validation answer; child.channel().receive(answer))
    return answer;
  int signal = child.wait().signal;
  if (signal == SIGPROF || signal == SIGALRM)
    return cutShort(
        formatv("it had not finished after {0:f1} s; it is slow on deep "
                "nesting, long sequences of constructs and huge types",
                limit.count() / 1000.0));
  return cutShort("it crashed or ran out of memory");
}
} // namespace

Expected<std::vector<uint32_t>> assemble(StringRef text) {
  unsigned minor = kNewestMinor;
  constexpr StringLiteral kMark = "; Version: 1.";
  if (size_t at = text.find(kMark); at != StringRef::npos) {
    StringRef rest = text.drop_front(at + kMark.size());
    if (rest.consumeInteger(10, minor) || minor > kNewestMinor)
      return make_error<LocatedError>(
          Place{.line = unsigned(text.take_front(at).count('\n') + 1),
                .column = 1},
          "the '; Version:' comment is not one of SPIR-V 1.0 to 1.6");
  }
  Tools tools(kUniversal[minor]);
  std::vector<uint32_t> words;
  if (tools.Assemble(text.data(), text.size(), &words,
                     SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    return words;
  return make_error<LocatedError>(
      Place{.line = unsigned(tools.position.line + 1),
            .column = unsigned(tools.position.column + 1)},
      tools.error);
}

Expected<std::string> disassemble(ArrayRef<uint32_t> words) {
  Tools tools(kUniversal[kNewestMinor]);
  std::string text;
  if (tools.Disassemble(words.data(), words.size(), &text,
                        SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                            SPV_BINARY_TO_TEXT_OPTION_INDENT))
    return text;
  return createStringError(Twine(tools.error));
}

Error checkTargetEnv(StringRef name) {
  if (name.empty() || parseTargetEnv(name))
    return Error::success();
  return createStringError("unknown target environment '" + name +
                           "'; try vulkan1.2, opencl2.2 or spv1.5");
}

bool isQuickToValidate(ArrayRef<uint32_t> words) { return isSmall(words); }

Validation runSpirvVal(ArrayRef<uint32_t> words,
                       const ValidationOptions &options) {
  std::optional<spv_target_env> environment =
      options.targetEnv.empty() ? universalEnvOf(words)
                                : parseTargetEnv(options.targetEnv);
  if (!environment)
    return cutShort("it knows no target environment '" + options.targetEnv +
                    "'");
  return validateWithoutFalseAlarms(words, [&](ArrayRef<uint32_t> amended) {
    if (options.timeLimit.count() <= 0 || isSmall(amended))
      return validateHere(amended, *environment, options.layouts);
    return validateInChild(amended, *environment, options.layouts,
                           options.timeLimit);
  });
}

} // namespace spvflow::binary
