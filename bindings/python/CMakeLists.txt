# Makes the package importable from the build folder, with PYTHONPATH=build/python.
# It loads the library from its own lib/.
set(package "${PROJECT_BINARY_DIR}/python/spvflow")
file(MAKE_DIRECTORY "${package}/lib")
file(GLOB files CONFIGURE_DEPENDS spvflow/*.py spvflow/py.typed)
foreach(file IN LISTS files)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK "${file}" "${package}/${name}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../lib/libspvflow.so.1 "${package}/lib/libspvflow.so.1"
  SYMBOLIC)
