//===- Aliases.cpp - Names for large types and constants ------------------===//

#include "input/Aliases.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVTypes.h"
#include "mlir/IR/OpImplementation.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace spvflow::input {
namespace {

/// Sizes are counted in parts: members, elements, and pieces of a string.
constexpr size_t kMaxInlineParts = 64, kCharactersPerPart = 8;

/// Measures each type and attribute once, and so tells which get an alias.
class AliasChooser {
public:
  explicit AliasChooser(Operation *root) {
    root->walk([&](Operation *op) { add(op); });
  }

  /// What the alias is named after; empty for none.
  StringRef nameFor(Type type) const {
    if (typeSizes.lookup(type) <= kMaxInlineParts)
      return {};
    return isa<spirv::StructType>(type) ? "struct" : "type";
  }
  StringRef nameFor(Attribute attribute) const {
    Usage usage = attributes.lookup(attribute);
    if (usage.size <= kMaxInlineParts || !usage.isRepeated || usage.isIndices ||
        !isa<DenseElementsAttr, ArrayAttr, StringAttr>(attribute))
      return {};
    return isa<StringAttr>(attribute) ? "string" : "constant";
  }

private:
  struct Usage {
    size_t size = 0;
    bool isRepeated = false;
    /// Indices are printed right after a value, where `%0#constant` would be
    /// read as a result number.
    bool isIndices = false;
  };

  void add(Operation *op);
  /// Each notes a use, and returns the parts that are printed there.
  size_t add(Type type);
  size_t add(Attribute attribute);
  size_t addElements(Type type);

  DenseMap<Type, size_t> typeSizes;
  DenseMap<Attribute, Usage> attributes;
};

void AliasChooser::add(Operation *op) {
  for (Type type : op->getResultTypes())
    add(type);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Type type : block.getArgumentTypes())
        add(type);
  NamedAttrList named(op->getRawDictionaryAttrs());
  if (op->getPropertiesStorageSize())
    op->getName().populateInherentAttrs(op, named);
  for (NamedAttribute each : named)
    add(each.getValue());
  if (isa<spirv::CompositeExtractOp, spirv::CompositeInsertOp>(op))
    attributes[named.get("indices")].isIndices = true;
}

/// The dialect's types do not show their elements to MLIR's generic walk.
size_t AliasChooser::addElements(Type type) {
  if (auto pointer = dyn_cast<spirv::PointerType>(type))
    return add(pointer.getPointeeType());
  if (isa<spirv::ArrayType, spirv::RuntimeArrayType>(type))
    return add(cast<spirv::CompositeType>(type).getElementType(0));
  auto members = dyn_cast<spirv::StructType>(type);
  if (!members)
    return 0;
  size_t size = members.getIdentifier().size() / kCharactersPerPart;
  for (Type member : members.getElementTypes())
    size += add(member);
  return size;
}

size_t AliasChooser::add(Type type) {
  // A signature has its own syntax, in which no alias can stand for it.
  if (isa<FunctionType, GraphType>(type)) {
    type.walkImmediateSubElements([](Attribute) {},
                                  [&](Type part) { add(part); });
    return 1;
  }
  // The entry is made first, since a struct can lead back to itself.
  auto [entry, isNew] = typeSizes.try_emplace(type, 1);
  size_t size = entry->second;
  if (isNew) {
    size += addElements(type);
    typeSizes[type] = size;
  }
  return size > kMaxInlineParts ? 1 : size;
}

size_t AliasChooser::add(Attribute attribute) {
  if (auto known = attributes.find(attribute); known != attributes.end()) {
    known->second.isRepeated = true;
    return known->second.size;
  }
  size_t size = 1;
  if (auto dense = dyn_cast<DenseElementsAttr>(attribute))
    size = dense.isSplat() ? 1 : dense.getNumElements();
  else if (auto text = dyn_cast<StringAttr>(attribute))
    size += text.size() / kCharactersPerPart;
  else
    attribute.walkImmediateSubElements(
        [&](Attribute part) { size = llvm::SaturatingAdd(size, add(part)); },
        [&](Type part) { add(part); });
  attributes[attribute].size = size;
  return size;
}

/// Null except during printWithAliases.
thread_local const AliasChooser *activeChooser = nullptr;

/// MLIR's printer takes aliases from dialects alone.
struct AliasInterface : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Type type, raw_ostream &out) const override {
    return propose(type, out);
  }
  AliasResult getAlias(Attribute attribute, raw_ostream &out) const override {
    return propose(attribute, out);
  }

  template <typename Element>
  static AliasResult propose(Element element, raw_ostream &out) {
    StringRef name = activeChooser ? activeChooser->nameFor(element) : "";
    out << name;
    return name.empty() ? AliasResult::NoAlias : AliasResult::FinalAlias;
  }
};

} // namespace

void printWithAliases(Operation *root, raw_ostream &out,
                      const OpPrintingFlags &flags) {
  auto *dialect = root->getContext()->getOrLoadDialect<spirv::SPIRVDialect>();
  if (!dialect->getRegisteredInterface<OpAsmDialectInterface>())
    dialect->addInterfaces<AliasInterface>();
  const AliasChooser chooser(root);
  llvm::SaveAndRestore active(activeChooser, &chooser);
  root->print(out, flags);
}

} // namespace spvflow::input
