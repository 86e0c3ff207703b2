//===- Solver.cpp - Asks Z3 about terms -----------------------------------===//

#include "validate/equivalence/symbolic/Solver.h"
#include "validate/equivalence/symbolic/Z3Library.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace spvflow::equivalence {
namespace {

/// Each float operation becomes thousands of clauses.
constexpr size_t kMaxExactFloatOperations = 12;
/// Z3 cannot be interrupted while it takes in a formula.
constexpr size_t kMaxTermsInQuery = 100'000;
constexpr unsigned kMaxMegabytes = 2048;

/// Translates the terms of one query.
class Translator {
public:
  Translator(const Z3Library &z3, Z3_context context, const Terms &terms,
             Precision precision)
      : z3(z3), context(context), terms(terms),
        isExact(precision == Precision::Exact) {}

  /// False if Z3 reports an error.
  bool translate(llvm::ArrayRef<Term> cone);
  Z3_ast operator[](Term term) const { return done.lookup(term); }

  /// What must be asserted for the uninterpreted functions to commute.
  std::vector<Z3_ast> axioms;

private:
  using Operands = llvm::ArrayRef<Z3_ast>;
  using BinaryFunction = Z3_ast (*)(Z3_context, Z3_ast, Z3_ast);

  Z3_sort sortOf(Sort sort) const;
  Z3_ast call(const llvm::Twine &name, Sort sort, Operands operands) const;
  Z3_ast uninterpreted(const TermNode &node, Z3_ast a, Z3_ast b);
  Z3_ast translateSum(const TermNode &node, Operands operands) const;
  Z3_ast translateFloat(const TermNode &node, Z3_ast a, Z3_ast b) const;
  BinaryFunction functionOf(Operator op) const;
  Z3_ast translate(const TermNode &node, Operands operands);

