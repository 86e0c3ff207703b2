spvflow_add_unit_tests(cfg
  SOURCES
    DifferentialTest.cpp
    DominatorsTest.cpp
    LoopsTest.cpp
    RandomFunction.cpp
    RulesTest.cpp
  LINK spvflow::cfg)
