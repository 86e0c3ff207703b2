spvflow_add_library(equivalence PCH mlir
  SOURCES
    Compare.cpp
    Declarations.cpp
    Decorations.cpp
    Equivalence.cpp
    FloatRules.cpp
    Generator.cpp
    Interface.cpp
    Runner.cpp
    Search.cpp
    Shrink.cpp
    Subject.cpp
    Types.cpp
    symbolic/Access.cpp
    symbolic/Arithmetic.cpp
    symbolic/CompositeOps.cpp
    symbolic/ConstantOps.cpp
    symbolic/Convergence.cpp
    symbolic/Executor.cpp
    symbolic/FloatOps.cpp
    symbolic/Floats.cpp
    symbolic/IntegerOps.cpp
    symbolic/Invariant.cpp
    symbolic/Memory.cpp
    symbolic/MemoryOps.cpp
    symbolic/Obligations.cpp
    symbolic/Product.cpp
    symbolic/Program.cpp
    symbolic/Queries.cpp
    symbolic/Solver.cpp
    symbolic/Step.cpp
    symbolic/SymbolicProver.cpp
    symbolic/Terms.cpp
    symbolic/UninterpretedOps.cpp
    symbolic/Witness.cpp
    symbolic/Z3Library.cpp
  HEADERS validate/Equivalence.h
  LINK
    spvflow::deserializer
    spvflow::input
    spvflow::prover
    spvflow::runtime
    spvflow::serializer
    ${CMAKE_DL_LIBS})

# Z3 is opened at run time; only its header is needed here.
find_path(SPVFLOW_Z3_INCLUDE_DIR z3.h REQUIRED)
target_include_directories(spvflow-equivalence SYSTEM PRIVATE
  "${SPVFLOW_Z3_INCLUDE_DIR}")
