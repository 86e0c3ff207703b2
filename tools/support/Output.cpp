//===- Output.cpp - Writing a file whole or not at all --------------------===//
//
// The bytes go to a new file beside the target, which then takes its name.
// llvm::writeToOutput does much the same, but it would replace a device, a pipe
// or a symbolic link with a plain file, and it forgets the old permissions.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Tool.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <filesystem>

using namespace llvm;
namespace fs = sys::fs;

namespace spvflow::tools {

static std::error_code writeAndClose(int descriptor, StringRef bytes) {
  raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << bytes;
  out.close();
  std::error_code failure = out.error();
  out.clear_error();
  return failure;
}

static std::error_code writeInPlace(StringRef path, StringRef bytes) {
  int descriptor = -1;
  if (std::error_code failure = fs::openFileForWrite(
          path, descriptor, fs::CD_OpenExisting, fs::OF_Append))
    return failure;
  return writeAndClose(descriptor, bytes);
}

static std::error_code replaceFile(StringRef path, StringRef bytes,
                                   std::optional<fs::perms> permissions) {
  // An interrupt waits until the new file has its name or is gone.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  scope_exit unblock([&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); });

  // Only the file's name is a pattern: its folder may have a '%' of its own.
  SmallString<256> name, temporary = sys::path::parent_path(path);
  fs::createUniquePath(".spvflow-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  sys::path::append(temporary, name);
  int descriptor = -1;
  std::error_code failure =
      fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew);
  if (failure)
    return failure;
  if (permissions)
    (void)fs::setPermissions(descriptor, *permissions);
  failure = writeAndClose(descriptor, bytes);
  if (!failure)
    failure = fs::rename(temporary, path);
  if (failure)
    (void)fs::remove(temporary);
  return failure;
}

/// Follows links to a file that need not exist yet, which real_path cannot.
static std::string followLinks(StringRef path) {
  constexpr unsigned kMaxLinks = 40;
  std::filesystem::path target(path.str());
  std::error_code failure;
  for (unsigned count = 0; count < kMaxLinks && is_symlink(target, failure);
       ++count)
    target = target.parent_path() / read_symlink(target, failure);
  return target;
}

static bool namesDescriptor(StringRef path) {
  return path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

static std::error_code writeFile(StringRef path, StringRef bytes) {
  fs::file_status status;
  if (std::error_code failure = fs::status(path, status))
    return failure == std::errc::no_such_file_or_directory
               ? replaceFile(followLinks(path), bytes, std::nullopt)
               : failure;
  if (!fs::is_regular_file(status) || namesDescriptor(path))
    return writeInPlace(path, bytes);
  if (std::error_code failure = fs::access(path, fs::AccessMode::Write))
    return failure;
  return replaceFile(followLinks(path), bytes, status.permissions());
}

bool isStandardOutput(StringRef path) {
  return is_contained<StringRef>({"-", "/dev/stdout", "/dev/fd/1"}, path);
}

bool isSameOutput(StringRef one, StringRef other) {
  if (isStandardOutput(one) || isStandardOutput(other))
    return isStandardOutput(one) && isStandardOutput(other);
  auto resolve = [](StringRef path) {
    std::error_code failure;
    return weakly_canonical(
        std::filesystem::absolute(followLinks(path), failure), failure);
  };
  return resolve(one) == resolve(other);
}

Error writeOutput(StringRef path, StringRef bytes) {
  if (isStandardOutput(path))
    outs() << bytes;
  else if (std::error_code failure = writeFile(path, bytes))
    return createStringError("cannot write it: " + failure.message());
  return Error::success();
}

} // namespace spvflow::tools
