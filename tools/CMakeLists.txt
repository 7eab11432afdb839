# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
function(add_tool name)
  add_executable(${name} ${ARGN})
  add_executable(NVPTXPasses::${name} ALIAS ${name})
  nvptx_passes_build_settings(${name})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/${lib_from_bin}" INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

add_tool(kernel-dups kernel-dups/IRInputs.cpp kernel-dups/Main.cpp kernel-dups/Report.cpp)
target_link_libraries(kernel-dups PRIVATE NVPTXPassesStatic NVPTXPassesAnalysisHeaders)

# These run where there is no LLVM, and loading all of it would take longer than
# ptxas needs for a small file.
add_tool(ptxas-once ptxas-once/Main.cpp)
add_tool(gpu-ipc gpu-ipc/Chains.cpp gpu-ipc/Device.cpp gpu-ipc/Main.cpp gpu-ipc/Plot.cpp)
foreach(tool ptxas-once gpu-ipc)
  nvptx_passes_link_without_llvm(${tool})
  target_link_libraries(${tool} PRIVATE LLVMSupport)
  target_link_options(${tool} PRIVATE LINKER:--as-needed)
endforeach()

# The recorder is loaded into other people's programs, so it brings no LLVM and no sanitizer.
add_library(kernel-time-recorder MODULE kernel-time/recorder/Arguments.cpp kernel-time/recorder/Calls.cpp
  kernel-time/recorder/FindCupti.cpp kernel-time/recorder/Recorder.cpp kernel-time/recorder/Turn.cpp
  kernel-time/recorder/Writer.cpp)
nvptx_passes_build_settings(kernel-time-recorder)
set_target_properties(kernel-time-recorder PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_compile_options(kernel-time-recorder PRIVATE -fno-sanitize=all)
target_link_options(kernel-time-recorder PRIVATE -fno-sanitize=all LINKER:--no-undefined LINKER:-z,nodelete)
target_link_libraries(kernel-time-recorder PRIVATE NVPTXPassesProfileHeaders pthread ${CMAKE_DL_LIBS})

add_tool(kernel-time kernel-time/Main.cpp kernel-time/Tables.cpp)
add_tool(kernel-tune kernel-tune/Main.cpp kernel-tune/Table.cpp)
target_link_libraries(kernel-tune PRIVATE NVPTXPassesSearch NVPTXPassesArch)
foreach(tool kernel-time kernel-tune)
  add_dependencies(${tool} kernel-time-recorder)
  target_compile_definitions(${tool} PRIVATE "LIB_FROM_BIN=\"${lib_from_bin}\"")
  target_link_libraries(${tool} PRIVATE NVPTXPassesProfile NVPTXPassesSupport NVPTXPassesSearchHeaders
    LLVMSupport LLVMDemangle ${CMAKE_DL_LIBS})
  target_link_options(${tool} PRIVATE LINKER:--as-needed)
endforeach()
