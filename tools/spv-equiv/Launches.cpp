//===- Launches.cpp - The stored launches that are tried first ------------===//

#include "tools/spv-equiv/Launches.h"

#include "input/Input.h"
#include "support/Finding.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace spvflow::tools {

Expected<std::vector<runtime::Launch>> readLaunches(const input::Input &before,
                                                    StringRef path) {
  auto stored = path.empty() ? runtime::findLaunches(before)
                             : runtime::readLaunchFile(path);
  if (!stored)
    return stored.takeError();
  StringRef folder =
      sys::path::parent_path(path.empty() ? StringRef(before.name) : path);
  std::vector<runtime::Launch> launches;
  for (const runtime::StoredLaunch &each : *stored) {
    auto testCase = runtime::parseTestCase(each.options, folder);
    if (!testCase)
      return make_error<LocatedError>(Place{.line = each.line, .column = 1},
                                      toString(testCase.takeError()));
    launches.push_back(std::move(testCase->launch));
  }
  return launches;
}

} // namespace spvflow::tools
