//===- Checker.cpp - Checks one file of any kind --------------------------===//
//
// Each kind of input becomes a binary, with a way back from its instructions to
// the text. Our rules run on that binary, then spirv-val.
//
//===----------------------------------------------------------------------===//

#include "tools/spv-check/Checker.h"

#include "dialect/Diagnostics.h"
#include "input/Input.h"
#include "input/Sources.h"
#include "spvflow/serializer/Serialize.h"
#include "support/FindingText.h"
#include "validate/prover/Prove.h"

using namespace llvm;
using namespace spvflow::validate;

namespace spvflow::tools {
namespace {
class FileChecker {
public:
  FileChecker(StringRef path, const CheckOptions &options) : options(options) {
    report.file = path == "-" ? "<stdin>" : path.str();
  }

  CheckReport run(StringRef path);
  CheckReport run(const input::Input &input);

private:
  void add(Finding finding);
  void refuse(StringRef file, Error error);
  std::optional<input::Input> read(StringRef path);
  input::Contents loadMlir(const input::Input &input);

  void checkMlir(mlir::spirv::ModuleOp source, const ValueNames &names);
  void proveAgainstSource(const Inspection &inspection);
  void checkBinary(const input::Input &input);
  void checkContents(const input::Input &input);
  void check(Inspection &inspection, ArrayRef<binary::Id> added = {});

  const CheckOptions &options;
  CheckReport report;
  input::Sources sources;
  /// Made only for MLIR, since that takes longer than checking a binary.
  std::unique_ptr<mlir::MLIRContext> context;
};

void FileChecker::add(Finding finding) {
  if (options.warningsAreErrors && finding.severity == Severity::Warning)
    finding.severity = Severity::Error;
  if (finding.severity == Severity::Error)
    report.status = worseOf(report.status, kFinding);
  sources.quote(finding);
  report.findings.push_back(std::move(finding));
}

void FileChecker::refuse(StringRef file, Error error) {
  add(findingOf(std::move(error), file));
  report.status = kBadCall;
}

std::optional<input::Input> FileChecker::read(StringRef path) {
  Expected<input::Input> input = input::readInput(path);
  if (!input) {
    refuse(path == "-" ? "<stdin>" : path, input.takeError());
    return std::nullopt;
  }
  return std::move(*input);
}

input::Contents FileChecker::loadMlir(const input::Input &input) {
  context = input::createContext();
  context->getDiagEngine().registerHandler(
      [this, file = input.name](mlir::Diagnostic &diagnostic) {
        add(dialect::findingOf(diagnostic, file));
      });
  input::Contents contents =
      options.source.empty()
          ? input::loadAll(input, context.get(), options.module)
          : input::loadOne(input, context.get(), options.module);
  // Text that does not parse because it breaks one of our rules is a finding.
  if (contents.isUnreadable &&
      none_of(report.findings, std::mem_fn(&Finding::namesRule)))
    report.status = kBadCall;
  return contents;
}

void FileChecker::check(Inspection &inspection, ArrayRef<binary::Id> added) {
  for (Finding &finding : inspection.runRules())
    add(std::move(finding));
  if (!options.cfgOnly)
    if (std::optional<Finding> finding =
            inspection.runSpirvVal(options.spirvVal))
      add(std::move(*finding));
  if (options.dot)
    inspection.writeDot(*options.dot, added);
}

void FileChecker::checkMlir(mlir::spirv::ModuleOp source,
                            const ValueNames &names) {
  SourceMap map;
  binary::Words words;
  if (failed(serialize(source, words, {.sourceMap = &map})))
    return;
  Expected<binary::Module> module = binary::Module::parse(words);
  if (!module)
    return refuse(report.file, module.takeError());
  Inspection inspection(*module, report.file);
  inspection.setLocations(map.instructions, names);
  check(inspection, map.addedLabels);
}

void FileChecker::checkBinary(const input::Input &input) {
  Expected<binary::Module> module = readBinary(input);
  if (!module)
    return refuse(report.file, module.takeError());
  Inspection inspection(*module, input.name);
  if (input.kind == input::InputKind::Assembly)
    inspection.setAssembly(input.contents);
  check(inspection);
  if (!options.source.empty())
    proveAgainstSource(inspection);
}

void FileChecker::proveAgainstSource(const Inspection &inspection) {
  std::optional<input::Input> input = read(options.source);
  if (!input)
    return;
  sources.add(*input);
  auto [modules, binaries, isUnreadable] = loadMlir(*input);
  if (!binaries.empty())
    return refuse(
        input->name,
        createStringError(
            "--source takes a spirv.module, but this is a gpu.binary"));
  if (modules.empty()) {
    report.status = kBadCall;
    return;
  }
  Proof proof =
      prove(*modules[0], inspection, {.names = {input->name, input->contents}});
  report.proof = proof.verdictName();
  if (proof.verdict == Proof::Unknown)
    report.status = worseOf(report.status, kNoVerdict);
  if (proof.verdict == Proof::Refuted && proof.finding.rule != "invalid-binary")
    proof.finding.notes.push_back(
        {{report.file},
         "this proof compares instruction for instruction; for a binary that "
         "was optimized, use spv-equiv"});
  if (proof.verdict != Proof::Proved)
    add(std::move(proof.finding));
}

void FileChecker::checkContents(const input::Input &input) {
  input::Contents contents = loadMlir(input);
  if (!contents.modules.empty() && !options.source.empty())
    return refuse(report.file,
                  createStringError("--source compares MLIR with a binary or "
                                    "assembly, but this is MLIR too"));
  ValueNames names(input.name, input.contents);
  for (auto &module : contents.modules)
    checkMlir(*module, names);
  for (const input::Input &binary : contents.binaries)
    checkBinary(binary);
}

CheckReport FileChecker::run(StringRef path) {
  std::optional<input::Input> input = read(path);
  return input ? run(*input) : std::move(report);
}

CheckReport FileChecker::run(const input::Input &input) {
  sources.add(input);
  if (input.isMlir())
    checkContents(input);
  else
    checkBinary(input);
  return std::move(report);
}
} // namespace

CheckReport checkFile(StringRef path, const CheckOptions &options) {
  return FileChecker(path, options).run(path);
}

CheckReport checkInput(const input::Input &input, const CheckOptions &options) {
  return FileChecker(input.name, options).run(input);
}

} // namespace spvflow::tools
