spvflow_add_unit_tests(runtime
  SOURCES
    DeviceSuiteTest.cpp
    InterpreterTest.cpp
    LaunchFormatTest.cpp
  LINK spvflow::runtime spvflow::validate)
