spvflow_add_unit_tests(equivalence
  SOURCES
    ../prover/Mutator.cpp
    Pair.cpp
    SemanticsTest.cpp
    SoundnessTest.cpp
  LINK spvflow-fuzz-programs spvflow::equivalence)
