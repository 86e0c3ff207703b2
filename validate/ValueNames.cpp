//===- ValueNames.cpp - What MLIR text calls its values -------------------===//

#include "validate/ValueNames.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spvflow::validate {

StringRef ValueNames::at(Location location) const {
  auto place = dyn_cast<FileLineColLoc>(location);
  if (!place || place.getFilename() != file || place.getColumn() == 0)
    return {};
  if (lines.empty())
    llvm::append_range(lines, llvm::split(text, '\n'));
  if (place.getLine() - 1 >= lines.size())
    return {};
  StringRef line = lines[place.getLine() - 1];
  StringRef name = line.substr(place.getColumn() - 1);
  if (name.starts_with("%")) {
    name = name.split(':').first.rtrim();
  } else {
    name = line.take_front(place.getColumn() - 1).rtrim();
    if (!name.consume_back("="))
      return {};
    name = name.trim();
  }
  bool isOne =
      name.consume_front("%") && name.find_first_of("%:, ") == StringRef::npos;
  return isOne ? name : "";
}

} // namespace spvflow::validate
