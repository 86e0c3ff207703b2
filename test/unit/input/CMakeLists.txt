spvflow_add_unit_tests(input
  SOURCES InputTest.cpp
  LINK spvflow::input MLIRBytecodeWriter)
