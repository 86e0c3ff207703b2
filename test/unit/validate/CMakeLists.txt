spvflow_add_unit_tests(validate
  SOURCES
    SpirvToolsTest.cpp
  LINK spvflow::validate)
