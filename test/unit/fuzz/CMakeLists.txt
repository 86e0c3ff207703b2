spvflow_add_unit_tests(fuzz
  SOURCES
    OraclesTest.cpp
    ParsersTest.cpp
    ProgramsTest.cpp
  LINK spvflow-fuzz spvflow-fuzz-parsers)
