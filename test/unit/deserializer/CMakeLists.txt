spvflow_add_unit_tests(deserializer
  SOURCES DeserializeTest.cpp
  LINK spvflow::deserializer MLIRPass MLIRTransforms)
