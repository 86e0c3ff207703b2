//===- Generator.h - Launches that may tell two apart -----------*- C++ -*-===//
//
// Inputs mix small numbers, which serve as counts and indices, with boundary
// values and with the constants of both modules and their neighbours. Many such
// launches leave a buffer, so launches that proved defined are also mutated.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_VALIDATE_EQUIVALENCE_GENERATOR_H
#define SPVFLOW_VALIDATE_EQUIVALENCE_GENERATOR_H

#include "validate/equivalence/Runner.h"

#include <random>

namespace spvflow::equivalence {

class Generator {
public:
  explicit Generator(const Runner &runner);

  /// The launches are the same on every machine.
  runtime::Launch next();
  /// Makes a defined launch, which must be portable, a base for mutations.
  void keep(const runtime::Launch &launch);

  /// A launch of one group whose inputs are zero, where a buffer of unknown
  /// length has at least `openBytes`. It is not yet portable.
  runtime::Launch makeBlank(uint64_t openBytes) const;
  /// Whether the launch's floats are all far from overflow and underflow.
  bool isModerate(const runtime::Launch &launch) const;

private:
  enum Style : uint8_t { Small, Tiny, Sprinkled, Boundary, Bits, kStyles };
  /// A scalar in an input.
  struct Field {
    uint64_t offset;
    runtime::ElementType type;
  };

  void addConstants(const Routine &routine);
  void findTypes();
  /// Null if the input's type is not known.
  const Type *typeOfInput(const runtime::Launch &launch, size_t input) const;
  std::vector<Field> fieldsOf(const runtime::Launch &launch, size_t input,
                              size_t limit) const;
  uint64_t below(uint64_t bound) { return random() % bound; }
  uint64_t draw(runtime::ElementType type, Style style);
  uint64_t drawBoundary(runtime::ElementType type);
  uint64_t drawFloat(runtime::ElementType type, Style style);
  runtime::Launch makeFresh();
  void mutate(runtime::Launch &launch);

  const Runner &runner;
  std::mt19937_64 random{1};
  unsigned count = 0;
  /// Whether this launch may hold any float, or only moderate ones.
  bool allowsAnyFloat = true;
  std::vector<int64_t> integers;
  std::vector<double> floats;
  /// What the first side's parameters hold, followed by its push constants.
  std::vector<const Type *> types;
  std::vector<runtime::Launch> defined;
};

} // namespace spvflow::equivalence

#endif // SPVFLOW_VALIDATE_EQUIVALENCE_GENERATOR_H
