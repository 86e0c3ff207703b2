# The runner and the test driver share a process with drivers. They link no
# LLVM, no sanitizer, and libstdc++ statically, since a driver may bring a newer
# one. The loaders are opened at run time; only their headers are needed here.
set(folder "${PROJECT_BINARY_DIR}/libexec/spvflow")
add_executable(spvflow-runner
  runner/Backend.cpp
  runner/LevelZero.cpp
  runner/LevelZeroDevices.cpp
  runner/Main.cpp
  runner/OpenCL.cpp
  runner/Vulkan.cpp
  runner/VulkanExtensions.cpp
  runner/VulkanFeatures.cpp)
add_library(spvflow-ze-test-driver MODULE
  test-driver/Devices.cpp
  test-driver/Driver.cpp
  test-driver/Exports.cpp)
foreach(target spvflow-runner spvflow-ze-test-driver)
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${folder}" LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_compile_options(${target} PRIVATE -O1 -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all
    -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(spvflow-runtime ${target})
endforeach()
# Intel's CPU runtime looks in the process for functions such as fmod.
target_link_libraries(spvflow-runner PRIVATE
  -Wl,--push-state,--no-as-needed m -Wl,--pop-state)
install(TARGETS spvflow-runner spvflow-ze-test-driver
  DESTINATION libexec/spvflow)

# Drivers.cpp looks for the CPU OpenCL runtime beside the runner.
file(MAKE_DIRECTORY "${folder}")
file(REMOVE "${folder}/drivers")
if(SPVFLOW_DEPS_DIR AND IS_DIRECTORY "${SPVFLOW_DEPS_DIR}/drivers")
  file(CREATE_LINK "${SPVFLOW_DEPS_DIR}/drivers" "${folder}/drivers" SYMBOLIC)
endif()
