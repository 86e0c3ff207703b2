//===- Bindings.cpp - Launches that name a shader's buffers ---------------===//

#include "runtime/launch/Bindings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace spvflow::runtime {

llvm::Expected<BoundLaunch> bindLaunch(const Signature &signature,
                                       const Launch &launch) {
  BoundLaunch bound{{launch.entry, launch.groups, launch.groupSize}};
  size_t named = launch.bindings.size();
  if (named && signature.isKernel)
    return badLaunch("a kernel's inputs have no set and binding");
  if (named > launch.inputs.size())
    return badLaunch("the launch has more bindings than inputs");
  auto sharesBinding = [](const Parameter &a, const Parameter &b) {
    return a.set == b.set && a.binding == b.binding;
  };
  if (named && llvm::adjacent_find(signature.parameters, sharesBinding) !=
                   signature.parameters.end())
    return unsupported("a module with an array of buffers takes its inputs in "
                       "order, without a set and binding");
  for (const Binding &binding : launch.bindings)
    if (llvm::count(launch.bindings, binding) > 1)
      return badLaunch(formatv("the launch has two inputs for set {0}, binding "
                               "{1}",
                               binding.set, binding.binding));

  if (named)
    for (const Parameter &parameter : signature.parameters) {
      auto found = llvm::find(launch.bindings,
                              Binding{parameter.set, parameter.binding});
      if (found == launch.bindings.end())
        return badLaunch(formatv("the launch has no input for set {0}, binding "
                                 "{1}",
                                 parameter.set, parameter.binding));
      bound.origins.push_back(found - launch.bindings.begin());
    }
  if (!named || signature.pushConstantBytes)
    llvm::append_range(bound.origins, llvm::seq(named, launch.inputs.size()));
  for (size_t origin : bound.origins)
    bound.launch.inputs.push_back(launch.inputs[origin]);
  for (const auto &constant : launch.specConstants)
    if (!named || signature.specConstants.contains(constant.first))
      bound.launch.specConstants.insert(constant);
  return bound;
}

Outcome runBound(llvm::Expected<Signature> signature, const Launch &launch,
                 llvm::StringRef device,
                 llvm::function_ref<Outcome(const Launch &)> run) {
  llvm::Expected<BoundLaunch> bound =
      signature ? bindLaunch(*signature, launch) : signature.takeError();
  if (!bound)
    return outcomeOf(bound.takeError(), device.str());
  Outcome outcome = run(bound->launch);
  if (outcome.status != Status::Computed)
    return outcome;
  auto values = std::exchange(outcome.values, launch.inputs);
  auto contents = std::exchange(outcome.contents, {});
  outcome.contents.resize(launch.inputs.size());
  for (auto [origin, value] : llvm::zip(bound->origins, values))
    outcome.values[origin] = std::move(value);
  for (auto [origin, content] : llvm::zip(bound->origins, contents))
    outcome.contents[origin] = std::move(content);
  return outcome;
}

} // namespace spvflow::runtime
