//===- FlatText.cpp - The text form of a flat function --------------------===//

#include "test/unit/transforms/FlatText.h"

#include "cfg/FlatValues.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace spvflow::cfg;
using spv::Op;

namespace spvflow::test {

TextModule::TextModule(bool isShader) : isShader(isShader) {
  constexpr auto kPrivate = static_cast<uint32_t>(spv::StorageClass::Private);
  Id boolean = declare("bool", Op::OpTypeBool, 0);
  declare("true", Op::OpConstantTrue, boolean);
  declare("false", Op::OpConstantFalse, boolean);
  Id element = declare("int", Op::OpTypeInt, 0, {32, 0});
  Id array = declare("array", Op::OpTypeArray, 0, {element, integer(4)});
  declare("ptr", Op::OpTypePointer, 0, {kPrivate, element});
  Id pointer = declare("arrayptr", Op::OpTypePointer, 0, {kPrivate, array});
  for (const char *name : {"@a", "@b"})
    declare(name, Op::OpVariable, pointer, kPrivate);
}

Id TextModule::declare(const std::string &name, Op opcode, Id type,
                       ArrayRef<uint32_t> operands) {
  auto [entry, isNew] = ids.try_emplace(name, nextId);
  if (!isNew)
    return entry->second;
  Id id = newId();
  names[id] = name;
  std::vector<uint32_t> &words = declarations[id] = {0, type, id};
  if (!type)
    words.erase(words.begin() + 1);
  append_range(words, operands);
  words[0] = binary::firstWord(opcode, words.size());
  return id;
}

Id TextModule::undef(Id type) {
  Id id = declare("undef " + nameOf(type), Op::OpUndef, type);
  names[id] = "undef";
  return id;
}

Id TextModule::integer(uint32_t value) {
  return declare("#" + utostr(value), Op::OpConstant, integerType(), value);
}

ArrayRef<uint32_t> TextModule::declaration(Id id) const {
  auto found = declarations.find(id);
  if (found == declarations.end())
    return {};
  return found->second;
}

Id TextModule::idOf(StringRef spelling) {
  if (uint32_t value = 0;
      spelling.starts_with("#") && to_integer(spelling.substr(1), value))
    return integer(value);
  auto [entry, isNew] = ids.try_emplace(spelling.str(), nextId);
  if (isNew) {
    EXPECT_TRUE(spelling.starts_with("%")) << "unknown name " << entry->first;
    names[newId()] = spelling;
  }
  return entry->second;
}

std::string TextModule::nameOf(Id id) {
  std::string &name = names[id];
  if (name.empty())
    name = "%n" + utostr(++newNames);
  return name;
}

namespace {
using Tokens = ArrayRef<StringRef>;

/// Punctuation only separates tokens.
SmallVector<StringRef> tokensOf(StringRef line) {
  SmallVector<StringRef> tokens;
  SplitString(line, tokens, " (),:=");
  return tokens;
}

class Parser {
public:
  explicit Parser(TextModule &module) : module(module) {}

  TextFunction run(StringRef text) {
    for (StringRef line : split(text, '\n'))
      if (line.starts_with("^"))
        addBlock(tokensOf(line));
    BlockIndex block = kNoBlock;
    for (StringRef line : split(text.trim(), '\n')) {
      SmallVector<StringRef> tokens = tokensOf(line);
      if (line.starts_with("^"))
        block = blockNamed(tokens[0]);
      else
        readLine(result.flat[block], tokens);
    }
    return std::move(result);
  }

private:
  void addBlock(Tokens tokens) {
    result.labels.push_back(tokens.consume_front().str());
    FlatBlock &block = result.flat.blocks.emplace_back();
    for (; tokens.size() >= 2; tokens = tokens.drop_front(2))
      block.parameters.push_back(
          {module.idOf(tokens[0]), module.idOf(tokens[1])});
    block.isDead = tokens.equals(StringRef("dead"));
  }

  BlockIndex blockNamed(StringRef label) {
    auto found = find(result.labels, label);
    if (found != result.labels.end())
      return found - result.labels.begin();
    ADD_FAILURE() << "unknown block " << label.str();
    return 0;
  }

  FlatEdge readEdge(Tokens &tokens) {
    FlatEdge edge{};
    if (to_integer(tokens[0], edge.literal))
      tokens.consume_front();
    edge.target = blockNamed(tokens.consume_front());
    for (Parameter parameter : result.flat[edge.target].parameters) {
      StringRef value = tokens.consume_front();
      edge.arguments.push_back(value == "undef" ? module.undef(parameter.type)
                                                : module.idOf(value));
    }
    return edge;
  }

