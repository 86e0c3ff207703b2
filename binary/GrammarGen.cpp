//===- GrammarGen.cpp - Writes the grammar's tables at build time ---------===//
//
//   spvflow-grammar-gen CORE SUPPLEMENT GLSL OPENCL LAYOUTS AVAILABILITY
//
// An operand kind that this program does not know fails the build.
//
//===----------------------------------------------------------------------===//

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <numeric>
#include <set>

using namespace llvm;

namespace {
const ExitOnError exitOnError("spvflow-grammar-gen: ");

/// An instruction or an enumerant, under one of its names.
struct Row {
  std::string name;
  uint32_t number;
  const json::Array *operands;
  const json::Object *entry;
};

json::Value readJson(const char *path) {
  auto file = exitOnError(errorOrToExpected(MemoryBuffer::getFile(path)));
  return exitOnError(json::parse(file->getBuffer()));
}

const json::Array &arrayOf(const json::Value &object, StringRef key) {
  return *object.getAsObject()->getArray(key);
}

StringRef stringOf(const json::Value &object, StringRef key) {
  return object.getAsObject()->getString(key).value_or("");
}

/// Appends a row per name of each entry, and sorts the rows by number.
void addRows(std::vector<Row> &rows, const json::Array &entries,
             StringRef nameKey, StringRef numberKey, StringRef operandsKey) {
  for (const json::Value &entry : entries) {
    const json::Object &object = *entry.getAsObject();
    uint32_t number = object.getInteger(numberKey).value_or(0);
    if (std::optional<StringRef> hex = object.getString(numberKey))
      hex->getAsInteger(0, number);
    const json::Array *operands = object.getArray(operandsKey);
    rows.push_back({stringOf(entry, nameKey).str(), number, operands, &object});
    if (const json::Array *aliases = object.getArray("aliases"))
      for (const json::Value &alias : *aliases)
        rows.push_back({alias.getAsString()->str(), number, operands, &object});
  }
  stable_sort(rows,
              [](const Row &a, const Row &b) { return a.number < b.number; });
}

class Generator {
public:
  void addEnumKinds(const json::Array &kinds);
  void addInstructions(StringRef table, ArrayRef<Row> rows);
  void addCoreIndices(ArrayRef<Row> rows);
  std::string text() const { return layoutText + tableText; }

private:
  std::string spec(const json::Value &operand) const;
  std::string layout(const json::Array *operands);

