//===- BuildBinary.cpp - A recipe as a SPIR-V binary ----------------------===//
//
// Each node is one block. Phis are written last, when all their inputs exist.
//
//===----------------------------------------------------------------------===//

#include "fuzz/generators/Build.h"
#include "fuzz/generators/Flesh.h"

#include "llvm/ADT/bit.h"

#include <map>

using namespace llvm;
using spv::Op;
using spvflow::binary::appendInstruction;
using spvflow::binary::Id;
using spvflow::binary::Words;

namespace spvflow::fuzz {
namespace {

using Operands = SmallVector<uint32_t>;

/// Enumerators and numbers alike, as words.
template <typename... Args>
Operands words(Args... args) {
  return {static_cast<uint32_t>(args)...};
}

class BinaryBuilder : Flesh {
public:
  explicit BinaryBuilder(const Recipe &recipe)
      : Flesh(recipe), blocks(recipe.nodes.size()) {}
  Words build();

private:
  Id constant(Type type, int64_t number) override;
  Id emit(Op opcode, Type type, ArrayRef<Id> operands) override {
    return define(*code, opcode, typeOf(type), operands);
  }
  Id extract(Type type, Id composite, uint32_t index) override {
    return emit(Op::OpCompositeExtract, type, {composite, index});
  }
  void store(Id pointer, Id value) override {
    appendInstruction(*code, Op::OpStore, {pointer, value});
  }
  Id addressOnTape(Id index) override {
    if (!recipe.isShader())
      return emit(Op::OpInBoundsPtrAccessChain, Type::Pointer, {tape, index});
    return emit(Op::OpAccessChain, Type::Pointer,
                {tape, constant(Type::I32, 0), index});
  }
  Id loadInvocationIds() override {
    return define(*code, Op::OpLoad, idsType(), ids);
  }
  Id ballot() override {
    Id mask = define(*code, Op::OpGroupNonUniformBallot,
                     declare(Op::OpTypeVector, 0, {typeOf(Type::I32), 4}),
                     {constant(Type::I32, int64_t(spv::Scope::Subgroup)),
                      constant(Type::Bool, 1)});
    return extract(Type::I32, mask, 0);
  }
  Id callVisit(Id head, Id value) override {
    Id operands[] = {visit, head, value, tape};
    return emit(Op::OpFunctionCall, Type::I32,
                ArrayRef(operands).drop_back(recipe.isShader()));
  }

  /// Appends an instruction with a fresh result. `type` may be zero.
  Id define(Words &section, Op opcode, Id type, ArrayRef<uint32_t> operands);
  /// `define` for a type or constant, which is declared only once.
  Id declare(Op opcode, Id type, const Operands &operands);
  Id typeOf(Type type);
  Id idsType() { return declare(Op::OpTypeVector, 0, {typeOf(idType()), 3}); }
  Id declareVariable(spv::StorageClass storage, Id pointee);
  void decorate(const Operands &operands) {
    appendInstruction(annotations, Op::OpDecorate, operands);
  }
  void declareGlobals();
  Id startFunction(Id result, unsigned count, Handles &arguments);
  void writeVisit();
  void writeMerge(NodeIndex index);
  void writeTerminator(const Node &node, Id choice);
  void writePhis(NodeIndex index);
  std::vector<NodeIndex> layout() const;
  Id writeMain();
  Words preamble(Id main) const;

