spvflow_add_unit_tests(runtime
  SOURCES
    DeviceSuiteTest.cpp
    InterpreterTest.cpp
    LaunchFormatTest.cpp
    PrecisionTest.cpp
    RequirementsTest.cpp
  LINK spvflow::runtime spvflow::validate)
