//===- BuildModule.cpp - A recipe as MLIR ---------------------------------===//
//
// All blocks and region ops are laid out first, so that every parameter exists
// before any code does. An opener and its merge node share one MLIR block, with
// the region op between them; its results are the merge node's parameters.
//
//===----------------------------------------------------------------------===//

#include "dialect/Raw.h"
#include "fuzz/generators/Build.h"
#include "fuzz/generators/Flesh.h"

#include "mlir/IR/ImplicitLocOpBuilder.h"

using namespace mlir;

namespace spvflow::fuzz {
namespace {

class ModuleBuilder : Flesh {
public:
  ModuleBuilder(const Recipe &recipe, MLIRContext *context);
  spirv::ModuleOp build();

private:
  Handle constant(Type type, int64_t number) override;
  Handle emit(spv::Op opcode, Type type, ArrayRef<Handle> operands) override;
  Handle extract(Type, Handle composite, uint32_t index) override {
    return name(spirv::CompositeExtractOp::create(b, values[composite],
                                                  {int32_t(index)}));
  }
  void store(Handle pointer, Handle value) override {
    spirv::StoreOp::create(b, values[pointer], values[value]);
  }
  Handle addressOnTape(Handle index) override;
  Handle loadInvocationIds() override {
    return name(spirv::LoadOp::create(b, spirv::AddressOfOp::create(b, ids)));
  }
  Handle ballot() override {
    Handle isActive = constant(Type::Bool, 1);
    Value mask = spirv::GroupNonUniformBallotOp::create(
        b, VectorType::get(4, b.getI32Type()), spirv::Scope::Subgroup,
        values[isActive]);
    return extract(Type::I32, name(mask), 0);
  }
  Handle callVisit(Handle head, Handle value) override;

  Handle name(Value value) {
    values.push_back(value);
    return values.size() - 1;
  }
  SmallVector<Value> valuesOf(ArrayRef<Handle> handles) const {
    return llvm::map_to_vector(handles, [&](Handle h) { return values[h]; });
  }
  mlir::Type typeOf(Type type);
  SmallVector<mlir::Type> parameterTypes(NodeIndex node);

  spirv::ModuleOp createModule();
  void declareGlobals();
  spirv::FuncOp startFunction(StringRef symbol, TypeRange more,
                              TypeRange results);
  void declareEntryPoint(spirv::FuncOp main);
  Block *addBlock(Region &region, NodeIndex node);
  void layOutBlocks(Region &region, NodeIndex scope);
  void layOutChain(NodeIndex node, Block *block);
  Operation *createConstruct(const Node &node);
  void fill(NodeIndex index);
  void terminate(const Node &node, const Ending &ending);

  ImplicitLocOpBuilder b;
  std::vector<Value> values;
  std::vector<bool> isMerge;
  spirv::GlobalVariableOp buffer, ids;

  /// Of the function being built.
  Block *entry = nullptr;
  Value tape;
  DenseMap<Attribute, Handle> constants;

