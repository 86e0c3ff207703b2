//===- RoundTrip.cpp - A module there and back, checked -------------------===//

#include "validate/roundtrip/RoundTrip.h"

#include "dialect/Diagnostics.h"
#include "dialect/Names.h"
#include "dialect/Verify.h"
#include "dialect/Workarounds.h"
#include "input/Print.h"
#include "input/Sources.h"
#include "support/FindingText.h"
#include "validate/prover/Prove.h"
#include "validate/roundtrip/BinaryChecker.h"
#include "validate/roundtrip/Losses.h"
#include "validate/roundtrip/OptimizerAudit.h"
#include "validate/roundtrip/Reread.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

#include <deque>

using namespace mlir;
using spvflow::equivalence::Subject;

namespace spvflow::validate {
namespace {

using OwnedModule = OwningOpRef<spirv::ModuleOp>;
using OwnedBinary = std::unique_ptr<TripBinary>;

/// One broken function can break a rule in each of its blocks.
constexpr size_t kMaxFindings = 50;
/// The input's faults leave room for what the later stages find.
constexpr size_t kMaxInputFaults = 40;

class Pipeline {
public:
  Pipeline(MLIRContext *context, StringRef file,
           const RoundTripOptions &options)
      : context(context), file(file), options(options),
        recorder(context, [this](Diagnostic &diagnostic) {
          add(dialect::findingOf(diagnostic, this->file));
        }) {}

  void runMlir(const input::Input &input);
  void runBinary(const input::Input &input);
  void runSource(spirv::ModuleOp source) {
    firstOfModule = result.findings.size();
    runSource(source, makeChecker());
  }
  RoundTripResult finish();

private:
  void enter(Stage next);
  void record(StageFinding finding);
  void add(Finding finding) { record({std::move(finding), stage}); }
  std::string nameOf(StringRef form) const;
  void keep(StringRef form, StringRef bytes) const;

  LogicalResult canonicalize(spirv::ModuleOp source);
  void audit(SubjectOrError before, SubjectOrError after, StringRef optimizer);
  OwnedModule optimizeMlir(spirv::ModuleOp source);
  void optimizeBinary(const TripBinary &binary);
  OwnedBinary adopt(llvm::Expected<binary::Module> module, StringRef name);
  OwnedBinary serializeOurs(spirv::ModuleOp module, StringRef form,
                            bool withDebugInfo = false);
  ValueNames namesIn(spirv::ModuleOp module) const;
  OwnedBinary serializeTheirs(spirv::ModuleOp module);
  BinaryChecker makeChecker();
  void makeInputFaultsFatal();
  OwnedModule read(const TripBinary &binary, bool withDebugInfo = false) {
    return deserializeInspected(
        binary.inspection, context,
        [this](Finding finding) { add(std::move(finding)); },
        {.keepDebugInfo = withDebugInfo});
  }
  OwnedModule reread(const TripBinary &binary, StringRef form,
                     bool withDebugInfo = false);
  void reportLosses(const Trip &trip, BinaryChecker &checker);
  void requireFixedPoint(const TripBinary &second, bool mayChangeOnce);
  void proveLeg(spirv::ModuleOp module, const TripBinary *binary,
                bool isDeserialized);
  void runFromFirst(Trip &trip, BinaryChecker &checker);
  void runSource(spirv::ModuleOp source, BinaryChecker checker);

