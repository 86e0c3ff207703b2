spvflow_add_unit_tests(transforms
  SOURCES FlatText.cpp TransformsTest.cpp
  LINK spvflow::cfg)
