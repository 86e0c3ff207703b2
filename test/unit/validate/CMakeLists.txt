spvflow_add_unit_tests(validate
  SOURCES
    InspectionTest.cpp
    SpirvToolsTest.cpp
  LINK spvflow::validate)
