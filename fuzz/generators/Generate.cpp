//===- Generate.cpp - Seeded random recipes -------------------------------===//
//
// The graph comes first. `fill(node, next)` gives an unfinished node its edges,
// and perhaps nodes after it, so that control goes on to `next` or takes one of
// the exits that the place allows. Values are then laid on the finished graph.
//
//===----------------------------------------------------------------------===//

#include "fuzz/generators/Generate.h"

#include "fuzz/generators/Answer.h"
#include "fuzz/generators/Random.h"

using namespace llvm;

namespace spvflow::fuzz {
namespace {

using Targets = SmallVector<NodeIndex, 4>;

/// Where code stands, and so where it may go.
struct Place {
  NodeIndex scope = kNoNode;
  /// The merge of the selection that is the innermost construct, if one is.
  NodeIndex selectionExit = kNoNode;
  NodeIndex switchExit = kNoNode;
  /// The innermost loop's merge and continue target.
  Targets loopExits;
  /// Not in a continue construct.
  bool mayReturn = true;

  Targets exits() const {
    Targets all = loopExits;
    for (NodeIndex exit : {selectionExit, switchExit})
      if (exit != kNoNode)
        all.push_back(exit);
    return all;
  }
};

class GraphGenerator {
public:
  GraphGenerator(Recipe &recipe, Random &random, Shape shape, unsigned size)
      : recipe(recipe), nodes(recipe.nodes), random(random), shape(shape),
        size(size) {}

  void run() {
    nodes.assign(1, {});
    if (shape == Shape::Graph)
      fillGraph(0, {}, kNoNode, size - 1);
    else
      fill(0, {}, kNoNode);
  }

private:
  bool canGrow() const { return nodes.size() < size; }
  bool allowsEqualLabels() const {
    return !recipe.isBinary || recipe.minorVersion < 6;
  }
  NodeIndex add(const Place &place) {
    nodes.emplace_back().scope = place.scope;
    return nodes.size() - 1;
  }
  void connect(NodeIndex node, ArrayRef<NodeIndex> targets) {
    for (NodeIndex target : targets)
      nodes[node].edges.push_back({target});
  }
  void branch(NodeIndex node, NodeIndex one, NodeIndex other) {
    if (one == other && !allowsEqualLabels())
      return connect(node, one);
    if (random.oneIn(2))
      std::swap(one, other);
    connect(node, {one, other});
  }

  void fill(NodeIndex node, const Place &place, NodeIndex next);
  void jump(NodeIndex node, const Place &place, NodeIndex next);
  void fillGraph(NodeIndex node, const Place &place, NodeIndex next,
                 unsigned count);
  NodeIndex addConstruct(NodeIndex node, const Place &place);
  Place open(NodeIndex node, const Place &place, Construct construct);
  void fillIf(NodeIndex node, Place inside);
  void fillSwitch(NodeIndex node, Place inside);
  void fillLoop(NodeIndex node, Place inside);

