//===- OptimizerAudit.h - Compares an optimizer's two sides -----*- C++ -*-===//
//-*-===//

#ifndef SPVFLOW_VALIDATE_ROUNDTRIP_OPTIMIZERAUDIT_H
#define SPVFLOW_VALIDATE_ROUNDTRIP_OPTIMIZERAUDIT_H

#include "validate/equivalence/Subject.h"

namespace spvflow::validate {

using SubjectOrError = llvm::Expected<std::unique_ptr<equivalence::Subject>>;

/// Nothing if the two are proved equivalent; an error if they differ, or if the
/// optimizer's output is unreadable or newly invalid; and otherwise a note.
/// `optimizer` is what messages call it. The launches stored in `origin`, which
/// may be null, are tried first.
std::optional<Finding> auditOptimizer(SubjectOrError before,
                                      SubjectOrError after,
                                      llvm::StringRef optimizer,
                                      const input::Input *origin);

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_ROUNDTRIP_OPTIMIZERAUDIT_H
