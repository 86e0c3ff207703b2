//===- TypeDepth.h - How deeply types and constants may nest ----*- C++ -*-===//

#ifndef SPVFLOW_BINARY_TYPEDEPTH_H
#define SPVFLOW_BINARY_TYPEDEPTH_H

namespace spvflow::binary {

/// The translators, the prover and the interpreter recurse once for each level
/// of a type or constant, and refuse one that is deeper than this.
constexpr unsigned kMaxTypeDepth = 1024;

} // namespace spvflow::binary

#endif // SPVFLOW_BINARY_TYPEDEPTH_H
