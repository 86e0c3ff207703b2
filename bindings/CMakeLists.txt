add_subdirectory(mlir)
