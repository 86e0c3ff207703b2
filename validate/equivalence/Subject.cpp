//===- Subject.cpp - One of the two modules compared ----------------------===//

#include "validate/equivalence/Subject.h"

#include "cfg/rules/Check.h"
#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/serializer/Serialize.h"
#include "support/FindingText.h"

using llvm::Error;
using llvm::Expected;

namespace spvflow::equivalence {
namespace {

/// While it lives, keeps a context's first error and prints nothing.
class FirstError : mlir::ScopedDiagnosticHandler {
public:
  FirstError(mlir::MLIRContext *context, llvm::StringRef file)
      : ScopedDiagnosticHandler(context) {
    first.place.file = file;
    setHandler([this, file](mlir::Diagnostic &diagnostic) {
      if (first.message.empty() &&
          diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error)
        first = dialect::findingOf(diagnostic, file);
    });
  }
  Error take() {
    return llvm::make_error<LocatedError>(first.place, first.message);
  }

private:
  Finding first;
};

Error located(Error error, llvm::StringRef file) {
  Finding finding = findingOf(std::move(error), file);
  return llvm::make_error<LocatedError>(finding.place, finding.message);
}

} // namespace

Expected<std::unique_ptr<Subject>> Subject::load(const input::Input &input) {
  std::unique_ptr<Subject> subject(new Subject(input.name));
  if (input.isMlir()) {
    subject->context = input::createContext();
    FirstError errors(subject->context.get(), input.name);
    subject->owned = input::loadModule(input, subject->context.get());
    if (!subject->owned)
      return errors.take();
    subject->mlirModule = *subject->owned;
    if (Error error = subject->serializeModule())
      return error;
    return subject;
  }
  if (Error error = input::readBinary(input).moveInto(subject->words))
    return located(std::move(error), input.name);
  subject->inspected.emplace(*subject->words, input.name);
  if (input.kind == input::InputKind::Assembly)
    subject->inspected->setAssembly(input.contents);
  if (Error error = subject->inspect())
    return error;
  // With a time limit spirv-val would run in a child process, so a module on
  // which it may be slow gets our own rules only.
  if (!subject->objection && binary::isQuickToValidate(subject->words->words()))
    subject->objection = subject->inspected->runSpirvVal({.timeLimit = {}});
  return subject;
}

Expected<std::unique_ptr<Subject>>
Subject::ofModule(mlir::spirv::ModuleOp module, llvm::StringRef name) {
  std::unique_ptr<Subject> subject(new Subject(name));
  subject->mlirModule = module;
  if (Error error = subject->serializeModule())
    return error;
  return subject;
}

Error Subject::serializeModule() {
  cameFromMlir = true;
  FirstError errors(mlirModule.getContext(), fileName);
  binary::Words binary;
  SourceMap map;
  // The proof takes any graph, and the structurizer would only obscure it.
  if (failed(serialize(mlirModule, binary,
                       {.structurize = Structurize::Never, .sourceMap = &map})))
    return errors.take();
  if (Error error = binary::Module::parse(binary).moveInto(words))
    return located(std::move(error), fileName);
  inspected.emplace(*words, fileName);
  inspected->setLocations(map.instructions);
  return inspect();
}

Error Subject::inspect() {
  for (const cfg::Violation &violation :
       cfg::check(*words, inspected->names())) {
    if (!violation.isError())
      continue;
    const cfg::RuleInfo &rule = cfg::describe(violation.rule);
    Place place = inspected->placeOf(violation.instruction);
    if (!rule.keepsMeaning && !rule.isReadable)
      return llvm::make_error<LocatedError>(place, violation.message);
    if (!objection && !cameFromMlir)
      objection = {
          {place, violation.message}, Severity::Error, rule.name.str()};
  }
  declared.emplace(*words);
  return Error::success();
}

mlir::spirv::ModuleOp Subject::module() {
  if (cameFromMlir || std::exchange(triedDeserializing, true))
    return mlirModule;
  context = input::createContext();
  FirstError errors(context.get(), fileName);
  // The name is for the interpreter's messages, and the pointer for `placeOf`.
  auto locate = [&](size_t index) -> mlir::Location {
    return mlir::NameLoc::get(
        mlir::StringAttr::get(context.get(),
                              describePlace(inspected->placeOf(index))),
        mlir::OpaqueLoc::get(&words->instructions()[index], context.get()));
  };
  owned = deserialize(words->words(), context.get(), {.sourceMap = locate});
  mlirModule = owned.get();
  // A value's own name would pass for that of its place.
  if (mlirModule)
    mlirModule.walk([](mlir::Operation *op) {
      if (auto name = dyn_cast<mlir::NameLoc>(op->getLoc());
          name && isa<mlir::NameLoc>(name.getChildLoc()))
        op->setLoc(name.getChildLoc());
    });
  return mlirModule;
}

Place Subject::placeOf(const Instruction *inst) const {
  return inst ? inspected->placeOf(words->indexOf(*inst)) : Place{fileName};
}

Place Subject::placeOf(mlir::Operation *op) const {
  if (auto opaque = op->getLoc()->findInstanceOf<mlir::OpaqueLoc>();
      opaque && !cameFromMlir)
    return placeOf(
        mlir::OpaqueLoc::getUnderlyingLocation<const Instruction *>(opaque));
  return dialect::placeOf(op->getLoc(), fileName);
}

} // namespace spvflow::equivalence
