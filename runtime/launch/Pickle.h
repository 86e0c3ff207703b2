//===- Pickle.h - Reads Python's pickles as data ----------------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_PICKLE_H
#define SPVFLOW_RUNTIME_LAUNCH_PICKLE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <deque>
#include <vector>

namespace spvflow::runtime {

/// A pickle is a program that builds an object. This records the calls that it
/// would make, and makes none of them.
class Pickle {
public:
  struct Value {
    enum Kind : uint8_t { Other, Integer, Text, Global, Tuple, Call };

    /// A value of kind Other if there is no such item.
    const Value &operator[](size_t index) const;

    Kind kind = Other;
    int64_t integer = 0;
    /// Of a Global, its name without the module; of a Call, that of the callee.
    llvm::StringRef text;
    /// Of a Tuple, or the arguments of a Call.
    std::vector<const Value *> items;
  };

  /// The object that `bytes` build. It refers to them and to this. A persistent
  /// id stands for itself, and an object such as a list is of kind Other.
  llvm::Expected<const Value *> read(llvm::StringRef bytes);

private:
  std::deque<Value> values;
};

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_PICKLE_H
