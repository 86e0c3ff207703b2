//===- NpyTarget.cpp - Fuzzes the reader of NumPy files -------------------===//

#include "fuzz/parsers/Targets.h"
#include "runtime/launch/Npy.h"

#include "llvm/ADT/StringExtras.h"

using namespace spvflow::runtime;
using spvflow::fuzz::require;

int spvflowFuzzNpy(const uint8_t *data, size_t size) {
  std::optional<Data> read =
      expectedToOptional(decodeNpy(llvm::toStringRef({data, size})));
  if (!read)
    return 0;
  std::optional<std::string> written = expectedToOptional(encodeNpy(*read));
  require(written && expectedToOptional(decodeNpy(*written)) == read,
          "an array does not survive being written and read again");
  return 0;
}
