//===- Signature.h - What an entry point takes ------------------*- C++ -*-===//
//
// The interpreter reads a signature from MLIR and the drivers read one from the
// binary. A launch is checked against either in the same way.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_SIGNATURE_H
#define SPVFLOW_RUNTIME_LAUNCH_SIGNATURE_H

#include "runtime/launch/ParameterKind.h"
#include "spvflow/runtime/Launch.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <set>

namespace mlir::spirv {
class ModuleOp;
} // namespace mlir::spirv

namespace spvflow::binary {
class Module;
} // namespace spvflow::binary

namespace spvflow::runtime {

struct Parameter {
  ParameterKind kind = ParameterKind::Buffer;
  /// The type of its scalars, if they are all of one.
  std::optional<ElementType> element;
  /// The size of a value, or of what a buffer's type says it holds; else zero.
  uint64_t bytes = 0;
  uint32_t set = 0;
  uint32_t binding = 0;
};

struct Signature {
  std::string entry;
  bool isKernel = false;
  std::vector<Parameter> parameters;
  /// The block of push constants, if there is one; where its last scalar ends;
  /// and where its members start.
  Parameter pushConstants;
  uint64_t pushConstantBytes = 0;
  std::vector<uint64_t> pushConstantOffsets;
  /// The least that the Workgroup variables take. Read from binaries only.
  uint64_t workgroupBytes = 0;
  /// What the module declares, after specialization.
  std::optional<Extent> groupSize;
  /// By SpecId. A Boolean counts as an i8.
  std::map<uint32_t, ElementType> specConstants;
  std::set<uint32_t> booleanSpecIds;
  /// What MaxWorkgroupSizeINTEL declares. Read from MLIR only.
  std::optional<Extent> maxGroupSize;
  /// Zero unless the entry point requires one. Read from MLIR only.
  uint32_t subgroupSize = 0;
  /// How many of the last `parameters` stand for pointers within the structs
  /// that a kernel takes by value. Read from MLIR only.
  size_t heldPointers = 0;
};

/// An Error that says which status it stands for.
class LaunchError : public llvm::ErrorInfo<LaunchError> {
public:
  LaunchError(Status status, std::string message, Position position = {})
      : status(status), text(std::move(message)),
        position(std::move(position)) {}
  void log(llvm::raw_ostream &out) const override { out << text; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  static char ID;
  Status status;
  std::string text;
  Position position;
};

llvm::Error badLaunch(const llvm::Twine &message);
llvm::Error unsupported(const llvm::Twine &message);

/// Any error other than a LaunchError counts as Status::Failed.
Outcome outcomeOf(llvm::Error error, std::string device);

/// The signature of the entry point that `launch` names. These and the
/// functions below fail with a LaunchError.
llvm::Expected<Signature> signatureOf(mlir::spirv::ModuleOp module,
                                      const Launch &launch);
llvm::Expected<Signature> signatureOf(const binary::Module &module,
                                      const Launch &launch);

/// The names of the compute entry points.
std::vector<std::string> entryNamesOf(mlir::spirv::ModuleOp module);

/// The index in `names`, those of the compute entry points, of the one to run.
llvm::Expected<size_t> chooseEntry(llvm::ArrayRef<llvm::StringRef> names,
                                   const Launch &launch);

/// Puts a shader's buffers in order, and keeps the first alias of a binding.
void sortBindings(std::vector<Parameter> &parameters);

/// Checks `launch` against the signature and the limits.
llvm::Error checkLaunch(const Signature &signature, const Launch &launch);

/// A warning for each buffer whose element type contradicts its parameter's.
/// Bytes, and integers of the right width, may stand for anything.
std::vector<std::string> findTypeMismatches(const Signature &signature,
                                            const Launch &launch);

Extent groupSizeOf(const Signature &signature, const Launch &launch);

/// The inputs that follow the parameters, each aligned to its element size. If
/// there is one for each member, and that falls short or the members are not in
/// order of offset, each is at its member's offset.
std::vector<uint8_t> pushConstantsOf(const Signature &signature,
                                     const Launch &launch);

/// The number of items in `extent`, saturating.
uint64_t volumeOf(Extent extent);
std::string formatExtent(Extent extent);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_SIGNATURE_H
