//===- Flow.cpp - A function as steps and choices -------------------------===//

#include "validate/prover/Flow.h"

using namespace llvm;

namespace spvflow::validate::prover {
namespace {
using Kind = Expression::Kind;

/// Whether the instruction gives the same value whenever it is run, has no
/// other effect, and is of a kind that translators add, move or repeat.
bool isPure(const Program &program, const Node &node) {
  switch (node.opcode) {
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
  case Op::OpPtrAccessChain:
  case Op::OpInBoundsPtrAccessChain:
  case Op::OpImageTexelPointer:
  case Op::OpSampledImage:
  case Op::OpImage:
  case Op::OpCopyObject:
  case Op::OpIEqual:
  case Op::OpINotEqual:
  case Op::OpLogicalNot:
    return true;
  case Op::OpCompositeConstruct:
    return program[node.type].opcode == Op::OpTypeVector &&
           program[program[node.type][0]].opcode == Op::OpTypeBool;
  case Op::OpLoad: {
    if (node.operands.size() != 1 || !node.operands[0].isNode)
      return false;
    const Node &pointer = program[program[node[0]].type];
    return pointer[0] == uint32_t(spv::StorageClass::UniformConstant) &&
           is_contained({Op::OpTypeImage, Op::OpTypeSampler,
                         Op::OpTypeSampledImage, Op::OpTypePointer,
                         Op::OpTypeAccelerationStructureKHR},
                        program[node.type].opcode);
  }
  default:
    return false;
  }
}

bool isSameWay(const Way &a, const Way &b) {
  return a.target == b.target && a.arguments == b.arguments;
}

class FlowBuilder {
public:
  FlowBuilder(Flow &flow, Terms &terms, Expressions &expressions, Side side,
              Reading reading)
      : flow(flow), program(flow.program), body(flow.body), terms(terms),
        expressions(expressions), side(side), reading(reading),
        values(body.size()) {}

  void run();

private:
  ExprId &slotOf(NodeId node) { return values[node - body.begin]; }
  ExprId valueOf(NodeId node);
  ExprId leaf(Kind kind, NodeId node, Term head = 0) {
    return expressions.add(
        {kind, side, node, head, terms.decorations(side, program[node])});
  }

  ArrayRef<Edge> takenEdges(BlockIndex block) const;
  void findOrder();
  ExprId soleInput(BlockIndex block, size_t parameter);
  void addPhis(BlockIndex block);
  void addVariable(NodeId id, bool runsOnce);
  ExprId unsplat(ExprId condition) const;
  void addInstruction(NodeId id);
  void addWays(BlockIndex block);
  void shorten(BlockIndex block);
  DenseSet<ExprId> findValuesInUse() const;
  void bypassRelays();
  /// By block, the ways into it, each with the block that it leaves.
  using Sources =
      std::vector<SmallVector<std::pair<BlockIndex, const Way *>, 2>>;
  Sources findSources() const;
  void findTestedPhis(const Sources &sources);
  void findEndless(const Sources &sources);

  Flow &flow;
  const Program &program;
  const Body &body;
  Terms &terms;
  Expressions &expressions;
  Side side;
  Reading reading;

