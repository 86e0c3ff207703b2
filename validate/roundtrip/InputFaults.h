//===- InputFaults.h - Tells inherited faults from added ones ---*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_INPUTFAULTS_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_INPUTFAULTS_H

#include "validate/Inspection.h"

#include <map>
#include <set>

namespace spvflow::validate {

/// The errors of an input, against which those of its translations are matched.
/// Two errors match if they break one rule at instructions of the same opcode,
/// literals and types. Each of the input's accounts for one in a translation.
class InputFaults {
public:
  /// `errors` are those that `input` has given; it must outlive this object.
  InputFaults(const Inspection &input, llvm::ArrayRef<Finding> errors,
              const binary::ValidationOptions &options);

  /// Removes from `errors`, which our rules found in `translation`, those that
  /// the input has too.
  void dropInherited(const Inspection &translation,
                     std::vector<Finding> &errors) const;

  struct Comparison {
    /// An error that both have, and that an earlier one hid in the input.
    std::optional<Finding> revealed;
    /// The first error that the input lacks, or else a warning if an inherited
    /// error may hide such a one.
    std::optional<Finding> added;
  };
  /// For a translation that spirv-val rejects.
  Comparison compareWithSpirvVal(const Inspection &translation);

private:
  using Fingerprint = std::pair<std::string, size_t>;

  const Inspection &input;
  binary::ValidationOptions options;
  std::multimap<Fingerprint, Finding> reported;
  /// Listed on first use, since that takes a run of spirv-val for each.
  std::optional<std::multimap<Fingerprint, Finding>> ofSpirvVal;
  bool isSpirvValComplete = false;
  /// The hashes of the input's debug instructions that spirv-val left out.
  std::set<size_t> uncheckedDebugInfo;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_INPUTFAULTS_H
