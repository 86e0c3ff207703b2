//===- Convergence.cpp - Which invocations run together -------------------===//

#include "validate/prover/Convergence.h"

#include "cfg/Loops.h"
#include "cfg/convergence/CompareConvergence.h"
#include "cfg/convergence/ConvergentOps.h"
#include "validate/prover/Explain.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace spvflow::validate::prover {
namespace {
using cfg::BlockRole;

bool isConvergent(const ProgramModel &program, const Node &node) {
  if (node.opcode != Op::OpExtInst)
    return cfg::isConvergent(node.opcode);
  SmallVector<uint32_t> name;
  for (Operand operand : program[node[0]].operands)
    name.push_back(operand.value);
  return cfg::isConvergentSet(binary::readString(name).value_or(""));
}

cfg::Graph graphOf(const Body &body) {
  cfg::Graph graph;
  for (const Block &block : body.blocks) {
    graph.addBlock();
    for (const Edge &edge : block.edges)
      graph.addSuccessor(edge.target);
  }
  return graph;
}

bool declaresMerges(const Body &body) {
  return any_of(body.blocks, [](const Block &block) {
    return block.role.kind != BlockRole::Plain;
  });
}

/// By block, whether a header names it as its merge or continue target.
std::vector<bool> findDeclaredJoins(const Body &body) {
  std::vector<bool> isDeclared(body.blocks.size());
  for (const Block &block : body.blocks)
    for (BlockIndex named : {block.role.merge, block.role.continueTarget})
      if (named != cfg::kNoBlock)
        isDeclared[named] = true;
  return isDeclared;
}

/// Whether some branch neither heads a selection nor is a structured exit.
bool hasPlainBranch(const Body &body, const std::vector<bool> &isDeclared) {
  return any_of(body.blocks, [&](const Block &block) {
    return block.role.kind != BlockRole::SelectionHeader &&
           any_of(block.edges,
                  [&](const Edge &edge) {
                    return edge.target != block.edges[0].target;
                  }) &&
           (block.edges.size() > 2 ||
            none_of(block.edges,
                    [&](const Edge &edge) { return isDeclared[edge.target]; }));
  });
}

/// By loop header, the source of its one back edge.
using Latches = DenseMap<BlockIndex, BlockIndex>;

/// Whether invocations that leave the loop in different iterations reach the
/// back edge of one of the `outerLoops` without having reconverged.
bool leavesLoopDiverged(BlockIndex header, const Latches &outerLoops,
                        const cfg::LoopForest &loops,
                        const cfg::DominatorTree &dominators,
                        const cfg::Reconvergence &points) {
  BlockIndex point = header;
  while (point != points.never() && loops.contains(header, point))
    point = points.parent(point);
  for (BlockIndex outer = loops.loopAround(header); outer != cfg::kNoBlock;
       outer = loops.loopAround(outer)) {
    auto latch = outerLoops.find(outer);
    if (latch != outerLoops.end() &&
        dominators.dominates(header, latch->second) &&
        (point == points.never() || !dominators.dominates(header, point) ||
         !dominators.dominates(point, latch->second)))
      return true;
  }
  return false;
}

/// Whether paths meet in a block at which the source does not reconverge. In a
/// Shader paths must meet at merges, so only without such a block is there sure
/// to be a structure that keeps every set.
bool hasJoinWithoutReconvergence(const Flow &source) {
  const Body &body = source.body;
  const cfg::Graph graph = graphOf(body), sources = graph.reversed();
  const cfg::DominatorTree dominators(graph, sources);
  const std::vector<bool> isDeclared = findDeclaredJoins(body);
  const bool keepsFallThrough = !hasPlainBranch(body, isDeclared);
  std::vector<bool> isVisited(graph.size());
  const std::vector<BlockIndex> postOrder = graph.postOrder();
  const cfg::LoopForest loops(sources, dominators, postOrder);
  Latches plainLoops;
  for (BlockIndex block : reverse(postOrder)) {
    SmallDenseSet<BlockIndex> forward, backward;
    for (BlockIndex from : sources.successors(block)) {
      if (isVisited[from])
        forward.insert(from);
      else if (dominators.dominates(block, from))
        backward.insert(from);
      else if (dominators.isReachable(from))
        return true; // The cycle has a second entry.
    }
    isVisited[block] = true;
    if (backward.size() > 1)
      return true;
    if (!backward.empty() &&
        body.blocks[block].role.kind != BlockRole::LoopHeader) {
      if (leavesLoopDiverged(block, plainLoops, loops, dominators,
                             *source.reconvergence))
        return true;
      plainLoops[block] = *backward.begin();
    }
    if (forward.size() < 2 || isDeclared[block])
      continue;
    BlockIndex above = dominators.immediateDominator(block);
    bool isFallThrough =
        forward.size() == 2 && forward.contains(above) &&
        source.program[body.blocks[above].branch].opcode == Op::OpSwitch;
    if (source.reconvergence->afterBranch(above) != block &&
        !(isFallThrough && keepsFallThrough))
      return true;
  }
  return false;
}

/// Why the translator could not be expected to keep the sets; or null.
const char *findExcuse(Both<const Flow *> flows, bool isDeserialized) {
  if (isDeserialized)
    return declaresMerges(flows[kSource]->body) &&
                   !declaresMerges(flows[kResult]->body)
               ? "the MLIR has plain blocks in place of the binary's merges"
               : nullptr;
  return !flows[kSource]->program.isKernel &&
                 hasJoinWithoutReconvergence(*flows[kSource])
             ? "the source has paths that meet without reconverging, which a "
               "Shader's structure cannot always express"
             : nullptr;
}

/// The place, among the steps of a state, of the first that is convergent.
std::optional<uint32_t> findConvergentStep(const Product &product,
                                           const State &state,
                                           const ConvergentSteps &steps) {
  for (uint32_t index = 0; index < state.steps; ++index)
    if (steps.find(product.stepOf(state, kSource, index).node))
      return index;
  return std::nullopt;
}

Proof explain(const cfg::ConvergenceDifference &difference,
              const Product &product, Both<const Flow *> flows,
              const ConvergentSteps &steps, const char *excuse) {
  const State &state = product.states()[difference.node];
  uint32_t index = *findConvergentStep(product, state, steps);
  const ProgramModel &source = flows[kSource]->program;
  const ProgramModel &result = flows[kResult]->program;
  const Flow &apart = *flows[difference.apartSide];
  NodeId step = product.stepOf(state, kSource, index).node;
  NodeId observer = steps.find(step);
  std::string message = formatv(
      "invocations that run this {0} together in {1} can run it apart in {2}",
      binary::opcodeName(source[step].opcode),
      flows[1 - difference.apartSide]->program.title, apart.program.title);
  Proof proof = excuse ? unknown(source.placeOf(step), message)
                       : refuted(source.placeOf(step), "convergence", message);
  auto &notes = proof.finding.notes;
  notes.push_back(
      {apart.program.placeOf(apart.body.blocks[difference.branch].branch),
       formatv("in {0} they diverge at this branch, and have not reconverged",
               apart.program.title)});
  if (observer != step)
    notes.push_back({source.placeOf(observer), "the call leads here"});
  notes.push_back({result.placeOf(product.stepOf(state, kResult, index).node),
                   ("this is the place in " + result.title).str()});
  if (excuse)
    notes.push_back({source.placeOf(flows[kSource]->body.function), excuse});
  return proof;
}
} // namespace