  std::vector<ExprId> values;
  /// The reachable blocks in reverse post-order, and by block its place there.
  std::vector<BlockIndex> order, ranks;
  std::vector<bool> mayRepeat;
  std::vector<SmallVector<const Edge *, 2>> incoming;
  /// By block, the parameters that remain phis.
  std::vector<SmallVector<uint32_t, 2>> kept;
};

/// Zero for a local value that has not been met yet.
ExprId FlowBuilder::valueOf(NodeId node) {
  if (!program[node].isLocal)
    return leaf(program[node].opcode == Op::OpUndef ? Kind::Undef
                                                    : Kind::Global,
                node, terms.of(side, node));
  return node >= body.begin && node < body.end ? slotOf(node) : 0;
}

ArrayRef<Edge> FlowBuilder::takenEdges(BlockIndex index) const {
  const Block &block = body.blocks[index];
  std::optional<uint64_t> value = block.edges.size() > 1
                                      ? program.scalar(program[block.branch][0])
                                      : std::nullopt;
  if (!value)
    return block.edges;
  for (const Edge &edge : block.edges)
    if (edge.literal == value)
      return edge;
  return block.edges[0];
}

void FlowBuilder::findOrder() {
  size_t count = body.blocks.size();
  cfg::Graph graph;
  for (BlockIndex block = 0; block < count; ++block) {
    graph.addBlock();
    for (const Edge &edge : takenEdges(block))
      graph.addSuccessor(edge.target);
  }
  order = graph.postOrder();
  std::reverse(order.begin(), order.end());
  ranks.resize(count);
  for (auto [rank, block] : enumerate(order))
    ranks[block] = rank;

  // A block on a cycle lies between the ends of some edge that goes backward.
  incoming.resize(count);
  mayRepeat.resize(count);
  size_t earliest = count;
  for (BlockIndex block : reverse(order)) {
    for (const Edge &edge : takenEdges(block)) {
      incoming[edge.target].push_back(&edge);
      earliest = std::min<size_t>(earliest, ranks[edge.target]);
    }
    mayRepeat[block] = earliest <= ranks[block];
  }
}

/// The one value that a parameter ever gets, if that is plain to see.
ExprId FlowBuilder::soleInput(BlockIndex block, size_t parameter) {
  ExprId sole = 0;
  for (const Edge *edge : incoming[block]) {
    NodeId argument = edge->arguments[parameter];
    if (argument == body.blocks[block].parameters[parameter])
      continue;
    ExprId value = valueOf(argument);
    if (!value || (sole && value != sole))
      return 0;
    sole = value;
  }
  return sole;
}

void FlowBuilder::addPhis(BlockIndex block) {
  ArrayRef<NodeId> parameters = body.blocks[block].parameters;
  // All inputs are read before any parameter is defined, as a back edge that
  // passes one parameter to another passes its old value.
  SmallVector<ExprId> inputs;
  for (size_t index = 0; index < parameters.size(); ++index)
    inputs.push_back(soleInput(block, index));
  for (auto [index, node, value] : enumerate(parameters, inputs)) {
    if (!value) {
      value = expressions.add({Kind::Phi, side, node});
      flow.stretches[block].phis.push_back(value);
      kept[block].push_back(index);
    }
    if (Term decorations = terms.decorations(side, program[node]))
      value = expressions.add(
          {Kind::Decorated, side, node, decorations, decorations, {value}});
    slotOf(node) = value;
  }
}

/// An initializer that is not hoisted is a store at the variable's place.
void FlowBuilder::addVariable(NodeId id, bool runsOnce) {
  Node variable = program[id];
  bool stores = variable.operands.size() == 2 && variable.operands[1].isNode &&
                (!runsOnce || program[variable[1]].isLocal);
  if (stores)
    variable.operands.pop_back();
  slotOf(id) = leaf(Kind::Variable, id, terms.contents(side, variable));
  if (stores)
    flow.steps.push_back(
        {id,
         terms.head(
             side,
             {Op::OpStore, 0, true, {Operand::node(0), Operand::node(0)}}),
         {slotOf(id), valueOf(program[id][1])},
         0});
}

/// To select by a vector of one Boolean is to select by that Boolean.
ExprId FlowBuilder::unsplat(ExprId condition) const {
  const Expression &value = expressions[condition];
  const Node &node = program[value.node];
  bool isSplat = value.kind == Kind::Pure && !value.decorations &&
                 node.opcode == Op::OpCompositeConstruct &&
                 value.operands.size() == program[node.type][1] &&
                 !value.operands.empty() && all_equal(value.operands);
  return isSplat ? value.operands[0] : condition;
}

void FlowBuilder::addInstruction(NodeId id) {
  const Node &node = program[id];
  SmallVector<ExprId, 2> operands;
  for (Operand operand : node.operands)
    if (operand.isNode)
      operands.push_back(valueOf(operand.value));
  if (is_contained(operands, 0U))
    return expressions.budget.giveUp("an operand is not a value");
  if (node.opcode == Op::OpSelect && !operands.empty())
    operands[0] = unsplat(operands[0]);
  if (node.opcode == Op::OpCopyObject && node.decorations.empty() &&
      operands.size() == 1) {
    slotOf(id) = operands[0];
  } else if (isPure(program, node)) {
    Node uniform = node;
    erase_if(uniform.decorations, [&](NodeId decoration) {
      return program[decoration][1] == uint32_t(spv::Decoration::NonUniform);
    });
    slotOf(id) = expressions.add(
        {Kind::Pure,
         side,
         id,
         terms.head(side, uniform),
         terms.decorations(side, node),
         operands,
         {},
         uniform.decorations.size() != node.decorations.size()});
  } else {
    if (node.type)
      slotOf(id) = expressions.add({Kind::Result,
                                    side,
                                    id,
                                    0,
                                    terms.decorations(side, node),
                                    {},
                                    flow.steps.size()});
    flow.steps.push_back({id, terms.head(side, node), operands, slotOf(id)});
  }
}

void FlowBuilder::addWays(BlockIndex index) {
  const Block &block = body.blocks[index];
  Stretch &stretch = flow.stretches[index];
  for (const Edge &edge : takenEdges(index)) {
    Passage passage{block.branch,
                    static_cast<uint32_t>(&edge - block.edges.data()),
                    edge.literal};
    Way way{passage, passage, edge.target};
    for (uint32_t parameter : kept[edge.target])
      way.arguments.push_back(valueOf(edge.arguments[parameter]));
    if (is_contained(way.arguments, 0U))
      expressions.budget.giveUp("an argument is not a value");
    stretch.ways.push_back(std::move(way));
  }
  if (stretch.ways.size() < 2)
    return;
  stretch.condition = valueOf(program[block.branch][0]);
  if (!stretch.condition)
    expressions.budget.giveUp("a condition is not a value");
  sort(stretch.ways, [](const Way &a, const Way &b) {
    return a.start.literal < b.start.literal;
  });
  for (size_t i = 1; i < stretch.ways.size(); ++i)
    if (stretch.ways[i].start.literal == stretch.ways[i - 1].start.literal)
      expressions.budget.giveUp("a switch repeats a case");
}

/// The blocks after this one in `order` have been shortened already.
void FlowBuilder::shorten(BlockIndex block) {
  Stretch &stretch = flow.stretches[block];
  auto dropIdleChoice = [&] {
    if (stretch.condition && all_of(stretch.ways, [&](const Way &way) {
          return isSameWay(way, stretch.ways[0]);
        })) {
      stretch.ways.truncate(1);
      stretch.condition = 0;
    }
  };
  dropIdleChoice();
  for (Way &way : stretch.ways) {
    const Stretch &next = flow.stretches[way.target];
    if (ranks[way.target] <= ranks[block] || !next.phis.empty() ||
        next.begin != next.end || next.ways.size() != 1)
      continue;
    expressions.budget.spend(next.ways[0].arguments.size());
    Passage start = way.start;
    way = next.ways[0];
    way.start = start;
  }
  if (reading.skipsIdleChoices)
    dropIdleChoice();
}

/// All values with a phi in them, but for the phis that do no more than leave
/// their own block as arguments.
DenseSet<ExprId> FlowBuilder::findValuesInUse() const {
  SmallVector<ExprId> work;
  for (const Step &step : flow.steps)
    append_range(work, step.operands);
  std::vector<bool> isEntered(body.blocks.size());
  isEntered[0] = true;
  for (const Stretch &stretch : flow.stretches)
    for (const Way &way : stretch.ways)
      isEntered[way.target] = true;
  for (auto [stretch, counts] : zip(flow.stretches, isEntered)) {
    work.push_back(stretch.condition);
    for (const Way &way : stretch.ways)
      for (ExprId argument : way.arguments)
        if (counts && !llvm::binary_search(stretch.phis, argument))
          work.push_back(argument);
  }
  DenseSet<ExprId> used;
  while (!work.empty())
    if (ExprId value = work.pop_back_val();
        expressions[value].has(Kind::Phi) && used.insert(value).second)
      append_range(work, expressions[value].operands);
  return used;
}

/// A relay only hands its phis on to the next block, as the merges of a nest
/// do. Each way into a chain of them would otherwise be walked to its end.
void FlowBuilder::bypassRelays() {
  auto handsOn = [&](const Stretch &stretch) {
    return !stretch.phis.empty() && stretch.begin == stretch.end &&
           stretch.ways.size() == 1 &&
           all_of(stretch.ways[0].arguments, [&](ExprId argument) {
             return llvm::binary_search(stretch.phis, argument);
           });
  };
  if (none_of(flow.stretches, handsOn))
    return;
  DenseSet<ExprId> used = findValuesInUse();
  std::vector<bool> isRelay(body.blocks.size());
  for (BlockIndex block : reverse(order)) {
    Stretch &stretch = flow.stretches[block];
    for (Way &way : stretch.ways) {
      if (!isRelay[way.target])
        continue;
      const Stretch &relay = flow.stretches[way.target];
      SmallVector<ExprId, 2> arguments;
      for (ExprId phi : relay.ways[0].arguments)
        arguments.push_back(
            way.arguments[lower_bound(relay.phis, phi) - relay.phis.begin()]);
      expressions.budget.spend(arguments.size());
      way.target = relay.ways[0].target;
      way.arguments = std::move(arguments);
    }
    isRelay[block] = handsOn(stretch) && none_of(stretch.phis, [&](ExprId phi) {
                       return used.contains(phi);
                     });
  }
}

FlowBuilder::Sources FlowBuilder::findSources() const {
  Sources sources(body.blocks.size());
  for (BlockIndex block : order)
    for (const Way &way : flow.stretches[block].ways)
      sources[way.target].emplace_back(block, &way);
  return sources;
}

/// Liveness, for the phis that conditions depend on. It only says which
/// constants are worth remembering, so a phi that it misses is no error.
void FlowBuilder::findTestedPhis(const Sources &sources) {
  struct Home {
    BlockIndex block;
    size_t index;
  };
  DenseMap<ExprId, Home> homes;
  SmallVector<std::pair<BlockIndex, ExprId>> uses;
  for (BlockIndex block : order) {
    const Stretch &stretch = flow.stretches[block];
    for (auto [index, phi] : enumerate(stretch.phis))
      homes[phi] = {block, index};
    uses.emplace_back(block, stretch.condition);
  }
  DenseSet<std::pair<BlockIndex, ExprId>> seen;
  while (!uses.empty() && expressions.budget.spend()) {
    auto [block, value] = uses.pop_back_val();
    if (!expressions[value].has(Kind::Phi) ||
        !seen.insert({block, value}).second)
      continue;
    for (ExprId operand : expressions[value].operands)
      uses.emplace_back(block, operand);
    if (expressions[value].kind != Kind::Phi)
      continue;
    flow.stretches[block].tested.push_back(value);
    const Home &home = homes.at(value);
    for (auto [source, way] : sources[block])
      uses.emplace_back(source, block == home.block ? way->arguments[home.index]
                                                    : value);
  }
}

void FlowBuilder::findEndless(const Sources &sources) {
  SmallVector<BlockIndex> work;
  for (BlockIndex block : order) {
    Stretch &stretch = flow.stretches[block];
    stretch.isEndless = !stretch.ways.empty();
    if (stretch.begin != stretch.end || stretch.ways.empty())
      work.push_back(block);
  }
  while (!work.empty())
    for (BlockIndex source : make_first_range(sources[work.pop_back_val()]))
      if (std::exchange(flow.stretches[source].isEndless, false))
        work.push_back(source);
}

void FlowBuilder::run() {
  for (NodeId parameter : body.parameters)
    flow.parameters.push_back(slotOf(parameter) =
                                  leaf(Kind::Result, parameter));
  findOrder();
  flow.stretches.resize(body.blocks.size());
  kept.resize(body.blocks.size());
  size_t instructions = 0;
  for (BlockIndex block : order)
    instructions += body.blocks[block].instructions.size();
  flow.steps.reserve(instructions);
  for (BlockIndex block : order) {
    addPhis(block);
    flow.stretches[block].begin = flow.steps.size();
    for (NodeId node : body.blocks[block].instructions) {
      if (program[node].opcode == Op::OpVariable)
        addVariable(node, block == 0 || (reading.hoistsEveryInitializer &&
                                         !mayRepeat[block]));
      else
        addInstruction(node);
    }
    flow.stretches[block].end = flow.steps.size();
  }
  for (BlockIndex block : reverse(order)) {
    addWays(block);
    shorten(block);
  }
  bypassRelays();
  const Sources sources = findSources();
  findTestedPhis(sources);
  if (is_contained(mayRepeat, true))
    findEndless(sources);
}
} // namespace

const Way &Stretch::wayFor(uint64_t value) const {
  const Way *found = partition_point(
      ways, [&](const Way &way) { return way.start.literal < value; });
  return found != ways.end() && found->start.literal == value ? *found
                                                              : ways[0];
}

Flow::Flow(Terms &terms, Expressions &expressions, Side side, const Body &body,
           Reading reading)
    : program(terms.program(side)), body(body) {
  FlowBuilder(*this, terms, expressions, side, reading).run();
}

} // namespace spvflow::validate::prover
