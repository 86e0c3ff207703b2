//===- Report.cpp - What spv-run prints about its launches ----------------===//

#include "tools/spv-run/Report.h"
#include "dialect/Names.h"
#include "runtime/launch/Position.h"
#include "support/FindingText.h"
#include "tools/support/Tool.h"

#include "llvm/Support/JSON.h"

#include <chrono>

using namespace spvflow::runtime;
using llvm::errs;
using llvm::StringRef;

namespace spvflow::tools {
namespace {

/// Shows the progress of a long launch, if standard error is a terminal.
class ProgressReport : public LaunchReport {
public:
  void onProgress(uint64_t groupsDone, uint64_t groups) override {
    using namespace std::chrono_literals;
    if (!isTerminal)
      return;
    Clock::time_point now = Clock::now();
    if (!nextUpdate)
      nextUpdate = now + 500ms;
    if (now < *nextUpdate)
      return;
    nextUpdate = now + 200ms;
    isShown = true;
    errs() << llvm::formatv("\r{0} of {1} workgroups ({2}%)\x1b[K", groupsDone,
                            groups, 100 * groupsDone / groups);
  }

protected:
  void clearProgress() {
    if (std::exchange(isShown, false))
      errs() << "\r\x1b[K";
    nextUpdate.reset();
  }

private:
  using Clock = std::chrono::steady_clock;

  bool isTerminal = errs().is_displayed();
  bool isShown = false;
  std::optional<Clock::time_point> nextUpdate;
};

class TextReport final : public ProgressReport {
public:
  explicit TextReport(bool showsBuffers) : showsBuffers(showsBuffers) {}

  void onOp(const TraceEvent &event) override {
    clearProgress();
    StringRef name = dialect::resultName(event.op);
    errs() << llvm::formatv(
                  "{0}{1}{2}{3}{4}{5}{6}\n", printable(event.location),
                  event.location.empty() ? "" : ": ", event.op->getName(),
                  name.empty() ? "" : " %", printable(name),
                  event.value.empty() ? "" : " = ", event.value)
                  .str();
  }

  void add(const LaunchResult &result) override {
    const Outcome &outcome = result.outcome;
    auto placeOf = [&](const std::string &location) {
      return location.empty() ? result.where : location;
    };
    auto note = [&](const llvm::Twine &text) {
      errs() << result.where << ": note: " << text << '\n';
    };
    clearProgress();
    for (const Warning &warning : outcome.warnings)
      errs() << placeOf(formatPosition(warning.position))
             << ": warning: " << warning.message << '\n';
    errs() << outcome.printed;
    if (!outcome.printed.empty() && !outcome.printed.ends_with('\n'))
      errs() << '\n';
    printBuffers(outcome);

    bool isComputed = outcome.status == Status::Computed;
    bool passes = isComputed && !result.mismatch;
    if (!isComputed)
      printError(placeOf(outcome.location), outcome.message);
    else if (result.mismatch)
      printError(result.where, "mismatch: " + *result.mismatch);
    if (!passes && !outcome.knownFault.empty())
      note(outcome.knownFault);
    if (outcome.status == Status::Invalid)
      note("pass --skip-validation to run it anyway");
    else if (!passes && result.stored.line)
      note("the launch is " + result.stored.options);
    note((isComputed ? "computed by " : "no result from ") + outcome.device +
         (passes && result.hasExpectations ? ", as expected" : ""));
  }

private:
  void printBuffers(const Outcome &outcome) const {
    for (const Data &value : outcome.values)
      if (showsBuffers && !value.shape.empty()) {
        printData(llvm::outs(), value);
        llvm::outs() << '\n';
      }
    llvm::outs().flush();
  }

