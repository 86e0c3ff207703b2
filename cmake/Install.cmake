# What `cmake --install` and `cpack` deliver. The tree can be moved as a whole:
# nothing in it names the checkout or the prefix.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/spvflow")
set(_private_dir "${CMAKE_INSTALL_LIBDIR}/spvflow")
get_property(_libraries GLOBAL PROPERTY SPVFLOW_LIBRARIES)
get_property(_tools GLOBAL PROPERTY SPVFLOW_TOOLS)

# SPIRV-Tools comes along, since the system's may be too old.
get_target_property(_spirv_tools ${SPVFLOW_SPIRV_TOOLS_IMPORTED} LOCATION)
cmake_path(GET _spirv_tools FILENAME _spirv_tools_name)
install(FILES "${_spirv_tools}" DESTINATION "${_private_dir}")
target_link_libraries(spvflow-spirv-tools INTERFACE
  "$<INSTALL_INTERFACE:$<INSTALL_PREFIX>/${_private_dir}/${_spirv_tools_name}>")
set_target_properties(spvflow-spirv-tools PROPERTIES EXPORT_NAME spirv-tools)
set_target_properties(spvflow-llvm PROPERTIES EXPORT_NAME llvm)

file(RELATIVE_PATH _bin_to_private
  "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/spvflow")
set_target_properties(${_tools} PROPERTIES
  INSTALL_RPATH "$ORIGIN/${_bin_to_private}")

# Two sets of targets, so that a project can run the commands without MLIR.
install(TARGETS ${_tools} EXPORT spvflowCommands)
install(TARGETS ${_libraries} spvflow-llvm spvflow-spirv-tools
  EXPORT spvflowLibraries FILE_SET HEADERS)
foreach(_set spvflowCommands spvflowLibraries)
  install(EXPORT ${_set} NAMESPACE spvflow:: DESTINATION "${_package_dir}")
endforeach()
if(TARGET spvflow-plugin)
  set_target_properties(spvflow-plugin PROPERTIES INSTALL_RPATH "$ORIGIN/spvflow")
  install(TARGETS spvflow-plugin LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()

configure_file(cmake/spvflowConfig.cmake.in spvflowConfig.cmake @ONLY)
write_basic_package_version_file(spvflowConfigVersion.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/spvflowConfig.cmake"
  "${PROJECT_BINARY_DIR}/spvflowConfigVersion.cmake"
  DESTINATION "${_package_dir}")

# The notice of SPIRV-Headers opens its C header; Debian's has the full terms.
file(READ "${SPVFLOW_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.h" _header LIMIT 4096)
string(FIND "${_header}" "*/" _end)
string(SUBSTRING "${_header}" 3 ${_end} _notice)
string(REGEX REPLACE "\\*\\* ?|\\*/\n?" "" SPVFLOW_SPIRV_HEADERS_NOTICE "${_notice}")
configure_file(cmake/THIRD-PARTY.txt.in THIRD-PARTY.txt @ONLY)
install(FILES LICENSE README.md "${PROJECT_BINARY_DIR}/THIRD-PARTY.txt" TYPE DOC)
install(FILES /usr/share/doc/spirv-headers/copyright TYPE DOC
  RENAME SPIRV-Headers.copyright OPTIONAL)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DATADIR}/spvflow")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The spvflow project")
set(CPACK_PACKAGE_VENDOR "The spvflow project")
set(CPACK_PACKAGE_DESCRIPTION "Translates, checks, proves and runs SPIR-V \
for compilers built on MLIR ${LLVM_VERSION_MAJOR}.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libmlir-22-dev, mlir-22-tools, libze1, ocl-icd-libopencl1, libvulkan1")
include(CPack)
