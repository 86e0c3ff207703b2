//===- Workarounds.cpp - What depends on MLIR's version -------------------===//

#include "dialect/Workarounds.h"

#include "dialect/Scanner.h"
#include "dialect/Verify.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace mlir;

namespace spvflow::dialect {

bool parsesBack(Operation *op) {
  if (isa<spirv::SpecConstantOp>(op))
    return op->getRawDictionaryAttrs().size() == size_t{op->hasAttr("spec_id")};
  return !isa<spirv::INTELSubgroupBlockWriteOp>(op) &&
         !(isa<spirv::AccessChainOp>(op) && op->getNumOperands() == 1) &&
         !(isa<spirv::CompositeConstructOp>(op) && op->getNumOperands() == 0);
}

bool printsAttributes(OperationName name) {
  return !llvm::is_contained(
      {TypeID::get<spirv::CompositeExtractOp>(),
       TypeID::get<spirv::CompositeInsertOp>(),
       TypeID::get<spirv::CopyMemoryOp>(),
       TypeID::get<spirv::EXTSpecConstantCompositeReplicateOp>(),
       TypeID::get<spirv::SpecConstantCompositeOp>(),
       TypeID::get<spirv::SpecConstantOperationOp>(),
       TypeID::get<spirv::StoreOp>()},
      name.getTypeID());
}

namespace {
/// One case of a spirv.Switch, or its default, as parts of the text.
struct CaseText {
  /// The selector's type.
  StringRef type;
  StringRef literal;
  /// With their types and parentheses; empty if there are none.
  StringRef operands;
};

/// The scanner stands after the op's name in
///
///   spirv.Switch %x : TYPE, [default: ^a, LITERAL: ^b(OPERANDS)]
void scanSwitch(Scanner &scanner, SmallVectorImpl<CaseText> &cases) {
  StringRef rest = scanner.rest();
  size_t start = scanner.offset(), outer = scanner.depth();
  while (!scanner.atEnd() && scanner.depth() == outer)
    scanner.take();
  StringRef type = rest.take_front(scanner.offset() - start)
                       .split(':')
                       .second.split(',')
                       .first.trim();
  StringRef literal;
  while (!scanner.atEnd() && scanner.depth() > outer) {
    StringRef token = scanner.take();
    if (Scanner::isPlain(token) && token.contains(':')) {
      literal = token.split(':').first.trim(", \t");
    } else if (token[0] == '^') {
      cases.push_back({type, literal, {}});
    } else if (token == "(" && !cases.empty()) {
      scanner.leaveBrackets(outer + 1);
      cases.back().operands =
          StringRef(token.begin(), scanner.rest().begin() - token.begin());
    }
  }
}

SmallVector<CaseText> scanCases(StringRef text) {
  constexpr StringLiteral kName = "spirv.Switch";
  SmallVector<CaseText> cases;
  if (!text.contains(kName))
    return cases;
  for (Scanner scanner(text); !scanner.atEnd();)
    if (StringRef token = scanner.take();
        Scanner::isPlain(token) && token.rtrim().ends_with(kName))
      scanSwitch(scanner, cases);
  return cases;
}

/// Collects replacements for parts of a text, which must come in order.
class TextEditor {
public:
  explicit TextEditor(std::string &text) : text(text) {}

