//===- Reproducer.cpp - A failing program as a file -----------------------===//

#include "fuzz/reducers/Reproducer.h"

#include "input/Print.h"
#include "support/FindingText.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace spvflow::fuzz {

static std::string fileStem(StringRef cause, StringRef text) {
  constexpr size_t kMaxLength = 48;
  std::string stem;
  for (char c : cause.take_front(kMaxLength)) {
    if (isAlnum(c))
      stem += toLower(c);
    else if (!stem.empty() && stem.back() != '-')
      stem += '-';
  }
  return formatv("{0}-{1:x-6}", StringRef(stem).rtrim('-'),
                 xxh3_64bits(text) >> 40);
}

input::Input writeReproducer(const TestProgram &program, StringRef cause,
                             StringRef origin, StringRef replay) {
  std::string text;
  raw_string_ostream out(text);
  StringRef comment = program.module ? "// " : "; ";
  for (auto [label, words] : {std::pair("Cause: ", cause),
                              {"Found by: spv-fuzz ", origin},
                              {"Replay: ", replay}}) {
    std::string line = printable(words);
    replace(line, '\n', ' ');
    out << comment << label << line << '\n';
  }
  for (const runtime::TestCase &testCase : program.testCases)
    out << comment << "launch: " << formatTestCase(testCase) << '\n';
  if (program.module) {
    out << StringRef(input::printModule(*program.module)).rtrim() << '\n';
    return {fileStem(cause, text) + ".mlir", input::InputKind::MlirText, text};
  }
  Expected<std::string> assembly = binary::disassemble(program.words());
  if (assembly)
    return {fileStem(cause, text += *assembly) + ".spvasm",
            input::InputKind::Assembly, text};
  // Not every broken binary has an assembly form.
  consumeError(assembly.takeError());
  return {fileStem(cause, program.input.contents) + ".spv",
          input::InputKind::Binary, program.input.contents};
}

std::string drawAsWritten(const TestProgram &program) {
  SmallVector<uint32_t> words;
  if (program.module) {
    mlir::ScopedDiagnosticHandler silence(program.module.get().getContext(),
                                          [](mlir::Diagnostic &) {});
    (void)serialize(*program.module, words,
                    {.structurize = Structurize::Never});
  } else {
    append_range(words, program.words());
  }
  std::string picture;
  raw_string_ostream out(picture);
  if (auto module = expectedToOptional(binary::Module::parse(words)))
    validate::Inspection(*module, "").writeDot(out);
  return picture;
}

unsigned countBlocks(const TestProgram &program) {
  unsigned largest = 0, count = 0;
  if (program.module) {
    for (mlir::Operation &function : *program.module.get().getBody()) {
      count = 0;
      function.walk(
          [&](mlir::Block *) { largest = std::max(largest, ++count); });
    }
  } else if (auto module =
                 expectedToOptional(binary::Module::parse(program.words()))) {
    for (const binary::Instruction &inst : module->instructions()) {
      if (inst.opcode() == spv::Op::OpFunction)
        count = 0;
      largest = std::max(largest, count += inst.opcode() == spv::Op::OpLabel);
    }
  }
  return largest;
}

} // namespace spvflow::fuzz
