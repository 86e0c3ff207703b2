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
include_directories("${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include"
  "${PROJECT_BINARY_DIR}")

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

# Makes the build of a library fail if one of its files includes a header of a
# library that it does not link, or one of MLIR's if it links no MLIR.
function(_spvflow_check_includes target sources headers links)
  set(folders "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
    cmake_path(GET source PARENT_PATH folder)
    list(APPEND folders "${folder}")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(TRANSFORM headers PREPEND spvflow/)
  set(visible ${folders} ${headers})
  foreach(link IN LISTS links)
    if(link MATCHES "^MLIR")
      list(APPEND visible mlir)
    elseif(link MATCHES "^spvflow::")
      get_target_property(inherited ${link} SPVFLOW_VISIBLE)
      list(APPEND visible ${inherited})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_property(TARGET ${target} PROPERTY SPVFLOW_VISIBLE ${visible})
  add_custom_command(TARGET ${target} PRE_LINK
    COMMAND "${CMAKE_COMMAND}" "-DFOLDERS=${folders}" "-DVISIBLE=${visible}"
      -P cmake/CheckIncludes.cmake
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" VERBATIM)
endfunction()

# spvflow_add_library(NAME [INTERNAL] [PCH llvm|mlir] SOURCES ... LINK ...
#                     [HEADERS ...])
# Defines spvflow::NAME, which is installed unless INTERNAL. HEADERS are its
# public headers, relative to include/spvflow.
function(spvflow_add_library name)
  cmake_parse_arguments(ARG "INTERNAL" "PCH" "SOURCES;LINK;HEADERS" ${ARGN})
  set(target spvflow-${name})
  add_library(${target} STATIC ${ARG_SOURCES})
  add_library(spvflow::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${ARG_LINK})
  _spvflow_check_includes(${target} "${ARG_SOURCES}" "${ARG_HEADERS}" "${ARG_LINK}")
  if(ARG_HEADERS)
    list(TRANSFORM ARG_HEADERS PREPEND "${PROJECT_SOURCE_DIR}/include/spvflow/")
    target_sources(${target} PUBLIC FILE_SET HEADERS
      BASE_DIRS "${PROJECT_SOURCE_DIR}/include" FILES ${ARG_HEADERS})
  endif()
  spvflow_use_pch(${target} "${ARG_PCH}")
  if(NOT ARG_INTERNAL)
    set_property(GLOBAL APPEND PROPERTY SPVFLOW_LIBRARIES ${target})
  endif()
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
