//===- ControlFlow.cpp - Selections and counted loops ---------------------===//

#include "fuzz/computations/Arithmetic.h"
#include "fuzz/computations/Statements.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace spvflow::fuzz {
namespace {

Block *addBlock(Emitter &e, Region &region, TypeRange arguments = {}) {
  Block &block = region.emplaceBlock();
  for (mlir::Type type : arguments)
    block.addArgument(type, e.b.getLoc());
  return &block;
}

/// Ends a region op with a block that yields its arguments.
Block *addMergeBlock(Emitter &e, Operation *construct) {
  Block *merge =
      addBlock(e, construct->getRegion(0), construct->getResultTypes());
  e.b.setInsertionPointToEnd(merge);
  spirv::MergeOp::create(e.b, merge->getArguments());
  return merge;
}

Value emitCondition(Emitter &e) {
  return emitComparison(e, e.leaf(e.b.getI32Type())).result;
}

/// `for (i = start; i COMPARISON limit; i += stride)`
struct Counter {
  unsigned width;
  uint64_t start, stride, limit;
  StringRef comparison;
  /// Whether the test follows the increment, as in a do-while loop.
  bool testsLast;

  bool holds(uint64_t bits) const {
    APInt left = APInt(64, bits).trunc(width);
    APInt right = APInt(64, limit).trunc(width);
    if (left == right)
      return comparison.ends_with("Equal") && comparison != "INotEqual";
    if (comparison.front() == 'I')
      return comparison == "INotEqual";
    bool isLess = comparison.front() == 'S' ? left.slt(right) : left.ult(right);
    return isLess == comparison.contains("Less");
  }
  bool endsSoon() const {
    constexpr uint64_t kMaxTrips = 10;
    return llvm::any_of(
        llvm::seq<uint64_t>(testsLast, kMaxTrips),
        [&](auto trip) { return !holds(start + trip * stride); });
  }
};

/// The counter may start at a boundary, pass its limit, or wrap around.
Counter drawCounter(Emitter &e, unsigned width) {
  static constexpr int64_t kStrides[] = {1, 1, 1, -1, -1, 2, 3, -2};
  Counter counter{width};
  do {
    counter.start =
        e.random.oneIn(2) ? e.random.below(4) : e.drawBoundary(width);
    counter.stride =
        e.random.oneIn(8) ? e.drawBoundary(width) : e.random.pick(kStrides);
    counter.limit = counter.start + counter.stride * e.random.below(6);
    counter.limit += e.random.oneIn(3);
    counter.comparison = e.random.pick(kIntegerComparisons);
    counter.testsLast = e.random.oneIn(4);
  } while (!counter.endsSoon() ||
           (!counter.holds(counter.start) && !e.random.oneIn(8)));
  return counter;
}

} // namespace

void emitSelection(Emitter &e, ArrayRef<uint64_t> steps) {
  mlir::Type type = e.drawIntegerType();
  Value start = e.input(type);
  bool isSwitch = steps.size() > 2, yields = e.random.oneIn(2);
  Value selector = isSwitch ? e.leaf(e.b.getI32Type()) : emitCondition(e);
  Value variable = e.random.oneIn(3) && yields ? nullptr : e.variable(start);
  // Arms that only store or pass these values can become a select.
  bool areArmsBare = e.random.oneIn(2);
  const Value leaves[] = {e.leaf(type), e.leaf(type), start};
  bool fallsThrough = isSwitch && !yields && e.random.oneIn(2);

  auto selection =
      spirv::SelectionOp::create(e.b, yields ? TypeRange(type) : TypeRange(),
                                 spirv::SelectionControl::None);
  Block *header = addBlock(e, selection.getBody());
  SmallVector<Block *> arms(isSwitch ? 3 : 2);
  for (Block *&arm : arms)
    arm = addBlock(e, selection.getBody());
  Block *merge = addMergeBlock(e, selection);
  e.b.setInsertionPointToEnd(header);
  if (isSwitch)
    spirv::SwitchOp::create(e.b, selector, arms[0], ValueRange(),
                            ArrayRef<int32_t>{0, 1}, ArrayRef(arms).slice(1),
                            ArrayRef<ValueRange>{{}, {}});
  else
    spirv::BranchConditionalOp::create(e.b, selector, arms[0], ValueRange(),
                                       arms[1], ValueRange());
  for (auto [number, arm] : llvm::enumerate(arms)) {
    e.b.setInsertionPointToEnd(arm);
    Value value = leaves[number];
    if (!areArmsBare && number < steps.size()) {
      e.random = Random(steps[number]);
      value = emitIntegerStep(e, variable ? spirv::LoadOp::create(e.b, variable)
                                          : start)
                  .result;
    }
    if (variable)
      spirv::StoreOp::create(e.b, variable, value);
    spirv::BranchOp::create(e.b, fallsThrough && number == 1 ? arms[2] : merge,
                            yields ? ValueRange(value) : ValueRange());
  }
  e.b.setInsertionPointAfter(selection);
  e.output(yields ? selection.getResult(0)
                  : spirv::LoadOp::create(e.b, variable).getResult());
}

