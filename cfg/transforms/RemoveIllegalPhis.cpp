//===- RemoveIllegalPhis.cpp - Phis of pointers and images ----------------===//
//
// Each round first drops the phis that only ever hold one value. The rest form
// webs, linked by their arguments, whose other inputs are the web's leaves. If
// the leaves are one instruction but for some operands, each phi is replaced by
// phis of those operands. They may be illegal too, which the next round sees.
//
//===----------------------------------------------------------------------===//

#include "cfg/transforms/RemoveIllegalPhis.h"

#include "binary/Grammar.h"
#include "cfg/FlatValues.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;
using spv::Op;

namespace spvflow::cfg {
namespace {
Op opcodeOf(ArrayRef<uint32_t> words) {
  return words.empty() ? Op::OpNop : binary::opcodeOf(words[0]);
}

/// Why no phi may have the type, or null if one may.
const char *objection(Id type, const FlatModule &module) {
  ArrayRef<uint32_t> words = module.declaration(type);
  switch (opcodeOf(words)) {
  case Op::OpTypeImage:
  case Op::OpTypeSampler:
    if (!module.hasCapability(spv::Capability::Shader))
      return nullptr;
    [[fallthrough]];
  case Op::OpTypeSampledImage:
    return module.hasCapability(spv::Capability::BindlessTextureNV)
               ? nullptr
               : "an image or sampler may not pass through a phi";
  case Op::OpTypePointer:
    break;
  default:
    return nullptr;
  }
  auto storage = static_cast<spv::StorageClass>(words[2]);
  if (module.addressingModel() == spv::AddressingModel::Physical32 ||
      module.addressingModel() == spv::AddressingModel::Physical64 ||
      storage == spv::StorageClass::PhysicalStorageBuffer)
    return nullptr;
  bool variable = module.hasCapability(spv::Capability::VariablePointers);
  if (storage == spv::StorageClass::Workgroup)
    return variable ? nullptr
                    : "a phi of Workgroup pointers needs the VariablePointers "
                      "capability";
  if (storage != spv::StorageClass::StorageBuffer)
    return "under Logical addressing only StorageBuffer and Workgroup pointers "
           "may pass through a phi, even with the VariablePointers capability";
  return variable || module.hasCapability(
                         spv::Capability::VariablePointersStorageBuffer)
             ? nullptr
             : "a phi of StorageBuffer pointers needs the "
               "VariablePointersStorageBuffer capability";
}

struct Phi {
  BlockIndex block;
  uint32_t index;
  Parameter parameter;
  /// The one value that it holds: kNothing so far, or kSeveral.
  Id only;
  /// The instruction that stands for it, with the operands of this phi.
  SmallVector<uint32_t, 8> recipe;
  /// The leaf of its web whose decorations it takes.
  Id model = 0;
};
constexpr Id kNothing = 0, kSeveral = ~0U;

class Round {
public:
  Round(FlatFunction &function, FlatModule &module, std::vector<Phi> phis)
      : function(function), module(module), phis(std::move(phis)),
        definitions(findDefinitions(function)),
        incoming(function.incomingEdges()) {
    for (auto [number, phi] : enumerate(this->phis))
      numbers[phi.parameter.id] = number;
  }

  std::optional<FlatProblem> run();

private:
  Phi *phiOf(Id id) {
    auto found = numbers.find(id);
    return found == numbers.end() ? nullptr : &phis[found->second];
  }
  Id input(const Phi &phi, EdgeRef edge) {
    return function[edge].arguments[phi.index];
  }
  /// Sees through the phis that hold one value.
  Id resolve(Id id) {
    Phi *phi = phiOf(id);
    if (!phi || phi->only == kSeveral)
      return id;
    return phi->only == kNothing ? module.undef(phi->parameter.type)
                                 : phi->only;
  }
  ArrayRef<uint32_t> instructionOf(Id id) const;
  Id typeOf(Id id) const;
  bool isUndef(Id id) const {
    return opcodeOf(instructionOf(id)) == Op::OpUndef;
  }
  /// Whether the value dominates every block, and is computed just once.
  bool isEverywhere(Id id) const {
    auto found = definitions.find(id);
    return found == definitions.end() || found->second.block == 0;
  }

  void findSingleValues();
  bool isRepeatable(Id leaf) const;
  bool indexesStruct(ArrayRef<uint32_t> chain, size_t position) const;
  bool rebuild(ArrayRef<Phi *> web);
  void threadOperand(ArrayRef<Phi *> web, size_t position, Id type);
  void rewriteUses(BlockIndex block);
  void erasePhis();

