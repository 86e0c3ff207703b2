//===- Dot.cpp - Pictures of a binary's control flow ----------------------===//

#include "cfg/Dot.h"

#include "cfg/Structure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace spvflow::binary;

namespace spvflow::cfg {
namespace {
/// A block shows this many instructions at each end, and any marked one.
constexpr size_t kEndInstructions = 6;
constexpr StringLiteral kRed = "color=\"#d00000\" fontcolor=\"#d00000\" "
                               "penwidth=2";

/// One left-aligned line of a quoted label.
std::string line(StringRef text) {
  std::string result;
  for (char c : text) {
    if (c == '"' || c == '\\')
      result += '\\';
    result += c == '&' ? "&amp;" : std::string(1, c);
  }
  return result + "\\l";
}

struct EdgeStyle {
  StringRef word;
  StringRef attributes;
};

EdgeStyle styleOf(Structure::Edge edge) {
  switch (edge) {
  case Structure::Edge::SwitchBreak:
  case Structure::Edge::Break:
    return {"break", "color=\"#b86e00\" style=dashed"};
  case Structure::Edge::FallThrough:
    return {"fall through", "color=\"#7b3fb3\" style=dashed"};
  case Structure::Edge::Continue:
    return {"continue", "color=\"#1a7f37\" style=dashed"};
  case Structure::Edge::Back:
    return {"back", "color=\"#0b5cad\" style=bold constraint=false"};
  default:
    return {};
  }
}

StringRef fillOf(Structure::Kind kind) {
  constexpr StringLiteral kFills[] = {"white",   "#fff8e1", "#f3e8fb",
                                      "#faf5fe", "#e3f0fc", "#e4f5e7"};
  return kFills[static_cast<size_t>(kind)];
}

/// The options, indexed.
struct Marks {
  DenseMap<size_t, SmallVector<const DotMark *, 1>> byInstruction;
  DenseSet<std::pair<size_t, Id>> edges;
  DenseSet<Id> added;
};

class FunctionWriter {
public:
  FunctionWriter(raw_ostream &out, const Function &function,
                 const binary::Names &names, const Marks &marks)
      : out(out), function(function), module(function.module()), names(names),
        marks(marks), structure(function) {}

  void write();

private:
  using BlockPair = std::pair<BlockIndex, BlockIndex>;

  /// Labels may repeat in an illegal module; their places do not.
  std::string node(BlockIndex block) const {
    return "n" + std::to_string(module.indexOf(function[block].label()));
  }
  void openCluster(Structure::Index index);
  void writeClusters();
  void writeBlock(BlockIndex block);
  void collectPayloads(BlockIndex to);
  void writeEdge(BlockIndex from, BlockIndex to, unsigned word);
  void writeEdges(BlockIndex from);

  raw_ostream &out;
  const Function &function;
  const Module &module;
  const binary::Names &names;
  const Marks &marks;
  Structure structure;

