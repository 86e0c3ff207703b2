# Programs that compute, for optimizers.
spvflow_add_library(fuzz-computations INTERNAL PCH mlir
  SOURCES
    Arithmetic.cpp
    Computation.cpp
    ControlFlow.cpp
    Emitter.cpp
    Statements.cpp
  LINK spvflow::fuzz-programs spvflow::runtime)
