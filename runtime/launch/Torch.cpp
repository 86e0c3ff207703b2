//===- Torch.cpp - PyTorch's file format, .pt -----------------------------===//
//
// A zip archive, in which data/KEY holds the bytes of a storage, and data.pkl a
// pickle of this call:
//
//   _rebuild_tensor_v2(("storage", CLASS, KEY, device, length), offset, shape,
//                      strides, ...)
//
// Version 3 of the call has a dtype as its seventh argument.
//
//===----------------------------------------------------------------------===//

#include "runtime/launch/Torch.h"
#include "runtime/launch/Pickle.h"
#include "runtime/launch/Zip.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"

using llvm::Expected;
using llvm::StringRef;

namespace spvflow::runtime {
namespace {

using enum ElementType;

/// The classes of storage, and then the dtypes that have none.
constexpr std::pair<StringRef, ElementType> kTypes[] = {
    {"CharStorage", I8},       {"ByteStorage", U8},    {"ShortStorage", I16},
    {"IntStorage", I32},       {"LongStorage", I64},   {"HalfStorage", F16},
    {"BFloat16Storage", BF16}, {"FloatStorage", F32},  {"DoubleStorage", F64},
    {"BoolStorage", I8},       {"uint16", U16},        {"uint32", U32},
    {"uint64", U64},           {"float8_e4m3fn", I8},  {"float8_e4m3fnuz", I8},
    {"float8_e5m2", I8},       {"float8_e5m2fnuz", I8}};

/// A view of a storage. Its offset and strides count elements.
struct Tensor {
  StringRef typeName;
  StringRef storageKey;
  uint64_t offset;
  std::vector<uint64_t> shape;
  std::vector<uint64_t> strides;

  /// The elements from the first to the last, saturating. None may be empty.
  uint64_t span() const {
    uint64_t count = 1;
    for (auto [extent, stride] : llvm::zip(shape, strides))
      count = llvm::SaturatingMultiplyAdd(extent - 1, stride, count);
    return count;
  }

  bool isContiguous() const {
    uint64_t expected = 1;
    for (auto [extent, stride] :
         llvm::zip(llvm::reverse(shape), llvm::reverse(strides))) {
      if (extent > 1 && stride != expected)
        return false;
      expected *= extent;
    }
    return true;
  }

  /// Where the element with this row-major index is, from the first.
  uint64_t positionOf(uint64_t index) const {
    uint64_t position = 0;
    for (size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
      position += index % shape[axis] * strides[axis];
    return position;
  }
};

Expected<Tensor> readTensor(const Pickle::Value &root) {
  constexpr size_t kMaxRank = 64;
  const Pickle::Value &call =
      root.text == "_rebuild_parameter" ? root[0] : root;
  bool hasDtype = call.text == "_rebuild_tensor_v3";
  if ((!hasDtype && call.text != "_rebuild_tensor_v2") ||
      call[2].items.size() != call[3].items.size() ||
      call[2].items.size() > kMaxRank)
    return makeError("the file holds something other than one dense tensor");
  Tensor tensor{hasDtype ? call[6].text : call[0][1].text, call[0][2].text,
                static_cast<uint64_t>(call[1].integer)};
  for (auto [extent, stride] : llvm::zip(call[2].items, call[3].items)) {
    tensor.shape.push_back(extent->integer);
    tensor.strides.push_back(stride->integer);
  }
  return tensor;
}

std::string pickleOf(const Data &data, StringRef storageClass) {
  std::string text;
  llvm::raw_string_ostream out(text);
  auto number = [&](uint64_t value) {
    out << "\x8a\x08";
    llvm::support::endian::write(out, value, llvm::endianness::little);
  };
  auto string = [&](StringRef value) {
    out << 'X';
    llvm::support::endian::write<uint32_t>(out, value.size(),
                                           llvm::endianness::little);
    out << value;
  };
  out << "\x80\x02" << "ctorch._utils\n_rebuild_tensor_v2\n((";
  string("storage");
  out << "ctorch\n" << storageClass << '\n';
  string("0");
  string("cpu");
  uint64_t stride = elementCount(data);
  number(stride);
  out << "tQ";
  number(0);
  out << '(';
  llvm::for_each(data.shape, number);
  out << "t(";
  for (uint64_t extent : data.shape)
    number(stride /= std::max<uint64_t>(extent, 1));
  out << "t\x89" << "ccollections\nOrderedDict\n)RtR.";
  return text;
}

} // namespace

Expected<Data> decodeTorch(StringRef bytes, uint64_t maxBytes,
                           TensorOrder order) {
  if (!isZip(bytes))
    return makeError("not a .pt file of PyTorch 1.6 or later");
  Expected<std::vector<ZipEntry>> entries = decodeZip(bytes);
  if (!entries)
    return entries.takeError();
  auto contentsOf = [&](StringRef name) {
    for (const ZipEntry &entry : *entries)
      if (entry.name.split('/').second == name)
        return entry.contents;
    return StringRef();
  };
  if (contentsOf("data.pkl").empty())
    return makeError("the archive is not a .pt file: it has no data.pkl");
  if (contentsOf("byteorder") == "big")
    return makeError("big-endian tensors are not supported");
  Pickle pickle;
  Expected<const Pickle::Value *> root = pickle.read(contentsOf("data.pkl"));
  if (!root)
    return root.takeError();
  Expected<Tensor> tensor = readTensor(**root);
  if (!tensor)
    return tensor.takeError();
  const auto *type = llvm::find_if(
      kTypes, [&](auto &each) { return each.first == tensor->typeName; });
  if (type == std::end(kTypes))
    return makeError("tensors of '{0}' are not supported", tensor->typeName);

  bool isFlat = order == TensorOrder::Storage && !tensor->isContiguous() &&
                !llvm::is_contained(tensor->shape, 0);
  Expected<Data> data =
      makeData(type->second,
               isFlat ? std::vector{tensor->span()} : tensor->shape, maxBytes);
  if (!data)
    return data;
  data->isBoolean = tensor->typeName == "BoolStorage";
  size_t size = infoOf(data->type).bytes;
  StringRef storage = contentsOf("data/" + tensor->storageKey.str());
  if (llvm::SaturatingAdd(tensor->offset, tensor->span()) >
      storage.size() / size)
    return makeError("the tensor does not fit its storage of {0} bytes",
                     storage.size());
  const char *first = storage.data() + tensor->offset * size;
  if (isFlat || tensor->isContiguous())
    std::copy_n(first, data->bytes.size(), data->bytes.begin());
  else
    for (size_t index = 0, end = elementCount(*data); index < end; ++index)
      std::copy_n(first + tensor->positionOf(index) * size, size,
                  &data->bytes[index * size]);
  return data;
}

Expected<std::string> encodeTorch(const Data &data) {
  const auto *type = llvm::find_if(kTypes, [&](auto &each) {
    return infoOf(data.type).bytes == 1
               ? each.second == data.type
               : interchangeable(each.second, data.type);
  });
  std::string pickle =
      pickleOf(data, data.isBoolean ? "BoolStorage" : type->first);
  return encodeZip({{"archive/data.pkl", pickle},
                    {"archive/byteorder", "little"},
                    {"archive/data/0", llvm::toStringRef(data.bytes)},
                    {"archive/version", "3\n"}});
}

} // namespace spvflow::runtime