  void replace(StringRef part, const Twine &replacement) {
    size_t start = part.data() - text.data();
    result.append(text, copied, start - copied).append(replacement.str());
    copied = start + part.size();
  }
  void apply() {
    if (copied)
      text = std::move(result.append(text, copied));
  }

private:
  std::string &text;
  std::string result;
  size_t copied = 0;
};

/// `%2:2` becomes `%2, %r2.1`, and its uses follow.
void nameEachResult(std::string &text, const llvm::StringSet<> &groups) {
  TextEditor editor(text);
  // Each result has a type in the text, so a true count is below its size.
  size_t namesLeft = text.size();
  for (Scanner scanner(text); !scanner.atEnd();) {
    StringRef name = scanner.take(), after = scanner.rest();
    bool isUse = after.starts_with("#");
    unsigned number = 0;
    if (!groups.contains(name) || !after.consume_front(isUse ? "#" : ":") ||
        after.consumeInteger(10, number) || (!isUse && number > namesLeft))
      continue;
    namesLeft -= isUse ? 0 : number;
    SmallVector<std::string> names;
    for (unsigned index = isUse ? number : 0; index < number + isUse; ++index)
      names.push_back(index ? ("%r" + name.substr(1) + "." + Twine(index)).str()
                            : name.str());
    editor.replace(StringRef(name.begin(), after.begin() - name.begin()),
                   llvm::join(names, ", "));
  }
  editor.apply();
}

/// The width of `type` or of the alias that it names; zero if it is no integer.
unsigned integerWidth(StringRef type, StringRef text) {
  if (type.starts_with("!"))
    type = text.split((type + " =").str()).second.ltrim();
  unsigned width = 0;
  type = type.ltrim("su");
  return type.consume_front("i") && !type.consumeInteger(10, width) ? width : 0;
}
} // namespace

void respellSwitches(std::string &text) {
  TextEditor editor(text);
  llvm::StringSet<> groups;
  for (const CaseText &each : scanCases(text)) {
    if (uint64_t literal = 0;
        !each.literal.getAsInteger(10, literal) && literal > INT64_MAX)
      editor.replace(each.literal, Twine(static_cast<int64_t>(literal)));
    for (Scanner scanner(each.operands); !scanner.atEnd();)
      if (StringRef name = scanner.take();
          name[0] == '%' && scanner.rest().starts_with("#"))
        groups.insert(name);
  }
  editor.apply();
  if (!groups.empty())
    nameEachResult(text, groups);
}

void findOversizedCases(StringRef text,
                        function_ref<void(StringRef, unsigned)> report) {
  DenseMap<StringRef, unsigned> widths;
  for (const CaseText &each : scanCases(text)) {
    auto [entry, isNew] = widths.try_emplace(each.type);
    if (isNew)
      entry->second = integerWidth(each.type, text);
    unsigned width = entry->second;
    int64_t value = 0;
    if (width &&
        !each.literal.getAsInteger(each.literal.contains('x') ? 0 : 10,
                                   value) &&
        !llvm::isIntN(width, value) && !llvm::isUIntN(width, value))
      report(each.literal, width);
  }
}

const char *describeOldSyntax(StringRef line) {
  static constexpr std::pair<const char *, const char *> changes[] = {
      {"(^|[^[:alnum:]_.@%])spv\\.[[:alpha:]_]",
       "the prefix `spv.` is now `spirv.`"},
      {"spirv\\.(GLSL|OCL)\\.",
       "`spirv.GLSL.` and `spirv.OCL.` are now `spirv.GL.` and `spirv.CL.`"},
      {"spirv\\.[[:alpha:]]*AccessChain ([^-]|-[^>])*$",
       "an access chain now ends in `-> RESULT-TYPE`"},
      {"spirv\\.(Atomic|Group|ControlBarrier|MemoryBarrier)[[:alpha:]]* +\"?"
       "(CrossDevice|Device|Workgroup|Subgroup|Invocation)",
       "scopes and semantics are now in angle brackets, as in `<Workgroup>`"},
      {"spirv\\.GroupNonUniform[[:alpha:]]* <[[:alpha:]]*> <([^-]|-[^>])*$",
       "a group reduction now ends in `-> RESULT-TYPE`"},
      {"entry_point_abi *(= *\\{|<.*(local_size|dense<))",
       "write `#spirv.entry_point_abi<workgroup_size = [X, Y, Z]>`"},
      {"linkage_attributes *= *\\[",
       "write `#spirv.linkage_attributes<linkage_name = \"NAME\", "
       "linkage_type = <Import>>`"},
      {"spirv\\.(NV\\.Cooperative|INTEL\\.Joint)Matrix|"
       "!spirv\\.(NV\\.coop|joint)matrix",
       "these matrices gave way to `spirv.KHR.CooperativeMatrix*`"},
  };
  line = line.take_front(4096);
  for (auto [pattern, advice] : changes)
    if (llvm::Regex(pattern).match(line))
      return advice;
  return nullptr;
}

/// MLIR's verifier takes each constituent for a spirv.SpecConstant.
static LogicalResult checkConstituents(spirv::SpecConstantCompositeOp op,
                                       SymbolIndex &symbols) {
  ArrayAttr constituents = op.getProperties().constituents;
  if (!constituents || !op->getParentOp())
    return success();
  for (Attribute constituent : constituents)
    if (auto name = dyn_cast<FlatSymbolRefAttr>(constituent);
        !name || !isa_and_present<spirv::SpecConstantOp>(
                     symbols.lookupNearest(op->getParentOp(), name.getAttr())))
      return op.emitOpError("names ")
             << constituent << ", but that is not a spirv.SpecConstant";
  return success();
}

LogicalResult checkBeforeVerifier(Operation *root) {
  SymbolIndex symbols;
  auto check = [&](Operation *op) -> WalkResult {
    if (auto composite = dyn_cast<spirv::SpecConstantCompositeOp>(op))
      return checkConstituents(composite, symbols);
    if (isa_and_present<spirv::SpecConstantOperationOp>(op->getParentOp()) &&
        llvm::any_of(op->getOperands(), llvm::IsaPred<BlockArgument>))
      return op->getParentOp()->emitOpError(
          "takes constants only, not a block argument");
    if (isa<spirv::EXTConstantCompositeReplicateOp>(op) &&
        llvm::any_of(op->getResultTypes(), crashesReplicateVerifier))
      return op->emitOpError("cannot fill an empty struct");
    return WalkResult::advance();
  };
  return failure(root->walk(check).wasInterrupted());
}

bool crashesReplicateVerifier(Type type) {
  // It follows first elements without looking whether there are any.
  while (auto composite = dyn_cast<spirv::CompositeType>(type)) {
    if (isa<spirv::StructType>(type) && composite.getNumElements() == 0)
      return true;
    type = composite.getElementType(0);
  }
  return false;
}

/// Whether MLIR can work out offsets and strides for the type.
static bool canLayOut(Type type) {
  if (auto members = dyn_cast<spirv::StructType>(type))
    return !members.isIdentified() &&
           llvm::all_of(members.getElementTypes(), canLayOut);
  if (isa<spirv::ArrayType, spirv::RuntimeArrayType, spirv::MatrixType>(type))
    return canLayOut(cast<spirv::CompositeType>(type).getElementType(0));
  return isa<spirv::ScalarType, VectorType>(type);
}

bool canLowerPointee(Type pointee) {
  return isa<spirv::SampledImageType>(pointee) ||
         (isa<spirv::StructType>(pointee) && canLayOut(pointee));
}

void replacePoison(Operation *root) {
  if (!root->getContext()->getLoadedDialect("ub"))
    return;
  root->walk([](Operation *op) {
    if (op->getName().getStringRef() != "ub.poison" || op->getNumResults() != 1)
      return;
    OpBuilder builder(op);
    op->replaceAllUsesWith(spirv::UndefOp::create(builder, op->getLoc(),
                                                  op->getResult(0).getType()));
    op->erase();
  });
}

void eraseFromInside(Operation *root) {
  root->dropAllReferences();
  root->walk([](Operation *op) {
    if (op->getNumRegions())
      op->erase();
  });
}

} // namespace spvflow::dialect
