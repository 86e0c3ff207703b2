//===- Data.h - Elements of buffers, and their spelling ---------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_DATA_H
#define SPVFLOW_RUNTIME_LAUNCH_DATA_H

#include "runtime/launch/Limits.h"
#include "spvflow/runtime/Launch.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace spvflow::runtime {

/// An error whose message is formatted as by llvm::formatv.
template <typename... Args>
llvm::Error makeError(const char *format, Args &&...args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

struct ElementInfo {
  ElementType type;
  llvm::StringRef name;
  unsigned bytes;
  /// As NumPy has it: 'i', 'u' or 'f'.
  char kind;
};
llvm::ArrayRef<ElementInfo> elementTypes();
const ElementInfo &infoOf(ElementType type);
inline bool isFloat(ElementType type) { return infoOf(type).kind == 'f'; }
/// Whether the types differ in signedness at most.
inline bool interchangeable(ElementType a, ElementType b) {
  return a == b ||
         (!isFloat(a) && !isFloat(b) && infoOf(a).bytes == infoOf(b).bytes);
}
const llvm::fltSemantics &semanticsOf(ElementType type);

/// The bits of a float as a double, and back, rounding to nearest even.
double decodeFloat(ElementType type, uint64_t bits);
uint64_t encodeFloat(ElementType type, double value);

inline size_t elementCount(const Data &data) {
  return data.bytes.size() / infoOf(data.type).bytes;
}
inline Data nullPointer() { return {ElementType::I8, {0}}; }
inline bool isNullPointer(const Data &data) { return data == nullPointer(); }
/// The bits of one element, zero-extended.
uint64_t elementAt(const Data &data, size_t index);
void setElement(Data &data, size_t index, uint64_t bits);

/// The bits of a value at which arithmetic tends to go wrong, such as -1, the
/// least integer, an infinity or NaN. Any `choice` selects one.
uint64_t boundaryValue(ElementType type, uint64_t choice);

/// Zeroed data. Fails on an empty dimension and above `maxBytes`.
llvm::Expected<Data> makeData(ElementType type, std::vector<uint64_t> shape,
                              uint64_t maxBytes = kMaxLaunchBytes);

/// A buffer of `count` i32, of which those after `leading` are zero.
Data wordBuffer(llvm::ArrayRef<int32_t> leading, size_t count);
/// The contents of a buffer as i32.
std::vector<int32_t> wordsOf(const Data &data);

/// Reads "i32=7", "4xi32", "2x2xf32=1,2,3,4" and the like.
llvm::Expected<Data> parseData(llvm::StringRef text,
                               uint64_t maxBytes = kMaxLaunchBytes);

/// "2x3xf32".
std::string formatType(const Data &data);
/// The shortest text that reads back as the same number.
std::string formatElement(ElementType type, uint64_t bits);
/// "4xi32=10 0 0 0".
void printData(llvm::raw_ostream &out, const Data &data);

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_DATA_H