  StringMap<std::pair<unsigned, StringRef>> enumKinds;
  std::map<std::string, std::string> layouts;
  std::string layoutText, tableText;
  raw_string_ostream out{tableText};
};

std::string Generator::spec(const json::Value &operand) const {
  StringRef kind = stringOf(operand, "kind");
  auto [enumIndex, operandClass] = enumKinds.lookup(kind);
  if (operandClass.empty())
    operandClass = StringSwitch<StringRef>(kind)
                       .Case("IdResultType", "ResultType")
                       .Case("IdResult", "Result")
                       .StartsWith("Id", "Id")
                       .Cases({"LiteralInteger", "LiteralFloat"}, "Literal")
                       .Case("LiteralString", "String")
                       .Case("LiteralContextDependentNumber", "Number")
                       .Case("LiteralExtInstInteger", "ExtInstNumber")
                       .Case("LiteralSpecConstantOpInteger", "SpecOpcode")
                       .Case("PairLiteralIntegerIdRef", "PairNumberId")
                       .Case("PairIdRefLiteralInteger", "PairIdLiteral")
                       .Case("PairIdRefIdRef", "PairIdId")
                       .Default("");
  if (kind == "IdScope" || kind == "IdMemorySemantics")
    enumIndex = enumKinds.lookup(kind.drop_front(2)).first;
  if (operandClass.empty())
    exitOnError(createStringError("unknown operand kind " + kind));
  StringRef quantifier =
      StringSwitch<StringRef>(stringOf(operand, "quantifier"))
          .Case("?", "Optional")
          .Case("*", "Any")
          .Default("One");
  return formatv("{{OperandClass::{0}, Quantifier::{1}, {2}},", operandClass,
                 quantifier, enumIndex);
}

std::string Generator::layout(const json::Array *operands) {
  if (!operands || operands->empty())
    return "{}";
  std::string specs;
  for (const json::Value &operand : *operands)
    specs += spec(operand);
  auto [entry, isNew] =
      layouts.try_emplace(specs, "kLayout" + std::to_string(layouts.size()));
  if (isNew)
    layoutText +=
        "constexpr OperandSpec " + entry->second + "[] = {" + specs + "};\n";
  return entry->second;
}

void Generator::addEnumKinds(const json::Array &kinds) {
  std::vector<const json::Value *> enums;
  for (const json::Value &kind : kinds) {
    if (!stringOf(kind, "category").ends_with("Enum"))
      continue;
    enumKinds[stringOf(kind, "kind")] = {enums.size(),
                                         stringOf(kind, "category")};
    enums.push_back(&kind);
  }
  std::string index;
  for (const json::Value *kind : enums) {
    std::vector<Row> rows;
    addRows(rows, arrayOf(*kind, "enumerants"), "enumerant", "value",
            "parameters");
    StringRef name = stringOf(*kind, "kind");
    if (rows.empty()) {
      index += formatv("{{\"{0}\", {{}},\n", name);
      continue;
    }
    index += formatv("{{\"{0}\", kEnum{0}},\n", name);
    out << "constexpr Enumerant kEnum" << name << "[] = {\n";
    for (const Row &row : rows)
      out << formatv("{{\"{0}\", {1}U, {2}},\n", row.name, row.number,
                     layout(row.operands));
    out << "};\n";
  }
  out << "constexpr EnumKind kEnumKinds[] = {\n" << index << "};\n";
}

void Generator::addInstructions(StringRef table, ArrayRef<Row> rows) {
  out << "constexpr InstructionInfo " << table << "[] = {\n";
  for (const Row &row : rows) {
    auto has = [&](StringRef kind) {
      return row.operands && any_of(*row.operands, [&](const json::Value &o) {
               return stringOf(o, "kind") == kind;
             });
    };
    out << formatv("{{\"{0}\", {1}, {2}, {3}, {4}},\n", row.name, row.number,
                   has("IdResultType"), has("IdResult"), layout(row.operands));
  }
  out << "};\n";
}

void Generator::addCoreIndices(ArrayRef<Row> rows) {
  std::vector<int> rowOfOpcode(rows.back().number + 1, -1);
  for (int row = rows.size(); row-- > 0;)
    rowOfOpcode[rows[row].number] = row;
  std::vector<int> byName(rows.size());
  std::iota(byName.begin(), byName.end(), 0);
  stable_sort(byName,
              [&](int a, int b) { return rows[a].name < rows[b].name; });
  out << "constexpr int16_t kRowOfOpcode[] = {";
  interleaveComma(rowOfOpcode, out);
  out << "};\nconstexpr uint16_t kRowsByName[] = {";
  interleaveComma(byName, out);
  out << "};\n";
}

/// The rows of Availability.inc, by kind and number.
class AvailabilityTable {
public:
  void add(StringRef kind, ArrayRef<Row> rows);
  void print(raw_ostream &out) const;

private:
  struct Entry {
    int minorVersion = -1, lastMinorVersion = -1;
    std::set<StringRef> capabilities, extensions;
  };
  std::map<std::pair<StringRef, uint32_t>, Entry> entries;
};

/// Older grammars give each alias an entry of its own, so those are merged.
void AvailabilityTable::add(StringRef kind, ArrayRef<Row> rows) {
  for (const Row &row : rows) {
    Entry &entry = entries[{kind, row.number}];
    StringRef version = row.entry->getString("version").value_or("1.0");
    if (version.consume_front("1."))
      version.getAsInteger(10, entry.minorVersion);
    if (StringRef last = row.entry->getString("lastVersion").value_or("");
        last.consume_front("1."))
      last.getAsInteger(10, entry.lastMinorVersion);
    for (auto [key, names] : {std::pair("capabilities", &entry.capabilities),
                              std::pair("extensions", &entry.extensions)})
      if (const json::Array *list = row.entry->getArray(key))
        for (const json::Value &name : *list)
          names->insert(*name.getAsString());
  }
}

void AvailabilityTable::print(raw_ostream &out) const {
  out << "constexpr AvailabilityRow kAvailability[] = {\n";
  for (const auto &[key, entry] : entries)
    if (entry.minorVersion != 0 || entry.lastMinorVersion >= 0 ||
        !entry.capabilities.empty() || !entry.extensions.empty())
      out << formatv("{{\"{0}\", {1}U, {2}, {3}, \"{4}\", \"{5}\"},\n",
                     key.first, key.second, entry.minorVersion,
                     entry.lastMinorVersion, join(entry.capabilities, " "),
                     join(entry.extensions, " "));
  out << "};\n";
}
} // namespace

int main(int argc, char **argv) {
  if (argc != 7)
    exitOnError(createStringError(
        "give CORE SUPPLEMENT GLSL OPENCL LAYOUTS AVAILABILITY"));
  const json::Value core = readJson(argv[1]), supplement = readJson(argv[2]),
                    glsl = readJson(argv[3]), openCl = readJson(argv[4]);
  auto instructions = [](std::initializer_list<const json::Value *> grammars) {
    std::vector<Row> rows;
    for (const json::Value *grammar : grammars)
      addRows(rows, arrayOf(*grammar, "instructions"), "opname", "opcode",
              "operands");
    return rows;
  };
  // The sorts are stable, so the installed grammar wins over the supplement.
  std::vector<Row> coreRows = instructions({&core, &supplement});
  for (Row &row : coreRows)
    row.name.erase(0, 2);

  Generator generator;
  generator.addEnumKinds(arrayOf(core, "operand_kinds"));
  generator.addInstructions("kCoreInstructions", coreRows);
  generator.addCoreIndices(coreRows);
  generator.addInstructions("kGlslInstructions", instructions({&glsl}));
  generator.addInstructions("kOpenClInstructions", instructions({&openCl}));
  exitOnError(writeToOutput(argv[5], [&](raw_ostream &file) {
    file << generator.text();
    return Error::success();
  }));
  AvailabilityTable availability;
  availability.add("Op", instructions({&core}));
  availability.add("GLSL", instructions({&glsl}));
  for (const json::Value &kind : arrayOf(core, "operand_kinds")) {
    std::vector<Row> rows;
    if (stringOf(kind, "category").ends_with("Enum"))
      addRows(rows, arrayOf(kind, "enumerants"), "enumerant", "value",
              "parameters");
    availability.add(stringOf(kind, "kind"), rows);
  }
  exitOnError(writeToOutput(argv[6], [&](raw_ostream &file) {
    availability.print(file);
    return Error::success();
  }));
  return 0;
}
