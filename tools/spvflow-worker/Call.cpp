//===- Call.cpp - One call of the C interface, in the worker --------------===//

#include "tools/spvflow-worker/Call.h"

#include "dialect/Diagnostics.h"
#include "support/FindingText.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace spvflow::worker {

static_assert(to_underlying(Severity::Note) == SPVFLOW_NOTE &&
              to_underlying(Severity::Remark) == SPVFLOW_REMARK &&
              to_underlying(Severity::Warning) == SPVFLOW_WARNING &&
              to_underlying(Severity::Error) == SPVFLOW_ERROR);

std::vector<StringRef> Call::texts(StringRef name) {
  knownOptions.push_back(name);
  std::vector<StringRef> values;
  for (StringRef option : request.options)
    if (auto [key, value] = option.split('='); key == name)
      values.push_back(value);
  return values;
}

std::optional<StringRef> Call::text(StringRef name) {
  std::vector<StringRef> values = texts(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

void Call::refuseValue(StringRef name, const Twine &expected) {
  refuse(createStringError("the option '" + name + "' takes " + expected));
}

bool Call::flag(StringRef name, bool byDefault) {
  std::optional<StringRef> value = text(name);
  if (value && !is_contained({"", "true", "false"}, *value))
    refuseValue(name, "true or false");
  return value ? *value != "false" : byDefault;
}

std::optional<uint64_t> Call::integer(StringRef name, uint64_t largest) {
  std::optional<StringRef> value = text(name);
  uint64_t number = 0;
  if (!value)
    return std::nullopt;
  if (value->getAsInteger(10, number) || number > largest)
    refuseValue(name, "a whole number up to " + Twine(largest));
  return number;
}

std::optional<std::chrono::milliseconds> Call::seconds(StringRef name) {
  constexpr double kLongest = 1e9;
  std::optional<StringRef> value = text(name);
  double number = 0;
  if (!value)
    return std::nullopt;
  if (to_float(*value, number) && number >= 0)
    return std::chrono::ceil<std::chrono::milliseconds>(
        std::chrono::duration<double>(std::min(number, kLongest)));
  refuseValue(name, "a number of seconds");
  return std::nullopt;
}

std::chrono::milliseconds Call::timeLimit(std::chrono::milliseconds byDefault) {
  std::chrono::milliseconds limit = seconds("time-limit").value_or(byDefault);
  if (limit.count() == 0)
    refuseValue("time-limit", "a number of seconds above 0");
  return limit;
}

size_t Call::choiceIndex(StringRef name, ArrayRef<StringRef> words) {
  const StringRef *found = find(words, text(name).value_or(words.front()));
  if (found != words.end())
    return found - words.begin();
  refuseValue(name, "one of " + join(words, ", "));
  return 0;
}

binary::ValidationOptions Call::validationOptions() {
  binary::ValidationOptions options;
  options.targetEnv = text("target-env").value_or("");
  options.timeLimit = seconds("time-limit").value_or(options.timeLimit);
  refuse(binary::checkTargetEnv(options.targetEnv));
  return options;
}

bool Call::start() {
  for (StringRef option : request.options)
    if (StringRef name = option.split('=').first;
        !is_contained(knownOptions, name))
      refuse(createStringError("this function has no option '" + name +
                               "'; it has " + join(knownOptions, ", ")));
  for (NamedBytes &given : request.inputs) {
    Expected<input::Input> input =
        input::makeInput(given.name, std::move(given.bytes));
    if (input)
      sources.add(inputs.emplace_back(std::move(*input)));
    else
      refuse(input.takeError(), given.name);
  }
  return reply.status == SPVFLOW_SUCCESS;
}

mlir::MLIRContext *Call::context() {
  if (!ownedContext) {
    ownedContext = input::createContext();
    ownedContext->getDiagEngine().registerHandler(
        [this](mlir::Diagnostic &diagnostic) {
          add(dialect::findingOf(diagnostic, inputs.front().name));
        });
  }
  return ownedContext.get();
}

static Message messageOf(const Note &note, Severity severity, StringRef rule) {
  const Place &place = note.place;
  return {static_cast<spvflow_severity>(severity),
          rule.str(),
          note.message,
          place.file,
          place.line,
          place.column,
          place.word ? static_cast<int64_t>(*place.word) : -1,
          place.instruction};
}

void Call::add(Finding finding) {
  sources.quote(finding);
  raw_string_ostream report(reply.report);
  printFinding(report, finding);
  Message &message = reply.findings.emplace_back(
      messageOf(finding, finding.severity, finding.rule));
  for (const Note &note : finding.notes)
    message.notes.push_back(messageOf(note, Severity::Note, ""));
}

void Call::refuse(Error error, StringRef file) {
  if (!error)
    return;
  add(findingOf(std::move(error), file));
  reply.status = SPVFLOW_BAD_CALL;
}

} // namespace spvflow::worker
