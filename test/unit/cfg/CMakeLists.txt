spvflow_add_unit_tests(cfg
  SOURCES
    DominatorsTest.cpp
  LINK spvflow::cfg)
