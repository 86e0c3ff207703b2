//===- Inspection.cpp - Our rules and spirv-val, with places --------------===//

#include "validate/Inspection.h"

#include "binary/DebugSets.h"
#include "cfg/rules/Check.h"
#include "dialect/Diagnostics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spvflow::validate {

/// Gives the ids of one instruction the names that they have in the text.
void Inspection::nameIds(const binary::Instruction &inst,
                         const binary::AssemblyInstruction &text) {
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
  std::vector<binary::AssemblyInstruction> map = binary::mapAssembly(text);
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
    return locations.empty() ? Place{file}
                             : dialect::placeOf(locations[0], file);
  Place place{file};
  if (!locations.empty())
    place = dialect::placeOf(locations[instruction], file);
  else if (!linesAndColumns.empty())
    std::tie(place.line, place.column) = linesAndColumns[instruction];
  const binary::Instruction &inst = subject.instructions()[instruction];
  place.word = subject.offsetOf(inst);
  place.instruction = idNames.print(inst);
  return place;
}

/// Adds a note on the line that the instruction was compiled from, if the
/// module tells that and the finding does not.
static void noteSourceLine(const binary::Module &module, size_t instruction,
                           Finding &finding) {
  std::optional<binary::SourceLine> source;
  if (instruction < module.instructions().size())
    source = binary::findSourceLine(module, instruction);
  if (source && source->file != finding.place.file)
    finding.notes.push_back({{source->file.str(), source->line, source->column},
                             "it was compiled from this line"});
}

std::vector<Finding> Inspection::runRules() {
  std::vector<Finding> findings;
  for (const cfg::Violation &found : cfg::check(subject, idNames)) {
    Finding finding{{placeOf(found.instruction), found.message},
                    found.severity,
                    cfg::ruleName(found.rule).str()};
    for (const cfg::Remark &note : found.notes)
      finding.notes.push_back({placeOf(note.instruction), note.message});
    noteSourceLine(subject, found.instruction, finding);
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
Inspection::runSpirvVal(const binary::ValidationOptions &options) {
  binary::Validation result = binary::runSpirvVal(subject.words(), options);
  if (result.verdict == binary::Validation::Valid)
    return std::nullopt;
  if (result.verdict == binary::Validation::CutShort)
    return Finding{
        {{file}, result.message}, Severity::Warning, "spirv-val-cut-short"};
  size_t instruction = result.instruction.value_or(SIZE_MAX);
  if (result.instruction ? is_contained(explained, instruction)
                         : !explained.empty())
    return std::nullopt;
  if (result.instruction)
    marks.push_back({instruction, 0, "spirv-val"});
  return locate(result);
}

Finding Inspection::locate(const binary::Validation &error) const {
  StringRef message = error.message;
  // The message ends with the instruction, which the place gives better.
  if (error.instruction)
    message = message.rsplit("\n  ").first.rtrim();
  size_t instruction = error.instruction.value_or(SIZE_MAX);
  Finding finding{
      {placeOf(instruction), message.str()}, Severity::Error, "spirv-val"};
  noteSourceLine(subject, instruction, finding);
  return finding;
}

LogicalResult Inspection::runAndEmit(mlir::MLIRContext *context,
                                     const binary::ValidationOptions &options) {
  std::vector<Finding> findings = runRules();
  if (std::optional<Finding> finding = runSpirvVal(options))
    findings.push_back(std::move(*finding));
  for (const Finding &finding : findings)
    dialect::emit(finding, context);
  return failure(any_of(findings, std::mem_fn(&Finding::isError)));
}

void Inspection::writeDot(raw_ostream &out,
                          ArrayRef<binary::Id> addedLabels) const {
  cfg::writeDot(out, subject, idNames, {marks, addedLabels});
}

} // namespace spvflow::validate
