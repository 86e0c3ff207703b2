add_library(spvflow-test-support STATIC
  Assembly.cpp
  Translate.cpp
  Files.cpp)
target_link_libraries(spvflow-test-support PUBLIC
  spvflow::deserializer spvflow::input spvflow::serializer GTest::gmock)
spvflow_use_pch(spvflow-test-support test)

# For lit/bindings/bridge-22.test. The precompiled header saves most of its cost.
if(NOT SPVFLOW_SANITIZE)
  add_executable(bridge-host "${PROJECT_SOURCE_DIR}/examples/bridge/Main.cpp")
  set_target_properties(bridge-host PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test/bin")
  target_link_libraries(bridge-host PRIVATE spvflow::c MLIRSPIRVDialect GTest::gmock)
  spvflow_use_pch(bridge-host test)
endif()