  /// What the phis of one block say that the edges from another carry. There is
  /// one text, unless a phi illegally repeats the parent.
  struct Payload {
    SmallVector<std::string, 1> texts;
    size_t edgesWritten = 0;
  };
  DenseMap<BlockPair, Payload> payloads;
};

void FunctionWriter::openCluster(Structure::Index index) {
  Structure::Kind kind = structure[index].kind;
  std::string title = Structure::kindName(kind).str();
  if (index == Structure::kTop)
    title += " " + names(function.declaration().result);
  out << "subgraph cluster_" << node(0) << '_' << index << " {\nlabel=\""
      << line(title) << "\" fillcolor=\"" << fillOf(kind) << "\"\n";
}

void FunctionWriter::writeClusters() {
  size_t count = structure.constructs().size();
  std::vector<SmallVector<BlockIndex, 2>> blocks(count);
  std::vector<SmallVector<Structure::Index, 2>> children(count);
  for (BlockIndex block = 0; block < function.size(); ++block)
    blocks[structure.innermost(block)].push_back(block);
  for (Structure::Index index = count; --index > 0;)
    children[structure[index].parent].push_back(index);

  constexpr Structure::Index kClose = ~0U;
  for (SmallVector<Structure::Index> work{Structure::kTop}; !work.empty();) {
    Structure::Index index = work.pop_back_val();
    if (index == kClose) {
      out << "}\n";
      continue;
    }
    openCluster(index);
    for (BlockIndex block : blocks[index])
      writeBlock(block);
    work.push_back(kClose);
    append_range(work, children[index]);
  }
}

void FunctionWriter::writeBlock(BlockIndex block) {
  Instructions all = function[block].instructions;
  bool isAdded = marks.added.contains(function[block].id());
  bool isMarked = false, isSkipping = false;
  out << node(block) << " [label=\"";
  for (size_t i = 0; i < all.size(); ++i) {
    auto found = marks.byInstruction.lookup(module.indexOf(all[i]));
    if (found.empty() && i > kEndInstructions &&
        i + kEndInstructions < all.size()) {
      out << (std::exchange(isSkipping, true) ? "" : line("  ..."));
      continue;
    }
    isSkipping = false;
    out << line(i > 0 ? "  " + names.print(all[i])
                      : names(all[i].result) + (isAdded ? ": (added)" : ":"));
    for (const DotMark *mark : found)
      out << line("    ^ " + mark->caption);
    isMarked |= !found.empty();
  }
  out << '"';
  if (isAdded)
    out << " style=\"filled,rounded,dashed\" fillcolor=\"#e8e8e8\"";
  if (isMarked)
    out << ' ' << kRed;
  else if (!function.dominators().isReachable(block))
    out << " color=gray60 fontcolor=gray50";
  out << "]\n";
}

void FunctionWriter::collectPayloads(BlockIndex to) {
  for (const Instruction &phi : function[to].instructions) {
    if (phi.opcode() != spv::Op::OpPhi)
      continue;
    SmallDenseMap<BlockIndex, size_t> seen;
    for (size_t word = 3; word + 1 < phi.size(); word += 2) {
      BlockIndex from = function.blockWithLabel(phi[word + 1]);
      if (from == kNoBlock)
        continue;
      auto &texts = payloads[{from, to}].texts;
      size_t turn = seen[from]++;
      texts.resize(std::max(texts.size(), turn + 1));
      texts[turn] += line(names(phi.result) + " = " + names(phi[word]));
    }
  }
}

void FunctionWriter::writeEdge(BlockIndex from, BlockIndex to, unsigned word) {
  const Instruction &terminator = *function[from].terminator;
  EdgeStyle style = styleOf(structure.classify(from, to));
  std::string name = edgeName(module, terminator, word);
  if (!style.word.empty())
    name += (name.empty() ? "" : ": ") + style.word.str();
  out << node(from) << " -> " << node(to) << " [label=\""
      << (name.empty() ? "" : line(name));

  bool isMarked =
      marks.edges.contains({module.indexOf(terminator), function[to].id()});
  if (auto found = payloads.find({from, to}); found != payloads.end()) {
    Payload &payload = found->second;
    out << payload.texts[std::min(payload.edgesWritten++,
                                  payload.texts.size() - 1)];
    isMarked |= payload.texts.size() > 1;
  }
  out << "\" " << style.attributes;
  if (isMarked)
    out << ' ' << kRed;
  out << "]\n";
}

void FunctionWriter::writeEdges(BlockIndex from) {
  const Block &block = function[from];
  if (!block.terminator)
    return;
  forEachTarget(module, *block.terminator, [&](Id label, unsigned word) {
    if (BlockIndex to = function.blockWithLabel(label); to != kNoBlock)
      writeEdge(from, to, word);
  });
  for (BlockIndex declared : {block.merge, block.continueTarget})
    if (declared != kNoBlock && declared != from &&
        !is_contained(function.graph().successors(from), declared))
      out << node(from) << " -> " << node(declared)
          << " [style=dotted color=gray50 arrowhead=empty]\n";
}

void FunctionWriter::write() {
  writeClusters();
  for (BlockIndex block = 0; block < function.size(); ++block)
    collectPayloads(block);
  for (BlockIndex block = 0; block < function.size(); ++block)
    writeEdges(block);
}
} // namespace

void writeDot(raw_ostream &out, const Module &module,
              const binary::Names &names, const DotOptions &options) {
  Marks marks;
  for (const DotMark &mark : options.marks) {
    marks.byInstruction[mark.instruction].push_back(&mark);
    marks.edges.insert({mark.instruction, mark.edgeTarget});
  }
  marks.added.insert_range(options.addedLabels);

  out << "digraph module {\n"
         "graph [fontname=Helvetica fontsize=11 labeljust=l "
         "style=\"filled,rounded\" color=gray70 newrank=true]\n"
         "node [fontname=Courier fontsize=10 shape=box style=filled "
         "fillcolor=white]\n"
         "edge [fontname=Courier fontsize=10]\n";
  for (Instructions instructions : splitFunctions(module)) {
    Function function(module, instructions);
    if (function.size() > 0)
      FunctionWriter(out, function, names, marks).write();
  }
  out << "}\n";
}

} // namespace spvflow::cfg