  struct Block {
    Id label = 0;
    Words code;
    Ending ending;
  };
  std::vector<Block> blocks;
  Words annotations, globals, functions;
  Words *code = &functions;
  std::map<std::tuple<Op, Id, Operands>, Id> declared;
  Id bound = 1, tape = 0, ids = 0, visit = 0;
};

Id BinaryBuilder::define(Words &section, Op opcode, Id type,
                         ArrayRef<uint32_t> operands) {
  Operands all = type ? words(type, bound) : words(bound);
  append_range(all, operands);
  appendInstruction(section, opcode, all);
  return bound++;
}

Id BinaryBuilder::declare(Op opcode, Id type, const Operands &operands) {
  Id &id = declared[{opcode, type, operands}];
  if (!id)
    id = define(globals, opcode, type, operands);
  return id;
}

Id BinaryBuilder::typeOf(Type type) {
  switch (type) {
  case Type::F32:
    return declare(Op::OpTypeFloat, 0, {32});
  case Type::Bool:
    return declare(Op::OpTypeBool, 0, {});
  case Type::Vector:
    return declare(Op::OpTypeVector, 0, {typeOf(Type::I32), 2});
  case Type::Struct:
    return declare(Op::OpTypeStruct, 0, Operands(2, typeOf(Type::I32)));
  case Type::Pointer:
    return declare(Op::OpTypePointer, 0,
                   words(recipe.isShader() ? spv::StorageClass::StorageBuffer
                                           : spv::StorageClass::CrossWorkgroup,
                         typeOf(Type::I32)));
  default:
    return declare(Op::OpTypeInt, 0,
                   words(bitsOf(type), isSigned(type) && recipe.isShader()));
  }
}

Operands literalWords(Type type, int64_t number, bool extendsSign) {
  if (bitsOf(type) == 64)
    return words(number, number >> 32);
  return words(extendsSign ? number
                           : number & maskTrailingOnes<uint32_t>(bitsOf(type)));
}

Id BinaryBuilder::constant(Type type, int64_t number) {
  Id result = typeOf(type);
  switch (type) {
  case Type::Bool:
    return declare(number ? Op::OpConstantTrue : Op::OpConstantFalse, result,
                   {});
  case Type::Vector:
    return declare(Op::OpConstantComposite, result,
                   {constant(Type::I32, 0), constant(Type::I32, number)});
  case Type::F32:
    return declare(Op::OpConstant, result, {bit_cast<uint32_t>(float(number))});
  default:
    return declare(Op::OpConstant, result, literalWords(type, number, false));
  }
}

Id BinaryBuilder::declareVariable(spv::StorageClass storage, Id pointee) {
  Id pointer = declare(Op::OpTypePointer, 0, words(storage, pointee));
  return define(globals, Op::OpVariable, pointer, words(storage));
}

void BinaryBuilder::declareGlobals() {
  using spv::Decoration;
  if (recipe.isShader()) {
    Id array = declare(Op::OpTypeRuntimeArray, 0, {typeOf(Type::I32)});
    Id block = declare(Op::OpTypeStruct, 0, {array});
    tape = declareVariable(spv::StorageClass::StorageBuffer, block);
    decorate(words(array, Decoration::ArrayStride, 4));
    decorate(words(block, Decoration::Block));
    decorate(words(tape, Decoration::DescriptorSet, 0));
    decorate(words(tape, Decoration::Binding, 0));
    appendInstruction(annotations, Op::OpMemberDecorate,
                      words(block, 0, Decoration::Offset, 0));
  }
  if (needsIds()) {
    ids = declareVariable(spv::StorageClass::Input, idsType());
    decorate(words(ids, Decoration::BuiltIn, spv::BuiltIn::GlobalInvocationId));
  }
}

/// The function takes `count` words, and in a Kernel then the tape.
Id BinaryBuilder::startFunction(Id result, unsigned count, Handles &arguments) {
  Operands signature = {result};
  signature.append(count, typeOf(Type::I32));
  if (!recipe.isShader())
    signature.push_back(typeOf(Type::Pointer));
  Id function = define(functions, Op::OpFunction, result,
                       {0, declare(Op::OpTypeFunction, 0, signature)});
  for (Id type : drop_begin(signature))
    arguments.push_back(define(functions, Op::OpFunctionParameter, type, {}));
  if (!recipe.isShader())
    tape = arguments.pop_back_val();
  return function;
}

void BinaryBuilder::writeVisit() {
  Handles arguments;
  visit = startFunction(typeOf(Type::I32), 2, arguments);
  define(functions, Op::OpLabel, 0, {});
  Id old = fillVisit(arguments[0], arguments[1]);
  appendInstruction(functions, Op::OpReturnValue, old);
  appendInstruction(functions, Op::OpFunctionEnd, {});
}

void BinaryBuilder::writeMerge(NodeIndex index) {
  const Node &node = recipe.nodes[index];
  if (node.opens == Construct::Selection)
    appendInstruction(*code, Op::OpSelectionMerge,
                      words(blocks[node.merge].label, node.hasHints));
  if (node.scope == kNoNode)
    return;
  const Node &opener = recipe.nodes[node.scope];
  if (opener.opens == Construct::Loop && opener.edges[0].target == index)
    appendInstruction(*code, Op::OpLoopMerge,
                      words(blocks[opener.merge].label,
                            blocks[opener.latch].label, opener.hasHints));
}

void BinaryBuilder::writeTerminator(const Node &node, Id choice) {
  Operands operands;
  if (choice)
    operands.push_back(choice);
  for (auto [position, edge] : enumerate(node.edges)) {
    if (node.selector && position != 0)
      operands.append(
          literalWords(*node.selector, literalOf(*node.selector, edge.key),
                       isSigned(*node.selector) && recipe.isShader()));
    operands.push_back(blocks[edge.target].label);
  }
  Op opcode = node.selector       ? Op::OpSwitch
              : choice            ? Op::OpBranchConditional
              : !operands.empty() ? Op::OpBranch
              : node.traps        ? Op::OpUnreachable
                                  : Op::OpReturn;
  if (opcode == Op::OpBranchConditional && node.hasHints)
    operands.append({3, 5});
  appendInstruction(*code, opcode, operands);
}

void BinaryBuilder::writePhis(NodeIndex index) {
  for (auto [slot, type] : enumerate(recipe.nodes[index].parameters)) {
    Operands operands = {typeOf(type), parameters[index][slot]};
    for (auto [source, block] : zip_equal(recipe.nodes, blocks)) {
      const Edge *edge = find_if(
          source.edges, [&](const Edge &each) { return each.target == index; });
      if (edge != source.edges.end())
        operands.append(
            {block.ending.arguments[edge - source.edges.begin()][slot],
             block.label});
    }
    appendInstruction(functions, operands.size() > 2 ? Op::OpPhi : Op::OpUndef,
                      operands);
  }
}

/// Any order will do in which each block follows its dominators.
std::vector<NodeIndex> BinaryBuilder::layout() const {
  cfg::Graph graph = graphOf(recipe);
  std::vector<NodeIndex> order = graph.postOrder();
  std::reverse(order.begin(), order.end());
  cfg::DominatorTree dominators(graph);
  if (recipe.seed % 2)
    order = dominators.preOrder();
  for (NodeIndex node = 0; node < graph.size(); ++node)
    if (!dominators.isReachable(node))
      order.push_back(node);
  return order;
}

Id BinaryBuilder::writeMain() {
  Handles none;
  Id main = startFunction(declare(Op::OpTypeVoid, 0, {}), 0, none);
  for (auto [node, block, phis] : zip_equal(recipe.nodes, blocks, parameters)) {
    block.label = bound++;
    while (phis.size() < node.parameters.size())
      phis.push_back(bound++);
  }
  for (auto [index, block] : enumerate(blocks)) {
    code = &block.code;
    block.ending = fillNode(index);
    writeMerge(index);
    writeTerminator(recipe.nodes[index], block.ending.choice);
  }
  for (NodeIndex index : layout()) {
    appendInstruction(functions, Op::OpLabel, blocks[index].label);
    writePhis(index);
    functions.append(blocks[index].code);
  }
  appendInstruction(functions, Op::OpFunctionEnd, {});
  return main;
}

Words BinaryBuilder::preamble(Id main) const {
  Words all = {spv::MagicNumber, binary::versionWord(recipe.minorVersion), 0,
               bound, 0};
  for (spv::Capability capability : capabilities())
    appendInstruction(all, Op::OpCapability, words(capability));
  SmallVector<StringRef> names = extensions();
  if (recipe.reconvergesMaximally)
    names.push_back(kMaximalReconvergence);
  for (StringRef extension : names) {
    Operands name;
    binary::appendString(name, extension);
    appendInstruction(all, Op::OpExtension, name);
  }
  bool isShader = recipe.isShader();
  appendInstruction(
      all, Op::OpMemoryModel,
      isShader
          ? words(spv::AddressingModel::Logical, spv::MemoryModel::GLSL450)
          : words(spv::AddressingModel::Physical64, spv::MemoryModel::OpenCL));
  Operands entry = words(isShader ? spv::ExecutionModel::GLCompute
                                  : spv::ExecutionModel::Kernel,
                         main);
  binary::appendString(entry, "run");
  if (ids)
    entry.push_back(ids);
  if (isShader && recipe.minorVersion >= 4)
    entry.push_back(tape);
  appendInstruction(all, Op::OpEntryPoint, entry);
  appendInstruction(
      all, Op::OpExecutionMode,
      words(main, spv::ExecutionMode::LocalSize, recipe.invocations, 1, 1));
  if (recipe.reconvergesMaximally)
    appendInstruction(all, Op::OpExecutionMode, {main, kMaximallyReconverges});
  return all;
}

Words BinaryBuilder::build() {
  declareGlobals();
  writeVisit();
  Words all = preamble(writeMain());
  for (const Words *section : {&annotations, &globals, &functions})
    all.append(*section);
  return all;
}

} // namespace

Words buildBinary(const Recipe &recipe) {
  return BinaryBuilder(recipe).build();
}

} // namespace spvflow::fuzz
