//===- BinaryInterpreter.cpp - A Device that deserializes and interprets --===//
//
// A deserialized op has a location only where the binary has an OpLine. So a
// launch that ends at an unknown place is run again, on a copy of the binary in
// which an OpLine gives each instruction its own index.
//
//===----------------------------------------------------------------------===//

#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/runtime/Drivers.h"
#include "spvflow/runtime/Signature.h"
#include "spvflow/validate/FindingText.h"
#include "spvflow/validate/Inspection.h"

using spv::Op;

namespace spvflow::runtime {
namespace {

binary::Words withLineNumbers(const binary::Module &module) {
  binary::Words words(module.words().take_front(binary::kHeaderWords));
  binary::Id file = module.idLimit();
  words[3] = file + 1;
  bool hasString = false, afterMerge = false, inBlock = false;
  for (auto [index, inst] : llvm::enumerate(module.instructions())) {
    Op opcode = inst.opcode();
    if (!hasString &&
        !llvm::is_contained({Op::OpCapability, Op::OpExtension,
                             Op::OpExtInstImport, Op::OpMemoryModel,
                             Op::OpEntryPoint, Op::OpExecutionMode,
                             Op::OpExecutionModeId},
                            opcode)) {
      binary::appendInstruction(words, Op::OpString, {file, 0});
      hasString = true;
    }
    if (opcode == Op::OpFunction ||
        (inBlock && !afterMerge && opcode != Op::OpPhi))
      binary::appendInstruction(words, Op::OpLine,
                                {file, static_cast<uint32_t>(index), 0});
    if (opcode != Op::OpLine && opcode != Op::OpNoLine)
      words.append(inst.words().begin(), inst.words().end());
    afterMerge = opcode == Op::OpLoopMerge || opcode == Op::OpSelectionMerge;
    inBlock =
        opcode == Op::OpLabel || (inBlock && !binary::isTerminator(opcode));
  }
  return words;
}

/// A binary as MLIR. Each has its own context, since a context binds the name
/// of a struct once.
struct Deserialized {
  explicit Deserialized(llvm::ArrayRef<uint32_t> binary)
      : words(binary), context(dialect::createContext()) {
    mlir::ScopedDiagnosticHandler handler(
        context.get(), [&](mlir::Diagnostic &diagnostic) {
          if (problem.empty() &&
              diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error)
            problem = diagnostic.str();
        });
    module = deserialize(words, context.get());
  }

  std::vector<uint32_t> words;
  std::unique_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> module;
  std::string problem;
};

class BinaryInterpreter final : public Device {
public:
  BinaryInterpreter(DeviceOptions options, const dialect::Input *origin)
      : options(std::move(options)), origin(origin) {}

  std::string description() const override { return kInterpreter.str(); }

  Outcome run(llvm::ArrayRef<uint32_t> binary, const Launch &launch) override {
    if (!current || llvm::ArrayRef(current->words) != binary) {
      if (llvm::Error error = checkValid(binary, options, /*forVulkan=*/false))
        return outcomeOf(std::move(error), description());
      current.emplace(binary);
    }
    if (!current->module)
      return {Status::Unsupported, description(),
              "the binary cannot be deserialized: " + current->problem};
    Outcome outcome = interpret(*current->module, launch, options.interpreter);
    if (outcome.status != Status::Computed &&
        outcome.status != Status::BadLaunch && outcome.location.empty())
      locate(outcome, launch);
    return outcome;
  }

private:
  void locate(Outcome &outcome, const Launch &launch) {
    binary::Module module =
        llvm::cantFail(binary::Module::parse(current->words));
    Deserialized numbered(withLineNumbers(module));
    if (!numbered.module)
      return;
    validate::Inspection inspection(module, origin ? origin->name : "binary");
    if (origin && origin->kind == dialect::InputKind::Assembly)
      inspection.setAssembly(origin->contents);
    numbered.module->walk([&](mlir::Operation *op) {
      if (auto index = op->getLoc()->findInstanceOf<mlir::FileLineColLoc>())
        op->setLoc(mlir::NameLoc::get(mlir::StringAttr::get(
            op->getContext(),
            validate::describePlace(inspection.placeOf(index.getLine())))));
    });
    Outcome located = interpret(*numbered.module, launch, options.interpreter);
    if (located.status == outcome.status)
      outcome = std::move(located);
  }

  DeviceOptions options;
  const dialect::Input *origin;
  std::optional<Deserialized> current;
};

} // namespace

std::unique_ptr<Device> makeBinaryInterpreter(const DeviceOptions &options,
                                              const dialect::Input *origin) {
  return std::make_unique<BinaryInterpreter>(options, origin);
}

} // namespace spvflow::runtime
