spvflow_add_unit_tests(canonicalize
  SOURCES FoldAuditTest.cpp
  LINK spvflow-fuzz)
