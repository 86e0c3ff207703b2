spvflow_add_library(inspection PCH mlir
  SOURCES
    Inspection.cpp
    ValueNames.cpp
  LINK spvflow::cfg spvflow::dialect)

add_subdirectory(prover)
add_subdirectory(equivalence)
add_subdirectory(roundtrip)
