//===- Console.h - What the user sees of a campaign -------------*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_FUZZ_CONSOLE_H
#define SPVFLOW_TOOLS_SPV_FUZZ_CONSOLE_H

#include "fuzz/campaigns/Report.h"

#include <chrono>

namespace spvflow::tools {

/// Saves and prints each finding as it comes, so that none is lost if the
/// campaign is killed. Progress goes to standard error.
class FuzzConsole {
public:
  /// `total` is the number of programs, if that is known.
  FuzzConsole(llvm::StringRef folder, std::optional<uint64_t> total)
      : folder(folder), total(total) {}

  void add(const fuzz::FuzzReport &part);
  /// `device` describes the device, if there is one.
  void printSummary(llvm::StringRef device, bool hasOptimizer,
                    bool wasInterrupted);

  const fuzz::FuzzReport &report() const { return sum; }
  bool failedToSave() const { return hasSaveFailed; }

private:
  using Clock = std::chrono::steady_clock;

  std::string pathOf(llvm::StringRef name) const;
  void announce(llvm::StringRef cause, const fuzz::FuzzFinding &finding);
  void save(llvm::StringRef path, llvm::StringRef bytes);
  void showProgress();
  void eraseProgress();
  void printCoverage() const;
  double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

  std::string folder;
  std::optional<uint64_t> total;
  fuzz::FuzzReport sum;
  Clock::time_point start = Clock::now();
  double lastProgress = 0;
  bool showsProgress = false, hasSaveFailed = false;
};

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_FUZZ_CONSOLE_H