  FlatFunction &function;
  FlatModule &module;
  std::vector<Phi> phis;
  DenseMap<Id, uint32_t> numbers;
  DenseMap<Id, Definition> definitions;
  std::vector<SmallVector<EdgeRef, 2>> incoming;
};

ArrayRef<uint32_t> Round::instructionOf(Id id) const {
  auto found = definitions.find(id);
  if (found == definitions.end())
    return module.declaration(id);
  uint32_t offset = found->second.offset;
  if (offset == Definition::kParameter)
    return {};
  return function.words(
      {offset, offset + binary::wordCountOf(function.code[offset])});
}

Id Round::typeOf(Id id) const {
  if (auto found = definitions.find(id); found != definitions.end())
    return found->second.type;
  ArrayRef<uint32_t> words = module.declaration(id);
  return words.size() > 2 ? words[1] : 0;
}

/// An optimistic fixed point. A value that meets undef counts as one value only
/// if it is everywhere; another need not dominate the phi.
void Round::findSingleValues() {
  std::vector<SmallVector<uint32_t, 2>> users(phis.size());
  SmallVector<std::pair<uint32_t, Id>> work;
  std::vector<bool> meetsUndef(phis.size());
  for (auto [number, phi] : enumerate(phis)) {
    for (EdgeRef edge : incoming[phi.block]) {
      Id id = input(phi, edge);
      if (auto found = numbers.find(id); found != numbers.end())
        users[found->second].push_back(number);
      else if (!function[edge.source].isDead)
        work.emplace_back(number, isUndef(id) ? kNothing : id);
    }
  }
  while (!work.empty()) {
    auto [number, id] = work.pop_back_val();
    Id only = phis[number].only;
    if (id != kNothing)
      only = only == kNothing || only == id ? id : kSeveral;
    bool undef = meetsUndef[number] || id == kNothing;
    if (undef && only != kNothing && only != kSeveral && !isEverywhere(only))
      only = kSeveral;
    if (only == phis[number].only && undef == meetsUndef[number])
      continue;
    phis[number].only = only;
    meetsUndef[number] = undef;
    for (uint32_t user : users[number]) {
      work.emplace_back(user, only);
      if (undef)
        work.emplace_back(user, kNothing);
    }
  }
}

/// Whether the instruction gives the same result wherever it is run.
bool Round::isRepeatable(Id leaf) const {
  ArrayRef<uint32_t> words = instructionOf(leaf);
  switch (opcodeOf(words)) {
  case Op::OpAccessChain:
  case Op::OpInBoundsAccessChain:
  case Op::OpCopyObject:
  case Op::OpImage:
  case Op::OpImageTexelPointer:
  case Op::OpSampledImage:
    return words.size() > 3;
  case Op::OpLoad: {
    if (words.size() != 4)
      return false;
    ArrayRef<uint32_t> pointer = module.declaration(typeOf(words[3]));
    return opcodeOf(pointer) == Op::OpTypePointer &&
           pointer[2] ==
               static_cast<uint32_t>(spv::StorageClass::UniformConstant);
  }
  default:
    return false;
  }
}

/// Whether word `position` of an access chain picks a struct member, which only
/// a constant may.
bool Round::indexesStruct(ArrayRef<uint32_t> chain, size_t position) const {
  if (opcodeOf(chain) != Op::OpAccessChain &&
      opcodeOf(chain) != Op::OpInBoundsAccessChain)
    return false;
  ArrayRef<uint32_t> type = module.declaration(typeOf(chain[3]));
  for (size_t at = 3; at < position; ++at) {
    size_t element = at == 3 ? 3 : 2;
    if (opcodeOf(type) == Op::OpTypeStruct) {
      ArrayRef<uint32_t> member = module.declaration(chain[at]);
      element += opcodeOf(member) == Op::OpConstant ? member.back() : 0;
    }
    if (element >= type.size())
      return true;
    type = module.declaration(type[element]);
  }
  return opcodeOf(type) == Op::OpTypeStruct;
}

/// Gives each phi of the web a companion for word `position` of its leaves.
void Round::threadOperand(ArrayRef<Phi *> web, size_t position, Id type) {
  for (Phi *phi : web) {
    phi->recipe[position] = module.newId();
    function[phi->block].parameters.push_back({phi->recipe[position], type});
  }
  for (Phi *phi : web) {
    for (EdgeRef edge : incoming[phi->block]) {
      Id id = resolve(input(*phi, edge));
      Phi *other = phiOf(id);
      Id operand = other ? other->recipe[position]
                   : isUndef(id) || function[edge.source].isDead
                       ? module.undef(type)
                       : instructionOf(id)[position];
      function[edge].arguments.push_back(operand);
    }
  }
}

bool Round::rebuild(ArrayRef<Phi *> web) {
  SmallVector<Id> leaves;
  bool meetsUndef = false;
  for (Phi *phi : web) {
    for (EdgeRef edge : incoming[phi->block]) {
      Id id = resolve(input(*phi, edge));
      if (isUndef(id))
        meetsUndef = true;
      else if (!phiOf(id))
        leaves.push_back(id);
    }
  }
  if (leaves.empty() ||
      !all_of(leaves, [&](Id id) { return isRepeatable(id); }))
    return false;
  const SmallVector<uint32_t, 8> model(instructionOf(leaves[0]));
  if (any_of(leaves, [&](Id id) { return instructionOf(id)[0] != model[0]; }))
    return false;
  // NonUniform does no harm on the paths that lacked it, but a precision would.
  auto has = [&](spv::Decoration kind) {
    return [this, kind](Id id) { return module.hasDecoration(id, kind); };
  };
  if (!all_equal(map_range(leaves, has(spv::Decoration::RelaxedPrecision))))
    return false;
  const Id *nonUniform = find_if(leaves, has(spv::Decoration::NonUniform));
  for (Phi *phi : web) {
    phi->recipe = model;
    phi->model = nonUniform == leaves.end() ? leaves[0] : *nonUniform;
  }
  for (size_t position = 3; position < model.size(); ++position) {
    Id operand = model[position], type = typeOf(operand);
    if (all_of(leaves,
               [&](Id id) { return instructionOf(id)[position] == operand; }) &&
        (!meetsUndef || isEverywhere(operand)))
      continue;
    if (!type || indexesStruct(model, position) || any_of(leaves, [&](Id id) {
          return typeOf(instructionOf(id)[position]) != type;
        }))
      return false;
    threadOperand(web, position, type);
  }
  return true;
}

void Round::rewriteUses(BlockIndex block) {
  binary::Words body(function.words(function[block].body));
  SmallDenseMap<Id, Id> rebuilt;
  auto replace = [&](Id &id) {
    id = resolve(id);
    Phi *phi = phiOf(id);
    if (!phi)
      return;
    auto [entry, isNew] = rebuilt.try_emplace(id);
    if (isNew) {
      phi->recipe[2] = entry->second = module.newIdLike(phi->model);
      body.append(phi->recipe);
    }
    id = entry->second;
  };
  // A recipe's own operands can be phis of this round, so go over the new
  // instructions again until there are none.
  for (size_t size = ~size_t(0); size != body.size();) {
    binary::Words old = std::exchange(body, {});
    size = old.size();
    rebuilt.clear();
    forEachInstruction(MutableArrayRef(old),
                       [&](MutableArrayRef<uint32_t> words) {
                         forEachIdOperand(words, module, replace);
                         body.append(words.begin(), words.end());
                       });
    // Arguments of illegal phis are about to go; those of new ones stay.
    for (FlatEdge &edge : function[block].branch.edges)
      for (auto [argument, parameter] :
           zip(edge.arguments, function[edge.target].parameters))
        if (!phiOf(parameter.id))
          replace(argument);
  }
  function[block].body = function.append(body);
}

void Round::erasePhis() {
  for (const Phi &phi : reverse(phis)) {
    auto &parameters = function[phi.block].parameters;
    parameters.erase(parameters.begin() + phi.index);
    for (EdgeRef edge : incoming[phi.block])
      function[edge].arguments.erase(function[edge].arguments.begin() +
                                     phi.index);
  }
}

std::optional<FlatProblem> Round::run() {
  findSingleValues();
  IntEqClasses classes(phis.size());
  for (auto [number, phi] : enumerate(phis))
    for (EdgeRef edge : incoming[phi.block])
      if (Phi *other = phiOf(input(phi, edge));
          other && other->only == kSeveral)
        classes.join(number, other - phis.data());
  classes.compress();
  std::vector<SmallVector<Phi *, 2>> webs(classes.getNumClasses());
  for (auto [number, phi] : enumerate(phis))
    if (phi.only == kSeveral)
      webs[classes[number]].push_back(&phi);

  for (ArrayRef<Phi *> web : webs) {
    if (web.empty() || rebuild(web))
      continue;
    return FlatProblem{incoming[web[0]->block].front().source,
                       std::string(objection(web[0]->parameter.type, module)) +
                           ", and the phi for this branch's argument cannot be "
                           "replaced by phis of access chain indices"};
  }
  for (BlockIndex block = 0; block < function.size(); ++block)
    rewriteUses(block);
  erasePhis();
  return std::nullopt;
}

std::vector<Phi> findIllegalPhis(const FlatFunction &function,
                                 const FlatModule &module) {
  std::vector<Phi> phis;
  Id lastLegal = 0;
  for (BlockIndex block = 1; block < function.size(); ++block) {
    for (auto [index, parameter] : enumerate(function[block].parameters)) {
      if (parameter.type != lastLegal && objection(parameter.type, module))
        phis.push_back(
            {block, static_cast<uint32_t>(index), parameter, kNothing});
      else
        lastLegal = parameter.type;
    }
  }
  return phis;
}
} // namespace

bool mayPassThroughPhi(Id type, const FlatModule &module) {
  return !objection(type, module);
}

std::optional<FlatProblem> removeIllegalPhis(FlatFunction &function,
                                             FlatModule &module) {
  // Each round peels one instruction off a chain. A chain that feeds itself
  // around a loop would never end.
  constexpr unsigned kMaxRounds = 32;
  for (unsigned round = 0;; ++round) {
    std::vector<Phi> phis = findIllegalPhis(function, module);
    if (phis.empty())
      return std::nullopt;
    if (round == kMaxRounds)
      return FlatProblem{phis[0].block,
                         objection(phis[0].parameter.type, module)};
    if (auto problem = Round(function, module, std::move(phis)).run())
      return problem;
  }
}

} // namespace spvflow::cfg
