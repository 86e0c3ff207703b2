spvflow_add_unit_tests(binary
  SOURCES
    FalseAlarmsTest.cpp
    ModuleTest.cpp
    SpirvToolsTest.cpp
  LINK spvflow::binary)