  struct Position {
    /// Where edges to the node lead.
    Block *target = nullptr;
    /// Where its code stands.
    Block *home = nullptr;
    Operation *construct = nullptr;
  };
  std::vector<Position> positions;
};

ModuleBuilder::ModuleBuilder(const Recipe &recipe, MLIRContext *context)
    : Flesh(recipe), b(UnknownLoc::get(context), context),
      isMerge(recipe.mergeNodes()), positions(recipe.nodes.size()) {}

mlir::Type ModuleBuilder::typeOf(Type type) {
  switch (type) {
  case Type::F32:
    return b.getF32Type();
  case Type::Bool:
    return b.getI1Type();
  case Type::Vector:
    return VectorType::get(2, b.getI32Type());
  case Type::Struct:
    return spirv::StructType::get({b.getI32Type(), b.getI32Type()});
  case Type::Pointer:
    return spirv::PointerType::get(b.getI32Type(),
                                   recipe.isShader()
                                       ? spirv::StorageClass::StorageBuffer
                                       : spirv::StorageClass::CrossWorkgroup);
  default:
    return isSigned(type) ? b.getIntegerType(bitsOf(type), /*isSigned=*/true)
                          : b.getIntegerType(bitsOf(type));
  }
}

SmallVector<mlir::Type> ModuleBuilder::parameterTypes(NodeIndex node) {
  return llvm::map_to_vector(recipe.nodes[node].parameters,
                             [&](Type type) { return typeOf(type); });
}

Flesh::Handle ModuleBuilder::constant(Type type, int64_t number) {
  mlir::Type result = typeOf(type);
  Attribute value;
  if (type == Type::Vector)
    value = b.getI32VectorAttr({0, int32_t(number)});
  else if (type == Type::F32)
    value = b.getF32FloatAttr(number);
  else if (type == Type::Bool)
    value = b.getBoolAttr(number);
  else
    value = b.getIntegerAttr(result, number);
  auto [known, isNew] = constants.try_emplace(value);
  if (isNew) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(entry);
    known->second = name(spirv::ConstantOp::create(b, result, value));
  }
  return known->second;
}

StringRef opNameOf(spv::Op opcode) {
  switch (opcode) {
#define OP(Name)                                                               \
  case spv::Op::Op##Name:                                                      \
    return "spirv." #Name;
    OP(Bitcast)
    OP(BitwiseAnd)
    OP(CompositeConstruct)
    OP(ConvertFToS)
    OP(ConvertSToF)
    OP(IAdd)
    OP(IMul)
    OP(INotEqual)
    OP(Load)
    OP(SConvert)
    OP(Select)
    OP(UConvert)
#undef OP
  default:
    llvm_unreachable("Flesh.cpp emits no other instruction");
  }
}

Flesh::Handle ModuleBuilder::emit(spv::Op opcode, Type type,
                                  ArrayRef<Handle> operands) {
  OperationState state(b.getLoc(), opNameOf(opcode));
  state.addOperands(valuesOf(operands));
  state.addTypes(typeOf(type));
  return name(b.create(state)->getResult(0));
}

Flesh::Handle ModuleBuilder::addressOnTape(Handle index) {
  if (!recipe.isShader())
    return name(spirv::InBoundsPtrAccessChainOp::create(b, tape, values[index],
                                                        ValueRange()));
  if (!tape) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(entry);
    tape = spirv::AddressOfOp::create(b, buffer);
  }
  Handle member = constant(Type::I32, 0);
  return name(spirv::AccessChainOp::create(b, tape, valuesOf({member, index})));
}

Flesh::Handle ModuleBuilder::callVisit(Handle head, Handle value) {
  SmallVector<Value> arguments = valuesOf({head, value});
  if (!recipe.isShader())
    arguments.push_back(tape);
  return name(spirv::FunctionCallOp::create(
                  b, b.getI32Type(),
                  FlatSymbolRefAttr::get(b.getContext(), "visit"), arguments)
                  .getResult(0));
}

spirv::ModuleOp ModuleBuilder::createModule() {
  auto triple = spirv::VerCapExtAttr::get(
      spirv::Version(recipe.minorVersion),
      llvm::map_to_vector(
          capabilities(),
          [](spv::Capability each) { return spirv::Capability(each); }),
      llvm::map_to_vector(
          extensions(),
          [](StringRef each) { return *spirv::symbolizeExtension(each); }),
      b.getContext());
  if (recipe.isShader())
    return spirv::ModuleOp::create(b, spirv::AddressingModel::Logical,
                                   spirv::MemoryModel::GLSL450, triple);
  return spirv::ModuleOp::create(b, spirv::AddressingModel::Physical64,
                                 spirv::MemoryModel::OpenCL, triple);
}

