//===- IntegerOps.cpp - Integer and Boolean instructions ------------------===//

#include "validate/equivalence/symbolic/Step.h"

#include "llvm/ADT/APInt.h"

namespace spvflow::equivalence {
namespace {

using X = llvm::ArrayRef<Term>;

template <unsigned arity, auto compute>
bool each(Step &step) {
  return step.mapComponents(arity, [&](X x) { return compute(step.terms, x); });
}

Term like(Terms &terms, Term model, uint64_t value) {
  return terms.constant(terms.widthOf(model), value);
}
Term isNegative(Terms &terms, Term a) {
  return terms.less(a, like(terms, a, 0), /*isSigned=*/true);
}
Term minimum(Terms &terms, Term a, Term b, bool isSigned) {
  if (a > b)
    std::swap(a, b);
  return terms.select(terms.less(b, a, isSigned), b, a);
}
Term maximum(Terms &terms, Term a, Term b, bool isSigned) {
  if (a > b)
    std::swap(a, b);
  return terms.select(terms.less(b, a, isSigned), a, b);
}

/// Whether the name is that of a signed form, such as "GL.SMin" or "CL.s_min".
bool isSignedForm(llvm::StringRef name) {
  name = name.substr(name.find('.') + 1);
  return name.starts_with_insensitive("s");
}

/// A NoSignedWrap or NoUnsignedWrap that only the second side has is a new way
/// to be undefined. The overflow itself needs no model.
void noteWrapFlags(const Step &step) {
  for (auto kind :
       {spv::Decoration::NoSignedWrap, spv::Decoration::NoUnsignedWrap}) {
    if (!step.declarations.decorations.has(step.inst.result, kind))
      continue;
    for (uint32_t component = 0; component < step.type.cells; ++component) {
      llvm::SmallVector<Term, 2> operands;
      for (size_t index = 0; index < step.words.size(); ++index)
        operands.push_back(step.cell(index, component).bits);
      if (step.name == "IAdd" || step.name == "IMul")
        llvm::sort(operands);
      step.fault(
          step.terms.apply(step.name + " wraps " + llvm::Twine(int(kind)),
                           kBoolean, operands),
          "overflow where it promises not to", /*isSoft=*/true);
    }
  }
}

bool runAddition(Step &step) {
  Terms &terms = step.terms;
  noteWrapFlags(step);
  if (step.name == "SNegate")
    return step.mapComponents(1,
                              [&](X x) { return Cell{terms.scale(x[0], -1)}; });
  return step.mapComponents(2, [&](X x) {
    return Cell{step.name == "IAdd" ? terms.add(x[0], x[1])
                                    : terms.subtract(x[0], x[1])};
  });
}

/// A cell is undefined as a whole. If the first side defines some of its bits,
/// any value on the second side would wrongly do.
void refusePartlyDefined(const Step &step) {
  if (step.side == kBefore)
    step.giveUp("the proof does not model a value that is undefined in only "
                "some of its bits");
}

/// An operand of all zeros, or all ones, decides the result by itself.
template <uint64_t absorbing, auto compute>
bool runAbsorbing(Step &step) {
  Terms &terms = step.terms;
  noteWrapFlags(step);
  if (!step.mapComponents(
          2, [&](X x) { return Cell{compute(terms, x[0], x[1])}; }))
    return false;
  for (auto [index, result] : llvm::enumerate(step.result))
    for (size_t operand = 0; operand < 2 && result.undefined != kFalse;
         ++operand) {
      Cell cell = step.cell(operand, index);
      Term absorbs =
          terms.both(terms.negation(cell.undefined),
                     terms.equal(cell.bits, like(terms, cell.bits, absorbing)));
      result.undefined = terms.both(result.undefined, terms.negation(absorbs));
      if (step.name.starts_with("Bitwise") && absorbs == kFalse &&
          cell.undefined == kFalse &&
          step.cell(1 - operand, index).undefined == kTrue)
        refusePartlyDefined(step);
    }
  return true;
}

/// Unlike a shift by too much, a bad division is undefined behaviour and not
/// just an undefined value.
template <Operator op>
bool runDivision(Step &step) {
  Terms &terms = step.terms;
  bool isHandled = step.mapComponents(2, [&](X x) {
    Term result = terms.binary(op, x[0], x[1]);
    if (step.name != "SMod")
      return Cell{result};
    Term needsFix =
        terms.both(terms.negation(terms.equal(result, like(terms, result, 0))),
                   terms.negation(terms.equal(isNegative(terms, result),
                                              isNegative(terms, x[1]))));
    return Cell{terms.select(needsFix, terms.add(result, x[1]), result)};
  });
  for (size_t index = 0; index < step.result.size(); ++index) {
    Cell a = step.cell(0, index), b = step.cell(1, index);
    step.fault(terms.both(terms.negation(b.undefined),
                          terms.equal(b.bits, like(terms, b.bits, 0))),
               "divide by zero");
    step.fault(b.undefined, "divide by an undefined value", /*isSoft=*/true);
    Term least =
        like(terms, a.bits, uint64_t{1} << (terms.widthOf(a.bits) - 1));
    if (op == Operator::SDiv || op == Operator::SRem)
      step.fault(
          terms.both(terms.negation(step.result[index].undefined),
                     terms.both(terms.equal(a.bits, least),
                                terms.equal(b.bits, like(terms, b.bits, -1)))),
          "overflow in a signed division");
  }
  return isHandled;
}

template <Operator op>
bool runShift(Step &step) {
  Terms &terms = step.terms;
  noteWrapFlags(step);
  return step.mapComponents(2, [&](X x) {
    unsigned width = terms.widthOf(x[0]);
    return Cell{
        terms.binary(op, x[0], terms.resize(x[1], width, false)),
        terms.negation(terms.less(x[1], like(terms, x[1], width), false))};
  });
}

bool runComparison(Step &step) {
  bool isGreater = step.name.contains("Greater");
  bool orEqual = step.name.ends_with("Equal");
  return step.mapComponents(2, [&](X x) {
    bool swaps = isGreater != orEqual;
    Term less = step.terms.less(x[swaps], x[!swaps], isSignedForm(step.name));
    return Cell{orEqual ? step.terms.negation(less) : less};
  });
}

bool runMinMax(Step &step) {
  Terms &terms = step.terms;
  bool isSigned = isSignedForm(step.name);
  if (step.name.ends_with_insensitive("clamp"))
    return step.mapComponents(3, [&](X x) {
      return Cell{
          minimum(terms, maximum(terms, x[0], x[1], isSigned), x[2], isSigned),
          terms.less(x[2], x[1], isSigned)};
    });
  auto choose = step.name.ends_with_insensitive("min") ? minimum : maximum;
  return step.mapComponents(
      2, [&](X x) { return Cell{choose(terms, x[0], x[1], isSigned)}; });
}

bool runConversion(Step &step) {
  if (step.declarations.decorations.has(step.inst.result,
                                        spv::Decoration::SaturatedConversion))
    return false;
  return step.mapComponents(1, [&](X x) {
    return Cell{step.terms.resize(x[0], step.type.scalar().width,
                                  isSignedForm(step.name))};
  });
}

Term highProduct(Terms &terms, Term a, Term b, bool isSigned) {
  unsigned width = terms.widthOf(a);
  if (width <= 32)
    return terms.extract(terms.multiply(terms.resize(a, 2 * width, isSigned),
                                        terms.resize(b, 2 * width, isSigned)),
                         width, width);
  if (terms.valueOf(a))
    std::swap(a, b);
  if (terms.valueOf(a)) {
    llvm::APInt x(64, *terms.valueOf(a)), y(64, *terms.valueOf(b));
    return like(
        terms, a,
        (isSigned ? llvm::APIntOps::mulhs(x, y) : llvm::APIntOps::mulhu(x, y))
            .getZExtValue());
  }
  if (terms.valueOf(b) == 0U || (terms.valueOf(b) == 1U && !isSigned))
    return like(terms, a, 0);
  return terms.apply(isSigned ? "signed high product" : "high product", kWord,
                     {std::min(a, b), std::max(a, b)});
}

/// The result is a struct of a low part and a carry, a borrow or a high part.
bool runTwoResults(Step &step) {
  Terms &terms = step.terms;
  uint32_t count = step.type.cells / 2;
  step.result.resize(2 * count);
  for (uint32_t index = 0; index < count; ++index) {
    Cell a = step.cell(0, index), b = step.cell(1, index);
    auto asInteger = [&](Term flag) {
      return terms.ite(flag, like(terms, a.bits, 1), like(terms, a.bits, 0));
    };
    Term low, high;
    if (step.name == "IAddCarry") {
      low = terms.add(a.bits, b.bits);
      high = asInteger(terms.less(low, a.bits, false));
    } else if (step.name == "ISubBorrow") {
      low = terms.subtract(a.bits, b.bits);
      high = asInteger(terms.less(a.bits, b.bits, false));
    } else {
      low = terms.multiply(a.bits, b.bits);
      high = highProduct(terms, a.bits, b.bits, isSignedForm(step.name));
    }
    Term undefined = terms.either(a.undefined, b.undefined);
    step.result[index] = {low, undefined};
    step.result[count + index] = {high, undefined};
  }
  return true;
}

bool runReduction(Step &step) {
  Terms &terms = step.terms;
  Cell result{step.name == "All" ? kTrue : kFalse};
  for (Cell cell : step.operand(0))
    result = {step.name == "All" ? terms.both(result.bits, cell.bits)
                                 : terms.either(result.bits, cell.bits),
              terms.either(result.undefined, cell.undefined)};
  step.result = {result};
  return true;
}

/// The last two operands are the offset and the count of bits.
bool runBitField(Step &step) {
  Terms &terms = step.terms;
  bool isInsert = step.name == "BitFieldInsert";
  if (isInsert && llvm::any_of(step.operand(0), [](Cell base) {
        return base.undefined != kFalse;
      }))
    refusePartlyDefined(step);
  return step.mapComponents(isInsert ? 4 : 3, [&](X x) {
    unsigned width = terms.widthOf(x[0]);
    Term size = terms.constant(64, width);
    Term wideOffset = terms.resize(x[x.size() - 2], 64, false);
    Term wideCount = terms.resize(x.back(), 64, false);
    Term isOutside = terms.either(
        terms.less(size, wideOffset, false),
        terms.less(terms.subtract(size, wideOffset), wideCount, false));
    Term offset = terms.resize(wideOffset, width, false);
    Term count = terms.resize(wideCount, width, false);
    Term isEmpty = terms.equal(count, like(terms, count, 0));
    Term rest = terms.subtract(like(terms, count, width), count);
    if (!isInsert) {
      Term top =
          terms.binary(Operator::Shl, x[0], terms.subtract(rest, offset));
      Term field = terms.binary(
          step.name == "BitFieldSExtract" ? Operator::AShr : Operator::LShr,
          top, rest);
      return Cell{terms.select(isEmpty, like(terms, field, 0), field),
                  isOutside};
    }
    Term mask = terms.binary(
        Operator::Shl,
        terms.binary(Operator::LShr, like(terms, rest, -1), rest), offset);
    Term changes = terms.binary(Operator::Xor, x[0],
                                terms.binary(Operator::Shl, x[1], offset));
    Term merged = terms.binary(Operator::Xor, x[0],
                               terms.binary(Operator::And, changes, mask));
    return Cell{terms.select(isEmpty, x[0], merged), isOutside};
  });
}

/// These are folded on constants, and otherwise uninterpreted.
template <auto fold>
bool runBitFunction(Step &step) {
  Terms &terms = step.terms;
  unsigned width = step.type.scalar().width;
  return step.mapComponents(1, [&](X x) {
    if (std::optional<uint64_t> value = terms.valueOf(x[0]))
      return Cell{terms.constant(
          width, fold(llvm::APInt(terms.widthOf(x[0]), *value)))};
    return Cell{terms.apply(step.name, Sort(width), x)};
  });
}

} // namespace

llvm::ArrayRef<Semantics> integerSemantics() {
  using enum Operator;
  using T = Terms &;
  using Bits = const llvm::APInt &;
  // clang-format off
  static constexpr Semantics table[] = {
    {"IAdd ISub SNegate", runAddition},
    {"IMul", runAbsorbing<0, [](T t, Term a, Term b) { return t.multiply(a, b); }>},
    {"UDiv", runDivision<UDiv>},
    {"UMod", runDivision<URem>},
    {"SDiv", runDivision<SDiv>},
    {"SRem SMod", runDivision<SRem>},
    {"IAddCarry ISubBorrow UMulExtended SMulExtended", runTwoResults},
    {"SConvert UConvert", runConversion},

    {"BitwiseAnd", runAbsorbing<0, [](T t, Term a, Term b) { return t.binary(And, a, b); }>},
    {"BitwiseOr", runAbsorbing<~0ULL, [](T t, Term a, Term b) { return t.binary(Or, a, b); }>},
    {"BitwiseXor", each<2, [](T t, X x) { return Cell{t.binary(Xor, x[0], x[1])}; }>},
    {"Not", each<1, [](T t, X x) { return Cell{t.subtract(like(t, x[0], -1), x[0])}; }>},
    {"ShiftLeftLogical", runShift<Shl>},
    {"ShiftRightLogical", runShift<LShr>},
    {"ShiftRightArithmetic", runShift<AShr>},
    {"BitFieldInsert BitFieldSExtract BitFieldUExtract", runBitField},
    {"BitCount CL.popcount", runBitFunction<[](Bits a) -> uint64_t { return a.popcount(); }>},
    {"BitReverse", runBitFunction<[](Bits a) { return a.reverseBits().getZExtValue(); }>},
    {"CL.clz", runBitFunction<[](Bits a) -> uint64_t { return a.countl_zero(); }>},
    {"CL.ctz", runBitFunction<[](Bits a) -> uint64_t { return a.countr_zero(); }>},
    {"GL.FindILsb", runBitFunction<[](Bits a) -> uint64_t { return a.isZero() ? UINT64_MAX : a.countr_zero(); }>},
    {"GL.FindUMsb", runBitFunction<[](Bits a) { return uint64_t{a.getActiveBits()} - 1; }>},
    {"GL.FindSMsb", runBitFunction<[](Bits a) { return uint64_t{a.getSignificantBits()} - 2; }>},

    {"LogicalAnd", runAbsorbing<0, [](T t, Term a, Term b) { return t.both(a, b); }>},
    {"LogicalOr", runAbsorbing<1, [](T t, Term a, Term b) { return t.either(a, b); }>},
    {"LogicalNot", each<1, [](T t, X x) { return Cell{t.negation(x[0])}; }>},
    {"Any All", runReduction},
    {"IEqual LogicalEqual", each<2, [](T t, X x) { return Cell{t.equal(x[0], x[1])}; }>},
    {"INotEqual LogicalNotEqual", each<2, [](T t, X x) { return Cell{t.negation(t.equal(x[0], x[1]))}; }>},
    {"ULessThan ULessThanEqual UGreaterThan UGreaterThanEqual "
     "SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual", runComparison},

    {"GL.SMin GL.UMin GL.SMax GL.UMax GL.SClamp GL.UClamp "
     "CL.s_min CL.u_min CL.s_max CL.u_max CL.s_clamp CL.u_clamp", runMinMax},
    {"GL.SAbs CL.s_abs", each<1, [](T t, X x) { return Cell{t.select(isNegative(t, x[0]), t.scale(x[0], -1), x[0])}; }>},
    {"GL.SSign", each<1, [](T t, X x) { return Cell{maximum(t, minimum(t, x[0], like(t, x[0], 1), true), like(t, x[0], -1), true)}; }>},
  };
  // clang-format on
  return table;
}

} // namespace spvflow::equivalence
