//===- Memory.cpp - The storage that both sides share ---------------------===//

#include "validate/equivalence/symbolic/Memory.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using spv::StorageClass;

namespace spvflow::equivalence {
namespace {

constexpr uint32_t kMaxPromotedCells = 1024;

llvm::StringRef debugNameOf(const Declarations &declarations, Id id) {
  for (const Instruction &inst : declarations.module.instructions())
    if (inst.opcode() == spv::Op::OpName && inst[1] == id)
      return inst.stringAt(2);
  return "";
}

} // namespace

Memory::Memory(Both<const Routine *> routines, const MemoryChoices &choices,
               bool buffersMayAlias)
    : routines(routines), choices(choices), buffersMayAlias(buffersMayAlias) {
  storages.push_back({Storage::Nothing});
  storages.push_back({Storage::Shared, "the buffers", sharedRegisters++,
                      /*isBuffer=*/true, /*isResult=*/true});
  storages.push_back({Storage::Texels});
  objects.emplace_back();
  // What the first side declares decides how an object is treated.
  for (Side side : kSides) {
    addParameters(side);
    for (const Variable &variable : routines[side]->declarations().variables)
      if (routines[side]->entry.uses.contains(variable.id()))
        addVariable(side, variable);
  }
  addWorkgroupVariables();
}

Memory::Root Memory::rootOf(Side side, Id id) const {
  auto found = roots[side].find(id);
  return found == roots[side].end() ? Root() : found->second;
}

/// A storage without a name stands for the global one.
Memory::Root Memory::findOrAdd(Storage storage, Object object) {
  auto [entry, isNew] = byName.try_emplace(object.name);
  Root &root = entry->second;
  if (!isNew)
    return root;
  root.object = objects.size();
  if (storage.name.empty() && buffersMayAlias) {
    root.tag.storage = kGlobal;
    globalObjects.insert(root.object);
  } else {
    root.tag.storage = storages.size();
    storage.name = object.name;
    if (storage.kind == Storage::Shared || storage.kind == Storage::Output)
      storage.contents = sharedRegisters++;
    storages.push_back(std::move(storage));
  }
  objects.push_back(std::move(object));
  return root;
}

Memory::Root Memory::addOwn(Side side, Id variable, const Type &type,
                            Register contents) {
  Storage storage{.kind = Storage::Private,
                  .name = "a variable",
                  .contents = contents,
                  .variable = variable,
                  .type = &type};
  if (type.cells && type.cells <= kMaxPromotedCells &&
      !choices.unpromoted[side].contains(variable)) {
    storage.kind = Storage::Promoted;
    uint32_t cell = 0;
    forEachLeaf(type, {}, 0, [&](const Type &leaf, uint64_t offset) {
      storage.leaves.push_back({offset, &leaf, cell});
      cell += leaf.cells;
      return true;
    });
    llvm::stable_sort(storage.leaves, [](const auto &a, const auto &b) {
      return a.offset < b.offset;
    });
  }
  storages.push_back(std::move(storage));
  objects.push_back({.size = type.size, .hasFixedSize = true});
  return {{static_cast<uint32_t>(storages.size() - 1)},
          static_cast<uint32_t>(objects.size() - 1)};
}

void Memory::addParameters(Side side) {
  const Declarations &declarations = routines[side]->declarations();
  std::vector<const Instruction *> parameters =
      declarations.parametersOf(routines[side]->entry.function);
  for (auto [index, inst] : llvm::enumerate(parameters)) {
    const Type &type = declarations.types[inst->type];
    if (type.kind != Type::Pointer)
      continue;
    Object object{.name = formatv("parameter {0}", index), .parameter = index};
    bool isLocal = type.storage == StorageClass::Workgroup;
    Storage storage{
        .kind = Storage::Shared, .isBuffer = !isLocal, .isResult = !isLocal};
    if (type.storage == StorageClass::UniformConstant)
      storage.kind = Storage::ReadOnly;
    if (isLocal || storage.kind == Storage::ReadOnly ||
        declarations.isRestricted(inst->result))
      storage.name = object.name;
    Root &root = roots[side][inst->result] = findOrAdd(storage, object);
    root.tag.isVolatile =
        declarations.decorations.has(inst->result, spv::Decoration::Volatile);
  }
}

void Memory::addVariable(Side side, const Variable &variable) {
  using enum spv::Decoration;
  const Declarations &declarations = routines[side]->declarations();
  const Decorations &decorations = declarations.decorations;
  if (variable.storage == StorageClass::Workgroup)
    return;
  if (variable.key.empty()) {
    roots[side][variable.id()] =
        addOwn(side, variable.id(), *variable.type, sharedRegisters++);
    return;
  }
  Object object{.name = variable.key, .size = variable.type->extent};
  if (auto binding = decorations.find(variable.id(), Binding))
    object.binding = {
        decorations.find(variable.id(), DescriptorSet).value_or(0), *binding};
  if (auto builtIn = decorations.find(variable.id(), BuiltIn))
    object.builtIn = spv::BuiltIn{*builtIn};
  object.isPushConstants = variable.storage == StorageClass::PushConstant;
  Storage storage{
      .kind = Storage::Shared, .name = variable.key, .isResult = true};
  forEachLeaf(*variable.type, {}, 0, [&](const Type &first, uint64_t) {
    storage.holdsFloats = first.kind == Type::Float && first.width == 32;
    return false;
  });
  switch (variable.storage) {
  case StorageClass::Uniform:
    if (!declarations.isQualified(variable, BufferBlock)) {
      storage.kind = Storage::ReadOnly;
      break;
    }
    [[fallthrough]];
  case StorageClass::StorageBuffer:
  case StorageClass::CrossWorkgroup:
    storage.isBuffer = true;
    // GLSL repeats `restrict` on each member of the block.
    if (!declarations.rangesOf(variable, Restrict, /*isDecorated=*/false)
             .empty())
      storage.name.clear();
    break;
  case StorageClass::Input:
  case StorageClass::UniformConstant:
  case StorageClass::PushConstant:
    storage.kind = Storage::ReadOnly;
    break;
  case StorageClass::Output:
    if (llvm::is_contained({spv::ExecutionModel::Vertex,
                            spv::ExecutionModel::TessellationEvaluation,
                            spv::ExecutionModel::Fragment},
                           routines[side]->entry.model))
      storage.kind = Storage::Output;
    break;
  default:
    break;
  }
  if (variable.type->kind == Type::Array && variable.isBuffer)
    object.size = 0;
  // Only a buffer is matched byte by byte. Any other variable is the same on
  // both sides only if its type is, and its initializer if that persists.
  if (!variable.isBuffer && !object.isPushConstants) {
    uint64_t signature = declarations.signatureOf(variable.type->id);
    if (variable.storage == StorageClass::CrossWorkgroup)
      signature ^= declarations.signatureOf((*variable.inst)[4]);
    if (signatures.try_emplace(variable.key, signature).first->second !=
        signature)
      object.name += formatv(" (type {0:x})", signature);
    object.size = variable.type->size;
    object.hasFixedSize = true;
  }
  Root &root = roots[side][variable.id()] = findOrAdd(storage, object);
  root.tag.isVolatile = declarations.isQualified(variable, Volatile) ||
                        object.builtIn == spv::BuiltIn::HelperInvocation;
}

/// No one else can see these variables, so any pairing of equal types is sound.
void Memory::addWorkgroupVariables() {
  Both<std::vector<const Variable *>> unpaired;
  for (Side side : kSides) {
    const Declarations &declarations = routines[side]->declarations();
    for (const Variable &variable : declarations.variables) {
      if (variable.storage != StorageClass::Workgroup ||
          !routines[side]->entry.uses.contains(variable.id()))
        continue;
      // All blocks with an explicit layout overlap.
      if (declarations.isQualified(variable, spv::Decoration::Block) &&
          !(*variable.inst)[4])
        roots[side][variable.id()] = findOrAdd(
            {Storage::Shared, "blocks"},
            {.name = "the Workgroup blocks", .size = variable.type->extent});
      else
        unpaired[side].push_back(&variable);
    }
  }
  auto signatureOf = [&](Side side, const Variable *variable) {
    const Declarations &declarations = routines[side]->declarations();
    return std::pair(declarations.signatureOf(variable->type->id),
                     declarations.signatureOf((*variable->inst)[4]));
  };
  auto add = [&](Storage::Kind kind, const Variable *variable) {
    std::string name = formatv("Workgroup variable {0}", objects.size());
    return findOrAdd({kind, name}, {name, variable->type->size, true});
  };
  enum Match : uint8_t { ByName, ById, ByOrder };
  for (Match match : {ByName, ById, ByOrder})
    for (const Variable *&old : unpaired[kBefore])
      for (const Variable *&now : unpaired[kAfter]) {
        if (!old || !now ||
            signatureOf(kBefore, old) != signatureOf(kAfter, now))
          continue;
        llvm::StringRef name =
            debugNameOf(routines[kBefore]->declarations(), old->id());
        if ((match == ById && old->id() != now->id()) ||
            (match == ByName &&
             (name.empty() ||
              name !=
                  debugNameOf(routines[kAfter]->declarations(), now->id()))))
          continue;
        roots[kBefore][old->id()] = roots[kAfter][now->id()] =
            add(Storage::Shared, old);
        old = now = nullptr;
      }
  for (Side side : kSides)
    for (const Variable *variable : unpaired[side])
      if (variable)
        roots[side][variable->id()] = add(Storage::Unpaired, variable);
}

} // namespace spvflow::equivalence
