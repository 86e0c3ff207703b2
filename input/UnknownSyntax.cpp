//===- UnknownSyntax.cpp - Properties and syntax that our MLIR lacks ------===//

#include "input/OtherReleases.h"

#include "dialect/Diagnostics.h"
#include "dialect/Scanner.h"
#include "input/Parse.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace spvflow::input {
namespace {

struct RenamedProperty {
  StringLiteral op, before, now;
};
constexpr RenamedProperty kRenamedProperties[] = {
    {"spirv.GlobalVariable", "builtin", "built_in"},
    {"spirv.ImageDrefGather", "imageoperands", "image_operands"},
};

/// Takes white space and comments.
void skipSpace(dialect::Scanner &scanner) {
  while (!scanner.atEnd() && (llvm::isSpace(scanner.rest().front()) ||
                              scanner.rest().starts_with("//")))
    scanner.take();
}

/// Given a scanner just after the name of a generic op, takes its operands,
/// successors and properties, and returns the names of the properties.
SmallVector<StringRef> takePropertyNames(dialect::Scanner &scanner) {
  size_t outer = scanner.depth();
  for (StringRef bracket : {"(", "["}) {
    if (scanner.rest().starts_with(bracket)) {
      scanner.take();
      scanner.leaveBrackets(outer);
      skipSpace(scanner);
    } else if (bracket == "(") {
      return {};
    }
  }
  if (!scanner.rest().starts_with("<{"))
    return {};
  scanner.take();
  scanner.take();

  SmallVector<StringRef> names;
  bool expectsName = true;
  auto takeName = [&](StringRef text) {
    text = text.ltrim().ltrim('"').take_while(dialect::isNamePart);
    expectsName = text.empty();
    if (!expectsName)
      names.push_back(text);
  };
  while (!scanner.atEnd() && scanner.depth() == outer + 2) {
    StringRef token = scanner.take();
    if (expectsName)
      takeName(token);
    if (dialect::Scanner::isPlain(token))
      for (StringRef entry : llvm::drop_begin(llvm::split(token, ',')))
        takeName(entry);
    scanner.leaveBrackets(outer + 2);
  }
  return names;
}

StringRef presentName(StringRef op, StringRef key) {
  for (const RenamedProperty &property : kRenamedProperties)
    if (property.op == op && property.before == key)
      return property.now;
  return key;
}

} // namespace

LogicalResult updateProperties(std::string &text, StringAttr file) {
  StringRef all = text;
  if (!all.contains("<{"))
    return success();
  std::string updated;
  size_t copied = 0;
  for (dialect::Scanner scanner(all); !scanner.atEnd();) {
    StringRef token = scanner.take();
    if (!token.starts_with("\"spirv."))
      continue;
    StringRef name = token.trim('"');
    auto op = RegisteredOperationName::lookup(name, file.getContext());
    if (!op)
      continue;
    for (StringRef key : takePropertyNames(scanner)) {
      size_t offset = key.data() - all.data();
      StringRef now = presentName(name, key);
      if (!llvm::is_contained(op->getAttributeNames(), now))
        return emitError(locateOffset(file, all, offset))
               << "'" << name << "' has no property '" << key
               << "' in MLIR " LLVM_VERSION_STRING
                  ", which spvflow is built on";
      if (now != key) {
        updated.append(all.slice(copied, offset)).append(now);
        copied = offset + key.size();
      }
    }
  }
  if (copied)
    text = updated.append(all.substr(copied));
  return success();
}

void suggestGenericForm(Diagnostic &parseError, StringRef line) {
  // An error that names a rule is the module's fault, in any form.
  if (!dialect::findingOf(parseError, {}).namesRule() &&
      llvm::Regex("^[^\"]*(^|[= \t])spirv\\.").match(line.take_front(4096)))
    parseError << "; spvflow reads the custom syntax of "
                  "MLIR " LLVM_VERSION_STRING ", so have another MLIR print "
                  "the module with --mlir-print-op-generic";
}

} // namespace spvflow::input
