//===- Growth.cpp - Instructions and memory of each stage, by size --------===//
//
// growth.py runs this under callgrind, which writes a file for each
// measurement, named "STAGE/SHAPE COUNT HEAP-BYTES" inside. An argument keeps
// to the measurements whose "STAGE/SHAPE" it matches.
//
// `--write FOLDER` instead writes the inputs on which growth.py runs the
// commands, as SHAPE/COUNT.mlir and SHAPE/COUNT.spv. The one in least/ shows
// their fixed costs.
//
//===----------------------------------------------------------------------===//

#include "bench/Heap.h"
#include "bench/Shapes.h"
#include "bench/Tangles.h"
#include "cfg/rules/Check.h"
#include "dialect/Workarounds.h"
#include "input/Dumps.h"
#include "input/Input.h"
#include "input/Limits.h"
#include "input/Print.h"
#include "spvflow/deserializer/Deserialize.h"
#include "spvflow/runtime/Interpreter.h"
#include "validate/prover/Prove.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <valgrind/callgrind.h>

using namespace mlir;
using namespace spvflow;
using namespace spvflow::bench;

namespace {
/// With them, the text of a nest would be quadratic in its depth.
std::string withoutIndents(StringRef text) {
  std::string result;
  for (StringRef line : llvm::split(text, '\n'))
    (result += line.ltrim()) += '\n';
  return result;
}

/// One module in the forms that the stages take.
struct Subject {
  spirv::ModuleOp source;
  binary::Module binary =
      llvm::cantFail(binary::Module::parse(serializeOrDie(source)));
  validate::Inspection inspection{binary, "subject"};
  std::string text = withoutIndents(input::printModule(source));
};

struct Stage {
  const char *name;
  /// Returns whether all went well.
  bool (*run)(Subject &subject);
};

constexpr Stage kStages[] = {
    {"scan",
     [](Subject &subject) {
       dialect::respellSwitches(subject.text);
       return input::findDumps(subject.text).empty() &&
              !input::findExcess(subject.text, input::kMaxInputNesting);
     }},
    {"serialize",
     [](Subject &subject) { return !serializeOrDie(subject.source).empty(); }},
    {"check",
     [](Subject &subject) {
       return cfg::check(
                  llvm::cantFail(binary::Module::parse(subject.binary.words())))
           .empty();
     }},
    {"draw",
     [](Subject &subject) {
       llvm::raw_null_ostream out;
       subject.inspection.writeDot(out);
       return true;
     }},
    {"deserialize",
     [](Subject &subject) {
       // Freeing it is MLIR's work, and quadratic in the depth.
       return bool(
           deserialize(subject.binary.words(), subject.source.getContext())
               .release());
     }},
    {"prove",
     [](Subject &subject) {
       return validate::prove(subject.source, subject.inspection).verdict ==
              validate::Proof::Proved;
     }},
    {"interpret", [](Subject &subject) {
       return runtime::interpret(subject.source, {}).status ==
              runtime::Status::Computed;
     }}};

void measure(const Stage &stage, Subject &subject, std::string label) {
  bool isDone = false;
  CALLGRIND_ZERO_STATS;
  size_t bytes = peakHeapBytes([&] { isDone = stage.run(subject); });
  label += " " + std::to_string(bytes);
  CALLGRIND_DUMP_STATS_AT(label.c_str());
  if (!isDone)
    llvm::reportFatalInternalError(Twine(label) + " failed");
}

/// `family` is a Shape or a Tangle.
template <typename Family>
void measureAll(const Family &family, ArrayRef<Stage> stages,
                const llvm::Regex &filter) {
  auto nameOf = [&](const Stage &stage) {
    return (Twine(stage.name) + "/" + family.name).str();
  };
  auto chosen = llvm::make_filter_range(
      stages, [&](const Stage &stage) { return filter.match(nameOf(stage)); });
  if (chosen.empty())
    return;
  for (unsigned count : family.counts()) {
    std::unique_ptr<MLIRContext> context = input::createContext();
    OwningOpRef<spirv::ModuleOp> module = family.parse(count, context.get());
    // Tables that are made at first use would hide the growth.
    if (count == family.counts()[0]) {
      Subject warmUp{*module};
      for (const Stage &stage : chosen)
        stage.run(warmUp);
    }
    Subject subject{*module};
    CALLGRIND_START_INSTRUMENTATION;
    for (const Stage &stage : chosen)
      measure(stage, subject, nameOf(stage) + " " + std::to_string(count));
    CALLGRIND_STOP_INSTRUMENTATION;
  }
}

void writeFile(const Twine &path, StringRef bytes) {
  if (llvm::Error error =
          llvm::writeToOutput(path.str(), [&](raw_ostream &out) {
            out << bytes;
            return llvm::Error::success();
          }))
    llvm::reportFatalUsageError(std::move(error));
}

template <typename Family>
void writeModules(const Family &family, const Twine &folder,
                  ArrayRef<unsigned> counts) {
  (void)llvm::sys::fs::create_directories(folder);
  for (unsigned count : counts) {
    std::string stem = (folder + "/" + Twine(count)).str();
    std::unique_ptr<MLIRContext> context = input::createContext();
    writeFile(stem + ".mlir", family.text(count));
    writeFile(stem + ".spv", binary::bytesOf(serializeOrDie(
                                 *family.parse(count, context.get()))));
  }
}

void writeAll(StringRef parent) {
  writeModules(shapeNamed("selections"), parent + "/least", {1U});
  for (const Shape &shape : allShapes())
    writeModules(shape, parent + "/" + shape.name, shape.counts());
  for (const Tangle &tangle : allTangles())
    writeModules(tangle, parent + "/" + tangle.name, tangle.counts());
}
} // namespace

int main(int argc, char **argv) {
  if (argc == 3 && StringRef(argv[1]) == "--write") {
    writeAll(argv[2]);
    return 0;
  }
  llvm::Regex filter(argc > 1 ? argv[1] : ".");
  for (const Shape &shape : allShapes())
    measureAll(shape, kStages, filter);
  // A tangle is no entry point, so the interpreter cannot run it.
  for (const Tangle &tangle : allTangles())
    measureAll(tangle, ArrayRef(kStages).drop_back(), filter);
}
