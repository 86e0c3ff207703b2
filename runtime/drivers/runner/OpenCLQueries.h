//===- OpenCLQueries.h - Asks OpenCL about devices and builds ---*- C++ -*-===//
//
// Shared by the OpenCL runner and the Level Zero test driver. A query that
// fails gives an empty answer, as one that an older device lacks does.
//
//===----------------------------------------------------------------------===//

#ifndef SPVFLOW_RUNTIME_DRIVERS_RUNNER_OPENCLQUERIES_H
#define SPVFLOW_RUNTIME_DRIVERS_RUNNER_OPENCLQUERIES_H

#include "runtime/drivers/runner/Library.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <algorithm>
#include <array>
#include <vector>

namespace spvflow::runner::opencl {

constexpr const char *kLoader = "libOpenCL.so.1";

/// The answer of `query(arguments..., size, pointer, sizeNeeded)`.
template <typename Query, typename... Arguments>
std::string queryText(Query query, Arguments... arguments) {
  size_t size = 0;
  if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS)
    return {};
  std::vector<char> text(size + 1);
  if (query(arguments..., size, text.data(), nullptr) != CL_SUCCESS)
    return {};
  return text.data();
}

inline std::string deviceText(const Library &loader, cl_device_id device,
                              cl_device_info what) {
  return queryText(SPVFLOW_FIND(loader, clGetDeviceInfo), device, what);
}

template <typename T>
T deviceValue(const Library &loader, cl_device_id device, cl_device_info what) {
  std::array<T, 1> value = {};
  return SPVFLOW_FIND(loader, clGetDeviceInfo)(device, what, sizeof value,
                                               &value, nullptr) == CL_SUCCESS
             ? value[0]
             : T();
}

template <typename T>
std::vector<T> deviceArray(const Library &loader, cl_device_id device,
                           cl_device_info what) {
  auto query = SPVFLOW_FIND(loader, clGetDeviceInfo);
  size_t size = 0;
  if (query(device, what, 0, nullptr, &size) != CL_SUCCESS)
    return {};
  std::vector<T> values(size / sizeof(T));
  if (query(device, what, size, values.data(), nullptr) != CL_SUCCESS)
    return {};
  return values;
}

inline bool hasExtension(const Library &loader, cl_device_id device,
                         const std::string &name) {
  return (" " + deviceText(loader, device, CL_DEVICE_EXTENSIONS) + " ")
             .find(" " + name + " ") != std::string::npos;
}

/// The sizes that a kernel may require; none if the device does not say.
inline std::vector<uint32_t> subgroupSizesOf(const Library &loader,
                                             cl_device_id device) {
  if (!hasExtension(loader, device, "cl_intel_required_subgroup_size"))
    return {};
  auto sizes =
      deviceArray<size_t>(loader, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  return {sizes.begin(), sizes.end()};
}

inline std::vector<cl_device_id> allDevices(const Library &loader) {
  std::array<cl_platform_id, 64> platforms = {};
  std::vector<cl_device_id> all;
  if (SPVFLOW_FIND(loader, clGetPlatformIDs)(platforms.size(), platforms.data(),
                                             nullptr) != CL_SUCCESS)
    return all;
  for (cl_platform_id platform : platforms) {
    std::array<cl_device_id, 64> devices = {};
    if (platform && SPVFLOW_FIND(loader, clGetDeviceIDs)(
                        platform, CL_DEVICE_TYPE_ALL, devices.size(),
                        devices.data(), nullptr) == CL_SUCCESS)
      all.insert(all.end(), devices.begin(),
                 std::ranges::find(devices, nullptr));
  }
  return all;
}

/// The x of the newest SPIR-V 1.x that the device takes, or -1.
inline int newestMinor(const Library &loader, cl_device_id device) {
  std::string versions = deviceText(loader, device, CL_DEVICE_IL_VERSION);
  int minor = 9;
  while (minor >= 0 && versions.find("SPIR-V_1." + std::to_string(minor)) ==
                           std::string::npos)
    --minor;
  return minor;
}

inline std::string buildLog(const Library &loader, cl_program program,
                            cl_device_id device) {
  return queryText(SPVFLOW_FIND(loader, clGetProgramBuildInfo), program, device,
                   CL_PROGRAM_BUILD_LOG);
}

using Sizes = std::array<size_t, 3>;

inline uint32_t subgroupSizeOf(const Library &loader, cl_kernel kernel,
                               cl_device_id device, Sizes groupSize) {
  size_t size = 0;
  if (!deviceValue<cl_uint>(loader, device, CL_DEVICE_MAX_NUM_SUB_GROUPS) ||
      SPVFLOW_FIND(loader, clGetKernelSubGroupInfo)(
          kernel, device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
          sizeof groupSize, &groupSize, sizeof size, &size,
          nullptr) != CL_SUCCESS)
    return 0;
  return size;
}

/// Launches with as few dimensions as the grid needs.
inline cl_int enqueueGrid(const Library &loader, cl_command_queue queue,
                          cl_kernel kernel, Sizes groups, Sizes groupSize,
                          cl_event *event) {
  Sizes global;
  std::ranges::transform(groups, groupSize, global.begin(), std::multiplies());
  cl_uint dimensions = global[2] > 1 ? 3 : 1 + (global[1] > 1);
  return SPVFLOW_FIND(loader, clEnqueueNDRangeKernel)(
      queue, kernel, dimensions, nullptr, global.data(), groupSize.data(), 0,
      nullptr, event);
}

} // namespace spvflow::runner::opencl

#endif // SPVFLOW_RUNTIME_DRIVERS_RUNNER_OPENCLQUERIES_H