  const Z3Library &z3;
  Z3_context context;
  const Terms &terms;
  bool isExact, hasExactFloats = false;
  llvm::DenseMap<Term, Z3_ast> done;
};

Z3_sort Translator::sortOf(Sort sort) const {
  Z3_sort element = sort.width == 1 ? z3.mk_bool_sort(context)
                                    : z3.mk_bv_sort(context, sort.width);
  return sort.isMemory ? z3.mk_array_sort(context, sortOf(kWord), element)
                       : element;
}

Z3_ast Translator::call(const llvm::Twine &name, Sort sort,
                        Operands operands) const {
  auto domain = llvm::to_vector(llvm::map_range(
      operands, [&](Z3_ast operand) { return z3.get_sort(context, operand); }));
  Z3_func_decl function =
      z3.mk_func_decl(context, z3.mk_string_symbol(context, name.str().c_str()),
                      domain.size(), domain.data(), sortOf(sort));
  return z3.mk_app(context, function, operands.size(), operands.data());
}

Z3_ast Translator::uninterpreted(const TermNode &node, Z3_ast a, Z3_ast b) {
  using enum Operator;
  std::string name = "operator" + std::to_string(static_cast<int>(node.op));
  Z3_ast result = call(name, node.sort, {a, b});
  if (llvm::is_contained({Product, FAdd, FMul, FEqual}, node.op))
    axioms.push_back(z3.mk_eq(context, result, call(name, node.sort, {b, a})));
  return result;
}

Z3_ast Translator::translateSum(const TermNode &node, Operands operands) const {
  Z3_ast sum = terms.valueOf(node.operands[0]) == 0U ? nullptr : operands[0];
  for (size_t index = 1; index < operands.size(); index += 2) {
    uint64_t factor = *terms.valueOf(node.operands[index]);
    Z3_ast part = operands[index + 1];
    if (factor == llvm::maxUIntN(node.sort.width)) {
      sum = z3.mk_bvsub(context, sum ? sum : operands[0], part);
      continue;
    }
    if (factor != 1)
      part = z3.mk_bvmul(context, operands[index], part);
    sum = sum ? z3.mk_bvadd(context, sum, part) : part;
  }
  return sum;
}

Z3_ast Translator::translateFloat(const TermNode &node, Z3_ast a,
                                  Z3_ast b) const {
  unsigned width = terms.widthOf(node.operands[0]);
  unsigned exponentBits = width == 16 ? 5 : width == 32 ? 8 : 11;
  Z3_sort sort = z3.mk_fpa_sort(context, exponentBits, width - exponentBits);
  a = z3.mk_fpa_to_fp_bv(context, a, sort);
  b = z3.mk_fpa_to_fp_bv(context, b, sort);
  if (!a || !b)
    return nullptr;
  if (!isFloatArithmetic(node.op))
    return (node.op == Operator::FLess ? z3.mk_fpa_lt : z3.mk_fpa_eq)(context,
                                                                      a, b);
  auto function = node.op == Operator::FAdd   ? z3.mk_fpa_add
                  : node.op == Operator::FMul ? z3.mk_fpa_mul
                                              : z3.mk_fpa_div;
  return z3.mk_fpa_to_ieee_bv(context,
                              function(context, z3.mk_fpa_rne(context), a, b));
}

Translator::BinaryFunction Translator::functionOf(Operator op) const {
  using enum Operator;
  const std::pair<Operator, BinaryFunction> table[] = {
      {UDiv, z3.mk_bvudiv}, {URem, z3.mk_bvurem},   {SDiv, z3.mk_bvsdiv},
      {SRem, z3.mk_bvsrem}, {And, z3.mk_bvand},     {Or, z3.mk_bvor},
      {Xor, z3.mk_bvxor},   {Shl, z3.mk_bvshl},     {LShr, z3.mk_bvlshr},
      {AShr, z3.mk_bvashr}, {Concat, z3.mk_concat}, {Equal, z3.mk_eq},
      {ULess, z3.mk_bvult}, {SLess, z3.mk_bvslt},   {Load, z3.mk_select}};
  for (auto [each, function] : table)
    if (each == op)
      return function;
  llvm_unreachable("not a binary operator");
}

Z3_ast Translator::translate(const TermNode &node, Operands operands) {
  using enum Operator;
  unsigned width = node.sort.width;
  switch (node.op) {
  case Constant:
    if (width == 1)
      return (node.payload ? z3.mk_true : z3.mk_false)(context);
    return z3.mk_unsigned_int64(context, node.payload, sortOf(node.sort));
  case Apply:
    return call("f" + llvm::Twine(node.payload), node.sort, operands);
  case Box:
    return operands[0];
  case Ite:
    return z3.mk_ite(context, operands[0], operands[1], operands[2]);
  case Sum:
    return translateSum(node, operands);
  case Product: {
    Z3_ast product = operands[0];
    for (Z3_ast factor : operands.drop_front())
      product = isExact ? z3.mk_bvmul(context, product, factor)
                        : uninterpreted(node, product, factor);
    return product;
  }
  case Extract:
    return z3.mk_extract(context, node.payload + width - 1, node.payload,
                         operands[0]);
  case ZeroExtend:
  case SignExtend:
    return (node.op == ZeroExtend ? z3.mk_zero_ext : z3.mk_sign_ext)(
        context, width - terms.widthOf(node.operands[0]), operands[0]);
  case FAdd:
  case FMul:
  case FDiv:
  case FLess:
  case FEqual:
    return (isFloatArithmetic(node.op) ? hasExactFloats : isExact)
               ? translateFloat(node, operands[0], operands[1])
               : uninterpreted(node, operands[0], operands[1]);
  case Fill:
    return z3.mk_const_array(context, sortOf(kWord), operands[0]);
  case Store:
    return z3.mk_store(context, operands[0], operands[1], operands[2]);
  default:
    if (!isExact && node.op <= SRem)
      return uninterpreted(node, operands[0], operands[1]);
    return functionOf(node.op)(context, operands[0], operands[1]);
  }
}

bool Translator::translate(llvm::ArrayRef<Term> cone) {
  hasExactFloats = isExact && size_t(llvm::count_if(cone, [&](Term term) {
                                return isFloatArithmetic(terms[term].op);
                              })) <= kMaxExactFloatOperations;
  llvm::SmallVector<Z3_ast> operands;
  for (Term term : cone) {
    TermNode node = terms[term];
    operands.clear();
    for (Term operand : node.operands)
      operands.push_back(done.lookup(operand));
    Z3_ast result = translate(node, operands);
    if (!result || z3.get_error_code(context) != Z3_OK)
      return false;
    done[term] = result;
  }
  return true;
}

} // namespace

class Solver::Context {
public:
  explicit Context(const Z3Library &z3) : z3(z3) {
    Z3_config config = z3.mk_config();
    context = z3.mk_context(config);
    z3.del_config(config);
    // The default handler would end the process.
    z3.set_error_handler(context, nullptr);
    params = z3.mk_params(context);
    z3.params_inc_ref(context, params);
    // By default Z3 replaces the handler of SIGINT during each check.
    z3.params_set_bool(context, params, z3.mk_string_symbol(context, "ctrl_c"),
                       false);
    z3.params_set_uint(context, params,
                       z3.mk_string_symbol(context, "max_memory"),
                       kMaxMegabytes);
  }
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context() {
    z3.params_dec_ref(context, params);
    z3.del_context(context);
  }