  Recipe &recipe;
  std::vector<Node> &nodes;
  Random &random;
  Shape shape;
  unsigned size;
};

/// `next` is kNoNode for the end of the function.
void GraphGenerator::fill(NodeIndex node, const Place &place, NodeIndex next) {
  while (canGrow() && (next == kNoNode || !random.oneIn(3))) {
    if (shape == Shape::Mixed && random.oneIn(3))
      return fillGraph(node, place, next, 1 + random.below(4));
    if (random.oneIn(4)) {
      NodeIndex following = add(place);
      jump(std::exchange(node, following), place, following);
    } else {
      node = addConstruct(node, place);
    }
  }
  if (next == kNoNode)
    return;
  // spirv-val 2023.1 wrongly rejects a dead branch to a continue target.
  if (canGrow() && random.oneIn(12) &&
      !(recipe.isBinary && is_contained(place.loopExits, next)))
    connect(add(place), next);
  if (place.mayReturn && random.oneIn(10))
    nodes[node].traps = random.oneIn(4);
  else if (Targets exits = place.exits(); !exits.empty() && random.oneIn(4))
    connect(node, random.pick(exits));
  else
    jump(node, place, next);
}

void GraphGenerator::jump(NodeIndex node, const Place &place, NodeIndex next) {
  Targets exits = place.exits();
  if (!exits.empty() && random.oneIn(3))
    branch(node, next, random.pick(exits));
  else if (random.oneIn(4))
    branch(node, next, next);
  else
    connect(node, next);
}

/// Adds `count` nodes with any edges among them. Most are reachable, since each
/// is first offered as a target to the nodes before it.
void GraphGenerator::fillGraph(NodeIndex node, const Place &place,
                               NodeIndex next, unsigned count) {
  Targets added;
  while (added.size() < count)
    added.push_back(add(place));
  random.shuffle(added);
  Targets targets = added;
  append_range(targets, place.exits());
  if (next != kNoNode)
    targets.push_back(next);

  size_t reached = 0;
  for (size_t at = 0; at <= count && !targets.empty(); ++at) {
    NodeIndex from = at == 0 ? node : added[at - 1];
    if (shape == Shape::Mixed && canGrow() && random.oneIn(3))
      from = addConstruct(from, place);
    bool isOnlyWayOn = reached <= at && at < count;
    if (place.mayReturn && !isOnlyWayOn && random.oneIn(at == count ? 2 : 6))
      continue;
    constexpr unsigned kDegrees[] = {1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4, 6};
    Targets chosen;
    for (unsigned left = random.pick(kDegrees); left; --left) {
      if (!chosen.empty() && random.oneIn(5))
        chosen.push_back(random.pick(chosen));
      else if (reached < count &&
               (reached <= at ? !random.oneIn(12) : random.oneIn(2)))
        chosen.push_back(added[reached++]);
      else
        chosen.push_back(random.pick(targets));
    }
    random.shuffle(chosen);
    connect(from, chosen);
    if (random.oneIn(8))
      nodes[from].selector = Type::I32;
  }
}

Place GraphGenerator::open(NodeIndex node, const Place &place,
                           Construct construct) {
  NodeIndex merge = add(place);
  nodes[node].opens = construct;
  nodes[node].merge = merge;
  // An MLIR region has no way out but its own merge.
  Place inside = recipe.isBinary && construct == Construct::Selection
                     ? place
                     : Place{.mayReturn = place.mayReturn};
  inside.scope = node;
  inside.selectionExit = construct == Construct::Selection ? merge : kNoNode;
  return inside;
}

/// Returns the merge node, which is unfinished.
NodeIndex GraphGenerator::addConstruct(NodeIndex node, const Place &place) {
  // A binary starts with something to break from, more often than not.
  bool wantsExits =
      recipe.isBinary && place.scope == kNoNode && random.oneIn(2);
  unsigned kind = wantsExits ? 4 + random.below(3) : random.below(7);
  if (kind < 3)
    fillIf(node, open(node, place, Construct::Selection));
  else if (kind < 5)
    fillSwitch(node, open(node, place, Construct::Selection));
  else
    fillLoop(node, open(node, place, Construct::Loop));
  return nodes[node].merge;
}

void GraphGenerator::fillIf(NodeIndex node, Place inside) {
  NodeIndex merge = nodes[node].merge;
  auto arm = [&] {
    if (random.oneIn(3))
      return random.pick(inside.exits());
    NodeIndex first = add(inside);
    fill(first, inside, merge);
    return first;
  };
  NodeIndex one = arm();
  if (!recipe.isBinary && random.oneIn(8) &&
      (one == merge || shape == Shape::Mixed))
    return connect(node, one);
  NodeIndex other = allowsEqualLabels() && random.oneIn(6) ? one : arm();
  while (other == one && !allowsEqualLabels())
    other = arm();
  branch(node, one, other);
}

void GraphGenerator::fillSwitch(NodeIndex node, Place inside) {
  NodeIndex merge = inside.switchExit = nodes[node].merge;
  Targets cases, table;
  for (unsigned left = random.below(4); left; --left)
    cases.push_back(add(inside));
  // The table is in the order that falling through needs.
  for (auto [index, body] : enumerate(cases)) {
    table.append(random.oneIn(3) ? 2 : 1, body);
    bool fallsThrough = index + 1 < cases.size() && random.oneIn(3);
    fill(body, inside, fallsThrough ? cases[index + 1] : merge);
  }
  table.append(random.below(2) * (1 + random.below(2)), merge);
  if (cases.empty() || random.oneIn(2))
    table.insert(table.begin(),
                 cases.empty() || random.oneIn(2) ? merge : random.pick(cases));
  if (!recipe.isBinary)
    random.shuffle(table);
  connect(node, table);
  nodes[node].selector = Type::I32;
}

void GraphGenerator::fillLoop(NodeIndex node, Place inside) {
  NodeIndex merge = nodes[node].merge;
  NodeIndex header = add(inside);
  NodeIndex latch = recipe.isBinary && random.oneIn(6) ? header : add(inside);
  nodes[node].latch = latch;
  connect(node, header);

  bool testsFirst = latch != header && random.oneIn(2);
  if (latch != header) {
    Place body = inside;
    body.loopExits = {merge, latch};
    NodeIndex first = random.oneIn(4) ? latch : add(inside);
    if (testsFirst)
      branch(header, first, merge);
    else if (!recipe.isBinary && first != latch && random.oneIn(3))
      jump(addConstruct(header, inside), body, first);
    else
      jump(header, body, first);
    if (first != latch)
      fill(first, body, latch);
    inside.mayReturn = false;
    while (canGrow() && random.oneIn(5))
      latch = addConstruct(latch, inside);
  }
  if (random.oneIn(4) == testsFirst)
    branch(latch, header, merge);
  else
    jump(latch, inside, header);
}

/// Gives a bare graph its parameters, operands, selectors and hints.
class ValueGenerator {
public:
  ValueGenerator(Recipe &recipe, Random &random)
      : isBinary(recipe.isBinary), nodes(recipe.nodes), random(random),
        sources(graphOf(recipe).reversed()), visibility(visibilityOf(recipe)) {}