void emitLoop(Emitter &e, ArrayRef<uint64_t> steps) {
  mlir::Type type = getElementTypeOrSelf(e.drawIntegerType());
  Counter counter = drawCounter(e, type.getIntOrFloatBitWidth());
  bool subtracts = e.random.oneIn(4), breaks = e.random.oneIn(5),
       swaps = e.random.oneIn(4), exitsOnTrue = e.random.oneIn(5);
  Value limit = e.integer(type, counter.limit);
  if (e.random.oneIn(4)) {
    counter = {counter.width, 0, 1, 0, "SLessThan", counter.testsLast};
    limit = e.op("BitwiseAnd", {e.input(type), e.integer(type, 7)});
  }
  Value stride = e.integer(type, subtracts ? -counter.stride : counter.stride);
  // The loop carries its counter, an accumulator and that one's last value.
  const Value initial[] = {e.integer(type, counter.start), e.leaf(type),
                           e.input(type)};
  Value variable = e.random.oneIn(3) ? e.variable(initial[2]) : nullptr;
  SmallVector<mlir::Type> carried(std::size(initial), type);

  auto loop =
      spirv::LoopOp::create(e.b, carried,
                            e.random.oneIn(3) ? spirv::LoopControl::None
                                              : spirv::LoopControl::Unroll);
  Region &region = loop.getBody();
  Block *entry = addBlock(e, region), *header = addBlock(e, region, carried),
        *body = addBlock(e, region), *latch = addBlock(e, region),
        *merge = addMergeBlock(e, loop);
  auto branchOnTest = [&](ValueRange values, Block *next, ValueRange passed) {
    Value test = e.compare(counter.comparison, {values[0], limit});
    if (exitsOnTrue)
      spirv::BranchConditionalOp::create(e.b, e.op("LogicalNot", test), merge,
                                         values, next, passed);
    else
      spirv::BranchConditionalOp::create(e.b, test, next, passed, merge,
                                         values);
  };
  e.b.setInsertionPointToEnd(entry);
  spirv::BranchOp::create(e.b, header, initial);
  e.b.setInsertionPointToEnd(header);
  if (counter.testsLast)
    spirv::BranchOp::create(e.b, body);
  else
    branchOnTest(header->getArguments(), body, {});

  e.b.setInsertionPointToEnd(body);
  Value index = header->getArgument(0), last = header->getArgument(1);
  Value sum = header->getArgument(swaps ? 2 : 1);
  if (variable)
    sum = e.op("IAdd", {sum, spirv::LoadOp::create(e.b, variable)});
  for (uint64_t seed : steps) {
    e.random = Random(seed);
    sum = e.random.oneIn(2) ? emitJoin(e, sum, index).result
                            : emitIntegerStep(e, sum).result;
  }
  if (variable)
    spirv::StoreOp::create(e.b, variable, sum);
  if (breaks)
    spirv::BranchConditionalOp::create(e.b, emitComparison(e, sum).result,
                                       merge, ValueRange{index, sum, last},
                                       latch, ValueRange());
  else
    spirv::BranchOp::create(e.b, latch);

  e.b.setInsertionPointToEnd(latch);
  const Value next[] = {e.op(subtracts ? "ISub" : "IAdd", {index, stride}), sum,
                        last};
  if (counter.testsLast)
    branchOnTest(next, header, next);
  else
    spirv::BranchOp::create(e.b, header, next);
  e.b.setInsertionPointAfter(loop);
  for (Value result : loop.getResults())
    e.output(result);
}

} // namespace spvflow::fuzz
