# Programs that know their own answer. They use neither translator.
spvflow_add_library(fuzz-programs INTERNAL PCH mlir
  SOURCES
    generators/Answer.cpp
    generators/BuildBinary.cpp
    generators/BuildModule.cpp
    generators/Enumerate.cpp
    generators/Features.cpp
    generators/Flesh.cpp
    generators/Generate.cpp
    generators/Recipe.cpp
    generators/Shrink.cpp
    generators/Tangles.cpp
  LINK spvflow::cfg spvflow::dialect MLIRSPIRVDialect)

add_subdirectory(computations)

# What judges them, reduces those that fail, and runs campaigns.
spvflow_add_library(fuzz INTERNAL PCH mlir
  SOURCES
    campaigns/Campaign.cpp
    campaigns/Investigate.cpp
    campaigns/ReduceFile.cpp
    campaigns/Report.cpp
    campaigns/Space.cpp
    oracles/Defined.cpp
    oracles/Optimizer.cpp
    oracles/Oracles.cpp
    oracles/TestProgram.cpp
    reducers/Reduce.cpp
    reducers/ReduceBinary.cpp
    reducers/ReduceModule.cpp
    reducers/ReducePair.cpp
    reducers/Reproducer.cpp
  LINK
    spvflow::canonicalize
    spvflow::equivalence
    spvflow::fuzz-computations
    spvflow::fuzz-programs
    spvflow::runtime
    spvflow::validate
    MLIRTransformUtils)

add_subdirectory(parsers)
