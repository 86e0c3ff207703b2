//===- FindingCodec.h - Findings in messages --------------------*- C++ -*-===//

#ifndef SPVFLOW_SUPPORT_FINDINGCODEC_H
#define SPVFLOW_SUPPORT_FINDINGCODEC_H

#include "support/Codec.h"
#include "support/Finding.h"

namespace spvflow {

inline auto fields(Place &place) {
  auto &[file, line, column, word, instruction, source, edge] = place;
  return std::tie(file, line, column, word, instruction, source, edge);
}

inline auto fields(Note &note) {
  auto &[place, message] = note;
  return std::tie(place, message);
}

inline auto fields(Finding &finding) {
  return std::tie(finding.place, finding.message, finding.severity,
                  finding.rule, finding.notes);
}

} // namespace spvflow

#endif // SPVFLOW_SUPPORT_FINDINGCODEC_H
