# One thin main per command.
add_subdirectory(support)
