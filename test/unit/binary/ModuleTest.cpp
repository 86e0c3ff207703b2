#include "binary/Module.h"
#include "test/unit/support/Assembly.h"

#include <gmock/gmock.h>

using namespace spvflow::binary;
using spvflow::test::assemble;
using testing::HasSubstr;

static std::string errorOf(llvm::ArrayRef<uint32_t> words) {
  return llvm::toString(Module::parse(words).takeError());
}

/// A letter per operand of the text's last instruction.
static std::string lastLayout(llvm::StringRef text) {
  Module module = llvm::cantFail(Module::parse(assemble(text)));
  llvm::SmallVector<Operand> operands;
  if (const char *problem =
          module.decode(module.instructions().back().words(), operands))
    return problem;
  std::string letters;
  for (const Operand &operand : operands)
    letters += "trilsnxoeb"[static_cast<int>(operand.operandClass)];
  return letters;
}

TEST(Module, ReadsEitherByteOrder) {
  std::vector<uint32_t> words =
      assemble("OpName %7 \"seven\"\n%7 = OpTypeBool");
  for (uint32_t &word : words)
    word = llvm::byteswap(word);
  Module module = llvm::cantFail(Module::parse(words));
  EXPECT_EQ(module.instructions()[0].stringAt(2), "seven");
  EXPECT_EQ(module.definition(7)->opcode(), spv::Op::OpTypeBool);
  EXPECT_EQ(module.definition(4000000000), nullptr);
}

TEST(Module, NamesWhatIsWrong) {
  const std::vector<uint32_t> good = assemble("%1 = OpTypeInt 32 0");
  auto with = [&](size_t index, uint32_t word) {
    std::vector<uint32_t> words = good;
    words[index] = word;
    return errorOf(words);
  };
  EXPECT_THAT(errorOf({}), HasSubstr("empty"));
  EXPECT_THAT(errorOf(llvm::ArrayRef(good).drop_back()),
              HasSubstr("word 5: the binary is truncated: OpTypeInt"));
  EXPECT_THAT(with(0, 1), HasSubstr("magic number"));
  EXPECT_THAT(with(1, 0x20000), HasSubstr("version"));
  EXPECT_THAT(with(3, 4000000000), HasSubstr("id bound of 4000000000"));
  EXPECT_THAT(with(5, 21), HasSubstr("word count of zero"));
  EXPECT_THAT(with(5, 0x4fff0), HasSubstr("opcode 65520"));
  EXPECT_THAT(with(6, 9), HasSubstr("result id 9"));
}

TEST(Operands, FollowTheGrammar) {
  EXPECT_EQ(lastLayout("OpStore %1 %2 Aligned|MakePointerAvailable 4 %3"),
            "iibli");
  EXPECT_EQ(lastLayout("OpDecorate %1 LinkageAttributes \"name\" Export"),
            "iese");
  EXPECT_EQ(lastLayout("%1 = OpTypeInt 64 0\n%2 = OpUndef %1\n"
                       "OpSwitch %2 %3 5 %4 6 %5"),
            "iinini");
  EXPECT_EQ(lastLayout("%1 = OpExtInstImport \"OpenCL.std\"\n"
                       "%2 = OpExtInst %3 %1 vloadn %4 %5 4"),
            "trixiil");
  EXPECT_EQ(lastLayout("%1 = OpSpecConstantOp %2 CompositeExtract %3 0 1"),
            "troill");
}

TEST(Operands, RefuseTooFewOrTooManyWords) {
  EXPECT_THAT(lastLayout("!0x2003e %1"), HasSubstr("ends before"));
  EXPECT_THAT(lastLayout("!0x200fd !0"), HasSubstr("more words"));
  EXPECT_THAT(lastLayout("!0x30005 !1 !0x61616161"),
              HasSubstr("no terminating NUL"));
}