  bool showsBuffers;
};

StringRef nameOf(const LaunchResult &result) {
  switch (result.outcome.status) {
  case Status::Computed:
    return result.mismatch ? "mismatch" : "computed";
  case Status::Accepted:
    return "accepted";
  case Status::BadLaunch:
    return "bad-launch";
  case Status::Invalid:
    return "invalid";
  case Status::Unsupported:
    return "unsupported";
  case Status::Fault:
    return "fault";
  case Status::Exhausted:
    return "exhausted";
  case Status::Failed:
    return "failed";
  }
  llvm_unreachable("the switch covers every status");
}

class JsonReport final : public ProgressReport {
public:
  JsonReport(StringRef file, bool showsBuffers) : showsBuffers(showsBuffers) {
    json.objectBegin();
    text("file", file);
    json.attributeBegin("launches");
    json.arrayBegin();
  }

  ~JsonReport() override {
    json.arrayEnd();
    json.attributeEnd();
    json.objectEnd();
    llvm::outs() << '\n';
  }

  void onOp(const TraceEvent &event) override { trace.push_back(event); }

  void add(const LaunchResult &result) override {
    const Outcome &outcome = result.outcome;
    clearProgress();
    json.object([&] {
      text("launch", result.stored.options);
      text("device", outcome.device);
      json.attribute("status", nameOf(result));
      if (outcome.subgroupSize)
        json.attribute("subgroupSize", outcome.subgroupSize);
      text("caveat", outcome.caveat);
      text("printed", outcome.printed);
      json.attributeArray("findings", [&] { writeFindings(result); });
      json.attributeArray("buffers", [&] {
        for (auto [input, value] : llvm::enumerate(outcome.values))
          if (showsBuffers && !value.shape.empty())
            writeBuffer(input, value);
      });
      if (!trace.empty())
        json.attributeArray("trace", [&] { writeTrace(); });
    });
  }

private:
  /// Leaves out an empty value.
  void text(StringRef key, StringRef value) {
    if (!value.empty())
      json.attribute(key, llvm::json::isUTF8(value)
                              ? value.str()
                              : llvm::json::fixUTF8(value));
  }

  void writeFindings(const LaunchResult &result) {
    const Outcome &outcome = result.outcome;
    auto write = [&](StringRef severity, StringRef rule, StringRef message,
                     StringRef location = {}, StringRef related = {}) {
      json.object([&] {
        text("severity", severity);
        text("rule", rule);
        text("message", message);
        text("location", location.empty() ? result.where : location);
        text("relatedLocation", related);
      });
    };
    for (const Warning &warning : outcome.warnings)
      write("warning", warning.rule, warning.message,
            formatPosition(warning.position));
    if (outcome.status != Status::Computed)
      write("error", outcome.rule.empty() ? nameOf(result) : outcome.rule,
            outcome.message, outcome.location,
            formatPosition(outcome.relatedPosition));
    else if (result.mismatch)
      write("error", "mismatch", *result.mismatch);
    else
      return;
    if (!outcome.knownFault.empty())
      write("note", "known-driver-fault", outcome.knownFault);
  }

  void writeBuffer(size_t input, const Data &data) {
    json.object([&] {
      json.attribute("input", input);
      json.attribute("type", infoOf(data.type).name);
      json.attribute("shape", llvm::json::Array(data.shape));
      json.attributeArray("values", [&] {
        for (size_t index = 0; index < elementCount(data); ++index) {
          uint64_t bits = elementAt(data, index);
          std::string number = formatElement(data.type, bits);
          // JSON has no numbers for infinities and NaN.
          if (isFloat(data.type) &&
              !std::isfinite(decodeFloat(data.type, bits)))
            json.value(number);
          else
            json.rawValue(number);
        }
      });
    });
  }

  void writeTrace() {
    for (const TraceEvent &event : std::exchange(trace, {}))
      json.object([&] {
        text("location", event.location);
        text("op", event.op->getName().getStringRef());
        text("name", dialect::resultName(event.op));
        text("value", event.value);
      });
  }

  bool showsBuffers;
  llvm::json::OStream json{llvm::outs()};
  std::vector<TraceEvent> trace;
};

} // namespace

std::unique_ptr<LaunchReport> makeTextReport(bool showsBuffers) {
  return std::make_unique<TextReport>(showsBuffers);
}

std::unique_ptr<LaunchReport> makeJsonReport(StringRef file,
                                             bool showsBuffers) {
  return std::make_unique<JsonReport>(file, showsBuffers);
}

} // namespace spvflow::tools
