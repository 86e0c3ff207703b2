//===- InspectionTest.cpp -------------------------------------------------===//

#include "validate/Inspection.h"
#include "dialect/Diagnostics.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::validate;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {
constexpr const char *kText = R"(OpCapability Kernel OpCapability Linkage
OpMemoryModel Logical OpenCL ; OpNop
%file = OpString "%a = OpNop \" ;
OpNop"
%void = OpTypeVoid  %type = OpTypeFunction %void
%wide = OpTypeInt 64 0  %none = OpUndef %wide
%main = OpFunction %void None %type
%entry = OpLabel
  OpReturnValue %none
OpFunctionEnd)";

binary::Module parse(llvm::StringRef text) {
  return llvm::cantFail(
      binary::Module::parse(llvm::cantFail(binary::assemble(text))));
}

TEST(Inspection, AssemblyKeepsItsLinesAndNames) {
  binary::Module module = parse(kText);
  Inspection inspection(module, "k.spvasm");
  inspection.setAssembly(kText);
  std::vector<Finding> ours = inspection.runRules();
  ASSERT_EQ(ours.size(), 1U);
  EXPECT_EQ(ours[0].rule, "return-type");
  EXPECT_EQ(ours[0].place.line, 9U);
  EXPECT_EQ(ours[0].place.column, 3U);
  EXPECT_EQ(ours[0].place.instruction, "OpReturnValue %none");

  std::optional<Finding> theirs = inspection.runSpirvVal();
  ASSERT_TRUE(theirs);
  EXPECT_THAT(theirs->message, testing::EndsWith("Int64 capability."));
  EXPECT_EQ(theirs->place.line, 6U);
}

TEST(Inspection, AFindingSurvivesAsADiagnostic) {
  binary::Module module = parse(kText);
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  std::vector<std::string> seen;
  context.getDiagEngine().registerHandler([&](mlir::Diagnostic &diagnostic) {
    Finding finding = dialect::findingOf(diagnostic, "");
    seen = {finding.place.file, finding.rule, finding.message};
  });
  dialect::emit(Inspection(module, "k.spv").runRules().at(0), &context);
  EXPECT_THAT(seen, ElementsAre("k.spv", "return-type",
                                HasSubstr("(word 39, `OpReturnValue %")));
}
} // namespace
