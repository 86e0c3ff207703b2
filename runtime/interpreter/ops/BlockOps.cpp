//===- BlockOps.cpp - Block loads and stores of a subgroup ----------------===//
//
// A 2D block is padded, and then transposed or transformed if the instruction
// says so. That gives a run of bytes in row-major order, which is dealt to the
// lanes a few bytes at a time. SPV_INTEL_2d_block_io, OpenCL's functions and
// the GenISA intrinsics differ only in their operands and in that number of
// bytes.
//
//===----------------------------------------------------------------------===//

#include "runtime/interpreter/Access.h"
#include "runtime/interpreter/ops/Extensions.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;

namespace spvflow::interpreter {
namespace {

enum class Mode : uint8_t { Load, Transform, Transpose, Store };

/// The constants of a 2D block instruction. Once that is prepared, they are its
/// literals, and the operands that describe the Region come first.
struct Shape {
  Mode mode;
  /// In bytes.
  uint64_t elementSize;
  /// In elements, before any transposition.
  uint64_t width;
  uint64_t height;
  uint64_t count;

  static Shape of(const Step &step) {
    return {static_cast<Mode>(step.literal(0)), step.literal(1),
            step.literal(2), step.literal(3), step.literal(4)};
  }
  /// The rows that a transform packs into 32 bits.
  uint64_t packing() const {
    return mode == Mode::Transform ? 4 / elementSize : 1;
  }
  /// Of one row in the lanes, and of one block, in elements and with padding.
  uint64_t rowLength() const {
    return llvm::PowerOf2Ceil(mode == Mode::Transpose ? height : width) *
           packing();
  }
  uint64_t blockLength() const {
    return rowLength() * (mode == Mode::Transpose
                              ? width
                              : llvm::divideCeil(height, packing()));
  }
  /// The column and row in memory of element `index` of a block in the lanes.
  std::pair<uint64_t, uint64_t> placeOf(uint64_t index) const {
    uint64_t row = index / rowLength(), column = index % rowLength();
    if (mode == Mode::Transpose)
      return {row, column};
    return {column / packing(), row * packing() + column % packing()};
  }
};

/// The 2D memory that is accessed, and where the first block starts in it.
struct Region {
  Cell base;
  /// In bytes, rows and bytes.
  int64_t width;
  int64_t height;
  int64_t pitch;
  /// In elements and rows.
  int64_t x;
  int64_t y;
};

/// The restriction of SPV_INTEL_2d_block_io that is broken; else empty. Every
/// buffer counts as starting at a multiple of 64 bytes.
std::string findViolation(const Shape &shape, const Region &region) {
  constexpr int64_t kMaxExtent = 1 << 24;
  auto size = static_cast<int64_t>(shape.elementSize);
  int64_t offset = pointer::offsetOf(region.base.bits);
  if (offset % 64)
    return formatv(
        "the base, at offset {0} of its buffer, is not aligned to 64 bytes",
        offset);
  if (region.width < 64 || region.width > kMaxExtent)
    return formatv("the memory width, {0} bytes, is not between 64 and 2^24",
                   region.width);
  if (int64_t unit = std::max<int64_t>(size, 4); region.width % unit)
    return formatv("the memory width, {0} bytes, is not a multiple of {1}",
                   region.width, unit);
  if (region.height < 1 || region.height > kMaxExtent)
    return formatv("the memory height, {0}, is not between 1 and 2^24",
                   region.height);
  if (region.pitch < region.width)
    return formatv("the pitch, {0} bytes, is less than the memory width, {1}",
                   region.pitch, region.width);
  if (region.pitch % 16)
    return formatv("the pitch, {0} bytes, is not a multiple of 16",
                   region.pitch);
  if (size < 4 && region.x % (4 / size))
    return formatv("the first column, {0}, is not a multiple of {1}", region.x,
                   4 / size);
  return {};
}

/// How the bytes of the padded blocks are dealt to the lanes.
struct Dealing {
  /// The bytes that a lane gets at a time.
  uint64_t unit;
  /// Each block starts at a multiple of this.
  uint64_t blockAlignment;
};

/// Takes an element's lane, its offset in that lane's data, and its address;
/// none for padding and for an element outside the region.
using ElementVisitor = llvm::function_ref<void(const Lane &, uint64_t offset,
                                               std::optional<Cell>)>;

void forEachElement(const Group &group, const Shape &shape,
                    const Region &region, Dealing dealing,
                    ElementVisitor visit) {
  const Lane &leader = group.leader();
  if (std::string problem = findViolation(shape, region); !problem.empty())
    return leader.fault(rule::kUndefinedBehavior,
                        "invalid 2D block access: " + problem);
  uint64_t length = shape.blockLength(), round = dealing.unit * group.size;
  uint64_t blockBytes =
      llvm::alignTo(length * shape.elementSize, dealing.blockAlignment);
  auto columns = region.width / static_cast<int64_t>(shape.elementSize);
  for (uint64_t block = 0; block < shape.count; ++block)
    for (uint64_t index = 0; index < length; ++index) {
      if (!leader.charge(2 * kStepsPerScalar))
        return;
      auto [column, row] = shape.placeOf(index);
      auto x = static_cast<int64_t>(region.x + block * shape.width + column);
      auto y = static_cast<int64_t>(region.y + row);
      std::optional<Cell> address;
      if (column < shape.width && row < shape.height && x >= 0 && x < columns &&
          y >= 0 && y < region.height)
        address = advance(advance(region.base, y, region.pitch), x,
                          shape.elementSize);
      uint64_t byte = block * blockBytes + index * shape.elementSize;
      visit(*group.lanes[byte % round / dealing.unit],
            byte / round * dealing.unit + byte % dealing.unit, address);
    }
}

/// The operands are the base, the width, the height, the pitch, the coordinate
/// and a pointer to the lane's data.
void runBlock(const Group &group) {
  if (!checkFullSubgroup(group) || !checkUniform(group, 0, 5))
    return;
  const Lane &leader = group.leader();
  auto coordinate = [&](size_t axis) {
    return llvm::SignExtend64(leader.cell(4, axis).bits,
                              leader.type(4).scalar().width);
  };
  Region region{leader.cell(0),        leader.signedValue(1),
                leader.signedValue(2), leader.signedValue(3),
                coordinate(0),         coordinate(1)};
  Shape shape = Shape::of(leader);
  uint64_t unit = shape.elementSize *
                  std::max(shape.packing(), shape.rowLength() / group.size);
  // By the extension's text, a lane would get adjacent elements of a transposed
  // row that is longer than the subgroup. Intel's GPUs give it one element at
  // a time, and Triton's attention kernels depend on that.
  if (shape.mode == Mode::Transpose)
    unit = shape.elementSize;
  Type type = integerOfSize(shape.elementSize);
  forEachElement(
      group, shape, region, {unit, unit * group.size},
      [&](const Lane &lane, uint64_t offset, std::optional<Cell> address) {
        Cell own = advance(lane.cell(5), 1, offset);
        if (shape.mode != Mode::Store)
          storeScalar(lane, type, own,
                      address ? loadScalar(lane, type, *address) : Cell());
        else if (address)
          storeScalar(lane, type, *address, loadScalar(lane, type, own));
      });
}

/// The operand of GenISA's write that holds the lane's data.
constexpr size_t kIntrinsicData = 13;

/// GenISA's operands are the base; the width, height and pitch, each less one;
/// and the two coordinates. The data is a value, which has the bytes as the
/// GPU's registers do: one component for each lane in turn.
void runIntrinsic(const Group &group) {
  if (!checkFullSubgroup(group) || !checkUniform(group, 0, 6))
    return;
  const Lane &leader = group.leader();
  auto extent = [&](size_t operand) {
    return static_cast<int64_t>(leader.cell(operand).bits + 1);
  };
  Region region{leader.cell(0),
                extent(1),
                extent(2),
                extent(3),
                leader.signedValue(4),
                leader.signedValue(5)};
  Shape shape = Shape::of(leader);
  bool isStore = shape.mode == Mode::Store;
  const Type &data =
      isStore ? leader.type(kIntrinsicData) : leader.resultType();
  uint64_t unit = data.scalar().size;
  Type type = integerOfSize(shape.elementSize);
  for (const Lane *lane : group.lanes)
    lane->fill({});
  constexpr uint64_t kRegisterBytes = 64;
  forEachElement(
      group, shape, region, {unit, kRegisterBytes},
      [&](const Lane &lane, uint64_t offset, std::optional<Cell> address) {
        size_t index = offset / unit, shift = offset % unit * 8;
        if (!address)
          return;
        if (index >= data.cells)
          return void(lane.malformed());
        if (isStore) {
          Cell value = lane.cell(kIntrinsicData, index);
          return storeScalar(
              lane, type, *address,
              {type.fromMemory(value.bits >> shift), value.undef});
        }
        Cell value = loadScalar(lane, type, *address);
        Cell known = lane.result(index).get(lane.index);
        lane.set(index, {known.bits | value.bits << shift,
                         std::max(known.undef, value.undef)});
      });
}

/// Makes `shape` the instruction's literals, if it is a valid one.
void setShape(Preparation &op, const Shape &shape) {
  auto isExtent = [](uint64_t extent) { return extent && extent <= 1024; };
  uint64_t largest = shape.mode == Mode::Transform ? 2 : 8;
  if (!llvm::isPowerOf2_64(shape.elementSize) || shape.elementSize > largest ||
      !isExtent(shape.width) || !isExtent(shape.height) ||
      !isExtent(shape.count) || shape.width * shape.elementSize % 4)
    return op.malformed();
  op.inst.literals = {static_cast<uint32_t>(shape.mode)};
  for (uint64_t word :
       {shape.elementSize, shape.width, shape.height, shape.count})
    op.inst.literals.push_back(word);
}

bool hasBlockOperands(const Preparation &op) {
  return op.operandCount() == 6 && !op.resultType().cells &&
         op.type(0).kind == Type::Pointer && op.type(4).cells == 2 &&
         op.type(4).scalar().kind == Type::Int &&
         op.type(5).kind == Type::Pointer;
}

template <Mode mode>
void prepareBlock(Preparation &op) {
  auto &operands = op.inst.operands;
  if (operands.size() != 10)
    return op.malformed();
  auto constant = [&](size_t index) { return op.constant(index).value_or(0); };
  setShape(op, {mode, constant(0), constant(1), constant(2), constant(3)});
  operands.erase(operands.begin(), operands.begin() + 4);
  if (mode == Mode::Store)
    std::rotate(operands.begin(), operands.begin() + 1, operands.end());
  if (!hasBlockOperands(op))
    op.malformed();
}

/// Reads a name such as "intel_sub_group_2d_block_read_transform_16b_16r16x2c".
std::optional<Shape> parseBuiltinName(StringRef name) {
  Shape shape{};
  if (!name.consume_front("intel_sub_group_2d_block_"))
    return std::nullopt;
  if (name.consume_front("read_transform_"))
    shape.mode = Mode::Transform;
  else if (name.consume_front("read_transpose_"))
    shape.mode = Mode::Transpose;
  else if (name.consume_front("write_"))
    shape.mode = Mode::Store;
  else if (!name.consume_front("read_"))
    return std::nullopt;
  auto read = [&](uint64_t &number, StringRef suffix) {
    return !name.consumeInteger(10, number) && name.consume_front(suffix);
  };
  if (!read(shape.elementSize, "b_") || !read(shape.height, "r") ||
      !read(shape.width, "x") || !read(shape.count, "c") || !name.empty())
    return std::nullopt;
  shape.elementSize /= 8;
  return shape;
}

void prepareBuiltin(Preparation &op) {
  setShape(op, parseBuiltinName(op.inst.strings[0]).value_or(Shape{}));
  if (!hasBlockOperands(op))
    op.malformed();
}

/// After the region come the bits of an element, the width, height and count of
/// the blocks, whether to transpose, whether to transform, and a cache hint.
template <bool isStore>
void prepareIntrinsic(Preparation &op) {
  auto constant = [&](size_t index) { return op.constant(index).value_or(0); };
  Shape shape{isStore ? Mode::Store : Mode::Load, constant(6) / 8, constant(7),
              constant(8), constant(9)};
  std::optional<uint64_t> transposes = op.constant(10),
                          transforms = op.constant(11);
  const Type &data = isStore ? op.type(kIntrinsicData) : op.resultType();
  if (!transposes || !transforms || *transposes + *transforms + isStore > 1 ||
      !data.scalar().isScalar() || data.scalar().size < shape.elementSize)
    return op.malformed();
  if (*transposes || *transforms)
    shape.mode = *transposes ? Mode::Transpose : Mode::Transform;
  setShape(op, shape);
}

/// SPV_INTEL_subgroups: component `i` of lane `l` is element `i * size + l`.
template <bool isStore>
void runStridedBlock(const Group &group) {
  const Lane &leader = group.leader();
  const Type &data = isStore ? leader.type(1) : leader.resultType();
  if (!data.scalar().isScalar() || leader.type(0).kind != Type::Pointer)
    return void(leader.malformed());
  if (!checkFullSubgroup(group) || !checkUniform(group, 0, 1))
    return;
  // This is what cl_intel_subgroups demands of the block's start.
  constexpr uint64_t kAlignment = isStore ? 16 : 4;
  forEachLane(leader, [&](const Lane &lane) {
    for (int64_t index = 0; index < data.cells; ++index) {
      Cell address = advance(lane.cell(0), index * group.size + lane.index,
                             data.scalar().size);
      AccessOptions options{.alignment = index || lane.index ? 0 : kAlignment};
      if (isStore)
        storeScalar(lane, data.scalar(), address, lane.cell(1, index), options);
      else
        lane.set(index, loadScalar(lane, data.scalar(), address, options));
    }
  });
}

} // namespace

const Semantics *findBlockImport(StringRef name) {
  static constexpr Semantics builtin = collective({}, runBlock, prepareBuiltin);
  static constexpr Semantics read =
      collective({}, runIntrinsic, prepareIntrinsic<false>);
  static constexpr Semantics write =
      collective({}, runIntrinsic, prepareIntrinsic<true>);
  static constexpr std::pair<StringRef, StringRef> kInstructions[] = {
      {"llvm.genx.GenISA.LSC2DBlockPrefetch", "Nop"},
      {"intel_sub_group_2d_block_prefetch_", "Nop"},
      {"intel_sub_group_block_prefetch", "Nop"},
      {"intel_sub_group_block_read", "SubgroupBlockReadINTEL"},
      {"intel_sub_group_block_write", "SubgroupBlockWriteINTEL"},
      {"intel_sub_group_shuffle_down", "SubgroupShuffleDownINTEL"},
      {"intel_sub_group_shuffle_up", "SubgroupShuffleUpINTEL"},
      {"intel_sub_group_shuffle_xor", "SubgroupShuffleXorINTEL"},
      {"intel_sub_group_shuffle", "SubgroupShuffleINTEL"}};
  if (name.starts_with("llvm.genx.GenISA.LSC2DBlockRead."))
    return &read;
  if (name.starts_with("llvm.genx.GenISA.LSC2DBlockWrite."))
    return &write;
  for (auto [prefix, instruction] : kInstructions)
    if (name.starts_with(prefix))
      return findSemantics(instruction);
  return parseBuiltinName(name) ? &builtin : nullptr;
}

llvm::ArrayRef<Semantics> blockSemantics() {
  static constexpr Semantics table[] = {
      collective("Subgroup2DBlockLoadINTEL", runBlock,
                 prepareBlock<Mode::Load>),
      collective("Subgroup2DBlockLoadTransformINTEL", runBlock,
                 prepareBlock<Mode::Transform>),
      collective("Subgroup2DBlockLoadTransposeINTEL", runBlock,
                 prepareBlock<Mode::Transpose>),
      collective("Subgroup2DBlockStoreINTEL", runBlock,
                 prepareBlock<Mode::Store>),
      collective("SubgroupBlockReadINTEL", runStridedBlock<false>),
      collective("SubgroupBlockWriteINTEL", runStridedBlock<true>),
  };
  return table;
}

} // namespace spvflow::interpreter
