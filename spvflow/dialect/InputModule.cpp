//===- InputModule.cpp - From MLIR input to a spirv.module ----------------===//
//
// Parses without verifying, finds the modules, and verifies only those: host
// code is none of our business, and bare ops verify only once they are wrapped.
//
//===----------------------------------------------------------------------===//

#include "spvflow/dialect/Input.h"
#include "spvflow/dialect/InputFaults.h"
#include "spvflow/dialect/InputText.h"
#include "spvflow/dialect/Print.h"
#include "spvflow/dialect/TargetEnv.h"

#include "mlir/Parser/Parser.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SourceMgr.h"

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;

namespace spvflow::dialect {

static Location locateFile(const Input &input, MLIRContext *context) {
  return FileLineColLoc::get(context, input.name, 0, 0);
}

static Location locateOffset(StringRef name, StringRef text, size_t offset,
                             MLIRContext *context) {
  StringRef before = text.take_front(offset);
  return FileLineColLoc::get(context, name, before.count('\n') + 1,
                             offset - before.rfind('\n'));
}

static void refuseNesting(Location location) {
  emitError(location) << "the input is nested more deeply than the "
                         "limit of "
                      << kMaxInputNesting << " levels";
}

/// The text to parse: all of it, or one dump of a log at its original lines.
static FailureOr<std::string> selectText(const Input &input, StringRef choice,
                                         MLIRContext *context) {
  std::vector<StringRef> dumps = splitDumps(input.contents);
  llvm::erase_if(dumps, [](StringRef dump) {
    return !dump.contains("spirv.func") && !dump.contains("spirv.module");
  });
  if (dumps.empty())
    return input.contents;
  // A pass on each of several modules dumps them one by one.
  auto named = llvm::find_if(llvm::reverse(dumps), [&](StringRef dump) {
    return dump.contains(("module @" + choice + " ").str());
  });
  StringRef dump = named == dumps.rend() ? dumps.back() : *named;
  size_t offset = dump.data() - input.contents.data();
  Location location = locateOffset(input.name, input.contents, offset, context);
  if (!dump.contains("spirv.module") && !dump.contains("spirv.target_env"))
    return emitError(location)
           << "the log's last dump of SPIR-V holds no whole module; write the "
              "log with --mlir-print-ir-module-scope";
  if (dumps.size() > 1)
    emitRemark(location) << "reading this dump, the last of the log's "
                         << dumps.size() << " with SPIR-V in them";
  size_t lines = StringRef(input.contents).take_front(offset).count('\n');
  return std::string(lines, '\n').append(dump);
}

/// The first op that is in too many regions. Bytecode shows this only once it
/// has been read.
static Operation *findDeepOp(Block &top) {
  SmallVector<std::pair<Block *, unsigned>> worklist{{&top, 0}};
  while (!worklist.empty()) {
    auto [block, depth] = worklist.pop_back_val();
    for (Operation &op : *block) {
      if (depth > kMaxInputNesting)
        return &op;
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          worklist.emplace_back(&nested, depth + 1);
    }
  }
  return nullptr;
}

/// Runs MLIR's parser, whose stack an endless affine expression can overflow. A
/// program that enables crash recovery gets an error instead.
static std::unique_ptr<Block> runParser(const Input &input, StringRef source,
                                        MLIRContext *context) {
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(source, input.name), SMLoc());
  auto top = std::make_unique<Block>();
  LogicalResult parsed = failure();
  if (!llvm::CrashRecoveryContext().RunSafely([&] {
        parsed =
            parseSourceFile(sources, top.get(),
                            ParserConfig(context, /*verifyAfterParse=*/false));
      })) {
    llvm::BuryPointer(std::move(top));
    emitError(locateFile(input, context))
        << "MLIR's parser broke down on this input, which may be nested too "
           "deeply";
  }
  return succeeded(parsed) ? std::move(top) : nullptr;
}

/// MLIR's reader trusts the sizes and indices in bytecode, and a wrong one can
/// corrupt the heap beyond recovery. So a child process tries it first.
static bool survivesReading(const Input &input, MLIRContext *context) {
  pid_t child = fork();
  if (child == 0) {
    llvm::CrashRecoveryContext::Disable();
    llvm::sys::Process::PreventCoreFiles();
    close(STDERR_FILENO);
    ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
    std::unique_ptr<Block> top = runParser(input, input.contents, context);
    if (!top || !findDeepOp(*top))
      top.reset();
    // This walks the free lists, and so finds damage to them.
    malloc_trim(0);
    _exit(0);
  }
  int status = 0;
  if (child > 0)
    llvm::sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  return status == 0;
}

static std::unique_ptr<Block> parseBytecode(const Input &input,
                                            MLIRContext *context) {
  if (!survivesReading(input, context)) {
    emitError(
        locateFile(input, context),
        "MLIR's reader broke down on this bytecode, which is truncated or "
        "damaged");
    return nullptr;
  }
  std::unique_ptr<Block> top;
  {
    ScopedDiagnosticHandler explain(context, [](Diagnostic &error) {
      error << "; the bytecode is truncated or damaged, or needs another MLIR "
               "or other dialects";
      return failure();
    });
    top = runParser(input, input.contents, context);
  }
  if (!top || !findDeepOp(*top))
    return top;
  // Destroying it would recurse as deeply.
  llvm::BuryPointer(std::move(top));
  refuseNesting(locateFile(input, context));
  return nullptr;
}

