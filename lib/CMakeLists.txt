# Needs only LLVM's Support and Object libraries, and knows nothing of IR.
add_library(NVPTXPassesBinary OBJECT
  Binary/Compression.cpp
  Binary/Cubin.cpp
  Binary/CubinLayout.cpp
  Binary/CubinRestore.cpp
  Binary/CubinTwins.cpp
  Binary/DebugFrames.cpp
  Binary/ElfImage.cpp
  Binary/Fatbin.cpp
  Binary/Fold.cpp
  Binary/PTXModule.cpp
  Binary/PTXTwins.cpp
  Binary/Scan.cpp
  Support/Files.cpp
  Support/PTXTokens.cpp)

add_library(NVPTXPassesIR OBJECT
  CodeGen/CInterface.cpp
  CodeGen/Compile.cpp
  CodeGen/EmitPTX.cpp
  CodeGen/Hook.cpp
  CodeGen/HostFatbin.cpp
  CodeGen/TwinEntries.cpp
  Dedup/DedupKernels.cpp
  Dedup/FoldMap.cpp
  Dedup/Leftovers.cpp
  Dedup/Shape.cpp
  Dedup/Twins.cpp
  Pipeline/PassTable.cpp
  Pipeline/RunPipeline.cpp
  ShortPtr/Constants.cpp
  ShortPtr/Obstacles.cpp
  ShortPtr/Prepare.cpp
  ShortPtr/Rewrite.cpp
  ShortPtr/ShortPtr.cpp
  ShortPtr/WideTypes.cpp
  ShortPtr/WideValues.cpp
  Support/Diagnostics.cpp
  Support/FunctionUtils.cpp
  Support/ParseIR.cpp
  Target/DeviceModule.cpp
  Target/PTXTarget.cpp
  Target/PrivateAccess.cpp
  Tune/Arrays.cpp
  Tune/Atomics.cpp
  Tune/Counters.cpp
  Tune/Loops.cpp
  Tune/Matrices.cpp
  Tune/Rounding.cpp
  Tune/Tune.cpp
  Tune/Unrolling.cpp
  Unreachable/DeadEdges.cpp
  Unreachable/LowerUnreachable.cpp
  Warp/Dialect.cpp
  Warp/Divergence.cpp
  Warp/JoinPoints.cpp
  Warp/LegalizeWarp.cpp
  Warp/MemberMasks.cpp
  Warp/Upgrade.cpp
  Warp/WarpAsm.cpp
  Warp/WarpCall.cpp)

add_library(NVPTXPassesStatic STATIC
  $<TARGET_OBJECTS:NVPTXPassesBinary> $<TARGET_OBJECTS:NVPTXPassesIR>)
add_library(NVPTXPasses::Library ALIAS NVPTXPassesStatic)
set_target_properties(NVPTXPassesStatic PROPERTIES OUTPUT_NAME NVPTXPasses EXPORT_NAME Library)
target_compile_features(NVPTXPassesStatic INTERFACE cxx_std_17)
target_include_directories(NVPTXPassesStatic INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_include_directories(NVPTXPassesStatic SYSTEM INTERFACE "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
target_link_libraries(NVPTXPassesStatic INTERFACE
  "$<BUILD_INTERFACE:${NVPTX_PASSES_LLVM_LIBRARIES}>" ${CMAKE_DL_LIBS})

# The plugin links no LLVM library: it uses that of the program that loads it. Its
# references to LLVM are made weak, or the loader would stop at a symbol that
# another major lacks before the version guard could say what is wrong.
add_library(NVPTXPassesEntry OBJECT Plugin/Plugin.cpp)
add_custom_command(OUTPUT plugin.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:NVPTXPassesEntry> $<TARGET_FILE:NVPTXPassesStatic> -o plugin.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard "--weaken-symbol=_Z*4llvm*" plugin.o
  DEPENDS NVPTXPassesEntry $<TARGET_OBJECTS:NVPTXPassesEntry> NVPTXPassesStatic
  VERBATIM)
add_library(NVPTXPasses MODULE Plugin/VersionGuard.cpp plugin.o)
add_library(NVPTXPasses::Plugin ALIAS NVPTXPasses)
set_target_properties(NVPTXPasses PROPERTIES PREFIX "" EXPORT_NAME Plugin)
target_link_libraries(NVPTXPasses PRIVATE ${CMAKE_DL_LIBS})
target_link_options(NVPTXPasses PRIVATE LINKER:--gc-sections)

foreach(target NVPTXPassesBinary NVPTXPassesIR NVPTXPassesEntry NVPTXPasses)
  nvptx_passes_build_settings(${target})
endforeach()
target_precompile_headers(NVPTXPassesIR PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
