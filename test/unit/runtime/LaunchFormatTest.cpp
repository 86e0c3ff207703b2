//===- LaunchFormatTest.cpp - Values, launch comments, .npy and .pt -------===//

#include "runtime/launch/Npy.h"
#include "runtime/launch/Signature.h"
#include "runtime/launch/TestCase.h"
#include "runtime/launch/Torch.h"
#include "runtime/launch/Zip.h"

#include <gmock/gmock.h>

using namespace spvflow::runtime;
using llvm::StringRef;
using testing::HasSubstr;

namespace {

std::string show(llvm::Expected<Data> data) {
  if (!data)
    return llvm::toString(data.takeError());
  std::string text;
  llvm::raw_string_ostream out(text);
  printData(out, *data);
  return text;
}

Data data(StringRef text) { return llvm::cantFail(parseData(text)); }

TEST(Value, ReadsAndPrints) {
  const std::pair<StringRef, StringRef> table[] = {
      {"4xi32", "4xi32=0 0 0 0"},
      {"i32=-7", "i32=-7"},
      {"3xsi8=5", "3xi8=5 5 5"},
      {"3xi8=5,...", "3xi8=5 0 0"},
      {"2x2xui16=[1 2][0x10 65535]", "2x2xui16=1 2 16 65535"},
      {"2xi8=255,-128", "2xi8=-1 -128"},
      {"i32=010", "i32=10"},
      {"ui64=18446744073709551615", "ui64=18446744073709551615"},
      {"5xf32=0.1,-0,inf,nan,0x1p-149", "5xf32=0.1 -0 inf nan 1e-45"},
      {"f64=0.1", "f64=0.1"},
      {"2xf16=0.5,2049", "2xf16=0.5 2048"},
      {"bf16=257", "bf16=256"},
      // Stored launches depend on these two staying as they are.
      {"4xi32=random:1", "4xi32=5 11 12 8"},
      {"4xf32=random:1", "4xf32=0.625 1.375 -2.5 -3"},
  };
  for (auto [text, printed] : table)
    EXPECT_EQ(show(parseData(text)), printed);
}

TEST(Value, RefusesWhatItCannotHold) {
  const std::pair<StringRef, const char *> table[] = {
      {"4xi32=1,2", "takes 4 value(s), not 2"},
      {"i32=", "takes 1 value(s), not 0"},
      {"i8=256", "'256' is not a value of i8"},
      {"i8=-129", "not a value"},
      {"ui8=-1", "not a value"},
      {"i32=1.5", "not a value"},
      {"f16=1e9", "not a value"},
      {"f32=one", "not a value"},
      {"4xi33", "not an element type"},
      {"-4xi32", "not a type"},
      {"0xi32", "has no elements"},
      {"1000000000xi32", "over the limit of 256 MiB"},
      {"4294967296x4294967296xi8", "over the limit"},
  };
  for (auto [text, message] : table)
    EXPECT_THAT(show(parseData(text)), HasSubstr(message)) << text.str();
}

std::string npy(StringRef header, StringRef elements) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) +
         '\0' + header.str() + elements.str();
}

TEST(Npy, WritesWhatNumPyDoes) {
  std::string header =
      "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  header.resize(117, ' ');
  EXPECT_EQ(llvm::cantFail(encodeNpy(data("2xi16=257,-1"))),
            npy(header + '\n', "\1\1\xff\xff"));
  for (StringRef text : {"f64=1.5", "2x3xf16=random:1", "3xui8=1,2,255"})
    EXPECT_EQ(llvm::cantFail(decodeNpy(llvm::cantFail(encodeNpy(data(text))))),
              data(text));
}

TEST(Npy, ReadsOtherOrders) {
  EXPECT_EQ(show(decodeNpy(npy("{'descr':'>u2','shape':(1,)}", "\1\2"))),
            "1xui16=258");
  EXPECT_EQ(show(decodeNpy(
                npy("{'descr': '|i1', 'fortran_order': True, 'shape': (2, 3)}",
                    "\1\4\2\5\3\6"))),
            "2x3xi8=1 2 3 4 5 6");
}

TEST(Npy, KeepsBooleansBoolean) {
  std::string file = llvm::cantFail(encodeNpy(data("2xi8=1,0")));
  file.replace(file.find("|i1"), 3, "|b1");
  EXPECT_EQ(llvm::cantFail(encodeNpy(llvm::cantFail(decodeNpy(file)))), file);
}

TEST(Signature, WarnsOfABufferOfAnotherElementType) {
  auto warnings = [](ElementType element, StringRef input) {
    return findTypeMismatches(
        {.parameters = {{ParameterKind::Buffer, element}}},
        {.inputs = {data(input)}});
  };
  for (StringRef input : {"4xf64", "4xf16", "4xi64"})
    EXPECT_THAT(warnings(ElementType::F32, input),
                testing::ElementsAre(HasSubstr("takes a buffer of f32")));
  EXPECT_EQ(warnings(ElementType::F16, "4xbf16").size(), 1U);
  EXPECT_EQ(warnings(ElementType::I32, "4xf32").size(), 1U);
  for (StringRef input : {"4xf32", "4xi32", "4xui32", "16xi8"})
    EXPECT_THAT(warnings(ElementType::F32, input), testing::IsEmpty());
  EXPECT_THAT(warnings(ElementType::I8, "4xf64"), testing::IsEmpty());
}

