//===- ValueNames.cpp - What MLIR text calls its values -------------------===//

#include "validate/ValueNames.h"

#include "dialect/Scanner.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace spvflow::validate {

FileLineColLoc ValueNames::findPlace(Location location) const {
  if (auto named = dyn_cast<NameLoc>(location))
    location = named.getChildLoc();
  auto place = dyn_cast<FileLineColLoc>(location);
  if (!place || place.getFilename() != file || place.getColumn() == 0)
    return {};
  if (lines.empty())
    llvm::append_range(lines, llvm::split(text, '\n'));
  return place.getLine() - 1 < lines.size() ? place : nullptr;
}

StringRef ValueNames::blockBefore(Location location) const {
  FileLineColLoc place = findPlace(location);
  for (unsigned number = place ? place.getLine() : 0; number > 0; --number) {
    StringRef line = lines[number - 1];
    if (number == place.getLine())
      line = line.take_front(place.getColumn() - 1);
    line = line.trim();
    if (line.consume_front("^"))
      return line.take_while(dialect::isNamePart);
    if (number != place.getLine() && !line.empty() && !line.starts_with("//"))
      break;
  }
  return {};
}

StringRef ValueNames::at(Location location) const {
  FileLineColLoc place = findPlace(location);
  if (!place) {
    auto named = dyn_cast<NameLoc>(location);
    return named ? named.getName().getValue() : "";
  }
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
