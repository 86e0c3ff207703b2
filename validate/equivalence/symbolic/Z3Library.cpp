//===- Z3Library.cpp - Loads Z3 when it is first needed -------------------===//

#include "validate/equivalence/symbolic/Z3Library.h"

#include <dlfcn.h>
#include <optional>

namespace spvflow::equivalence {

static std::optional<Z3Library> load() {
  void *handle = dlopen("libz3.so.4", RTLD_LAZY | RTLD_LOCAL);
  if (!handle)
    handle = dlopen("libz3.so", RTLD_LAZY | RTLD_LOCAL);
  if (!handle)
    return std::nullopt;
  Z3Library library;
#define SPVFLOW_FIND(name)                                                     \
  library.name =                                                               \
      reinterpret_cast<decltype(library.name)>(dlsym(handle, "Z3_" #name));    \
  if (!library.name)                                                           \
    return std::nullopt;
  SPVFLOW_Z3_FUNCTIONS(SPVFLOW_FIND)
#undef SPVFLOW_FIND
  return library;
}

const Z3Library *Z3Library::get() {
  static const std::optional<Z3Library> library = load();
  return library ? &*library : nullptr;
}

} // namespace spvflow::equivalence
