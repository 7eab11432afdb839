# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
function(add_tool name)
  add_executable(${name} ${ARGN})
  add_executable(NVPTXPasses::${name} ALIAS ${name})
  nvptx_passes_build_settings(${name})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/${lib_from_bin}" INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

find_package(ZLIB REQUIRED)
add_tool(kernel-dups kernel-dups/InputFiles.cpp kernel-dups/IRInputs.cpp kernel-dups/Main.cpp
  kernel-dups/Remedies.cpp kernel-dups/Report.cpp kernel-dups/Zip.cpp)
target_link_libraries(kernel-dups PRIVATE NVPTXPassesStatic NVPTXPassesCompilerAnalysisHeaders ZLIB::ZLIB ${NVPTX_PASSES_ZSTD})

# The runtime is linked into other people's programs, by any compiler. So it is machine
# code that needs no library, and has no path of this build.
add_library(link-once-runtime OBJECT link-once/Runtime.cpp)
nvptx_passes_build_settings(link-once-runtime)
target_link_libraries(link-once-runtime PRIVATE NVPTXPassesBinaryLinkHeaders)
set_target_properties(link-once-runtime PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF UNITY_BUILD OFF)
target_compile_options(link-once-runtime PRIVATE -Os -g0 -fno-lto -fno-sanitize=all -fno-stack-protector
  $<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-march=x86-64 -fcf-protection>)
set(runtime "${CMAKE_CURRENT_BINARY_DIR}/link-once-runtime.bin")
add_custom_command(OUTPUT "${runtime}"
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:link-once-runtime> "${runtime}"
  DEPENDS link-once-runtime $<TARGET_OBJECTS:link-once-runtime> VERBATIM)
add_tool(link-once link-once/Main.cpp "${runtime}")
set_source_files_properties(link-once/Main.cpp PROPERTIES OBJECT_DEPENDS "${runtime}")
target_compile_definitions(link-once PRIVATE "RUNTIME_OBJECT=\"${runtime}\"")
target_link_libraries(link-once PRIVATE NVPTXPassesWithoutIR ${NVPTX_PASSES_LLVM_LIBRARIES} ${NVPTX_PASSES_ZSTD})

# These run where there is no LLVM, and loading all of it would take longer than
# ptxas needs for a small file.
add_tool(ptxas-once ptxas-once/Main.cpp)
add_tool(nvcc-once nvcc-once/Main.cpp)
add_tool(gpu-ipc gpu-ipc/Chains.cpp gpu-ipc/Device.cpp gpu-ipc/Main.cpp)
foreach(tool ptxas-once nvcc-once gpu-ipc)
  target_link_libraries(${tool} PRIVATE NVPTXPassesWithoutIR LLVMSupport)
  target_link_options(${tool} PRIVATE LINKER:--as-needed)
endforeach()

# It needs the part of the plugin that clang's front end runs.
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22 AND NVPTX_PASSES_CLANG_HEADERS)
  add_tool(nvcc-clang nvcc-clang/Main.cpp nvcc-clang/Settings.cpp)
  add_dependencies(nvcc-clang NVPTXPasses ptxas-once)
  target_compile_definitions(nvcc-clang PRIVATE "LIB_FROM_BIN=\"${lib_from_bin}\""
    "INCLUDE_FROM_BIN=\"${include_from_bin}\"" "LLVM_BIN=\"${LLVM_TOOLS_BINARY_DIR}\"")
  target_link_libraries(nvcc-clang PRIVATE NVPTXPassesWithoutIR LLVMSupport LLVMDemangle)
  target_link_options(nvcc-clang PRIVATE LINKER:--as-needed)
  if(NOT EXISTS "${PROJECT_BINARY_DIR}/include")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
  endif()
endif()

# The recorder is loaded into other people's programs, so it brings no LLVM and no sanitizer.
add_library(kernel-time-recorder MODULE kernel-time/recorder/Arguments.cpp kernel-time/recorder/Calls.cpp
  kernel-time/recorder/FindCupti.cpp kernel-time/recorder/Recorder.cpp kernel-time/recorder/Turn.cpp
  kernel-time/recorder/Writer.cpp)
nvptx_passes_build_settings(kernel-time-recorder)
set_target_properties(kernel-time-recorder PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
target_compile_options(kernel-time-recorder PRIVATE -fno-sanitize=all)
target_link_options(kernel-time-recorder PRIVATE -fno-sanitize=all LINKER:--no-undefined LINKER:-z,nodelete)
target_link_libraries(kernel-time-recorder PRIVATE NVPTXPassesMeasureRecordHeaders pthread ${CMAKE_DL_LIBS})

add_tool(kernel-time kernel-time/Main.cpp kernel-time/Tables.cpp)
add_tool(kernel-tune kernel-tune/Main.cpp)
foreach(tool kernel-time kernel-tune)
  add_dependencies(${tool} kernel-time-recorder)
  target_compile_definitions(${tool} PRIVATE "LIB_FROM_BIN=\"${lib_from_bin}\"")
  target_link_libraries(${tool} PRIVATE NVPTXPassesWithoutIR LLVMSupport LLVMDemangle)
  target_link_options(${tool} PRIVATE LINKER:--as-needed)
endforeach()

add_tool(kernel-bisect kernel-bisect/Main.cpp)
add_tool(kernel-report kernel-report/Main.cpp kernel-report/Table.cpp kernel-report/Timings.cpp)
set_source_files_properties(kernel-report/Main.cpp PROPERTIES OBJECT_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/kernel-report/page.html")
target_compile_definitions(kernel-report PRIVATE "PAGE_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/kernel-report/page.html\"")
foreach(tool kernel-bisect kernel-report)
  target_link_libraries(${tool} PRIVATE NVPTXPassesWithoutIR LLVMSupport LLVMDemangle)
  target_link_options(${tool} PRIVATE LINKER:--as-needed)
endforeach()
