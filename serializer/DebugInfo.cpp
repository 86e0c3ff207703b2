//===- DebugInfo.cpp - Writes debug instructions --------------------------===//

#include "serializer/DebugInfo.h"

#include "cfg/FlatValues.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using spvflow::binary::DebugOp;
using spvflow::dialect::DebugEntry;
using spvflow::dialect::RawOperand;

namespace spvflow::serializer {

std::unique_ptr<DebugWriter> DebugWriter::create(spirv::ModuleOp module,
                                                 Declarations &declarations) {
  if (!declarations.writer.options.emitDebugInfo ||
      !module->getDiscardableAttr(dialect::raw::kDebugInfo))
    return nullptr;
  if (!dialect::hasDebugInfo(module)) {
    emitWarning(module.getLoc())
        << "this module has lost the locations that held its debug "
           "information; give --mlir-print-debuginfo to each tool that prints "
           "it";
    return nullptr;
  }
  FailureOr<std::vector<DebugEntry>> entries = dialect::readDebugInfo(module);
  if (succeeded(entries))
    return std::make_unique<DebugWriter>(module, declarations,
                                         std::move(*entries));
  declarations.writer.fail();
  return nullptr;
}

Id DebugWriter::idOf(const DebugEntry &entry) {
  Id &id = ids[&entry - list.entries().data()];
  return id ? id : id = writer.newId();
}

/// Compilers copy a source file byte for byte, as far as one instruction takes
/// it. The text is written back as it came.
Id DebugWriter::string(StringRef text) {
  if (text.contains('\0') ||
      (text.size() <= binary::kMaxStringCharacters && llvm::json::isUTF8(text)))
    return writer.debugString(text);
  Id &id = oddStrings[text];
  if (!id) {
    SmallVector<uint32_t> operands{id = writer.newId()};
    binary::appendString(operands, text);
    writer.emit(Section::Strings, Op::OpString, operands);
  }
  return id;
}

/// spirv-update-vce cannot know that a NonSemantic set needs an extension.
Id DebugWriter::import(StringAttr set) {
  constexpr StringLiteral kExtension = "SPV_KHR_non_semantic_info";
  if (binary::isNonSemantic(set) && !std::exchange(hasCheckedExtension, true)) {
    bool isDeclared = declarations.version() >= binary::versionWord(6);
    cfg::forEachInstruction(
        ArrayRef(writer[Section::Extensions]), [&](ArrayRef<uint32_t> words) {
          isDeclared |= binary::readString(words.drop_front()) == kExtension;
        });
    SmallVector<uint32_t> operands;
    binary::appendString(operands, kExtension);
    if (!isDeclared)
      writer.emit(Section::Extensions, Op::OpExtension, operands);
  }
  return writer.import(set);
}

Id DebugWriter::none(StringAttr set) {
  if (Id id = nones.lookup(set))
    return id;
  writeExtended({0,
                 Op::OpExtInst,
                 UnknownLoc::get(module.getContext()),
                 {},
                 set,
                 DebugOp::InfoNone},
                writer.newId(), {}, writer[Section::Globals]);
  return nones.lookup(set);
}

/// Whether a constant of this type needs a capability that the module lacks. A
/// `requires` clause that was derived from the ops omits what only debug
/// information needs.
static bool lacksCapability(const Declarations &declarations, Type type) {
  using enum spv::Capability;
  type = getElementTypeOrSelf(type);
  if (!type.isIntOrFloat() || declarations.declaredTypes().contains(type))
    return false;
  bool isInteger = isa<IntegerType>(type);
  switch (type.getIntOrFloatBitWidth()) {
  case 8:
    return isInteger && !declarations.hasCapability(Int8);
  case 16:
    return !type.isBF16() &&
           !declarations.hasCapability(isInteger ? Int16 : Float16);
  case 64:
    return !declarations.hasCapability(isInteger ? Int64 : Float64);
  default:
    return false;
  }
}

/// Zero if what the operand stands for is gone.
Id DebugWriter::encodeId(Attribute operand, ArrayRef<Id> &values) {
  if (dialect::DebugPosition position = dialect::readReference(operand)) {
    const DebugEntry *entry = list.find(position);
    if (!entry)
      return values.empty() ? 0 : values.consume_front();
    return entry->set && !entry->standsInFunction() ? idOf(*entry) : 0;
  }
  if (auto symbol = dyn_cast<FlatSymbolRefAttr>(operand))
    return declarations.findSymbol(symbol.getAttr());
  RawOperand given = *dialect::readRawOperand(operand);
  if (given.kind == RawOperand::Kind::DebugString)
    return string(given.text);
  if (given.kind == RawOperand::Kind::Constant &&
      lacksCapability(declarations, given.type)) {
    // Sizes, offsets and counts may as well be 32 bits wide.
    auto number = dyn_cast<IntegerAttr>(given.value);
    return number && number.getValue().isIntN(31)
               ? declarations.integer(number.getValue().getZExtValue())
               : 0;
  }
  SmallVector<uint32_t, 1> word;
  declarations.appendOperand(word, given);
  return word[0];
}

void DebugWriter::writeSource(const DebugEntry &entry) {
  if (entry.opcode == Op::OpModuleProcessed &&
      declarations.version() < binary::versionWord(1)) {
    emitWarning(module.getLoc())
        << "an OpModuleProcessed is left out, because it needs SPIR-V 1.1 and "
           "the module requires only 1.0";
    return;
  }
  Words words{0};
  size_t idCount = 0;
  for (Attribute spelling : entry.operands) {
    RawOperand operand = *dialect::readRawOperand(spelling);
    idCount += operand.isId();
    if (operand.kind == RawOperand::Kind::DebugString)
      words.push_back(string(operand.text));
    else if (operand.kind == RawOperand::Kind::String &&
             !operand.text.contains('\0'))
      binary::appendString(words, operand.text);
    else
      declarations.appendOperand(words, operand);
  }
  writer.close(words, 0, entry.opcode);
  declarations.checkLayout(words, idCount);
  writer.emit(entry.opcode == Op::OpModuleProcessed ? Section::Names
                                                    : Section::Strings,
              entry.opcode, ArrayRef(words).drop_front());
}

/// An entry of a function is left out if anything that it describes is gone.
/// Any other says DebugInfoNone instead, as for what a compiler optimized out.
void DebugWriter::writeExtended(const DebugEntry &entry, Id id,
                                ArrayRef<Id> values, WordSink &sink) {
  Words words{0, declarations.type(NoneType::get(module.getContext())), id,
              import(entry.set), llvm::to_underlying(entry.op)};
  for (Attribute operand : entry.operands) {
    if (std::optional<RawOperand> given = dialect::readRawOperand(operand);
        given && !given->isId())
      words.push_back(given->word);
    else if (Id used = encodeId(operand, values))
      words.push_back(used);
    else if (entry.standsInFunction())
      return;
    else
      words.push_back(none(entry.set));
  }
  writer.close(words, 0, entry.opcode);
  writer.mark(sink, entry.line, /*mayBeLine=*/true);
  sink.append(words);
  if (entry.is(DebugOp::InfoNone))
    nones.try_emplace(entry.set, id);
}

void DebugWriter::weave() {
  const Words code = std::exchange(writer[Section::Functions], {});
  Words &woven = writer[Section::Functions];
  size_t copied = 0;
  for (const DebugInsertion &each : insertions) {
    woven.append(code.begin() + copied, code.begin() + each.offset);
    copied = each.offset;
    if (each.entry.opcode == Op::OpLine)
      writer.mark(woven, each.entry.line, /*mayBeLine=*/true);
    else
      writeExtended(each.entry, writer.newId(), each.values, woven);
  }
  woven.append(code.begin() + copied, code.end());
}

void DebugWriter::finish() {
  for (const DebugEntry &entry : list.entries()) {
    if (entry.standsInFunction() || writer.failed())
      continue;
    if (entry.set)
      writeExtended(entry, idOf(entry), {}, writer[Section::Globals]);
    else
      writeSource(entry);
  }
  if (!writer.failed())
    weave();
}

} // namespace spvflow::serializer
