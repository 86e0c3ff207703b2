//===- InterpreterOpsTest.cpp - The value of every instruction ------------===//
//
// test/cases/interpreter/op-values.txt has the cases, and explains their form.
//
//===----------------------------------------------------------------------===//

#include "binary/Grammar.h"
#include "runtime/interpreter/Semantics.h"
#include "runtime/interpreter/ops/Numbers.h"
#include "test/unit/runtime/Kernels.h"
#include "test/unit/support/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

#include <filesystem>
#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::runtime;
using namespace spvflow::test;
using llvm::formatv;
using llvm::StringRef;

namespace {

/// An operand or a result of a case.
struct Value {
  explicit Value(StringRef text) {
    if (text == "true" || text == "false")
      text = text == "true" ? "i8=1@i1" : "i8=0@i1";
    isUndefined = text.consume_front("undefined:");
    isPerLane = text.consume_front("each:");
    isPointer = text.consume_front("&") || text.consume_front("*");
    auto [spelling, given] = text.split('@');
    input = spelling;
    data = llvm::cantFail(parseData(spelling));
    if (!given.empty())
      type = given;
    else if (data.shape.empty() || isPerLane || isPointer)
      type = infoOf(data.type).name;
    else
      type = "vector<" + formatType(data) + ">";
  }

  std::string pointerType() const {
    return "!spirv.ptr<" + type + ", CrossWorkgroup>";
  }

  bool isUndefined, isPerLane, isPointer;
  std::string input, type;
  Data data;
};

struct Case {
  explicit Case(StringRef line) {
    auto [head, tail] = line.split("->");
    auto [nameList, operandList] = head.split(" :");
    attributes = tail.split('{').second.rtrim('}');
    llvm::SplitString(nameList, names);
    llvm::SplitString(operandList, operands);
    llvm::SplitString(tail.split('{').first, results);
    hasPointers = line.contains('&');
    isGroupOp = line.contains("each:");
  }

  llvm::SmallVector<StringRef> names, operands, results;
  StringRef attributes;
  bool hasPointers, isGroupOp;
};

/// The kernel that applies one instruction to the operands of a case. Each
/// invocation stores its result in its own element of the first buffer.
class CaseKernel {
public:
  /// With `poison`, the last invocation's first operand is undefined, and it
  /// stores nothing. That takes the others through the lane-by-lane code.
  CaseKernel(const Case &source, unsigned lanes, bool poison)
      : source(source), poison(poison),
        result(hasResult()                    ? source.results[0]
               : source.results[0] == "fault" ? source.operands[0]
                                              : "i32") {
    parameters = "%out: " + result.pointerType();
    uint64_t count = elementCount(result.data) * (result.isPerLane ? 1 : lanes);
    launch = formatv("--group-size {0} --input {1}x{2}", lanes, count,
                     infoOf(result.data.type).name);
    body = formatv("%last = spirv.Constant {0} : i32\n"
                   "%skips = spirv.IEqual %id, %last : i32\n",
                   poison ? lanes - 1 : lanes);
    for (StringRef operand : source.operands)
      addOperand(operand);
  }

  void check(StringRef name) const {
    Outcome outcome = runKernel(parameters, body + apply(name), launch,
                                {.subgroupSize = source.isGroupOp ? 4U : 32U});
    if (result.isUndefined) {
      EXPECT_EQ(outcome.rule, "undefined-value") << show(outcome);
    } else if (source.results[0] == "fault") {
      EXPECT_EQ(outcome.rule, "undefined-behavior") << show(outcome);
    } else {
      ASSERT_EQ(outcome.status, Status::Computed) << show(outcome);
      checkResults(outcome.values[0]);
      for (auto [input, expected] :
           llvm::zip_equal(buffers, llvm::drop_begin(source.results)))
        EXPECT_EQ(show(outcome.values[input]), show(Value(expected).data));
    }
  }

private:
  bool hasResult() const {
    return source.results[0] != "none" && source.results[0] != "fault";
  }

