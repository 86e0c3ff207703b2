# One thin main per command.
add_subdirectory(support)
add_subdirectory(spv-translate)
add_subdirectory(spv-check)
add_subdirectory(spv-equiv)
add_subdirectory(spv-roundtrip)
add_subdirectory(spv-run)
add_subdirectory(spv-fuzz)
add_subdirectory(spvflow-worker)
