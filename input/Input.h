//===- Input.h - Users' files, as they have them ----------------*- C++ -*-===//
//
// Every command reads its inputs through this file, in two steps:
//
//   path --readInput--> Input --loadModule--> a verified spirv.module
//
// The first step takes any kind of file and the second takes MLIR.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_INPUT_INPUT_H
#define SPVFLOW_INPUT_INPUT_H

#include "binary/Module.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace spvflow::input {

constexpr size_t kMaxInputBytes = size_t{256} << 20;

/// How deeply MLIR input may nest its regions, types and attributes: twice
/// what SPIR-V allows control flow.
constexpr unsigned kMaxInputNesting = 2048;

enum class InputKind { MlirText, MlirBytecode, Binary, Assembly };

struct Input {
  /// What messages and locations call it: the path, or "<stdin>".
  std::string name;
  InputKind kind;
  /// Text is UTF-8 with LF line ends and no byte-order mark. A binary is as it
  /// was in the file; binary::Module::parseBytes takes either byte order.
  std::string contents;

  bool isMlir() const {
    return kind == InputKind::MlirText || kind == InputKind::MlirBytecode;
  }
  /// A line of text, counted from 1; empty if there is none such.
  llvm::StringRef line(unsigned number) const;
};

/// Reads a file, or standard input for "-", and tells its kind by its content.
/// An error names the cause (unreadable, empty, too large, GLSL source) but not
/// the path.
llvm::Expected<Input> readInput(llvm::StringRef path);

/// readInput for bytes that are already in memory.
llvm::Expected<Input> makeInput(llvm::StringRef name, std::string bytes);

/// The module of an input that is a binary or assembly.
llvm::Expected<binary::Module> readBinary(const Input &input);

/// Whether text has nothing but spaces and comments.
bool isBlank(llvm::StringRef text);

/// A single-threaded context with the SPIR-V dialect. It loads the usual
/// dialects of host code on demand, and admits the attributes of all others.
std::unique_ptr<mlir::MLIRContext> createContext();

/// Parses MLIR and returns one spirv.module, verified and detached from what
/// was around it. The module may be top-level, nested in other ops, or a run of
/// bare SPIR-V ops under a `spirv.target_env`; see completeModule for what is
/// derived. Of a log of IR dumps, the last dump with SPIR-V in it is read.
///
/// `choice` is a module's name or its position, counted from 1; without it the
/// input must hold one module only. Reports through diagnostics and returns
/// null on failure. Deep input needs a stack of up to 32 MiB.
mlir::OwningOpRef<mlir::spirv::ModuleOp>
loadModule(const Input &input, mlir::MLIRContext *context,
           llvm::StringRef choice = {});

/// The SPIR-V in an MLIR input. Both lists are empty after an error.
struct Contents {
  std::vector<mlir::OwningOpRef<mlir::spirv::ModuleOp>> modules;
  /// The SPIR-V objects of its `gpu.binary` ops. They are numbered after the
  /// modules, and have names such as "k.mlir[@kernels]".
  std::vector<Input> binaries;
  /// Whether the error was that the input does not parse.
  bool isUnreadable = false;
};

/// loadModule for commands that take binaries too. It gives one module or one
/// binary.
Contents loadOne(const Input &input, mlir::MLIRContext *context,
                 llvm::StringRef choice);

/// The same, but without a `choice` it gives all modules and binaries.
Contents loadAll(const Input &input, mlir::MLIRContext *context,
                 llvm::StringRef choice = {});

} // namespace spvflow::input

#endif // SPVFLOW_INPUT_INPUT_H
