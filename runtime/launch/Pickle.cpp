//===- Pickle.cpp - Reads Python's pickles as data ------------------------===//

#include "runtime/launch/Pickle.h"
#include "runtime/launch/Data.h"

#include <cstring>
#include <map>

using llvm::StringRef;
using Value = spvflow::runtime::Pickle::Value;

namespace spvflow::runtime {
namespace {

const Value kOther;

/// The opcodes that the pickle of a tensor has, by the names of `pickletools`.
enum class Opcode : uint8_t {
  Mark = '(',
  EmptyTuple = ')',
  Stop = '.',
  BinInt = 'J',
  BinInt1 = 'K',
  BinInt2 = 'M',
  None = 'N',
  BinPersId = 'Q',
  Reduce = 'R',
  BinUnicode = 'X',
  Global = 'c',
  BinGet = 'h',
  BinPut = 'q',
  Tuple = 't',
  EmptyDict = '}',
  Proto = 0x80,
  Tuple1 = 0x85,
  Tuple2 = 0x86,
  Tuple3 = 0x87,
  NewTrue = 0x88,
  NewFalse = 0x89,
  Long1 = 0x8a,
  ShortBinUnicode = 0x8c,
  StackGlobal = 0x93,
  Memoize = 0x94,
  Frame = 0x95,
};

class Machine {
public:
  Machine(StringRef bytes, std::deque<Value> &values)
      : rest(bytes), values(values) {}

  llvm::Expected<const Value *> run() {
    for (;;) {
      auto opcode = static_cast<Opcode>(takeNumber(1));
      if (isDamaged)
        return makeError("the pickle is damaged or cut short");
      if (opcode == Opcode::Stop)
        return &pop();
      if (!execute(opcode))
        return &kOther;
    }
  }

private:
  StringRef take(size_t size) {
    isDamaged |= size > rest.size();
    return std::exchange(rest, rest.substr(size)).take_front(size);
  }
  uint64_t takeNumber(size_t size) {
    StringRef bytes = take(size);
    uint64_t number = 0;
    std::memcpy(&number, bytes.data(), std::min(bytes.size(), sizeof number));
    return number;
  }
  StringRef takeLine() {
    return take(rest.split('\n').first.size() + 1).rtrim('\n');
  }

  void push(Value value) {
    stack.push_back(&values.emplace_back(std::move(value)));
  }
  void pushInteger(size_t size, bool isSigned) {
    uint64_t bits = takeNumber(size);
    isDamaged |= size > sizeof bits;
    push({Value::Integer, isSigned && !isDamaged
                              ? llvm::SignExtend64(bits, 8 * size)
                              : static_cast<int64_t>(bits)});
  }
  void pushTuple(size_t count) {
    isDamaged |= count > stack.size();
    Value tuple{Value::Tuple};
    tuple.items.resize(isDamaged ? 0 : count);
    for (const Value *&item : llvm::reverse(tuple.items))
      item = stack.pop_back_val();
    push(std::move(tuple));
  }
  const Value &top() {
    isDamaged |= stack.empty();
    return stack.empty() ? kOther : *stack.back();
  }
  const Value &pop() { return stack.empty() ? top() : *stack.pop_back_val(); }

  /// Returns false for an opcode that no tensor needs.
  bool execute(Opcode opcode) {
    constexpr size_t kMaxArguments = 16;
    switch (opcode) {
    case Opcode::Proto:
      take(1);
      break;
    case Opcode::Frame:
      take(8);
      break;
    case Opcode::BinPersId:
      break;
    case Opcode::None:
    case Opcode::NewTrue:
    case Opcode::NewFalse:
    case Opcode::EmptyDict:
      stack.push_back(&kOther);
      break;
    case Opcode::BinInt1:
      pushInteger(1, /*isSigned=*/false);
      break;
    case Opcode::BinInt2:
      pushInteger(2, /*isSigned=*/false);
      break;
    case Opcode::BinInt:
      pushInteger(4, /*isSigned=*/true);
      break;
    case Opcode::Long1:
      pushInteger(takeNumber(1), /*isSigned=*/true);
      break;
    case Opcode::BinUnicode:
    case Opcode::ShortBinUnicode:
      push({.kind = Value::Text,
            .text = take(takeNumber(opcode == Opcode::BinUnicode ? 4 : 1))});
      break;
    case Opcode::Global:
      takeLine();
      push({.kind = Value::Global, .text = takeLine()});
      break;
    case Opcode::StackGlobal: {
      StringRef name = pop().text;
      pop();
      push({.kind = Value::Global, .text = name});
      break;
    }
    case Opcode::Mark:
      marks.push_back(stack.size());
      break;
    case Opcode::Tuple:
      pushTuple(marks.empty() ? SIZE_MAX : stack.size() - marks.pop_back_val());
      break;
    case Opcode::EmptyTuple:
      pushTuple(0);
      break;
    case Opcode::Tuple1:
    case Opcode::Tuple2:
    case Opcode::Tuple3:
      pushTuple(static_cast<size_t>(opcode) -
                static_cast<size_t>(Opcode::Tuple1) + 1);
      break;
    case Opcode::Reduce: {
      llvm::ArrayRef<const Value *> arguments = pop().items;
      push({.kind = Value::Call,
            .text = pop().text,
            .items = arguments.take_front(kMaxArguments)});
      break;
    }
    case Opcode::BinPut:
    case Opcode::Memoize: {
      size_t key = opcode == Opcode::BinPut ? takeNumber(1) : memo.size();
      memo[key] = &top();
      break;
    }
    case Opcode::BinGet:
      stack.push_back(memo.try_emplace(takeNumber(1), &kOther).first->second);
      break;
    default:
      return false;
    }
    return true;
  }

  StringRef rest;
  std::deque<Value> &values;
  llvm::SmallVector<const Value *> stack;
  llvm::SmallVector<size_t> marks;
  std::map<size_t, const Value *> memo;
  bool isDamaged = false;
};

} // namespace

const Value &Value::operator[](size_t index) const {
  return index < items.size() ? *items[index] : kOther;
}

llvm::Expected<const Value *> Pickle::read(StringRef bytes) {
  return Machine(bytes, values).run();
}

} // namespace spvflow::runtime
