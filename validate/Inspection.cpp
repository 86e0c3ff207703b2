//===- Inspection.cpp - Our rules and spirv-val, with places --------------===//

#include "spvflow/validate/Inspection.h"

#include "spvflow/cfg/Check.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using mlir::DiagnosticSeverity;

namespace spvflow::validate {

Expected<binary::Module> readBinary(const dialect::Input &input) {
  if (input.kind == dialect::InputKind::Binary)
    return binary::Module::parseBytes(input.contents);
  Expected<std::vector<uint32_t>> words = assemble(input.contents);
  if (!words)
    return words.takeError();
  return binary::Module::parse(*words);
}

/// Gives the ids of one instruction the names that they have in the text.
void Inspection::nameIds(const binary::Instruction &inst,
                         const AssemblyInstruction &text) {
  auto name = [&](binary::Id id, StringRef spelling) {
    if (!all_of(spelling, isDigit))
      idNames.set(id, spelling);
  };
  name(inst.result, text.result);
  SmallVector<binary::Operand> operands;
  if (subject.decode(inst.words(), operands))
    return;
  erase_if(operands, [](const binary::Operand &operand) {
    return operand.operandClass != binary::OperandClass::Id &&
           operand.operandClass != binary::OperandClass::ResultType;
  });
  if (operands.size() == text.ids.size())
    for (auto [operand, spelling] : zip(operands, text.ids))
      if (!subject.definition(inst[operand.offset]))
        name(inst[operand.offset], spelling);
}

void Inspection::setAssembly(StringRef text) {
  std::vector<AssemblyInstruction> map = mapAssembly(text);
  if (map.size() != subject.instructions().size())
    return;
  for (auto [inst, spelled] : zip(subject.instructions(), map)) {
    nameIds(inst, spelled);
    linesAndColumns.emplace_back(spelled.line, spelled.column);
  }
}

void Inspection::setLocations(ArrayRef<mlir::Location> all,
                              const ValueNames &valueNames) {
  if (all.size() != subject.instructions().size())
    return;
  locations = all.vec();
  bool inFunctions = false;
  for (auto [inst, location] : zip(subject.instructions(), all)) {
    if (inFunctions && inst.type)
      // MLIR's numbers would pass for ids.
      if (StringRef name = valueNames.at(location); !all_of(name, isDigit))
        idNames.set(inst.result, name);
    inFunctions |= inst.opcode() == spv::Op::OpFunction;
  }
}

Place Inspection::placeOf(size_t instruction) const {
  if (instruction >= subject.instructions().size())
    return locations.empty() ? Place{file} : Place::of(locations[0], file);
  Place place{file};
  if (!locations.empty())
    place = Place::of(locations[instruction], file);
  else if (!linesAndColumns.empty())
    std::tie(place.line, place.column) = linesAndColumns[instruction];
  const binary::Instruction &inst = subject.instructions()[instruction];
  place.word = subject.offsetOf(inst);
  place.instruction = idNames.print(inst);
  return place;
}

std::vector<Finding> Inspection::runRules() {
  std::vector<Finding> findings;
  for (const cfg::Finding &found : cfg::check(subject, idNames)) {
    Finding finding{{placeOf(found.instruction), found.message},
                    found.isError() ? DiagnosticSeverity::Error
                                    : DiagnosticSeverity::Warning,
                    cfg::ruleName(found.rule).str()};
    for (const cfg::Remark &note : found.notes)
      finding.notes.push_back({placeOf(note.instruction), note.message});
    marks.push_back({found.instruction, found.edgeTarget, finding.rule});
    if (found.isError()) {
      explained.push_back(found.instruction);
      for (const cfg::Remark &note : found.notes)
        explained.push_back(note.instruction);
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::optional<Finding>
Inspection::runSpirvVal(const ValidationOptions &options) {
  Validation result = validate::runSpirvVal(subject.words(), options);
  if (result.verdict == Validation::Valid)
    return std::nullopt;
  if (result.verdict == Validation::CutShort)
    return Finding{{{file}, result.message},
                   DiagnosticSeverity::Warning,
                   "spirv-val-cut-short"};
  size_t instruction = result.instruction.value_or(SIZE_MAX);
  if (result.instruction ? is_contained(explained, instruction)
                         : !explained.empty())
    return std::nullopt;
  StringRef message = result.message;
  if (result.instruction) {
    marks.push_back({instruction, 0, "spirv-val"});
    // The message ends with the instruction, which the place gives better.
    message = message.rsplit("\n  ").first.rtrim();
  }
  return Finding{{placeOf(instruction), message.str()},
                 DiagnosticSeverity::Error,
                 "spirv-val"};
}

LogicalResult Inspection::runAndEmit(mlir::MLIRContext *context,
                                     const ValidationOptions &options) {
  std::vector<Finding> findings = runRules();
  if (std::optional<Finding> finding = runSpirvVal(options))
    findings.push_back(std::move(*finding));
  for (const Finding &finding : findings)
    finding.emit(context);
  return failure(any_of(findings, std::mem_fn(&Finding::isError)));
}

mlir::OwningOpRef<mlir::spirv::ModuleOp>
Inspection::deserialize(mlir::MLIRContext *context,
                        function_ref<void(Finding)> report,
                        DeserializationOptions options) const {
  options.sourceName = file;
  std::vector<Finding> findings;
  mlir::OwningOpRef<mlir::spirv::ModuleOp> module;
  {
    mlir::ScopedDiagnosticHandler collect(
        context, [&](mlir::Diagnostic &diagnostic) {
          findings.push_back(Finding::of(diagnostic, file));
        });
    module = spvflow::deserialize(subject.words(), context, options);
  }
  for (Finding &finding : findings) {
    // For a line it gives the instruction's number, and it opens with the word.
    if (finding.place.file == file && finding.place.line &&
        StringRef(finding.message).starts_with("word ")) {
      finding.place = placeOf(finding.place.line - 1);
      finding.message = StringRef(finding.message).split(": ").second.str();
    }
    report(std::move(finding));
  }
  return module;
}

void Inspection::writeDot(raw_ostream &out,
                          ArrayRef<binary::Id> addedLabels) const {
  cfg::writeDot(out, subject, idNames, {marks, addedLabels});
}

} // namespace spvflow::validate
