//===- Exports.cpp - What the Level Zero loader looks for in a driver -----===//

#include "runtime/drivers/test-driver/Driver.h"

#include <csignal>
#include <unistd.h>

bool spvflow::test_driver::injectFailure(std::string_view function) {
  const char *setting = getenv("SPVFLOW_ZE_FAIL");
  std::string_view request = setting ? setting : "";
  if (request.substr(0, request.find(':')) != function)
    return false;
  if (request.ends_with(":crash"))
    std::raise(SIGSEGV);
  if (request.ends_with(":exit")) {
    std::fputs("the test driver gives up\n", stderr);
    std::_Exit(7);
  }
  while (request.ends_with(":hang"))
    pause();
  return true;
}

#define SPVFLOW_TABLE(name, type)                                              \
  ze_result_t zeGet##name##ProcAddrTable(ze_api_version_t,                     \
                                         ze_##type##_dditable_t *table) {      \
    spvflow::test_driver::fill(*table);                                        \
    return ZE_RESULT_SUCCESS;                                                  \
  }

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t version,
                                     ze_global_dditable_t *table) {
  spvflow::test_driver::fill(*table);
  // Since version 1.10, this entry follows zeInit's.
  if (version >= ZE_MAKE_VERSION(1, 10))
    spvflow::test_driver::fillInitDrivers(
        *reinterpret_cast<spvflow::runner::level_zero::InitDrivers *>(
            &table->pfnInit + 1));
  return ZE_RESULT_SUCCESS;
}

SPVFLOW_TABLE(Driver, driver)
SPVFLOW_TABLE(Device, device)
SPVFLOW_TABLE(Context, context)
SPVFLOW_TABLE(Mem, mem)
SPVFLOW_TABLE(Module, module)
SPVFLOW_TABLE(ModuleBuildLog, module_build_log)
SPVFLOW_TABLE(Kernel, kernel)
SPVFLOW_TABLE(CommandList, command_list)
SPVFLOW_TABLE(CommandQueue, command_queue)
SPVFLOW_TABLE(Fence, fence)

// Older loaders refuse a driver that lacks any table, even an empty one. The
// assembler name avoids a clash with the header's declaration.
#define SPVFLOW_EMPTY(name)                                                    \
  ze_result_t name(ze_api_version_t, void *) asm(#name "ProcAddrTable");       \
  ze_result_t name(ze_api_version_t, void *) { return ZE_RESULT_SUCCESS; }

SPVFLOW_EMPTY(zeGetEventPool)
SPVFLOW_EMPTY(zeGetEvent)
SPVFLOW_EMPTY(zeGetImage)
SPVFLOW_EMPTY(zeGetPhysicalMem)
SPVFLOW_EMPTY(zeGetSampler)
SPVFLOW_EMPTY(zeGetVirtualMem)
SPVFLOW_EMPTY(zesGetDevice)
SPVFLOW_EMPTY(zesGetDiagnostics)
SPVFLOW_EMPTY(zesGetDriver)
SPVFLOW_EMPTY(zesGetEngine)
SPVFLOW_EMPTY(zesGetFabricPort)
SPVFLOW_EMPTY(zesGetFan)
SPVFLOW_EMPTY(zesGetFirmware)
SPVFLOW_EMPTY(zesGetFrequency)
SPVFLOW_EMPTY(zesGetLed)
SPVFLOW_EMPTY(zesGetMemory)
SPVFLOW_EMPTY(zesGetPerformanceFactor)
SPVFLOW_EMPTY(zesGetPower)
SPVFLOW_EMPTY(zesGetPsu)
SPVFLOW_EMPTY(zesGetRas)
SPVFLOW_EMPTY(zesGetScheduler)
SPVFLOW_EMPTY(zesGetStandby)
SPVFLOW_EMPTY(zesGetTemperature)
SPVFLOW_EMPTY(zetGetCommandList)
SPVFLOW_EMPTY(zetGetContext)
SPVFLOW_EMPTY(zetGetDebug)
SPVFLOW_EMPTY(zetGetDevice)
SPVFLOW_EMPTY(zetGetKernel)
SPVFLOW_EMPTY(zetGetMetricGroup)
SPVFLOW_EMPTY(zetGetMetric)
SPVFLOW_EMPTY(zetGetMetricQueryPool)
SPVFLOW_EMPTY(zetGetMetricQuery)
SPVFLOW_EMPTY(zetGetMetricStreamer)
SPVFLOW_EMPTY(zetGetModule)
SPVFLOW_EMPTY(zetGetTracerExp)
