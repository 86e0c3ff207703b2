//===- Figures.cpp - The function at fault, before and after --------------===//

#include "tools/spv-roundtrip/Figures.h"

#include "dialect/Diagnostics.h"
#include "tools/spv-roundtrip/Report.h"
#include "tools/spv-roundtrip/Svg.h"

#include "mlir/IR/AsmState.h"

using namespace mlir;
using spvflow::cfg::Picture;

namespace spvflow::tools {
namespace {

/// The places of the findings that did not pass, and of their notes.
using Faults = std::vector<Place>;

struct Figure {
  std::string function;
  Picture picture;

  /// Orders a module's functions: that with a fault, or else the largest.
  std::pair<bool, size_t> interest() const {
    return {llvm::any_of(picture.nodes, [](auto &n) { return n.isAtFault; }),
            picture.nodes.size()};
  }
};

/// Draws an MLIR function with its regions opened up.
class SourcePainter {
public:
  SourcePainter(spirv::FuncOp function, const validate::ValueNames &written,
                const Faults &faults)
      : names(function, OpPrintingFlags().useLocalScope().assumeVerified()),
        written(written), faults(faults),
        figure{"@" + function.getName().str()} {
    for (Block &block : function.getBody())
      paint(block, std::nullopt);
  }
  Figure take() { return std::move(figure); }

private:
  unsigned addNode(const Twine &label) {
    figure.picture.nodes.push_back({label.str()});
    return figure.picture.nodes.size() - 1;
  }
  unsigned nodeOf(Block *block);
  std::vector<std::string> spell(ValueRange values);
  std::vector<Picture::Argument> argumentsOf(ValueRange values);
  void paintEdges(Operation &op, unsigned node, ArrayRef<const Place *> here);
  void paint(Block &block, std::optional<unsigned> afterRegion);

