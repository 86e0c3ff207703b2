//===- ReadMlir.h - What a spirv.module means -------------------*- C++ -*-===//
//
// A second reading of the dialect, beside the serializer's. It allots no ids,
// merges no types and orders nothing; it only says what each op stands for.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_PROVER_READMLIR_H
#define SPVFLOW_VALIDATE_PROVER_READMLIR_H

#include "dialect/Decorations.h"
#include "dialect/ImpliedBlocks.h"
#include "validate/prover/ProgramModel.h"

namespace spvflow::validate::prover {

/// Reads what is outside the functions' bodies, each thing when first asked.
/// What it cannot read becomes the program's obstacle, and node zero.
class MlirGlobals {
public:
  MlirGlobals(mlir::spirv::ModuleOp module, ProgramModel &program,
              std::vector<mlir::Location> &locations);

  void readModule();

  NodeId type(mlir::Type type);
  NodeId constant(mlir::Attribute value, NodeId type);
  /// A composite that repeats `value`, at whichever depth it fits.
  NodeId replicated(mlir::Attribute value, NodeId type);
  NodeId integer(uint32_t value);
  NodeId symbol(llvm::StringRef name);
  /// An OpString or an OpExtInstImport.
  NodeId text(Op opcode, llvm::StringRef text);

  /// Appends raw operands; `values` stand for those of kind Value.
  void append(Operands &operands, llvm::ArrayRef<dialect::RawOperand> raw,
              llvm::ArrayRef<NodeId> values = {});
  /// The mask and operands in `list`, which may be null, or else `mask`.
  Operands control(mlir::Attribute list, uint32_t mask);
  void decorate(NodeId node, const dialect::Decorations &decorations);
  void decorate(NodeId node, mlir::Operation *op);

  /// Adds a node at the location of the current op.
  NodeId add(Node node);
  NodeId refuse(const llvm::Twine &why);
  /// Refuses if one of the dialect's readers has failed.
  bool accept(mlir::LogicalResult result);

  ProgramModel &program;
  std::vector<mlir::Location> &locations;
  mlir::Operation *current;

private:
  /// The type of a constituent, and how many there are, if the type says.
  struct Parts {
    NodeId type = 0;
    std::optional<uint64_t> count;
  };

  bool isTooDeep();
  Node describeType(mlir::Type type, NodeId node);
  Node describeScalar(mlir::Type type);
  Node describeAggregate(mlir::Type type, NodeId node);
  Node describeOpaque(mlir::Type type);
  Node describeRaw(mlir::Operation *op);
  Node describeNumber(mlir::Attribute value, NodeId type);
  Node describeSymbol(mlir::Operation *op);
  Parts partsOf(NodeId composite, size_t index = 0) const;
  NodeId readConstant(mlir::Attribute value, NodeId type);
  NodeId readDense(mlir::DenseElementsAttr value, NodeId type, int64_t &next);
  void readRequirements();
  void readFact(mlir::Operation *op);

  mlir::spirv::ModuleOp module;
  unsigned depth = 0;
  llvm::StringMap<std::pair<mlir::Operation *, NodeId>> symbols;
  llvm::DenseMap<mlir::Type, mlir::Operation *> placeholderTypes;
  dialect::ImpliedBlocks impliedBlocks;
  llvm::DenseMap<mlir::Type, NodeId> types;
  llvm::DenseMap<std::pair<mlir::Attribute, NodeId>, NodeId> constants;
};

void readMlirFunction(mlir::spirv::FuncOp function, MlirGlobals &globals);

} // namespace spvflow::validate::prover

#endif // SPVFLOW_VALIDATE_PROVER_READMLIR_H
