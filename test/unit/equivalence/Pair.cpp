//===- Pair.cpp - Two modules under comparison ----------------------------===//

#include "test/unit/equivalence/Pair.h"

#include "validate/equivalence/Interface.h"
#include "validate/equivalence/symbolic/SymbolicProver.h"

using namespace spvflow::equivalence;

namespace spvflow::test {

std::unique_ptr<Subject> loadSubject(llvm::StringRef contents) {
  llvm::Expected<input::Input> input = input::makeInput("test", contents.str());
  return llvm::expectedToOptional(input ? Subject::load(*input)
                                        : input.takeError())
      .value_or(nullptr);
}

static Routine entryOf(Subject &subject, size_t index) {
  const Declarations &declarations = subject.declarations();
  return {subject,
          declarations.readEntryPoint(*declarations.entryPoints[index])};
}

Routine firstEntryOf(Subject &subject) { return entryOf(subject, 0); }

bool isProved(Subject &before, Subject &after,
              std::chrono::milliseconds limit) {
  size_t count = before.declarations().entryPoints.size();
  return count == after.declarations().entryPoints.size() &&
         llvm::all_of(llvm::seq(count), [&](size_t index) {
           Routine old = entryOf(before, index), now = entryOf(after, index);
           if (old.entry.model != now.entry.model ||
               findInterfaceDifference({&old, &now}))
             return false;
           SymbolicProver prover({&old, &now});
           return !prover.prove(/*usesSolver=*/false, Deadline(limit))
                       .failure ||
                  !prover.prove(/*usesSolver=*/true, Deadline(limit)).failure;
         });
}

} // namespace spvflow::test
