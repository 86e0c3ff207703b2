//===- Library.h - A loader that a machine need not have --------*- C++ -*-===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_LIBRARY_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_LIBRARY_H

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string>

namespace spvflow::runner {

/// Stays loaded, since drivers keep threads of their own running.
class Library {
public:
  explicit Library(const char *name) : handle(dlopen(name, RTLD_NOW)) {
    if (!handle)
      problem = dlerror();
  }

  void *findIfPresent(const char *name) const { return dlsym(handle, name); }

  /// Ends the process if the library is too old to have the function.
  void *find(const char *name) const {
    if (void *function = findIfPresent(name))
      return function;
    std::fprintf(stderr, "%s\n", dlerror());
    std::_Exit(EXIT_FAILURE);
  }

  void *const handle;
  /// Why there is no handle.
  std::string problem;
};

} // namespace spvflow::runner

/// A function of the library, with the type that its header declares.
#define SPVFLOW_FIND(library, function)                                        \
  reinterpret_cast<decltype(&::function)>((library).find(#function))

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_LIBRARY_H
