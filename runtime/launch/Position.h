//===- Position.h - An op's position, for findings and messages -*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_POSITION_H
#define SPVFLOW_RUNTIME_LAUNCH_POSITION_H

#include "spvflow/runtime/Launch.h"
#include "support/FindingText.h"

namespace spvflow::runtime {

/// The place is in `fallbackFile` if the position is unknown.
inline Place placeOf(const Position &position, llvm::StringRef fallbackFile) {
  return {position.file.empty() ? fallbackFile.str() : position.file,
          position.line, position.column, position.word};
}

/// "FILE:LINE:COLUMN" or "FILE: word N"; empty if the position is unknown.
inline std::string formatPosition(const Position &position) {
  return describePlace(placeOf(position, ""));
}

/// Sets both the text and the parts of the outcome's location.
inline void locate(Outcome &outcome, Position position) {
  outcome.location = formatPosition(position);
  outcome.position = std::move(position);
}

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_POSITION_H
