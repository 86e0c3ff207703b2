//===- Deserialize.cpp - A binary to the SPIR-V dialect -------------------===//
//
//   words -> parse -> check -> module-level ops -> functions -> entry points
//
//===----------------------------------------------------------------------===//

#include "spvflow/deserializer/Deserialize.h"

#include "binary/LongComposites.h"
#include "cfg/rules/Check.h"
#include "deserializer/Functions.h"
#include "deserializer/GlobalNames.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"

using namespace mlir;

namespace spvflow::deserializer {
namespace {
namespace raw = dialect::raw;
using spirv::Opcode;

/// Whether constructs nest shows when their regions are built.
LogicalResult checkRules(const binary::Module &module, MLIRContext *context,
                         const DeserializationOptions &options) {
  for (const cfg::Violation &finding : cfg::checkApartFromStructure(module))
    if (finding.isError() && !cfg::describe(finding.rule).isReadable)
      return errorAt(
                 context, options, &module,
                 module.offsetOf(module.instructions()[finding.instruction]))
             << finding.message
             << dialect::BrokenRule{cfg::ruleName(finding.rule)};
  return success();
}

/// Says what the module requires, in stock terms where the dialect has them.
void addRequirements(spirv::ModuleOp module, Source &source,
                     ArrayRef<Instruction> head) {
  Builder builder(source.context);
  SmallVector<spirv::Capability> capabilities;
  SmallVector<spirv::Extension> extensions;
  SmallVector<Attribute> otherCapabilities, otherExtensions;
  for (const Instruction &inst : head) {
    source.current = source.module.offsetOf(inst);
    if (inst.opcode() == Op::OpCapability) {
      if (std::optional<spirv::Capability> known =
              spirv::symbolizeCapability(inst[1])) {
        capabilities.push_back(*known);
        continue;
      }
      otherCapabilities.push_back(
          dialect::spellEnumerant(source.context, "Capability", inst[1]));
      source.needRaw("capability " + llvm::to_string(otherCapabilities.back()));
    } else if (inst.opcode() == Op::OpExtension) {
      if (std::optional<spirv::Extension> known =
              spirv::symbolizeExtension(inst.stringAt(1))) {
        extensions.push_back(*known);
        continue;
      }
      otherExtensions.push_back(builder.getStringAttr(inst.stringAt(1)));
      source.needRaw("extension " + inst.stringAt(1));
    }
  }
  auto version =
      static_cast<spirv::Version>(source.module.version() >> 8 & 0xff);
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      version, capabilities, extensions, source.context));
  if (!otherCapabilities.empty())
    module->setAttr(raw::kCapabilities,
                    builder.getArrayAttr(otherCapabilities));
  if (!otherExtensions.empty())
    module->setAttr(raw::kExtensions, builder.getArrayAttr(otherExtensions));
}

OwningOpRef<spirv::ModuleOp> createModule(Source &source) {
  ArrayRef<Instruction> all = source.module.instructions();
  const Instruction *model = llvm::find_if(all, [](const Instruction &inst) {
    return inst.opcode() == Op::OpMemoryModel;
  });
  if (model == all.end()) {
    source.current = source.module.words().size();
    source.error() << "the binary has no OpMemoryModel; it may be truncated";
    return {};
  }
  source.current = source.module.offsetOf(*model);
  auto addressing = spirv::symbolizeAddressingModel((*model)[1]);
  auto memory = spirv::symbolizeMemoryModel((*model)[2]);
  if (!addressing || !memory) {
    source.error() << "this addressing or memory model is unknown";
    return {};
  }
  OpBuilder builder(source.context);
  OwningOpRef<spirv::ModuleOp> module =
      spirv::ModuleOp::create(builder, source.location(), *addressing, *memory);
  addRequirements(*module, source, all.take_until([](const Instruction &inst) {
    return inst.opcode() == Op::OpFunction;
  }));
  return module;
}

class ModuleReader {
public:
  ModuleReader(Source &source, spirv::ModuleOp module)
      : source(source), module(module), globals(source, module),
        debugInfo(source.keepsDebugInfo()
                      ? std::make_unique<DebugCollector>(globals)
                      : nullptr),
        functions(globals, debugInfo.get()), builder(source.context) {}

