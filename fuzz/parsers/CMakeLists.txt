if(NOT SPVFLOW_LIBFUZZER)
  # For the tests, which run the targets over their seeds.
  add_library(spvflow-fuzz-parsers STATIC EXCLUDE_FROM_ALL
    BinaryTarget.cpp LaunchTarget.cpp NpyTarget.cpp)
  target_link_libraries(spvflow-fuzz-parsers PUBLIC
    spvflow::deserializer spvflow::runtime)
  spvflow_use_pch(spvflow-fuzz-parsers mlir)
  return()
endif()

function(_spvflow_add_fuzzer name library)
  string(TOLOWER "fuzz-${name}" target)
  add_executable(${target} ${name}Target.cpp)
  target_link_libraries(${target} PRIVATE ${library})
  target_link_options(${target} PRIVATE -fsanitize=fuzzer
    "LINKER:--defsym=LLVMFuzzerTestOneInput=spvflowFuzz${name}")
endfunction()
_spvflow_add_fuzzer(Binary spvflow::deserializer)
_spvflow_add_fuzzer(Launch spvflow::runtime)
_spvflow_add_fuzzer(Npy spvflow::runtime)
