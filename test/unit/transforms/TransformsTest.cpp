//===- TransformsTest.cpp - Each pass, before and after -------------------===//
//
// test/cases/transforms has a file of examples for each pass in cfg/transforms:
//
//   === What the example shows [option]
//   the function before, as FlatText.h spells it
//   ---
//   the function afterwards, or "unchanged", or "error at ^block: message"
//
//===----------------------------------------------------------------------===//

#include "cfg/transforms/FitRegions.h"
#include "cfg/transforms/LegalizeEdges.h"
#include "cfg/transforms/OrderCases.h"
#include "cfg/transforms/RemoveIllegalPhis.h"
#include "cfg/transforms/RestoreDominance.h"
#include "cfg/transforms/RouteExits.h"
#include "cfg/transforms/structurize/Structurize.h"
#include "test/unit/support/Files.h"
#include "test/unit/transforms/FlatText.h"

#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

using namespace llvm;
using namespace spvflow::cfg;
using namespace spvflow::test;

namespace {
struct Example {
  Example(StringRef heading, StringRef text)
      : heading(heading), module(!has("kernel")),
        function(parseFlat(text, module)) {}

  bool has(StringRef option) const {
    return heading.contains(("[" + option + "]").str());
  }

  ConstructTree tree() const {
    ConstructTree result(function.flat, has("kernel")
                                            ? ConstructTree::Rules::Declared
                                            : ConstructTree::Rules::Shader);
    if (result.violation())
      ADD_FAILURE() << "not structured: " << result.violation()->message;
    return result;
  }

  template <typename Result>
  void notice(const std::variant<Result, FlatProblem> &result) {
    if (const auto *refusal = std::get_if<FlatProblem>(&result))
      problem = *refusal;
  }

  StringRef heading;
  TextModule module;
  TextFunction function;
  std::optional<FlatProblem> problem;
};

void checkExamples(StringRef name,
                   function_ref<void(Example &, FlatFunction &)> pass) {
  std::string file =
      readFile(sourcePath(("test/cases/transforms/" + name + ".flat").str()));
  SmallVector<StringRef> examples;
  StringRef(file).split(examples, "=== ", /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  ASSERT_FALSE(examples.empty());
  for (StringRef text : examples) {
    auto [heading, rest] = text.split('\n');
    auto [before, after] = rest.split("---\n");
    SCOPED_TRACE(heading.str());
    Example example(heading, before);
    ASSERT_EQ(printFlat(example.function, example.module), before.str());
    pass(example, example.function.flat);
    std::string actual =
        example.problem
            ? "error at " + example.function.labels.at(example.problem->block) +
                  ": " + example.problem->message + "\n"
            : printFlat(example.function, example.module);
    after = after.rtrim();
    EXPECT_EQ(actual, after == "unchanged" ? before.str() : after.str() + "\n");
  }
}

TEST(Transforms, LegalizeEdges) {
  checkExamples("legalize-edges", [](Example &example, FlatFunction &flat) {
    std::optional<ConstructTree> tree;
    if (!example.has("unstructured"))
      tree = example.tree();
    legalizeEdges(flat, example.module, tree ? &*tree : nullptr,
                  {.isKernel = example.has("kernel"),
                   .labelsMustDiffer = example.has("distinct labels")});
  });
}

TEST(Transforms, OrderCases) {
  checkExamples("order-cases", [](Example &example, FlatFunction &flat) {
    orderCases(flat, example.tree());
  });
}

TEST(Transforms, RemoveIllegalPhis) {
  checkExamples("remove-illegal-phis",
                [](Example &example, FlatFunction &flat) {
                  example.problem = removeIllegalPhis(flat, example.module);
                });
}

TEST(Transforms, RestoreDominance) {
  checkExamples("restore-dominance", [](Example &example, FlatFunction &flat) {
    restoreDominance(flat, example.module);
  });
}

TEST(Transforms, RouteExits) {
  checkExamples("route-exits", [](Example &example, FlatFunction &flat) {
    routeExits(flat, example.module, example.tree());
  });
}

TEST(Transforms, FitRegions) {
  checkExamples("fit-regions", [](Example &example, FlatFunction &flat) {
    example.notice(fitRegions(flat, example.module));
  });
}

TEST(Transforms, Structurize) {
  checkExamples("structurize", [](Example &example, FlatFunction &flat) {
    example.notice(structurize(flat, example.module));
    // Whatever it makes must be structured.
    example.tree();
  });
}
} // namespace
