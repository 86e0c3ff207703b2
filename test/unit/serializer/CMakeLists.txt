spvflow_add_unit_tests(serializer
  SOURCES
    CasesTest.cpp
  LINK spvflow::serializer)
