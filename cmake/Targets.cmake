# How spvflow's libraries, commands and tests are compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# All targets share these flags, or they could not share a precompiled header.
# libstdc++ 12's std::stable_sort calls a function that it deprecates itself.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  -Wno-deprecated-declarations
  -fPIC -fno-semantic-interposition -fvisibility-inlines-hidden
  -fno-exceptions -ffunction-sections -fdata-sections
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
add_link_options(LINKER:--gc-sections LINKER:--as-needed)
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()
if(SPVFLOW_WERROR)
  add_compile_options(-Werror)
endif()
if(SPVFLOW_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SPVFLOW_LIBFUZZER)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS}
  ${SPVFLOW_SPIRV_INCLUDE_DIR})
include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}")

# Precompiled headers, named by the PCH argument of the functions below.
function(_spvflow_add_pch name)
  set(source "${PROJECT_BINARY_DIR}/pch-${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(spvflow-pch-${name} OBJECT EXCLUDE_FROM_ALL "${source}")
  target_precompile_headers(spvflow-pch-${name} PRIVATE ${ARGN})
endfunction()
set(_llvm_headers <algorithm> <map> <optional> <random> <string> <vector>
  <llvm/ADT/DenseMap.h> <llvm/ADT/DenseSet.h> <llvm/ADT/STLExtras.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/raw_ostream.h> <spirv/unified1/spirv.hpp11>)
set(_mlir_headers ${_llvm_headers} <llvm/ADT/TypeSwitch.h>
  <llvm/Support/CommandLine.h> <mlir/Dialect/SPIRV/IR/SPIRVDialect.h>
  <mlir/Dialect/SPIRV/IR/SPIRVOps.h> <mlir/IR/Builders.h>
  <mlir/IR/BuiltinOps.h>)
_spvflow_add_pch(llvm ${_llvm_headers})
_spvflow_add_pch(mlir ${_mlir_headers})
if(SPVFLOW_BUILD_TESTS)
  _spvflow_add_pch(test ${_mlir_headers} <gmock/gmock.h> <gtest/gtest.h>)
endif()

function(spvflow_use_pch target pch)
  if(pch)
    target_precompile_headers(${target} REUSE_FROM spvflow-pch-${pch})
  endif()
endfunction()

# spvflow_add_room(NAME [PCH llvm|mlir] SOURCES ... LINK ... [HEADERS ...])
# Defines spvflow::NAME. HEADERS are its public, installed headers; all others
# are internal to the project.
function(spvflow_add_room name)
  cmake_parse_arguments(ARG "" "PCH" "SOURCES;LINK;HEADERS" ${ARGN})
  set(target spvflow-${name})
  add_library(${target} STATIC ${ARG_SOURCES})
  add_library(spvflow::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${ARG_LINK})
  if(ARG_HEADERS)
    target_sources(${target} PUBLIC FILE_SET HEADERS
      BASE_DIRS "${PROJECT_SOURCE_DIR}" FILES ${ARG_HEADERS})
  endif()
  spvflow_use_pch(${target} "${ARG_PCH}")
  set_property(GLOBAL APPEND PROPERTY SPVFLOW_ROOMS ${target})
endfunction()

# spvflow_add_tool(NAME [PCH llvm|mlir] SOURCES ... LINK ...)
# Defines a command that users run.
function(spvflow_add_tool name)
  cmake_parse_arguments(ARG "" "PCH" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  add_executable(spvflow::${name} ALIAS ${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  spvflow_use_pch(${name} "${ARG_PCH}")
  set_property(GLOBAL APPEND PROPERTY SPVFLOW_TOOLS ${name})
endfunction()

# spvflow_add_generator(NAME SOURCES ... LINK ...)
# Defines a program that only the build runs.
function(spvflow_add_generator name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
  target_compile_options(${name} PRIVATE -O0 -fno-sanitize=all)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
