//===- TestProgram.h - What the oracles judge -------------------*- C++ -*-===//

#ifndef SPVFLOW_FUZZ_ORACLES_TESTPROGRAM_H
#define SPVFLOW_FUZZ_ORACLES_TESTPROGRAM_H

#include "fuzz/generators/Recipe.h"
#include "input/Input.h"
#include "runtime/launch/TestCase.h"

#include "mlir/Rewrite/FrozenRewritePatternSet.h"

namespace spvflow::fuzz {

struct TestProgram {
  /// Null if the program is `input` instead.
  mlir::OwningOpRef<mlir::spirv::ModuleOp> module;
  input::Input input;
  /// A test case that expects nothing must give what the source gives.
  std::vector<runtime::TestCase> testCases;
  /// The words of the first input in which ballots are logged.
  std::vector<uint32_t> ballots;
  /// Whether the expected ballots are those of the module as it now is. MLIR's
  /// canonicalizer does not keep convergence.
  bool knowsBallots = true;
  /// Whether SPIR-V promises these ballots on every device.
  bool isPortable = true;

  static TestProgram ofWords(llvm::ArrayRef<uint32_t> words);
  /// The words of an `input` that is a binary.
  std::vector<uint32_t> words() const;
};

TestProgram programOf(const Recipe &recipe, mlir::MLIRContext *context);

/// The inverse of runtime::parseTestCase.
std::string formatTestCase(const runtime::TestCase &testCase);

bool verifiesQuietly(mlir::spirv::ModuleOp module);

/// MLIR's canonicalizer. Its pass would collect the patterns anew for each
/// module, and would not say whether they did anything.
class Canonicalizer {
public:
  explicit Canonicalizer(mlir::MLIRContext *context);

  /// `Broken` means that the module no longer verifies: MLIR erases a merge or
  /// continue block that nothing reaches.
  enum Effect : uint8_t { Unchanged, Changed, Broken };
  Effect run(mlir::spirv::ModuleOp module, bool isAggressive) const;

private:
  mlir::FrozenRewritePatternSet patterns;
};

} // namespace spvflow::fuzz

#endif // SPVFLOW_FUZZ_ORACLES_TESTPROGRAM_H