  void addOperand(StringRef text) {
    if (text.consume_front("~"))
      return spellings.push_back(text.str());
    if (text.consume_front("#"))
      return spellings.push_back(formatv("{{constant = {0} : i32}", text));
    Value value(text);
    size_t input = values.size() + 1;
    std::string name = formatv("%v{0}", input);
    bool isBuffer = value.isPointer || value.isPerLane;
    parameters += formatv(", {0}: {1}", name,
                          isBuffer ? value.pointerType() : value.type);
    launch += " --input " + value.input;
    if (value.isPointer) {
      buffers.push_back(input);
    } else if (value.isPerLane) {
      body +=
          formatv("{0}_at = spirv.PtrAccessChain {0}[%id] : {1}, i32 -> {1}\n"
                  "{0}_own = spirv.Load \"CrossWorkgroup\" {0}_at : {2}\n",
                  name, value.pointerType(), value.type);
      name += "_own";
    } else if (poison && values.empty()) {
      body +=
          formatv("%none = spirv.Undef : {1}\n{0}_own = \"spirv.raw.Select\""
                  "(%skips, %none, {0}) : (i1, {1}, {1}) -> {1}\n",
                  name, value.type);
      name += "_own";
    }
    spellings.emplace_back("unit");
    values.push_back(name);
    types.push_back(value.isPointer ? value.pointerType() : value.type);
  }

  std::string apply(StringRef name) const {
    bool yields = source.results[0] != "none" && name != "AssumeTrueKHR";
    std::string text = formatv(
        "{0}\"spirv.raw.{1}\"({2}) {{operands = [{3}]{4}{5}} : ({6}) -> "
        "({7})\n",
        yields ? "%r = " : "", name, llvm::join(values, ", "),
        llvm::join(spellings, ", "), source.attributes.empty() ? "" : ", ",
        source.attributes, llvm::join(types, ", "),
        !yields            ? ""
        : result.isPointer ? result.pointerType()
                           : result.type);
    if (!hasResult())
      return text;
    if (result.isPointer)
      text += "%value = spirv.Load \"CrossWorkgroup\" %r : " + result.type;
    return text +
           formatv("\nspirv.BranchConditional %skips, ^done, ^store\n^store:\n"
                   "%to = spirv.PtrAccessChain %out[%id] : {0}, i32 -> {0}\n"
                   "spirv.Store \"CrossWorkgroup\" %to, {1} : {2}\n"
                   "spirv.Branch ^done\n^done:",
                   result.pointerType(), result.isPointer ? "%value" : "%r",
                   result.type)
               .str();
  }

  void checkResults(const Data &stored) const {
    size_t count = elementCount(result.data);
    for (size_t index = 0; index < elementCount(stored) - poison * count;
         ++index) {
      auto spell = [&](uint64_t bits) {
        return StringRef(formatElement(stored.type, bits)).ends_with("nan")
                   ? "nan"
                   : formatElement(stored.type, bits);
      };
      ASSERT_EQ(spell(elementAt(stored, index)),
                spell(elementAt(result.data, index % count)))
          << "element " << index;
    }
  }

