//===- Subject.h - One of the two modules compared --------------*- C++ -*-===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SUBJECT_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SUBJECT_H

#include "input/Input.h"
#include "validate/Inspection.h"
#include "validate/equivalence/Declarations.h"

#include <array>

namespace spvflow::equivalence {

enum Side : uint8_t { kBefore, kAfter };
constexpr Side kSides[] = {kBefore, kAfter};
template <typename T>
using Both = std::array<T, 2>;

/// A module in both forms: as a binary for the symbolic proof, and as MLIR for
/// the interpreter and the structural prover.
class Subject {
public:
  /// These fail with an error that `findingOf` can locate.
  static llvm::Expected<std::unique_ptr<Subject>>
  load(const input::Input &input);
  /// `module` must verify, and must outlive the subject.
  static llvm::Expected<std::unique_ptr<Subject>>
  ofModule(mlir::spirv::ModuleOp module, llvm::StringRef name);

  llvm::StringRef name() const { return fileName; }
  bool isMlir() const { return cameFromMlir; }
  const validate::Inspection &inspection() const { return *inspected; }
  const Declarations &declarations() const { return *declared; }
  /// Null if the binary cannot be deserialized.
  mlir::spirv::ModuleOp module();
  /// Why the binary is invalid, if it is.
  const std::optional<Finding> &invalidity() const { return objection; }

  Place placeOf(const Instruction *inst) const;
  Place placeOf(mlir::Operation *op) const;

private:
  explicit Subject(llvm::StringRef name) : fileName(name) {}
  llvm::Error serializeModule();
  llvm::Error inspect();

  std::string fileName;
  bool cameFromMlir = false, triedDeserializing = false;
  std::unique_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> owned;
  mlir::spirv::ModuleOp mlirModule;
  std::optional<binary::Module> words;
  std::optional<validate::Inspection> inspected;
  std::optional<Declarations> declared;
  std::optional<Finding> objection;
};

/// An entry point of a subject.
struct Routine {
  Subject &subject;
  EntryPoint entry;

  const Declarations &declarations() const { return subject.declarations(); }
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SUBJECT_H
