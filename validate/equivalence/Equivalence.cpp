//===- Equivalence.cpp - The public entry point ---------------------------===//

#include "runtime/launch/TestCase.h"
#include "support/FindingText.h"
#include "validate/equivalence/Compare.h"

using namespace spvflow::equivalence;

namespace spvflow {
namespace {

llvm::Expected<std::unique_ptr<Subject>> load(ModuleSource source) {
  llvm::Expected<input::Input> input =
      input::makeInput(source.name, source.contents.str());
  auto subject = input ? Subject::load(*input) : input.takeError();
  if (subject)
    return subject;
  // Callers know no error type of ours, so the place goes into the text.
  Finding finding = findingOf(subject.takeError(), source.name);
  return llvm::createStringError(describePlace(finding.place) + ": " +
                                 finding.message);
}

Equivalence::Message messageOf(const Note &note) {
  return {note.message, note.place.file, note.place.line, note.place.column,
          note.place.word};
}

} // namespace

llvm::StringRef Equivalence::verdictName() const {
  return equivalence::verdictName(verdict);
}

llvm::Expected<Equivalence>
checkEquivalence(ModuleSource before, ModuleSource after,
                 const EquivalenceOptions &options) {
  Both<std::unique_ptr<Subject>> subjects;
  if (llvm::Error error = load(before).moveInto(subjects[kBefore]))
    return error;
  if (llvm::Error error = load(after).moveInto(subjects[kAfter]))
    return error;
  llvm::Expected<Comparison> comparison =
      compare(*subjects[kBefore], *subjects[kAfter], options);
  if (!comparison)
    return comparison.takeError();

  Equivalence result{.verdict = comparison->verdict,
                     .entry = comparison->entry,
                     .assumptions = comparison->assumptions,
                     .counterexample = comparison->counterexample,
                     .agreeingLaunches = comparison->agreeingLaunches};
  if (result.verdict != Equivalence::Equivalent)
    result.messages.push_back(messageOf(comparison->finding));
  for (const Note &note : comparison->finding.notes)
    result.messages.push_back(messageOf(note));
  if (result.counterexample)
    result.counterexampleOptions =
        runtime::formatLaunch(*result.counterexample);
  return result;
}

} // namespace spvflow
