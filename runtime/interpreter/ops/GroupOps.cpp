//===- GroupOps.cpp - Votes, shuffles and reductions ----------------------===//

#include "runtime/interpreter/Workgroup.h"
#include "runtime/interpreter/ops/Componentwise.h"
#include "runtime/interpreter/ops/Numbers.h"
#include "runtime/launch/Limits.h"

#include <bitset>
#include <cmath>

using spv::GroupOperation;

namespace spvflow::interpreter {
namespace {

using Ballot = std::bitset<runtime::kMaxSubgroupSize>;

void forActive(const Group &group,
               llvm::function_ref<void(const Lane &, size_t position)> visit) {
  for (auto [position, lane] : llvm::enumerate(group.lanes))
    if (lane)
      visit(*lane, position);
}

void setAll(const Group &group, llvm::ArrayRef<Cell> value) {
  forActive(group, [&](const Lane &lane, size_t) { lane.set(value); });
}

void runElect(const Group &group) {
  size_t first = group.first();
  forActive(group, [&](const Lane &lane, size_t position) {
    lane.set(0, {position == first});
  });
}

template <bool decisive>
void runVote(const Group &group) {
  Cell result{!decisive};
  forActive(group, [&](const Lane &lane, size_t) {
    Cell vote = lane.cell(0);
    if ((result.undef || result.bits != decisive) &&
        (vote.undef || vote.bits == decisive))
      result = vote;
  });
  setAll(group, result);
}

void runAllEqual(const Group &group) {
  const Lane &first = group.leader();
  const Type &type = first.type(0).scalar();
  Cell result{1};
  forActive(group, [&](const Lane &lane, size_t) {
    for (auto [a, b] : llvm::zip(first.cells(0), lane.cells(0))) {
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
  forActive(group, [&](const Lane &lane, size_t position) {
    Cell vote = lane.cell(0), &word = words[position / 32 % 4];
    word.bits |= (vote.bits & 1) << position % 32;
    word.undef = std::max(word.undef, vote.undef);
  });
  setAll(group, words);
}

/// Gives each lane what `query` makes of the ballot in its first operand.
template <IntResult (*query)(const Lane &, Ballot, size_t position)>
void runBallotQuery(const Group &group) {
  forActive(group, [&](const Lane &lane, size_t position) {
    if (lane.propagateUndef())
      return;
    Ballot mask;
    for (size_t bit = 0; bit < std::min<size_t>(group.size, mask.size()); ++bit)
      mask[bit] = lane.cell(0, bit / 32).bits >> bit % 32 & 1;
    IntResult result = query(lane, mask, position);
    lane.set(0, result.isDefined ? Cell{result.value} : lane.undef());
  });
}

IntResult bitAt(Ballot mask, uint64_t index) {
  return index < mask.size() ? IntResult(mask[index]) : IntResult();
}
IntResult ownBit(const Lane &, Ballot mask, size_t position) {
  return bitAt(mask, position);
}
IntResult namedBit(const Lane &lane, Ballot mask, size_t) {
  return bitAt(mask, lane.cell(1).bits);
}

IntResult countBits(const Lane &lane, Ballot mask, size_t position) {
  auto operation = static_cast<GroupOperation>(lane.literal(0));
  if (operation != GroupOperation::Reduce)
    mask &= ~(
        ~Ballot() << (position + (operation == GroupOperation::InclusiveScan)));
  return mask.count();
}

template <bool highest>
IntResult findBit(const Lane &, Ballot mask, size_t) {
  IntResult found;
  for (size_t bit = 0; bit < mask.size(); ++bit)
    if (mask[bit] && (highest || !found.isDefined))
      found = bit;
  return found;
}

/// Gives each lane the first operand of the lane that `source` names. Reading a
/// lane that is absent or not active gives an undefined value.
template <uint64_t (*source)(const Group &, const Lane &, size_t position)>
void runShuffle(const Group &group) {
  forActive(group, [&](const Lane &lane, size_t position) {
    if (lane.operandCount() > 1 && lane.cell(1).undef)
      return lane.fill(lane.cell(1));
    uint64_t from = source(group, lane, position);
    if (from < group.lanes.size() && group.lanes[from])
      lane.set(group.lanes[from]->cells(0));
    else
      lane.fill(lane.undef());
  });
}

uint64_t amount(const Lane &lane) {
  return std::min<uint64_t>(lane.cell(1).bits, UINT32_MAX);
}
uint64_t first(const Group &group, const Lane &, size_t) {
  return group.first();
}
/// A workgroup's broadcast may name its source by two or three coordinates.
uint64_t named(const Group &, const Lane &lane, size_t) {
  uint64_t index = 0;
  for (size_t axis = std::min(lane.type(1).cells, 3U); axis-- > 0;)
    index = index * lane.subgroup.workgroup.dispatch.groupSize[axis] +
            lane.cell(1, axis).bits;
  return index;
}
uint64_t flipped(const Group &, const Lane &lane, size_t position) {
  return position ^ amount(lane);
}
uint64_t below(const Group &, const Lane &lane, size_t position) {
  return position - amount(lane);
}
uint64_t above(const Group &, const Lane &lane, size_t position) {
  return position + amount(lane);
}
uint64_t inQuad(const Group &, const Lane &lane, size_t position) {
  return amount(lane) < 4 ? position / 4 * 4 + amount(lane) : UINT64_MAX;
}
uint64_t acrossQuad(const Group &, const Lane &lane, size_t position) {
  return position ^ (amount(lane) + 1);
}
uint64_t rotated(const Group &group, const Lane &lane, size_t position) {
  uint64_t mask =
      (lane.operandCount() > 2 ? lane.cell(2).bits : group.size) - 1;
  return (position & ~mask) | ((position + amount(lane)) & mask);
}

/// Intel's shuffles read from two values laid end to end across the subgroup.
/// A shuffle up starts from the lane's place in the second.
template <bool isUp>
void runShuffleOfTwo(const Group &group) {
  forActive(group, [&](const Lane &lane, size_t position) {
    Cell delta = lane.cell(2);
    uint64_t index =
        isUp ? group.size + position - delta.bits : position + delta.bits;
    uint64_t from = index % group.size, operand = index / group.size;
    if (!delta.undef && operand < 2 && from < group.lanes.size() &&
        group.lanes[from])
      lane.set(group.lanes[from]->cells(operand));
    else
      lane.fill(delta.undef ? delta : lane.undef());
  });
}

/// The value that leaves any other unchanged under the instruction's combiner.
Cell identityOf(const Lane &lane, const Type &type) {
  llvm::StringRef name = lane.inst.semantics->combiner;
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
                     const Lane &leader, size_t index) {
  const Type &type = leader.resultType().scalar();
  Cell total = identityOf(leader, type);
  forActive(cluster, [&](const Lane &lane, size_t) {
    Cell before = total;
    total = combine(lane, type, total, lane.cell(0, index));
    lane.set(index,
             operation == GroupOperation::ExclusiveScan ? before : total);
  });
  if (operation == GroupOperation::Reduce ||
      operation == GroupOperation::ClusteredReduce)
    forActive(cluster,
              [&](const Lane &lane, size_t) { lane.set(index, total); });
}

void runReduction(const Group &group) {
  const Lane &leader = group.leader();
  auto operation = static_cast<GroupOperation>(leader.literal(0));
  if (operation > GroupOperation::ClusteredReduce)
    return leader.unsupported("partitioned group operations");
  uint64_t size = operation == GroupOperation::ClusteredReduce
                      ? leader.cell(1).bits
                      : group.size;
  if (size == 0 || size > group.size)
    return leader.fault(
        rule::kUndefinedBehavior,
        llvm::formatv("a cluster of {0} does not fit a subgroup of {1}", size,
                      group.size));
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
    uniform("GroupAny", runVote<true>),
    uniform("GroupAll", runVote<false>),
    uniform("GroupBroadcast", runShuffle<named>),
    uniform("GroupIAdd", runReduction, "IAdd"),
    uniform("GroupFAdd", runReduction, "FAdd"),
    uniform("GroupIMulKHR", runReduction, "IMul"),
    uniform("GroupFMulKHR", runReduction, "FMul"),
    uniform("GroupBitwiseAndKHR GroupLogicalAndKHR", runReduction, "BitwiseAnd"),
    uniform("GroupBitwiseOrKHR GroupLogicalOrKHR", runReduction, "BitwiseOr"),
    uniform("GroupBitwiseXorKHR GroupLogicalXorKHR", runReduction, "BitwiseXor"),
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
    active("SubgroupShuffleUpINTEL", runShuffleOfTwo<true>),
    active("SubgroupShuffleDownINTEL", runShuffleOfTwo<false>),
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
