# A project that uses spvflow's libraries: installed ones, or ones built from
# the repository that -DSPVFLOW_GIT_URL=URL names.
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES C CXX)

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

if(SPVFLOW_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spvflow GIT_REPOSITORY "${SPVFLOW_GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(spvflow)
else()
  find_package(spvflow REQUIRED)
endif()

add_executable(embed Main.cpp)
target_link_libraries(embed PRIVATE
  spvflow::serializer spvflow::deserializer MLIRParser)
