spvflow_add_unit_tests(fuzz
  SOURCES
    ProgramsTest.cpp
  LINK spvflow-fuzz-programs spvflow::serializer spvflow::validate)
