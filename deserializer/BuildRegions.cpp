//===- BuildRegions.cpp - A flat function to regions ----------------------===//

#include "deserializer/BuildRegions.h"

#include "cfg/FlatValues.h"
#include "dialect/NarrowSwitch.h"

using namespace mlir;
using spvflow::cfg::BlockIndex;
using spvflow::cfg::BranchKind;
using spvflow::cfg::ConstructTree;

namespace spvflow::deserializer {
namespace {
namespace raw = dialect::raw;

class RegionBuilder {
public:
  RegionBuilder(const cfg::FlatFunction &function, const ConstructTree *tree,
                size_t offset, Block *entry, OpFactory &factory,
                Locator *locator)
      : function(function), tree(tree), offset(offset), factory(factory),
        locator(locator), values(factory.values),
        source(factory.globals.source), builder(source.context),
        blocks(function.size()), current(entry) {}
  ~RegionBuilder();

  void run();

private:
  template <typename OpType>
  OperationName nameOf() const {
    return *RegisteredOperationName::lookup(TypeID::get<OpType>(),
                                            source.context);
  }
  Block *blockFor(BlockIndex block);
  /// Whether the block carries on the one block that a continue construct
  /// becomes.
  bool continuesChain(BlockIndex block) const {
    const ConstructTree::Construct *construct =
        tree ? &(*tree)[tree->around(block)] : nullptr;
    return construct && construct->kind == ConstructTree::Kind::Continue &&
           construct->head != block && !function[block].merge.isLoop();
  }
  void begin(BlockIndex block);
  void buildBody(BlockIndex block);
  void end(BlockIndex block);
  void openRegion(BlockIndex header);
  ArrayAttr spellControl(const cfg::FlatMerge &merge);
  void buildBranch(const cfg::FlatBranch &branch);
  Value widenSelector(Value selector, const cfg::FlatBranch &branch);
  Operation *buildSwitch(const cfg::FlatBranch &branch);
  void numberLabels(ArrayRef<BlockIndex> order);
  void markMerge(const cfg::FlatMerge &merge);

