//===- Signature.cpp - Checks a launch against an entry point -------------===//

#include "runtime/launch/Signature.h"
#include "runtime/launch/Data.h"
#include "runtime/launch/Limits.h"
#include "runtime/launch/Position.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using llvm::Error;
using llvm::formatv;

namespace spvflow::runtime {

char LaunchError::ID;

Error badLaunch(const llvm::Twine &message) {
  return llvm::make_error<LaunchError>(Status::BadLaunch, message.str());
}

Error unsupported(const llvm::Twine &message) {
  return llvm::make_error<LaunchError>(Status::Unsupported, message.str());
}

Outcome outcomeOf(Error error, std::string device) {
  Outcome outcome{Status::Failed, std::move(device)};
  llvm::handleAllErrors(
      std::move(error),
      [&](const LaunchError &known) {
        outcome.status = known.status;
        outcome.message = known.text;
        locate(outcome, known.position);
      },
      [&](const llvm::ErrorInfoBase &other) {
        outcome.message = other.message();
      });
  return outcome;
}

uint64_t volumeOf(Extent extent) {
  return llvm::SaturatingMultiply<uint64_t>(uint64_t{extent[0]} * extent[1],
                                            extent[2]);
}

std::string formatExtent(Extent extent) {
  return formatv("{0},{1},{2}", extent[0], extent[1], extent[2]);
}

llvm::Expected<size_t> chooseEntry(llvm::ArrayRef<llvm::StringRef> names,
                                   const Launch &launch) {
  if (names.empty())
    return unsupported("the module has no Kernel or GLCompute entry point");
  if (launch.entry.empty() && names.size() == 1)
    return 0;
  if (const auto *found = llvm::find(names, launch.entry); found != names.end())
    return found - names.begin();
  std::string problem = launch.entry.empty()
                            ? "choose an entry point with --entry"
                            : "no entry point is named '" + launch.entry + "'";
  return badLaunch(problem + "; the module has " + llvm::join(names, ", "));
}

void sortBindings(std::vector<Parameter> &parameters) {
  std::map<std::pair<uint32_t, uint32_t>, Parameter> unique;
  for (const Parameter &parameter : parameters)
    unique.try_emplace({parameter.set, parameter.binding}, parameter);
  parameters.clear();
  llvm::append_range(parameters, llvm::make_second_range(unique));
}

Extent groupSizeOf(const Signature &signature, const Launch &launch) {
  return signature.groupSize.value_or(
      launch.groupSize.value_or(Extent{1, 1, 1}));
}

/// Each input at the offset of its member; none if two would overlap.
static std::optional<std::vector<uint8_t>>
placeAtOffsets(llvm::ArrayRef<Data> inputs, llvm::ArrayRef<uint64_t> offsets) {
  std::multimap<uint64_t, const Data *> byOffset;
  for (auto [offset, input] : llvm::zip_equal(offsets, inputs))
    byOffset.emplace(offset, &input);
  std::vector<uint8_t> bytes;
  for (auto [offset, input] : byOffset) {
    if (offset < bytes.size() || offset > kMaxLaunchBytes)
      return std::nullopt;
    bytes.resize(offset);
    llvm::append_range(bytes, input->bytes);
  }
  return bytes;
}

std::vector<uint8_t> pushConstantsOf(const Signature &signature,
                                     const Launch &launch) {
  llvm::ArrayRef<Data> inputs =
      llvm::ArrayRef(launch.inputs).drop_front(signature.parameters.size());
  std::vector<uint8_t> packed;
  for (const Data &input : inputs) {
    packed.resize(llvm::alignTo(packed.size(), infoOf(input.type).bytes));
    llvm::append_range(packed, input.bytes);
  }
  llvm::ArrayRef<uint64_t> offsets = signature.pushConstantOffsets;
  if (inputs.size() != offsets.size() ||
      (packed.size() >= signature.pushConstantBytes &&
       llvm::is_sorted(offsets)))
    return packed;
  return placeAtOffsets(inputs, offsets).value_or(packed);
}

std::vector<std::string> findTypeMismatches(const Signature &signature,
                                            const Launch &launch) {
  std::vector<std::string> warnings;
  for (auto [index, parameter, input] :
       llvm::zip(llvm::seq(launch.inputs.size()), signature.parameters,
                 launch.inputs)) {
    if (parameter.kind == ParameterKind::Value ||
        parameter.kind == ParameterKind::Local || !parameter.element ||
        *parameter.element == input.type)
      continue;
    const ElementInfo &expected = infoOf(*parameter.element);
    unsigned width = infoOf(input.type).bytes;
    // Kernels that predate SPV_KHR_bfloat16 hold bf16 in integers.
    bool isRawBits =
        (!isFloat(input.type) ||
         (input.type == ElementType::BF16 && !isFloat(expected.type))) &&
        width == expected.bytes;
    if (!isRawBits && width != 1 && expected.bytes != 1)
      warnings.push_back(
          formatv("input {0} is {1}, but the entry point takes a buffer of {2} "
                  "there; its bytes are passed as they are",
                  index, formatType(input), expected.name));
  }
  return warnings;
}

namespace {

Error checkInput(const Parameter &parameter, const Data &input, size_t index) {
  auto violation = [&](const llvm::Twine &due) {
    return badLaunch("input " + llvm::Twine(index) + " is " +
                     formatType(input) + ", but the entry point takes " + due);
  };
  if (parameter.kind != ParameterKind::Value)
    return input.shape.empty() ? violation("a buffer there, such as 4x" +
                                           infoOf(input.type).name)
                               : Error::success();
  if (parameter.element) {
    const ElementInfo &info = infoOf(*parameter.element);
    uint64_t count = parameter.bytes / info.bytes;
    if (!interchangeable(info.type, input.type) || count != elementCount(input))
      return violation((count > 1 ? std::to_string(count) + "x" : "") +
                       info.name + " by value there");
  }
  if (parameter.bytes != input.bytes.size())
    return violation(llvm::Twine(parameter.bytes) + " bytes by value there");
  return Error::success();
}

Error checkInputs(const Signature &signature, const Launch &launch) {
  size_t due = signature.parameters.size(), given = launch.inputs.size();
  bool pushes = signature.pushConstantBytes != 0;
  const char *remark =
      pushes ? " and then push constants"
      : signature.heldPointers
          ? ", counting a buffer at the end for each pointer in a struct"
          : "";
  if (pushes ? given <= due : given != due)
    return badLaunch(formatv("'{0}' takes {1} input(s){2}, but the launch has "
                             "{3}",
                             signature.entry, due, remark, given));
  for (auto [index, input] : llvm::enumerate(launch.inputs)) {
    if (isNullPointer(input) && signature.isKernel &&
        signature.parameters[index].kind == ParameterKind::Buffer)
      continue;
    if (isNullPointer(input))
      return badLaunch(formatv("input {0} is null, but only a kernel's pointer "
                               "to global memory may be",
                               index));
    if (input.bytes.empty())
      return badLaunch(formatv("input {0} is empty", index));
    if (index < due)
      if (Error error = checkInput(signature.parameters[index], input, index))
        return error;
  }
  size_t pushed = pushConstantsOf(signature, launch).size();
  if (pushed < signature.pushConstantBytes)
    return badLaunch(formatv("the push constants take {0} bytes, not {1}",
                             signature.pushConstantBytes, pushed));
  return Error::success();
}

Error checkGrid(const Signature &signature, const Launch &launch) {
  Extent size = groupSizeOf(signature, launch);
  if (launch.groupSize && *launch.groupSize != size)
    return badLaunch("the module requires the group size " +
                     formatExtent(size) + ", not " +
                     formatExtent(*launch.groupSize));
  if (!volumeOf(size) || !volumeOf(launch.groups))
    return badLaunch("the grid is empty");
  if (volumeOf(size) > kMaxGroupInvocations)
    return badLaunch(formatv("a group of {0} is over the limit of {1} "
                             "invocations",
                             formatExtent(size), kMaxGroupInvocations));
  return Error::success();
}

Error checkSpecConstants(const Signature &signature, const Launch &launch) {
  for (const auto &[id, value] : launch.specConstants) {
    auto found = signature.specConstants.find(id);
    if (found == signature.specConstants.end())
      return badLaunch(
          formatv("no specialization constant has SpecId {0}", id));
    if (elementCount(value) != 1 || !interchangeable(found->second, value.type))
      return badLaunch(formatv("specialization constant {0} takes {1}, not {2}",
                               id, infoOf(found->second).name,
                               formatType(value)));
  }
  return Error::success();
}

} // namespace

Error checkLaunch(const Signature &signature, const Launch &launch) {
  if (Error error = checkSpecConstants(signature, launch))
    return error;
  if (Error error = checkInputs(signature, launch))
    return error;
  return checkGrid(signature, launch);
}

} // namespace spvflow::runtime
