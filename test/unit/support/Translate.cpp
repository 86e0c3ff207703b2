//===- Translate.cpp - Both translators, for tests ------------------------===//

#include "test/unit/support/Translate.h"

#include "input/Input.h"
#include "test/unit/support/Assembly.h"

#include "mlir/IR/Verifier.h"

#include <gtest/gtest.h>

using namespace mlir;

namespace spvflow::test {

Session::Session() : context(input::createContext()) {
  context->getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    auto place = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
    messages += std::to_string(place ? place.getLine() : 0) +
                (isError ? ": error: " : ": warning: ") + diagnostic.str() +
                "\n";
  });
}

OwningOpRef<spirv::ModuleOp> Session::load(StringRef text) {
  auto module = input::loadModule(
      llvm::cantFail(input::makeInput("test.mlir", text.str())), context.get());
  EXPECT_TRUE(module) << messages << text.take_front(4000).str();
  return module;
}

std::vector<uint32_t> Session::serialize(spirv::ModuleOp module,
                                         const SerializationOptions &options) {
  SmallVector<uint32_t> words;
  if (!module || failed(spvflow::serialize(module, words, options)))
    return {};
  return {words.begin(), words.end()};
}

std::vector<uint32_t> Session::serialize(StringRef text,
                                         const SerializationOptions &options) {
  return serialize(load(text).get(), options);
}

OwningOpRef<spirv::ModuleOp>
Session::deserialize(ArrayRef<uint32_t> words,
                     const DeserializationOptions &options) {
  auto module = spvflow::deserialize(words, context.get(), options);
  EXPECT_TRUE(!module || succeeded(verify(*module))) << messages;
  return module;
}

std::string validDisassembly(StringRef text,
                             const SerializationOptions &options) {
  Session session;
  std::vector<uint32_t> words = session.serialize(text, options);
  EXPECT_FALSE(words.empty()) << session.messages;
  std::string assembly = disassemble(words);
  EXPECT_EQ(validatorMessage(words), "") << assembly;
  return assembly;
}

void expectKept(StringRef source, StringRef assembly) {
  for (StringRef line : llvm::split(source, '\n'))
    if (line.consume_front("// keep: ") || line.consume_front("; keep: "))
      EXPECT_TRUE(assembly.contains(line)) << line.str() << " is not in\n"
                                           << assembly.str();
}

std::string refusalOf(StringRef text, const SerializationOptions &options) {
  Session session;
  EXPECT_TRUE(session.serialize(text, options).empty());
  return session.messages;
}

std::string kernelModule(StringRef globals, StringRef version) {
  return ("spirv.module Physical64 OpenCL requires #spirv.vce<" + version +
          ", [Addresses, Kernel, Linkage, Int8, Int16, Int64], []> {\n" +
          globals + "\n}")
      .str();
}

std::string shaderModule(StringRef globals, StringRef version,
                         StringRef moreCapabilities) {
  return ("spirv.module Logical GLSL450 requires #spirv.vce<" + version +
          ", [Shader, Linkage, Int8, Int16, Int64" + moreCapabilities +
          "], []> {\n" + globals + "\n}")
      .str();
}

std::string functionOf(StringRef body) {
  return ("spirv.func @f(%c: i1, %a: i32, %b: i32) \"None\" { " + body + "\n}")
      .str();
}

std::string print(Operation *op) {
  std::string text;
  llvm::raw_string_ostream(text) << *op;
  return text;
}

} // namespace spvflow::test
