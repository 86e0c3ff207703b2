cmake_minimum_required(VERSION 3.25)
project(host LANGUAGES C CXX)
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

function(describe_targets result)
  foreach(target IN LISTS MLIR_EXPORTED_TARGETS ITEMS LLVM LLVMSupport)
    get_target_property(libraries ${target} INTERFACE_LINK_LIBRARIES)
    string(APPEND text "${target}: ${libraries}\n")
  endforeach()
  set(${result} "${text}${CMAKE_BUILD_TYPE}${CMAKE_CXX_FLAGS}" PARENT_SCOPE)
endfunction()

describe_targets(before)
include(FetchContent)
FetchContent_Declare(spvflow GIT_REPOSITORY "given by the test")
FetchContent_MakeAvailable(spvflow)
describe_targets(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "spvflow changed the host's targets or settings")
endif()

add_executable(host "${spvflow_SOURCE_DIR}/examples/embed/Main.cpp")
target_link_libraries(host PRIVATE
  spvflow::serializer spvflow::deserializer spvflow::gpu MLIRParser)
