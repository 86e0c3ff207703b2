spvflow_add_room(dialect PCH mlir
  SOURCES
    Input.cpp
    InputContext.cpp
    InputModule.cpp
    InputText.cpp
    TargetEnv.cpp
    TargetRequirements.cpp
  LINK
    spvflow::binary
    MLIRParser
    MLIRSPIRVDialect
    MLIRSPIRVTransforms
    # Host code beside a spirv.module.
    MLIRAffineDialect
    MLIRArithDialect
    MLIRControlFlowDialect
    MLIRFuncDialect
    MLIRGPUDialect
    MLIRIndexDialect
    MLIRMathDialect
    MLIRMemRefDialect
    MLIRSCFDialect
    MLIRTensorDialect
    MLIRUBDialect
    MLIRVectorDialect)
