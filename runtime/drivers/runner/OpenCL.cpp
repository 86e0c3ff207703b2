//===- OpenCL.cpp - Runs kernels through OpenCL 2.1 or later --------------===//

#include "runtime/drivers/runner/Backend.h"
#include "runtime/drivers/runner/OpenCLQueries.h"

namespace spvflow::runner {
namespace {

using namespace opencl;

constexpr ResultName kResults[] = {
    SPVFLOW_RESULT(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    SPVFLOW_RESULT(CL_OUT_OF_RESOURCES),
    SPVFLOW_RESULT(CL_OUT_OF_HOST_MEMORY),
    SPVFLOW_RESULT(CL_BUILD_PROGRAM_FAILURE),
    SPVFLOW_RESULT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    SPVFLOW_RESULT(CL_INVALID_VALUE),
    SPVFLOW_RESULT(CL_INVALID_BINARY),
    SPVFLOW_RESULT(CL_INVALID_PROGRAM),
    SPVFLOW_RESULT(CL_INVALID_KERNEL_NAME),
    SPVFLOW_RESULT(CL_INVALID_ARG_VALUE),
    SPVFLOW_RESULT(CL_INVALID_ARG_SIZE),
    SPVFLOW_RESULT(CL_INVALID_KERNEL_ARGS),
    SPVFLOW_RESULT(CL_INVALID_WORK_GROUP_SIZE),
    SPVFLOW_RESULT(CL_INVALID_OPERATION),
    SPVFLOW_RESULT(CL_INVALID_SPEC_ID),
};

Sizes sizesOf(Extent extent) { return {extent[0], extent[1], extent[2]}; }

/// Stores what a clCreate function makes, and checks its status.
#define SPVFLOW_CREATE(handle, function, ...)                                  \
  keep(#function, handle, SPVFLOW_FIND(loader, function)(__VA_ARGS__, &status))

class OpenCL final : public Backend {
public:
  OpenCL() : Backend(kLoader, kResults) {}

private:
  template <typename Handle>
  bool keep(const char *function, Handle &handle, Handle made) {
    handle = made;
    return check(function, status);
  }

  bool list(std::vector<DeviceInfo> &infos) override {
    devices = allDevices(loader);
    for (cl_device_id each : devices)
      infos.push_back(
          {deviceText(loader, each, CL_DEVICE_NAME),
           (deviceValue<cl_device_type>(loader, each, CL_DEVICE_TYPE) &
            CL_DEVICE_TYPE_GPU) != 0,
           // Older devices take SPIR-V only through an extension's function.
           deviceText(loader, each, CL_DEVICE_VERSION) >= "OpenCL 2.1"
               ? newestMinor(loader, each)
               : -1});
    return true;
  }

  bool open(uint32_t index) override {
    device = devices[index];
    cl_context_properties properties[] = {
        CL_CONTEXT_PLATFORM,
        reinterpret_cast<cl_context_properties>(
            deviceValue<cl_platform_id>(loader, device, CL_DEVICE_PLATFORM)),
        0};
    return SPVFLOW_CREATE(context, clCreateContext, properties, 1, &device,
                          nullptr, nullptr) &&
           deviceScope.defer(
               [this] { SPVFLOW_CALL(clReleaseContext, context); }) &&
           SPVFLOW_CREATE(queue, clCreateCommandQueueWithProperties, context,
                          device, nullptr) &&
           deviceScope.defer(
               [this] { SPVFLOW_CALL(clReleaseCommandQueue, queue); });
  }

  bool buildProgram(const Program &source) {
    if (!SPVFLOW_CREATE(program, clCreateProgramWithIL, context,
                        source.words.data(),
                        source.words.size() * sizeof(uint32_t)))
      return false;
    programScope.defer([this] { SPVFLOW_CALL(clReleaseProgram, program); });
    for (const SpecConstant &constant : source.specConstants)
      if (!SPVFLOW_CALL(clSetProgramSpecializationConstant, program,
                        constant.id, constant.size, &constant.bits))
        return false;
    cl_int result = SPVFLOW_FIND(loader, clBuildProgram)(program, 1, &device,
                                                         "", nullptr, nullptr);
    return result == CL_SUCCESS || failBuild("clBuildProgram", result,
                                             buildLog(loader, program, device));
  }

  bool build(const Program &source) override {
    size_t largestGroup = 0;
    auto limit =
        deviceValue<Sizes>(loader, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    if (!buildProgram(source) ||
        !SPVFLOW_CREATE(kernel, clCreateKernel, program, source.entry.c_str()))
      return false;
    programScope.defer([this] { SPVFLOW_CALL(clReleaseKernel, kernel); });
    if (!SPVFLOW_CALL(clGetKernelWorkGroupInfo, kernel, device,
                      CL_KERNEL_WORK_GROUP_SIZE, sizeof largestGroup,
                      &largestGroup, nullptr) ||
        !checkGroupSize(source.groupSize,
                        {static_cast<uint32_t>(limit[0]),
                         static_cast<uint32_t>(limit[1]),
                         static_cast<uint32_t>(limit[2])},
                        largestGroup))
      return false;
    subgroupSize =
        subgroupSizeOf(loader, kernel, device, sizesOf(source.groupSize));
    return true;
  }

  bool setArgument(cl_uint index, Binding parameter, Bytes &bytes,
                   cl_mem &buffer) {
    if (parameter.kind == runtime::ParameterKind::Local)
      return checkLimit("workgroup memory", bytes.size(),
                        deviceValue<cl_ulong>(loader, device,
                                              CL_DEVICE_LOCAL_MEM_SIZE)) &&
             SPVFLOW_CALL(clSetKernelArg, kernel, index, bytes.size(), nullptr);
    if (!parameter.isBuffer())
      return SPVFLOW_CALL(clSetKernelArg, kernel, index, bytes.size(),
                          bytes.data());
    return SPVFLOW_CREATE(buffer, clCreateBuffer, context,
                          CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                          bytes.size(), bytes.data()) &&
           launchScope.defer(
               [this, buffer] { SPVFLOW_CALL(clReleaseMemObject, buffer); }) &&
           SPVFLOW_CALL(clSetKernelArg, kernel, index, sizeof(cl_mem),
                        static_cast<const void *>(&buffer));
  }

  /// OpenCL cannot wait with a time limit, so the parent process enforces it.
  bool launch(Request &request) override {
    std::vector<cl_mem> buffers(request.arguments.size());
    for (cl_uint index = 0; index < buffers.size(); ++index)
      if (!setArgument(index, request.program.parameters[index],
                       request.arguments[index], buffers[index]))
        return false;
    cl_event event = nullptr;
    if (!check("clEnqueueNDRangeKernel",
               enqueueGrid(loader, queue, kernel, sizesOf(request.groups),
                           sizesOf(request.program.groupSize), &event)))
      return false;
    launchScope.defer([this, event] { SPVFLOW_CALL(clReleaseEvent, event); });
    // Some drivers compile only now, and only the event tells of a failure.
    if (!SPVFLOW_CALL(clWaitForEvents, 1, &event))
      return false;
    for (size_t index = 0; index < buffers.size(); ++index)
      if (Bytes &bytes = request.arguments[index];
          buffers[index] &&
          !SPVFLOW_CALL(clEnqueueReadBuffer, queue, buffers[index], CL_TRUE, 0,
                        bytes.size(), bytes.data(), 0, nullptr, nullptr))
        return false;
    return true;
  }

  cl_int status = CL_SUCCESS;
  std::vector<cl_device_id> devices;
  cl_device_id device = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_program program = nullptr;
  cl_kernel kernel = nullptr;
};

} // namespace

std::unique_ptr<Backend> makeOpenCLBackend() {
  return std::make_unique<OpenCL>();
}

} // namespace spvflow::runner