void ModuleBuilder::declareGlobals() {
  if (recipe.isShader()) {
    auto block = spirv::StructType::get(
        {spirv::RuntimeArrayType::get(b.getI32Type(), /*stride=*/4)}, {0}, {},
        {{spirv::Decoration::Block, b.getUnitAttr()}});
    buffer = spirv::GlobalVariableOp::create(
        b, spirv::PointerType::get(block, spirv::StorageClass::StorageBuffer),
        "tape", /*descriptorSet=*/0, /*binding=*/0);
  }
  if (needsIds())
    ids = spirv::GlobalVariableOp::create(
        b,
        spirv::PointerType::get(VectorType::get(3, typeOf(idType())),
                                spirv::StorageClass::Input),
        "ids", spirv::BuiltIn::GlobalInvocationId);
}

/// A Kernel's functions take the tape after their other parameters.
spirv::FuncOp ModuleBuilder::startFunction(StringRef symbol, TypeRange more,
                                           TypeRange results) {
  SmallVector<mlir::Type> inputs(more);
  if (!recipe.isShader())
    inputs.push_back(typeOf(Type::Pointer));
  auto function =
      spirv::FuncOp::create(b, symbol, b.getFunctionType(inputs, results));
  entry = function.addEntryBlock();
  tape = recipe.isShader() ? Value() : entry->getArguments().back();
  constants.clear();
  b.setInsertionPointToEnd(entry);
  return function;
}

void ModuleBuilder::declareEntryPoint(spirv::FuncOp main) {
  SmallVector<Attribute> interface;
  if (ids)
    interface.push_back(SymbolRefAttr::get(ids));
  if (buffer && recipe.minorVersion >= 4)
    interface.push_back(SymbolRefAttr::get(buffer));
  spirv::EntryPointOp::create(b,
                              recipe.isShader()
                                  ? spirv::ExecutionModel::GLCompute
                                  : spirv::ExecutionModel::Kernel,
                              main, interface);
  spirv::ExecutionModeOp::create(b, main, spirv::ExecutionMode::LocalSize,
                                 {int32_t(recipe.invocations), 1, 1});
  if (!recipe.reconvergesMaximally)
    return;
  // The dialect has neither the mode nor its extension.
  main->getParentOp()->setAttr(dialect::raw::kExtensions,
                               b.getStrArrayAttr({kMaximalReconvergence}));
  OperationState mode(b.getLoc(),
                      (dialect::raw::kPrefix + "ExecutionMode").str());
  mode.addAttribute(
      dialect::raw::kOperands,
      b.getArrayAttr({SymbolRefAttr::get(main),
                      b.getI64IntegerAttr(kMaximallyReconverges)}));
  b.create(mode);
}

Block *ModuleBuilder::addBlock(Region &region, NodeIndex node) {
  Block *block = positions[node].target = &region.emplaceBlock();
  for (mlir::Type type : parameterTypes(node))
    block->addArgument(type, b.getLoc());
  return block;
}

void ModuleBuilder::layOutBlocks(Region &region, NodeIndex scope) {
  NodeIndex header = kNoNode, latch = kNoNode;
  if (scope != kNoNode && recipe.nodes[scope].opens == Construct::Loop) {
    header = recipe.nodes[scope].edges[0].target;
    latch = recipe.nodes[scope].latch;
  }
  auto layOut = [&](NodeIndex node) {
    if (node == kNoNode)
      return;
    Block *block = addBlock(region, node);
    for (Value argument : block->getArguments())
      parameters[node].push_back(name(argument));
    layOutChain(node, block);
  };
  layOut(header);
  for (NodeIndex node = 1; node < recipe.nodes.size(); ++node)
    if (recipe.nodes[node].scope == scope && !isMerge[node] && node != header &&
        node != latch)
      layOut(node);
  layOut(latch);
}

Operation *ModuleBuilder::createConstruct(const Node &node) {
  SmallVector<mlir::Type> results = parameterTypes(node.merge);
  if (node.opens == Construct::Loop)
    return spirv::LoopOp::create(b, results,
                                 node.hasHints ? spirv::LoopControl::DontUnroll
                                               : spirv::LoopControl::None);
  return spirv::SelectionOp::create(b, results,
                                    node.hasHints
                                        ? spirv::SelectionControl::Flatten
                                        : spirv::SelectionControl::None);
}

