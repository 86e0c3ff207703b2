//===- GroupOps.cpp - Barriers, votes, shuffles and reductions ------------===//

#include "runtime/interpreter/Machine.h"
#include "runtime/launch/Limits.h"

#include <bitset>
#include <cmath>

using spv::GroupOperation;

namespace spvflow::interpreter {
namespace {

using Mask = std::bitset<runtime::kMaxSubgroupSize>;

void forActive(const Group &group,
               llvm::function_ref<void(const Step &, size_t lane)> visit) {
  for (auto [lane, step] : llvm::enumerate(group.lanes))
    if (step)
      visit(*step, lane);
}

size_t firstLane(const Group &group) {
  return llvm::find_if(group.lanes, [](const Step *step) { return step; }) -
         group.lanes.begin();
}

void setAll(const Group &group, llvm::ArrayRef<Cell> value) {
  forActive(group, [&](const Step &step, size_t) { step.set(value); });
}

void runElect(const Group &group) {
  size_t first = firstLane(group);
  forActive(group, [&](const Step &step, size_t lane) {
    step.set(0, {lane == first});
  });
}

template <bool decisive>
void runVote(const Group &group) {
  Cell result{!decisive};
  forActive(group, [&](const Step &step, size_t) {
    Cell vote = step.cell(0);
    if ((result.undef || result.bits != decisive) &&
        (vote.undef || vote.bits == decisive))
      result = vote;
  });
  setAll(group, result);
}

void runAllEqual(const Group &group) {
  const Step &first = *group.lanes[firstLane(group)];
  const Type &type = first.type(0).scalar();
  Cell result{1};
  forActive(group, [&](const Step &step, size_t) {
    for (auto [a, b] : llvm::zip(first.cells(0), step.cells(0))) {
      result.undef = std::max(result.undef, b.undef);
      result.bits &= type.kind == Type::Float
                         ? numberOf(type, a) == numberOf(type, b)
                         : a.bits == b.bits;
    }
  });
  setAll(group, result);
}

void runBallot(const Group &group) {
  Cell words[4];
  forActive(group, [&](const Step &step, size_t lane) {
    Cell vote = step.cell(0), &word = words[lane / 32 % 4];
    word.bits |= (vote.bits & 1) << lane % 32;
    word.undef = std::max(word.undef, vote.undef);
  });
  setAll(group, words);
}

/// Gives each lane what `query` makes of the ballot in its first operand.
template <IntResult (*query)(const Step &, Mask, size_t lane)>
void runBallotQuery(const Group &group) {
  forActive(group, [&](const Step &step, size_t lane) {
    if (step.propagateUndef())
      return;
    Mask mask;
    for (size_t bit = 0; bit < std::min<size_t>(group.size, mask.size()); ++bit)
      mask[bit] = step.cell(0, bit / 32).bits >> bit % 32 & 1;
    IntResult result = query(step, mask, lane);
    step.set(0, result ? Cell{*result} : step.undef());
  });
}

IntResult bitAt(Mask mask, uint64_t index) {
  return index < mask.size() ? IntResult(mask[index]) : std::nullopt;
}
IntResult ownBit(const Step &, Mask mask, size_t lane) {
  return bitAt(mask, lane);
}
IntResult namedBit(const Step &step, Mask mask, size_t) {
  return bitAt(mask, step.cell(1).bits);
}

IntResult countBits(const Step &step, Mask mask, size_t lane) {
  auto operation = static_cast<GroupOperation>(step.literal(0));
  if (operation != GroupOperation::Reduce)
    mask &= ~(~Mask() << (lane + (operation == GroupOperation::InclusiveScan)));
  return mask.count();
}

template <bool highest>
IntResult findBit(const Step &, Mask mask, size_t) {
  IntResult found;
  for (size_t bit = 0; bit < mask.size(); ++bit)
    if (mask[bit] && (highest || !found))
      found = bit;
  return found;
}

/// Gives each lane the first operand of the lane that `source` names. Reading a
/// lane that is absent or not active gives an undefined value.
template <uint64_t (*source)(const Group &, const Step &, size_t lane)>
void runShuffle(const Group &group) {
  forActive(group, [&](const Step &step, size_t lane) {
    if (step.operandCount() > 1 && step.cell(1).undef)
      return llvm::fill(step.results(), step.cell(1));
    uint64_t from = source(group, step, lane);
    if (from < group.lanes.size() && group.lanes[from])
      step.set(group.lanes[from]->cells(0));
    else
      llvm::fill(step.results(), step.undef());
  });
}

uint64_t amount(const Step &step) {
  return std::min<uint64_t>(step.cell(1).bits, UINT32_MAX);
}
uint64_t first(const Group &group, const Step &, size_t) {
  return firstLane(group);
}
/// A workgroup's broadcast may name its source by two or three coordinates.
uint64_t named(const Group &, const Step &step, size_t) {
  uint64_t index = 0;
  for (size_t axis = std::min(step.type(1).cells, 3U); axis-- > 0;)
    index = index * step.machine.groupSize()[axis] + step.cell(1, axis).bits;
  return index;
}
uint64_t flipped(const Group &, const Step &step, size_t lane) {
  return lane ^ amount(step);
}
uint64_t below(const Group &, const Step &step, size_t lane) {
  return lane - amount(step);
}
uint64_t above(const Group &, const Step &step, size_t lane) {
  return lane + amount(step);
}
uint64_t inQuad(const Group &, const Step &step, size_t lane) {
  return amount(step) < 4 ? lane / 4 * 4 + amount(step) : UINT64_MAX;
}
uint64_t acrossQuad(const Group &, const Step &step, size_t lane) {
  return lane ^ (amount(step) + 1);
}
uint64_t rotated(const Group &group, const Step &step, size_t lane) {
  uint64_t mask =
      (step.operandCount() > 2 ? step.cell(2).bits : group.size) - 1;
  return (lane & ~mask) | ((lane + amount(step)) & mask);
}

/// The value that leaves any other unchanged under the instruction's combiner.
Cell identityOf(const Step &step, const Type &type) {
  llvm::StringRef name = step.inst.semantics->combiner;
  uint64_t ones = llvm::maskTrailingOnes<uint64_t>(type.width);
  if (name.ends_with("Mul"))
    return cellOf(type, 1);
  if (name.starts_with("GL.N"))
    return cellOf(type, name == "GL.NMin" ? INFINITY : -INFINITY);
  if (name.starts_with("GL.S"))
    return {name == "GL.SMin" ? ones >> 1 : ones ^ ones >> 1};
  return {name == "GL.UMin" || name == "BitwiseAnd" ? ones : 0};
}

void reduceComponent(const Group &cluster, GroupOperation operation,
                     const Step &leader, size_t index) {
  const Type &type = leader.resultType().scalar();
  Cell total = identityOf(leader, type);
  forActive(cluster, [&](const Step &step, size_t) {
    Cell before = total;
    total = combine(step, type, total, step.cell(0, index));
    step.set(index,
             operation == GroupOperation::ExclusiveScan ? before : total);
  });
  if (operation == GroupOperation::Reduce ||
      operation == GroupOperation::ClusteredReduce)
    forActive(cluster,
              [&](const Step &step, size_t) { step.set(index, total); });
}

void runReduction(const Group &group) {
  const Step &leader = *group.lanes[firstLane(group)];
  auto operation = static_cast<GroupOperation>(leader.literal(0));
  if (operation > GroupOperation::ClusteredReduce)
    return leader.unsupported("partitioned group operations");
  uint64_t size = operation == GroupOperation::ClusteredReduce
                      ? leader.cell(1).bits
                      : group.size;
  if (size == 0 || size > group.size)
    return leader.fault(llvm::formatv(
        "a cluster of {0} does not fit a subgroup of {1}", size, group.size));
  for (size_t start = 0; start < group.lanes.size(); start += size)
    for (size_t index = 0; index < leader.resultType().cells; ++index)
      reduceComponent({group.lanes.drop_front(start).take_front(size)},
                      operation, leader, index);
}

constexpr Semantics active(llvm::StringRef names, void (*run)(const Group &),
                           llvm::StringRef combiner = {}) {
  return {.names = names, .runGroup = run, .combiner = combiner};
}
constexpr Semantics uniform(llvm::StringRef names, void (*run)(const Group &),
                            llvm::StringRef combiner = {}) {
  return {
      .names = names, .runGroup = run, .uniform = true, .combiner = combiner};
}

} // namespace

llvm::ArrayRef<Semantics> groupSemantics() {
  // clang-format off
  static constexpr Semantics table[] = {
    uniform("ControlBarrier", [](const Group &) {}),
    uniform("GroupAny", runVote<true>),
    uniform("GroupAll", runVote<false>),
    uniform("GroupBroadcast", runShuffle<named>),
    uniform("GroupIAdd", runReduction, "IAdd"),
    uniform("GroupFAdd", runReduction, "FAdd"),
    uniform("GroupIMulKHR", runReduction, "IMul"),
    uniform("GroupFMulKHR", runReduction, "FMul"),
    uniform("GroupSMin", runReduction, "GL.SMin"),
    uniform("GroupUMin", runReduction, "GL.UMin"),
    uniform("GroupFMin", runReduction, "GL.NMin"),
    uniform("GroupSMax", runReduction, "GL.SMax"),
    uniform("GroupUMax", runReduction, "GL.UMax"),
    uniform("GroupFMax", runReduction, "GL.NMax"),

    active("GroupNonUniformElect", runElect),
    active("GroupNonUniformAny SubgroupAnyKHR", runVote<true>),
    active("GroupNonUniformAll SubgroupAllKHR", runVote<false>),
    active("GroupNonUniformAllEqual SubgroupAllEqualKHR", runAllEqual),
    active("GroupNonUniformBallot SubgroupBallotKHR", runBallot),
    active("GroupNonUniformInverseBallot", runBallotQuery<ownBit>),
    active("GroupNonUniformBallotBitExtract", runBallotQuery<namedBit>),
    active("GroupNonUniformBallotBitCount", runBallotQuery<countBits>),
    active("GroupNonUniformBallotFindLSB", runBallotQuery<findBit<false>>),
    active("GroupNonUniformBallotFindMSB", runBallotQuery<findBit<true>>),
    active("GroupNonUniformBroadcastFirst SubgroupFirstInvocationKHR", runShuffle<first>),
    active("GroupNonUniformBroadcast GroupNonUniformShuffle SubgroupReadInvocationKHR SubgroupShuffleINTEL", runShuffle<named>),
    active("GroupNonUniformShuffleXor SubgroupShuffleXorINTEL", runShuffle<flipped>),
    active("GroupNonUniformShuffleUp", runShuffle<below>),
    active("GroupNonUniformShuffleDown", runShuffle<above>),
    active("GroupNonUniformQuadBroadcast", runShuffle<inQuad>),
    active("GroupNonUniformQuadSwap", runShuffle<acrossQuad>),
    active("GroupNonUniformRotateKHR", runShuffle<rotated>),
    active("GroupNonUniformIAdd", runReduction, "IAdd"),
    active("GroupNonUniformFAdd", runReduction, "FAdd"),
    active("GroupNonUniformIMul", runReduction, "IMul"),
    active("GroupNonUniformFMul", runReduction, "FMul"),
    active("GroupNonUniformSMin", runReduction, "GL.SMin"),
    active("GroupNonUniformUMin", runReduction, "GL.UMin"),
    active("GroupNonUniformFMin", runReduction, "GL.NMin"),
    active("GroupNonUniformSMax", runReduction, "GL.SMax"),
    active("GroupNonUniformUMax", runReduction, "GL.UMax"),
    active("GroupNonUniformFMax", runReduction, "GL.NMax"),
    active("GroupNonUniformBitwiseAnd GroupNonUniformLogicalAnd", runReduction, "BitwiseAnd"),
    active("GroupNonUniformBitwiseOr GroupNonUniformLogicalOr", runReduction, "BitwiseOr"),
    active("GroupNonUniformBitwiseXor GroupNonUniformLogicalXor", runReduction, "BitwiseXor"),
  };
  // clang-format on
  return table;
}

} // namespace spvflow::interpreter
