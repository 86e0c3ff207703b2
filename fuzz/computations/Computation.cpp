//===- Computation.cpp - Programs that compute ----------------------------===//

#include "fuzz/computations/Computation.h"

#include "fuzz/computations/Statements.h"
#include "runtime/launch/Data.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using spvflow::runtime::ElementType;

namespace spvflow::fuzz {

Computation generateComputation(uint64_t seed,
                                const ComputationOptions &options) {
  constexpr unsigned kStatements = 16;
  using enum Statement::Kind;
  Random random(seed);
  // Most of spirv-opt's passes skip a Kernel.
  Flavour drawn = random.oneIn(4) ? Flavour::Kernel : Flavour::Shader;
  Computation computation{options.flavour.value_or(drawn)};
  SmallVector<Statement::Kind> kinds(8, Integers);
  kinds.append({Tree, Tree, Logic, Composites, Memory, Selection, Loop});
  if (random.oneIn(3) && !options.integersOnly)
    kinds.append(4, Floats);
  auto drawSeed = [&] { return random.below(UINT32_MAX); };
  for (unsigned index = 0; index < kStatements; ++index) {
    Statement statement{random.pick(kinds), drawSeed()};
    for (unsigned steps = 2 + random.below(2); steps; --steps)
      statement.steps.push_back(drawSeed());
    computation.statements.push_back(std::move(statement));
  }
  return computation;
}

static unsigned bufferSize(const Computation &computation) {
  return Emitter::kInputs +
         Emitter::kOutputsPerStatement * computation.statements.size();
}

OwningOpRef<spirv::ModuleOp> buildModule(const Computation &computation,
                                         MLIRContext *context) {
  Emitter emitter(context, computation.flavour, bufferSize(computation));
  for (const Statement &statement : computation.statements)
    emitStatement(emitter, statement);
  return emitter.finish();
}

std::string describe(const Computation &computation, MLIRContext *context) {
  if (computation.statements.size() != 1)
    return "several statements";
  Emitter emitter(context, computation.flavour, bufferSize(computation));
  return emitStatement(emitter, computation.statements.front());
}

std::vector<runtime::Launch> launchesFor(const Computation &computation) {
  constexpr unsigned kLaunches = 4;
  Random random(0);
  std::vector<runtime::Launch> launches(kLaunches);
  for (auto [number, launch] : llvm::enumerate(launches)) {
    for (ElementType type :
         {ElementType::I32, ElementType::I64, ElementType::F32}) {
      runtime::Data data = cantFail(makeData(type, {bufferSize(computation)}));
      // The least integer is where signed identities fail, so one launch has it
      // in every input.
      uint64_t signBit = uint64_t{1} << (infoOf(type).bytes * 8 - 1);
      for (unsigned index = 0; index < Emitter::kInputs; ++index)
        setElement(data, index,
                   number ? boundaryValue(type, random.below(1000)) : signBit);
      launch.inputs.push_back(std::move(data));
    }
    if (computation.flavour == Flavour::Shader)
      launch.bindings = {{0, 0}, {0, 1}, {0, 2}};
  }
  return launches;
}

Computation shrink(Computation computation,
                   function_ref<bool(const Computation &)> stillFails) {
  auto adopt = [&](Computation candidate) {
    bool fails = stillFails(candidate);
    if (fails)
      computation = std::move(candidate);
    return fails;
  };
  // Nearly always one statement is at fault, and a binary search finds it.
  for (size_t count; (count = computation.statements.size()) > 1;) {
    auto begin = computation.statements.begin();
    auto middle = begin + static_cast<ptrdiff_t>(count / 2);
    if (!adopt({computation.flavour, {begin, middle}}) &&
        !adopt({computation.flavour, {middle, computation.statements.end()}}))
      return computation;
  }
  for (size_t step = computation.statements[0].steps.size(); step--;) {
    Computation candidate = computation;
    auto &steps = candidate.statements[0].steps;
    steps.erase(steps.begin() + step);
    adopt(std::move(candidate));
  }
  return computation;
}

} // namespace spvflow::fuzz
