spvflow_add_unit_tests(input
  SOURCES InputTest.cpp PrintTest.cpp TargetTest.cpp VerifyTest.cpp
  LINK spvflow::input MLIRBytecodeWriter)
