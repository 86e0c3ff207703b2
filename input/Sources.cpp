//===- Sources.cpp - Quotes the lines that findings are about -------------===//

#include "input/Sources.h"

#include "dialect/Diagnostics.h"
#include "support/FindingText.h"

using namespace llvm;

namespace spvflow::input {

/// Machine-written MLIR can have a line of many megabytes.
constexpr size_t kMaxQuotedLine = 400;

void Sources::add(const Input &input) {
  if (input.kind == InputKind::MlirText || input.kind == InputKind::Assembly)
    buffers[input.name] = texts.AddNewSourceBuffer(
        MemoryBuffer::getMemBufferCopy(input.contents), SMLoc());
}

void Sources::quote(Place &place) {
  unsigned buffer = buffers.lookup(place.file);
  if (!buffer || !place.line)
    return;
  SMLoc start = texts.FindLocForLineAndColumn(buffer, place.line, 1);
  if (!start.isValid())
    return;
  const char *end = texts.getMemoryBuffer(buffer)->getBufferEnd();
  StringRef line = StringRef(start.getPointer(), end - start.getPointer())
                       .take_front(kMaxQuotedLine + 1)
                       .split('\n')
                       .first;
  if (line.size() <= kMaxQuotedLine)
    place.source = line;
}

void Sources::quote(Finding &finding) {
  quote(finding.place);
  for (Note &note : finding.notes)
    quote(note.place);
}

DiagnosticPrinter::DiagnosticPrinter(mlir::MLIRContext *context,
                                     const Input &input)
    : ScopedDiagnosticHandler(context) {
  setHandler([this, &input](mlir::Diagnostic &diagnostic) {
    if (!sources)
      sources.emplace().add(input);
    Finding finding = dialect::findingOf(diagnostic, input.name);
    sources->quote(finding);
    printFinding(errs(), finding);
  });
}

} // namespace spvflow::input
