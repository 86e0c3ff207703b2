# libspvflow.so loads into programs that we did not build. So it has no LLVM, no
# sanitizer, and a private copy of libstdc++.
add_library(spvflow-c SHARED
  Api.cpp
  Result.cpp
  Worker.cpp
  "${PROJECT_SOURCE_DIR}/support/ChildProcess.cpp")
add_library(spvflow::c ALIAS spvflow-c)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Exports.map")
set_target_properties(spvflow-c PROPERTIES
  OUTPUT_NAME spvflow EXPORT_NAME c SOVERSION 1 LINK_DEPENDS "${exports}")
target_sources(spvflow-c PUBLIC FILE_SET HEADERS
  BASE_DIRS "${PROJECT_SOURCE_DIR}/include"
  FILES
    "${PROJECT_SOURCE_DIR}/include/spvflow.h"
    "${PROJECT_SOURCE_DIR}/include/spvflow/bridge/Serialize.h")
target_compile_definitions(spvflow-c PRIVATE
  "SPVFLOW_VERSION=\"${PROJECT_VERSION}\"")
target_compile_options(spvflow-c PRIVATE -fexceptions -fno-sanitize=all)
target_link_options(spvflow-c PRIVATE -fno-sanitize=all
  -static-libstdc++ "LINKER:--version-script=${exports}" LINKER:--no-undefined)
target_link_libraries(spvflow-c PRIVATE ${CMAKE_DL_LIBS})