static std::unique_ptr<Block> parseText(const Input &input, StringRef choice,
                                        MLIRContext *context) {
  FailureOr<std::string> text = selectText(input, choice, context);
  if (failed(text))
    return nullptr;
  respellSwitches(*text);
  if (auto excess = findExcess(*text, kMaxInputNesting, kMaxInputBytes)) {
    Location location =
        locateOffset(input.name, *text, excess->offset, context);
    if (excess->kind == Excess::Depth)
      refuseNesting(location);
    else
      emitError(location) << "this alias stands for more than the limit of "
                          << (kMaxInputBytes >> 20) << " MiB of text";
    return nullptr;
  }

  // Host code may be in any dialect. If it does not parse, try without it.
  {
    ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
    if (std::unique_ptr<Block> top = runParser(input, *text, context))
      return top;
  }
  blankHostCode(*text);
  ScopedDiagnosticHandler explain(context, [&](Diagnostic &error) {
    explainMissingValue(error, *text);
    if (auto location = dyn_cast<FileLineColLoc>(error.getLocation()))
      if (const char *now = describeOldSyntax(input.line(location.getLine())))
        error << "; this is the syntax of an older MLIR than 22: " << now;
    return failure();
  });
  return runParser(input, *text, context);
}

static std::unique_ptr<Block> parse(const Input &input, StringRef choice,
                                    MLIRContext *context) {
  if (input.kind == InputKind::MlirText)
    return parseText(input, choice, context);
  if (input.kind == InputKind::MlirBytecode)
    return parseBytecode(input, context);
  emitError(locateFile(input, context))
      << "expected MLIR, but this is SPIR-V "
      << (input.kind == InputKind::Binary ? "already" : "assembly");
  return nullptr;
}

/// Finds the spirv.modules, and wraps each run of bare SPIR-V ops in a new one.
static void collectModules(Block &block,
                           SmallVectorImpl<spirv::ModuleOp> &modules) {
  SmallVector<Operation *> bare;
  for (Operation &op : block) {
    if (auto module = dyn_cast<spirv::ModuleOp>(op)) {
      modules.push_back(module);
    } else if (op.getName().getDialectNamespace() == "spirv") {
      bare.push_back(&op);
    } else {
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          collectModules(nested, modules);
    }
  }
  if (llvm::any_of(bare, llvm::IsaPred<spirv::FuncOp>))
    modules.push_back(wrapBareOps(bare));
}

/// The module's own name, or that of the nearest named op around it.
static StringRef nameOf(spirv::ModuleOp module) {
  for (Operation *op = module; op; op = op->getParentOp())
    if (auto name = op->getAttrOfType<StringAttr>("sym_name"))
      return name;
  return {};
}

static spirv::ModuleOp chooseModule(ArrayRef<spirv::ModuleOp> modules,
                                    StringRef choice, Location file) {
  choice.consume_front("@");
  SmallVector<spirv::ModuleOp> matches;
  for (auto [index, module] : llvm::enumerate(modules))
    if (choice.empty() || choice == nameOf(module) ||
        choice == std::to_string(index + 1))
      matches.push_back(module);
  if (matches.size() == 1)
    return matches.front();

  InFlightDiagnostic error = emitError(file);
  if (choice.empty())
    error << "the input holds " << modules.size() << " SPIR-V modules";
  else
    error << (matches.empty() ? "no" : "more than one")
          << " SPIR-V module is called '" << choice << "'";
  error << "; choose one with --module=NAME or --module=NUMBER";
  for (auto [index, module] : llvm::enumerate(modules)) {
    StringRef name = nameOf(module);
    error.attachNote(module->getLoc())
        << "module " << index + 1
        << (name.empty() ? " has no name" : " is @" + name.str());
  }
  return nullptr;
}

void replacePoison(Operation *root) {
  if (!root->getContext()->getLoadedDialect("ub"))
    return;
  root->walk([](Operation *op) {
    if (op->getName().getStringRef() != "ub.poison" || op->getNumResults() != 1)
      return;
    OpBuilder builder(op);
    op->replaceAllUsesWith(spirv::UndefOp::create(builder, op->getLoc(),
                                                  op->getResult(0).getType()));
    op->erase();
  });
}

/// Loads the chosen module, or all where there is no choice.
static std::vector<OwningOpRef<spirv::ModuleOp>>
load(const Input &input, MLIRContext *context, std::optional<StringRef> choice,
     bool *isUnreadable) {
  std::unique_ptr<Block> top = parse(input, choice.value_or(""), context);
  if (isUnreadable)
    *isUnreadable = !top;
  if (!top)
    return {};
  Location file = locateFile(input, context);
  SmallVector<spirv::ModuleOp> modules;
  collectModules(*top, modules);
  if (modules.empty()) {
    emitError(file) << "the input holds no spirv.module or spirv.func; lower "
                       "it first, as with `mlir-opt --convert-gpu-to-spirv`";
    return {};
  }
  if (choice)
    modules = {chooseModule(modules, *choice, file)};
  for (spirv::ModuleOp module : modules) {
    if (!module)
      return {};
    replacePoison(module);
    if (failed(verifyAndExplain(module)) || failed(completeModule(module)))
      return {};
  }
  std::vector<OwningOpRef<spirv::ModuleOp>> detached;
  for (spirv::ModuleOp module : modules) {
    module->remove();
    detached.emplace_back(module);
  }
  return detached;
}

OwningOpRef<spirv::ModuleOp> loadModule(const Input &input,
                                        MLIRContext *context, StringRef choice,
                                        bool *isUnreadable) {
  auto modules = load(input, context, choice, isUnreadable);
  return modules.empty() ? nullptr : std::move(modules.front());
}

std::vector<OwningOpRef<spirv::ModuleOp>>
loadModules(const Input &input, MLIRContext *context, bool *isUnreadable) {
  return load(input, context, std::nullopt, isUnreadable);
}

} // namespace spvflow::dialect
