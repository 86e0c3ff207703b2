//===- Driver.cpp - A Level Zero driver that forwards to OpenCL -----------===//
//
// Memory is OpenCL's shared virtual memory, or plain memory for the host. A
// command list is a list of closures that run when it is submitted.
//
//===----------------------------------------------------------------------===//

#include "runtime/drivers/test-driver/State.h"

#include <cstring>
#include <functional>
#include <spirv/unified1/spirv.hpp11>

#define SPVFLOW_CL(function) SPVFLOW_FIND(state().loader, function)

namespace spvflow::test_driver {
namespace {

using namespace runner::level_zero;
using namespace runner::opencl;

/// Newer loaders take the first word of a handle for their own.
struct Object {
  Object() { ++state().liveHandles; }
  Object(const Object &) = delete;
  ~Object() { --state().liveHandles; }
  void *reserved = nullptr;
};
struct Module : Object {
  cl_program program = nullptr;
};
struct BuildLog : Object {
  std::string text;
};
struct Kernel : Object {
  cl_kernel kernel = nullptr;
  Sizes groupSize = {1, 1, 1};
};
struct CommandList : Object {
  std::vector<std::function<cl_int()>> commands;
  bool closed = false;
};

template <typename T, typename Handle>
T &as(Handle handle) {
  return *reinterpret_cast<T *>(handle);
}
template <typename T, typename Handle>
T &create(Handle *handle) {
  *handle = reinterpret_cast<Handle>(new T);
  return as<T>(*handle);
}
template <typename T, typename Handle>
ze_result_t destroy(Handle handle) {
  delete &as<T>(handle);
  return ZE_RESULT_SUCCESS;
}

ze_result_t resultOf(cl_int status,
                     ze_result_t error = ZE_RESULT_ERROR_UNKNOWN) {
  return status == CL_SUCCESS ? ZE_RESULT_SUCCESS : error;
}

/// Level Zero does not say how large a specialization constant is.
size_t specConstantSize(const ze_module_desc_t &desc, uint32_t specId) {
  const auto *words = reinterpret_cast<const uint32_t *>(desc.pInputModule);
  std::map<uint32_t, uint32_t> widths;
  uint32_t target = 0;
  for (size_t at = 5; at + 3 < desc.inputSize / 4 && words[at] >> 16;
       at += words[at] >> 16) {
    const uint32_t *inst = words + at;
    auto opcode = spv::Op{inst[0] & 0xffff};
    if (opcode == spv::Op::OpDecorate &&
        spv::Decoration{inst[2]} == spv::Decoration::SpecId &&
        inst[3] == specId)
      target = inst[1];
    else if (opcode == spv::Op::OpTypeInt || opcode == spv::Op::OpTypeFloat)
      widths[inst[1]] = inst[2];
    else if (opcode == spv::Op::OpSpecConstant && inst[2] == target)
      return widths[inst[1]] / 8;
  }
  return 1;
}

ze_result_t createModule(const ze_module_desc_t &desc,
                         ze_module_handle_t *handle,
                         ze_module_build_log_handle_t *log) {
  if (desc.pBuildFlags && *desc.pBuildFlags)
    std::fprintf(stderr, "test driver: build flags: %s\n", desc.pBuildFlags);
  std::string_view bytes(reinterpret_cast<const char *>(desc.pInputModule),
                         desc.inputSize);
  if (std::optional<std::string> text = findSetting("reject");
      text && bytes.find(*text) != bytes.npos)
    return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  cl_int status = CL_SUCCESS;
  cl_program program = SPVFLOW_CL(clCreateProgramWithIL)(
      state().context, desc.pInputModule, desc.inputSize, &status);
  if (status != CL_SUCCESS)
    return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  const ze_module_constants_t *constants = desc.pConstants;
  for (uint32_t i = 0; constants && i < constants->numConstants; ++i)
    status |= SPVFLOW_CL(clSetProgramSpecializationConstant)(
        program, constants->pConstantIds[i],
        specConstantSize(desc, constants->pConstantIds[i]),
        constants->pConstantValues[i]);
  status |= SPVFLOW_CL(clBuildProgram)(program, 1, &state().device, "", nullptr,
                                       nullptr);
  if (log)
    create<BuildLog>(log).text =
        buildLog(state().loader, program, state().device);
  if (status == CL_SUCCESS)
    create<Module>(handle).program = program;
  else
    SPVFLOW_CL(clReleaseProgram)(program);
  return resultOf(status, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
}

template <typename T>
T queryKernel(const Kernel &kernel, cl_kernel_work_group_info what) {
  T value = 0;
  SPVFLOW_CL(clGetKernelWorkGroupInfo)(kernel.kernel, state().device, what,
                                       sizeof value, &value, nullptr);
  return value;
}

uint64_t largestGroupOf(const Kernel &kernel) {
  return numericSetting("kernel-group-size",
                        queryKernel<size_t>(kernel, CL_KERNEL_WORK_GROUP_SIZE));
}

ze_result_t allocate(void *memory, bool onDevice, void **result) {
  if (!memory)
    return ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  state().allocations[ *result = memory] = onDevice;
  return ZE_RESULT_SUCCESS;
}

ze_result_t append(ze_command_list_handle_t handle,
                   std::function<cl_int()> command) {
  auto &list = as<CommandList>(handle);
  if (list.closed)
    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  list.commands.push_back(std::move(command));
  return ZE_RESULT_SUCCESS;
}

} // namespace

void fill(ze_context_dditable_t &table) {
  define<"zeContextCreate">(table.pfnCreate, [](auto, auto, auto *handle) {
    cl_int status = CL_SUCCESS;
    state().context = SPVFLOW_CL(clCreateContext)(nullptr, 1, &state().device,
                                                  nullptr, nullptr, &status);
    if (status == CL_SUCCESS)
      create<Object>(handle);
    return resultOf(status);
  });
  define<"zeContextDestroy">(table.pfnDestroy, [](auto handle) {
    SPVFLOW_CL(clReleaseContext)(state().context);
    return destroy<Object>(handle);
  });
}

void fill(ze_mem_dditable_t &table) {
  define<"zeMemAllocHost">(table.pfnAllocHost,
                           [](auto, auto, size_t size, auto, void **result) {
                             return allocate(std::malloc(size), false, result);
                           });
  define<"zeMemAllocDevice">(table.pfnAllocDevice, [](auto, auto, size_t size,
                                                      size_t alignment, auto,
                                                      void **result) {
    return allocate(SPVFLOW_CL(clSVMAlloc)(state().context, CL_MEM_READ_WRITE,
                                           size, alignment),
                    true, result);
  });
  define<"zeMemFree">(table.pfnFree, [](auto, void *memory) {
    auto entry = state().allocations.extract(memory);
    if (!entry)
      return ZE_RESULT_ERROR_INVALID_ARGUMENT;
    if (entry.mapped())
      SPVFLOW_CL(clSVMFree)(state().context, memory);
    else
      std::free(memory);
    return ZE_RESULT_SUCCESS;
  });
}

void fill(ze_module_dditable_t &table) {
  define<"zeModuleCreate">(table.pfnCreate,
                           [](auto, auto, auto *desc, auto *handle, auto *log) {
                             return createModule(*desc, handle, log);
                           });
  define<"zeModuleDestroy">(table.pfnDestroy, [](auto handle) {
    SPVFLOW_CL(clReleaseProgram)(as<Module>(handle).program);
    return destroy<Module>(handle);
  });
}

void fill(ze_module_build_log_dditable_t &table) {
  define<"zeModuleBuildLogGetString">(
      table.pfnGetString, [](auto handle, size_t *size, char *text) {
        const std::string &log = as<BuildLog>(handle).text;
        if (text)
          std::snprintf(text, *size, "%s", log.c_str());
        *size = log.size() + 1;
        return ZE_RESULT_SUCCESS;
      });
  define<"zeModuleBuildLogDestroy">(
      table.pfnDestroy, [](auto handle) { return destroy<BuildLog>(handle); });
}

void fill(ze_kernel_dditable_t &table) {
  define<"zeKernelCreate">(table.pfnCreate, [](auto module, auto *desc,
                                               auto *handle) {
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = SPVFLOW_CL(clCreateKernel)(as<Module>(module).program,
                                                  desc->pKernelName, &status);
    if (status == CL_SUCCESS)
      create<Kernel>(handle).kernel = kernel;
    return resultOf(status, ZE_RESULT_ERROR_INVALID_KERNEL_NAME);
  });
  define<"zeKernelDestroy">(table.pfnDestroy, [](auto handle) {
    SPVFLOW_CL(clReleaseKernel)(as<Kernel>(handle).kernel);
    return destroy<Kernel>(handle);
  });
  define<"zeKernelSetGroupSize">(
      table.pfnSetGroupSize, [](auto handle, size_t x, size_t y, size_t z) {
        auto &kernel = as<Kernel>(handle);
        if (x * y * z > largestGroupOf(kernel))
          return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
        kernel.groupSize = {x, y, z};
        return ZE_RESULT_SUCCESS;
      });
  define<"zeKernelGetProperties">(table.pfnGetProperties, [](auto handle,
                                                             auto *out) {
    auto &kernel = as<Kernel>(handle);
    out->maxSubgroupSize = subgroupSizeOf(state().loader, kernel.kernel,
                                          state().device, kernel.groupSize);
    out->localMemSize = queryKernel<cl_ulong>(kernel, CL_KERNEL_LOCAL_MEM_SIZE);
    if (auto *size =
            findInChain<WordStructure>(out->pNext, kKernelMaxGroupSize.stype))
      size->value = largestGroupOf(kernel);
    return ZE_RESULT_SUCCESS;
  });
  define<"zeKernelSetArgumentValue">(
      table.pfnSetArgumentValue,
      [](auto handle, uint32_t index, size_t size, const void *value) {
        cl_kernel kernel = as<Kernel>(handle).kernel;
        void *pointer = nullptr;
        if (value && size == sizeof pointer)
          std::memcpy(static_cast<void *>(&pointer), value, size);
        return resultOf(
            state().allocations.contains(pointer)
                ? SPVFLOW_CL(clSetKernelArgSVMPointer)(kernel, index, pointer)
                : SPVFLOW_CL(clSetKernelArg)(kernel, index, size, value),
            ZE_RESULT_ERROR_INVALID_ARGUMENT);
      });
}

void fill(ze_command_list_dditable_t &table) {
  define<"zeCommandListCreate">(table.pfnCreate,
                                [](auto, auto, auto *desc, auto *handle) {
                                  if (desc->commandQueueGroupOrdinal != 1)
                                    return ZE_RESULT_ERROR_INVALID_ARGUMENT;
                                  create<CommandList>(handle);
                                  return ZE_RESULT_SUCCESS;
                                });
  define<"zeCommandListDestroy">(table.pfnDestroy, [](auto handle) {
    return destroy<CommandList>(handle);
  });
  define<"zeCommandListClose">(table.pfnClose, [](auto handle) {
    as<CommandList>(handle).closed = true;
    return ZE_RESULT_SUCCESS;
  });
  define<"zeCommandListAppendBarrier">(
      table.pfnAppendBarrier, [](auto handle, auto...) {
        return append(handle, [] { return CL_SUCCESS; });
      });
  define<"zeCommandListAppendMemoryCopy">(
      table.pfnAppendMemoryCopy,
      [](auto handle, void *to, const void *from, size_t size, auto...) {
        return append(handle, [=] {
          return SPVFLOW_CL(clEnqueueSVMMemcpy)(
              state().queue, CL_FALSE, to, from, size, 0, nullptr, nullptr);
        });
      });
  define<"zeCommandListAppendLaunchKernel">(
      table.pfnAppendLaunchKernel,
      [](auto handle, auto kernel, const ze_group_count_t *count, auto...) {
        Sizes groups = {count->groupCountX, count->groupCountY,
                        count->groupCountZ};
        return append(handle, [=] {
          return enqueueGrid(state().loader, state().queue,
                             as<Kernel>(kernel).kernel, groups,
                             as<Kernel>(kernel).groupSize, nullptr);
        });
      });
}

void fill(ze_command_queue_dditable_t &table) {
  define<"zeCommandQueueCreate">(
      table.pfnCreate, [](auto, auto device, auto, auto *handle) {
        // A caller that overlooks the tiles must fail its tests.
        if (isRootOfTiles(device))
          return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
        cl_int status = CL_SUCCESS;
        state().queue = SPVFLOW_CL(clCreateCommandQueueWithProperties)(
            state().context, state().device, nullptr, &status);
        if (status == CL_SUCCESS)
          create<Object>(handle);
        return resultOf(status);
      });
  define<"zeCommandQueueDestroy">(table.pfnDestroy, [](auto handle) {
    SPVFLOW_CL(clReleaseCommandQueue)(state().queue);
    return destroy<Object>(handle);
  });
  define<"zeCommandQueueExecuteCommandLists">(
      table.pfnExecuteCommandLists,
      [](auto, uint32_t count, auto *lists, auto) {
        for (uint32_t i = 0; i < count; ++i) {
          auto &list = as<CommandList>(lists[i]);
          if (!list.closed)
            return ZE_RESULT_ERROR_INVALID_ARGUMENT;
          for (const auto &command : list.commands)
            if (command() != CL_SUCCESS)
              return ZE_RESULT_ERROR_UNKNOWN;
        }
        return resultOf(SPVFLOW_CL(clFlush)(state().queue));
      });
}

void fill(ze_fence_dditable_t &table) {
  define<"zeFenceCreate">(table.pfnCreate, [](auto, auto, auto *handle) {
    create<Object>(handle);
    return ZE_RESULT_SUCCESS;
  });
  define<"zeFenceDestroy">(table.pfnDestroy,
                           [](auto handle) { return destroy<Object>(handle); });
  define<"zeFenceHostSynchronize">(table.pfnHostSynchronize, [](auto, auto) {
    if (injectFailure("timeout"))
      return ZE_RESULT_NOT_READY;
    return resultOf(SPVFLOW_CL(clFinish)(state().queue));
  });
}

} // namespace spvflow::test_driver
