//===- Expressions.cpp - The values of a pair of functions ----------------===//

#include "validate/prover/Expressions.h"

namespace spvflow::validate::prover {

ExprId Expressions::add(Expression expression) {
  using Kind = Expression::Kind;
  // A phi may repeat the decorations that its value already has.
  if (expression.kind == Kind::Decorated) {
    const Expression &inner = all[expression.operands[0]];
    if (inner.kind == Kind::Undef ||
        inner.decorations == expression.decorations)
      return expression.operands[0];
  }
  if (expression.kind != Kind::Variable && expression.kind != Kind::Result &&
      expression.kind != Kind::Phi) {
    llvm::SmallVector<uint32_t, 8> key{expression.kind, expression.side,
                                       expression.head,
                                       expression.isNonUniform};
    llvm::append_range(key, expression.operands);
    if (uint32_t number = numbering.number(key); number < shared.size())
      return shared[number];
    shared.push_back(all.size());
  }
  expression.kinds = 1 << expression.kind;
  for (ExprId operand : expression.operands)
    expression.kinds |= all[operand].kinds;
  all.push_back(std::move(expression));
  return all.size() - 1;
}

ExprId Expressions::substitute(ExprId id, Expression::Kind kind,
                               llvm::function_ref<ExprId(ExprId)> replace,
                               unsigned depth) {
  constexpr unsigned kMaxDepth = 2000;
  if (all[id].kind == kind)
    return replace(id);
  if (depth > kMaxDepth)
    budget.giveUp("an address is derived in too many steps");
  if (!all[id].has(kind) || !budget.spend())
    return id;
  Expression copy = all[id];
  for (ExprId &operand : copy.operands)
    operand = substitute(operand, kind, replace, depth + 1);
  return copy.operands == all[id].operands ? id : add(std::move(copy));
}

} // namespace spvflow::validate::prover
