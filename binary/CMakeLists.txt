spvflow_add_generator(spvflow-grammar-gen SOURCES GrammarGen.cpp LINK LLVMSupport)

set(grammars "${SPVFLOW_SPIRV_INCLUDE_DIR}/spirv/unified1")
set(inputs
  "${grammars}/spirv.core.grammar.json"
  "${CMAKE_CURRENT_SOURCE_DIR}/GrammarSupplement.json"
  "${grammars}/extinst.glsl.std.450.grammar.json"
  "${grammars}/extinst.opencl.std.100.grammar.json")
add_custom_command(OUTPUT Grammar.inc Availability.inc
  COMMAND spvflow-grammar-gen ${inputs} Grammar.inc Availability.inc
  DEPENDS spvflow-grammar-gen ${inputs})

spvflow_add_library(binary PCH llvm
  SOURCES
    AssemblyMap.cpp
    Availability.cpp
    Capabilities.cpp
    DebugSets.cpp
    Grammar.cpp
    Module.cpp
    Names.cpp
    Operands.cpp
    SpirvTools.cpp
    ValidationErrors.cpp
    Words.cpp
    amend/FalseAlarms.cpp
    amend/LongComposites.cpp
    amend/TypeSizes.cpp
    Availability.inc
    Grammar.inc
  LINK spvflow::support ${SPVFLOW_SPIRV_TOOLS})
