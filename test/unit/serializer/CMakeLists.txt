spvflow_add_unit_tests(serializer
  SOURCES
    CasesTest.cpp
    EncodingTest.cpp
    EveryOpTest.cpp
    StructurizeTest.cpp
  LINK spvflow::runtime spvflow-fuzz-programs MLIRSPIRVSerialization)
