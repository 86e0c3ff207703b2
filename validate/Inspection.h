//===- Inspection.h - Our rules and spirv-val, with places ------*- C++ -*-===//
//
//   Inspection inspection(module, "kernel.mlir");
//   inspection.setLocations(sourceMap.instructions);
//   for (const Finding &finding : inspection.runRules())
//     dialect::emit(finding, context);
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_INSPECTION_H
#define SPVFLOW_VALIDATE_INSPECTION_H

#include "binary/AssemblyMap.h"
#include "binary/SpirvTools.h"
#include "cfg/Dot.h"
#include "dialect/Diagnostics.h"
#include "support/Finding.h"
#include "validate/ValueNames.h"

namespace spvflow::validate {

/// A binary under examination, with a way back to the text it was made from.
class Inspection {
public:
  /// `file` is what findings call the binary, or its text.
  Inspection(const binary::Module &module, llvm::StringRef file)
      : subject(module), file(file), idNames(module) {}

  /// Says that the module was assembled from `text`.
  void setAssembly(llvm::StringRef text);
  /// Says where in MLIR each instruction comes from.
  void setLocations(llvm::ArrayRef<mlir::Location> locations,
                    const ValueNames &valueNames = {});

  const binary::Module &module() const { return subject; }
  llvm::StringRef fileName() const { return file; }
  const binary::Names &names() const { return idNames; }
  /// Just the file, if there is no such instruction.
  Place placeOf(size_t instruction) const;

  std::vector<Finding> runRules();
  /// An error, or a warning if spirv-val was cut short. Nothing if it accepts
  /// the module, or only repeats an error of `runRules`.
  std::optional<Finding>
  runSpirvVal(const binary::ValidationOptions &options = {});
  /// The finding for an error of spirv-val in this module.
  Finding locate(const binary::Validation &error) const;
  /// The rules and spirv-val, as diagnostics. Fails if one is an error.
  mlir::LogicalResult runAndEmit(mlir::MLIRContext *context,
                                 const binary::ValidationOptions &options = {});

  /// Draws the module, with what has been found so far in red.
  void writeDot(llvm::raw_ostream &out,
                llvm::ArrayRef<binary::Id> addedLabels = {}) const;

private:
  void nameIds(const binary::Instruction &inst,
               const binary::AssemblyInstruction &text);

  const binary::Module &subject;
  std::string file;
  binary::Names idNames;
  /// At most one of these is filled, with an entry for each instruction.
  std::vector<std::pair<unsigned, unsigned>> linesAndColumns;
  std::vector<mlir::Location> locations;
  std::vector<cfg::DotMark> marks;
  /// The instructions that our errors and their notes are about.
  std::vector<size_t> explained;
};

} // namespace spvflow::validate

#endif // SPVFLOW_VALIDATE_INSPECTION_H
