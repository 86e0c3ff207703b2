//===- Svg.cpp - A small graph, drawn as SVG ------------------------------===//
//
// A plain layered layout. Nodes stand in the even rows, by the longest forward
// path to them. An edge has a cell of its own in each row that it crosses, so
// it runs through no node, parallel edges stay apart, and its label has room.
// Each row is ordered by the mean position of what lies above its cells.
//
//===----------------------------------------------------------------------===//

#include "tools/spv-roundtrip/Svg.h"

#include "cfg/Graph.h"
#include "tools/spv-roundtrip/Report.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using spvflow::cfg::Picture;

namespace spvflow::tools {
namespace {

constexpr size_t kMaxNodes = 30, kMaxEdges = 90, kMaxLabel = 36;
/// In pixels.
constexpr int kCharacter = 8, kRow = 38, kHalfBox = 12, kGap = 20;

std::string shorten(StringRef label) {
  return label.size() > kMaxLabel ? label.take_front(kMaxLabel).str() + "..."
                                  : label.str();
}

/// "true: %a, %b".
std::string labelOf(const Picture::Edge &edge) {
  std::string label = edge.name;
  for (auto [index, argument] : enumerate(edge.arguments))
    label += (index ? ", " : label.empty() ? "" : ": ") + argument.value;
  return shorten(label);
}

/// The part of the picture around its first fault, with short labels.
Picture crop(const Picture &whole) {
  std::vector<SmallVector<unsigned, 4>> neighbours(whole.nodes.size());
  for (const Picture::Edge &edge : whole.edges) {
    neighbours[edge.from].push_back(edge.to);
    neighbours[edge.to].push_back(edge.from);
  }
  auto fault = find_if(whole.nodes, [](auto &node) { return node.isAtFault; });
  SetVector<unsigned> near;
  near.insert(fault == whole.nodes.end() ? 0 : fault - whole.nodes.begin());
  if (whole.nodes.size() <= kMaxNodes)
    near.insert_range(seq<unsigned>(whole.nodes.size()));
  for (size_t next = 0; next < near.size(); ++next)
    for (unsigned node : neighbours[near[next]])
      if (near.size() < kMaxNodes)
        near.insert(node);

  Picture part;
  DenseMap<unsigned, unsigned> renumbered;
  for (auto [index, node] : enumerate(whole.nodes)) {
    if (!near.contains(index))
      continue;
    renumbered[index] = part.nodes.size();
    part.nodes.push_back({shorten(node.label), node.isAtFault, node.isAdded});
  }
  for (const Picture::Edge &edge : whole.edges)
    if (near.contains(edge.from) && near.contains(edge.to) &&
        (part.edges.size() < kMaxEdges || edge.isAtFault))
      part.edges.push_back({renumbered[edge.from], renumbered[edge.to],
                            edge.name, edge.arguments, edge.isAtFault});
  // Edges between one pair of nodes then run side by side.
  stable_sort(part.edges, [](const auto &a, const auto &b) {
    return std::minmax(a.from, a.to) < std::minmax(b.from, b.to);
  });
  return part;
}

/// The row of each node.
std::vector<unsigned> assignRows(const Picture &picture) {
  // A last, extra block leads to all, so that the walk misses none.
  unsigned count = picture.nodes.size();
  cfg::Graph graph;
  for (unsigned node : seq(count)) {
    graph.addBlock();
    for (const Picture::Edge &edge : picture.edges)
      if (edge.from == node)
        graph.addSuccessor(edge.to);
  }
  graph.addBlock();
  for (unsigned node : seq(count))
    graph.addSuccessor(node);

  std::vector<cfg::BlockIndex> order = graph.postOrder(count);
  order.pop_back();
  std::vector<unsigned> rows(count);
  std::vector<bool> isPlaced(count);
  for (unsigned node : reverse(order)) {
    isPlaced[node] = true;
    for (unsigned next : graph.successors(node))
      if (!isPlaced[next])
        rows[next] = std::max(rows[next], rows[node] + 2);
  }
  return rows;
}

class Layout {
public:
  explicit Layout(const Picture &picture);
  void print(raw_ostream &out) const;

private:
  struct Cell {
    unsigned row;
    int width;
    SmallVector<unsigned, 2> above;
    int x = 0;
    int y() const { return row * kRow + kGap; }
  };

  void route(const Picture::Edge &edge);
  void placeRow(MutableArrayRef<unsigned> row);
  void printEdge(raw_ostream &out, size_t index) const;