ConvergentSteps::ConvergentSteps(const ProgramModel &program)
    : program(program) {
  SmallVector<std::pair<NodeId, NodeId>> work;
  DenseMap<NodeId, SmallVector<NodeId, 2>> callers;
  for (const auto &[function, body] : program.bodies) {
    if (body.blocks.empty())
      work.emplace_back(function, function);
    for (NodeId node = body.begin; node < body.end; ++node) {
      if (program[node].opcode == Op::OpFunctionCall)
        callers[program[node][0]].push_back(function);
      else if (isConvergent(program, program[node]))
        work.emplace_back(function, node);
    }
  }
  // Sorted, so that messages do not depend on the order of a hash table.
  sort(work);
  for (size_t next = 0; next < work.size(); ++next)
    if (auto [function, node] = work[next];
        byFunction.try_emplace(function, node).second)
      for (NodeId caller : callers.lookup(function))
        work.emplace_back(caller, node);
}

NodeId ConvergentSteps::find(NodeId node) const {
  if (program[node].opcode == Op::OpFunctionCall)
    return byFunction.lookup(program[node][0]);
  return isConvergent(program, program[node]) ? node : 0;
}

cfg::Reconvergence reconvergenceOf(const ProgramModel &program,
                                   const Body &body) {
  std::vector<BlockRole> roles;
  roles.reserve(body.blocks.size());
  for (const Block &block : body.blocks) {
    roles.push_back(block.role);
    roles.back().isDeadEnd =
        !block.instructions.empty() &&
        program[block.instructions.back()].opcode == Op::OpUnreachable;
  }
  return {graphOf(body), roles};
}

Proof checkConvergence(const Product &product, Both<const Flow *> flows,
                       const ConvergentSteps &sourceSteps,
                       bool isDeserialized) {
  cfg::PairedPaths paths(product.states().size());
  for (auto [id, state] : enumerate(product.states())) {
    paths.nodes[id].isConvergent =
        findConvergentStep(product, state, sourceSteps).has_value();
    for (const Move &move : state.moves)
      paths.addMove(id, move.to, {move.paths[kSource], move.paths[kResult]});
  }
  auto differences = cfg::compareConvergence(
      std::move(paths),
      {flows[kSource]->reconvergence, flows[kResult]->reconvergence});
  if (!differences)
    return unknown(
        flows[kSource]->program.placeOf(flows[kSource]->body.function),
        "comparing which invocations run together exceeds the prover's limit "
        "on work");
  if (differences->empty())
    return {};
  return explain(differences->front(), product, flows, sourceSteps,
                 findExcuse(flows, isDeserialized));
}

} // namespace spvflow::validate::prover