TEST(Signature, PutsEachPushConstantAtItsMembersOffset) {
  Signature signature{.pushConstantBytes = 4, .pushConstantOffsets = {3, 0, 2}};
  EXPECT_THAT(
      pushConstantsOf(signature,
                      {.inputs = {data("i8=1"), data("i16=2"), data("i8=3")}}),
      testing::ElementsAre(2, 0, 3, 1));
  EXPECT_THAT(pushConstantsOf(signature, {.inputs = {data("4xi8=1,2,3,4")}}),
              testing::ElementsAre(1, 2, 3, 4));
}

TEST(Npy, RefusesDamagedFiles) {
  EXPECT_THAT(show(decodeNpy(npy("{'descr':'<c8','shape':()}", ""))),
              HasSubstr("'c8' is not supported"));
  EXPECT_THAT(show(decodeNpy(npy("{'descr':'<i4','shape':(9999999999,)}", ""))),
              HasSubstr("over the limit"));
  std::string whole = llvm::cantFail(encodeNpy(data("2xi32=1,2")));
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_FALSE(llvm::expectedToOptional(decodeNpy(whole.substr(0, size))));
}

TEST(Compare, AppliesToleranceToFloatsOnly) {
  auto differ = [](StringRef a, StringRef b, Tolerance tolerance = {}) {
    return findDifference(data(a), data(b), tolerance).value_or("");
  };
  EXPECT_EQ(differ("2xi32=1,2", "3xi32=1,3,0", {9, 9}),
            "element 1 is 3, expected 2; 1 of 2 elements differs, by 1");
  EXPECT_EQ(differ("4xi8=0,1,-100,3", "4xi8=0,2,100,4"),
            "element 1 is 2, expected 1; 3 of 4 elements differ, and the "
            "largest error is 200, at element 2");
  EXPECT_EQ(differ("3xf32=1,nan,0", "3xf32=1.00001,-nan,-0"), "");
  EXPECT_EQ(differ("f32=1", "f32=1.25"),
            "element 0 is 1.25, expected 1 (--atol 1e-05 --rtol 1e-05); 1 of 1 "
            "elements differs, by 0.25");
  EXPECT_EQ(differ("f32=100", "f32=101", {0, 0.01}), "");
  EXPECT_NE(differ("f32=inf", "f32=3e38", {1, 1}), "");
  EXPECT_NE(differ("f32=1", "f32=nan", {1, 1}), "");
}

TEST(LaunchComment, ReadsVersionOne) {
  auto launches = llvm::cantFail(findLaunches(
      "// launch: the grid below\n"
      "; run: in=1,2 out=3,4\n"
      "  // launch-v1: --entry 'a b' --groups=2,3 --group-size 4 \\\n"
      "  //   --input 2xf32 --spec 7:i8=1 --expect 0:1xf32=2 --atol 0.5 --rtol "
      "0\n"));
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_EQ(launches[0].line, 2U);
  TestCase run = llvm::cantFail(parseTestCase(launches[0].options));
  EXPECT_THAT(run.launch.inputs,
              testing::ElementsAre(wordBuffer({1, 2}, 64), wordBuffer({}, 64)));
  EXPECT_THAT(wordsOf(run.expected.at(1)), testing::ElementsAre(3, 4));

  TestCase full = llvm::cantFail(parseTestCase(launches[1].options));
  EXPECT_EQ(full.launch.entry, "a b");
  EXPECT_EQ(full.launch.groups, (Extent{2, 3, 1}));
  EXPECT_EQ(full.launch.groupSize, (Extent{4, 1, 1}));
  EXPECT_EQ(full.launch.specConstants.at(7), data("i8=1"));
  EXPECT_EQ(full.expected.at(0), data("1xf32=2"));
  EXPECT_EQ(full.tolerance.absolute, 0.5);
  EXPECT_EQ(full.tolerance.relative, 0);
}

TEST(LaunchComment, CountsInAnySpellingIfOptionsFollow) {
  for (StringRef comment :
       {"// Launch: --input 1xi32", "/// LAUNCH : --input 1xi32",
        "//launch:--input 1xi32", ";; launch --input 1xi32",
        "// Launch-V1: --input 1xi32", "/// launch: \\\n/// --input 1xi32"})
    EXPECT_EQ(llvm::cantFail(findLaunches(comment)).at(0).options,
              "--input 1xi32");
  EXPECT_EQ(llvm::cantFail(findLaunches("// RUN : in=1 out=2")).size(), 1U);
  for (StringRef prose : {"// Launch: one group of 64", "// Launch -- twice",
                          "// RUN: spv-run %s", "// Launch: - first item"})
    EXPECT_TRUE(llvm::cantFail(findLaunches(prose)).empty()) << prose.str();
}

