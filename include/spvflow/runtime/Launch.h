//===- Launch.h - What a kernel is given, and what came of it ---*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_LAUNCH_H
#define SPVFLOW_RUNTIME_LAUNCH_H

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spvflow::runtime {

/// Signedness decides only how an integer is printed.
enum class ElementType : uint8_t {
  I8,
  I16,
  I32,
  I64,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
};

/// A buffer, or a scalar where the shape is empty. The shape {0}, without any
/// bytes, stands for a kernel's null pointer.
struct Data {
  ElementType type = ElementType::I32;
  std::vector<uint64_t> shape;
  /// The elements, in row-major order and host byte order.
  std::vector<uint8_t> bytes;
  /// Whether these I8 elements came from NumPy's Booleans, and are saved so.
  bool isBoolean = false;

  bool operator==(const Data &) const = default;
};

/// Sizes along x, y and z.
using Extent = std::array<uint32_t, 3>;

/// Where a shader expects a buffer.
struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  bool operator==(const Binding &) const = default;
};

struct Launch {
  /// May be empty where the module has one compute entry point.
  std::string entry;
  Extent groups = {1, 1, 1};
  /// By default the size that the module declares, or else one invocation.
  std::optional<Extent> groupSize;
  /// A kernel's parameters in order. For a shader, its buffers in order of set
  /// and binding, followed by its push constants.
  std::vector<Data> inputs;
  /// Scalars, by SpecId.
  std::map<uint32_t, Data> specConstants;
  /// If not empty, the set and binding of each buffer in `inputs`. The buffers
  /// may then be in any order, and the module may lack some of them, the push
  /// constants or a specialization constant.
  std::vector<Binding> bindings;
  /// For the interpreter: unless zero, it overrides the size in the options.
  uint32_t subgroupSize = 0;
  /// For the interpreter: detect races, whatever the options say.
  bool detectRaces = false;
};

enum class Status : uint8_t {
  /// The device ran the launch. No other status comes with values.
  Computed,
  /// A simulated driver built and launched the kernel, and executed nothing.
  Accepted,
  /// The launch does not fit the entry point, or is over a limit.
  BadLaunch,
  /// spirv-val rejects the binary, so no device was given it.
  Invalid,
  /// The device is absent, or cannot run a module of this kind.
  Unsupported,
  /// The program has no defined result: it leaves a buffer, say.
  Fault,
  /// The step budget or the time ran out.
  Exhausted,
  /// The driver refused the module, reported an error or crashed.
  Failed,
};

/// What the interpreter stored in a byte of a buffer.
enum class Content : uint8_t {
  /// Part of an integer, or of what the buffer's type says.
  Plain,
  /// Padding, which a device may fill with anything.
  Padding,
  /// Part of a float that the buffer's type does not show.
  F16,
  BF16,
  F32,
  F64,
};

/// Where an op is: at a line of a text, or at a word of a binary.
struct Position {
  /// Empty where the position is unknown.
  std::string file;
  /// From 1; zero in a binary.
  unsigned line = 0;
  unsigned column = 0;
  std::optional<size_t> word;
};

/// Something suspect in a launch that the interpreter went on with.
struct Warning {
  /// These are as in Outcome.
  std::string rule;
  std::string message;
  Position position;
};

/// An access past the end of a buffer.
struct Overrun {
  size_t input = 0;
  /// The bytes that the buffer would need.
  uint64_t size = 0;
};

struct Outcome {
  Status status = Status::Unsupported;
  /// Who answered, such as "interpreter" or "vulkan: NVIDIA H100".
  std::string device;
  /// Why the status is not Computed.
  std::string message;
  /// Where in the module, such as "file:line:column", if that is known.
  std::string location;
  /// The launch's inputs as the kernel left them, in the same order. One that
  /// stands for workgroup memory, or is passed by value, is unchanged.
  std::vector<Data> values;
  /// The subgroup size that the device used; zero if it does not tell.
  uint32_t subgroupSize = 0;
  /// From the interpreter, for the leading `values`: one for each byte, or none
  /// if all are plain.
  std::vector<std::vector<Content>> contents;
  /// Why another device need not give these values, if so.
  std::string caveat;
  /// From a driver: a sentence on its known faults that could explain the
  /// failure, or the values if they turn out to be wrong. Empty without any.
  std::string knownFault;
  /// From the interpreter: the kind of problem, such as "data-race".
  std::string rule;
  /// The parts of `location`.
  Position position;
  /// The other access of a race, or where an undefined value comes from.
  Position relatedPosition;
  /// At most one for each op.
  std::vector<Warning> warnings;
  /// What `printf` and `DebugPrintf` have written.
  std::string printed;
  /// From the interpreter, if that is the fault.
  std::optional<Overrun> overrun;
};

} // namespace spvflow::runtime

#endif // SPVFLOW_RUNTIME_LAUNCH_H
