spvflow_add_tool(spv-roundtrip PCH mlir
  SOURCES
    Console.cpp
    Figures.cpp
    Files.cpp
    Job.cpp
    Main.cpp
    Picture.cpp
    Report.cpp
    ReportData.cpp
    ReportHtml.cpp
    Run.cpp
  LINK
    spvflow::runtime
    spvflow::validate
    spvflow-tool-support)
