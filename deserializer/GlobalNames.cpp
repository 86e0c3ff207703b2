//===- GlobalNames.cpp - Lists module-level names -------------------------===//

#include "deserializer/GlobalNames.h"

#include "binary/LongComposites.h"
#include "dialect/Names.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/JSON.h"

using namespace mlir;

namespace spvflow::deserializer {
namespace {
namespace raw = dialect::raw;

class NameLister {
public:
  explicit NameLister(const Globals &globals)
      : globals(globals), source(globals.source), builder(source.context) {}

  void run(spirv::ModuleOp module);

private:
  /// Null unless the id has become a struct with an identifier.
  StringAttr identifierOf(Id id);
  Attribute spellBearer(const Instruction &inst, StringRef name);
  void addName(Id id);
  void addMemberName(const Instruction &inst);

  const Globals &globals;
  const Source &source;
  Builder builder;
  /// Intel's drivers reject a kernel whose OpName is not its entry point's
  /// name, so these keep that.
  llvm::SmallDenseSet<Id> kernels;
  llvm::SmallDenseSet<Id> listed;
  SmallVector<Attribute> names;
  llvm::SmallMapVector<Id, SmallVector<Attribute>, 4> members;
};

StringAttr NameLister::identifierOf(Id id) {
  auto type = dyn_cast_or_null<spirv::StructType>(globals.findType(id));
  return type && type.isIdentified()
             ? builder.getStringAttr(type.getIdentifier())
             : nullptr;
}

/// Null if the instruction has its name already, or is not in the module.
Attribute NameLister::spellBearer(const Instruction &inst, StringRef name) {
  if (FlatSymbolRefAttr symbol = globals.findSymbol(inst.result))
    return symbol.getValue() == name || kernels.contains(inst.result) ? nullptr
                                                                      : symbol;
  if (Type type = globals.findType(inst.result)) {
    auto named = dyn_cast<spirv::StructType>(type);
    if (!named || !named.isIdentified())
      return TypeAttr::get(type);
    StringRef base = named.getIdentifier().split(raw::kNameSuffix).first;
    bool spellsName =
        base == name && base != "_" && !dialect::isPlaceholder(type);
    return spellsName ? nullptr : identifierOf(inst.result);
  }
  Attribute value = globals.findConstant(inst.result).attribute;
  if (!value || !globals.findType(inst.type))
    return nullptr;
  return dialect::spellRawOperand(source.context,
                                  {.kind = dialect::RawOperand::Kind::Constant,
                                   .value = value,
                                   .type = globals.findType(inst.type)});
}

void NameLister::addName(Id id) {
  const Instruction *inst = source.module.definition(id);
  std::optional<StringRef> name;
  if (inst && source.global(id))
    name = source.findName(id);
  if (Attribute bearer = name ? spellBearer(*inst, *name) : nullptr;
      bearer && listed.insert(id).second)
    names.push_back(
        builder.getArrayAttr({bearer, builder.getStringAttr(*name)}));
}

void NameLister::addMemberName(const Instruction &inst) {
  const Instruction *type = source.module.definition(inst[1]);
  uint32_t member = inst[2];
  if (!type || type->opcode() != Op::OpTypeStruct ||
      !globals.findType(inst[1]) || !llvm::json::isUTF8(inst.stringAt(3)) ||
      (member >= type->from(2).size() &&
       member >= countConstituents(source.module, *type)))
    return;
  SmallVector<Attribute> &list = members[inst[1]];
  if (member >= list.size())
    list.resize(member + 1, builder.getUnitAttr());
  if (isa<UnitAttr>(list[member]))
    list[member] = builder.getStringAttr(inst.stringAt(3));
}

void NameLister::run(spirv::ModuleOp module) {
  for (const Instruction &inst : source.module.instructions()) {
    Op opcode = inst.opcode();
    if (opcode == Op::OpFunction)
      break;
    if (opcode == Op::OpName)
      addName(inst[1]);
    else if (opcode == Op::OpMemberName)
      addMemberName(inst);
    else if (opcode == Op::OpEntryPoint &&
             inst[1] == llvm::to_underlying(spv::ExecutionModel::Kernel))
      kernels.insert(inst[2]);
  }
  if (!names.empty())
    module->setAttr(raw::kNames, builder.getArrayAttr(names));
  NamedAttrList lists;
  for (auto &[id, list] : members)
    if (StringAttr identifier = identifierOf(id))
      lists.append(identifier, builder.getArrayAttr(list));
  if (!lists.empty())
    module->setAttr(raw::kMemberNames, lists.getDictionary(source.context));
}
} // namespace

void keepGlobalNames(const Globals &globals, spirv::ModuleOp module) {
  const DeserializationOptions &options = globals.source.options;
  if (options.keepNames && !options.stockOnly)
    NameLister(globals).run(module);
}

} // namespace spvflow::deserializer
