//===- HostCode.cpp - Removes the code around SPIR-V from text ------------===//

#include "input/HostCode.h"

#include "dialect/Scanner.h"

using namespace llvm;
using spvflow::dialect::Scanner;

namespace spvflow::input {
namespace {

/// Ops that are nested more deeply than this stay as they are. Each level
/// scans the text inside it again.
constexpr unsigned kMaxDepth = 32;

enum class Treatment : uint8_t {
  /// SPIR-V, an alias, or what may be misspelt SPIR-V and must stay an error.
  Keep,
  /// A module of MLIR's own. The host code in it is removed.
  Enter,
  /// Any other op with SPIR-V inside. It becomes a module.
  Replace,
  Remove,
};

/// The name of the op that starts `statement`; empty if none does.
StringRef opNameOf(StringRef statement) {
  statement = statement.ltrim();
  if (statement.starts_with("%"))
    statement = statement.split('=').second.ltrim();
  statement.consume_front("\"");
  StringRef name = statement.take_while(dialect::isNamePart);
  bool isAttribute = statement.substr(name.size()).ltrim().starts_with("=");
  bool isOp =
      name.contains('.') || is_contained({"module", "return", "call"}, name);
  return isOp && !isAttribute ? name : "";
}

/// Whether the statement defines an alias or the file's resources.
bool isDefinition(StringRef statement) {
  statement = statement.ltrim();
  return statement.starts_with("{-#") ||
         ((statement.starts_with("#") || statement.starts_with("!")) &&
          statement.drop_front()
              .drop_while(dialect::isNamePart)
              .ltrim()
              .starts_with("="));
}

/// Whether `name` occurs outside comments and string attributes.
bool mentions(StringRef text, StringRef name) {
  if (!text.contains(name))
    return false;
  for (Scanner scanner(text); !scanner.atEnd();) {
    StringRef token = scanner.take();
    // The generic form quotes an op's name, and its operands follow.
    bool isString = token[0] == '"' && !scanner.rest().ltrim().starts_with("(");
    if (!isString && token[0] != '/' && token[0] != '@' && token.contains(name))
      return true;
  }
  return false;
}

bool holdsModule(StringRef text) {
  return mentions(text, "spirv.module") || mentions(text, "gpu.binary") ||
         (mentions(text, "spirv.func") && mentions(text, "#spirv.target_env"));
}

Treatment classify(StringRef op, bool isInForeignOp) {
  StringRef name = opNameOf(op);
  auto [dialectName, ownName] = name.split('.');
  if (is_contained({"module", "builtin.module", "gpu.module"}, name))
    return Treatment::Enter;
  if (name.empty())
    return isInForeignOp && !holdsModule(op) ? Treatment::Remove
                                             : Treatment::Keep;
  if (dialectName == "spirv" || dialectName == "spv" || name == "gpu.binary")
    return Treatment::Keep;
  if (holdsModule(op))
    return Treatment::Replace;
  bool looksLikeSpirv = (!ownName.empty() && isUpper(ownName[0])) ||
                        mentions(op, "spirv.func") ||
                        mentions(op, "spirv.Return");
  return looksLikeSpirv ? Treatment::Keep : Treatment::Remove;
}

/// "module @name attributes {...} ", with the symbol and the target environment
/// that a foreign op has before its region.
std::string moduleHeader(StringRef foreignHeader) {
  std::string name, target;
  for (Scanner scanner(foreignHeader); !scanner.atEnd();) {
    StringRef token = scanner.take();
    if (token[0] == '@' && name.empty())
      name = token.str() + " ";
    if (token != "#spirv.target_env" || !scanner.rest().starts_with("<"))
      continue;
    scanner.take();
    scanner.leaveBrackets(scanner.depth() - 1);
    target = "attributes {spirv.target_env = " +
             std::string(token.begin(), scanner.rest().begin()) + "} ";
    llvm::replace(target, '\n', ' ');
  }
  return "module " + name + target;
}

class Remover {
public:
  void addBlock(StringRef text, unsigned depth, bool isInForeignOp);
  std::string result;

private:
  void addOp(StringRef op, unsigned depth, bool isInForeignOp);
  void addContainer(StringRef op, unsigned depth, bool isForeign);
  void addBlank(StringRef text) { result.append(text.count('\n'), '\n'); }
};

void Remover::addBlock(StringRef text, unsigned depth, bool isInForeignOp) {
  size_t start = 0;
  for (Scanner scanner(text); !scanner.atEnd();) {
    size_t next = scanner.offset();
    StringRef statement = scanner.takeStatement();
    // Any other statement continues the op before it.
    if (!opNameOf(statement).empty() || isDefinition(statement))
      addOp(text.slice(std::exchange(start, next), next), depth, isInForeignOp);
  }
  addOp(text.substr(start), depth, isInForeignOp);
}

void Remover::addOp(StringRef op, unsigned depth, bool isInForeignOp) {
  switch (depth > kMaxDepth ? Treatment::Keep : classify(op, isInForeignOp)) {
  case Treatment::Keep:
    result += op;
    return;
  case Treatment::Enter:
    return addContainer(op, depth, /*isForeign=*/false);
  case Treatment::Replace:
    return addContainer(op, depth, /*isForeign=*/true);
  case Treatment::Remove:
    return addBlank(op);
  }
}

void Remover::addContainer(StringRef op, unsigned depth, bool isForeign) {
  auto addOutside = [&](StringRef text) {
    // A module that does not start its line stays, so that the parser rejects
    // the line and the module is not lost in silence.
    if (isForeign && !holdsModule(text))
      addBlank(text);
    else
      result += text;
  };
  // The generic form has its regions in parentheses, and its attributes not.
  bool isGeneric = op.ltrim().starts_with("\"");
  size_t done = 0;
  for (Scanner scanner(op); !scanner.atEnd();) {
    if (scanner.take() != "{")
      continue;
    size_t open = scanner.offset(), outer = scanner.depth() - 1;
    scanner.leaveBrackets(outer);
    bool isClosed = scanner.depth() == outer;
    StringRef before = op.slice(done, open - 1);
    StringRef inside = op.slice(open, scanner.offset() - isClosed);
    bool isRegion = isForeign
                        ? holdsModule(inside) || mentions(inside, "spirv.func")
                    : isGeneric ? before.rtrim().ends_with("(")
                                : !before.rtrim().ends_with("attributes");
    if (!isRegion)
      continue;
    addOutside(before);
    if (isForeign)
      result += moduleHeader(before);
    result += '{';
    addBlock(inside, depth + 1, isForeign);
    result.append(isClosed, '}');
    done = scanner.offset();
  }
  addOutside(op.substr(done));
}

} // namespace

std::string removeHostCode(StringRef text) {
  Remover remover;
  remover.addBlock(text, 0, /*isInForeignOp=*/false);
  return std::move(remover.result);
}

} // namespace spvflow::input