  Answer check(const Terms &terms, llvm::ArrayRef<Term> formulas,
               Precision precision, Deadline deadline,
               llvm::ArrayRef<Term> watched);

  /// An interrupt may outlive its check, so the context is not used again.
  bool wasInterrupted = false;

private:
  Z3_lbool checkUntil(Z3_solver solver, Deadline deadline);
  Answer readModel(Z3_solver solver, const Translator &translator,
                   const Terms &terms, llvm::ArrayRef<Term> watched);

  const Z3Library &z3;
  Z3_context context;
  Z3_params params;
};

/// Z3's own time-out leaves threads behind, so a thread of ours interrupts it.
Z3_lbool Solver::Context::checkUntil(Z3_solver solver, Deadline deadline) {
  std::mutex mutex;
  std::condition_variable finished;
  bool isDone = false;
  std::thread watchdog([&] {
    std::unique_lock lock(mutex);
    // An interrupt that comes before the check has begun is lost.
    for (auto time = deadline.time();
         !finished.wait_until(lock, time, [&] { return isDone; });
         time = Deadline::Clock::now() + std::chrono::milliseconds(20)) {
      wasInterrupted = true;
      z3.interrupt(context);
    }
  });
  Z3_lbool result = z3.solver_check(context, solver);
  {
    std::lock_guard lock(mutex);
    isDone = true;
  }
  finished.notify_one();
  watchdog.join();
  return wasInterrupted || z3.get_error_code(context) != Z3_OK ? Z3_L_UNDEF
                                                               : result;
}

Answer Solver::Context::readModel(Z3_solver solver,
                                  const Translator &translator,
                                  const Terms &terms,
                                  llvm::ArrayRef<Term> watched) {
  Answer answer{Answer::Satisfiable, std::vector<uint64_t>(watched.size())};
  Z3_model model =
      watched.empty() ? nullptr : z3.solver_get_model(context, solver);
  if (!model)
    return answer;
  z3.model_inc_ref(context, model);
  for (auto [term, bits] : llvm::zip(watched, answer.values)) {
    Z3_ast value = nullptr;
    if (!z3.model_eval(context, model, translator[term], true, &value))
      continue;
    if (terms.sortOf(term) == kBoolean)
      bits = z3.get_bool_value(context, value) == Z3_L_TRUE;
    else
      z3.get_numeral_uint64(context, value, &bits);
  }
  z3.model_dec_ref(context, model);
  return answer;
}

Answer Solver::Context::check(const Terms &terms, llvm::ArrayRef<Term> formulas,
                              Precision precision, Deadline deadline,
                              llvm::ArrayRef<Term> watched) {
  std::vector<Term> cone = terms.coneOf(
      llvm::to_vector(llvm::concat<const Term>(formulas, watched)));
  Translator translator(z3, context, terms, precision);
  if (cone.size() > kMaxTermsInQuery || !translator.translate(cone))
    return {};
  // The full solver takes long to set up, but is far better at arithmetic.
  Z3_solver solver =
      (precision == Precision::Exact ? z3.mk_solver
                                     : z3.mk_simple_solver)(context);
  if (!solver)
    return {};
  z3.solver_inc_ref(context, solver);
  z3.solver_set_params(context, solver, params);
  Answer answer;
  if (z3.get_error_code(context) == Z3_OK) {
    for (Term formula : formulas)
      z3.solver_assert(context, solver, translator[formula]);
    for (Z3_ast axiom : translator.axioms)
      z3.solver_assert(context, solver, axiom);
    Z3_lbool result = checkUntil(solver, deadline);
    if (result == Z3_L_FALSE)
      answer.kind = Answer::Unsatisfiable;
    else if (result == Z3_L_TRUE)
      answer = readModel(solver, translator, terms, watched);
  }
  z3.solver_dec_ref(context, solver);
  return answer;
}

Solver::Solver() = default;
Solver::~Solver() = default;

bool Solver::isAvailable() { return Z3Library::get() != nullptr; }

Answer Solver::check(const Terms &terms, llvm::ArrayRef<Term> formulas,
                     Precision precision, Deadline deadline,
                     llvm::ArrayRef<Term> watched) {
  if (terms.hasFailed() || deadline.hasPassed() || !isAvailable())
    return {};
  if (!context || context->wasInterrupted)
    context = std::make_unique<Context>(*Z3Library::get());
  return context->check(terms, formulas, precision, deadline, watched);
}

} // namespace spvflow::equivalence
