# Finds MLIR, SPIRV-Tools and SPIRV-Headers.

# MLIR's package matches only its own release, so a newer one must be named.
if(NOT MLIR_FOUND AND MLIR_DIR)
  find_package(MLIR REQUIRED CONFIG)
elseif(NOT MLIR_FOUND)
  find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
endif()
if(LLVM_VERSION_MAJOR LESS 22)
  message(FATAL_ERROR "spvflow builds with MLIR 22.1 or later, not "
    "${LLVM_PACKAGE_VERSION}. See docs/c.md for using it from an older one.")
endif()

set(_spirv_hints "")
if(SPVFLOW_DEPS_DIR)
  set(_spirv_hints HINTS "${SPVFLOW_DEPS_DIR}/spirv")
endif()
find_package(SPIRV-Headers REQUIRED CONFIG ${_spirv_hints})
find_package(SPIRV-Tools REQUIRED CONFIG ${_spirv_hints})
if(TARGET SPIRV-Tools-static)
  set(SPVFLOW_SPIRV_TOOLS_IMPORTED SPIRV-Tools-static)
else()
  set(SPVFLOW_SPIRV_TOOLS_IMPORTED SPIRV-Tools)
endif()
get_target_property(SPVFLOW_SPIRV_INCLUDE_DIR SPIRV-Headers::SPIRV-Headers
  INTERFACE_INCLUDE_DIRECTORIES)

# Loading libLLVM.so takes ten times as long as translating a small module, so
# our own programs link LLVMSupport statically. A project that embeds spvflow
# keeps its targets as they are, and spvflow links as that project does.
if(PROJECT_IS_TOP_LEVEL)
  foreach(_target IN LISTS MLIR_EXPORTED_TARGETS)
    get_target_property(_libraries ${_target} INTERFACE_LINK_LIBRARIES)
    if(_libraries)
      list(TRANSFORM _libraries REPLACE "^LLVM$" "LLVMSupport")
      set_property(TARGET ${_target}
        PROPERTY INTERFACE_LINK_LIBRARIES ${_libraries})
    endif()
  endforeach()
  set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES LLVMDemangle)
endif()

# The libraries reach LLVM and SPIRV-Tools through these two targets, which
# stand for other files once installed; see Install.cmake.
add_library(spvflow-llvm INTERFACE)
if(LLVM_LINK_LLVM_DYLIB AND NOT PROJECT_IS_TOP_LEVEL)
  target_link_libraries(spvflow-llvm INTERFACE $<BUILD_INTERFACE:LLVM>)
else()
  target_link_libraries(spvflow-llvm INTERFACE $<BUILD_INTERFACE:LLVMSupport>)
endif()
target_include_directories(spvflow-llvm SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")

set(SPVFLOW_SPIRV_TOOLS spvflow-spirv-tools)
add_library(spvflow-spirv-tools INTERFACE)
target_link_libraries(spvflow-spirv-tools INTERFACE
  $<BUILD_INTERFACE:${SPVFLOW_SPIRV_TOOLS_IMPORTED}>)
