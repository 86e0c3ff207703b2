spvflow_add_unit_tests(runtime
  SOURCES
    DeviceSuiteTest.cpp
    InterpreterConvergenceTest.cpp
    InterpreterOpsTest.cpp
    InterpreterTest.cpp
    Kernels.cpp
    LaunchFormatTest.cpp
    PrecisionTest.cpp
    RequirementsTest.cpp
  LINK spvflow::runtime spvflow::validate)
