//===- PrecisionTest.cpp - The errors that a driver is allowed ------------===//

#include "input/Input.h"
#include "runtime/launch/TestCase.h"
#include "runtime/precision/AllowedResults.h"

#include <cmath>
#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::runtime;
using llvm::StringRef;

namespace {

constexpr const char *kShader = R"(
!p = !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32, stride=4> [0]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {{
  spirv.GlobalVariable @data bind(0, 0) : !p
  spirv.func @k() "None" {{
    %data = spirv.mlir.addressof @data : !p
    %c0 = spirv.Constant 0 : i32
    %c1 = spirv.Constant 1 : i32
    %px = spirv.AccessChain %data[%c0, %c0] : !p, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %py = spirv.AccessChain %data[%c0, %c1] : !p, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %px : f32
    %y = spirv.Load "StorageBuffer" %py : f32
    {0}
    spirv.Store "StorageBuffer" %px, %r : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @k
  spirv.ExecutionMode @k "LocalSize", 1, 1, 1
})";

constexpr const char *kKernel = R"(
!p = !spirv.ptr<f32, CrossWorkgroup>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Kernel, Addresses], []> {{
  spirv.func @k(%px: !p) "None" {{
    %c1 = spirv.Constant 1 : i32
    %py = spirv.PtrAccessChain %px[%c1] : !p, i32 -> !p
    %x = spirv.Load "CrossWorkgroup" %px : f32
    %y = spirv.Load "CrossWorkgroup" %py : f32
    {0}
    spirv.Store "CrossWorkgroup" %px, %r : f32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @k
})";

/// `body` computes %r from %x and %y, the two `inputs`, and %r replaces %x.
/// Says whether a driver may be off by `error` in that element of the buffer,
/// or give `error` in place of an infinity or a NaN.
bool allows(const char *frame, StringRef body, StringRef inputs, double error,
            size_t element = 0) {
  auto context = input::createContext();
  std::string text = llvm::formatv(frame, body);
  auto module =
      input::loadModule({"k", input::InputKind::MlirText, text}, context.get());
  Launch launch{.inputs = {llvm::cantFail(parseData("2xf32=" + inputs.str()))}};
  Outcome reference = module ? interpret(*module, launch) : Outcome();
  if (reference.status != Status::Computed) {
    ADD_FAILURE() << "no reference: " << reference.message;
    return false;
  }
  Outcome driver = reference;
  double exact =
      decodeFloat(ElementType::F32, elementAt(driver.values[0], element));
  double given = std::isfinite(exact) ? exact + error : error;
  setElement(driver.values[0], element, encodeFloat(ElementType::F32, given));
  EXPECT_TRUE(findDifference(reference, driver, {}))
      << "the default tolerance covers " << error;
  driver.values =
      removeAllowedErrors(*module, launch, {}, reference, driver.values);
  return !findDifference(reference, driver, {});
}

TEST(Precision, EachApiHasItsOwnBound) {
  EXPECT_TRUE(allows(kShader, "%r = spirv.GL.Asin %x : f32", "0.7,0", 3e-4));
  EXPECT_FALSE(allows(kShader, "%r = spirv.GL.Asin %x : f32", "0.7,0", 5e-4));
  EXPECT_FALSE(allows(kKernel, "%r = spirv.CL.asin %x : f32", "0.7,0", 3e-5));
}

TEST(Precision, TheSineHasAnAbsoluteBound) {
  EXPECT_TRUE(allows(kShader, "%r = spirv.GL.Sin %x : f32", "0,0", -4e-4));
  EXPECT_FALSE(allows(kShader, "%r = spirv.GL.Sin %x : f32", "0,0", -6e-4));
}

TEST(Precision, OtherElementsGetNoAllowance) {
  EXPECT_FALSE(
      allows(kShader, "%r = spirv.GL.Asin %x : f32", "0.7,0.7", 1e-4, 1));
}

TEST(Precision, LaterInstructionsScaleAnError) {
  StringRef body = "%s = spirv.GL.Sin %x : f32 %r = spirv.FMul %s, %y : f32";
  EXPECT_TRUE(allows(kShader, body, "0,1000", 0.4));
  EXPECT_FALSE(allows(kShader, body, "0,1000", 0.6));
  EXPECT_FALSE(allows(kShader, body, "0,0.01", 1e-4));
}

TEST(Precision, AProductNeedNotBeRounded) {
  StringRef body = "%s = spirv.FMul %x, %x : f32 %r = spirv.FSub %s, %y : f32";
  EXPECT_TRUE(allows(kKernel, body, "4097,16785408", 1));
  EXPECT_FALSE(allows(kKernel, body, "4097,16785408", 8));
  // This product is exact.
  EXPECT_FALSE(allows(kKernel, body, "4096,16777216", 1));
}

TEST(Precision, AnErrorCanTipAComparison) {
  StringRef body = "%s = spirv.GL.Sin %x : f32 "
                   "%less = spirv.FOrdLessThan %s, %y : f32 "
                   "%one = spirv.Constant 1.0 : f32 "
                   "%r = spirv.Select %less, %one, %x : i1, f32";
  EXPECT_TRUE(allows(kShader, body, "0,0.0001", -1));
  EXPECT_FALSE(allows(kShader, body, "0,0.01", -1));
}

TEST(Precision, AFormulaMayCancel) {
  StringRef sinh = "%s = spirv.GL.Sinh %x : f32 %r = spirv.FMul %s, %y : f32";
  EXPECT_TRUE(allows(kShader, sinh, "1e-6,1e6", 0.02));
  EXPECT_FALSE(allows(kShader, sinh, "1e-6,1e6", 1));
  StringRef mix = "%a = spirv.Constant 0.3 : f32 "
                  "%r = spirv.GL.FMix %x : f32, %y : f32, %a : f32 -> f32";
  EXPECT_TRUE(allows(kShader, mix, "-30001,70001", 4e-4));
  EXPECT_FALSE(allows(kShader, mix, "-30001,70001", 0.1));
  StringRef remainder = "%r = spirv.FMod %x, %y : f32";
  EXPECT_TRUE(allows(kShader, remainder, "1e9,0.7", 64));
  EXPECT_FALSE(allows(kShader, remainder, "1e9,0.7", 1000));
}

TEST(Precision, DenormalsMayBeFlushed) {
  StringRef body = "%r = spirv.FMul %x, %y : f32";
  for (const char *frame : {kShader, kKernel}) {
    EXPECT_TRUE(allows(frame, body, "1e-39,1e38", -0.0999));
    EXPECT_FALSE(allows(frame, body, "1e-37,1e36", -0.0999));
  }
}

TEST(Precision, AKernelsPossibleNaNAllowsNoOtherValue) {
  StringRef body = "%q = spirv.FDiv %x, %y : f32 %r = spirv.CL.acos %q : f32";
  EXPECT_TRUE(allows(kKernel, body, "3,3", NAN));
  EXPECT_FALSE(allows(kKernel, body, "3,3", 1));
}

TEST(Precision, AShaderMustKeepAnInfinityThatItDoesNotTouch) {
  StringRef body = "%r = spirv.GL.Exp %x : f32";
  EXPECT_TRUE(allows(kShader, body, "1000,0", 5));
  EXPECT_TRUE(allows(kShader, body, "inf,0", 5));
  EXPECT_FALSE(allows(kShader, body, "1,inf", 5, 1));
}

TEST(Precision, VectorsAndSumsOfProducts) {
  StringRef body =
      "%v = spirv.CompositeConstruct %x, %y : (f32, f32) -> vector<2xf32> "
      "%e = spirv.GL.Exp %v : vector<2xf32> "
      "%w = spirv.Constant dense<[1.0, -1.0]> : vector<2xf32> "
      "%r = spirv.Dot %e, %w : vector<2xf32> -> f32";
  EXPECT_TRUE(allows(kShader, body, "10,10", 0.03));
  EXPECT_FALSE(allows(kShader, body, "10,10", 1));
}

} // namespace
