//===- PlaceDebugInfo.cpp - Where debug instructions go -------------------===//

#include "serializer/PlaceDebugInfo.h"

#include "cfg/Dominators.h"
#include "cfg/FlatValues.h"

using namespace mlir;
using spvflow::binary::DebugOp;
using spvflow::dialect::DebugEntry;
using spvflow::dialect::DebugPosition;

namespace spvflow::serializer {

static void apply(const DebugEntry &entry, DebugList::State &state) {
  if (entry.opcode == Op::OpLabel)
    state = {&entry};
  else if (entry.is(DebugOp::Scope) || entry.is(DebugOp::NoScope))
    state.scope = entry.is(DebugOp::Scope) ? &entry : nullptr;
  else if (entry.is(DebugOp::Line) || entry.is(DebugOp::NoLine))
    state.line = entry.is(DebugOp::Line) ? &entry : nullptr;
}

DebugList::DebugList(std::vector<Entry> list) : all(std::move(list)) {
  State state;
  for (const Entry &entry : all) {
    apply(entry, state);
    states.push_back(state);
  }
}

size_t DebugList::countBefore(DebugPosition position) const {
  return llvm::partition_point(
             all, [&](const Entry &each) { return each.position < position; }) -
         all.begin();
}

const DebugEntry *DebugList::find(DebugPosition position) const {
  size_t index = countBefore(position);
  return index < all.size() && all[index].position == position ? &all[index]
                                                               : nullptr;
}

DebugList::State DebugList::stateAt(DebugPosition position) const {
  size_t count = countBefore(position);
  return count ? states[count - 1] : State();
}

namespace {
class Placer {
public:
  Placer(const WrittenFunction &function, const DebugList &list,
         ModuleWriter &writer, std::vector<DebugInsertion> &insertions)
      : function(function), list(list), writer(writer), insertions(insertions),
        dominators(function.source.flat.graph()) {}

  void run();

private:
  struct Spot {
    cfg::BlockIndex block;
    size_t offset;
  };
  /// The instructions of one op, before which others may go.
  struct Site : Spot {
    Op opcode;
    Location location;
    /// Zero if the op has none.
    DebugPosition position;
    SmallVector<const DebugEntry *, 2> entries = {};
  };

  void findValues();
  void findSites();
  void addSite(Spot spot, ArrayRef<uint32_t> words, Location location);
  void assign(const DebugEntry *label, ArrayRef<Site *> sitesOfBlock);
  Id findValue(DebugPosition position, Spot use) const;
  void insert(const DebugEntry &entry, const Site &site);
  void restore(const Site &site, DebugPosition position);

  const WrittenFunction &function;
  const DebugList &list;
  ModuleWriter &writer;
  std::vector<DebugInsertion> &insertions;
  cfg::DominatorTree dominators;

