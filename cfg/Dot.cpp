//===- Dot.cpp - Pictures of a binary's control flow ----------------------===//

#include "cfg/Dot.h"

#include "cfg/Picture.h"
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
  switch (kind) {
  case Structure::Kind::Selection:
    return "#fff8e1";
  case Structure::Kind::Switch:
    return "#f3e8fb";
  case Structure::Kind::Case:
    return "#faf5fe";
  case Structure::Kind::Loop:
    return "#e3f0fc";
  case Structure::Kind::Continue:
    return "#e4f5e7";
  case Structure::Kind::Function:
    break;
  }
  return "white";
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
        marks(marks), structure(function),
        picture(pictureOf(function, names, marks.added)) {}

  void write();

private:
  /// Labels may repeat in an illegal module; their places do not.
  std::string node(BlockIndex block) const {
    return "n" + std::to_string(module.indexOf(function[block].label()));
  }
  void openCluster(Structure::Index index);
  void writeClusters();
  void writeBlock(BlockIndex block);
  void writeEdge(const Picture::Edge &edge);
  void writeDeclaredEdges(BlockIndex from);

  raw_ostream &out;
  const Function &function;
  const Module &module;
  const binary::Names &names;
  const Marks &marks;
  Structure structure;
  Picture picture;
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
  bool isAdded = picture.nodes[block].isAdded;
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
                      : picture.nodes[block].label +
                            (isAdded ? ": (added)" : ":"));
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

void FunctionWriter::writeEdge(const Picture::Edge &edge) {
  EdgeStyle style = styleOf(structure.classify(edge.from, edge.to));
  std::string name = edge.name;
  if (!style.word.empty())
    name += (name.empty() ? "" : ": ") + style.word.str();
  out << node(edge.from) << " -> " << node(edge.to) << " [label=\""
      << (name.empty() ? "" : line(name));
  for (const Picture::Argument &argument : edge.arguments)
    out << line(argument.phi + " = " + argument.value);
  out << "\" " << style.attributes;
  size_t branch = module.indexOf(*function[edge.from].terminator);
  if (edge.isAtFault || marks.edges.contains({branch, function[edge.to].id()}))
    out << ' ' << kRed;
  out << "]\n";
}

/// Dotted lines to a merge or continue target that no branch leads to from
/// here.
void FunctionWriter::writeDeclaredEdges(BlockIndex from) {
  const Block &block = function[from];
  for (BlockIndex declared : {block.merge, block.continueTarget})
    if (declared != kNoBlock && declared != from &&
        !is_contained(function.graph().successors(from), declared))
      out << node(from) << " -> " << node(declared)
          << " [style=dotted color=gray50 arrowhead=empty]\n";
}

void FunctionWriter::write() {
  writeClusters();
  for (const Picture::Edge &edge : picture.edges)
    writeEdge(edge);
  for (BlockIndex block = 0; block < function.size(); ++block)
    writeDeclaredEdges(block);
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