  const cfg::FlatFunction &function;
  const ConstructTree *tree;
  size_t offset;
  OpFactory &factory;
  Locator *locator;
  Values &values;
  Source &source;
  OpBuilder builder;
  /// Each is made when first named, and joins its region when its turn comes.
  SmallVector<Block *, 32> blocks;
  Block *current;
  /// By merge block, a control that the region op cannot hold.
  DenseMap<BlockIndex, ArrayAttr> rawControls;
  DenseMap<BlockIndex, IntegerAttr> labels;
  SmallVector<Value, 8> operands;
  SmallVector<Block *, 2> successors;
  std::optional<OperationName> branchName, conditionalName, mergeName;
};

RegionBuilder::~RegionBuilder() {
  if (!source.failed())
    return;
  for (Block *block : blocks) {
    if (block && !block->getParent()) {
      block->dropAllDefinedValueUses();
      delete block;
    }
  }
}

Block *RegionBuilder::blockFor(BlockIndex block) {
  if (!blocks[block]) {
    blocks[block] = new Block;
    for (const cfg::Parameter &parameter : function[block].parameters)
      blocks[block]->addArgument(factory.globals.valueType(parameter.type),
                                 source.location());
  }
  return blocks[block];
}

void RegionBuilder::begin(BlockIndex block) {
  bool isMerge = tree && tree->mergedAt(block) != ConstructTree::kNone;
  bool isNew = isMerge || !continuesChain(block);
  if (locator)
    locator->startBlock(function[block], offset, isNew);
  if (!isNew)
    return;
  Operation *parent = values.innermost();
  current = blockFor(block);
  if (locator)
    locator->locatePhis(function[block], current);
  parent->getRegion(0).push_back(current);
  ValueRange given = current->getArguments();
  if (isMerge) {
    Operation *merge = factory.create(*mergeName, {}, given);
    merge->setLoc(parent->getLoc());
    if (ArrayAttr control = rawControls.lookup(block))
      merge->setDiscardableAttr(raw::kControl, control);
    current->push_back(merge);
    values.leave();
    current = parent->getBlock();
    given = parent->getResults();
  }
  size_t index = 0;
  for (const cfg::Parameter &parameter : function[block].parameters)
    factory.definePhi(parameter.id, given[index++], current);
}

void RegionBuilder::buildBody(BlockIndex block) {
  const cfg::FlatBlock &data = function[block];
  // Code that a rewrite has added lies past the function's own words.
  size_t at = data.body.begin;
  cfg::forEachInstruction(function.words(data.body), [&](WordsRef words) {
    source.current = offset + std::min<size_t>(at, data.origin);
    at += words.size();
    // The verifier of spirv.Unreachable refuses it in an entry block.
    if (binary::opcodeOf(words[0]) == Op::OpUnreachable &&
        current->isEntryBlock()) {
      Block *last = &current->getParent()->emplaceBlock();
      current->push_back(
          spirv::BranchOp::create(builder, source.location(), last));
      current = last;
    }
    if (!source.failed())
      factory.build(words, current);
    if (locator && !source.failed())
      locator->locateInstruction(words, current);
  });
  source.current = offset + data.origin;
}

ArrayAttr RegionBuilder::spellControl(const cfg::FlatMerge &merge) {
  size_t first = merge.isLoop() ? 3 : 2;
  SmallVector<uint32_t> words(first);
  llvm::append_range(words, function.words(merge.control));
  words[0] = binary::firstWord(
      merge.isLoop() ? Op::OpLoopMerge : Op::OpSelectionMerge, words.size());
  return factory.globals.spellOperands(words, first);
}

void RegionBuilder::openRegion(BlockIndex header) {
  const cfg::FlatMerge &merge = function[header].merge;
  // The ops' text takes one bit at most, and no operands.
  WordsRef control = function.words(merge.control);
  uint32_t mask = control[0];
  bool isKnown = merge.isLoop()
                     ? spirv::symbolizeLoopControl(mask).has_value()
                     : spirv::symbolizeSelectionControl(mask).has_value();
  if (!isKnown || control.size() > 1 || llvm::popcount(mask) > 1) {
    source.needRaw("this loop or selection control");
    rawControls[merge.block] = spellControl(merge);
    mask = 0;
  }
  TypeRange results =
      ValueRange(blockFor(merge.block)->getArguments()).getTypes();
  Operation *op = factory.regionOp(merge.isLoop(), mask, results);
  current->push_back(op);
  values.enter(op);
  current = &op->getRegion(0).emplaceBlock();
}

Value RegionBuilder::widenSelector(Value selector,
                                   const cfg::FlatBranch &branch) {
  if (branch.caseWords > 2)
    source.error() << "a switch on more than 64 bits is not supported";
  bool isSigned = factory.globals.isSignedPlaceholder(selector.getType());
  OperationState state(
      source.location(),
      raw::kPrefix.str() + (isSigned ? "SConvert" : "UConvert"), selector,
      builder.getIntegerType(branch.caseWords == 1 ? 32 : 64));
  state.addAttribute(dialect::kSelectorAttribute, builder.getUnitAttr());
  current->push_back(Operation::create(state));
  return current->back().getResult(0);
}

/// `operands` and `successors` are filled in.
Operation *RegionBuilder::buildSwitch(const cfg::FlatBranch &branch) {
  if (!isa<IntegerType>(operands[0].getType()))
    operands[0] = widenSelector(operands[0], branch);
  auto type = cast<IntegerType>(operands[0].getType());
  SmallVector<APInt> literals;
  SmallVector<int32_t> counts;
  for (const cfg::FlatEdge &edge : llvm::drop_begin(branch.edges)) {
    literals.push_back(APInt(64, edge.literal).trunc(type.getWidth()));
    counts.push_back(edge.arguments.size());
  }
  auto op = cast<spirv::SwitchOp>(
      factory.create(nameOf<spirv::SwitchOp>(), {}, operands, successors));
  auto &properties = op.getProperties();
  int32_t ofDefault = branch.edges[0].arguments.size();
  properties.operandSegmentSizes = {
      1, ofDefault, static_cast<int32_t>(operands.size()) - 1 - ofDefault};
  properties.case_operand_segments = builder.getDenseI32ArrayAttr(counts);
  if (!literals.empty())
    properties.literals = DenseIntElementsAttr::get(
        VectorType::get(literals.size(), type), literals);
  return op;
}

void RegionBuilder::buildBranch(const cfg::FlatBranch &branch) {
  operands.clear();
  successors.clear();
  if (branch.kind != BranchKind::Plain)
    operands.push_back(values.get(branch.condition));
  for (const cfg::FlatEdge &edge : branch.edges) {
    successors.push_back(blockFor(edge.target));
    for (Id argument : edge.arguments)
      operands.push_back(values.get(argument));
  }
  if (branch.kind == BranchKind::Plain)
    return current->push_back(
        factory.create(*branchName, {}, operands, successors));
  if (branch.kind == BranchKind::Switch)
    return current->push_back(buildSwitch(branch));
  auto op = cast<spirv::BranchConditionalOp>(
      factory.create(*conditionalName, {}, operands, successors));
  op.getProperties().operandSegmentSizes = {
      1, static_cast<int32_t>(branch.edges[0].arguments.size()),
      static_cast<int32_t>(branch.edges[1].arguments.size())};
  if (branch.hasWeights)
    op.setBranchWeightsAttr(builder.getI32ArrayAttr(
        {static_cast<int32_t>(branch.edges[0].literal),
         static_cast<int32_t>(branch.edges[1].literal)}));
  current->push_back(op);
}

void RegionBuilder::end(BlockIndex block) {
  const cfg::FlatBlock &data = function[block];
  if (!tree) {
    if (data.merge.isDeclared())
      markMerge(data.merge);
  } else if (data.merge.isSelection()) {
    openRegion(block);
  } else if (data.branch.kind == BranchKind::Plain) {
    const cfg::FlatEdge &edge = data.branch.edges[0];
    bool staysInside = tree->around(edge.target) == tree->inside(block);
    if (staysInside && function[edge.target].merge.isLoop()) {
      openRegion(edge.target);
    } else if (staysInside && continuesChain(edge.target)) {
      for (auto [parameter, argument] :
           llvm::zip(function[edge.target].parameters, edge.arguments)) {
        factory.definePhi(parameter.id, values.get(argument), current);
        if (locator)
          locator->aliasPhi(parameter.id, argument);
      }
      return;
    }
  }
  buildBranch(data.branch);
  if (locator)
    locator->locateTerminator(&current->back());
}

void RegionBuilder::numberLabels(ArrayRef<BlockIndex> order) {
  for (BlockIndex block : order)
    for (BlockIndex named :
         {function[block].merge.block, function[block].merge.continueTarget})
      if (named != cfg::kNoBlock)
        labels.try_emplace(named, builder.getI64IntegerAttr(labels.size() + 1));
}

void RegionBuilder::markMerge(const cfg::FlatMerge &merge) {
  source.needRaw("merge instructions that do not nest");
  OperationState state(source.location(), raw::kMergeOp);
  state.addAttribute(raw::kLabel, labels.lookup(merge.block));
  if (merge.isLoop())
    state.addAttribute(raw::kContinue, labels.lookup(merge.continueTarget));
  state.addAttribute(raw::kOperands, spellControl(merge));
  current->push_back(Operation::create(state));
}

void RegionBuilder::run() {
  if (function.size() == 1) {
    if (locator)
      locator->startBlock(function[0], offset, /*isNew=*/true);
    return buildBody(0);
  }
  branchName = nameOf<spirv::BranchOp>();
  conditionalName = nameOf<spirv::BranchConditionalOp>();
  mergeName = nameOf<spirv::MergeOp>();
  std::vector<BlockIndex> plainOrder;
  if (!tree)
    numberLabels(plainOrder =
                     cfg::structuredOrder(function, /*followMerges=*/false));
  Location unknown = builder.getUnknownLoc();
  for (BlockIndex block : tree ? tree->order() : ArrayRef(plainOrder)) {
    // An OpLine lasts to the end of its block.
    source.line = {};
    if (block != 0)
      begin(block);
    else if (locator)
      locator->startBlock(function[0], offset, /*isNew=*/true);
    if (IntegerAttr label = labels.lookup(block)) {
      OperationState state(unknown, raw::kLabelOp);
      state.addAttribute(raw::kLabel, label);
      current->push_back(Operation::create(state));
    }
    buildBody(block);
    if (source.failed())
      return;
    if (function[block].branch.kind != BranchKind::Exit)
      end(block);
  }
}
} // namespace

void buildRegions(const cfg::FlatFunction &function, const ConstructTree *tree,
                  size_t offset, Block *entry, OpFactory &factory,
                  Locator *locator) {
  RegionBuilder(function, tree, offset, entry, factory, locator).run();
}

} // namespace spvflow::deserializer
