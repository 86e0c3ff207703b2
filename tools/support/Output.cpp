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

static std::error_code writeFile(StringRef path, StringRef bytes) {
  fs::file_status status;
  if (fs::status(path, status))
    return replaceFile(path, bytes, std::nullopt);
  if (!fs::is_regular_file(status) || path.starts_with("/dev/fd/"))
    return writeInPlace(path, bytes);
  SmallString<256> target;
  if (std::error_code failure = fs::real_path(path, target))
    return failure;
  if (std::error_code failure = fs::access(target, fs::AccessMode::Write))
    return failure;
  return replaceFile(target, bytes, status.permissions());
}

Error writeOutput(StringRef path, StringRef bytes) {
  if (path == "-" || path == "/dev/stdout")
    outs() << bytes;
  else if (std::error_code failure = writeFile(path, bytes))
    return createStringError("cannot write it: " + failure.message());
  return Error::success();
}

} // namespace spvflow::tools
