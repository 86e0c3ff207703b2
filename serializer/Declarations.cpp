//===- Declarations.cpp - Requirements and decorations --------------------===//

#include "serializer/Declarations.h"

#include "binary/LongComposites.h"
#include "binary/Operands.h"
#include "binary/TypeDepth.h"
#include "cfg/FlatValues.h"
#include "dialect/Names.h"
#include "serializer/Attributes.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using spvflow::dialect::RawOperand;

namespace spvflow::serializer {

Declarations::Declarations(spirv::ModuleOp module, ModuleWriter &writer)
    : writer(writer), context(module.getContext()),
      addressing(
          static_cast<spv::AddressingModel>(module.getAddressingModel())),
      impliedBlocks(module) {
  warnOfDroppedAttributes(module, /*isDecorated=*/false);
  writeRequirements(module);
  writer.emit(Section::MemoryModel, Op::OpMemoryModel,
              {static_cast<uint32_t>(addressing),
               static_cast<uint32_t>(module.getMemoryModel())});
  indexModule(module);
}

void Declarations::writeRequirements(spirv::ModuleOp module) {
  spirv::VerCapExtAttr required = module.getVceTripleAttr();
  if (!required) {
    writer.error() << "this module does not say what it requires; add "
                      "'requires #spirv.vce<...>' or run --spirv-update-vce";
    return;
  }
  versionWord =
      binary::versionWord(static_cast<unsigned>(required.getVersion()));
  auto rawList = [&](StringRef name) {
    Attribute list = module->getDiscardableAttr(name);
    if (list && !isa<ArrayAttr>(list))
      writer.error() << "'" << name << "' must be a list";
    return isa_and_present<ArrayAttr>(list) ? cast<ArrayAttr>(list).getValue()
                                            : ArrayRef<Attribute>();
  };

  auto addCapability = [&](uint32_t value) {
    writer.emit(Section::Capabilities, Op::OpCapability, value);
    capabilities.declare(value);
  };
  for (spirv::Capability capability : required.getCapabilities())
    addCapability(static_cast<uint32_t>(capability));
  for (Attribute spelling : rawList(dialect::raw::kCapabilities)) {
    if (auto value = dialect::readEnumerant("Capability", spelling))
      addCapability(*value);
    else
      writer.error() << spelling << " names no capability";
  }

  hasShader = capabilities.isShader();
  writer.hasLongComposites = hasCapability(binary::kLongComposites);

  hasDecorateString = versionWord >= binary::versionWord(4);
  auto addExtension = [&](StringRef name) {
    SmallVector<uint32_t> operands;
    writer.appendString(operands, name);
    writer.emit(Section::Extensions, Op::OpExtension, operands);
    hasDecorateString |= name == "SPV_GOOGLE_decorate_string" ||
                         name == "SPV_GOOGLE_hlsl_functionality1";
    hasMaximalReconvergence |= name == "SPV_KHR_maximal_reconvergence";
  };
  for (spirv::Extension extension : required.getExtensions())
    addExtension(spirv::stringifyExtension(extension));
  for (Attribute spelling : rawList(dialect::raw::kExtensions)) {
    if (auto name = dyn_cast<StringAttr>(spelling))
      addExtension(name);
    else
      writer.error() << spelling << " is not the name of an extension";
  }
}

bool Declarations::isTooDeep() {
  if (depth > binary::kMaxTypeDepth)
    writer.error()
        << "a type, constant or symbol here contains itself, or nests "
           "more than "
        << binary::kMaxTypeDepth << " deep"
        << dialect::BrokenRule{binary::kLimitRule};
  return writer.failed();
}

void Declarations::appendOperand(WordSink &words, const RawOperand &operand) {
  switch (operand.kind) {
  case RawOperand::Kind::Value:
    writer.error()
        << "'unit' stands for an SSA operand, and there is none here";
    return words.push_back(0);
  case RawOperand::Kind::Word:
    return words.push_back(operand.word);
  case RawOperand::Kind::String:
    return writer.appendString(words, operand.text);
  case RawOperand::Kind::Symbol:
    return words.push_back(symbol(StringAttr::get(context, operand.text)));
  case RawOperand::Kind::Type:
    return words.push_back(type(operand.type));
  case RawOperand::Kind::Constant:
    return words.push_back(constant(operand.value, operand.type));
  case RawOperand::Kind::Import:
    return words.push_back(writer.import(operand.text));
  case RawOperand::Kind::DebugString:
    return words.push_back(writer.debugString(operand.text));
  }
}

void Declarations::checkLayout(ArrayRef<uint32_t> instruction, size_t idCount) {
  if (writer.failed())
    return;
  SmallVector<binary::Operand, 8> operands;
  const char *problem = binary::decodeOperands(
      instruction, cfg::operandContext(instruction, *this), operands);
  size_t due = count_if(operands, [](const binary::Operand &operand) {
    return operand.operandClass == binary::OperandClass::Id;
  });
  if (!problem && due > idCount)
    problem = "expected an id, but found a literal";
  // Words after an enumerant that the grammar lacks may be ids too.
  if (!problem && due < idCount &&
      operands.back().operandClass != binary::OperandClass::Literal)
    problem = "expected a literal, but found an id";
  if (problem)
    writer.error() << "this does not make a well-formed "
                   << binary::opcodeName(binary::opcodeOf(instruction[0]))
                   << ": " << problem;
}

Words Declarations::encodeDecorations(
    ArrayRef<dialect::Decoration> decorations) {
  Words words;
  for (const dialect::Decoration &decoration : decorations) {
    size_t start = words.size();
    bool isMember = decoration.member != dialect::Decoration::kWhole;
    words.append({0, 0});
    if (isMember)
      words.push_back(decoration.member);
    words.push_back(static_cast<uint32_t>(decoration.kind));
    for (const RawOperand &operand : decoration.operands)
      appendOperand(words, operand);

    size_t ids = count_if(decoration.operands, std::mem_fn(&RawOperand::isId));
    // OpenCL's consumers know strings under plain OpDecorate only.
    bool isString = hasDecorateString && isShader() &&
                    !decoration.operands.empty() &&
                    all_of(decoration.operands, [](const RawOperand &operand) {
                      return operand.kind == RawOperand::Kind::String;
                    });
    writer.close(words, start,
                 isMember   ? isString ? Op::OpMemberDecorateString
                                       : Op::OpMemberDecorate
                 : isString ? Op::OpDecorateString
                 : ids      ? Op::OpDecorateId
                            : Op::OpDecorate);
    checkLayout(ArrayRef(words).drop_front(start), ids + 1);
  }
  return words;
}

void Declarations::emitDecorations(Id target, ArrayRef<uint32_t> encoded) {
  cfg::forEachInstruction(encoded, [&](ArrayRef<uint32_t> words) {
    SmallVector<uint32_t, 8> operands(words.drop_front());
    operands[0] = target;
    writer.emit(Section::Decorations, binary::opcodeOf(words[0]), operands);
  });
}

Words Declarations::encodeOpDecorations() {
  if (!writer.current->getRawDictionaryAttrs().empty())
    warnOfDroppedAttributes(writer.current, /*isDecorated=*/true);
  dialect::Decorations decorations;
  if (!writer.failed() &&
      failed(dialect::readDecorations(writer.current, decorations)))
    writer.fail();
  return encodeDecorations(decorations);
}

void Declarations::decorateFromOp(Id target) {
  Words encoded = encodeOpDecorations();
  emitDecorations(target, encoded);
  if (!encoded.empty())
    decorationsOf[target].append(encoded);
  if (writer.current->getNumResults())
    writer.nameByAttribute(
        target, writer.current->getDiscardableAttr(dialect::raw::kName));
}

Id Declarations::internDecorated(Op opcode, Id type,
                                 ArrayRef<uint32_t> operands,
                                 ArrayRef<Operation *> ops) {
  Words encoded;
  for (Operation *op : ops) {
    llvm::SaveAndRestore at(writer.current, op);
    encoded.append(encodeOpDecorations());
  }
  auto [id, isNew] = writer.intern(opcode, type, operands, encoded);
  if (isNew)
    emitDecorations(id, encoded);
  return id;
}

void Declarations::decorateParameter(
    Id target, ArrayRef<dialect::Decoration> decorations) {
  for (const dialect::Decoration &decoration : decorations) {
    // OpenCL binaries give this one to parameters through a group, which is the
    // only way that spirv-val accepts.
    bool needsGroup = decoration.kind == spv::Decoration::Constant;
    Id holder = needsGroup ? newId() : target;
    emitDecorations(holder, encodeDecorations(decoration));
    if (needsGroup) {
      writer.emit(Section::Decorations, Op::OpDecorationGroup, holder);
      writer.emit(Section::Decorations, Op::OpGroupDecorate, {holder, target});
    }
  }
}

bool Declarations::hasDecoration(Id id, spv::Decoration kind) const {
  bool isFound = false;
  if (auto found = decorationsOf.find(id); found != decorationsOf.end())
    cfg::forEachInstruction(
        ArrayRef(found->second), [&](ArrayRef<uint32_t> words) {
          isFound |= words[2] == static_cast<uint32_t>(kind);
        });
  return isFound;
}

Id Declarations::newIdLike(Id original) {
  Id id = newId();
  if (declaration(original).empty() && decorationsOf.contains(original)) {
    binary::Words encoded = decorationsOf.lookup(original);
    // The copy may be a phi, which most decorations do not apply to.
    cfg::forEachInstruction(ArrayRef(encoded), [&](ArrayRef<uint32_t> words) {
      if (!dialect::followsValue(static_cast<spv::Decoration>(words[2])))
        return;
      emitDecorations(id, words);
      decorationsOf[id].append(words.begin(), words.end());
    });
  }
  return id;
}

} // namespace spvflow::serializer
