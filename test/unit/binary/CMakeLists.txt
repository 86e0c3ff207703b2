spvflow_add_unit_tests(binary
  SOURCES
    FalseAlarmsTest.cpp
    InternTableTest.cpp
    ModuleTest.cpp
    SpirvToolsTest.cpp
  LINK spvflow::binary)
