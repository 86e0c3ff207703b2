//===- Names.cpp - Names of values and members ----------------------------===//

#include "serializer/Names.h"

#include "cfg/FlatValues.h"
#include "dialect/Names.h"

#include <map>

using namespace mlir;
using spvflow::dialect::RawOperand;

namespace spvflow::serializer {
namespace raw = dialect::raw;

NameWriter::NameWriter(Operation *module, Declarations &declarations)
    : module(module), declarations(declarations), writer(declarations.writer),
      hasNamedLocations(writer.options.emitSymbolName &&
                        module->getDiscardableAttr(raw::kNamedLocations)) {}

/// Whether an attribute names the value, so that it has its OpName already.
static bool hasNameAttribute(Value value, spirv::FuncOp function) {
  if (Operation *op = value.getDefiningOp())
    return bool(op->getDiscardableAttr(raw::kName));
  auto argument = cast<BlockArgument>(value);
  return argument.getOwner() == &function.front() &&
         function.getArgAttr(argument.getArgNumber(), raw::kName);
}

void NameWriter::addFunction(const WrittenFunction &function) {
  DenseMap<Id, StringAttr> names;
  function.forEachValue([&](Value value, Id id) {
    StringAttr name = dialect::nameIn(value.getLoc());
    if (!name || hasNameAttribute(value, function.op))
      return;
    // A constant may be what a named op was folded to, and others share it.
    ArrayRef<uint32_t> global = writer.declaration(id);
    if (global.empty())
      names.try_emplace(id, name);
    else if ((isa<spirv::SpecConstantOperationOp, spirv::UndefOp>(
                 value.getDefiningOp())) &&
             namedGlobals.insert(id).second)
      writer.name(id, name);
  });

  const cfg::BlockIndex *block = function.order.begin();
  ArrayRef<uint32_t> code = writer[Section::Functions];
  cfg::forEachInstruction(
      code.drop_front(function.start), [&](ArrayRef<uint32_t> words) {
        StringAttr name = names.lookup(resultOf(words));
        if (binary::opcodeOf(words[0]) == Op::OpLabel) {
          const cfg::FlatBlock &data = function.source.flat[*block];
          if (!data.isAdded && !data.isDead)
            name = dialect::nameIn(function.source.originOf(*block)->getLoc());
          ++block;
        }
        if (name)
          writer.name(resultOf(words), name);
      });
}

Id NameWriter::findStruct(StringRef identifier) {
  if (structs.empty())
    for (auto [type, id] : declarations.declaredTypes())
      if (auto named = dyn_cast<spirv::StructType>(type);
          named && named.isIdentified())
        structs[named.getIdentifier()] = id;
  return structs.lookup(identifier);
}

/// Zero if the binary has no such thing.
Id NameWriter::findBearer(Attribute spelling) {
  std::optional<RawOperand> bearer = dialect::readRawOperand(spelling);
  switch (bearer ? bearer->kind : RawOperand::Kind::Value) {
  case RawOperand::Kind::String:
    return findStruct(bearer->text);
  case RawOperand::Kind::Symbol:
    return declarations.findSymbol(cast<FlatSymbolRefAttr>(spelling).getAttr());
  case RawOperand::Kind::Type:
    return declarations.declaredTypes().lookup(bearer->type);
  case RawOperand::Kind::Constant:
    return declarations.findConstant(bearer->value, bearer->type);
  default:
    writer.error() << "'" << raw::kNames << "' names " << spelling
                   << ", which is not a symbol, struct, type or constant";
    return 0;
  }
}

void NameWriter::writeListedNames(Attribute list) {
  std::map<Id, StringAttr> names;
  auto pairs = dyn_cast<ArrayAttr>(list);
  for (Attribute each : pairs ? pairs.getValue() : ArrayRef(list)) {
    auto pair = dyn_cast<ArrayAttr>(each);
    if (!pair || pair.size() != 2 || !isa<StringAttr>(pair[1]))
      writer.error() << "'" << raw::kNames
                     << "' must list pairs such as [@symbol, \"name\"]";
    else if (Id id = findBearer(pair[0]))
      names.try_emplace(id, cast<StringAttr>(pair[1]));
  }
  // These replace the names that symbols and structs have by themselves.
  Words &section = writer[Section::Names];
  const Words old = std::exchange(section, {});
  cfg::forEachInstruction(ArrayRef(old), [&](ArrayRef<uint32_t> words) {
    if (binary::opcodeOf(words[0]) != Op::OpName || !names.contains(words[1]))
      section.append(words.begin(), words.end());
  });
  for (auto [id, name] : names)
    writer.name(id, name);
}

void NameWriter::writeMemberNames(Attribute dictionary) {
  auto refuse = [&] {
    writer.error() << "'" << raw::kMemberNames
                   << "' must give lists of names, such as {Light = [\"x\"]}";
  };
  if (!isa<DictionaryAttr>(dictionary))
    return refuse();
  std::map<Id, ArrayAttr> lists;
  for (NamedAttribute each : cast<DictionaryAttr>(dictionary)) {
    auto list = dyn_cast<ArrayAttr>(each.getValue());
    if (!list || !llvm::all_of(list, llvm::IsaPred<StringAttr, UnitAttr>))
      return refuse();
    ArrayRef<uint32_t> words = writer.declaration(findStruct(each.getName()));
    if (words.empty() || binary::opcodeOf(words[0]) != Op::OpTypeStruct)
      continue;
    // A struct of the greatest length may be continued.
    if (list.size() > words.size() - 2 &&
        words.size() < binary::kMaxInstructionWords)
      writer.error() << "'" << raw::kMemberNames << "' has " << list.size()
                     << " names for the " << words.size() - 2 << " members of "
                     << each.getName();
    lists[words[1]] = list;
  }
  for (auto [id, list] : lists)
    for (auto [member, name] : llvm::enumerate(list))
      if (auto text = dyn_cast<StringAttr>(name))
        writer.name(id, text, member);
}

void NameWriter::finish() {
  if (!writer.options.emitSymbolName || writer.failed())
    return;
  if (Attribute list = module->getDiscardableAttr(raw::kNames))
    writeListedNames(list);
  if (Attribute dictionary = module->getDiscardableAttr(raw::kMemberNames))
    writeMemberNames(dictionary);
}

} // namespace spvflow::serializer
