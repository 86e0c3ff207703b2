//===- Tangles.cpp - Shaders that need the structurizer -------------------===//

#include "bench/Tangles.h"

#include "input/Input.h"

using namespace mlir;

namespace spvflow::bench {

constexpr Tangle kTangles[] = {
    {"plain-diamonds",
     [](unsigned i, unsigned) {
       return std::pair(i % 3 == 1 ? i + 2 : i + 1, i % 3 == 2 ? i + 1 : i + 2);
     }},
    {"ladder", [](unsigned i, unsigned) { return std::pair(i + 1, i + 2); }},
    {"else-if",
     [](unsigned i, unsigned) {
       return i % 2 ? std::pair(~0U, ~0U) : std::pair(i + 1, i + 2);
     }},
    {"irreducible",
     [](unsigned i, unsigned) {
       return std::pair(i % 3 == 2 ? i - 1 : i + 1, i % 3 == 2 ? i + 1 : i + 2);
     }},
    {"overlapping",
     [](unsigned i, unsigned) {
       return std::pair(i + 1, i % 2 ? i + 3 : i - std::min(i % 50, 5U));
     }},
    // The first half of the blocks are headers, and the second their latches.
    {"nested-loops",
     [](unsigned i, unsigned count) {
       return std::pair(2 * i < count ? i + 1 : count - 1 - i, i + 1);
     },
     2000},
    {"two-way-chain",
     [](unsigned i, unsigned) { return std::pair(i ? i - 1 : 1, i + 1); },
     1000},
};

ArrayRef<Tangle> allTangles() { return kTangles; }

std::string Tangle::text(unsigned count) const {
  std::string text =
      R"(spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
    spirv.func @f(%a: i32) -> i32 "None" { spirv.Branch ^b0(%a : i32))";
  for (unsigned block = 0; block < count; ++block) {
    auto [first, second] = targets(block, count);
    text += llvm::formatv(
        "\n^b{0}(%x{0}: i32): %y{0} = spirv.IAdd %x{0}, %a : i32 "
        "%c{0} = spirv.SLessThan %y{0}, %a : i32 "
        "spirv.BranchConditional %c{0}, ^b{1}(%y{0} : i32), ^b{2}(%y{0} : i32)",
        block, std::min(first, count), std::min(second, count));
  }
  return text + "\n^b" + std::to_string(count) +
         "(%r: i32): spirv.ReturnValue %r : i32 } }";
}

OwningOpRef<spirv::ModuleOp> Tangle::parse(unsigned count,
                                           MLIRContext *context) const {
  return input::loadModule(llvm::cantFail(input::makeInput(name, text(count))),
                           context);
}

} // namespace spvflow::bench
