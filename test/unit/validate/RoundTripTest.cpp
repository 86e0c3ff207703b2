//===- RoundTripTest.cpp - The stages, as a library -----------------------===//

#include "validate/roundtrip/RoundTrip.h"
#include "test/unit/support/Files.h"

#include <gmock/gmock.h>

namespace spvflow::validate {
namespace {

TEST(RoundTrip, TakesItsStagesInOrder) {
  std::vector<std::string> stages;
  unsigned examined = 0;
  auto context = input::createContext();
  RoundTripResult result = roundTrip(
      llvm::cantFail(input::readInput(
          test::sourcePath("test/cases/spvasm/break-from-nested-if.spvasm"))),
      context.get(),
      {.onStage =
           [&](Stage stage) {
             if (stages.empty() || stages.back() != stageName(stage))
               stages.push_back(stageName(stage).str());
           },
       .examine =
           [&](Trip &trip, RoundTripResult &) {
             ++examined;
             EXPECT_TRUE(!trip.source && trip.reread && trip.second->isValid);
           }});
  EXPECT_EQ(result.verdict(), Verdict::Pass);
  EXPECT_EQ(examined, 1U);
  EXPECT_THAT(llvm::join(stages, " "),
              testing::StartsWith("read check validate deserialize reparse "
                                  "reserialize fixed-point"));
}

TEST(RoundTrip, NamesTheFirstChange) {
  auto change = [](llvm::StringRef before, llvm::StringRef after) {
    auto parse = [](llvm::StringRef text) {
      return cantFail(binary::Module::parse(cantFail(binary::assemble(text))));
    };
    binary::Module first = parse(before), second = parse(after);
    auto finding = findChange(Inspection(first, "a"), Inspection(second, "b"));
    return finding ? finding->message : "";
  };
  EXPECT_EQ(change("OpCapability Int8", "OpCapability Int8"), "");
  EXPECT_THAT(change("OpNop OpCapability Int8", "OpNop OpCapability Int16"),
              testing::EndsWith("`OpCapability Int8` to `OpCapability Int16`"));
  EXPECT_THAT(change("; Version: 1.0\nOpNop", "OpNop"),
              testing::EndsWith("its header"));
}

StageFinding make(Stage stage, Severity severity, std::string message = "",
                  std::string rule = "mlir") {
  return {{{{}, std::move(message)}, severity, std::move(rule)}, stage};
}

TEST(RoundTrip, TheWorstFindingDecides) {
  RoundTripResult result{{make(Stage::Validate, Severity::Warning)}};
  EXPECT_EQ(result.verdict(), Verdict::Pass);
  result.findings[0].isUnknown = true;
  EXPECT_EQ(result.verdict(), Verdict::Unknown);
  result.findings.push_back(make(Stage::Read, Severity::Error));
  EXPECT_EQ(result.verdict(), Verdict::Unreadable);
  result.findings.push_back(make(Stage::Check, Severity::Error));
  result.findings.push_back(make(Stage::Prove, Severity::Error));
  EXPECT_EQ(result.verdict(), Verdict::Fail);
  EXPECT_EQ(result.decisive()->stage, Stage::Check);
}

TEST(RoundTrip, ACauseLeavesOutNamesAndNumbers) {
  auto cause = [](const char *message, const char *rule) {
    return make(Stage::Check, Severity::Error, message, rule).cause();
  };
  EXPECT_EQ(cause("phi %x is wrong", "phi-parents"), "phi-parents");
  EXPECT_EQ(cause("%a.1 in @f needs 70003 of Int16\nmore", "spirv-val"),
            "%_ in @_ needs N of Int16");
}

} // namespace
} // namespace spvflow::validate
