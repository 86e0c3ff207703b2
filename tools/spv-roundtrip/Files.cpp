//===- Files.cpp - The files that the command line names ------------------===//

#include "tools/spv-roundtrip/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace fs = sys::fs;

namespace spvflow::tools {

static bool hasInputSuffix(StringRef path) {
  return is_contained({".mlir", ".mlirbc", ".spv", ".spvasm"},
                      sys::path::extension(path).lower());
}

static Error walk(StringRef folder, StringRef excluded,
                  std::vector<std::string> &files) {
  std::error_code failure;
  for (fs::directory_iterator entry(folder, failure, /*follow_symlinks=*/false),
       end;
       entry != end && !failure; entry.increment(failure)) {
    const std::string &path = entry->path();
    if (sys::path::filename(path).starts_with("."))
      continue;
    if (fs::get_file_type(path, /*Follow=*/false) !=
        fs::file_type::directory_file) {
      if (hasInputSuffix(path))
        files.push_back(path);
    } else if (!fs::equivalent(path, excluded)) {
      if (Error error = walk(path, excluded, files))
        return error;
    }
  }
  return failure ? createFileError(folder, failure) : Error::success();
}

Expected<std::vector<std::string>> findInputs(ArrayRef<std::string> paths,
                                              StringRef excluded) {
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    size_t before = files.size();
    fs::file_status status;
    if (std::error_code failure = fs::status(path, status);
        failure && path != "-")
      return createFileError(path, failure);
    if (!fs::is_directory(status))
      files.push_back(path);
    else if (Error error = walk(path, excluded, files))
      return error;
    if (files.size() == before)
      return createStringError("'" + path +
                               "' holds no .mlir, .mlirbc, .spv or .spvasm "
                               "file");
    std::sort(files.begin() + before, files.end());
  }
  StringSet<> seen;
  erase_if(files, [&](const std::string &file) {
    SmallString<256> plain(file);
    sys::path::remove_dots(plain);
    return !seen.insert(plain).second;
  });
  return files;
}

std::vector<std::string> nameKeptFolders(ArrayRef<std::string> files) {
  StringSet<> taken;
  std::vector<std::string> names;
  for (StringRef file : files) {
    std::string stem = file == "-" ? "stdin" : sys::path::stem(file).str();
    std::string name = stem;
    for (unsigned copy = 2;
         StringRef(name).trim('.').empty() || !taken.insert(name).second;
         ++copy)
      name = stem + "-" + utostr(copy);
    names.push_back(name);
  }
  return names;
}

} // namespace spvflow::tools
