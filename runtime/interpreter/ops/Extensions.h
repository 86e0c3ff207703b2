//===- Extensions.h - What the files of extension ops share -----*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_INTERPRETER_OPS_EXTENSIONS_H
#define SPVFLOW_RUNTIME_INTERPRETER_OPS_EXTENSIONS_H

#include "runtime/interpreter/Semantics.h"

namespace spvflow::interpreter {

// These give the meaning of an imported function, or null. `name` is without
// C++ mangling, and the entry's `prepare` finds it in Instruction::strings.

const Semantics *findMatrixEngineImport(llvm::StringRef name);
const Semantics *findBlockImport(llvm::StringRef name);
const Semantics *findAssertionImport(llvm::StringRef name);
const Semantics *findDeviceLibraryImport(llvm::StringRef name);

/// "foo" for "_Z3fooi". A name that is not mangled stays as it is.
llvm::StringRef baseNameOf(llvm::StringRef linkageName);

/// Reports a fault unless the subgroup is full and all its lanes are active.
bool checkFullSubgroup(const Group &group);
/// Reports a fault unless the operands from `first` up to `end` are defined and
/// the same in all active lanes.
bool checkUniform(const Group &group, size_t first, size_t end);

/// An integer of `bytes` bytes, for accesses that do not go by a pointee type.
inline Type integerOfSize(unsigned bytes) {
  return {.kind = Type::Int, .width = 8 * bytes, .cells = 1, .size = bytes};
}

/// An entry for an instruction that all lanes of its scope execute together.
constexpr Semantics collective(llvm::StringRef names,
                               void (*run)(const Group &),
                               void (*prepare)(Preparation &) = nullptr) {
  return {.names = names, .prepare = prepare, .runGroup = run, .uniform = true};
}

} // namespace spvflow::interpreter

#endif // SPVFLOW_RUNTIME_INTERPRETER_OPS_EXTENSIONS_H
