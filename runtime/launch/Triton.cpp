//===- Triton.cpp - Launches from Triton's files --------------------------===//

#include "runtime/launch/Triton.h"
#include "runtime/launch/Torch.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;
namespace json = llvm::json;

namespace spvflow::runtime {
namespace {

std::string pathIn(StringRef folder, const llvm::Twine &name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return std::string(path);
}

Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef path) {
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return makeError("{0} is not a regular file", path);
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return makeError("cannot read {0}: {1}", path, file.getError().message());
  return std::move(*file);
}

Expected<Data> readScalar(const json::Object &argument) {
  using enum ElementType;
  StringRef name = argument.getString("ctype").value_or("");
  auto type = llvm::StringSwitch<std::optional<ElementType>>(name)
                  .Cases({"i1", "u1", "i8"}, I8)
                  .Case("i16", I16)
                  .Case("i32", I32)
                  .Case("i64", I64)
                  .Case("u8", U8)
                  .Case("u16", U16)
                  .Case("u32", U32)
                  .Case("u64", U64)
                  .Case("fp16", F16)
                  .Case("bf16", BF16)
                  .Cases({"fp32", "f32"}, F32)
                  .Case("fp64", F64)
                  .Default(std::nullopt);
  if (!type)
    return makeError("the ctype '{0}' is not supported", name);
  const json::Value *value = argument.get("value");
  if (!value)
    return makeError("it has no \"value\"");
  std::string text = llvm::formatv("{0}", *value);
  if (std::optional<bool> truth = value->getAsBoolean())
    text = *truth ? "1" : "0";
  return parseData((infoOf(*type).name + "=" + text).str());
}

Expected<Data> readArgument(const json::Value &value, StringRef folder,
                            uint64_t maxBytes) {
  const json::Object *argument = value.getAsObject();
  if (!argument)
    return makeError("expected an object");
  if (argument->getString("type") != "tensor")
    return readScalar(*argument);
  auto file = readFile(
      pathIn(folder, argument->getString("name").value_or("") + ".pt"));
  if (!file)
    return file.takeError();
  Expected<Data> data =
      decodeTorch((*file)->getBuffer(), maxBytes, TensorOrder::Storage);
  if (data && data->shape.empty())
    data->shape = {1};
  return data;
}

Error readArguments(const json::Array &arguments, StringRef folder,
                    uint64_t maxBytes, Launch &launch) {
  for (auto [index, argument] : llvm::enumerate(arguments)) {
    Data &input = launch.inputs.emplace_back();
    if (Error error = readArgument(argument, folder, maxBytes).moveInto(input))
      return makeError("argument {0}: {1}", index,
                       llvm::toString(std::move(error)));
    maxBytes -= std::min<uint64_t>(maxBytes, input.bytes.size());
  }
  return Error::success();
}

} // namespace

Expected<TritonKernel> readTritonKernel(StringRef path, uint64_t maxBytes) {
  std::string jsonPath = llvm::sys::fs::is_directory(path)
                             ? pathIn(path, "args_data.json")
                             : path.str();
  if (path.ends_with(".spv") ||
      (jsonPath != path && !llvm::sys::fs::exists(jsonPath)))
    return makeError("expected a folder with args_data.json, or the .json file "
                     "that has the kernel's name in Triton's cache");
  auto file = readFile(jsonPath);
  if (!file)
    return file.takeError();
  StringRef text = (*file)->getBuffer();
  text.consume_front("\xef\xbb\xbf");
  Expected<json::Value> root = json::parse(text);
  if (!root)
    return makeError("{0} is not JSON: {1}", jsonPath,
                     llvm::toString(root.takeError()));

  const json::Object *object = root->getAsObject();
  const json::Array *arguments =
      object ? object->getArray("argument_list") : nullptr;
  TritonKernel kernel;
  Launch &launch = kernel.launch;
  std::string binaryName = (llvm::sys::path::stem(jsonPath) + ".spv").str();
  uint64_t warps = 0, warpSize = 0;
  std::array<uint64_t, 3> grid = {1, 1, 1};
  json::Path::Root errors("the kernel's description");
  json::ObjectMapper fields(*root, errors);
  if (!fields || !fields.map("num_warps", warps) ||
      !fields.map("threads_per_warp", warpSize) ||
      !fields.map(arguments ? llvm::StringLiteral("kernel_name")
                            : llvm::StringLiteral("name"),
                  launch.entry) ||
      !fields.mapOptional("shared", kernel.workgroupBytes) ||
      !fields.mapOptional("shared_memory", kernel.workgroupBytes) ||
      !fields.mapOptional("global_scratch_size", kernel.scratchBytes[0]) ||
      !fields.mapOptional("profile_scratch_size", kernel.scratchBytes[1]) ||
      !fields.mapOptional("spv_name", binaryName) ||
      !fields.mapOptional("gridX", grid[0]) ||
      !fields.mapOptional("gridY", grid[1]) ||
      !fields.mapOptional("gridZ", grid[2]))
    return errors.getError();
  uint64_t invocations = llvm::SaturatingMultiply(warps, warpSize);
  if (!warps || invocations > UINT32_MAX ||
      *llvm::max_element(grid) > UINT32_MAX)
    return makeError("the grid or the number of warps is out of range");
  llvm::copy(grid, launch.groups.begin());
  launch.groupSize = {static_cast<uint32_t>(invocations), 1, 1};
  launch.subgroupSize = warpSize;

  StringRef folder = llvm::sys::path::parent_path(jsonPath);
  kernel.binaryPath = pathIn(folder, binaryName);
  kernel.buildFlags = object->getString("build_flags").value_or("");
  if (arguments)
    if (Error error = readArguments(*arguments, folder, maxBytes, launch))
      return error;
  return kernel;
}

Error appendTritonInputs(const TritonKernel &kernel, const Signature &signature,
                         Launch &launch, uint64_t maxBytes) {
  if (launch.inputs.size() >= signature.parameters.size())
    return Error::success();
  llvm::ArrayRef<Parameter> parameters = signature.parameters;
  bool takesWorkgroupMemory = parameters.back().kind == ParameterKind::Local;
  parameters = parameters.drop_back(takesWorkgroupMemory);
  // Scratch memory is bytes, which tells it from most of the kernel's own
  // inputs.
  size_t own = parameters.size();
  while (own > 0 && parameters.size() - own < kernel.scratchBytes.size() &&
         parameters[own - 1].kind == ParameterKind::Buffer &&
         parameters[own - 1].element.value_or(ElementType::I8) ==
             ElementType::I8)
    --own;
  if (launch.inputs.size() < own)
    return makeError(
        "'{0}' takes {1} input(s) before those for its scratch and "
        "workgroup memory, but the launch has {2}",
        signature.entry, own, launch.inputs.size());
  llvm::ArrayRef<Parameter> scratch =
      parameters.drop_front(launch.inputs.size());

  llvm::SmallVector<uint64_t> sizes;
  for (uint64_t bytes :
       llvm::ArrayRef(kernel.scratchBytes).take_front(scratch.size()))
    sizes.push_back(llvm::SaturatingMultiply(bytes, volumeOf(launch.groups)));
  if (takesWorkgroupMemory)
    sizes.push_back(std::max<uint64_t>(kernel.workgroupBytes, 1));
  for (uint64_t size : sizes) {
    Data &input = launch.inputs.emplace_back(nullPointer());
    if (size)
      if (Error error =
              makeData(ElementType::I8, {size}, maxBytes).moveInto(input))
        return error;
  }
  return Error::success();
}

} // namespace spvflow::runtime