  const Case &source;
  bool poison;
  Value result;
  std::string parameters, body, launch;
  std::vector<std::string> spellings, values, types;
  /// The inputs that operands point at.
  std::vector<size_t> buffers;
};

std::vector<StringRef> allNames() {
  using namespace interpreter;
  std::vector<StringRef> names;
  for (llvm::ArrayRef<Semantics> table : allSemantics())
    for (const Semantics &entry : table)
      llvm::append_range(names, llvm::split(entry.names, ' '));
  return names;
}

TEST(InterpreterOps, EachInstructionHasItsValue) {
  // More lanes than a vector loop takes at once, and some left over.
  constexpr unsigned kManyLanes = 19;
  std::string text =
      readFile(sourcePath("test/cases/interpreter/op-values.txt"));
  llvm::StringSet<> tested;
  for (StringRef line : llvm::split(text, '\n')) {
    if (line.empty() || line.starts_with("//"))
      continue;
    Case source(line);
    bool isPure = !source.hasPointers && !source.isGroupOp;
    for (StringRef name : source.names) {
      SCOPED_TRACE((name + " in " + line).str());
      tested.insert(name);
      CaseKernel(source, source.isGroupOp ? 4 : 1, false).check(name);
      if (isPure && name == source.names.front())
        CaseKernel(source, kManyLanes, false).check(name);
      if (isPure && name == source.names.front() && name != "AssumeTrueKHR")
        CaseKernel(source, 2, true).check(name);
    }
  }
  // Some instructions need a whole kernel.
  std::string kernels;
  for (const auto &entry : std::filesystem::directory_iterator(
           sourcePath("test/lit/interpreter/extensions")))
    kernels += readFile(entry.path().string());
  for (StringRef name : allNames())
    EXPECT_TRUE(tested.contains(name) ||
                StringRef(kernels).contains(
                    (name.substr(name.find('.') + 1) + " %").str()))
        << name.str() << " has no case";
}

TEST(InterpreterOps, NamesOnlyInstructionsOfTheGrammar) {
  for (StringRef name : allNames()) {
    // Debian's grammar is older than these, and DebugPrintf has its own.
    if (name.ends_with("ReplicateEXT") || name.starts_with("Untyped") ||
        name.starts_with("Subgroup2DBlock") ||
        name.starts_with("SubgroupMatrix") ||
        name == "SubgroupBlockPrefetchINTEL" || name == "ArithmeticFenceEXT" ||
        name == "BitwiseFunctionINTEL" || name == "FmaKHR" ||
        name == "DebugPrintf")
      continue;
    auto set = name[0] == 'G' ? binary::ExtSet::GLSL : binary::ExtSet::OpenCL;
    EXPECT_TRUE(binary::findInstruction(name) ||
                binary::findExtInstruction(set, name.drop_front(3)))
        << name.str();
  }
}

/// Whether a core instruction declares something or is control flow. The
/// decoder handles those without a table.
bool isStructural(uint32_t opcode) {
  using enum spv::Op;
  constexpr std::pair<spv::Op, spv::Op> kRanges[] = {
      {OpSourceContinued, OpFunctionCall},
      {OpDecorate, OpGroupMemberDecorate},
      {OpPhi, OpSwitch},
      {OpReturn, OpUnreachable},
      {OpNoLine, OpNoLine},
      {OpTypePipeStorage, OpConstantPipeStorage},
      {OpTypeNamedBarrier, OpTypeNamedBarrier},
      {OpModuleProcessed, OpDecorateId}};
  return llvm::any_of(kRanges, [&](auto range) {
    return spv::Op{opcode} >= range.first && spv::Op{opcode} <= range.second;
  });
}

/// Whether an extension's instruction declares something, is control flow, or
/// serves graphics, video or FPGAs.
bool isOutOfScope(StringRef name) {
  static const llvm::Regex pattern(
      "^(Type|Constant|SpecConstant|Alias|Asm|Member|Conditional|Vme)|"
      "Continued|"
      "^(LoopControl|FunctionPointerCall|ExtInst)|"
      "Ray|Image|Sampler|Avc|Mesh|HitObject|Thread|Intersection|Attachment|"
      "Acceleration|Callable|Helper|Interlock|FPGA|ArbitraryFloat");
  return pattern.match(name);
}

/// A row of the table, with those instructions of a set that have no semantics.
std::string listMissing(
    StringRef title, StringRef prefix,
    llvm::function_ref<const binary::InstructionInfo *(uint32_t)> find) {
  std::vector<StringRef> names;
  for (uint32_t number = 0; number <= UINT16_MAX; ++number)
    if (const binary::InstructionInfo *info = find(number);
        info && !interpreter::findSemantics((prefix + info->name).str()))
      names.push_back(info->name);
  return formatv("| {0} | {1} |\n", title,
                 names.empty() ? "None" : llvm::join(names, ", "));
}

void expectListed(const std::string &row) {
  constexpr const char *kPath = "docs/interpreter.md";
  EXPECT_TRUE(StringRef(readFile(sourcePath(kPath))).contains(row))
      << "put this row into " << kPath << ":\n"
      << row;
}

constexpr auto kLastCore = static_cast<uint32_t>(spv::Op::OpPtrDiff);

TEST(InterpreterOps, ListsWhatIsMissing) {
  expectListed(listMissing("SPIR-V 1.6", "", [](uint32_t number) {
    return number > kLastCore || isStructural(number)
               ? nullptr
               : binary::findInstruction(spv::Op{number});
  }));
  expectListed(listMissing("`GLSL.std.450`", "GL.", [](uint32_t number) {
    return binary::findExtInstruction(binary::ExtSet::GLSL, number);
  }));
  expectListed(listMissing("`OpenCL.std`", "CL.", [](uint32_t number) {
    return binary::findExtInstruction(binary::ExtSet::OpenCL, number);
  }));
}

TEST(InterpreterOps, ListsWhatIsMissingOfExtensions) {
  if (!binary::findInstruction("UntypedVariableKHR"))
    GTEST_SKIP() << "the list follows a newer grammar than Debian's";
  for (StringRef vendor : {"KHR", "EXT", "INTEL"})
    expectListed(
        listMissing((vendor + " extensions").str(), "", [&](uint32_t number) {
          const binary::InstructionInfo *info =
              binary::findInstruction(spv::Op{number});
          return info && number > kLastCore && info->name.ends_with(vendor) &&
                         !isOutOfScope(info->name)
                     ? info
                     : nullptr;
        }));
}

/// No verifier checks a raw op. In the sanitizers' build, this also shows that
/// no handler reads beyond its operands.
TEST(InterpreterOps, AnswersForAnyOperands) {
  const std::pair<StringRef, StringRef> values[] = {
      {"%out", "!p"},
      {"%c0", "i32"},
      {"%big", "i64"},
      {"%v", "vector<3xf16>"},
      {"%s", "!spirv.struct<(i8, !spirv.matrix<2 x vector<3xf32>>)>"},
      {"%b", "i1"}};
  std::string prelude = "%big = spirv.Constant -1 : i64\n";
  for (auto [name, type] : llvm::drop_begin(values, 3))
    prelude +=
        formatv("{0} = \"spirv.raw.value\"() {{value = \"null\"} : () -> {1}\n",
                name, type);
  std::mt19937 random(1);
  for (StringRef name : allNames())
    for (int round = 0; round < 4; ++round) {
      std::vector<StringRef> operands, types;
      if (interpreter::findSemantics(name)->runGroup && round != 1) {
        operands.emplace_back("%c3");
        types.emplace_back("i32");
      }
      for (unsigned count = random() % 5; count--;) {
        auto [value, type] = values[random() % std::size(values)];
        operands.push_back(value);
        types.push_back(type);
      }
      std::string op =
          formatv("\"spirv.raw.{0}\"({1}) : ({2}) -> ({3})", name,
                  llvm::join(operands, ", "), llvm::join(types, ", "),
                  round ? values[random() % std::size(values)].second : "");
      Outcome outcome =
          runKernel("%out: !p", prelude + op, "--input 4xi32 --group-size 3");
      EXPECT_TRUE(outcome.status == Status::Computed ||
                  StringRef(outcome.location).starts_with("k:6:"))
          << op << show(outcome);
    }
}

TEST(InterpreterOps, ConvertsNarrowFloatsAsAPFloatDoes) {
  for (ElementType format : {ElementType::F16, ElementType::BF16})
    for (uint64_t bits = 0; bits < 0xffff; bits += 7) {
      double value = decodeFloat(format, bits);
      ASSERT_EQ(std::bit_cast<uint64_t>(interpreter::toDouble(format, bits)),
                std::bit_cast<uint64_t>(value));
      double tie = (value + decodeFloat(format, bits + 1)) / 2;
      for (double number : {value, tie, std::nextafter(tie, 0), 2 * tie})
        ASSERT_EQ(interpreter::fromDouble(format, number),
                  encodeFloat(format, number))
            << number;
    }
}

} // namespace
