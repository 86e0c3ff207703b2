//===- TestCase.cpp - A launch as users write it, with its answers --------===//

#include "runtime/launch/TestCase.h"
#include "runtime/launch/Npy.h"
#include "runtime/launch/Signature.h"
#include "runtime/launch/Torch.h"
#include "runtime/launch/Zip.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace spvflow::runtime {
namespace {

Expected<Data> readValue(StringRef text, StringRef folder, uint64_t maxBytes) {
  if (!text.consume_front("@"))
    return parseData(text, maxBytes);
  llvm::SmallString<128> path(llvm::sys::path::is_absolute(text) ? "" : folder);
  llvm::sys::path::append(path, text);
  // A device or a pipe may never end.
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return makeError("{0} is not a regular file", path);
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError("cannot read {0}: {1}", path, file.getError().message());
  if (text.ends_with(".pt") || isZip((*file)->getBuffer()))
    return decodeTorch((*file)->getBuffer(), maxBytes);
  return decodeNpy((*file)->getBuffer(), maxBytes);
}

Error parseExtent(StringRef text, Extent &extent) {
  llvm::SmallVector<StringRef> words;
  text.split(words, ',');
  extent = {1, 1, 1};
  bool good = words.size() <= extent.size();
  for (auto [word, size] : llvm::zip(words, extent))
    good &= !word.trim().getAsInteger(10, size) && size != 0;
  return good ? Error::success() : makeError("expected X,Y,Z, each at least 1");
}

Error parseSubgroupSize(StringRef text, uint32_t &size) {
  if (text.getAsInteger(10, size) || !llvm::isPowerOf2_32(size) ||
      size > kMaxSubgroupSize)
    return makeError("the subgroup size must be a power of two up to {0}",
                     kMaxSubgroupSize);
  return Error::success();
}

Error parseTolerance(StringRef text, std::optional<double> &tolerance) {
  if (!llvm::to_float(text, tolerance.emplace()) || !(*tolerance >= 0))
    return makeError("expected a number that is not negative");
  return Error::success();
}

Error checkTotal(auto &&values, uint64_t maxBytes) {
  uint64_t total = 0;
  for (const Data &value : values)
    total += value.bytes.size();
  if (total > maxBytes)
    return makeError("the launch is over the limit of {0} MiB; spv-run's "
                     "--max-launch-size raises it",
                     maxBytes >> 20);
  return Error::success();
}

template <typename Map>
Error addNumbered(Map &map, StringRef text, StringRef folder,
                  uint64_t maxBytes) {
  auto numbered = splitIndex(text);
  if (!numbered)
    return numbered.takeError();
  Error error = readValue(numbered->second, folder, maxBytes)
                    .moveInto(map[numbered->first]);
  return error ? std::move(error)
               : checkTotal(llvm::make_second_range(map), maxBytes);
}

/// Reads "VALUE" or "SET.BINDING:VALUE".
Error addInput(Launch &launch, StringRef text, StringRef folder,
               uint64_t maxBytes) {
  if (text == "null") {
    launch.inputs.push_back(nullPointer());
    return Error::success();
  }
  Binding binding;
  StringRef rest = text;
  if (!rest.consumeInteger(10, binding.set) && rest.consume_front(".")) {
    if (rest.consumeInteger(10, binding.binding) || !rest.consume_front(":"))
      return makeError("expected SET.BINDING:VALUE, as in 0.1:4xi32");
    if (launch.bindings.size() != launch.inputs.size())
      return makeError("the inputs with a set and binding must come first");
    launch.bindings.push_back(binding);
    text = rest;
  }
  Error error =
      readValue(text, folder, maxBytes).moveInto(launch.inputs.emplace_back());
  return error ? std::move(error) : checkTotal(launch.inputs, maxBytes);
}

/// Leaves out the zeros at the end.
std::string formatValue(const Data &data) {
  if (isNullPointer(data))
    return "null";
  size_t count = elementCount(data), shown = count;
  while (shown > data.shape.empty() && !elementAt(data, shown - 1))
    --shown;
  std::string text = formatType(data);
  for (size_t index = 0; index < shown; ++index)
    text +=
        (index ? "," : "=") + formatElement(data.type, elementAt(data, index));
  if (shown && shown < count)
    text += shown + 1 == count ? ",0" : ",...";
  return text;
}

Error dispatchOption(TestCase &testCase, StringRef name, StringRef value,
                     StringRef folder) {
  Launch &launch = testCase.launch;
  if (name == "entry") {
    launch.entry = value;
    return Error::success();
  }
  if (name == "groups") {
    testCase.hasGroups = true;
    return parseExtent(value, launch.groups);
  }
  if (name == "group-size")
    return parseExtent(value, launch.groupSize.emplace());
  if (name == "subgroup-size")
    return parseSubgroupSize(value, launch.subgroupSize);
  if (name == "atol")
    return parseTolerance(value, testCase.tolerance.absolute);
  if (name == "rtol")
    return parseTolerance(value, testCase.tolerance.relative);
  if (name == "input")
    return addInput(launch, value, folder, testCase.maxBytes);
  if (name == "expect")
    return addNumbered(testCase.expected, value, folder, testCase.maxBytes);
  if (name == "spec")
    return addNumbered(launch.specConstants, value, folder, testCase.maxBytes);
  return makeError("a launch has no such option");
}

} // namespace

