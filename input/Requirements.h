//===- Requirements.h - The part of a target that is used -------*- C++ -*-===//
//
// A target environment lists what a device allows, and a module should declare
// only what it uses. This class is told what the module uses. It keeps the
// capabilities and extensions that the SPIR-V grammar gives for that, and
// reports what the target lacks.
//
// Where there are alternatives, all that the target allows are kept, since the
// grammar does not say which of them a particular use needs.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_REQUIREMENTS_H
#define SPVFLOW_INPUT_REQUIREMENTS_H

#include "binary/Availability.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "llvm/ADT/StringSet.h"

#include <set>

namespace spvflow::input {

class Requirements {
public:
  using Capability = mlir::spirv::Capability;

  /// With `choosesMemoryModel`, a module that needs the Vulkan memory model is
  /// given it. Otherwise that need is an error.
  Requirements(mlir::spirv::ModuleOp module, mlir::spirv::TargetEnvAttr target,
               bool choosesMemoryModel);

  /// The op at which errors are reported. Only the first error is.
  mlir::Operation *current;
  bool failed() const { return hasFailed; }

  /// Requires what enables an instruction or enumerant; see availabilityOf.
  void use(llvm::StringRef kind, uint32_t number);
  void useMask(llvm::StringRef kind, uint32_t mask);

  /// Keeps those of the capabilities that the target allows and that suit the
  /// module's addressing and memory model. Returns whether there are any.
  bool keep(llvm::ArrayRef<Capability> alternatives);
  /// The same, but it is an error if the target allows none.
  void require(llvm::ArrayRef<Capability> alternatives);
  /// The same, but keeps only the first that the target allows.
  void requireFirst(llvm::ArrayRef<Capability> alternatives);
  void require(const binary::Availability &availability);

  /// The target's version, with what was kept.
  mlir::spirv::VerCapExtAttr getTriple() const;

private:
  mlir::InFlightDiagnostic error();
  void allow(Capability capability);
  bool allowsExtension(llvm::StringRef name) const;
  bool isEnabled(const binary::Availability &availability) const;
  bool suitsModels(Capability capability) const;
  bool keepIfAllowed(Capability capability);
  void keepExtensions(llvm::ArrayRef<llvm::StringRef> names);
  void refuseDisabled(const binary::Availability &availability);

  mlir::spirv::ModuleOp module;
  mlir::spirv::TargetEnvAttr target;
  bool choosesMemoryModel;
  bool hasFailed = false;
  std::set<Capability> allowed, kept;
  llvm::StringSet<> allowedExtensions;
  std::set<mlir::spirv::Extension> keptExtensions;
  llvm::DenseSet<std::pair<llvm::StringRef, uint64_t>> used;
};

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_REQUIREMENTS_H
