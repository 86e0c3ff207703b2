//===- FoldAuditTest.cpp - Each integer fold, against spv-equiv -----------===//
//
// Set SPVFLOW_PROVE_FOLDS to require a proof for each, and not only equal runs.
//
//===----------------------------------------------------------------------===//

#include "fuzz/computations/Arithmetic.h"
#include "fuzz/oracles/Optimizer.h"
#include "spvflow/canonicalize/Canonicalize.h"

#include "mlir/IR/TypeUtilities.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace spvflow;
using fuzz::Emitter;

namespace {

constexpr unsigned kBufferSize = 512;

/// Emits one use of the op under test, on a first and a second operand.
using Use = std::function<Value(Emitter &, Value, Value)>;

size_t countOps(spirv::ModuleOp module) {
  size_t count = 0;
  module.walk([&](Operation *) { ++count; });
  return count;
}

class FoldAudit : public testing::Test {
protected:
  /// Applies `use` to an input and each of `seconds`, to constants and each of
  /// them, and to the input twice if `takesInputs`.
  void audit(StringRef name, const Use &use, ArrayRef<int64_t> seconds,
             bool takesInputs = true);
  void auditType(mlir::Type type, const Use &use, ArrayRef<int64_t> seconds,
                 bool takesInputs);

  std::unique_ptr<MLIRContext> context = input::createContext();
};

void FoldAudit::auditType(mlir::Type type, const Use &use,
                          ArrayRef<int64_t> seconds, bool takesInputs) {
  Emitter e(context.get(), fuzz::Flavour::Kernel, kBufferSize);
  auto emit = [&](Value first, Value second) {
    e.startStatement(0);
    Value result = use(e, first, second);
    if (getElementTypeOrSelf(result).isInteger(1))
      result = e.op("Select", {result, e.integer(type, 1), e.integer(type, 0)});
    e.output(result);
  };
  uint64_t least = uint64_t{1}
                   << (getElementTypeOrSelf(type).getIntOrFloatBitWidth() - 1);
  Value x = e.input(type);
  for (int64_t second : seconds)
    for (Value first : {x, e.integer(type, least), e.integer(type, least - 1),
                        e.integer(type, -5)})
      emit(first, e.integer(type, second));
  if (takesInputs) {
    emit(x, x);
    emit(e.integer(type, 0), x);
  }
  fuzz::TestProgram before{e.finish()}, after{before.module->clone()};
  canonicalize(*after.module);
  ASSERT_TRUE(fuzz::verifiesQuietly(*after.module));
  EXPECT_LT(countOps(*after.module), countOps(*before.module));

  bool proves = std::getenv("SPVFLOW_PROVE_FOLDS") != nullptr;
  equivalence::Comparison comparison =
      cantFail(equivalence::compare(*subjectOf(before), *subjectOf(after), {},
                                    {.launches = 8, .isSymbolic = proves}));
  EXPECT_NE(comparison.verdict, Equivalence::Different)
      << comparison.finding.message;
  EXPECT_TRUE(comparison.verdict == Equivalence::Equivalent ||
              (!proves && comparison.agreeingLaunches))
      << comparison.finding.message;
}

void FoldAudit::audit(StringRef name, const Use &use, ArrayRef<int64_t> seconds,
                      bool takesInputs) {
  Builder b(context.get());
  const mlir::Type types[] = {b.getI8Type(), b.getI32Type(), b.getI64Type(),
                              VectorType::get(2, b.getI16Type())};
  for (mlir::Type type : types) {
    std::string trace;
    llvm::raw_string_ostream(trace) << name << " on " << type;
    SCOPED_TRACE(trace);
    auditType(type, use, seconds, takesInputs);
  }
}

Use binaryOp(StringRef name) {
  return [=](Emitter &e, Value a, Value b) { return e.op(name, {a, b}); };
}

TEST_F(FoldAudit, ArithmeticAndBitwiseOps) {
  for (StringRef name :
       {"IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor"})
    audit(name, binaryOp(name), {0, 1, -1, 6});
}

TEST_F(FoldAudit, DivisionsAndShifts) {
  for (StringRef name : {"SDiv", "SRem", "SMod", "UDiv", "UMod"})
    audit(name, binaryOp(name), {1, 3, -3}, /*takesInputs=*/false);
  for (StringRef name :
       {"ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"})
    audit(name, binaryOp(name), {0, 1, 7}, /*takesInputs=*/false);
}

TEST_F(FoldAudit, ComparisonsAndTheirNegations) {
  for (StringRef name : fuzz::kIntegerComparisons)
    audit(name,
          [=](Emitter &e, Value a, Value b) {
            return e.op("LogicalNot", e.compare(name, {a, b}));
          },
          {0, -5});
}

TEST_F(FoldAudit, BooleanOps) {
  for (StringRef name :
       {"LogicalAnd", "LogicalOr", "LogicalEqual", "LogicalNotEqual"})
    audit(name,
          [=](Emitter &e, Value a, Value b) {
            auto isNegative = [&](Value value) {
              return e.compare("SLessThan",
                               {value, e.integer(value.getType(), 0)});
            };
            Value first = isNegative(a);
            return e.op("LogicalNot",
                        e.op(name, {first, a == b ? first : isNegative(b)}));
          },
          {0, -1});
}

TEST_F(FoldAudit, OpsWithTwoResults) {
  for (StringRef name : {"IAddCarry", "UMulExtended", "SMulExtended"})
    audit(name,
          [=](Emitter &e, Value a, Value b) {
            return e.op(name,
                        spirv::StructType::get({a.getType(), a.getType()}),
                        {a, b});
          },
          {0, 1, -1});
}

TEST_F(FoldAudit, PairsOfOps) {
  for (StringRef name : {"SNegate", "Not"})
    audit(name,
          [=](Emitter &e, Value a, Value) { return e.op(name, e.op(name, a)); },
          {0});
  audit(
      "UMod of UMod",
      [](Emitter &e, Value a, Value b) {
        return e.op("UMod", {e.op("UMod", {a, e.integer(a.getType(), 12)}), b});
      },
      {4, 5, 24}, /*takesInputs=*/false);
  audit("BitwiseAnd of UConvert",
        [](Emitter &e, Value a, Value b) {
          bool isByte = a.getType().isInteger(8);
          mlir::Type other = Emitter::withElement(
              a.getType(), e.b.getIntegerType(isByte ? 16 : 8));
          return e.op(
              "BitwiseAnd",
              {e.op("UConvert", a.getType(), e.op("UConvert", other, a)), b});
        },
        {127, 255, 511});
}

} // namespace
