//===- ModuleWriter.cpp - The sections of a binary ------------------------===//

#include "serializer/ModuleWriter.h"

#include "binary/Grammar.h"
#include "binary/LongComposites.h"
#include "cfg/FlatValues.h"
#include "dialect/DebugInfo.h"
#include "dialect/Names.h"

#include "llvm/Support/JSON.h"

using namespace mlir;

namespace spvflow::serializer {

InFlightDiagnostic ModuleWriter::error() {
  if (std::exchange(hasFailed, true))
    return {};
  return emitError(current->getLoc());
}

void ModuleWriter::refuseCount(uint64_t count, uint64_t limit, StringRef what) {
  error() << "this needs " << count << " " << what << ", but SPIR-V allows "
          << limit << dialect::BrokenRule{binary::kLimitRule};
}

void ModuleWriter::refuseLong(WordSink &words, size_t start, Op opcode) {
  checkLimit(words.size() - start, binary::kMaxInstructionWords,
             "words in one " + binary::opcodeName(opcode));
  words.truncate(start + binary::kMaxInstructionWords);
  words[start] = binary::firstWord(opcode, binary::kMaxInstructionWords);
}

static size_t countCharacters(StringRef utf8) {
  return llvm::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

void ModuleWriter::checkEncoding(StringRef text) {
  if (!llvm::json::isUTF8(text))
    error() << StringAttr::get(current->getContext(), text)
            << " is not UTF-8, as each name and string in SPIR-V must be";
}

void ModuleWriter::appendString(WordSink &words, StringRef text) {
  checkEncoding(text);
  if (text.contains('\0'))
    error() << "a SPIR-V string cannot hold a NUL character";
  if (text.size() > binary::kMaxStringCharacters)
    checkLimit(countCharacters(text), binary::kMaxStringCharacters,
               "characters in one string");
  binary::appendString(words, text);
}

void ModuleWriter::emit(Section section, Op opcode,
                        ArrayRef<uint32_t> operands) {
  Words &words = (*this)[section];
  mark(words, current->getLoc(), /*mayBeLine=*/false);
  size_t start = words.size();
  binary::appendInstruction(words, opcode, operands);
  close(words, start, opcode);
}

bool ModuleWriter::needsContinuation(Op opcode, size_t wordCount) const {
  return wordCount > binary::kMaxInstructionWords && hasLongComposites &&
         binary::continuationOpcode(opcode) != Op::OpNop;
}

void ModuleWriter::closeDeclaration(WordSink &words, Op opcode) {
  if (needsContinuation(opcode, words.size()))
    words[0] = binary::firstWord(opcode, binary::kMaxInstructionWords);
  else
    close(words, 0, opcode);
}

void ModuleWriter::declare(Op opcode, Id type, Id id,
                           ArrayRef<uint32_t> operands) {
  Section section =
      opcode == Op::OpExtInstImport ? Section::Imports : Section::Globals;
  Words &words = (*this)[section];
  bool isLine = opcode == Op::OpVariable;
  mark(words, current->getLoc(), isLine);
  size_t start = words.size(), head = type ? 3 : 2;
  size_t count = needsContinuation(opcode, head + operands.size())
                     ? binary::kMaxInstructionWords - head
                     : operands.size();
  words.resize_for_overwrite(start + head + count);
  uint32_t *first = &words[start];
  // Without a type, the id takes its place.
  first[1] = type;
  first[head - 1] = id;
  std::copy_n(operands.begin(), count, first + head);
  close(words, start, opcode);
  for (ArrayRef<uint32_t> rest = operands.drop_front(count); !rest.empty();) {
    ArrayRef<uint32_t> part = rest.take_front(binary::kMaxInstructionWords - 1);
    binary::appendInstruction(words, binary::continuationOpcode(opcode), part);
    rest = rest.drop_front(part.size());
  }
  if (declarations.size() <= id)
    declarations.resize(2 * id + 32);
  declarations[id] = {section, start};
}

std::pair<Id, bool> ModuleWriter::intern(Op opcode, Id type,
                                         ArrayRef<uint32_t> operands,
                                         ArrayRef<uint32_t> variant) {
  const uint32_t head[] = {binary::firstWord(opcode, operands.size()), type};
  Id &known = interned.findOrAdd(head, operands, variant);
  if (known)
    return {known, false};
  Id id = known = newId();
  declare(opcode, type, id, operands);
  return {id, true};
}

ArrayRef<uint32_t> ModuleWriter::declaration(Id id) const {
  if (id >= declarations.size() ||
      declarations[id].first == Section::Capabilities)
    return {};
  auto [section, start] = declarations[id];
  const Words &words = sections[static_cast<size_t>(section)];
  return ArrayRef(words).slice(start, binary::wordCountOf(words[start]));
}

Id ModuleWriter::import(StringRef name) {
  auto [entry, isNew] = imports.try_emplace(name);
  if (isNew) {
    SmallVector<uint32_t> operands;
    appendString(operands, name);
    declare(Op::OpExtInstImport, 0, entry->second = newId(), operands);
  }
  return entry->second;
}

Id ModuleWriter::debugString(StringRef text) {
  auto [entry, isNew] = debugStrings.try_emplace(text);
  if (isNew) {
    SmallVector<uint32_t> operands{entry->second = newId()};
    appendString(operands, text);
    emit(Section::Strings, Op::OpString, operands);
  }
  return entry->second;
}

void ModuleWriter::name(Id id, StringRef text, std::optional<uint32_t> member) {
  // A name is only debug information, so one that does not fit is left out.
  if (!options.emitSymbolName || text.size() > binary::kMaxStringCharacters ||
      text.contains('\0'))
    return;
  checkEncoding(text);
  SmallVector<uint32_t, 16> operands{id};
  if (member)
    operands.push_back(*member);
  binary::appendString(operands, text);
  emit(Section::Names, member ? Op::OpMemberName : Op::OpName, operands);
}

void ModuleWriter::nameByAttribute(Id id, Attribute value) {
  if (auto text = dyn_cast_or_null<StringAttr>(value))
    name(id, text);
  else if (value)
    error() << "'" << dialect::raw::kName << "' must be a string";
}

void ModuleWriter::appendMark(WordSink &words, Location location,
                              bool mayBeLine) {
  binary::appendInstruction(
      words, Op::OpLine, {0, static_cast<uint32_t>(marks.size()), mayBeLine});
  marks.push_back({location, mayBeLine && options.emitDebugInfo
                                 ? dialect::opLineIn(location)
                                 : FileLineColLoc()});
}

/// A path need not be UTF-8, and the module is not to blame for that.
Id ModuleWriter::fileString(StringRef path) {
  return llvm::json::isUTF8(path) ? debugString(path)
                                  : debugString(llvm::json::fixUTF8(path));
}

void ModuleWriter::declareFiles() {
  // Declaring a string adds a mark.
  for (size_t i = 0; i < marks.size(); ++i)
    if (FileLineColLoc line = marks[i].line)
      fileString(line.getFilename());
}

void ModuleWriter::copyResolvingMarks(SmallVectorImpl<uint32_t> &binary) {
  SourceMap map{{}, std::move(addedLabels)};
  Mark mark{current->getLoc(), {}};
  FileLineColLoc inEffect;
  bool lineIsDue = false;
  auto copy = [&](ArrayRef<uint32_t> words) {
    binary.append(words.begin(), words.end());
    map.instructions.push_back(mark.location);
  };
  for (ArrayRef<uint32_t> section : sections) {
    cfg::forEachInstruction(section, [&](ArrayRef<uint32_t> words) {
      Op opcode = binary::opcodeOf(words[0]);
      if (opcode == Op::OpLine) {
        mark = marks[words[2]];
        lineIsDue = words[3];
        return;
      }
      if (std::exchange(lineIsDue, false) && mark.line != inEffect) {
        inEffect = mark.line;
        if (inEffect)
          copy({binary::firstWord(Op::OpLine, 4),
                fileString(inEffect.getFilename()), inEffect.getLine(),
                inEffect.getColumn()});
        else
          copy(binary::firstWord(Op::OpNoLine, 1));
      }
      copy(words);
      if (binary::isTerminator(opcode))
        inEffect = {};
    });
  }
  if (options.sourceMap)
    *options.sourceMap = std::move(map);
}

LogicalResult ModuleWriter::finish(uint32_t version,
                                   SmallVectorImpl<uint32_t> &binary) {
  declareFiles();
  checkLimit(nextId, binary::kMaxIdBound, "ids");
  if (hasFailed)
    return failure();
  // Generator 0 is for tools that Khronos has not registered.
  binary.assign({spv::MagicNumber, version, 0, nextId, 0});
  if (tracksLocations) {
    copyResolvingMarks(binary);
    return success();
  }
  size_t size = binary.size();
  for (const Words &section : sections)
    size += section.size();
  binary.reserve(size);
  for (const Words &section : sections)
    binary.append(section.begin(), section.end());
  return success();
}

} // namespace spvflow::serializer
