//===- Driver.h - A Level Zero driver that forwards to OpenCL ---*- C++ -*-===//
//
// Lets the Level Zero runner be tested through the real loader and its layers
// on a machine with no Intel GPU. It has just the functions that the runner
// calls. docs/contributing.md lists the variables that make it misbehave or
// pose as another device.
//
// At exit it prints how many handles were not released, if any.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_TEST_DRIVER_DRIVER_H
#define SPVFLOW_RUNTIME_DRIVERS_TEST_DRIVER_DRIVER_H

#include "runtime/drivers/runner/LevelZeroExtensions.h"
#include "runtime/drivers/runner/OpenCLQueries.h"

#include <level_zero/ze_ddi.h>

namespace spvflow::test_driver {

void fill(ze_global_dditable_t &table);
/// Sets zeInitDrivers, for a loader whose table has room for it.
void fillInitDrivers(runner::level_zero::InitDrivers &entry);
void fill(ze_driver_dditable_t &table);
void fill(ze_device_dditable_t &table);
void fill(ze_context_dditable_t &table);
void fill(ze_mem_dditable_t &table);
void fill(ze_module_dditable_t &table);
void fill(ze_module_build_log_dditable_t &table);
void fill(ze_kernel_dditable_t &table);
void fill(ze_command_list_dditable_t &table);
void fill(ze_command_queue_dditable_t &table);
void fill(ze_fence_dditable_t &table);

/// Whether SPVFLOW_ZE_FAIL asks `function` to return an error. Does not return
/// if it asks for worse.
bool injectFailure(std::string_view function);

template <size_t size>
struct Name {
  constexpr Name(const char (&name)[size]) { std::copy_n(name, size, text); }
  char text[size] = {};
};

/// Sets a table's `entry` to `Body`, a lambda without captures, behind the
/// check for an injected failure.
template <Name name, typename Body, typename... Arguments>
void define(ze_result_t (*&entry)(Arguments...), Body) {
  entry = [](Arguments... arguments) -> ze_result_t {
    return injectFailure(name.text) ? ZE_RESULT_ERROR_UNKNOWN
                                    : Body()(arguments...);
  };
}

} // namespace spvflow::test_driver

#endif // SPVFLOW_RUNTIME_DRIVERS_TEST_DRIVER_DRIVER_H
