//===- OpenCL.cpp - Runs kernels through OpenCL 2.1 or later --------------===//

#include "runtime/drivers/runner/Backend.h"
#include "runtime/drivers/runner/OpenCLQueries.h"

namespace spvflow::runner {
namespace {

using namespace opencl;

constexpr ResultName kResults[] = {
    SPVFLOW_RESULT(CL_DEVICE_NOT_AVAILABLE),
    SPVFLOW_RESULT(CL_COMPILER_NOT_AVAILABLE),
    SPVFLOW_RESULT(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    SPVFLOW_RESULT(CL_OUT_OF_RESOURCES),
    SPVFLOW_RESULT(CL_OUT_OF_HOST_MEMORY),
    SPVFLOW_RESULT(CL_BUILD_PROGRAM_FAILURE),
    SPVFLOW_RESULT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    SPVFLOW_RESULT(CL_INVALID_VALUE),
    SPVFLOW_RESULT(CL_INVALID_BINARY),
    SPVFLOW_RESULT(CL_INVALID_BUILD_OPTIONS),
    SPVFLOW_RESULT(CL_INVALID_PROGRAM),
    SPVFLOW_RESULT(CL_INVALID_PROGRAM_EXECUTABLE),
    SPVFLOW_RESULT(CL_INVALID_KERNEL_NAME),
    SPVFLOW_RESULT(CL_INVALID_KERNEL_DEFINITION),
    SPVFLOW_RESULT(CL_INVALID_ARG_INDEX),
    SPVFLOW_RESULT(CL_INVALID_ARG_VALUE),
    SPVFLOW_RESULT(CL_INVALID_ARG_SIZE),
    SPVFLOW_RESULT(CL_INVALID_KERNEL_ARGS),
    SPVFLOW_RESULT(CL_INVALID_WORK_GROUP_SIZE),
    SPVFLOW_RESULT(CL_INVALID_WORK_ITEM_SIZE),
    SPVFLOW_RESULT(CL_INVALID_GLOBAL_WORK_SIZE),
    SPVFLOW_RESULT(CL_INVALID_BUFFER_SIZE),
    SPVFLOW_RESULT(CL_INVALID_OPERATION),
    SPVFLOW_RESULT(CL_INVALID_SPEC_ID),
};

Sizes sizesOf(Extent extent) { return {extent[0], extent[1], extent[2]}; }

/// Each SPIR-V capability, and the OpenCL extension that allows it.
constexpr std::pair<const char *, const char *> kExtensions[] = {
    {"Float16", "cl_khr_fp16"},
    {"Float64", "cl_khr_fp64"},
    {"Int64Atomics", "cl_khr_int64_base_atomics"},
    {"GroupNonUniformVote", "cl_khr_subgroup_non_uniform_vote"},
    {"GroupNonUniformBallot", "cl_khr_subgroup_ballot"},
    {"GroupNonUniformArithmetic", "cl_khr_subgroup_non_uniform_arithmetic"},
    {"GroupNonUniformShuffle", "cl_khr_subgroup_shuffle"},
    {"GroupNonUniformShuffleRelative", "cl_khr_subgroup_shuffle_relative"},
    {"GroupNonUniformClustered", "cl_khr_subgroup_clustered_reduce"},
    {"SubgroupShuffleINTEL", "cl_intel_subgroups"},
    {"SubgroupBufferBlockIOINTEL", "cl_intel_subgroups"},
    {"SubgroupMatrixMultiplyAccumulateINTEL",
     "cl_intel_subgroup_matrix_multiply_accumulate"},
    {"Subgroup2DBlockIOINTEL", "cl_intel_subgroup_2d_block_io"},
};

std::vector<Feature> featuresOf(const Library &loader, cl_device_id device) {
  std::vector<Feature> features;
  for (auto [capability, extension] : kExtensions)
    features.push_back(
        {capability, hasExtension(loader, device, extension), extension});
  constexpr const char *kFloatAtomics = "cl_ext_float_atomics";
  // The extension's CL_DEVICE_*_FP_ATOMIC_CAPABILITIES_EXT.
  constexpr std::pair<unsigned, cl_device_info> kQueries[] = {
      {32, 0x4231}, {64, 0x4232}, {16, 0x4233}};
  if (hasExtension(loader, device, kFloatAtomics))
    for (auto [width, query] : kQueries)
      addFloatAtomics(features, width,
                      deviceValue<cl_bitfield>(loader, device, query),
                      kFloatAtomics);
  return features;
}

DeviceInfo describeDevice(const Library &loader, cl_device_id device) {
  auto text = [&](cl_device_info what) {
    return deviceText(loader, device, what);
  };
  auto number = [&](cl_device_info what) {
    return deviceValue<cl_uint>(loader, device, what);
  };
  // Older devices take SPIR-V only through an extension's function.
  bool takesOurModules = text(CL_DEVICE_VERSION) >= "OpenCL 2.1" &&
                         number(CL_DEVICE_ADDRESS_BITS) == 64 &&
                         number(CL_DEVICE_AVAILABLE) &&
                         number(CL_DEVICE_COMPILER_AVAILABLE);
  std::string platform =
      queryText(SPVFLOW_FIND(loader, clGetPlatformInfo),
                deviceValue<cl_platform_id>(loader, device, CL_DEVICE_PLATFORM),
                CL_PLATFORM_NAME);
  return {.name = text(CL_DEVICE_NAME),
          .driver = platform + " " + text(CL_DRIVER_VERSION),
          .isGpu =
              (deviceValue<cl_device_type>(loader, device, CL_DEVICE_TYPE) &
               CL_DEVICE_TYPE_GPU) != 0,
          .newestMinor = takesOurModules
                             ? newestMinorBuilt(number(CL_DEVICE_VENDOR_ID),
                                                newestMinor(loader, device))
                             : -1,
          .features = featuresOf(loader, device),
          .subgroupSizes = subgroupSizesOf(loader, device)};
}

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

  std::vector<DeviceInfo> list() override {
    devices = allDevices(loader);
    std::vector<DeviceInfo> infos(devices.size());
    std::ranges::transform(devices, infos.begin(), [&](cl_device_id each) {
      return describeDevice(loader, each);
    });
    return infos;
  }

  template <typename T>
  T limitOf(cl_device_info what) const {
    return deviceValue<T>(loader, device, what);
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
    if (!source.specConstants.empty() &&
        deviceText(loader, device, CL_DEVICE_VERSION) < "OpenCL 2.2")
      return fail(Status::Unsupported,
                  "the device lacks specialization constants (OpenCL 2.2)");
    if (!SPVFLOW_CREATE(program, clCreateProgramWithIL, context,
                        source.words.data(),
                        source.words.size() * sizeof(uint32_t)))
      return false;
    programScope.defer([this] { SPVFLOW_CALL(clReleaseProgram, program); });
    for (const SpecConstant &constant : source.specConstants)
      if (!SPVFLOW_CALL(clSetProgramSpecializationConstant, program,
                        constant.id, constant.size, &constant.bits))
        return false;
    cl_int result = SPVFLOW_FIND(loader, clBuildProgram)(
        program, 1, &device, source.buildFlags.c_str(), nullptr, nullptr);
    return result == CL_SUCCESS || failBuild("clBuildProgram", result,
                                             buildLog(loader, program, device));
  }

  template <typename T>
  bool queryKernel(cl_kernel_work_group_info what, T &value) {
    return SPVFLOW_CALL(clGetKernelWorkGroupInfo, kernel, device, what,
                        sizeof value, &value, nullptr);
  }

  bool checkDeviceLimits(const Program &source) {
    // A device may have more than three dimensions.
    auto sizes =
        deviceArray<size_t>(loader, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
    Extent limit = {1, 1, 1};
    std::copy_n(sizes.begin(), std::min(sizes.size(), limit.size()),
                limit.begin());
    return checkGroupSize(source.groupSize, limit,
                          limitOf<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)) &&
           checkLimit("workgroup memory", source.workgroupBytes,
                      limitOf<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
  }

  bool build(const Program &source) override {
    if (!checkDeviceLimits(source) || !buildProgram(source) ||
        !SPVFLOW_CREATE(kernel, clCreateKernel, program, source.entry.c_str()))
      return false;
    programScope.defer([this] { SPVFLOW_CALL(clReleaseKernel, kernel); });
    auto [x, y, z] = source.groupSize;
    size_t largestGroup = 0;
    // No argument is set yet, so the local memory is that of the variables.
    if (!queryKernel(CL_KERNEL_LOCAL_MEM_SIZE, workgroupVariableBytes) ||
        !queryKernel(CL_KERNEL_WORK_GROUP_SIZE, largestGroup) ||
        !checkLimit("invocations in a group of this kernel",
                    uint64_t{x} * y * z, largestGroup))
      return false;
    subgroupSize =
        subgroupSizeOf(loader, kernel, device, sizesOf(source.groupSize));
    return true;
  }

  bool setArgument(cl_uint index, Binding parameter, Bytes &bytes,
                   cl_mem &buffer) {
    if (parameter.kind == runtime::ParameterKind::Local)
      return SPVFLOW_CALL(clSetKernelArg, kernel, index, bytes.size(), nullptr);
    if (bytes.empty()) // A null pointer.
      return SPVFLOW_CALL(clSetKernelArg, kernel, index, sizeof(cl_mem),
                          nullptr);
    if (!parameter.isBuffer())
      return SPVFLOW_CALL(clSetKernelArg, kernel, index, bytes.size(),
                          bytes.data());
    return checkLimit("buffer size", bytes.size(),
                      limitOf<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) &&
           SPVFLOW_CREATE(buffer, clCreateBuffer, context,
                          CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                          bytes.size(), bytes.data()) &&
           launchScope.defer(
               [this, buffer] { SPVFLOW_CALL(clReleaseMemObject, buffer); }) &&
           SPVFLOW_CALL(clSetKernelArg, kernel, index, sizeof(cl_mem),
                        static_cast<const void *>(&buffer));
  }

  /// OpenCL cannot wait with a time limit, so the parent process enforces it.
  bool launch(Request &request) override {
    if (!checkWorkgroupMemory(request, workgroupVariableBytes,
                              limitOf<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE)))
      return false;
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
  cl_ulong workgroupVariableBytes = 0;
};

} // namespace

std::unique_ptr<Backend> makeOpenCLBackend() {
  return std::make_unique<OpenCL>();
}

} // namespace spvflow::runner
