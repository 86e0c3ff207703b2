//===- Assembly.h - SPIRV-Tools as the tests' outside judge -----*- C++ -*-===//

#ifndef SPVFLOW_TEST_SUPPORT_ASSEMBLY_H
#define SPVFLOW_TEST_SUPPORT_ASSEMBLY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace spvflow::test {

/// Assembles at the version of the text's "; Version: 1.x" line, or else 1.6.
/// Numeric ids keep their numbers. Bad assembly fails the test.
std::vector<uint32_t> assemble(llvm::StringRef text);

/// No words where this SPIRV-Tools does not take the text.
std::vector<uint32_t> tryAssemble(llvm::StringRef text);

/// Disassembles with readable names and no header.
std::string disassemble(llvm::ArrayRef<uint32_t> words);

/// What spirv-val objects to under the universal rules, or under Vulkan's for
/// the module's version; empty if nothing.
std::string validatorMessage(llvm::ArrayRef<uint32_t> words,
                             bool forVulkan = false);

} // namespace spvflow::test

#endif // SPVFLOW_TEST_SUPPORT_ASSEMBLY_H