Expected<std::pair<size_t, StringRef>> splitIndex(StringRef value) {
  auto [number, rest] = value.split(':');
  uint32_t index = 0;
  if (number.getAsInteger(10, index) || rest.empty())
    return makeError("expected a number and a colon first, as in 1:{0}", value);
  return std::pair<size_t, StringRef>(index, rest);
}

Error applyOption(TestCase &testCase, StringRef name, StringRef value,
                  StringRef folder) {
  if (Error error = dispatchOption(testCase, name, value, folder))
    return makeError("--{0} {1}{2}: {3}", name, value.take_front(40),
                     value.size() > 40 ? "[...]" : "",
                     llvm::toString(std::move(error)));
  return Error::success();
}

Expected<TestCase> parseTestCase(StringRef options, StringRef folder,
                                 uint64_t maxBytes) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(options, saver, words);
  TestCase testCase{.maxBytes = maxBytes};
  for (size_t index = 0; index < words.size(); ++index) {
    StringRef word = words[index];
    if (!word.consume_front("--"))
      return makeError("expected an option such as --input, not '{0}'", word);
    auto [name, value] = word.split('=');
    if (name == "detect-races") {
      if (word != name)
        return makeError("--detect-races takes no value");
      testCase.launch.detectRaces = true;
      continue;
    }
    if (!word.contains('=')) {
      if (++index == words.size())
        return makeError("--{0} needs a value", name);
      value = words[index];
    }
    size_t expectations = testCase.expected.size();
    if (Error error = applyOption(testCase, name, value, folder))
      return error;
    if (name == "expect" && testCase.expected.size() == expectations)
      return makeError("input {0} has a second --expect",
                       value.split(':').first);
  }
  if (Error error = checkExpectations(testCase))
    return error;
  return testCase;
}

std::string quoteWord(StringRef word) {
  std::string text;
  for (char c : word) {
    if (!llvm::isAlnum(c) && c != '_')
      text += '\\';
    text += c;
  }
  return text;
}

std::string formatLaunch(const Launch &launch) {
  std::vector<std::string> options;
  if (!launch.entry.empty())
    options.push_back("--entry " + quoteWord(launch.entry));
  if (volumeOf(launch.groups) != 1 || launch.inputs.empty())
    options.push_back("--groups " + formatExtent(launch.groups));
  if (launch.groupSize)
    options.push_back("--group-size " + formatExtent(*launch.groupSize));
  if (launch.subgroupSize)
    options.push_back("--subgroup-size " + std::to_string(launch.subgroupSize));
  if (launch.detectRaces)
    options.emplace_back("--detect-races");
  for (const auto &[id, value] : launch.specConstants)
    options.push_back(llvm::formatv("--spec {0}:{1}", id, formatValue(value)));
  for (auto [index, input] : llvm::enumerate(launch.inputs)) {
    std::string name;
    if (index < launch.bindings.size())
      name = llvm::formatv("{0}.{1}:", launch.bindings[index].set,
                           launch.bindings[index].binding);
    options.push_back("--input " + name + formatValue(input));
  }
  return llvm::join(options, " ");
}

Error checkExpectations(const TestCase &testCase) {
  for (const auto &[index, due] : testCase.expected) {
    if (index >= testCase.launch.inputs.size() ||
        testCase.launch.inputs[index].shape.empty())
      return makeError("--expect {0}: input {0} is not a buffer; inputs count "
                       "from 0",
                       index);
    const Data &buffer = testCase.launch.inputs[index];
    if (!interchangeable(due.type, buffer.type) ||
        due.bytes.size() > buffer.bytes.size())
      return makeError("--expect {0}: {1} does not fit the input, which is {2}",
                       index, formatType(due), formatType(buffer));
  }
  return Error::success();
}

std::optional<std::string> findUnmet(const TestCase &testCase,
                                     llvm::ArrayRef<Data> values) {
  for (const auto &[index, due] : testCase.expected)
    if (auto difference =
            findDifference(due, values[index], testCase.tolerance))
      return llvm::formatv("input {0}: {1}", index, *difference);
  return std::nullopt;
}

} // namespace spvflow::runtime
