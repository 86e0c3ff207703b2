//===- Console.h - What the user sees while files are checked ---*- C++ -*-===//

#ifndef SPVFLOW_TOOLS_SPV_ROUNDTRIP_CONSOLE_H
#define SPVFLOW_TOOLS_SPV_ROUNDTRIP_CONSOLE_H

#include "tools/spv-roundtrip/Report.h"

namespace spvflow::tools {

/// Prints the text report as results come in, in the order of the files. On a
/// terminal, a progress bar stands in for the lines of files without findings.
class Console {
public:
  /// `showText` is false where standard output is taken by another format.
  Console(Reports reports, bool showText);

  /// `reports[index]` is now filled in.
  void finishFile(size_t index);
  void finishAll();

private:
  void drawBar();
  void eraseBar();

  Reports reports;
  std::vector<bool> finished;
  size_t finishedCount = 0, troubledCount = 0, printedCount = 0;
  bool showText, showBar, annotate;
};

} // namespace spvflow::tools

#endif // SPVFLOW_TOOLS_SPV_ROUNDTRIP_CONSOLE_H
