spvflow_add_unit_tests(validate
  SOURCES
    InspectionTest.cpp
    RoundTripTest.cpp
  LINK spvflow::validate)
