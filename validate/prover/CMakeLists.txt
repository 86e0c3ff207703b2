# The prover judges both translators, so it links neither.
spvflow_add_library(prover PCH mlir
  SOURCES
    Convergence.cpp
    Explain.cpp
    Expressions.cpp
    Flow.cpp
    Interface.cpp
    Lifetimes.cpp
    Obligations.cpp
    Print.cpp
    Product.cpp
    ProgramModel.cpp
    Prove.cpp
    ReadBinary.cpp
    ReadMlirBody.cpp
    ReadMlirModule.cpp
    ReadMlirTypes.cpp
    Terms.cpp
    Walker.cpp
  LINK spvflow::inspection)