  void run();

private:
  const Instruction *readBody(const Instruction *first);
  void readGlobal(const Instruction &inst);
  void readEntryPoint(const Instruction &inst);
  void readExecutionMode(const Instruction &inst);

  Source &source;
  spirv::ModuleOp module;
  Globals globals;
  std::unique_ptr<DebugCollector> debugInfo;
  FunctionReader functions;
  OpBuilder builder;
  /// Entry points and execution modes, which follow the functions in the
  /// dialect.
  SmallVector<const Instruction *> interface;
  DenseSet<std::pair<uint64_t, uint64_t>> stockEntryPoints;
  bool afterFunction = false;
};

/// Returns the instruction that ends the function or graph.
const Instruction *ModuleReader::readBody(const Instruction *first) {
  bool isGraph = first->opcode() != Op::OpFunction;
  Op endOpcode = isGraph ? Op(Opcode::OpGraphEndARM) : Op::OpFunctionEnd;
  const Instruction *end = source.module.instructions().end();
  const Instruction *last =
      std::find_if(first, end, [&](const Instruction &inst) {
        return inst.opcode() == endOpcode;
      });
  if (last == end) {
    source.error() << "the binary ends before this does; it may be truncated";
    return first;
  }
  if (isGraph)
    functions.readGraph(
        {first, last + 1}, any_of(interface, [&](const Instruction *entry) {
          return entry->opcode() == Op(Opcode::OpGraphEntryPointARM) &&
                 (*entry)[1] == first->result;
        }));
  else
    functions.readFunction({first, last + 1});
  afterFunction = true;
  source.line = {};
  return last;
}

void ModuleReader::readGlobal(const Instruction &inst) {
  switch (inst.opcode()) {
  case Op::OpLine:
  case Op::OpNoLine:
    return source.readLine(inst.words());
  case Op::OpEntryPoint:
    globals.preferName(inst[2], inst.stringAt(3));
    [[fallthrough]];
  case Op::OpExecutionMode:
  case Op::OpExecutionModeId:
  case Op::OpSamplerImageAddressingModeNV:
    return interface.push_back(&inst);
  case Op::OpDecorationGroup:
    if (!source.isApplied(inst.result) &&
        !source.annotationsOf(inst.result).empty() && !source.options.stockOnly)
      globals.symbol(inst.result);
    return;
  // Read elsewhere.
  case Op::OpCapability:
  case Op::OpExtension:
  case Op::OpExtInstImport:
  case Op::OpMemoryModel:
  case Op::OpDecorate:
  case Op::OpDecorateId:
  case Op::OpDecorateString:
  case Op::OpMemberDecorate:
  case Op::OpMemberDecorateString:

  case Op::OpGroupDecorate:
  case Op::OpGroupMemberDecorate:
  case Op::OpTypeForwardPointer:
  case Op::OpNop:
  case Op::OpString:
  case Op::OpName:
  case Op::OpMemberName:
  case Op::OpSource:
  case Op::OpSourceContinued:
  case Op::OpSourceExtension:
  case Op::OpModuleProcessed:
    return;
  default:
    break;
  }
  if (inst.opcode() == Op(Opcode::OpGraphEntryPointARM)) {
    globals.preferName(inst[1], inst.stringAt(2));
    return interface.push_back(&inst);
  }
  if (binary::isExtInst(inst.opcode())) {
    if (source.module.extSet(inst[3]) == binary::ExtSet::DebugInfo)
      return;
    if (afterFunction)
      return globals.appendRaw(inst);
  }
  if (!inst.result) {
    source.error() << binary::opcodeName(inst.opcode())
                   << " is not supported at module level";
    return;
  }
  // A plain value says nothing until something uses it.
  bool isPlain = llvm::is_contained(
      {Op::OpConstantTrue, Op::OpConstantFalse, Op::OpConstant,
       Op::OpConstantComposite, Op::OpConstantNull, Op::OpUndef,
       Op::OpSpecConstantOp, Op(Opcode::OpGraphConstantARM),
       Op(Opcode::OpConstantCompositeReplicateEXT)},
      inst.opcode());
  if (isPlain ? !source.annotationsOf(inst.result).empty() : !isType(inst))
    globals.symbol(inst.result);
}

