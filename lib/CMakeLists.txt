# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The folders, in the order in which they may use each other. A folder sees the
# headers of those above it, but not the ones that they keep private.
include(../cmake/Layers.cmake)

nvptx_passes_layer(Support)
nvptx_passes_layer(Arch)
nvptx_passes_layer(Toolkit)
nvptx_passes_layer(Binary/PTX)
nvptx_passes_layer(Binary/Object)
nvptx_passes_layer(Binary/Folding PRIVATE CubinVariables.h PTXForms.h)
nvptx_passes_layer(Binary/Assembler PRIVATE PtxasLog.h)
nvptx_passes_layer(Binary/Link PRIVATE DeviceLinks.h Jobs.h KeptRepeats.h LinkInputs.h OpenImage.h PoolPlan.h
  Recompress.h RuntimeObject.h Survey.h ZstdMatches.h)
target_link_libraries(NVPTXPassesBinaryLink PRIVATE ${NVPTX_PASSES_ZSTD})
nvptx_passes_layer(Measure/Report PRIVATE Statistics.h)
nvptx_passes_layer(Measure/Record PRIVATE Log.h)
nvptx_passes_layer(Measure/Tuning)
nvptx_passes_layer(Measure/Search)
nvptx_passes_layer(Nvcc PRIVATE Externals.h HostCompiler.h FinalReport.h LargestBlocks.h Run.h UniqueSymbols.h)
set(NVPTX_PASSES_LAYERS_WITHOUT_IR ${layers} PARENT_SCOPE)
# For the tools, so that a build with nvcc need not wait for the passes.
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(NVPTXPassesWithoutIR STATIC ${objects})
target_link_libraries(NVPTXPassesWithoutIR INTERFACE NVPTXPassesNvccHeaders ${CMAKE_DL_LIBS})

nvptx_passes_layer(Compiler/IR)
nvptx_passes_layer(Compiler/Analysis PRIVATE Equivalence/Shape.h)
nvptx_passes_layer(Compiler/Rewrite)
nvptx_passes_layer(Compiler/Bounds)
nvptx_passes_layer(Compiler/Warp PRIVATE *.h)
nvptx_passes_layer(Compiler/Repair PRIVATE *.h)
nvptx_passes_layer(Compiler/Tune PRIVATE *.h)
nvptx_passes_layer(Compiler/ShortPtr PRIVATE *.h)
nvptx_passes_layer(Compiler/Unreachable PRIVATE *.h)
nvptx_passes_layer(Compiler/Dedup PRIVATE MapFile.h)
nvptx_passes_layer(Compiler/Pipeline PRIVATE Parameters.def Parameters.h Passes.def)
nvptx_passes_layer(Compiler/CodeGen)
nvptx_passes_layer(Compiler/Driver PRIVATE Bisect.h BuildReport.h Choices.h Describe.h Generate.h LaunchCheck.h PointerWidths.h Slice.h SmallKernels.h Watched.h)
nvptx_passes_layer(Compiler/NvccABI PRIVATE Assembly.h Checks.h Managed.h Registration.h Symbols.h)
nvptx_passes_layer(Compiler/Entry/Library PRIVATE *.h)
nvptx_passes_layer(Compiler/Entry/Hosts PRIVATE CallbackPass.h Deferral.h HostFatbin.h InPlace.h)

list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(NVPTXPassesStatic STATIC ${objects})
add_library(NVPTXPasses::Library ALIAS NVPTXPassesStatic)
set_target_properties(NVPTXPassesStatic PROPERTIES OUTPUT_NAME NVPTXPasses EXPORT_NAME Library)
target_compile_features(NVPTXPassesStatic INTERFACE cxx_std_17)
target_include_directories(NVPTXPassesStatic INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(NVPTXPassesStatic SYSTEM INTERFACE "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
target_link_libraries(NVPTXPassesStatic INTERFACE
  "$<BUILD_INTERFACE:${NVPTX_PASSES_LLVM_LIBRARIES}>" ${CMAKE_DL_LIBS})

# The C interface with LLVM inside it, for hosts that have another LLVM or none. The
# archive is named as a file, and so without the LLVM that it asks for.
if(NVPTX_PASSES_SHARED AND NOT TARGET LLVMNVPTXCodeGen)
  message(WARNING "nvptx-passes: this LLVM has no static libraries, so the shared library is not built")
elseif(NVPTX_PASSES_SHARED)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/Compiler/Entry/SharedLibrary/exports.map")
  add_library(NVPTXPassesShared SHARED Compiler/Entry/SharedLibrary/Entry.cpp)
  add_library(NVPTXPasses::Shared ALIAS NVPTXPassesShared)
  nvptx_passes_build_settings(NVPTXPassesShared)
  add_dependencies(NVPTXPassesShared NVPTXPassesStatic)
  set_target_properties(NVPTXPassesShared PROPERTIES OUTPUT_NAME nvptx-passes EXPORT_NAME Shared SOVERSION 0
    INSTALL_RPATH_USE_LINK_PATH ON LINK_DEPENDS "${exports};$<TARGET_FILE:NVPTXPassesStatic>")
  target_include_directories(NVPTXPassesShared INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(NVPTXPassesShared PRIVATE
    $<TARGET_FILE:NVPTXPassesStatic> ${NVPTX_PASSES_LLVM_ARCHIVES} ${CMAKE_DL_LIBS})
  target_link_options(NVPTXPassesShared PRIVATE "LINKER:--version-script=${exports}"
    LINKER:--gc-sections,--as-needed,--discard-all,-z,nodelete)
endif()

# The plugin links no LLVM library: it uses that of the program that loads it. Its
# references to LLVM are made weak, or the loader would stop at a symbol that
# another major lacks before the version guard could say what is wrong.
add_library(NVPTXPassesEntry OBJECT Compiler/Entry/Plugin/Plugin.cpp)
include(../cmake/FrontEnd.cmake)
nvptx_passes_add_front_end(NVPTXPassesEntry)
add_custom_command(OUTPUT plugin.o
  COMMAND ${CMAKE_LINKER} -r "$<TARGET_OBJECTS:NVPTXPassesEntry>" $<TARGET_FILE:NVPTXPassesStatic> -o plugin.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard "--weaken-symbol=_Z*4llvm*" "--weaken-symbol=_Z*5clang*"
          "--weaken-symbol=LLVMInitialize*" "--weaken-symbol=llvm_blake3*" plugin.o
  DEPENDS NVPTXPassesEntry $<TARGET_OBJECTS:NVPTXPassesEntry> NVPTXPassesStatic
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(NVPTXPasses MODULE Compiler/Entry/Plugin/VersionGuard.cpp plugin.o)
add_library(NVPTXPasses::Plugin ALIAS NVPTXPasses)
set_target_properties(NVPTXPasses PROPERTIES PREFIX "" EXPORT_NAME Plugin)
target_link_libraries(NVPTXPasses PRIVATE ${CMAKE_DL_LIBS})
target_link_options(NVPTXPasses PRIVATE LINKER:--gc-sections)

foreach(target NVPTXPassesEntry NVPTXPasses)
  nvptx_passes_build_settings(${target})
endforeach()
target_link_libraries(NVPTXPassesEntry PRIVATE NVPTXPassesCompilerEntryHostsHeaders)
