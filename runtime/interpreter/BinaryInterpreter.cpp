//===- BinaryInterpreter.cpp - A Device that deserializes and interprets --===//

#include "binary/AssemblyMap.h"
#include "dialect/Diagnostics.h"
#include "input/Input.h"
#include "runtime/drivers/Drivers.h"
#include "runtime/launch/Signature.h"
#include "spvflow/deserializer/Deserialize.h"

namespace spvflow::runtime {
namespace {

/// Where each instruction is: in the assembly if `origin` is that, or else at
/// its word.
std::vector<mlir::Location> locateInstructions(llvm::ArrayRef<uint32_t> words,
                                               const input::Input *origin,
                                               mlir::MLIRContext *context) {
  std::optional<binary::Module> module =
      llvm::expectedToOptional(binary::Module::parse(words));
  if (!module)
    return {};
  auto file = mlir::StringAttr::get(context, origin ? origin->name : "binary");
  std::vector<mlir::Location> locations;
  if (origin && origin->kind == input::InputKind::Assembly)
    for (const auto &inst : binary::mapAssembly(origin->contents))
      locations.push_back(
          mlir::FileLineColLoc::get(file, inst.line, inst.column));
  if (locations.size() == module->instructions().size())
    return locations;
  locations.clear();
  for (const binary::Instruction &inst : module->instructions())
    locations.push_back(dialect::locationOfWord(file, module->offsetOf(inst)));
  return locations;
}

/// A binary as MLIR. Each has its own context, since a context binds the name
/// of a struct once.
struct Deserialized {
  Deserialized(llvm::ArrayRef<uint32_t> binary, const input::Input *origin)
      : words(binary), context(input::createContext()) {
    mlir::ScopedDiagnosticHandler handler(
        context.get(), [&](mlir::Diagnostic &diagnostic) {
          if (problem.empty() &&
              diagnostic.getSeverity() == mlir::DiagnosticSeverity::Error)
            problem = diagnostic.str();
        });
    std::vector<mlir::Location> locations =
        locateInstructions(words, origin, context.get());
    auto locate = [&](size_t instruction) { return locations[instruction]; };
    module = deserialize(words, context.get(), {.sourceMap = locate});
  }

  std::vector<uint32_t> words;
  std::unique_ptr<mlir::MLIRContext> context;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> module;
  std::string problem;
};

class BinaryInterpreter final : public Device {
public:
  BinaryInterpreter(DeviceOptions options, const input::Input *origin)
      : options(std::move(options)), origin(origin) {}

  std::string description() const override { return kInterpreter.str(); }

  Outcome run(llvm::ArrayRef<uint32_t> binary, const Launch &launch) override {
    if (!current || llvm::ArrayRef(current->words) != binary) {
      if (llvm::Error error = checkValid(binary, options))
        return outcomeOf(std::move(error), description());
      current.emplace(binary, origin);
    }
    if (!current->module)
      return {Status::Unsupported, description(),
              "the binary cannot be deserialized: " + current->problem};
    return interpret(*current->module, launch, options.interpreter);
  }

private:
  DeviceOptions options;
  const input::Input *origin;
  std::optional<Deserialized> current;
};

} // namespace

std::unique_ptr<Device> makeBinaryInterpreter(const DeviceOptions &options,
                                              const input::Input *origin) {
  return std::make_unique<BinaryInterpreter>(options, origin);
}

} // namespace spvflow::runtime
