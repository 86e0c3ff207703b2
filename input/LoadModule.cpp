//===- LoadModule.cpp - From MLIR input to a spirv.module -----------------===//
//
// Parses without verifying, finds the modules, and verifies only those. Host
// code does not matter here, and bare ops verify only once they are wrapped.
//
//===----------------------------------------------------------------------===//

#include "dialect/Workarounds.h"
#include "input/Faults.h"
#include "input/Input.h"
#include "input/OtherReleases.h"
#include "input/Parse.h"
#include "input/TargetEnv.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"

using namespace mlir;

namespace spvflow::input {
namespace {

/// A spirv.module, or a SPIR-V object of a gpu.binary op.
struct Candidate {
  Operation *op;
  /// Null for a module.
  StringAttr object;
  /// Whether the module was made here, around bare ops.
  bool isWrapped = false;
};
using Candidates = SmallVector<Candidate>;

/// LLVM's SPIR-V back end writes such text for `format=isa`.
bool isAssembly(StringRef object) {
  return !binary::hasMagicNumber(object) && object.contains("OpMemoryModel");
}

void collectObjects(gpu::BinaryOp binary, Candidates &found) {
  ArrayAttr objects = binary.getObjectsAttr();
  if (!objects)
    return;
  for (Attribute attribute : objects)
    if (auto object = dyn_cast<gpu::ObjectAttr>(attribute);
        object && (isa<spirv::TargetEnvAttr>(object.getTarget()) ||
                   binary::hasMagicNumber(object.getObject()) ||
                   (object.getFormat() == gpu::CompilationTarget::Assembly &&
                    isAssembly(object.getObject()))))
      found.push_back({binary, object.getObject()});
}

/// Wraps each run of bare SPIR-V ops in a new module on the way.
void collect(Block &block, Candidates &found) {
  SmallVector<Operation *> bare;
  for (Operation &op : block) {
    if (isa<spirv::ModuleOp>(op)) {
      found.push_back({&op});
    } else if (auto binary = dyn_cast<gpu::BinaryOp>(op)) {
      collectObjects(binary, found);
    } else if (op.getName().getDialectNamespace() == "spirv") {
      bare.push_back(&op);
    } else {
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          collect(nested, found);
    }
  }
  if (llvm::any_of(bare, llvm::IsaPred<spirv::FuncOp>))
    found.push_back({wrapBareOps(bare), {}, /*isWrapped=*/true});
}

/// The names of the op and of those around it, innermost first.
SmallVector<StringRef> namesOf(Operation *op) {
  SmallVector<StringRef> names;
  for (; op; op = op->getParentOp())
    if (auto name = op->getAttrOfType<StringAttr>("sym_name"))
      names.push_back(name);
  return names;
}

/// A candidate's nearest name takes precedence over the outer names of others.
Candidates findMatches(ArrayRef<Candidate> all, StringRef choice) {
  Candidates nearest, outer;
  for (auto [index, candidate] : llvm::enumerate(all)) {
    SmallVector<StringRef> names = namesOf(candidate.op);
    if (choice.empty() || choice == std::to_string(index + 1) ||
        (!names.empty() && choice == names.front()))
      nearest.push_back(candidate);
    else if (llvm::is_contained(names, choice))
      outer.push_back(candidate);
  }
  return nearest.empty() ? outer : nearest;
}

/// One candidate, or none after an error.
Candidates choose(ArrayRef<Candidate> all, StringRef choice, Location file) {
  choice.consume_front("@");
  Candidates matches = findMatches(all, choice);
  if (matches.size() == 1)
    return matches;

  InFlightDiagnostic error = emitError(file);
  if (choice.empty())
    error << "the input holds " << all.size() << " SPIR-V modules";
  else
    error << (matches.empty() ? "no" : "more than one")
          << " SPIR-V module is called '" << choice << "'";
  error << "; choose one with --module=NAME or --module=NUMBER";
  for (auto [index, candidate] : llvm::enumerate(all)) {
    SmallVector<StringRef> names = namesOf(candidate.op);
    error.attachNote(candidate.op->getLoc())
        << "module " << index + 1
        << (names.empty() ? " has no name"
                          : " is @" + llvm::join(names, " in @"));
  }
  return {};
}

LogicalResult prepare(const Candidate &candidate) {
  if (candidate.object)
    return success();
  auto module = cast<spirv::ModuleOp>(candidate.op);
  dialect::replacePoison(module);
  return success(succeeded(convertUnknownOps(module)) &&
                 succeeded(verifyAndExplain(module)) &&
                 succeeded(completeModule(module, candidate.isWrapped)));
}

Contents load(const Input &input, MLIRContext *context, StringRef choice,
              bool takesAll) {
  std::unique_ptr<Block> top =
      parseInput(input, context, /*allModules=*/takesAll || !choice.empty());
  if (!top)
    return {.isUnreadable = true};
  Location file = locateFile(input, context);
  Candidates candidates;
  collect(*top, candidates);
  if (candidates.empty()) {
    emitError(file) << "the input holds no spirv.module, no spirv.func and no "
                       "SPIR-V in a gpu.binary; lower it first, as with "
                       "`mlir-opt --convert-gpu-to-spirv`";
    return {};
  }
  llvm::stable_sort(candidates, [](const Candidate &a, const Candidate &b) {
    return !a.object && b.object;
  });
  if (!takesAll || !choice.empty())
    candidates = choose(candidates, choice, file);
  if (!llvm::all_of(candidates, [](const Candidate &candidate) {
        return succeeded(prepare(candidate));
      }))
    return {};

  Contents contents;
  llvm::StringMap<unsigned> nameCounts;
  for (const Candidate &candidate : candidates) {
    if (!candidate.object) {
      candidate.op->remove();
      contents.modules.emplace_back(cast<spirv::ModuleOp>(candidate.op));
      continue;
    }
    std::string name = "@" + llvm::join(namesOf(candidate.op), " in @");
    if (unsigned count = ++nameCounts[name]; count > 1)
      name += ", object " + std::to_string(count);
    contents.binaries.push_back(
        {input.name + "[" + name + "]",
         isAssembly(candidate.object) ? InputKind::Assembly : InputKind::Binary,
         candidate.object.str()});
  }
  return contents;
}

} // namespace

Contents loadOne(const Input &input, MLIRContext *context, StringRef choice) {
  return load(input, context, choice, /*takesAll=*/false);
}

Contents loadAll(const Input &input, MLIRContext *context, StringRef choice) {
  return load(input, context, choice, /*takesAll=*/true);
}

OwningOpRef<spirv::ModuleOp>
loadModule(const Input &input, MLIRContext *context, StringRef choice) {
  Contents contents = loadOne(input, context, choice);
  if (!contents.binaries.empty())
    emitError(locateFile(input, context))
        << "expected a spirv.module, but this holds a gpu.binary, which is "
           "SPIR-V already";
  return contents.modules.empty() ? nullptr
                                  : std::move(contents.modules.front());
}

} // namespace spvflow::input
