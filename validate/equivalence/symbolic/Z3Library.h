//===- Z3Library.h - Loads Z3 when it is first needed -----------*- C++ -*-===//
//
// Z3 is opened with dlopen, so that a command that needs no solver does not pay
// for loading it, and so that the product works where it is not installed.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_Z3LIBRARY_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_Z3LIBRARY_H

#include <z3.h>

namespace spvflow::equivalence {

// clang-format off
#define SPVFLOW_Z3_FUNCTIONS(F)                                                \
  F(del_config) F(del_context) F(get_bool_value) F(get_error_code)             \
  F(get_numeral_uint64) F(get_sort) F(interrupt) F(mk_app) F(mk_array_sort)    \
  F(mk_bool_sort) F(mk_bv_sort) F(mk_bvadd) F(mk_bvand) F(mk_bvashr)           \
  F(mk_bvlshr) F(mk_bvmul) F(mk_bvor) F(mk_bvsdiv) F(mk_bvshl) F(mk_bvslt)     \
  F(mk_bvsrem) F(mk_bvsub) F(mk_bvudiv) F(mk_bvult) F(mk_bvurem) F(mk_bvxor)   \
  F(mk_concat) F(mk_config) F(mk_const_array) F(mk_context) F(mk_eq)           \
  F(mk_extract) F(mk_false) F(mk_fpa_add) F(mk_fpa_div) F(mk_fpa_eq)           \
  F(mk_fpa_lt) F(mk_fpa_mul) F(mk_fpa_rne) F(mk_fpa_sort) F(mk_fpa_to_fp_bv)   \
  F(mk_fpa_to_ieee_bv) F(mk_func_decl) F(mk_ite) F(mk_params) F(mk_select)     \
  F(mk_sign_ext) F(mk_simple_solver) F(mk_solver) F(mk_store)                  \
  F(mk_string_symbol) F(mk_true) F(mk_unsigned_int64) F(mk_zero_ext)           \
  F(model_dec_ref) F(model_eval) F(model_inc_ref) F(params_dec_ref)            \
  F(params_inc_ref) F(params_set_bool) F(params_set_uint) F(set_error_handler) \
  F(solver_assert) F(solver_check) F(solver_dec_ref) F(solver_get_model)       \
  F(solver_inc_ref) F(solver_set_params)
// clang-format on

/// The functions of Z3's C API that are used, under their own names.
struct Z3Library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): this declares the name.
#define SPVFLOW_DECLARE(name) decltype(&::Z3_##name) name;
  // NOLINTNEXTLINE(readability-identifier-naming)
  SPVFLOW_Z3_FUNCTIONS(SPVFLOW_DECLARE)
#undef SPVFLOW_DECLARE

  /// Null if Z3 is not installed.
  static const Z3Library *get();
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_SYMBOLIC_Z3LIBRARY_H
