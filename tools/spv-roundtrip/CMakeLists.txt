# spvflow-worker links this too.
add_library(spv-roundtrip-core STATIC Run.cpp)
target_link_libraries(spv-roundtrip-core PUBLIC spvflow::runtime spvflow::validate)
spvflow_use_pch(spv-roundtrip-core mlir)

spvflow_add_tool(spv-roundtrip PCH mlir
  SOURCES
    Console.cpp
    Figures.cpp
    Files.cpp
    Job.cpp
    Main.cpp
    Report.cpp
    ReportData.cpp
    ReportHtml.cpp
    Svg.cpp
  LINK
    spv-roundtrip-core
    spvflow::runtime
    spvflow::validate
    spvflow-tool-support)
