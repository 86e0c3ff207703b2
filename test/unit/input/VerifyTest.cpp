//===- VerifyTest.cpp - The indexed verifier says what MLIR's says --------===//

#include "dialect/Verify.h"
#include "test/unit/support/Translate.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

using namespace mlir;
using namespace spvflow::test;

namespace spvflow::dialect {
namespace {

/// The messages of `verifier` for two modules that have symbols in common.
std::string messagesOf(const std::string &globals,
                       function_ref<LogicalResult(Operation *)> verifier) {
  Session session;
  auto top = parseSourceString<ModuleOp>(
      shaderModule("spirv.GlobalVariable @other : !spirv.ptr<f32, Private>\n"
                   "spirv.GlobalVariable @g : !spirv.ptr<f32, Private>") +
          shaderModule("spirv.GlobalVariable @g : !spirv.ptr<i32, Private>\n"
                       "spirv.SpecConstant @s = 1 : i32\n" +
                       globals),
      ParserConfig(session.context.get(), /*verifyAfterParse=*/false));
  if (!top)
    return "it does not parse";
  bool isValid = succeeded(verifier(*top));
  EXPECT_EQ(isValid, session.messages.empty());
  return session.messages;
}

TEST(VerifyIndexed, JudgesEachKindOfReference) {
  auto use = [](const std::string &op) {
    return functionOf("%x = spirv.mlir." + op + "\nspirv.Return");
  };
  const std::pair<std::string, const char *> cases[] = {
      {use("addressof @g : !spirv.ptr<i32, Private>"), "^$"},
      {use("addressof @g : !spirv.ptr<f32, Private>"), "type mismatch"},
      {use("addressof @other : !spirv.ptr<f32, Private>"),
       "expected spirv.GlobalVariable"},
      {use("referenceof @s : i32"), "^$"},
      {use("referenceof @s : f32"), "type mismatch"},
      {use("referenceof @g : i32"), "expected spirv.SpecConstant"},
      {"spirv.GlobalVariable @h initializer(@s) : !spirv.ptr<i32, Private>",
       "^$"},
      {"spirv.GlobalVariable @h initializer(@t) : !spirv.ptr<i32, Private>",
       "initializer must be"},
      {"spirv.SpecConstantComposite @c (@s, @s) : vector<2xi32>", "^$"},
      {"spirv.SpecConstantComposite @c (@s, @s) : vector<2xf32>",
       "incorrect types"},
      {"spirv.SpecConstant @s = 2 : i32", "redefinition of symbol"}};
  for (const auto &[globals, expected] : cases) {
    SCOPED_TRACE(globals);
    std::string messages = messagesOf(globals, verifyIndexed);
    EXPECT_THAT(messages, testing::ContainsRegex(expected));
    EXPECT_EQ(messages,
              messagesOf(globals, [](Operation *op) { return verify(op); }));
  }
}

} // namespace
} // namespace spvflow::dialect
