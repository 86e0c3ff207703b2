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

Routine firstEntryOf(Subject &subject) {
  const Declarations &declarations = subject.declarations();
  return {subject,
          declarations.readEntryPoint(*declarations.entryPoints.front())};
}

bool isProved(Subject &before, Subject &after,
              std::chrono::milliseconds limit) {
  Routine old = firstEntryOf(before), now = firstEntryOf(after);
  if (findInterfaceDifference({&old, &now}))
    return false;
  SymbolicProver prover({&old, &now});
  return !prover.prove(/*usesSolver=*/false, Deadline(limit)).failure ||
         !prover.prove(/*usesSolver=*/true, Deadline(limit)).failure;
}

} // namespace spvflow::test
