//===- Parse.cpp - MLIR's parser, made safe for any input -----------------===//

#include "input/Parse.h"

#include "dialect/Workarounds.h"
#include "input/Dumps.h"
#include "input/Faults.h"
#include "input/HostCode.h"
#include "input/Limits.h"
#include "input/NameLocations.h"
#include "input/OlderBytecode.h"
#include "input/OtherReleases.h"
#include "support/ChildProcess.h"

#include "mlir/Bytecode/BytecodeImplementation.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

#include <malloc.h>
#include <unistd.h>

using namespace mlir;

namespace spvflow::input {

Location locateFile(const Input &input, MLIRContext *context) {
  return FileLineColLoc::get(context, input.name, 0, 0);
}

Location locateOffset(StringAttr file, StringRef text, size_t offset) {
  StringRef before = text.take_front(offset);
  return FileLineColLoc::get(file, before.count('\n') + 1,
                             offset - before.rfind('\n'));
}

/// Looks at each type in bytecode before MLIR reads it, and so before any
/// constant of that type is allocated.
static LogicalResult checkIntegerWidth(DialectBytecodeReader &reader,
                                       StringRef dialectName, Type &) {
  // The builtin dialect writes this code, then the width and two bits more.
  constexpr uint64_t kIntegerTypeCode = 0;
  uint64_t code = 0, bits = 0;
  if (dialectName != "builtin" || failed(reader.readVarInt(code)) ||
      code != kIntegerTypeCode || failed(reader.readVarInt(bits)) ||
      (bits >> 2) <= kMaxIntegerWidth)
    return success();
  return reader.emitError(Excess{Excess::Width}.describe());
}

/// Runs MLIR's parser, whose stack an endless affine expression can overflow. A
/// program that enables crash recovery gets an error instead.
static std::unique_ptr<Block> runParser(const Input &input, StringRef source,
                                        MLIRContext *context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(source, input.name), SMLoc());
  auto top = std::make_unique<Block>();
  ParserConfig config(context, /*verifyAfterParse=*/false);
  config.getBytecodeReaderConfig().attachTypeCallback(checkIntegerWidth);
  LogicalResult parsed = failure();
  if (!llvm::CrashRecoveryContext().RunSafely(
          [&] { parsed = parseSourceFile(sources, top.get(), config); })) {
    llvm::BuryPointer(std::move(top));
    emitError(locateFile(input, context))
        << "MLIR's parser crashed on this input, which may be nested too "
           "deeply";
  }
  return succeeded(parsed) ? std::move(top) : nullptr;
}

/// MLIR's reader trusts the sizes and indices in bytecode, and a wrong one can
/// corrupt the heap beyond recovery. So a child process tries it first.
static bool survivesReading(const Input &input, MLIRContext *context) {
  ChildProcess child;
  (void)child.fork([&](const Channel &) {
    llvm::CrashRecoveryContext::Disable();
    llvm::sys::Process::PreventCoreFiles();
    close(STDERR_FILENO);
    ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
    std::unique_ptr<Block> top = runParser(input, input.contents, context);
    if (!top || !findExcess(*top, input.contents.size()))
      top.reset();
    // This walks the free lists, and so finds damage to them.
    malloc_trim(0);
  });
  return child.wait().succeeded();
}

static std::unique_ptr<Block> parseBytecode(const Input &input,
                                            MLIRContext *context) {
  OlderBytecodeScope olderLayouts(input.contents, context);
  if (!survivesReading(input, context)) {
    emitError(locateFile(input, context),
              "MLIR's reader crashed on this bytecode, which is truncated or "
              "damaged");
    return nullptr;
  }
  std::unique_ptr<Block> top;
  {
    ScopedDiagnosticHandler explain(context, [](Diagnostic &error) {
      if (error.str() != Excess{Excess::Width}.describe())
        error
            << "; the bytecode is truncated or damaged, or needs another MLIR "
               "or other dialects";
      return failure();
    });
    top = runParser(input, input.contents, context);
  }
  std::optional<Excess> excess =
      top ? findExcess(*top, input.contents.size()) : std::nullopt;
  if (!excess)
    return top;
  // Destroying it would recurse as deeply.
  llvm::BuryPointer(std::move(top));
  emitError(locateFile(input, context), excess->describe());
  return nullptr;
}

static std::unique_ptr<Block> parseText(const Input &input, std::string text,
                                        MLIRContext *context) {
  constexpr unsigned kMaxErrors = 20;
  auto file = StringAttr::get(context, input.name);
  dialect::respellSwitches(text);
  locateNamedOps(text, input.name);
  if (std::optional<Excess> excess = findExcess(text, kMaxInputNesting)) {
    emitError(locateOffset(file, text, excess->offset), excess->describe());
    return nullptr;
  }
  if (failed(updateProperties(text, file)))
    return nullptr;
  unsigned warnings = 0;
  dialect::findOversizedCases(text, [&](StringRef literal, unsigned width) {
    if (++warnings <= kMaxErrors)
      emitWarning(locateOffset(file, text, literal.data() - text.data()))
          << "the case " << literal << " does not fit the selector's " << width
          << " bits, and MLIR keeps only its low bits";
  });

  // Host code may be in any dialect. If it does not parse, try without it.
  {
    ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
    if (std::unique_ptr<Block> top = runParser(input, text, context))
      return top;
  }
  text = removeHostCode(text);
  unsigned errors = 0;
  ScopedDiagnosticHandler explain(context, [&](Diagnostic &error) {
    if (++errors > kMaxErrors)
      return success();
    explainMissingValue(error, text);
    if (auto location = dyn_cast<FileLineColLoc>(error.getLocation())) {
      StringRef line = input.line(location.getLine());
      if (const char *now = dialect::describeOldSyntax(line))
        error << "; this is the syntax of an older MLIR than 22: " << now;
      suggestGenericForm(error, line);
    }
    return failure();
  });
  return runParser(input, text, context);
}

static std::unique_ptr<Block> parseLog(const Input &input,
                                       ArrayRef<StringRef> dumps,
                                       MLIRContext *context, bool allModules) {
  auto top = std::make_unique<Block>();
  StringRef log = input.contents;
  for (StringRef dump : chooseDumps(dumps, allModules)) {
    size_t offset = dump.data() - log.data();
    Location location =
        locateOffset(StringAttr::get(context, input.name), log, offset);
    if (!holdsWholeModule(dump)) {
      emitError(location,
                "the log's last dump of SPIR-V holds no whole module; write "
                "the log with --mlir-print-ir-module-scope");
      return nullptr;
    }
    emitRemark(
        location,
        "reading this dump, which is the last one of its module in the log");
    // Empty lines in front keep the dump at its own line numbers.
    std::unique_ptr<Block> part = parseText(
        input,
        std::string(log.take_front(offset).count('\n'), '\n').append(dump),
        context);
    if (!part)
      return nullptr;
    top->getOperations().splice(top->end(), part->getOperations());
  }
  return top;
}

std::unique_ptr<Block> parseInput(const Input &input, MLIRContext *context,
                                  bool allModules) {
  if (input.kind == InputKind::MlirBytecode)
    return parseBytecode(input, context);
  if (input.kind != InputKind::MlirText) {
    emitError(locateFile(input, context))
        << "expected MLIR, but this is SPIR-V "
        << (input.kind == InputKind::Binary ? "already" : "assembly");
    return nullptr;
  }
  std::vector<StringRef> dumps = findDumps(input.contents);
  return dumps.empty() ? parseText(input, input.contents, context)
                       : parseLog(input, dumps, context, allModules);
}

} // namespace spvflow::input
