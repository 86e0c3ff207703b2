//===- Zip.h - Archives whose entries are not compressed --------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_ZIP_H
#define SPVFLOW_RUNTIME_LAUNCH_ZIP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace spvflow::runtime {

struct ZipEntry {
  llvm::StringRef name;
  llvm::StringRef contents;
};

bool isZip(llvm::StringRef bytes);

/// The entries refer to `bytes`. Fails for a compressed or damaged archive.
llvm::Expected<std::vector<ZipEntry>> decodeZip(llvm::StringRef bytes);

/// Fails if the archive would take 4 GiB or more.
llvm::Expected<std::string> encodeZip(llvm::ArrayRef<ZipEntry> entries);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_ZIP_H