  const Picture &picture;
  /// The nodes' cells come first.
  std::vector<Cell> cells;
  /// For each edge, the cells between its ends, from the top down.
  std::vector<SmallVector<unsigned, 3>> routes;
  int halfWidth = 0;
  unsigned rowCount = 0;
};

void Layout::route(const Picture::Edge &edge) {
  auto [top, bottom] = cells[edge.from].row <= cells[edge.to].row
                           ? std::pair(edge.from, edge.to)
                           : std::pair(edge.to, edge.from);
  SmallVector<unsigned, 3> &path = routes.emplace_back();
  // A block's edge to itself hangs in the row below it.
  unsigned end = std::max(cells[bottom].row, cells[top].row + 2);
  for (unsigned row = cells[top].row + 1; row < end; ++row) {
    int width = path.empty() ? labelOf(edge).size() * kCharacter : 0;
    cells.push_back({row, width, {path.empty() ? top : path.back()}});
    path.push_back(cells.size() - 1);
  }
  if (top != bottom)
    cells[bottom].above.push_back(path.back());
}

void Layout::placeRow(MutableArrayRef<unsigned> row) {
  for (unsigned index : row) {
    Cell &cell = cells[index];
    for (unsigned other : cell.above)
      cell.x += cells[other].x;
    cell.x /= std::max<int>(cell.above.size(), 1);
  }
  stable_sort(row, [&](auto a, auto b) { return cells[a].x < cells[b].x; });
  // Push neighbours apart, then move the row back to where it wants to be.
  int drift = 0;
  for (auto [left, right] : zip(row, drop_begin(row))) {
    int least =
        cells[left].x + (cells[left].width + cells[right].width) / 2 + kGap;
    drift += std::max(least - cells[right].x, 0);
    cells[right].x = std::max(cells[right].x, least);
  }
  for (unsigned index : row) {
    Cell &cell = cells[index];
    cell.x -= drift / static_cast<int>(row.size());
    halfWidth = std::max(halfWidth, std::abs(cell.x) + cell.width / 2 + kGap);
  }
}

Layout::Layout(const Picture &picture) : picture(picture) {
  for (auto [node, row] : zip(picture.nodes, assignRows(picture)))
    cells.push_back(
        {row, static_cast<int>(node.label.size() + 2) * kCharacter});
  for (const Picture::Edge &edge : picture.edges)
    route(edge);
  for (const Cell &cell : cells)
    rowCount = std::max(rowCount, cell.row + 1);
  std::vector<SmallVector<unsigned>> rows(rowCount);
  for (auto [index, cell] : enumerate(cells))
    rows[cell.row].push_back(index);
  for (SmallVector<unsigned> &row : rows)
    placeRow(row);
}

void Layout::printEdge(raw_ostream &out, size_t index) const {
  const Picture::Edge &edge = picture.edges[index];
  ArrayRef<unsigned> path = routes[index];
  bool isUpward = cells[edge.to].row <= cells[edge.from].row;
  const Cell &top = cells[isUpward ? edge.to : edge.from];
  const Cell &bottom = cells[isUpward ? edge.from : edge.to];
  auto portOf = [&](const Cell &box, unsigned toward) {
    int reach = box.width / 2 - kCharacter;
    return box.x + std::clamp((cells[toward].x - box.x) / 2, -reach, reach);
  };
  SmallVector<std::pair<int, int>> points{
      {portOf(top, path.front()), top.y() + kHalfBox}};
  for (unsigned cell : path)
    points.emplace_back(cells[cell].x, cells[cell].y());
  if (&top == &bottom)
    points.emplace_back(points[0].first + kCharacter, points[0].second);
  else
    points.emplace_back(portOf(bottom, path.back()), bottom.y() - kHalfBox);

  out << formatv("<g class=\"edge{0}\"><path d=\"M{1} {2}",
                 edge.isAtFault ? " fault" : "", points[0].first,
                 points[0].second);
  for (auto [from, to] : zip(points, drop_begin(points)))
    out << formatv("C{0} {1} {2} {1} {2} {3}", from.first,
                   (from.second + to.second) / 2, to.first, to.second);
  auto [x, y] = isUpward ? points.front() : points.back();
  out << formatv("\"/><polygon points=\"{0},{1} {2},{4} {3},{4}\"/>", x, y,
                 x - 4, x + 4, isUpward ? y + 7 : y - 7)
      << formatv("<text x=\"{0}\" y=\"{1}\">{2}</text></g>\n", points[1].first,
                 points[1].second + 4, escapeMarkup(labelOf(edge)));
}

void Layout::print(raw_ostream &out) const {
  out << formatv("<svg role=\"img\" width=\"{0}\" height=\"{1}\" "
                 "viewBox=\"{2} 0 {0} {1}\">\n",
                 2 * halfWidth, rowCount * kRow, -halfWidth);
  for (size_t index : seq(picture.edges.size()))
    printEdge(out, index);
  for (auto [node, cell] : zip(picture.nodes, cells))
    out << formatv("<g class=\"block{0}{1}\"><rect x=\"{2}\" y=\"{3}\" "
                   "width=\"{4}\" height=\"{5}\" rx=\"4\"/>"
                   "<text x=\"{6}\" y=\"{7}\">{8}</text></g>\n",
                   node.isAtFault ? " fault" : "", node.isAdded ? " added" : "",
                   cell.x - cell.width / 2, cell.y() - kHalfBox, cell.width,
                   2 * kHalfBox, cell.x, cell.y() + 4,
                   escapeMarkup(node.label));
  out << "</svg>";
}

} // namespace

size_t printSvg(raw_ostream &out, const Picture &picture) {
  Picture part = crop(picture);
  Layout(part).print(out);
  return part.nodes.size();
}

} // namespace spvflow::tools
