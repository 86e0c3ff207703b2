//===- Prove.h - Shows that a translation keeps behaviour -------*- C++ -*-===//
//
// docs/prover.md says what is proved and what is trusted. In prover/:
//
//   ReadBinary, ReadMlir*  either side becomes a ProgramModel
//   Terms, Interface       types, constants and symbols are compared
//   Flow                   a function is cut down to steps and choices
//   Lifetimes              which constants in phis are worth remembering
//   Walker, Product        two functions are walked in step
//   Obligations            the values that the steps use are shown equal
//   Convergence            the same invocations run each convergent step
//   Explain, Print         a difference is put into words
//
// None of it uses the serializer or the deserializer.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_PROVE_H
#define SPVFLOW_VALIDATE_PROVER_PROVE_H

#include "validate/Inspection.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"

namespace spvflow::validate {

struct ProofOptions {
  /// Whether the MLIR was made from the binary, and not the binary from the
  /// MLIR. Only the side that came first may leave a value undefined.
  bool isDeserialized = false;
  /// Gives messages the MLIR's own names for its values.
  ValueNames names;
};

struct Proof {
  enum Verdict : uint8_t { Proved, Refuted, Unknown };

  Verdict verdict = Proved;
  /// Unless proved, why not: an error if refuted, and a warning if unknown.
  Finding finding;

  /// "proved", "refuted" or "unknown".
  llvm::StringRef verdictName() const;
};

/// Compares a verified module with a binary, for all inputs. Takes any binary
/// that parses; whether spirv-val accepts it is a separate question.
Proof prove(mlir::spirv::ModuleOp module, const Inspection &binary,
            const ProofOptions &options = {});

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_PROVER_PROVE_H
