//===- TestProgram.cpp - What the oracles judge ---------------------------===//

#include "fuzz/oracles/TestProgram.h"

#include "dialect/Workarounds.h"
#include "fuzz/generators/Answer.h"
#include "fuzz/generators/Build.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace spvflow::fuzz {

TestProgram TestProgram::ofWords(ArrayRef<uint32_t> words) {
  return {.input = {"<generated>", input::InputKind::Binary,
                    binary::bytesOf(words).str()}};
}

std::vector<uint32_t> TestProgram::words() const {
  std::vector<uint32_t> all(input.contents.size() / sizeof(uint32_t));
  input.contents.copy(reinterpret_cast<char *>(all.data()),
                      all.size() * sizeof(uint32_t));
  return all;
}

TestProgram programOf(const Recipe &recipe, MLIRContext *context) {
  TestProgram program = recipe.isBinary
                            ? TestProgram::ofWords(buildBinary(recipe))
                            : TestProgram{buildModule(recipe, context)};
  if (std::optional<Answer> answer = answerOf(recipe)) {
    size_t size = answer->before.size();
    runtime::TestCase &testCase = program.testCases.emplace_back();
    testCase.launch.inputs = {runtime::wordBuffer(answer->before, size)};
    testCase.expected[0] = runtime::wordBuffer(answer->after, size);
    program.isPortable =
        answer->ballots.empty() ||
        (recipe.reconvergesMaximally && !answer->dependsOnDriver);
    program.ballots = std::move(answer->ballots);
  }
  return program;
}

std::string formatTestCase(const runtime::TestCase &testCase) {
  std::string options = formatLaunch(testCase.launch);
  llvm::raw_string_ostream out(options);
  for (const auto &[index, data] : testCase.expected) {
    out << " --expect " << index << ':' << formatType(data);
    for (size_t element = 0; element < elementCount(data); ++element)
      out << (element ? ',' : '=')
          << formatElement(data.type, elementAt(data, element));
  }
  if (testCase.tolerance.absolute)
    out << " --atol " << *testCase.tolerance.absolute;
  if (testCase.tolerance.relative)
    out << " --rtol " << *testCase.tolerance.relative;
  return options;
}

Canonicalizer::Canonicalizer(MLIRContext *context) {
  RewritePatternSet all(context);
  for (RegisteredOperationName op :
       context->getRegisteredOperationsByDialect("spirv"))
    op.getCanonicalizationPatterns(all, context);
  patterns = std::move(all);
}

Canonicalizer::Effect Canonicalizer::run(spirv::ModuleOp module,
                                         bool isAggressive) const {
  auto config = GreedyRewriteConfig()
                    .setUseTopDownTraversal()
                    .setRegionSimplificationLevel(
                        isAggressive ? GreedySimplifyRegionLevel::Aggressive
                                     : GreedySimplifyRegionLevel::Normal);
  bool changed = false;
  // As in the pass, it is no failure to stop short of a fixed point.
  (void)applyPatternsGreedily(module, patterns, config, &changed);
  if (!changed)
    return Unchanged;
  dialect::replacePoison(module);
  return verifiesQuietly(module) ? Changed : Broken;
}

bool verifiesQuietly(spirv::ModuleOp module) {
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  return succeeded(verify(module));
}

} // namespace spvflow::fuzz
