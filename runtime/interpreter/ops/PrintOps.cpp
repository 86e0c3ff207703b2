//===- PrintOps.cpp - printf, DebugPrintf and device assertions -----------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/Workgroup.h"
#include "runtime/interpreter/ops/Extensions.h"
#include "runtime/interpreter/ops/Numbers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using llvm::StringRef;

namespace spvflow::interpreter {
namespace {

/// The bytes at `pointer`, up to a zero.
std::string readString(const Lane &lane, Cell pointer) {
  const Type byte = integerOfSize(1);
  std::string text;
  for (; lane.charge(kStepsPerScalar); pointer = advance(pointer, 1)) {
    Cell cell = loadScalar(lane, byte, pointer);
    if (cell.undef || !cell.bits)
      break;
    text += static_cast<char>(cell.bits);
  }
  return text;
}

/// %[flags][width][.precision][vN][length]letter
struct Conversion {
  /// From the percent sign to the precision, as C's printf takes them.
  std::string prefix;
  unsigned components = 1;
  /// Of an integer, if the length modifier narrows it.
  unsigned bits = 64;
  char letter = 0;
};

/// Consumes what follows a percent sign.
std::optional<Conversion> parseConversion(StringRef &format) {
  constexpr size_t kMaxDigits = 4;
  StringRef start = format;
  auto skipNumber = [&] {
    format = format.drop_front(
        std::min(format.take_while(llvm::isDigit).size(), kMaxDigits));
  };
  format = format.ltrim("-+ #0");
  skipNumber();
  if (format.consume_front("."))
    skipNumber();
  Conversion conversion{"%" + start.drop_back(format.size()).str()};
  if (format.consume_front("v") &&
      format.consumeInteger(10, conversion.components))
    return std::nullopt;
  if (format.consume_front("hh"))
    conversion.bits = 8;
  else if (!format.consume_front("hl") && format.consume_front("h"))
    conversion.bits = 16;
  format = format.ltrim("lzjt");
  if (format.empty() || !StringRef("diouxXcspfFeEgGaA").contains(format[0]))
    return std::nullopt;
  conversion.letter = format[0];
  format = format.drop_front();
  return conversion;
}

bool fits(const Conversion &conversion, const Type &type) {
  Type::Kind kind = type.scalar().kind;
  if (type.cells != conversion.components || !type.scalar().isScalar())
    return false;
  if (conversion.letter == 's')
    return kind == Type::Pointer;
  return (kind == Type::Float) ==
         StringRef("fFeEgGaA").contains(conversion.letter);
}

void printScalar(llvm::raw_ostream &out, const Lane &lane,
                 const Conversion &conversion, const Type &type, Cell value) {
  auto print = [&](StringRef length, char letter, auto argument) {
    out << llvm::format((conversion.prefix + length.str() + letter).c_str(),
                        argument);
  };
  char letter = conversion.letter;
  unsigned width = std::min(type.width, conversion.bits);
  if (type.kind == Type::Float)
    print("", letter, numberOf(type, value));
  else if (letter == 's')
    print("", letter, readString(lane, value).c_str());
  else if (letter == 'c')
    print("", letter, static_cast<int>(value.bits));
  else if (letter == 'p')
    out << llvm::format_hex(value.bits, 0);
  else if ((letter == 'd' || letter == 'i') && type.kind != Type::Bool)
    print("ll", letter,
          static_cast<long long>(llvm::SignExtend64(value.bits, width)));
  else
    print("ll", letter,
          static_cast<unsigned long long>(value.bits & llvm::maxUIntN(width)));
}

/// Formats the lane's operands from `operand` on. DebugPrintf has no semantics,
/// so what would be a fault in OpenCL's printf only shows in its text.
std::string formatOperands(const Lane &lane, StringRef format, size_t operand,
                           bool isDebug) {
  constexpr const char *kMismatch =
      "the format of a printf does not fit its arguments";
  std::string text;
  llvm::raw_string_ostream out(text);
  while (format.contains('%')) {
    out << format.split('%').first;
    format = format.split('%').second;
    if (format.consume_front("%")) {
      out << '%';
      continue;
    }
    StringRef rest = format;
    std::optional<Conversion> conversion = parseConversion(format);
    if (!conversion || operand >= lane.operandCount() ||
        !fits(*conversion, lane.type(operand))) {
      if (!isDebug) {
        lane.fault(rule::kUndefinedBehavior, kMismatch);
        return {};
      }
      lane.warn("printf", [] { return kMismatch; });
      return text + '%' + rest.str();
    }
    // DebugPrintf spells a 64-bit integer "%ul".
    if (isDebug && conversion->letter == 'u' &&
        lane.type(operand).scalar().width == 64)
      format.consume_front("l");
    llvm::ListSeparator comma(isDebug ? ", " : ",");
    for (Cell value : lane.cells(operand)) {
      if (value.undef && !isDebug) {
        lane.faultOnUndefined(value, "an undefined value is printed");
        return {};
      }
      out << comma;
      if (value.undef)
        out << "undefined";
      else
        printScalar(out, lane, *conversion, lane.type(operand).scalar(), value);
    }
    ++operand;
  }
  return text + format.str();
}

void print(const Lane &lane, StringRef text) {
  if (lane.charge(kStepsPerScalar * text.size()))
    lane.subgroup.workgroup.log.print(text);
}

void runPrintf(const Lane &lane) {
  print(lane, formatOperands(lane, readString(lane, lane.cell(0)), 1,
                             /*isDebug=*/false));
  lane.fill({});
}

/// Its strings are the name of the instruction set and the format. Each message
/// gets a line of its own.
void runDebugPrintf(const Lane &lane) {
  if (lane.inst.strings.size() != 2)
    return void(lane.malformed());
  std::string text =
      formatOperands(lane, lane.inst.strings[1], 0, /*isDebug=*/true);
  print(lane, text.ends_with('\n') ? text : text + '\n');
}

/// The arguments start with the expression, the file, the line and the
/// function.
void runAssertionFailure(const Lane &lane) {
  std::string expression = readString(lane, lane.cell(0));
  std::string file = readString(lane, lane.cell(1));
  std::string function = readString(lane, lane.cell(3));
  lane.fault(rule::kAssertion,
             llvm::formatv("assertion '{0}' failed at {1}:{2} in {3}",
                           expression, file, lane.cell(2).bits, function));
}

} // namespace

const Semantics *findAssertionImport(StringRef name) {
  static constexpr Semantics failure = {.run = runAssertionFailure};
  return name == "__devicelib_assert_fail" || name == "__assert_fail" ? &failure
                                                                      : nullptr;
}

llvm::ArrayRef<Semantics> printSemantics() {
  static constexpr Semantics table[] = {{"CL.printf", runPrintf},
                                        {"DebugPrintf", runDebugPrintf}};
  return table;
}

} // namespace spvflow::interpreter
