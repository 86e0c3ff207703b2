//===- Functions.cpp - Reads functions and graphs -------------------------===//

#include "deserializer/Functions.h"

#include "cfg/convergence/ConvergentOps.h"
#include "cfg/convergence/Reconvergence.h"
#include "cfg/transforms/FitRegions.h"
#include "cfg/transforms/LegalizeEdges.h"
#include "deserializer/BuildRegions.h"

using namespace mlir;
using spvflow::cfg::ConstructTree;

namespace spvflow::deserializer {
namespace raw = dialect::raw;

/// The two decorations of which the verifier of spirv.func wants a parameter of
/// this type to have one, the cautious one first.
static std::optional<std::pair<spv::Decoration, spv::Decoration>>
aliasingDue(Type type) {
  auto isPhysical = [](Type candidate) {
    auto pointer = dyn_cast<spirv::PointerType>(candidate);
    return pointer && pointer.getStorageClass() ==
                          spirv::StorageClass::PhysicalStorageBuffer;
  };
  auto pointer = dyn_cast<spirv::PointerType>(type);
  if (!pointer)
    return std::nullopt;
  if (isPhysical(pointer.getPointeeType()))
    return {
        {spv::Decoration::AliasedPointer, spv::Decoration::RestrictPointer}};
  auto array = dyn_cast<spirv::ArrayType>(pointer.getPointeeType());
  if (isPhysical(array ? array.getElementType() : type))
    return {{spv::Decoration::Aliased, spv::Decoration::Restrict}};
  return std::nullopt;
}

/// The dialect has room for one decoration without operands.
void FunctionReader::decorateParameter(spirv::FuncOp function, unsigned index,
                                       Id id) {
  auto due = aliasingDue(function.getArgumentTypes()[index]);
  if (!due && source.annotationsOf(id).empty())
    return;
  std::optional<spirv::Decoration> own;
  SmallVector<Attribute> others;
  for (const dialect::Decoration &each : globals.decorationsOf(id)) {
    bool fits = due ? each.kind == due->first || each.kind == due->second
                    : each.operands.empty();
    auto known = spirv::symbolizeDecoration(static_cast<uint32_t>(each.kind));
    if (!own && fits && known)
      own = known;
    else
      others.push_back(dialect::spellRawDecoration(source.context, each));
  }
  if (due && !own) {
    source.needRaw(
        "a physical pointer parameter that is neither Aliased nor Restrict");
    own = static_cast<spirv::Decoration>(due->first);
    function.setArgAttr(index, raw::kNoAliasing, builder.getUnitAttr());
  }
  if (own)
    function.setArgAttr(index, spirv::DecorationAttr::name,
                        spirv::DecorationAttr::get(source.context, *own));
  if (!others.empty()) {
    source.needRaw("decoration " + llvm::to_string(others[0]) +
                   " on a parameter");
    function.setArgAttr(index, raw::kDecorations, builder.getArrayAttr(others));
  }
}

spirv::FuncOp
FunctionReader::declare(const Instruction &inst,
                        ArrayRef<const Instruction *> parameters) {
  auto signature = dyn_cast<FunctionType>(globals.type(inst[4]));
  if (!signature || source.declaration(inst[4])[2] != inst.type ||
      !llvm::equal(parameters, signature.getInputs(),
                   [&](const Instruction *given, Type due) {
                     return globals.type(given->type) == due;
                   }))
    source.error()
        << "this function's result and parameters do not match its type";
  FlatSymbolRefAttr name = globals.symbol(inst.result);
  if (source.failed())
    return {};

  std::optional<spirv::FunctionControl> control =
      spirv::symbolizeFunctionControl(inst[3]);
  spirv::FuncOp function =
      factory.functionOp(name.getAttr(), signature,
                         control.value_or(spirv::FunctionControl::None));
  globals.append(function);
  if (!control) {
    source.needRaw("this function's control");
    function->setAttr(
        raw::kControl,
        builder.getArrayAttr(dialect::spellEnumOperand(
            source.context, *binary::findEnumKind("FunctionControl"), true,
            inst[3])));
  }
  if (!source.annotationsOf(inst.result).empty())
    for (NamedAttribute attribute :
         globals.spellDecorations(globals.decorationsOf(inst.result)))
      function->setAttr(attribute.getName(), attribute.getValue());
  for (auto [index, parameter] : llvm::enumerate(parameters))
    decorateParameter(function, index, parameter->result);
  return function;
}

/// Returns whether anything changed.
bool FunctionReader::splitEdges(binary::Id function,
                                const ConstructTree *tree) {
  std::optional<cfg::Reconvergence> points;
  if (!source.isShader()) {
    if (!convergentFunctions)
      convergentFunctions = cfg::findConvergentFunctions(source.module);
    if (convergentFunctions->contains(function))
      points.emplace(flat);
  }
  return cfg::legalizeEdges(flat, source, tree,
                            {!source.isShader(), /*labelsMustDiffer=*/false,
                             points ? &*points : nullptr});
}

/// Leaves the function in `flat`, and returns its construct tree if it is to
/// have regions.
std::optional<ConstructTree>
FunctionReader::shape(ArrayRef<Instruction> instructions) {
  reader.read(instructions, source.options.enableControlFlowStructurization,
              flat);
  std::optional<ConstructTree> tree;
  bool mayHaveParallelEdges = reader.mayHaveParallelEdges();
  if (reader.declaresMerges()) {
    size_t before = flat.size();
    std::variant<ConstructTree, cfg::FlatProblem> fitted =
        fitRegions(flat, source);
    if (auto *problem = std::get_if<cfg::FlatProblem>(&fitted)) {
      source.current += flat[problem->block].origin;
      if (source.isShader())
        source.error() << "this control flow cannot be expressed with "
                          "selection and loop ops: "
                       << problem->message;
      reader.read(instructions, /*keepMerges=*/true, flat);
    } else {
      tree = std::move(std::get<ConstructTree>(fitted));
      mayHaveParallelEdges |= flat.size() != before;
    }
  }
  // The serializer would split these edges. Doing it here makes the text of the
  // next round trip the same as this one's.
  binary::Id function = instructions.front().result;
  if (mayHaveParallelEdges && splitEdges(function, tree ? &*tree : nullptr) &&
      tree) {
    tree.emplace(flat, ConstructTree::Rules::Declared);
    if (tree->violation()) {
      tree.reset();
      reader.read(instructions, /*keepMerges=*/true, flat);
      splitEdges(function, nullptr);
    }
  }
  return tree;
}

void FunctionReader::readFunction(ArrayRef<Instruction> instructions) {
  size_t offset = source.current;
  SmallVector<const Instruction *> parameters;
  const Instruction *next = instructions.begin();
  for (; next->opcode() != Op::OpLabel && next->opcode() != Op::OpFunctionEnd;
       ++next)
    if (next->opcode() == Op::OpFunctionParameter)
      parameters.push_back(next);
  spirv::FuncOp function = declare(instructions.front(), parameters);
  if (!function)
    return;
  auto locateParameters = [&] {
    if (locator)
      for (auto [index, parameter] : llvm::enumerate(parameters))
        locator->locateParameter(function, index, parameter->result);
  };
  if (next->opcode() == Op::OpFunctionEnd) {
    locateParameters();
    spirv::LinkageAttributesAttr linkage = function.getLinkageAttributesAttr();
    if (!linkage ||
        linkage.getLinkageType().getValue() != spirv::LinkageType::Import)
      source.error() << "a function without a body needs Import linkage";
    return;
  }

  Block *entry = &function.getBody().emplaceBlock();
  factory.values.start(entry);
  for (auto [parameter, type] :
       llvm::zip(parameters, function.getArgumentTypes()))
    factory.values.define(parameter->result,
                          entry->addArgument(type, source.location()));
  locateParameters();
  std::optional<ConstructTree> tree = shape(instructions);
  if (!source.failed())
    buildRegions(flat, tree ? &*tree : nullptr, offset, entry, factory,
                 locator.get());
  if (!source.failed())
    factory.values.finish();
}

void FunctionReader::readGraph(ArrayRef<Instruction> instructions,
                               bool isEntryPoint) {
  using spirv::Opcode;
  const Instruction &head = instructions.front();
  auto signature = dyn_cast<GraphType>(globals.type(head.type));
  if (!signature || signature.getNumResults() == 0 ||
      !all_of(llvm::concat<const Type>(signature.getInputs(),
                                       signature.getResults()),
              llvm::IsaPred<spirv::TensorArmType>)) {
    source.error() << "the dialect supports only graphs that take tensors and "
                      "return at least one tensor";
    return;
  }
  auto graph = spirv::GraphARMOp::create(
      builder, source.location(), globals.symbol(head.result).getValue(),
      signature, ArrayRef<NamedAttribute>(), isEntryPoint);
  globals.append(graph);
  Block *body = graph.addEntryBlock();
  factory.values.start(body);
  SmallVector<Value> outputs(signature.getNumResults());
  for (const Instruction &inst : instructions.drop_front().drop_back()) {
    source.current = source.module.offsetOf(inst);
    bool isInput = inst.opcode() == Op(Opcode::OpGraphInputARM);
    size_t last = isInput ? 3 : 2;
    uint32_t index = globals.number(inst[last]).value_or(~0U);
    if (binary::isTerminator(inst.opcode()))
      source.error() << "a graph cannot have control flow";
    else if (!isInput && inst.opcode() != Op(Opcode::OpGraphSetOutputARM))
      factory.build(inst.words(), body);
    else if (inst.size() != last + 1 ||
             index >= (isInput ? body->getNumArguments() : outputs.size()))
      source.error()
          << "this does not refer to a whole input or output of its graph";
    else if (isInput)
      factory.values.define(inst.result, body->getArgument(index));
    else
      outputs[index] = factory.values.get(inst[1]);
    if (source.failed())
      return;
  }
  if (llvm::is_contained(outputs, Value()) ||
      ValueRange(outputs).getTypes() != signature.getResults()) {
    source.error() << "this graph does not set the outputs that its type has";
    return;
  }
  body->push_back(
      spirv::GraphOutputsARMOp::create(builder, source.location(), outputs));
  factory.values.finish();
}

} // namespace spvflow::deserializer
