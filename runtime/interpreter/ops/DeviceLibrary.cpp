//===- DeviceLibrary.cpp - SYCL's functions for bf16 ----------------------===//
//
// `sycl::ext::oneapi::bfloat16` imports its conversions, which SYCL's runtime
// links in. They take their operands by reference.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/ops/Extensions.h"
#include "runtime/interpreter/ops/Numbers.h"

using llvm::StringRef;
using spvflow::runtime::ElementType;

namespace spvflow::interpreter {
namespace {

constexpr StringRef kToBF16 = "__devicelib_ConvertFToBF16INTEL";
constexpr StringRef kFromBF16 = "__devicelib_ConvertBF16ToFINTEL";

/// The scalar forms return their result. Those whose names end in "VecN" store
/// N results through their second argument.
void runConversion(const Lane &lane) {
  constexpr unsigned kMaxCount = 16;
  StringRef name = lane.inst.strings[0];
  bool narrows = name.starts_with(kToBF16);
  Type from = integerOfSize(narrows ? 4 : 2),
       to = integerOfSize(narrows ? 2 : 4);
  auto convert = [&](int64_t index) {
    Cell cell = loadScalar(lane, from, advance(lane.cell(0), index, from.size));
    cell.bits = narrows ? fromDouble(ElementType::BF16,
                                     toDouble(ElementType::F32, cell.bits))
                        : cell.bits << 16;
    return cell;
  };
  if (name == kToBF16 || name == kFromBF16)
    return lane.set(0, lane.resultType().width == to.width ? convert(0)
                                                           : lane.malformed());
  unsigned count = 0;
  if (name.split("Vec").second.getAsInteger(10, count) || count > kMaxCount)
    return void(lane.malformed());
  for (unsigned index = 0; index < count; ++index)
    storeScalar(lane, to, advance(lane.cell(1), index, to.size),
                convert(index));
}

} // namespace

const Semantics *findDeviceLibraryImport(StringRef name) {
  static constexpr Semantics conversion = {.run = runConversion, .weight = 8};
  return name.starts_with(kToBF16) || name.starts_with(kFromBF16) ? &conversion
                                                                  : nullptr;
}

} // namespace spvflow::interpreter
