//===- Attributes.cpp - Attributes that the binary cannot carry -----------===//

#include "serializer/Attributes.h"

#include "dialect/DebugInfo.h"
#include "dialect/Decorations.h"
#include "dialect/Names.h"

using namespace mlir;

namespace spvflow::serializer {
namespace raw = dialect::raw;

constexpr StringLiteral kOwnPrefix = "spvflow.";

/// Whether the serializer reads one of the project's own attributes on `op`.
static bool readsOwnAttribute(Operation *op, StringRef name, bool isDecorated) {
  if (name == raw::kDecorations)
    return isDecorated;
  if (name == raw::kControl)
    return isa<spirv::FuncOp, spirv::MergeOp>(op);
  if (name == raw::kInitializer)
    return isa<spirv::GlobalVariableOp>(op);
  if (name == raw::kNoBlock)
    return isa<spirv::GlobalVariableOp, spirv::ModuleOp>(op);
  if (name == raw::kName)
    return isDecorated && op->getNumResults() &&
           !isa<spirv::SpecConstantOperationOp>(op->getParentOp());
  return isa<spirv::ModuleOp>(op) &&
         llvm::is_contained<StringRef>({raw::kCapabilities, raw::kExtensions,
                                        raw::kNames, raw::kMemberNames,
                                        raw::kNamedLocations, raw::kDebugInfo},
                                       name);
}

/// Why the attribute is dropped; null if it is written or means nothing.
static const char *reasonToDrop(Operation *op, StringRef name,
                                bool isDecorated) {
  if (name.starts_with(kOwnPrefix))
    return readsOwnAttribute(op, name, isDecorated)
               ? nullptr
               : "it has no meaning on this op";
  if (name == "spirv.entry_point_abi")
    return "run spirv-lower-abi-attrs first";
  if (name.contains('.') || isDecorated ||
      name == SymbolTable::getVisibilityAttrName())
    return nullptr;
  if (dialect::isRawOp(op) &&
      llvm::is_contained<StringRef>({raw::kOperands, raw::kType, raw::kValue,
                                     raw::kLabel, raw::kContinue},
                                    name))
    return nullptr;
  if (dialect::decorationNamed(name))
    return "this op has no result id of its own to decorate";
  // Lowerings leave the attributes of the source module behind.
  return isa<spirv::ModuleOp>(op) ? nullptr : "it names no SPIR-V decoration";
}

static void warn(Operation *op, StringRef name, StringRef reason) {
  emitWarning(op->getLoc()) << "attribute '" << name << "' of '"
                            << op->getName() << "' is not written: " << reason;
}

void warnOfDroppedAttributes(Operation *op, bool isDecorated) {
  for (NamedAttribute attribute : op->getRawDictionaryAttrs())
    if (const char *reason = reasonToDrop(op, attribute.getName(), isDecorated))
      warn(op, attribute.getName(), reason);
}

void warnOfDroppedAttributes(Operation *op, ArrayAttr dictionaries) {
  if (!dictionaries)
    return;
  for (auto dictionary : dictionaries.getAsRange<DictionaryAttr>())
    for (NamedAttribute attribute : dictionary)
      if (StringRef name = attribute.getName();
          name == spirv::DecorationAttr::name || name == raw::kDecorations ||
          dialect::decorationNamed(name))
        warn(op, name, "only a function's parameter can be decorated");
}

} // namespace spvflow::serializer
