spvflow_add_library(runtime PCH mlir
  SOURCES
    CrossCheck.cpp
    Device.cpp
    precision/AllowedResults.cpp
    precision/ErrorBounds.cpp
    precision/InjectErrors.cpp
    launch/BinarySignature.cpp
    launch/Bindings.cpp
    launch/Compare.cpp
    launch/Data.cpp
    launch/DerivedLaunch.cpp
    launch/LaunchComments.cpp
    launch/Npy.cpp
    launch/Signature.cpp
    launch/TestCase.cpp
    interpreter/AlgebraOps.cpp
    interpreter/BinaryInterpreter.cpp
    interpreter/BlockOrder.cpp
    interpreter/CompositeOps.cpp
    interpreter/Constants.cpp
    interpreter/ConversionOps.cpp
    interpreter/Decoder.cpp
    interpreter/EntryPoint.cpp
    interpreter/Execution.cpp
    interpreter/FloatOps.cpp
    interpreter/Globals.cpp
    interpreter/GroupOps.cpp
    interpreter/IntegerOps.cpp
    interpreter/Memory.cpp
    interpreter/MemoryOps.cpp
    interpreter/Races.cpp
    interpreter/Scheduler.cpp
    interpreter/Semantics.cpp
    interpreter/Spelling.cpp
    interpreter/Types.cpp
    drivers/DriverDevice.cpp
    drivers/Drivers.cpp
    drivers/KnownFaults.cpp
    drivers/Probe.cpp
    drivers/Requirements.cpp
    drivers/RunnerProcess.cpp
    drivers/runner/Protocol.h
  HEADERS runtime/Device.h runtime/Interpreter.h runtime/Launch.h
  LINK spvflow::deserializer spvflow::input)
# Released programs that link only the runtime may call the serializer too.
target_link_libraries(spvflow-runtime INTERFACE spvflow::serializer)

add_subdirectory(drivers)