TEST(LaunchComment, IsAnErrorIfItOnlyResemblesOne) {
  for (StringRef text :
       {"//! launch: --groups 2", "// Launch: -groups 2",
        "// launch: \u2013groups 2", "// launch:\u00A0--groups 2",
        "//\u00A0launch: --groups 2", "// launch 2: --groups 2",
        "spirv.Return // launch: --groups 2", "// launch:\n// --groups 2"})
    EXPECT_TRUE(llvm::errorToBool(findLaunches(text).takeError()))
        << text.str();
  for (StringRef text : {"// `launch: --groups 2` would do",
                         "// Launch:", R"(OpName %f "; launch: --groups 2")"})
    EXPECT_TRUE(llvm::cantFail(findLaunches(text)).empty()) << text.str();
}

TEST(LaunchComment, MayStartOnTheNextLine) {
  EXPECT_EQ(llvm::cantFail(findLaunches("// launch: \\\n// --groups 2"))
                .at(0)
                .options,
            "--groups 2");
}

TEST(LaunchComment, RefusesWhatItDoesNotKnow) {
  auto problem = [](auto result) { return llvm::toString(result.takeError()); };
  EXPECT_THAT(problem(findLaunches("\n// launch-v2: --input i32")),
              HasSubstr("line 2: this release reads version 1"));
  EXPECT_THAT(problem(findLaunches("// launch: --input i32 \\\nmodule {}")),
              HasSubstr("but no comment follows"));
  for (std::string words :
       {"in=1", "in=1 out=1 2", "in=1 out=0, 9", "out=1 in=1"})
    EXPECT_THAT(problem(findLaunches("// run: " + words)),
                HasSubstr("out=WORDS"));
  EXPECT_THAT(
      problem(findLaunches("// launch: --input 1xi32\n// --expect 0:1xi32")),
      HasSubstr("line 2: the launch above must end with"));
  EXPECT_THAT(problem(parseTestCase(
                  "--input 1xi32 --expect 0:1xi32=1 --expect 0:1xi32=2")),
              HasSubstr("a second --expect"));
  EXPECT_THAT(problem(parseTestCase("--device vulkan")),
              HasSubstr("no such option"));
  EXPECT_THAT(problem(parseTestCase("--input")), HasSubstr("needs a value"));
  EXPECT_THAT(problem(parseTestCase("--groups 1,0")), HasSubstr("at least 1"));
  EXPECT_THAT(problem(parseTestCase("--input 2xi32 --expect 0:2xf32")),
              HasSubstr("does not fit"));
  EXPECT_THAT(problem(parseTestCase("--input 2xi32 --expect 1:2xi32")),
              HasSubstr("is not a buffer"));
}

TEST(Npy, KeepsBFloat16AsRawBytes) {
  std::string file = llvm::cantFail(encodeNpy(data("2xbf16=1.5,-2")));
  EXPECT_THAT(file, HasSubstr("'<V2'"));
  EXPECT_EQ(show(decodeNpy(file)), "2xbf16=1.5 -2");
}

TEST(Torch, ReadsWhatItWrites) {
  for (StringRef text :
       {"2x3xf32=1 2 3 4 5 6", "2xbf16=1.5 -2", "1xui8=200", "i64=-7"})
    EXPECT_EQ(show(decodeTorch(llvm::cantFail(encodeTorch(data(text))))), text);
}

std::string archiveOf(StringRef pickle) {
  return llvm::cantFail(
      encodeZip({{"t/data.pkl", pickle}, {"t/data/7", "\1\2\3\4\5\6\7"}}));
}

/// Offset 1, shape (3, 2) and strides (1, 3).
constexpr llvm::StringLiteral kTransposed =
    "\x80\2ctorch._utils\n_rebuild_tensor_v2\nq\1(("
    "\x8c\7storagectorch\nCharStorage\n"
    "\x8c\0017\x8c\3cpuK\7tQK\1K\3K\2\x86K\1K\3\x86\x89tR.";

TEST(Torch, FollowsStrides) {
  std::string file = archiveOf(kTransposed);
  EXPECT_EQ(show(decodeTorch(file)), "3x2xi8=2 5 3 6 4 7");
  EXPECT_EQ(show(decodeTorch(file, kMaxLaunchBytes, TensorOrder::Storage)),
            "6xi8=2 3 4 5 6 7");
}

TEST(Torch, RefusesAnythingButOneWholeTensor) {
  for (StringRef pickle : {"cbuiltins\nprint\n)R.", "]."})
    EXPECT_THAT(show(decodeTorch(archiveOf(pickle))),
                HasSubstr("other than one dense tensor"));
  std::string shifted = kTransposed.str();
  shifted[shifted.find("QK") + 2] = 2;
  EXPECT_THAT(show(decodeTorch(archiveOf(shifted))),
              HasSubstr("does not fit its storage"));
  for (size_t size = 1; size < kTransposed.size(); ++size)
    EXPECT_THAT(show(decodeTorch(archiveOf(kTransposed.take_front(size)))),
                HasSubstr("cut short"));
  std::string file = archiveOf(kTransposed);
  for (size_t size = 4; size < file.size(); ++size)
    EXPECT_THAT(show(decodeTorch(file.substr(0, size))),
                HasSubstr("cut short"));
}

} // namespace