  /// The printer's names serve where the text shows none.
  AsmState names;
  const validate::ValueNames &written;
  const Faults &faults;
  Figure figure;
  DenseMap<Block *, unsigned> nodes;
};

std::vector<std::string> SourcePainter::spell(ValueRange values) {
  std::vector<std::string> spelled;
  for (Value value : values) {
    llvm::raw_string_ostream out(spelled.emplace_back());
    if (StringRef name = written.at(value.getLoc()); !name.empty())
      out << '%' << name;
    else
      value.printAsOperand(out, names);
  }
  return spelled;
}

std::vector<Picture::Argument> SourcePainter::argumentsOf(ValueRange values) {
  std::vector<Picture::Argument> arguments;
  for (std::string &value : spell(values))
    arguments.push_back({std::move(value)});
  return arguments;
}

unsigned SourcePainter::nodeOf(Block *block) {
  auto [entry, isNew] = nodes.try_emplace(block);
  if (!isNew)
    return entry->second;
  std::string label;
  llvm::raw_string_ostream out(label);
  if (block->isEntryBlock())
    out << block->getParentOp()->getName().getStringRef().rsplit('.').second;
  else if (StringRef name = written.blockBefore(block->front().getLoc());
           !name.empty())
    out << '^' << name;
  else
    block->printAsOperand(out, names);
  if (!block->isEntryBlock() && block->getNumArguments())
    out << '(' << llvm::join(spell(block->getArguments()), ", ") << ')';
  if (unsigned line = dialect::placeOf(block->front().getLoc(), "").line)
    out << ", line " << line;
  return entry->second = addNode(label);
}

void SourcePainter::paintEdges(Operation &op, unsigned node,
                               ArrayRef<const Place *> here) {
  auto branch = dyn_cast<BranchOpInterface>(op);
  auto switchOp = dyn_cast<spirv::SwitchOp>(op);
  for (auto [edge, target] : llvm::enumerate(op.getSuccessors())) {
    std::string name;
    if (isa<spirv::BranchConditionalOp>(op))
      name = edge == 0 ? "true" : "false";
    else if (switchOp && edge == 0)
      name = "default";
    else if (switchOp)
      name = "case " + llvm::toString(
                           switchOp.getLiterals()->getValues<APInt>()[edge - 1],
                           10, /*Signed=*/true);
    ValueRange values;
    if (branch)
      values = branch.getSuccessorOperands(edge).getForwardedOperands();
    figure.picture.edges.push_back(
        {node, nodeOf(target), name, argumentsOf(values),
         llvm::is_contained(
             llvm::map_range(here, [](auto *p) { return p->edge; }), edge)});
  }
}

void SourcePainter::paint(Block &block, std::optional<unsigned> afterRegion) {
  unsigned node = nodeOf(&block);
  for (Operation &op : block) {
    Place place = dialect::placeOf(op.getLoc(), "");
    SmallVector<const Place *> here;
    for (const Place &fault : faults)
      if (place.line && std::tie(fault.line, fault.column, fault.file) ==
                            std::tie(place.line, place.column, place.file))
        here.push_back(&fault);
    figure.picture.nodes[node].isAtFault |= !here.empty();
    paintEdges(op, node, here);
    if (isa<spirv::MergeOp>(op) && afterRegion)
      figure.picture.edges.push_back(
          {node, *afterRegion, "", argumentsOf(op.getOperands())});
    if (!isa<spirv::SelectionOp, spirv::LoopOp>(op) || op.getRegion(0).empty())
      continue;
    figure.picture.edges.push_back({node, nodeOf(&op.getRegion(0).front())});
    node = addNode(isa<spirv::LoopOp>(op) ? "after the loop"
                                          : "after the selection");
    for (Block &nested : op.getRegion(0))
      paint(nested, node);
  }
}

Figure paintBinary(const validate::TripBinary &binary,
                   const cfg::Function &function, const Faults &faults) {
  const binary::Names &names = binary.inspection.names();
  llvm::DenseSet<binary::Id> added(llvm::from_range, binary.map.addedLabels);
  Figure figure{names(function.declaration().result),
                cfg::pictureOf(function, names, added)};
  for (auto [node, block] :
       llvm::zip(figure.picture.nodes, function.blocks())) {
    size_t begin = binary.module.offsetOf(block.label());
    size_t last = binary.module.offsetOf(block.instructions.back());
    auto isHere = [&](const Place &fault) {
      return fault.word >= begin && fault.word <= last &&
             (fault.line || fault.file == binary.inspection.fileName());
    };
    node.isAtFault = llvm::any_of(faults, isHere);
  }
  return figure;
}

/// A form of the module: a figure for each function with a body, in order.
struct Form {
  StringRef caption;
  std::vector<Figure> functions;
};

Form paintForm(StringRef caption, spirv::ModuleOp module,
               const validate::ValueNames &names, const Faults &faults) {
  Form form{caption};
  for (auto function : module.getOps<spirv::FuncOp>())
    if (!function.isExternal())
      form.functions.push_back(SourcePainter(function, names, faults).take());
  return form;
}

Form paintForm(StringRef caption, const validate::TripBinary &binary,
               const Faults &faults) {
  Form form{caption};
  for (cfg::Instructions instructions : cfg::splitFunctions(binary.module))
    if (cfg::Function function(binary.module, instructions); function.size())
      form.functions.push_back(paintBinary(binary, function, faults));
  return form;
}

/// The position of the function to show, which is the same in each form.
size_t chooseFunction(ArrayRef<Form> forms) {
  size_t chosen = 0;
  std::pair<bool, size_t> best;
  for (const Form &form : forms)
    for (auto [index, figure] : llvm::enumerate(form.functions))
      if (figure.interest() > best)
        std::tie(chosen, best) = std::pair(index, figure.interest());
  return chosen;
}

} // namespace

std::string drawFigures(const validate::Trip &trip,
                        ArrayRef<StageFinding> findings) {
  Faults faults;
  for (const StageFinding &finding : findings) {
    if (finding.verdict() == Verdict::Pass)
      continue;
    faults.push_back(finding.place);
    for (const Note &note : finding.notes)
      faults.push_back(note.place);
  }
  SmallVector<Form, 3> forms;
  if (trip.source)
    forms.push_back(
        paintForm("The source", trip.source, trip.sourceNames, faults));
  if (trip.first)
    forms.push_back(paintForm(trip.source ? "Its binary" : "The input",
                              *trip.first, faults));
  if (trip.second && trip.second->module.words() != trip.first->module.words())
    forms.push_back(paintForm("After the round trip", *trip.second, faults));

  std::string html;
  llvm::raw_string_ostream out(html);
  size_t chosen = chooseFunction(forms);
  for (const Form &form : forms) {
    if (chosen >= form.functions.size())
      continue;
    const Figure &figure = form.functions[chosen];
    std::string svg;
    llvm::raw_string_ostream svgOut(svg);
    size_t drawn = printSvg(svgOut, figure.picture);
    out << "<figure><figcaption>" << form.caption << ": "
        << escapeMarkup(figure.function);
    if (drawn < figure.picture.nodes.size())
      out << " (" << drawn << " of " << figure.picture.nodes.size()
          << " blocks)";
    out << "</figcaption>" << svg << "</figure>\n";
  }
  return html;
}

} // namespace spvflow::tools
