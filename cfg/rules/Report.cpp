//===- Report.cpp - Puts findings into words ------------------------------===//

#include "cfg/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"

namespace spvflow::cfg::rules {

/// A shortest path from the entry to `goal` that does not pass `avoided`.
/// There must be one.
static std::vector<BlockIndex> pathAround(const Graph &graph, BlockIndex goal,
                                          BlockIndex avoided) {
  std::vector<BlockIndex> cameFrom(graph.size(), kNoBlock), queue{0};
  cameFrom[0] = 0;
  for (size_t next = 0; cameFrom[goal] == kNoBlock; ++next)
    for (BlockIndex target : graph.successors(queue[next]))
      if (target != avoided && cameFrom[target] == kNoBlock) {
        cameFrom[target] = queue[next];
        queue.push_back(target);
      }
  std::vector<BlockIndex> path{goal};
  while (path.back() != 0)
    path.push_back(cameFrom[path.back()]);
  std::reverse(path.begin(), path.end());
  return path;
}

std::string Report::render(Message message) const {
  std::string text;
  llvm::StringRef rest = message.format;
  for (const Message::Argument &argument : message.arguments) {
    auto [before, after] = rest.split("{}");
    text += before;
    text += argument.text ? argument.text->str() : names(argument.id);
    rest = after;
  }
  return text + rest.str();
}

Report &Report::add(Severity severity, Rule rule, const Instruction &inst,
                    Message message) {
  findings.push_back({{module.indexOf(inst), render(message)}, rule, severity});
  return *this;
}

Report &Report::note(const Instruction &inst, Message message) {
  findings.back().notes.push_back({module.indexOf(inst), render(message)});
  return *this;
}

Report &Report::onEdgeTo(const Block &target) {
  findings.back().edgeTarget = target.id();
  return *this;
}

void Report::notePathAround(const Function &function,
                            const Instruction &definition, BlockIndex use) {
  BlockIndex home = function.blockOf(definition);
  note(definition,
       {"{} is defined here, in {}", {definition.result, function[home]}});
  if (searchesLeft == 0)
    return;
  --searchesLeft;
  std::vector<BlockIndex> path = pathAround(function.graph(), use, home);

  constexpr size_t kTail = 8;
  std::string text = names(function[0].id());
  if (path.size() > kTail + 1)
    text += " -> ...";
  for (BlockIndex block : llvm::ArrayRef(path).drop_front().take_back(kTail))
    text += " -> " + names(function[block].id());
  // The branch that matters is the last one from which the definition is sure
  // to be still ahead.
  BlockIndex fork = 0;
  for (BlockIndex block : path)
    if (function.dominators().dominates(block, home))
      fork = block;
  const Block &where = function[fork];
  note(where.terminator ? *where.terminator : where.label(),
       {"the path {} goes around the definition", {text}});
}

void Report::noteTraceOf(Id id, const Instruction &use) {
  if (searchesLeft == 0)
    return;
  --searchesLeft;
  const Instruction *before = nullptr;
  for (const Instruction &inst : module.instructions()) {
    if ((inst.opcode() == Op::OpName || inst.opcode() == Op::OpDecorate) &&
        inst[1] == id && &inst != &use) {
      note(inst, {"{} is still named or decorated here", {id}});
      return;
    }
    if (inst.result && inst.result < id &&
        (!before || inst.result > before->result))
      before = &inst;
  }
  // An id is often numbered at its first use; that says nothing of its place.
  if (before && before != &use)
    note(*before,
         {"judging by its id, {} was defined after this instruction", {id}});
  else if (&use != module.instructions().begin())
    note((&use)[-1], {"a definition of {} is needed by this point", {id}});
}

std::vector<Violation> Report::take() {
  llvm::stable_sort(findings, [](const Violation &a, const Violation &b) {
    return a.instruction < b.instruction;
  });
  return std::move(findings);
}

} // namespace spvflow::cfg::rules