/// Puts `node` in `block`, and after it the merge nodes that follow from it.
void ModuleBuilder::layOutChain(NodeIndex node, Block *block) {
  for (;; node = recipe.nodes[node].merge) {
    positions[node].home = block;
    if (recipe.nodes[node].opens == Construct::None)
      return;
    NodeIndex merge = recipe.nodes[node].merge;
    b.setInsertionPointToEnd(block);
    Operation *op = positions[node].construct =
        createConstruct(recipe.nodes[node]);
    for (Value result : op->getResults())
      parameters[merge].push_back(name(result));
    Region &region = op->getRegion(0);
    region.emplaceBlock();
    layOutBlocks(region, node);
    b.setInsertionPointToEnd(addBlock(region, merge));
    spirv::MergeOp::create(b, TypeRange(), b.getBlock()->getArguments());
  }
}

void ModuleBuilder::fill(NodeIndex index) {
  const Node &node = recipe.nodes[index];
  Operation *construct = positions[index].construct;
  Block *last =
      construct ? &construct->getRegion(0).front() : positions[index].home;
  // A selection's header may hold code, but only what is used there alone.
  if (!construct ||
      (node.opens == Construct::Selection && index != 0 && recipe.seed % 2))
    b.setInsertionPointToEnd(last);
  else
    b.setInsertionPoint(construct);
  Ending ending = fillNode(index);
  b.setInsertionPointToEnd(last);
  terminate(node, ending);
}

void ModuleBuilder::terminate(const Node &node, const Ending &ending) {
  SmallVector<Block *> targets;
  SmallVector<SmallVector<Value>> lists;
  for (auto [edge, handles] : llvm::zip_equal(node.edges, ending.arguments)) {
    targets.push_back(positions[edge.target].target);
    lists.push_back(valuesOf(handles));
  }
  if (node.selector) {
    SmallVector<APInt> literals;
    for (const Edge &edge : llvm::drop_begin(node.edges))
      literals.emplace_back(bitsOf(*node.selector),
                            literalOf(*node.selector, edge.key), true);
    spirv::SwitchOp::create(
        b, values[ending.choice], targets[0], lists[0], literals,
        ArrayRef(targets).drop_front(),
        SmallVector<ValueRange>(lists.begin() + 1, lists.end()));
  } else if (targets.size() == 2) {
    spirv::BranchConditionalOp::create(
        b, values[ending.choice], targets[0], lists[0], targets[1], lists[1],
        node.hasHints ? std::optional(std::pair(3U, 5U)) : std::nullopt);
  } else if (targets.size() == 1) {
    spirv::BranchOp::create(b, targets[0], lists[0]);
  } else if (node.traps) {
    spirv::UnreachableOp::create(b);
  } else {
    spirv::ReturnOp::create(b);
  }
}

spirv::ModuleOp ModuleBuilder::build() {
  spirv::ModuleOp module = createModule();
  b.setInsertionPointToEnd(module.getBody());
  declareGlobals();

  mlir::Type i32 = b.getI32Type();
  startFunction("visit", {i32, i32}, i32);
  Handle head = name(entry->getArgument(0));
  Handle old = fillVisit(head, name(entry->getArgument(1)));
  spirv::ReturnValueOp::create(b, values[old]);

  b.setInsertionPointToEnd(module.getBody());
  spirv::FuncOp main = startFunction("run", {}, {});
  layOutChain(0, entry);
  layOutBlocks(main.getBody(), kNoNode);
  for (NodeIndex node = 0; node < recipe.nodes.size(); ++node)
    fill(node);

  b.setInsertionPointToEnd(module.getBody());
  declareEntryPoint(main);
  return module;
}

} // namespace

OwningOpRef<spirv::ModuleOp> buildModule(const Recipe &recipe,
                                         MLIRContext *context) {
  return ModuleBuilder(recipe, context).build();
}

} // namespace spvflow::fuzz