  void run();

private:
  void addParameters(Node &node, ArrayRef<Type> palette);
  void addOperands(NodeIndex index);
  Operand operand(NodeIndex at, Type type);

  bool isBinary;
  std::vector<Node> &nodes;
  Random &random;
  cfg::Graph sources;
  cfg::DominatorTree visibility;
  uint32_t lastNumber = 0;
};

void ValueGenerator::run() {
  // Few types in one program let values be passed on and swapped.
  Type palette[] = {Type::I32, Type(random.below(kPayloadTypes)),
                    Type(random.below(kPayloadTypes))};
  ArrayRef<Type> types = ArrayRef(palette).take_front(1 + random.below(3));
  for (auto [index, node] : drop_begin(enumerate(nodes)))
    if (!isBinary || !sources.successors(index).empty())
      addParameters(node, types);
  for (auto [index, node] : enumerate(nodes)) {
    node.mark = random.oneIn(3) ? operand(index, Type::I32) : Operand{};
    node.mark.number = 1000 * (index + 1);
    node.isSilent = random.oneIn(5);
    node.hasHints = random.oneIn(6);
    constexpr Type kSelectors[] = {Type::I64, Type::I64,  Type::I8,  Type::I16,
                                   Type::SI8, Type::SI16, Type::SI32};
    if ((node.selector || node.edges.size() > 2) && random.oneIn(3))
      node.selector = random.pick(kSelectors);
    addOperands(index);
  }
}

void ValueGenerator::addParameters(Node &node, ArrayRef<Type> palette) {
  constexpr unsigned kCounts[] = {0, 0, 1, 1, 1, 2, 2, 3};
  for (unsigned left = random.pick(kCounts); left; --left)
    node.parameters.push_back(random.pick(palette));
}

void ValueGenerator::addOperands(NodeIndex index) {
  MutableArrayRef<Edge> edges = nodes[index].edges;
  for (auto [position, edge] : enumerate(edges)) {
    edge.key = random.oneIn(4) ? random.below(256) : position;
    const Node &target = nodes[edge.target];
    for (Type type : target.parameters)
      edge.operands.push_back(operand(index, type));
    if (visibility.dominates(edge.target, index) && random.oneIn(2))
      for (auto [slot, rotated] : enumerate(edge.operands))
        rotated = {0, edge.target, uint32_t((slot + 1) % edge.operands.size())};
    // Parallel edges may agree in some values, or in all.
    for (const Edge &earlier : edges.take_front(position))
      if (earlier.target == edge.target && random.oneIn(3))
        std::copy_n(earlier.operands.begin(),
                    random.below(edge.operands.size() + 1),
                    edge.operands.begin());
  }
}

Operand ValueGenerator::operand(NodeIndex at, Type type) {
  if (random.oneIn(2))
    return {++lastNumber};
  while (at != kNoNode && (nodes[at].parameters.empty() || random.oneIn(3)))
    at = visibility.immediateDominator(at);
  if (at == kNoNode)
    return {++lastNumber};
  uint32_t slot = random.below(nodes[at].parameters.size());
  bool passesOn = nodes[at].parameters[slot] == type && !random.oneIn(3);
  return {passesOn ? 0 : ++lastNumber, at, slot};
}

} // namespace

Recipe generate(uint64_t seed, const GeneratorOptions &options) {
  Random random(seed);
  Recipe recipe;
  recipe.flavour = options.flavour.value_or(Flavour(random.below(2)));
  Shape shape = options.shape.value_or(Shape(random.below(4)));
  recipe.isBinary = shape == Shape::Binary;
  recipe.minorVersion = random.below(options.maxMinorVersion + 1);
  recipe.hasVariablePointers = random.oneIn(2);
  recipe.invocations = random.oneIn(3) ? 1 : 2 + random.below(3);
  recipe.seed = random.below(UINT32_MAX);
  unsigned largest = std::max(options.maxNodes, 2U);
  // Exits across several constructs need many nodes.
  bool isLarge = random.oneIn(recipe.isBinary ? 2 : 8);
  unsigned limit = isLarge ? largest : std::min(largest, 8U);
  unsigned size = 2 + random.below(limit - 1);
  do
    GraphGenerator(recipe, random, shape, size).run();
  while (!canEnd(recipe));
  ValueGenerator(recipe, random).run();
  repair(recipe);
  return recipe;
}

void addBallots(Recipe &recipe, bool prefersMaximal) {
  Random random(recipe.seed);
  recipe.invocations = 8;
  recipe.minorVersion = std::max(recipe.minorVersion, 3U);
  for (Node &node : recipe.nodes)
    node.hasBallot = random.oneIn(3);
  recipe.nodes[random.below(recipe.nodes.size())].hasBallot = true;
  // The mode forbids a conditional branch with equal labels.
  bool hasEqualLabels =
      recipe.isBinary && any_of(recipe.nodes, [](const Node &node) {
        return !node.selector && node.edges.size() == 2 &&
               node.edges[0].target == node.edges[1].target;
      });
  recipe.reconvergesMaximally = recipe.isShader() && !hasEqualLabels &&
                                (prefersMaximal || random.oneIn(2));
}

} // namespace spvflow::fuzz
