//===- ModuleWriter.h - The sections of a binary in the making --*- C++ -*-===//
//
// Errors are sticky: the first is reported at the current op, and work goes on
// with placeholder ids until a caller next asks `failed`. No words come out of
// a writer that has failed.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_SERIALIZER_MODULEWRITER_H
#define SPVFLOW_SERIALIZER_MODULEWRITER_H

#include "binary/InternTable.h"
#include "binary/Words.h"
#include "dialect/Diagnostics.h"
#include "spvflow/serializer/Serialize.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/StringMap.h"

#include <array>

namespace spvflow::serializer {

using binary::Id;
/// Room enough for most sections of a small module.
using Words = llvm::SmallVector<uint32_t, 48>;
using WordSink = llvm::SmallVectorImpl<uint32_t>;
using spv::Op;

/// In the order of the binary.
enum class Section : uint8_t {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Strings,
  Names,
  Decorations,
  Globals,
  FunctionDeclarations,
  Functions,
  Graphs,
  Trailer,
};

class ModuleWriter {
public:
  ModuleWriter(mlir::Operation *module, const SerializationOptions &options)
      : options(options), current(module),
        tracksLocations(options.emitDebugInfo || options.sourceMap) {
    (*this)[Section::Globals].reserve(250);
  }

  const SerializationOptions &options;
  /// The op that is being written: errors and new instructions are its.
  mlir::Operation *current;

  mlir::InFlightDiagnostic error();
  /// For an error that has been reported elsewhere.
  void fail() { hasFailed = true; }
  bool failed() const { return hasFailed; }
  /// Refuses a count above one of SPIR-V's universal limits.
  bool checkLimit(uint64_t count, uint64_t limit, llvm::StringRef what) {
    if (count > limit)
      refuseCount(count, limit, what);
    return count <= limit;
  }

  Id newId() { return nextId++; }
  Words &operator[](Section section) {
    return sections[static_cast<size_t>(section)];
  }

  /// Completes the instruction that runs from `start` to the end of `words`.
  void close(WordSink &words, size_t start, Op opcode) {
    if (!binary::closeInstruction(words, start, opcode))
      refuseLong(words, start, opcode);
  }
  void appendString(WordSink &words, llvm::StringRef text);
  void emit(Section section, Op opcode, llvm::ArrayRef<uint32_t> operands);

  /// Set if the module has LongCompositesINTEL.
  bool hasLongComposites = false;
  /// `close` for an instruction that `declare` is to get, and may yet split.
  void closeDeclaration(WordSink &words, Op opcode);

  /// Adds a type (if `type` is 0), constant or variable to the globals.
  void declare(Op opcode, Id type, Id id, llvm::ArrayRef<uint32_t> operands);
  /// Declares the instruction unless it has been, with the same `variant`.
  /// Returns its id, and whether it is new.
  std::pair<Id, bool> intern(Op opcode, Id type,
                             llvm::ArrayRef<uint32_t> operands,
                             llvm::ArrayRef<uint32_t> variant = {});
  /// The global or import that defines `id`, or no words.
  llvm::ArrayRef<uint32_t> declaration(Id id) const;

  Id import(llvm::StringRef name);
  Id debugString(llvm::StringRef text);
  /// An OpName, or an OpMemberName if there is a `member`.
  void name(Id id, llvm::StringRef text, std::optional<uint32_t> member = {});
  /// Takes the value of a spvflow.name attribute, or null.
  void nameByAttribute(Id id, mlir::Attribute value);

  /// Notes in `words` that what follows comes from `location`. The note has the
  /// form of an OpLine, and `finish` removes it or makes it a real one.
  void mark(WordSink &words, mlir::Location location, bool mayBeLine) {
    if (tracksLocations)
      appendMark(words, location, mayBeLine);
  }
  static constexpr size_t kMarkWords = 4;
  mlir::Location locationOfMark(llvm::ArrayRef<uint32_t> words) const {
    return marks[words[2]].location;
  }
  const bool tracksLocations;
  void noteAddedLabel(Id label) {
    if (options.sourceMap)
      addedLabels.push_back(label);
  }

  mlir::LogicalResult finish(uint32_t version,
                             llvm::SmallVectorImpl<uint32_t> &binary);

private:
  bool needsContinuation(Op opcode, size_t wordCount) const;
  void refuseCount(uint64_t count, uint64_t limit, llvm::StringRef what);
  void refuseLong(WordSink &words, size_t start, Op opcode);
  void appendMark(WordSink &words, mlir::Location location, bool mayBeLine);
  void checkEncoding(llvm::StringRef text);
  Id fileString(llvm::StringRef path);
  void declareFiles();
  void copyResolvingMarks(llvm::SmallVectorImpl<uint32_t> &binary);

  bool hasFailed = false;
  Id nextId = 1;
  std::array<Words, static_cast<size_t>(Section::Trailer) + 1> sections;
  /// By id, where its instruction is; sections that hold none give no words.
  llvm::SmallVector<std::pair<Section, uint32_t>, 128> declarations;
  binary::InternTable interned;
  llvm::StringMap<Id> imports, debugStrings;

  struct Mark {
    mlir::Location location;
    /// Null unless the mark is to become an OpLine.
    mlir::FileLineColLoc line;
  };
  std::vector<Mark> marks;
  std::vector<uint32_t> addedLabels;
};

} // namespace spvflow::serializer

#endif // SPVFLOW_SERIALIZER_MODULEWRITER_H