void ModuleReader::readEntryPoint(const Instruction &inst) {
  bool isGraph = inst.opcode() != Op::OpEntryPoint;
  size_t at = isGraph ? 1 : 2;
  StringRef name = inst.stringAt(at + 1);
  const Instruction *target = source.global(inst[at]);
  if (!target ||
      target->opcode() != (isGraph ? Op(Opcode::OpGraphARM) : Op::OpFunction)) {
    source.error() << "this entry point names no "
                   << (isGraph ? "graph" : "function");
    return;
  }
  std::optional<spirv::ExecutionModel> model =
      spirv::symbolizeExecutionModel(inst[1]);
  FlatSymbolRefAttr function = globals.symbol(inst[at]);
  bool isStock = (isGraph || model) && function.getValue() == name &&
                 stockEntryPoints.insert({inst[1], inst[at]}).second;
  SmallVector<Attribute> variables;
  for (Id id : inst.from(at + 1 + binary::stringWords(name.size()))) {
    isStock &= isa_and_present<spirv::GlobalVariableOp>(globals.symbolOp(id));
    variables.push_back(globals.symbol(id));
  }
  if (!isStock)
    globals.appendRaw(inst);
  else if (isGraph)
    globals.append(spirv::GraphEntryPointARMOp::create(
        builder, source.location(), function, builder.getArrayAttr(variables)));
  else
    globals.append(spirv::EntryPointOp::create(
        builder, source.location(),
        spirv::ExecutionModelAttr::get(source.context, *model), function,
        builder.getArrayAttr(variables)));
}

void ModuleReader::readExecutionMode(const Instruction &inst) {
  std::optional<spirv::ExecutionMode> mode =
      spirv::symbolizeExecutionMode(inst[2]);
  SmallVector<binary::Operand> operands;
  if (inst.opcode() != Op::OpExecutionMode || !mode ||
      source.module.decode(inst.words(), operands) ||
      any_of(drop_begin(operands), [](const binary::Operand &operand) {
        return operand.operandClass == binary::OperandClass::Id;
      }))
    return globals.appendRaw(inst);
  globals.append(spirv::ExecutionModeOp::create(
      builder, source.location(), globals.symbol(inst[1]),
      spirv::ExecutionModeAttr::get(source.context, *mode),
      builder.getI32ArrayAttr(SmallVector<int32_t>(inst.from(3)))));
}

void ModuleReader::run() {
  ArrayRef<Instruction> all = source.module.instructions();
  for (const Instruction *inst = all.begin();
       inst != all.end() && !source.failed(); ++inst) {
    source.current = source.module.offsetOf(*inst);
    if (inst->opcode() == Op::OpFunction ||
        inst->opcode() == Op(Opcode::OpGraphARM))
      inst = readBody(inst);
    else
      readGlobal(*inst);
    inst += continuationsOf(source.module, *inst).size();
  }
  source.line = {};
  for (const Instruction *inst : interface) {
    source.current = source.module.offsetOf(*inst);
    if (inst->opcode() == Op::OpEntryPoint ||
        inst->opcode() == Op(Opcode::OpGraphEntryPointARM))
      readEntryPoint(*inst);
    else
      readExecutionMode(*inst);
  }
  globals.keepUnusedTypes();
  if (source.failed())
    return;
  keepGlobalNames(globals, module);
  if (debugInfo)
    debugInfo->finish(module);
}
} // namespace
} // namespace spvflow::deserializer

OwningOpRef<spirv::ModuleOp>
spvflow::deserialize(ArrayRef<uint32_t> words, MLIRContext *context,
                     const DeserializationOptions &options) {
  using namespace deserializer;
  context->getOrLoadDialect<spirv::SPIRVDialect>();
  llvm::Expected<binary::Module> parsed = binary::Module::parse(words);
  if (!parsed) {
    llvm::handleAllErrors(parsed.takeError(), [&](const LocatedError &error) {
      errorAt(context, options, nullptr, *error.place.word) << error.problem;
    });
    return {};
  }
  if (failed(checkRules(*parsed, context, options)))
    return {};
  Source source(*parsed, context, options);
  OwningOpRef<spirv::ModuleOp> module = createModule(source);
  if (module)
    ModuleReader(source, *module).run();
  return source.failed() ? nullptr : std::move(module);
}
