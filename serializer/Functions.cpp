//===- Functions.cpp - Writes functions and graphs ------------------------===//

#include "serializer/Functions.h"

#include "cfg/convergence/Reconvergence.h"
#include "cfg/rules/Joins.h"
#include "cfg/transforms/LegalizeEdges.h"
#include "cfg/transforms/OrderCases.h"
#include "cfg/transforms/RemoveIllegalPhis.h"
#include "cfg/transforms/structurize/Structurize.h"
#include "dialect/Names.h"
#include "serializer/EmitBlocks.h"

using namespace mlir;
using namespace spvflow::cfg;

namespace spvflow::serializer {

/// The joins of the blocks in `order` that maximal reconvergence forbids.
static std::vector<JoinFinder::Join> illegalJoins(const FlatFunction &function,
                                                  ArrayRef<BlockIndex> order) {
  JoinFinder finder(function.size());
  for (BlockIndex block : order) {
    const FlatBlock &data = function[block];
    if (data.merge.isDeclared())
      finder.addHeader(block, data.merge.block, data.merge.continueTarget);
    for (const FlatEdge &edge : data.branch.edges)
      finder.addEdge(block, edge.target,
                     data.branch.kind == BranchKind::Switch);
  }
  return finder.illegalJoins();
}

FunctionWriter::FunctionWriter(spirv::ModuleOp module,
                               Declarations &declarations)
    : declarations(declarations), writer(declarations.writer),
      instructions(declarations), convergentOps(module) {}

void FunctionWriter::refuse(const FlatProblem &problem, StringRef advice) {
  writer.current = source.originOf(problem.block);
  writer.error() << problem.message << advice
                 << dialect::BrokenRule{problem.rule};
}

/// Only convergent ops can tell that a selection has lost its merge.
void FunctionWriter::keepSelectionMerges() {
  if (source.singleTargetSelections.empty() ||
      convergentOps.findAll(source).empty())
    return;
  if (keepMerges(source.flat, declarations, source.singleTargetSelections))
    source.declaresMerges = source.hasParallelEdges =
        source.mayHaveIllegalPhis = true;
}

void FunctionWriter::restructure() {
  const std::vector<ConvergentOp> ops = convergentOps.findAll(source);
  auto result =
      structurize(source.flat, declarations,
                  llvm::map_to_vector(ops, std::mem_fn(&ConvergentOp::block)),
                  declarations.reconvergesMaximally());
  if (auto *problem = std::get_if<FlatProblem>(&result))
    return refuse(*problem);
  const auto &changes = std::get<std::vector<ConvergenceChange>>(result);
  bool isExact = writer.options.structurize == Structurize::Exact;
  reportChanges(source, ops, changes, /*isError=*/isExact);
  if (isExact && !changes.empty())
    writer.fail();
  source.hasParallelEdges = source.mayHaveIllegalPhis = true;
}

/// The structure that the binary will have, if any.
std::optional<ConstructTree> FunctionWriter::buildConstructTree() {
  bool isShader = declarations.isShader();
  if (!isShader && !source.declaresMerges)
    return std::nullopt;
  auto rules =
      isShader ? ConstructTree::Rules::Shader : ConstructTree::Rules::Declared;
  ConstructTree tree(source.flat, rules);
  if (isShader && mayStructurize(writer.options) &&
      (tree.violation() ||
       (declarations.reconvergesMaximally() &&
        !illegalJoins(source.flat, tree.order()).empty()))) {
    restructure();
    if (writer.failed())
      return std::nullopt;
    tree = ConstructTree(source.flat, rules);
  }
  if (tree.violation()) {
    if (isShader && writer.options.structurize != Structurize::Never)
      refuse(*tree.violation(), "; a Shader's control flow must be structured");
    return std::nullopt;
  }
  if (const ConstructTree::Construct *deep = tree.findTooDeep()) {
    writer.current = source.originOf(deep->head);
    writer.checkLimit(deep->depth, binary::kMaxNestingDepth,
                      "levels of nested control flow");
    return std::nullopt;
  }
  if (tree.closeDeadEnds(source.flat, declarations))
    return ConstructTree(source.flat, rules);
  return tree;
}

/// Each block after its dominators, and dead blocks last.
static std::vector<BlockIndex> plainOrder(const FlatFunction &function) {
  std::vector<BlockIndex> order =
      structuredOrder(function, /*followMerges=*/false);
  if (order.size() == function.size())
    return order;
  for (BlockIndex block = 0; block < function.size(); ++block)
    if (function[block].isDead)
      order.push_back(block);
  return order;
}

/// Returns the order in which to write the blocks.
std::vector<BlockIndex> FunctionWriter::makeLegal() {
  FlatFunction &flat = source.flat;
  keepSelectionMerges();
  std::optional<ConstructTree> tree = buildConstructTree();
  if (writer.failed())
    return {};
  if (std::optional<FlatProblem> problem =
          source.mayHaveIllegalPhis ? removeIllegalPhis(flat, declarations)
                                    : std::nullopt) {
    refuse(*problem);
    return {};
  }
  bool changed = false;
  if (source.hasParallelEdges) {
    changed = tree && orderCases(flat, *tree);
    std::optional<Reconvergence> points;
    if (!declarations.isShader() && !convergentOps.findAll(source).empty())
      points.emplace(flat);
    changed |= legalizeEdges(flat, declarations, tree ? &*tree : nullptr,
                             {!declarations.isShader(),
                              declarations.labelsMustDiffer(),
                              points ? &*points : nullptr});
  }
  if (!tree)
    return plainOrder(flat);
  std::vector<BlockIndex> order =
      changed ? structuredOrder(flat) : tree->order().vec();
  if (declarations.reconvergesMaximally() &&
      writer.options.structurize != Structurize::Never)
    if (auto joins = illegalJoins(flat, order); !joins.empty())
      refuse({joins[0].block,
              "paths meet here, which maximal reconvergence allows only "
              "at a loop header, merge, continue target or case"});
  return order;
}

void FunctionWriter::writeParameters(spirv::FuncOp function, WordSink &words) {
  bool hasAttributes = bool(function.getArgAttrsAttr());
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    Parameter parameter =
        function.isExternal()
            ? Parameter{writer.newId(), declarations.type(type)}
            : source.flat[0].parameters[index];
    if (!function.isExternal())
      writer.mark(words, function.getArgument(index).getLoc(),
                  /*mayBeLine=*/false);
    binary::appendInstruction(words, Op::OpFunctionParameter,
                              {parameter.type, parameter.id});
    if (!hasAttributes)
      continue;
    dialect::Decorations decorations;
    if (failed(dialect::readParameterDecorations(function, index, decorations)))
      return writer.fail();
    declarations.decorateParameter(parameter.id, decorations);
    writer.nameByAttribute(parameter.id,
                           function.getArgAttr(index, dialect::raw::kName));
  }
}

