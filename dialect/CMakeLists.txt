spvflow_add_generator(spvflow-op-table-gen SOURCES OpTableGen.cpp
  LINK MLIRTableGen LLVMTableGen LLVMSupport LLVMDemangle)

find_file(SPVFLOW_SPIRV_OPS_TD mlir/Dialect/SPIRV/IR/SPIRVOps.td
  PATHS ${MLIR_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
add_custom_command(OUTPUT OpTable.inc
  COMMAND spvflow-op-table-gen ${includes} "${SPVFLOW_SPIRV_OPS_TD}"
    -o OpTable.inc
  DEPENDS spvflow-op-table-gen "${SPVFLOW_SPIRV_OPS_TD}")

spvflow_add_room(dialect PCH mlir
  SOURCES
    Decorations.cpp
    ImpliedBlocks.cpp
    OpTable.cpp
    OpTable.inc
    Raw.cpp
    Input.cpp
    InputContext.cpp
    InputDumps.cpp
    InputFaults.cpp
    InputModule.cpp
    InputParse.cpp
    InputText.cpp
    Print.cpp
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
