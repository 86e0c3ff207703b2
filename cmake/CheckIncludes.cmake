# cmake -DFOLDERS=... -DVISIBLE=... -P CheckIncludes.cmake, in the source tree.
#
# Fails if a file in one of FOLDERS includes a header that is not VISIBLE. That
# list holds folders, public headers, and "mlir" for all of MLIR's headers.
cmake_minimum_required(VERSION 3.25)

foreach(folder IN LISTS FOLDERS)
  file(GLOB files "${folder}/*.h" "${folder}/*.cpp")
  # A generator is a program of its own, which only the build runs.
  list(FILTER files EXCLUDE REGEX "Gen\\.cpp$")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" lines REGEX "^#include [\"<]")
    foreach(line IN LISTS lines)
      string(REGEX MATCH "[\"<](([^/\">]*)[^\">]*)" _ "${line}")
      set(header "${CMAKE_MATCH_1}")
      set(top "${CMAKE_MATCH_2}")
      cmake_path(GET header PARENT_PATH owner)
      if(top STREQUAL "mlir")
        set(owner mlir)
      elseif(top STREQUAL "spvflow")
        set(owner "${header}")
      elseif(NOT IS_DIRECTORY "${CMAKE_SOURCE_DIR}/${top}")
        continue()
      endif()
      if(NOT owner IN_LIST VISIBLE)
        message(SEND_ERROR "${file} includes ${header}, which ${folder}/ may "
          "not use; see docs/architecture.md.")
      endif()
    endforeach()
  endforeach()
endforeach()