static std::optional<uint32_t> controlOf(spirv::FuncOp function) {
  Attribute list = function->getDiscardableAttr(dialect::raw::kControl);
  if (!list)
    return static_cast<uint32_t>(function.getFunctionControl());
  auto elements = dyn_cast<ArrayAttr>(list);
  auto mask = elements && elements.size() == 1
                  ? dialect::readRawOperand(elements[0])
                  : std::nullopt;
  if (!mask || mask->kind != dialect::RawOperand::Kind::Word)
    return std::nullopt;
  return mask->word;
}

void FunctionWriter::write(spirv::FuncOp function) {
  Id id = declarations.symbol(function.getSymNameAttr());
  Id signature = declarations.type(function.getFunctionType());
  std::optional<uint32_t> control = controlOf(function);
  if (!control)
    writer.error() << "'" << dialect::raw::kControl << "' must list one mask";
  if (!function.isExternal() && !writer.failed())
    flatten(function, declarations, instructions, source);
  if (writer.failed())
    return;

  writer.current = function;
  Words &words = writer[function.isExternal() ? Section::FunctionDeclarations
                                              : Section::Functions];
  size_t start = words.size();
  writer.mark(words, function.getLoc(), /*mayBeLine=*/true);
  binary::appendInstruction(
      words, Op::OpFunction,
      {writer.declaration(signature)[2], id, *control, signature});
  writeParameters(function, words);
  auto emit = [&](ArrayRef<BlockIndex> order) {
    emitBlocks(source, order, writer, words);
    if (onWritten && !writer.failed())
      onWritten({function, source, order, instructions, start});
  };
  if (!function.isExternal() && source.flat.size() == 1)
    emit(BlockIndex(0));
  else if (!function.isExternal())
    emit(makeLegal());
  words.push_back(binary::firstWord(Op::OpFunctionEnd, 1));
}

void FunctionWriter::write(spirv::GraphARMOp graph) {
  using spirv::Opcode;
  Id id = declarations.symbol(graph.getSymNameAttr());
  if (!graph.getBody().hasOneBlock()) {
    writer.error() << "a graph must have one block";
    return;
  }
  writer.emit(Section::Graphs, Op(Opcode::OpGraphARM),
              {declarations.type(graph.getFunctionType()), id});
  size_t valueCount = graph.getNumArguments();
  graph.walk([&](Operation *op) { valueCount += op->getNumResults(); });
  instructions.startFunction(valueCount);
  for (BlockArgument input : graph.getArguments()) {
    instructions.define(input, writer.newId());
    writer.emit(Section::Graphs, Op(Opcode::OpGraphInputARM),
                {declarations.type(input.getType()), instructions.idOf(input),
                 declarations.integer(input.getArgNumber())});
  }
  for (Operation &op : graph.front()) {
    writer.current = &op;
    if (!isa<spirv::GraphOutputsARMOp>(op)) {
      instructions.write(&op, dialect::findRow(&op), writer[Section::Graphs],
                         true);
      continue;
    }
    for (OpOperand &output : op.getOpOperands())
      writer.emit(Section::Graphs, Op(Opcode::OpGraphSetOutputARM),
                  {instructions.idOf(output.get()),
                   declarations.integer(output.getOperandNumber())});
  }
  instructions.finishFunction();
  writer.emit(Section::Graphs, Op(Opcode::OpGraphEndARM), {});
}

} // namespace spvflow::serializer
