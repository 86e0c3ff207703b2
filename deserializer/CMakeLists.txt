spvflow_add_room(deserializer PCH mlir
  SOURCES
    BuildOps.cpp
    BuildRegions.cpp
    Constants.cpp
    Deserialize.cpp
    FitRegions.cpp
    Functions.cpp
    Globals.cpp
    Materialize.cpp
    ReadBlocks.cpp
    RouteExits.cpp
    Source.cpp
    Symbols.cpp
    Types.cpp
    Values.cpp
  HEADERS Deserialize.h
  LINK spvflow::cfg spvflow::dialect)
