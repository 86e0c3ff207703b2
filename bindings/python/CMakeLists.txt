# Makes the package importable from the build folder, with PYTHONPATH=build/python.
# It loads the library from its own lib/.
set(package "${PROJECT_BINARY_DIR}/python/spvflow")
file(MAKE_DIRECTORY "${package}/lib")
foreach(name __init__.py _arrays.py _native.py _results.py py.typed)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/spvflow/${name}" "${package}/${name}"
    SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../lib/libspvflow.so.1 "${package}/lib/libspvflow.so.1"
  SYMBOLIC)
