add_subdirectory(c)
add_subdirectory(mlir)
add_subdirectory(python)