  void readInstruction(FlatBlock &block, Tokens tokens) {
    Id value =
        tokens[0].starts_with("%") ? module.idOf(tokens.consume_front()) : 0;
    const binary::InstructionInfo *info = binary::findInstruction(tokens[0]);
    ASSERT_TRUE(info) << "unknown opcode " << tokens[0].str();
    SmallVector<uint32_t> words{0};
    for (StringRef operand : tokens.drop_front())
      words.push_back(module.idOf(operand));
    if (value)
      words.insert(words.begin() + 2, value);
    words[0] = binary::firstWord(Op(info->opcode), words.size());
    CodeRange range = result.flat.append(words);
    block.body = {block.body.end ? block.body.begin : range.begin, range.end};
  }

  void readLine(FlatBlock &block, Tokens tokens) {
    if (tokens[0] == "selection" || tokens[0] == "loop") {
      block.merge.block = blockNamed(tokens[1]);
      if (tokens[0] == "loop")
        block.merge.continueTarget = blockNamed(tokens[2]);
      return;
    }
    if (tokens[0] != "br" && tokens[0] != "switch")
      return readInstruction(block, tokens);
    bool isSwitch = tokens.consume_front() == "switch";
    block.branch.kind = BranchKind::Plain;
    if (!tokens[0].starts_with("^")) {
      block.branch.kind =
          isSwitch ? BranchKind::Switch : BranchKind::Conditional;
      block.branch.condition = module.idOf(tokens.consume_front());
    }
    while (!tokens.empty())
      block.branch.edges.push_back(readEdge(tokens));
  }

  TextModule &module;
  TextFunction result;
};

class Printer {
public:
  Printer(const TextFunction &function, TextModule &module, raw_ostream &out)
      : function(function), module(module), out(out) {}

  void printBlock(BlockIndex index) {
    const FlatBlock &block = function.flat[index];
    out << labelOf(index);
    printList(block.parameters, [&](Parameter parameter) {
      out << module.nameOf(parameter.id) << ": "
          << module.nameOf(parameter.type);
    });
    out << (block.isDead ? ": dead\n" : ":\n");
    forEachInstruction(
        function.flat.words(block.body),
        [&](ArrayRef<uint32_t> words) { printInstruction(words); });
    if (block.merge.isLoop())
      out << "  loop " << labelOf(block.merge.block) << ", "
          << labelOf(block.merge.continueTarget) << '\n';
    else if (block.merge.isSelection())
      out << "  selection " << labelOf(block.merge.block) << '\n';
    if (block.branch.kind != BranchKind::Exit)
      printBranch(block.branch);
  }

private:
  std::string labelOf(BlockIndex block) const {
    size_t parsed = function.labels.size();
    return block < parsed ? function.labels[block]
                          : "^n" + utostr(block - parsed + 1);
  }

  void printList(const auto &list, auto print) {
    if (list.empty())
      return;
    out << '(';
    interleaveComma(list, out, print);
    out << ')';
  }

  void printInstruction(ArrayRef<uint32_t> words) {
    const binary::InstructionInfo &info =
        *binary::findInstruction(binary::opcodeOf(words[0]));
    out << "  ";
    if (info.hasResult)
      out << module.nameOf(words[2]) << " = ";
    out << info.name;
    for (auto [position, id] : drop_begin(enumerate(words)))
      if (!info.hasResult || position != 2)
        out << ' ' << module.nameOf(id);
    out << '\n';
  }

  void printBranch(const FlatBranch &branch) {
    bool isSwitch = branch.kind == BranchKind::Switch;
    out << (isSwitch ? "  switch " : "  br ");
    if (branch.kind != BranchKind::Plain)
      out << module.nameOf(branch.condition) << ' ';
    interleaveComma(branch.edges, out, [&](const FlatEdge &edge) {
      if (isSwitch && &edge != branch.edges.begin())
        out << edge.literal << ": ";
      out << labelOf(edge.target);
      printList(edge.arguments, [&](Id id) { out << module.nameOf(id); });
    });
    out << '\n';
  }

  const TextFunction &function;
  TextModule &module;
  raw_ostream &out;
};
} // namespace

TextFunction parseFlat(StringRef text, TextModule &module) {
  return Parser(module).run(text);
}

std::string printFlat(const TextFunction &function, TextModule &module) {
  std::string text;
  raw_string_ostream out(text);
  Printer printer(function, module, out);
  for (BlockIndex block = 0; block < function.flat.size(); ++block)
    printer.printBlock(block);
  return text;
}

} // namespace spvflow::test
