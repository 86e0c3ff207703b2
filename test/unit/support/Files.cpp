//===- Files.cpp - Where the tests' inputs are ----------------------------===//

#include "test/unit/support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

namespace spvflow::test {

static std::string below(const char *variable, llvm::StringRef relative) {
  const char *root = std::getenv(variable);
  return root && *root ? root + ("/" + relative.str()) : "";
}

std::string sourcePath(llvm::StringRef relative) {
  std::string path = below("SPVFLOW_SOURCE_DIR", relative);
  return path.empty() ? relative.str() : path;
}

std::string sharedPath(llvm::StringRef relative) {
  return below("SPVFLOW_SHARED_DIR", relative);
}

std::vector<std::string> filesIn(llvm::StringRef folder,
                                 llvm::StringRef suffix) {
  std::vector<std::string> paths;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error))
    if (llvm::StringRef(entry->path()).ends_with(suffix) &&
        llvm::sys::fs::is_regular_file(entry->path()))
      paths.push_back(entry->path());
  EXPECT_FALSE(paths.empty()) << "no inputs in " << folder.str();
  llvm::sort(paths);
  return paths;
}

bool hasNewSpirvTools() {
  const char *deps = std::getenv("SPVFLOW_DEPS_DIR");
  return deps && llvm::sys::fs::is_directory(llvm::Twine(deps) + "/spirv");
}

std::string readFile(llvm::StringRef path) {
  auto file = llvm::MemoryBuffer::getFile(path);
  EXPECT_TRUE(file) << "cannot read " << path.str();
  return file ? (*file)->getBuffer().str() : "";
}

} // namespace spvflow::test
