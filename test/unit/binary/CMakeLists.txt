spvflow_add_unit_tests(binary SOURCES ModuleTest.cpp LINK spvflow::binary)
