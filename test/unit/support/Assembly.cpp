//===- Assembly.cpp - SPIRV-Tools as the tests' outside judge -------------===//

#include "test/unit/support/Assembly.h"

#include <gtest/gtest.h>
#include <spirv-tools/libspirv.hpp>

namespace spvflow::test {
namespace {
constexpr spv_target_env kUniversal[] = {
    SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
    SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
    SPV_ENV_UNIVERSAL_1_6};
constexpr spv_target_env kVulkan[] = {
    SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1,           SPV_ENV_VULKAN_1_1,
    SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2,
    SPV_ENV_VULKAN_1_3};

struct Tools : spvtools::SpirvTools {
  explicit Tools(spv_target_env environment) : SpirvTools(environment) {
    SetMessageConsumer([this](spv_message_level_t level, const char *,
                              const spv_position_t &, const char *text) {
      if (level <= SPV_MSG_ERROR)
        messages += text;
    });
  }
  std::string messages;
};
} // namespace

static std::vector<uint32_t> assemble(llvm::StringRef text,
                                      std::string &messages) {
  llvm::StringRef minor = text.split("; Version: 1.").second;
  Tools tools(kUniversal[minor.empty() ? 6 : minor[0] - '0']);
  std::vector<uint32_t> words;
  tools.Assemble(text.data(), text.size(), &words,
                 SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS);
  messages = tools.messages;
  return words;
}

std::vector<uint32_t> assemble(llvm::StringRef text) {
  std::string messages;
  std::vector<uint32_t> words = assemble(text, messages);
  EXPECT_FALSE(words.empty()) << messages;
  return words;
}

std::vector<uint32_t> tryAssemble(llvm::StringRef text) {
  std::string ignored;
  return assemble(text, ignored);
}

std::string disassemble(llvm::ArrayRef<uint32_t> words) {
  Tools tools(SPV_ENV_UNIVERSAL_1_6);
  std::string text;
  return tools.Disassemble(words.data(), words.size(), &text) ? text
                                                              : tools.messages;
}

std::string validatorMessage(llvm::ArrayRef<uint32_t> words, bool forVulkan) {
  unsigned minor = words.size() > 1 ? std::min(words[1] >> 8 & 0xff, 6U) : 6;
  Tools tools((forVulkan ? kVulkan : kUniversal)[minor]);
  if (tools.Validate(words.data(), words.size()))
    return "";
  return "invalid: " + tools.messages;
}

} // namespace spvflow::test
