//===- DeviceSuiteTest.cpp - Every kernel, on every device ----------------===//
//
// By default this takes the devices that need no GPU, and skips those that are
// missing. scripts/test-device sets SPVFLOW_TEST_DEVICE to run it on just one,
// which must then be there.
//
//===----------------------------------------------------------------------===//

#include "input/Input.h"
#include "runtime/CrossCheck.h"
#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/serializer/Serialize.h"
#include "test/unit/support/Assembly.h"
#include "test/unit/support/Files.h"

#include "llvm/Support/Path.h"

#include <gmock/gmock.h>

using namespace spvflow;
using namespace spvflow::runtime;
using llvm::StringRef;

namespace {

const char *chosenDevice() { return getenv("SPVFLOW_TEST_DEVICE"); }

std::vector<std::string> deviceNames() {
  if (chosenDevice())
    return {chosenDevice()};
  return {"interpreter", "level-zero:test-driver", "opencl", "vulkan"};
}

class DeviceSuite : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    llvm::Error error =
        Device::open(GetParam(), {.showDriverOutput = true}).moveInto(device);
    if (error && chosenDevice())
      FAIL() << llvm::toString(std::move(error));
    if (error)
      GTEST_SKIP() << llvm::toString(std::move(error));
  }

  void TearDown() override {
    if (device && chosenDevice())
      llvm::outs() << launches << " launches matched on "
                   << device->description() << '\n';
    llvm::outs().flush();
  }

  static void report(StringRef path, const LaunchVerdict &verdict) {
    llvm::outs() << (verdict.kind == LaunchVerdict::Match    ? "matched: "
                     : verdict.kind == LaunchVerdict::NotRun ? "not run: "
                                                             : "FAILED: ")
                 << llvm::sys::path::filename(path) << ':'
                 << verdict.launch.line << (verdict.message.empty() ? "" : ": ")
                 << verdict.message << '\n';
  }

  bool takes(StringRef text) const {
    bool isKernel = text.contains("EntryPoint \"Kernel\"") ||
                    text.contains("EntryPoint Kernel");
    return GetParam() == "interpreter" ||
           isKernel != StringRef(GetParam()).starts_with("vulkan");
  }

  /// Checks the file's launches; or derived ones, if it has none and `derive`.
  void check(const std::string &path, const std::string &text, bool derive) {
    SCOPED_TRACE(path);
    std::vector<StoredLaunch> stored = llvm::cantFail(findLaunches(text));
    if (!takes(text) || (stored.empty() && !derive))
      return;
    auto context = input::createContext();
    mlir::OwningOpRef<mlir::spirv::ModuleOp> source;
    llvm::SmallVector<uint32_t> first, second;
    if (StringRef(path).ends_with(".mlir")) {
      source = input::loadModule({path, input::InputKind::MlirText, text},
                                 context.get());
      ASSERT_TRUE(source && succeeded(serialize(*source, first)));
    } else {
      llvm::append_range(first, test::assemble(text));
    }
    std::vector<NamedBinary> binaries = {{"the binary", first}};
    auto fresh = input::createContext();
    auto reread = deserialize(first, fresh.get());
    ASSERT_TRUE(reread && succeeded(serialize(*reread, second)));
    // Drivers are slow to build the larger kernels.
    if (!derive || chosenDevice())
      binaries.push_back({"the round-tripped binary", second});
    for (const LaunchVerdict &verdict :
         crossCheck(source ? *source : *reread, binaries, *device,
                    {.launches = stored})) {
      if (chosenDevice())
        report(path, verdict);
      // A user's device may lack a feature. The tests count what has matched.
      if (chosenDevice() && verdict.kind == LaunchVerdict::NotRun)
        continue;
      EXPECT_EQ(verdict.kind, LaunchVerdict::Match) << verdict.launch.options;
      EXPECT_EQ(verdict.message, "");
      launches += verdict.kind == LaunchVerdict::Match;
    }
  }

  void checkFolder(StringRef folder, StringRef suffix) {
    for (const std::string &path :
         test::filesIn(test::sourcePath(folder), suffix))
      check(path, test::readFile(path), /*derive=*/false);
  }

  std::unique_ptr<Device> device;
  unsigned launches = 0;
};

TEST_P(DeviceSuite, CasesAndExamples) {
  checkFolder("test/cases/mlir", ".mlir");
  checkFolder("test/cases/spvasm", ".spvasm");
  checkFolder("examples", ".mlir");
  EXPECT_GT(launches, 20U);
}

TEST_P(DeviceSuite, LoweredModules) {
  if (LLVM_ADDRESS_SANITIZER_BUILD)
    GTEST_SKIP() << "whole grids take minutes to interpret in this build";
  for (const std::string &path :
       test::filesIn(test::sourcePath("test/cases/lowered"), ".mlir"))
    check(path, test::readFile(path), /*derive=*/true);
  EXPECT_GE(launches, 32U);
}

INSTANTIATE_TEST_SUITE_P(, DeviceSuite, testing::ValuesIn(deviceNames()),
                         [](const auto &info) {
                           std::string name = info.param;
                           llvm::erase_if(name, std::not_fn(llvm::isAlnum));
                           return name;
                         });

} // namespace
