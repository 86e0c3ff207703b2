//===- FlatText.h - The text form of a flat function ------------*- C++ -*-===//
//
//   ^entry(%c: bool, %a: int):
//     %x = IAdd int %a #1
//     selection ^merge                 or: loop ^merge, ^continue
//     br %c ^merge(%x), ^merge(undef)  or: br ^t    or: switch %a ^default, 1:
//     ^t
//   ^merge(%v: int):                   or: ^merge: dead
//     Return
//
// An instruction has its type after its opcode, and only ids as operands. The
// types are bool, int, array (of int), and the Private pointers ptr (to int)
// and arrayptr. The constants are true, false, #N, and @a and @b of type
// arrayptr.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_TEST_UNIT_TRANSFORMS_FLATTEXT_H
#define SPVFLOW_TEST_UNIT_TRANSFORMS_FLATTEXT_H

#include "cfg/FlatFunction.h"

#include <map>

namespace spvflow::test {

/// A Logical module with a few types, which gives its ids names.
class TextModule final : public cfg::FlatModuleWithIntegers {
public:
  explicit TextModule(bool isShader);

  /// The id with this spelling, which is new unless it has been seen before.
  cfg::Id idOf(llvm::StringRef spelling);
  /// An id that a pass made is called %n1, %n2 and so on, as it is first asked.
  std::string nameOf(cfg::Id id);

  cfg::Id newId() override { return nextId++; }
  cfg::Id newIdLike(cfg::Id) override { return newId(); }
  bool hasDecoration(cfg::Id, spv::Decoration) const override { return false; }
  llvm::ArrayRef<uint32_t> declaration(cfg::Id id) const override;
  bool hasCapability(spv::Capability capability) const override {
    return capability ==
           (isShader ? spv::Capability::Shader : spv::Capability::Kernel);
  }
  spv::AddressingModel addressingModel() const override {
    return spv::AddressingModel::Logical;
  }
  cfg::Id undef(cfg::Id type) override;
  cfg::Id boolType() override { return idOf("bool"); }
  cfg::Id boolean(bool value) override {
    return idOf(value ? "true" : "false");
  }
  cfg::Id integerType() override { return idOf("int"); }
  cfg::Id integer(uint32_t value) override;

private:
  /// Declares `name` unless it has been. `type` is zero for a type.
  cfg::Id declare(const std::string &name, spv::Op opcode, cfg::Id type,
                  llvm::ArrayRef<uint32_t> operands = {});

  bool isShader;
  cfg::Id nextId = 1;
  unsigned newNames = 0;
  std::map<std::string, cfg::Id> ids;
  std::map<cfg::Id, std::string> names;
  std::map<cfg::Id, std::vector<uint32_t>> declarations;
};

struct TextFunction {
  cfg::FlatFunction flat;
  /// Of the blocks that were parsed. Later ones are called ^n1, ^n2 and so on.
  std::vector<std::string> labels;
};

/// A line that does not parse fails the test.
TextFunction parseFlat(llvm::StringRef text, TextModule &module);
/// Blocks are printed in the order of their indices.
std::string printFlat(const TextFunction &function, TextModule &module);

} // namespace spvflow::test

#endif // SPVFLOW_TEST_UNIT_TRANSFORMS_FLATTEXT_H
