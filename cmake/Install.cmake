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

# Three sets of targets, since only the C++ libraries need our MLIR.
install(TARGETS ${_tools} EXPORT spvflowCommands)
install(TARGETS spvflow-c EXPORT spvflowC FILE_SET HEADERS)
install(TARGETS ${_libraries} spvflow-llvm spvflow-spirv-tools
  EXPORT spvflowLibraries FILE_SET HEADERS)
foreach(_set spvflowCommands spvflowC spvflowLibraries)
  install(EXPORT ${_set} NAMESPACE spvflow:: DESTINATION "${_package_dir}")
endforeach()
if(TARGET spvflow-plugin)
  set_target_properties(spvflow-plugin PROPERTIES INSTALL_RPATH "$ORIGIN/spvflow")
  install(TARGETS spvflow-plugin LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
endif()

set_target_properties(spvflow-worker PROPERTIES
  INSTALL_RPATH "$ORIGIN/../../${_private_dir}")
install(TARGETS spvflow-worker DESTINATION libexec/spvflow)

file(RELATIVE_PATH SPVFLOW_PKGCONFIG_TO_PREFIX
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
configure_file(bindings/c/spvflow.pc.in spvflow.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/spvflow.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# The Python package loads the library from its own lib/, which here has a link.
set(SPVFLOW_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING
  "Where the Python package is installed, relative to the prefix")
file(RELATIVE_PATH _python_to_library
  "${CMAKE_INSTALL_PREFIX}/${SPVFLOW_INSTALL_PYTHONDIR}/spvflow/lib"
  "${CMAKE_INSTALL_FULL_LIBDIR}/libspvflow.so.1")
set(_link "${PROJECT_BINARY_DIR}/CMakeFiles/libspvflow.so.1")
file(CREATE_LINK "${_python_to_library}" "${_link}" SYMBOLIC)
install(DIRECTORY bindings/python/spvflow
  DESTINATION "${SPVFLOW_INSTALL_PYTHONDIR}" PATTERN __pycache__ EXCLUDE)
install(FILES "${_link}" DESTINATION "${SPVFLOW_INSTALL_PYTHONDIR}/spvflow/lib")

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
install(DIRECTORY examples DESTINATION "${CMAKE_INSTALL_DATADIR}/spvflow"
  PATTERN __pycache__ EXCLUDE)

# In a wheel, the package's folder is a prefix with all that the library needs.
set(_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
install(DIRECTORY bindings/python/spvflow DESTINATION . ${_wheel}
  PATTERN __pycache__ EXCLUDE)
install(TARGETS spvflow-c LIBRARY DESTINATION spvflow/lib ${_wheel} NAMELINK_SKIP)
install(TARGETS spvflow-worker spvflow-runner spvflow-ze-test-driver
  DESTINATION spvflow/libexec/spvflow ${_wheel})
if(NOT _spirv_tools MATCHES "\\.a$")
  install(FILES "${_spirv_tools}" DESTINATION "spvflow/${_private_dir}" ${_wheel})
endif()
install(FILES LICENSE "${PROJECT_BINARY_DIR}/THIRD-PARTY.txt"
  DESTINATION spvflow ${_wheel})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The spvflow project")
set(CPACK_PACKAGE_VENDOR "The spvflow project")
set(CPACK_PACKAGE_DESCRIPTION "Translates, checks, proves and runs SPIR-V \
for compilers built on MLIR ${LLVM_VERSION_MAJOR}.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "libmlir-22-dev, mlir-22-tools, libze1, ocl-icd-libopencl1, libvulkan1, \
libz3-4, python3-numpy")
include(CPack)
