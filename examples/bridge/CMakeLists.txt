# A compiler on its own MLIR, which -DMLIR_DIR names, that serializes with an
# installed spvflow.
cmake_minimum_required(VERSION 3.25)
project(bridge LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(MLIR REQUIRED CONFIG)
find_package(spvflow REQUIRED COMPONENTS c)

add_executable(bridge Main.cpp)
target_include_directories(bridge SYSTEM PRIVATE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(bridge PRIVATE spvflow::c MLIRSPIRVDialect)
