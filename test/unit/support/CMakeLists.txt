add_library(spvflow-test-support STATIC
  Assembly.cpp
  Translate.cpp
  Files.cpp)
target_link_libraries(spvflow-test-support PUBLIC
  spvflow::deserializer spvflow::input spvflow::serializer GTest::gmock)
spvflow_use_pch(spvflow-test-support test)
