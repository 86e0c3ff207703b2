//===- SpirvTools.h - A small front for SPIRV-Tools -------------*- C++ -*-===//

#ifndef SPVFLOW_BINARY_SPIRVTOOLS_H
#define SPVFLOW_BINARY_SPIRVTOOLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace spvflow::binary {

/// Assembles at the version of the text's "; Version: 1.x" line, or else at
/// 1.6. Numeric ids keep their numbers. Fails with a LocatedError.
llvm::Expected<std::vector<uint32_t>> assemble(llvm::StringRef text);

/// Disassembles with readable names, under a header that `assemble` reads back.
llvm::Expected<std::string> disassemble(llvm::ArrayRef<uint32_t> words);

/// Fails unless `name` is empty or one that spirv-val's --target-env takes.
llvm::Error checkTargetEnv(llvm::StringRef name);

/// The Vulkan features of these names, which relax the layout rules.
struct LayoutFeatures {
  bool scalarBlockLayout = false;
  bool workgroupScalarBlockLayout = false;
  bool uniformBufferStandardLayout = false;
};

struct ValidationOptions {
  /// Empty for the universal rules of the module's version.
  llvm::StringRef targetEnv;
  /// The processor time after which spirv-val is stopped; zero for never. Its
  /// cost is quadratic in a sequence of constructs, and cubic in their depth.
  std::chrono::milliseconds timeLimit{3000};
  LayoutFeatures layouts;
};

struct Validation {
  enum Verdict : uint8_t { Valid, Invalid, CutShort };
  Verdict verdict = Valid;
  /// spirv-val's first objection, or why it gave no answer.
  std::string message;
  /// The index of the instruction objected to, where spirv-val names one.
  std::optional<size_t> instruction;
};

/// Whether spirv-val is sure to take well under a second.
bool isQuickToValidate(llvm::ArrayRef<uint32_t> words);

/// Runs spirv-val. A large module is judged in a child process, so that the
/// time limit can end it. Safe to call from several threads.
Validation runSpirvVal(llvm::ArrayRef<uint32_t> words,
                       const ValidationOptions &options = {});

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_SPIRVTOOLS_H
