spvflow_add_generator(spvflow-op-table-gen SOURCES OpTableGen.cpp
  LINK MLIRTableGen LLVMTableGen LLVMSupport LLVMDemangle)

find_file(SPVFLOW_SPIRV_OPS_TD mlir/Dialect/SPIRV/IR/SPIRVOps.td
  PATHS ${MLIR_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
list(TRANSFORM MLIR_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
add_custom_command(OUTPUT OpTable.inc
  COMMAND spvflow-op-table-gen ${includes} "${SPVFLOW_SPIRV_OPS_TD}"
    -o OpTable.inc
  DEPENDS spvflow-op-table-gen "${SPVFLOW_SPIRV_OPS_TD}")

spvflow_add_library(dialect PCH mlir
  SOURCES
    Consistency.cpp
    Decorations.cpp
    Diagnostics.cpp
    ImpliedBlocks.cpp
    OpTable.cpp
    Opcode.cpp
    Raw.cpp
    Scanner.cpp
    Workarounds.cpp
    OpTable.inc
  LINK spvflow::binary MLIRSPIRVDialect)
