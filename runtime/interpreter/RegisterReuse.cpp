//===- RegisterReuse.cpp - Lets short-lived values share registers --------===//
//
// The decoder gives each value registers of its own. A large kernel then needs
// megabytes for each subgroup, and touches each byte once. But most results are
// used only in the block that computes them. These temporaries move to an area
// at the end of the frame, where each takes the place of one that is dead.
//
// A result never shares registers with an operand of its own instruction.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Code.h"

#include <numeric>

namespace spvflow::interpreter {
namespace {

class RegisterReuse {
public:
  explicit RegisterReuse(Function &function)
      : function(function), resultAt(function.registerCount, kNone),
        renamed(function.registerCount) {}

  void run() {
    findResults();
    for (auto [index, block] : llvm::enumerate(function.blocks))
      findUses(index, block);
    for (auto [before, after] : llvm::enumerate(renamed))
      if (!temporaryAt(before))
        after = registerCount++;
    for (const Block &block : function.blocks)
      placeTemporaries(block);
    rename();
  }

private:
  struct Result {
    uint32_t first;
    uint32_t cells;
    uint32_t block;
    bool isTemporary = true;
    /// The last instruction of the block that needs it.
    const Instruction *lastUse;
  };

  Result *temporaryAt(uint32_t index) {
    bool isResult = index < resultAt.size() && resultAt[index] != kNone;
    return isResult && results[resultAt[index]].isTemporary
               ? &results[resultAt[index]]
               : nullptr;
  }
  Result *temporaryOf(const Slot &slot) {
    return slot.type->cells ? temporaryAt(slot.first) : nullptr;
  }

  void findResults() {
    for (auto [index, block] : llvm::enumerate(function.blocks))
      for (const Instruction &inst : block.instructions) {
        uint32_t cells = inst.result.type->cells;
        if (!cells || !inst.fallsThrough())
          continue;
        std::fill_n(&resultAt[inst.result.first], cells, results.size());
        results.push_back({inst.result.first, cells,
                           static_cast<uint32_t>(index), true, &inst});
      }
  }

  void findUses(uint32_t index, const Block &block) {
    auto use = [&](Result *result, const Instruction &user) {
      if (!result)
        return;
      result->isTemporary = result->block == index;
      result->lastUse = &user;
    };
    for (const Instruction &inst : block.instructions)
      for (const Slot &operand : inst.operands)
        use(temporaryOf(operand), inst);
    for (const Edge &edge : block.edges)
      for (Edge::Copy copy : edge.copies)
        use(temporaryAt(copy.from), block.instructions.back());
  }

  void placeTemporaries(const Block &block) {
    auto releaseAfter = [&](Result *result, const Instruction &inst) {
      if (!result || result->lastUse != &inst)
        return;
      result->lastUse = nullptr;
      unused[result->cells].push_back(renamed[result->first]);
    };
    for (const Instruction &inst : block.instructions) {
      Result *result = inst.fallsThrough() ? temporaryOf(inst.result) : nullptr;
      if (result) {
        llvm::SmallVector<uint32_t> &free = unused[result->cells];
        uint32_t first =
            free.empty()
                ? std::exchange(registerCount, registerCount + result->cells)
                : free.pop_back_val();
        std::iota(&renamed[result->first],
                  &renamed[result->first] + result->cells, first);
      }
      releaseAfter(result, inst);
      for (const Slot &operand : inst.operands)
        releaseAfter(temporaryOf(operand), inst);
    }
    for (const Edge &edge : block.edges)
      for (Edge::Copy copy : edge.copies)
        releaseAfter(temporaryAt(copy.from), block.instructions.back());
  }

  void rename() {
    auto renameSlot = [&](Slot &slot) {
      slot.first = slot.type->cells ? renamed[slot.first] : 0;
    };
    llvm::for_each(function.parameters, renameSlot);
    llvm::for_each(function.byValue, renameSlot);
    for (Function::Constant &constant : function.constants)
      constant.index = renamed[constant.index];
    for (Block &block : function.blocks) {
      for (Instruction &inst : block.instructions) {
        if (inst.fallsThrough())
          renameSlot(inst.result);
        llvm::for_each(inst.operands, renameSlot);
      }
      for (Edge &edge : block.edges)
        for (Edge::Copy &copy : edge.copies)
          copy = {renamed[copy.from], renamed[copy.to]};
    }
    function.registerCount = registerCount;
  }

  Function &function;
  std::vector<Result> results;
  /// By old register: its index in `results`, and its new number.
  std::vector<uint32_t> resultAt;
  std::vector<uint32_t> renamed;
  uint32_t registerCount = 0;
  /// The first registers of dead temporaries, by their size.
  llvm::DenseMap<uint32_t, llvm::SmallVector<uint32_t>> unused;
};

} // namespace

void reuseRegisters(Function &function) { RegisterReuse(function).run(); }

} // namespace spvflow::interpreter