  /// By position; zero where several values have it.
  DenseMap<uint64_t, Id> values;
  DenseMap<Id, Spot> definitions;
  std::vector<Site> sites;
  /// What the instructions placed so far leave in effect.
  DebugList::State current;
};

bool isBranch(Op opcode) {
  return binary::isTerminator(opcode) || opcode == Op::OpSelectionMerge ||
         opcode == Op::OpLoopMerge;
}

/// Only the scopes of the older sets may stand among phis.
bool mayPrecedePhi(const DebugEntry &entry) {
  return !binary::isNonSemantic(entry.set) &&
         (entry.is(DebugOp::Scope) || entry.is(DebugOp::NoScope));
}

/// A copy of a function has the original's locations, but not its definition.
bool defines(const DebugEntry &definition, spirv::FuncOp function) {
  return llvm::is_contained(definition.operands,
                            FlatSymbolRefAttr::get(function.getSymNameAttr()));
}

/// A rewrite gives all its ops the location of the one that it replaces. Its
/// constants are then just their operands.
void Placer::findValues() {
  DenseMap<uint64_t, Id> constants;
  function.forEachValue([&](Value value, Id id) {
    auto &map = writer.declaration(id).empty() ? values : constants;
    if (DebugPosition position =
            dialect::positionIn(value.getLoc(), /*followCalls=*/false))
      if (Id &known = map.try_emplace(position, id).first->second; known != id)
        known = 0;
  });
  values.insert(constants.begin(), constants.end());
}

void Placer::addSite(Spot spot, ArrayRef<uint32_t> words, Location location) {
  Op opcode = binary::opcodeOf(words[0]);
  if (opcode == Op::OpVariable || opcode == Op::OpLabel ||
      opcode == Op::OpFunction || opcode == Op::OpFunctionParameter)
    return;
  DebugPosition position = dialect::positionIn(location, /*followCalls=*/true);
  // What a rewrite adds borrows the location of a branch.
  const cfg::FlatBlock &block = function.source.flat[spot.block];
  if ((opcode == Op::OpPhi && values.lookup(position) != words[2]) ||
      (isBranch(opcode) && (block.isAdded || block.isDead)))
    position = 0;
  sites.push_back({spot, opcode, location, position});
}

void Placer::findSites() {
  ArrayRef<uint32_t> code = writer[Section::Functions], mark;
  const cfg::BlockIndex *next = function.order.begin();
  cfg::BlockIndex block = 0;
  cfg::forEachInstruction(
      code.drop_front(function.start), [&](ArrayRef<uint32_t> words) {
        auto spotOf = [&](ArrayRef<uint32_t> instruction) {
          return Spot{block, size_t(instruction.data() - code.data())};
        };
        Op opcode = binary::opcodeOf(words[0]);
        if (opcode == Op::OpLine) {
          mark = words;
          return;
        }
        if (opcode == Op::OpLabel)
          block = *next++;
        if (Id result = resultOf(words))
          definitions[result] = spotOf(words);
        if (!mark.empty())
          addSite(spotOf(mark), words, writer.locationOfMark(mark));
        mark = {};
      });
}

/// Hands the entries of one block of the list to the sites that came from that
/// block, which are in order of their positions. A DebugFunctionDefinition
/// stays in the entry block, wherever those have moved.
void Placer::assign(const DebugEntry *label, ArrayRef<Site *> sitesOfBlock) {
  Site *const *next = sitesOfBlock.begin();
  for (const DebugEntry *entry = label + 1;
       entry != list.entries().end() && entry->opcode != Op::OpLabel; ++entry) {
    if (!entry->standsInFunction())
      continue;
    while (next != sitesOfBlock.end() && (*next)->position < entry->position)
      ++next;
    Site *site = next != sitesOfBlock.end() ? *next : sitesOfBlock.back();
    if (next == sitesOfBlock.end() && !isBranch(site->opcode))
      ++site;
    while (site != std::to_address(sites.end()) && site->opcode == Op::OpPhi &&
           !mayPrecedePhi(*entry))
      ++site;
    if (site == std::to_address(sites.end()))
      continue;
    if (entry->is(DebugOp::FunctionDefinition)) {
      if (!defines(*entry, function.op))
        continue;
      if (site->block != sites.front().block)
        site = &sites.front();
    }
    site->entries.push_back(entry);
  }
}

/// Zero unless the value is there, and can be used at `use`.
Id Placer::findValue(DebugPosition position, Spot use) const {
  Id id = values.lookup(position);
  auto found = definitions.find(id);
  if (found == definitions.end())
    return writer.declaration(id).empty() ? 0 : id;
  Spot spot = found->second;
  bool dominates = spot.block == use.block
                       ? spot.offset < use.offset
                       : dominators.dominates(spot.block, use.block);
  return dominates ? id : 0;
}

void Placer::insert(const DebugEntry &entry, const Site &site) {
  DebugInsertion insertion{site.offset, entry};
  for (Attribute operand : entry.operands) {
    DebugPosition position = dialect::readReference(operand);
    if (!position || list.find(position))
      continue;
    insertion.values.push_back(findValue(position, site));
    if (!insertion.values.back())
      return;
  }
  if (entry.is(DebugOp::Declare) || entry.is(DebugOp::Value))
    restore(site, entry.position);
  insertions.push_back(std::move(insertion));
  apply(entry, current);
}

/// Brings back the scope and the line that held at `position`.
void Placer::restore(const Site &site, DebugPosition position) {
  auto change = [&](const DebugEntry *&now, const DebugEntry *due,
                    DebugOp end) {
    if (now == due || (now && due && now->operands == due->operands))
      return;
    DebugEntry entry = due ? *due : *now;
    if (site.opcode == Op::OpPhi && !mayPrecedePhi(entry))
      return;
    if (!due) {
      entry.op = end;
      entry.operands = {};
    }
    entry.line = site.location;
    // Neither of these can refer to a value.
    insertions.push_back({site.offset, entry});
    now = due;
  };
  DebugList::State due = list.stateAt(position);
  change(current.scope, due.scope, DebugOp::NoScope);
  change(current.line, due.line, DebugOp::NoLine);
}

void Placer::run() {
  findValues();
  findSites();
  std::vector<Site *> sorted;
  for (Site &site : sites)
    if (site.position)
      sorted.push_back(&site);
  llvm::stable_sort(sorted,
                    [](Site *a, Site *b) { return a->position < b->position; });
  for (ArrayRef<Site *> rest = sorted; !rest.empty();) {
    const DebugEntry *label = list.stateAt(rest.front()->position).label;
    ArrayRef<Site *> run = rest.take_while([&](Site *site) {
      return list.stateAt(site->position).label == label;
    });
    if (label)
      assign(label, run);
    rest = rest.drop_front(run.size());
  }

  cfg::BlockIndex block = 0;
  for (const Site &site : sites) {
    if (std::exchange(block, site.block) != site.block)
      current = {};
    for (const DebugEntry *entry : site.entries)
      insert(*entry, site);
    if (site.position)
      restore(site, site.position);
    // A phi's own mark gives no line.
    if (site.opcode == Op::OpPhi)
      insertions.push_back({site.offset + ModuleWriter::kMarkWords,
                            {site.position, Op::OpLine, site.location}});
  }
}
} // namespace

void placeDebugInfo(const WrittenFunction &function, const DebugList &list,
                    ModuleWriter &writer,
                    std::vector<DebugInsertion> &insertions) {
  Placer(function, list, writer, insertions).run();
}

} // namespace spvflow::serializer
