//===- Flow.cpp - A function as steps and choices -------------------------===//

#include "validate/prover/Flow.h"

using namespace llvm;

namespace spvflow::validate::prover {
namespace {
using Kind = Expression::Kind;

/// Whether the instruction gives the same value whenever it is run, has no
/// other effect, and is of a kind that translators add, move or repeat.
bool isPure(const ProgramModel &program, const Node &node) {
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

bool isSameEdge(const FlowEdge &a, const FlowEdge &b) {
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
  void addEdges(BlockIndex block);
  bool reconvergesOnEdges(BlockIndex block);
  void shorten(BlockIndex block);
  DenseSet<ExprId> findValuesInUse() const;
  void bypassRelays();
  void findEndless();

  Flow &flow;
  const ProgramModel &program;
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

/// The value that every incoming edge passes to the parameter, or zero if the
/// edges pass different values.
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
      flow.blocks[block].phis.push_back(value);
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

/// Replaces a vector that repeats one Boolean by that Boolean, as the condition
/// of an OpSelect.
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

void FlowBuilder::addEdges(BlockIndex index) {
  const Block &block = body.blocks[index];
  FlowBlock &flowBlock = flow.blocks[index];
  for (const Edge &edge : takenEdges(index)) {
    BodyEdge taken{block.branch,
                   static_cast<uint32_t>(&edge - block.edges.data()),
                   edge.literal};
    FlowEdge flowEdge{taken, taken, edge.target};
    for (uint32_t parameter : kept[edge.target])
      flowEdge.arguments.push_back(valueOf(edge.arguments[parameter]));
    if (is_contained(flowEdge.arguments, 0U))
      expressions.budget.giveUp("an argument is not a value");
    flowBlock.edges.push_back(std::move(flowEdge));
  }
  if (flowBlock.edges.size() < 2)
    return;
  flowBlock.condition = valueOf(program[block.branch][0]);
  if (!flowBlock.condition)
    expressions.budget.giveUp("a condition is not a value");
  sort(flowBlock.edges, [](const FlowEdge &a, const FlowEdge &b) {
    return a.start.literal < b.start.literal;
  });
  for (size_t i = 1; i < flowBlock.edges.size(); ++i)
    if (flowBlock.edges[i].start.literal ==
        flowBlock.edges[i - 1].start.literal)
      expressions.budget.giveUp("a switch repeats a case");
}

/// For a block whose edges have one target: whether invocations that take
/// different edges arrive there together.
bool FlowBuilder::reconvergesOnEdges(BlockIndex block) {
  const cfg::Reconvergence *points = flow.reconvergence;
  if (!points)
    return true;
  SmallVector<BlockIndex> path, firstBlocks, lastWaits;
  for (const FlowEdge &edge : flow.blocks[block].edges) {
    path.clear();
    flow.appendPath(block, edge, path);
    expressions.budget.spend(path.size());
    firstBlocks.push_back(path.front());
    lastWaits.push_back(cfg::kNoBlock);
    for (BlockIndex entered : path)
      if (points->waitsAt(entered, points->afterBranch(block)))
        lastWaits.back() = entered;
  }
  return all_equal(firstBlocks) ||
         (all_equal(lastWaits) && lastWaits[0] != cfg::kNoBlock);
}

/// The blocks after this one in `order` have been shortened already.
void FlowBuilder::shorten(BlockIndex block) {
  FlowBlock &flowBlock = flow.blocks[block];
  auto dropIdleChoice = [&] {
    if (flowBlock.condition &&
        all_of(flowBlock.edges,
               [&](const FlowEdge &edge) {
                 return isSameEdge(edge, flowBlock.edges[0]);
               }) &&
        reconvergesOnEdges(block)) {
      flowBlock.edges.truncate(1);
      flowBlock.condition = 0;
    }
  };
  dropIdleChoice();
  for (FlowEdge &edge : flowBlock.edges) {
    const FlowBlock &next = flow.blocks[edge.target];
    if (ranks[edge.target] <= ranks[block] || !next.phis.empty() ||
        next.begin != next.end || next.edges.size() != 1)
      continue;
    expressions.budget.spend(next.edges[0].arguments.size());
    BodyEdge start = edge.start;
    edge = next.edges[0];
    edge.start = start;
  }
  if (reading.skipsIdleChoices)
    dropIdleChoice();
}

/// The values that depend on a phi and are used. A phi that its own block only
/// passes on as an argument does not count as used.
DenseSet<ExprId> FlowBuilder::findValuesInUse() const {
  SmallVector<ExprId> work;
  for (const Step &step : flow.steps)
    append_range(work, step.operands);
  std::vector<bool> isEntered(body.blocks.size());
  isEntered[0] = true;
  for (const FlowBlock &flowBlock : flow.blocks)
    for (const FlowEdge &edge : flowBlock.edges)
      isEntered[edge.target] = true;
  for (auto [flowBlock, counts] : zip(flow.blocks, isEntered)) {
    work.push_back(flowBlock.condition);
    for (const FlowEdge &edge : flowBlock.edges)
      for (ExprId argument : edge.arguments)
        if (counts && !llvm::binary_search(flowBlock.phis, argument))
          work.push_back(argument);
  }
  DenseSet<ExprId> used;
  while (!work.empty())
    if (ExprId value = work.pop_back_val();
        expressions[value].has(Kind::Phi) && used.insert(value).second)
      append_range(work, expressions[value].operands);
  return used;
}

/// A relay only hands its phis on to the next block, as nested merges
/// do. Each edge into a chain of them would otherwise be walked to its end.
void FlowBuilder::bypassRelays() {
  auto handsOn = [&](const FlowBlock &flowBlock) {
    return !flowBlock.phis.empty() && flowBlock.begin == flowBlock.end &&
           flowBlock.edges.size() == 1 &&
           all_of(flowBlock.edges[0].arguments, [&](ExprId argument) {
             return llvm::binary_search(flowBlock.phis, argument);
           });
  };
  if (none_of(flow.blocks, handsOn))
    return;
  DenseSet<ExprId> used = findValuesInUse();
  std::vector<bool> isRelay(body.blocks.size());
  for (BlockIndex block : reverse(order)) {
    FlowBlock &flowBlock = flow.blocks[block];
    for (FlowEdge &edge : flowBlock.edges) {
      if (!isRelay[edge.target])
        continue;
      const FlowBlock &relay = flow.blocks[edge.target];
      SmallVector<ExprId, 2> arguments;
      for (ExprId phi : relay.edges[0].arguments)
        arguments.push_back(
            edge.arguments[lower_bound(relay.phis, phi) - relay.phis.begin()]);
      expressions.budget.spend(arguments.size());
      edge.target = relay.edges[0].target;
      edge.arguments = std::move(arguments);
    }
    isRelay[block] =
        handsOn(flowBlock) &&
        none_of(flowBlock.phis, [&](ExprId phi) { return used.contains(phi); });
  }
}

void FlowBuilder::findEndless() {
  const cfg::Graph sources = flow.graph().reversed();
  SmallVector<BlockIndex> work;
  for (BlockIndex block : order) {
    FlowBlock &flowBlock = flow.blocks[block];
    flowBlock.isEndless = !flowBlock.edges.empty();
    if (flowBlock.begin != flowBlock.end || flowBlock.edges.empty())
      work.push_back(block);
  }
  while (!work.empty())
    for (BlockIndex source : sources.successors(work.pop_back_val()))
      if (std::exchange(flow.blocks[source].isEndless, false))
        work.push_back(source);
}

void FlowBuilder::run() {
  for (NodeId parameter : body.parameters)
    flow.parameters.push_back(slotOf(parameter) =
                                  leaf(Kind::Result, parameter));
  findOrder();
  flow.blocks.resize(body.blocks.size());
  kept.resize(body.blocks.size());
  size_t instructions = 0;
  for (BlockIndex block : order)
    instructions += body.blocks[block].instructions.size();
  flow.steps.reserve(instructions);
  for (BlockIndex block : order) {
    addPhis(block);
    flow.blocks[block].begin = flow.steps.size();
    for (NodeId node : body.blocks[block].instructions) {
      if (program[node].opcode == Op::OpVariable)
        addVariable(node, block == 0 || (reading.hoistsEveryInitializer &&
                                         !mayRepeat[block]));
      else
        addInstruction(node);
    }
    flow.blocks[block].end = flow.steps.size();
  }
  for (BlockIndex block : reverse(order)) {
    addEdges(block);
    shorten(block);
  }
  bypassRelays();
  if (is_contained(mayRepeat, true))
    findEndless();
}
} // namespace

const FlowEdge &FlowBlock::edgeFor(uint64_t value) const {
  const FlowEdge *found = partition_point(
      edges, [&](const FlowEdge &edge) { return edge.start.literal < value; });
  return found != edges.end() && found->start.literal == value ? *found
                                                               : edges[0];
}

cfg::Graph Flow::graph() const {
  cfg::Graph graph;
  for (const FlowBlock &block : blocks) {
    graph.addBlock();
    for (const FlowEdge &edge : block.edges)
      graph.addSuccessor(edge.target);
  }
  return graph;
}

void Flow::appendPath(BlockIndex block, const FlowEdge &edge,
                      SmallVectorImpl<BlockIndex> &path) const {
  // Each block that the edge skips has one edge left.
  for (const FlowEdge *next = &edge;; next = blocks[block].edges.data()) {
    block = body.blocks[block].edges[next->start.index].target;
    path.push_back(block);
    if (block == edge.target)
      return;
  }
}

Flow::Flow(Terms &terms, Expressions &expressions, Side side, const Body &body,
           Reading reading, const cfg::Reconvergence *reconvergence)
    : program(terms.program(side)), body(body), reconvergence(reconvergence) {
  FlowBuilder(*this, terms, expressions, side, reading).run();
}

} // namespace spvflow::validate::prover
