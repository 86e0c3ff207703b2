//===- Kernels.cpp - Small kernels for the interpreter's tests ------------===//

#include "test/unit/runtime/Kernels.h"
#include "input/Input.h"
#include "runtime/launch/TestCase.h"

using llvm::StringRef;

namespace spvflow::test {

runtime::Outcome runKernel(StringRef parameters, StringRef body,
                           StringRef launch,
                           const runtime::InterpreterOptions &options,
                           StringRef declarations) {
  static std::unique_ptr<mlir::MLIRContext> context = input::createContext();
  std::string text = llvm::formatv(
      "!p = !spirv.ptr<i32, CrossWorkgroup> !in = !spirv.ptr<i32, Input> "
      "!pair = !spirv.struct<(i32, i32)> !bools = vector<4xi1> "
      "!matrix = !spirv.matrix<2 x vector<2xf32>> "
      "spirv.module Physical64 OpenCL requires #spirv.vce<v1.4, [Kernel], []> "
      "{{ spirv.GlobalVariable @id built_in(\"LocalInvocationIndex\") : !in "
      "spirv.GlobalVariable @gid built_in(\"GlobalLinearId\") : !in "
      "spirv.func @k({0}) \"None\" {{ %id_ptr = spirv.mlir.addressof @id : !in "
      "%id = spirv.Load \"Input\" %id_ptr : i32 "
      "%gid_ptr = spirv.mlir.addressof @gid : !in "
      "%gid = spirv.Load \"Input\" %gid_ptr : i32 "
      "%c0 = spirv.Constant 0 : i32 %c1 = spirv.Constant 1 : i32 "
      "%c2 = spirv.Constant 2 : i32 %c3 = spirv.Constant 3 : i32\n"
      "{1}\nspirv.Return } {2} spirv.EntryPoint \"Kernel\" @k, @id, @gid }",
      parameters, body, declarations);
  auto module =
      input::loadModule({"k", input::InputKind::MlirText, text}, context.get());
  if (!module)
    return {.message = "the test does not parse"};
  llvm::Expected<runtime::TestCase> testCase = runtime::parseTestCase(launch);
  if (!testCase)
    return {.message = llvm::toString(testCase.takeError())};
  return runtime::interpret(*module, testCase->launch, options);
}

std::string show(const runtime::Data &data) {
  std::string text;
  llvm::raw_string_ostream out(text);
  printData(out, data);
  return text;
}

std::string show(const runtime::Outcome &outcome) {
  return outcome.status == runtime::Status::Computed
             ? show(outcome.values[0])
             : outcome.location + ": " + outcome.message;
}

} // namespace spvflow::test