  MLIRContext *context;
  std::string file;
  const RoundTripOptions &options;
  RoundTripResult result;
  /// The texts that were read or printed.
  std::deque<input::Input> printed;
  const input::Input *original = nullptr;
  /// Sets apart the files of an input's several modules.
  std::string prefix;
  Stage stage = Stage::Read;
  /// The index of the current module's first finding.
  size_t firstOfModule = 0;
  ScopedDiagnosticHandler recorder;
};

void Pipeline::enter(Stage next) {
  stage = next;
  if (options.onStage)
    options.onStage(next);
}

void Pipeline::record(StageFinding finding) {
  bool isRecoverable = finding.inputFault == InputFault::Recoverable;
  if (result.findings.size() <
          (isRecoverable ? kMaxInputFaults : kMaxFindings) ||
      (finding.isError() && result.verdict() != Verdict::Fail) ||
      (finding.isError() && !isRecoverable && result.failsOnlyForInputFaults()))
    result.findings.push_back(std::move(finding));
}

std::string Pipeline::nameOf(StringRef form) const {
  return (file + "[" + prefix + form + "]").str();
}

void Pipeline::keep(StringRef form, StringRef bytes) const {
  if (options.keep)
    options.keep((prefix + form).str(), bytes);
}

LogicalResult Pipeline::canonicalize(spirv::ModuleOp source) {
  if (options.canonicalize == Canonicalize::No)
    return success();
  enter(Stage::Canonicalize);
  OwnedModule before = source.clone();
  auto passes = PassManager::on<spirv::ModuleOp>(context);
  passes.enableVerifier(false);
  passes.addPass(createCanonicalizerPass(
      GreedyRewriteConfig()
          .setUseTopDownTraversal()
          .setRegionSimplificationLevel(
              options.canonicalize == Canonicalize::Aggressive
                  ? GreedySimplifyRegionLevel::Aggressive
                  : GreedySimplifyRegionLevel::Normal)));
  if (failed(passes.run(source)))
    return failure();
  dialect::replacePoison(source);
  if (failed(dialect::verifyIndexed(source)))
    return failure();
  audit(Subject::ofModule(*before, file), Subject::ofModule(source, file),
        "MLIR's canonicalizer");
  return success();
}

void Pipeline::audit(SubjectOrError before, SubjectOrError after,
                     StringRef optimizer) {
  if (std::optional<Finding> finding = auditOptimizer(
          std::move(before), std::move(after), optimizer, original))
    add(std::move(*finding));
}

OwnedModule Pipeline::optimizeMlir(spirv::ModuleOp source) {
  constexpr StringLiteral kForm = "0-optimized.mlir";
  enter(Stage::Optimize);
  llvm::Expected<std::string> bytes =
      options.mlirOptimizer->run(input::printModule(source));
  if (bytes)
    keep(kForm, *bytes);
  llvm::Expected<input::Input> output =
      bytes ? input::makeInput(nameOf(kForm), *bytes) : bytes.takeError();
  if (!output || !output->isMlir()) {
    emitError(source.getLoc(), output ? "the optimizer's output is not MLIR"
                                      : toString(output.takeError()));
    return nullptr;
  }
  printed.push_back(std::move(*output));
  OwnedModule optimized = input::loadModule(printed.back(), context);
  if (optimized)
    audit(Subject::ofModule(source, file),
          Subject::ofModule(*optimized, nameOf(kForm)), "the optimizer");
  return optimized;
}

void Pipeline::optimizeBinary(const TripBinary &binary) {
  constexpr StringLiteral kForm = "1-optimized.spv";
  enter(Stage::Optimize);
  input::Input before{binary.inspection.fileName().str(),
                      input::InputKind::Binary,
                      binary::bytesOf(binary.module.words()).str()};
  llvm::Expected<std::string> bytes = options.optimizer->run(before.contents);
  if (!bytes)
    return add(
        {{{file}, toString(bytes.takeError())}, Severity::Error, "mlir"});
  keep(kForm, *bytes);
  // Assembly gives the messages its lines.
  bool isAssembly = original && original->name == before.name &&
                    original->kind == input::InputKind::Assembly;
  audit(Subject::load(isAssembly ? *original : before),
        Subject::load({nameOf(kForm), input::InputKind::Binary, *bytes}),
        "the optimizer");
}

OwnedBinary Pipeline::adopt(llvm::Expected<binary::Module> module,
                            StringRef name) {
  if (module)
    return std::make_unique<TripBinary>(std::move(*module), name);
  add(findingOf(module.takeError(), name));
  return nullptr;
}

/// The names that the module's values have in the text that it was read from.
ValueNames Pipeline::namesIn(spirv::ModuleOp module) const {
  const input::Input *text = original;
  for (const input::Input &each : printed)
    if (each.name == dialect::placeOf(module.getLoc(), "").file)
      text = &each;
  return text ? ValueNames(text->name, text->contents) : ValueNames();
}

OwnedBinary Pipeline::serializeOurs(spirv::ModuleOp module, StringRef form,
                                    bool withDebugInfo) {
  binary::Words words;
  SourceMap map;
  if (failed(serialize(module, words,
                       {.emitDebugInfo = withDebugInfo,
                        .structurize = options.structurize,
                        .sourceMap = &map})))
    return nullptr;
  keep(form, binary::bytesOf(words));
  OwnedBinary made = adopt(binary::Module::parse(words), nameOf(form));
  if (made) {
    made->inspection.setLocations(map.instructions, namesIn(module));
    made->map = std::move(map);
  }
  return made;
}

OwnedBinary Pipeline::serializeTheirs(spirv::ModuleOp module) {
  constexpr StringLiteral kForm = "1-first.spv";
  // MLIR's own serializer takes each attribute of a variable for a decoration.
  OwnedModule plain = module.clone();
  plain->walk([](spirv::VariableOp op) {
    op->removeDiscardableAttr(dialect::raw::kName);
  });
  llvm::Expected<std::string> bytes =
      options.serializer->run(input::printModule(*plain));
  if (!bytes) {
    emitError(module.getLoc(), toString(bytes.takeError()));
    return nullptr;
  }
  keep(kForm, *bytes);
  return adopt(binary::Module::parseBytes(*bytes), nameOf(kForm));
}

BinaryChecker Pipeline::makeChecker() {
  return {options, [this](Stage next) { enter(next); },
          [this](StageFinding finding) { record(std::move(finding)); }};
}

/// Called when a binary cannot be read: its faults were not harmless after all.
void Pipeline::makeInputFaultsFatal() {
  for (StageFinding &finding : llvm::drop_begin(result.findings, firstOfModule))
    if (finding.inputFault == InputFault::Recoverable) {
      finding.inputFault = InputFault::Fatal;
      finding.severity = Severity::Error;
    }
}

OwnedModule Pipeline::reread(const TripBinary &binary, StringRef form,
                             bool withDebugInfo) {
  enter(Stage::Deserialize);
  OwnedModule module = read(binary, withDebugInfo);
  if (!module) {
    makeInputFaultsFatal();
    return nullptr;
  }
  enter(Stage::Reparse);
  printed.push_back({nameOf(form), input::InputKind::MlirText,
                     input::printModule(*module, withDebugInfo)});
  keep(form, printed.back().contents);
  return input::loadModule(printed.back(), context);
}

void Pipeline::requireFixedPoint(const TripBinary &second, bool mayChangeOnce) {
  enter(Stage::FixedPoint);
  OwnedModule module = read(second);
  OwnedBinary third = module ? serializeOurs(*module, "4-third.spv") : nullptr;
  if (!third)
    return;
  std::optional<Finding> change =
      findChange(second.inspection, third->inspection);
  if (change && mayChangeOnce)
    requireFixedPoint(*third, /*mayChangeOnce=*/false);
  else if (change)
    add(std::move(*change));
}

/// An invalid binary has its error already, but a refutation may show its
/// cause.
void Pipeline::proveLeg(spirv::ModuleOp module, const TripBinary *binary,
                        bool isDeserialized) {
  if (!module || !binary)
    return;
  enter(Stage::Prove);
  Proof proof =
      prove(module, binary->inspection, {isDeserialized, namesIn(module)});
  if (proof.verdict != Proof::Proved &&
      (binary->isValid || proof.finding.place.edge))
    result.findings.push_back(
        {std::move(proof.finding), stage, proof.verdict == Proof::Unknown});
}

void Pipeline::reportLosses(const Trip &trip, BinaryChecker &checker) {
  const Inspection &first = trip.first->inspection;
  enter(Stage::Reserialize);
  if (std::optional<Finding> loss = findLostNames(first, trip.second->module))
    add(std::move(*loss));
  DebugContents contents(first.module());
  if (contents.isEmpty())
    return;
  OwnedModule module =
      reread(*trip.first, "2-reread-debug.mlir", /*withDebugInfo=*/true);
  if (!module)
    return;
  enter(Stage::Reserialize);
  OwnedBinary second =
      serializeOurs(*module, "3-second-debug.spv", /*withDebugInfo=*/true);
  if (!second)
    return;
  if (std::optional<Finding> loss = findLostDebugInfo(first, second->module))
    add(std::move(*loss));
  if (!contents.describesCode)
    return;
  // Errors in debug instructions cannot be matched with those of the input.
  if (checker.inputHasFaults())
    second->isValid = true;
  else
    checker.checkSecond(*second);
  proveLeg(trip.reread, second.get(), /*isDeserialized=*/false);
}

void Pipeline::runFromFirst(Trip &trip, BinaryChecker &checker) {
  if (trip.first && trip.first->isValid && options.optimizer)
    optimizeBinary(*trip.first);
  OwnedModule module;
  if (trip.first && trip.first->isValid)
    module = reread(*trip.first, "2-reread.mlir");
  if (module) {
    trip.reread = *module;
    enter(Stage::Reserialize);
    trip.second = serializeOurs(*module, "3-second.spv");
  }
  // Identical binaries need only one check.
  if (trip.second &&
      trip.second->module.words() == trip.first->module.words()) {
    trip.second->isValid = true;
  } else if (trip.second) {
    checker.checkSecond(*trip.second);
    // Repairing a fault, as by hoisting a variable, moves instructions after
    // they are numbered. The next trip renumbers them.
    if (trip.second->isValid)
      requireFixedPoint(*trip.second, checker.inputBreaksRule());
  }
  proveLeg(trip.source, trip.first.get(), /*isDeserialized=*/false);
  proveLeg(trip.reread, trip.first.get(), /*isDeserialized=*/true);
  proveLeg(trip.reread, trip.second.get(), /*isDeserialized=*/false);
  if (trip.second && trip.second->isValid)
    reportLosses(trip, checker);
  if (trip.source)
    trip.sourceNames = namesIn(trip.source);
  if (options.examine)
    options.examine(trip, result);
}

void Pipeline::runSource(spirv::ModuleOp source, BinaryChecker checker) {
  if (failed(canonicalize(source)))
    return;
  OwnedModule optimized;
  if (options.mlirOptimizer) {
    optimized = optimizeMlir(source);
    if (!optimized)
      return;
    source = *optimized;
  }
  if (options.keep)
    keep("0-source.mlir", input::printModule(source));
  enter(Stage::Serialize);
  Trip trip{source, options.serializer ? serializeTheirs(source)
                                       : serializeOurs(source, "1-first.spv")};
  if (trip.first)
    checker.checkFirst(*trip.first, source, [&] {
      // The other serializer is on trial, so our messages are not wanted.
      ScopedDiagnosticHandler ignore(context, [](Diagnostic &) {});
      return serializeOurs(source, "1-reference.spv");
    });
  runFromFirst(trip, checker);
}

void Pipeline::runMlir(const input::Input &input) {
  original = &input;
  enter(Stage::Read);
  input::Contents contents = input::loadAll(input, context, options.module);
  if (!contents.isUnreadable)
    for (StageFinding &finding : result.findings)
      finding.stage = Stage::Verify;
  size_t count = contents.modules.size() + contents.binaries.size(), number = 0;
  auto startModule = [&] {
    if (count > 1)
      prefix = llvm::formatv("module{0}-", ++number);
  };
  for (OwnedModule &module : contents.modules) {
    startModule();
    runSource(*module);
  }
  for (const input::Input &binary : contents.binaries) {
    startModule();
    runBinary(binary);
  }
  original = &input;
}

void Pipeline::runBinary(const input::Input &input) {
  original = &input;
  enter(Stage::Read);
  Trip trip{.first = adopt(readBinary(input), input.name)};
  if (!trip.first)
    return;
  if (input.kind == input::InputKind::Assembly)
    trip.first->inspection.setAssembly(input.contents);
  bool isFirst = options.canonicalize == Canonicalize::No &&
                 !options.serializer && !options.mlirOptimizer;
  if (isFirst)
    keep("1-first.spv", binary::bytesOf(trip.first->module.words()));
  firstOfModule = result.findings.size();
  BinaryChecker checker = makeChecker();
  checker.checkInput(*trip.first);
  if (isFirst) {
    runFromFirst(trip, checker);
  } else if (trip.first->isValid) {
    if (OwnedModule source = reread(*trip.first, "0-input.mlir")) {
      firstOfModule = result.findings.size();
      runSource(*source, std::move(checker));
    }
  }
}

RoundTripResult Pipeline::finish() {
  for (StageFinding &finding : result.findings)
    if (finding.stage == Stage::Canonicalize && finding.isError())
      finding.notes.push_back(
          {{file},
           "this is MLIR's canonicalizer; use the pass spvflow-canonicalize or "
           "spv-translate --canonicalize instead"});
  if (!result.findings.empty()) {
    input::Sources sources;
    if (original)
      sources.add(*original);
    for (const input::Input &text : printed)
      sources.add(text);
    for (StageFinding &finding : result.findings)
      sources.quote(finding);
  }
  return std::move(result);
}

} // namespace

std::optional<Finding> findChange(const Inspection &before,
                                  const Inspection &after) {
  if (before.module().words() == after.module().words())
    return std::nullopt;
  size_t index = 0;
  for (auto [old, now] : llvm::zip(before.module().instructions(),
                                   after.module().instructions())) {
    if (old.words() != now.words())
      break;
    ++index;
  }
  Place place = before.placeOf(index);
  std::string now = after.placeOf(index).instruction;
  std::string change = place.instruction.empty() && now.empty()
                           ? "its header"
                           : "`" + place.instruction + "` to `" + now + "`";
  return Finding{{place, "a further round trip changes " + change},
                 Severity::Error,
                 "no-fixed-point"};
}

RoundTripResult roundTrip(const input::Input &input, MLIRContext *context,
                          const RoundTripOptions &options) {
  Pipeline pipeline(context, input.name, options);
  if (input.isMlir())
    pipeline.runMlir(input);
  else
    pipeline.runBinary(input);
  return pipeline.finish();
}

RoundTripResult roundTrip(spirv::ModuleOp source,
                          const RoundTripOptions &options) {
  Pipeline pipeline(source.getContext(),
                    dialect::placeOf(source.getLoc(), "<module>").file,
                    options);
  pipeline.runSource(source);
  return pipeline.finish();
}

} // namespace spvflow::validate
