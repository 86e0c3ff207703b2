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
    interpreter/Access.cpp
    interpreter/BinaryInterpreter.cpp
    interpreter/BuiltIns.cpp
    interpreter/Constants.cpp
    interpreter/DecodeInstruction.cpp
    interpreter/Decoder.cpp
    interpreter/Dispatch.cpp
    interpreter/EntryPoint.cpp
    interpreter/Globals.cpp
    interpreter/Interpreter.cpp
    interpreter/Iterations.cpp
    interpreter/Memory.cpp
    interpreter/Ordering.cpp
    interpreter/Races.cpp
    interpreter/Reconvergence.cpp
    interpreter/RegisterReuse.cpp
    interpreter/Semantics.cpp
    interpreter/Speculation.cpp
    interpreter/Spelling.cpp
    interpreter/Step.cpp
    interpreter/Subgroup.cpp
    interpreter/Trace.cpp
    interpreter/Types.cpp
    interpreter/Variables.cpp
    interpreter/VectorAccess.cpp
    interpreter/Workgroup.cpp
    interpreter/ops/AlgebraOps.cpp
    interpreter/ops/AtomicOps.cpp
    interpreter/ops/Componentwise.cpp
    interpreter/ops/CompositeOps.cpp
    interpreter/ops/ConversionOps.cpp
    interpreter/ops/FloatOps.cpp
    interpreter/ops/GroupOps.cpp
    interpreter/ops/IntegerOps.cpp
    interpreter/ops/MemoryOps.cpp
    drivers/DriverDevice.cpp
    drivers/Drivers.cpp
    drivers/KnownFaults.cpp
    drivers/Probe.cpp
    drivers/Requirements.cpp
    drivers/RunnerProcess.cpp
    drivers/runner/Protocol.h
  HEADERS runtime/Device.h runtime/Interpreter.h runtime/Launch.h
  LINK spvflow::cfg spvflow::deserializer spvflow::input)
# Released programs that link only the runtime may call the serializer too.
target_link_libraries(spvflow-runtime INTERFACE spvflow::serializer)

add_subdirectory(drivers)
