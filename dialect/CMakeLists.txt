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
    DebugInfo.cpp
    Decorations.cpp
    Diagnostics.cpp
    ImpliedBlocks.cpp
    OpTable.cpp
    Opcode.cpp
    Raw.cpp
    Scanner.cpp
    Verify.cpp
    Workarounds.cpp
    OpTable.inc
  LINK spvflow::binary MLIRSPIRVDialect)

# Verify.h says why these two functions of MLIR's are wrapped. --undefined
# brings the wrappers into a program that has no other use for their file.
set(lookup _ZN4mlir11SymbolTable23lookupNearestSymbolFromEPNS_9OperationENS_)
set(by_name ${lookup}10StringAttrE)
set(by_reference ${lookup}13SymbolRefAttrE)
set_property(SOURCE Verify.cpp PROPERTY COMPILE_DEFINITIONS
  SPVFLOW_LOOKUP_NAME="${by_name}" SPVFLOW_LOOKUP_REFERENCE="${by_reference}")
foreach(symbol ${by_name} ${by_reference})
  target_link_options(spvflow-dialect INTERFACE
    LINKER:--wrap=${symbol},--undefined=__wrap_${symbol})
endforeach()
