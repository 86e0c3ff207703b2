spvflow_add_unit_tests(binary
  SOURCES
    ModuleTest.cpp
    SpirvToolsTest.cpp
  LINK spvflow::binary)
