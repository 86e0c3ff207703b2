# Unit tests (GoogleTest) are in unit/<library>/, command-line tests (lit) in lit/.

find_package(GTest REQUIRED)

# Tests see the SPIRV-Tools that the product was built with first on PATH.
set(SPVFLOW_TEST_PATH "${PROJECT_BINARY_DIR}/bin:${LLVM_TOOLS_BINARY_DIR}")
if(SPVFLOW_DEPS_DIR)
  string(APPEND SPVFLOW_TEST_PATH ":${SPVFLOW_DEPS_DIR}/spirv/bin")
endif()
set(SPVFLOW_TEST_ENVIRONMENT
  "ASAN_OPTIONS=allow_user_poisoning=0:detect_container_overflow=0"
  "SPVFLOW_SOURCE_DIR=${PROJECT_SOURCE_DIR}"
  "SPVFLOW_BINARY_DIR=${PROJECT_BINARY_DIR}"
  "SPVFLOW_SHARED_DIR=${SPVFLOW_SHARED_DIR}"
  "SPVFLOW_DEPS_DIR=${SPVFLOW_DEPS_DIR}")

# The unit tests find the runner as the commands do, from their own folder.
file(CREATE_LINK ../libexec "${CMAKE_CURRENT_BINARY_DIR}/libexec" SYMBOLIC)

# spvflow_add_unit_tests(NAME SOURCES ... LINK ...)
function(spvflow_add_unit_tests name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  set(target ${name}-tests)
  add_executable(${target} ${ARG_SOURCES})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  target_link_libraries(${target} PRIVATE
    ${ARG_LINK} spvflow-test-support GTest::gmock GTest::gtest_main)
  spvflow_use_pch(${target} test)
  add_test(NAME ${name} COMMAND ${target} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${SPVFLOW_TEST_ENVIRONMENT}")
endfunction()

# Test code takes far longer to optimize than to run.
add_compile_options(-O0)
target_compile_options(spvflow-pch-test PRIVATE -O0)
target_link_libraries(spvflow-pch-test PRIVATE GTest::gmock)

# scripts/lint builds this plugin for clang-tidy.
add_library(spvflow-tidy-plugin MODULE EXCLUDE_FROM_ALL lint/SkipSystemHeaders.cpp)

add_subdirectory(unit/support)
add_subdirectory(unit/binary)
add_subdirectory(unit/cfg)
add_subdirectory(unit/transforms)
add_subdirectory(unit/serializer)
add_subdirectory(unit/deserializer)
add_subdirectory(unit/input)
add_subdirectory(unit/validate)
add_subdirectory(unit/prover)
add_subdirectory(unit/equivalence)
add_subdirectory(unit/fuzz)
add_subdirectory(unit/canonicalize)
add_subdirectory(unit/runtime)

find_program(SPVFLOW_LIT NAMES lit llvm-lit HINTS "${LLVM_TOOLS_BINARY_DIR}"
  REQUIRED)
configure_file(lit/lit.site.cfg.in lit/lit.site.cfg @ONLY)
add_test(NAME commands COMMAND "${SPVFLOW_LIT}" --succinct --verbose
  --no-progress-bar --show-unsupported "${CMAKE_CURRENT_BINARY_DIR}/lit")
set_tests_properties(commands PROPERTIES
  ENVIRONMENT "${SPVFLOW_TEST_ENVIRONMENT}")

# Debian's Python has NumPy and pytest, and another one on PATH may not.
find_program(SPVFLOW_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME python COMMAND "${SPVFLOW_PYTHON}" -B -m pytest -q -rs test/python
  examples/python WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(python PROPERTIES ENVIRONMENT
  "${SPVFLOW_TEST_ENVIRONMENT};PYTHONPATH=${PROJECT_BINARY_DIR}/python")
