# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The lines of a test that need a missing program are skipped, and counted as such.
find_program(NVPTX_PASSES_PTXAS ptxas HINTS "${LLVM_TOOLS_BINARY_DIR}" PATHS /usr/local/cuda/bin)
set(NVPTX_PASSES_OTHER_PTXAS "" CACHE STRING "More ptxas programs that must accept each test's PTX")
if(NVPTX_PASSES_PTXAS)
  get_filename_component(cuda_root "${NVPTX_PASSES_PTXAS}" DIRECTORY)
  get_filename_component(cuda_root "${cuda_root}" DIRECTORY)
  set(assemblers ${NVPTX_PASSES_PTXAS} ${NVPTX_PASSES_OTHER_PTXAS})
  foreach(base "${cuda_root}" "${cuda_root}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux")
    if(EXISTS "${base}/include/cuda_runtime.h")
      set(cuda_includes "${base}/include" "${base}/include/cccl")
    endif()
    foreach(folder lib lib64)
      if(EXISTS "${base}/${folder}/libcudart_static.a")
        set(cuda_libraries "${base}/${folder}")
      endif()
    endforeach()
  endforeach()
endif()
configure_file(toolchain.json.in "${PROJECT_BINARY_DIR}/toolchain.json" @ONLY)

if(NVPTX_PASSES_SANITIZE)
  foreach(layer IN LISTS NVPTX_PASSES_LAYERS_WITHOUT_IR)
    get_target_property(sources ${layer} SOURCES)
    list(APPEND reader_sources ${sources})
  endforeach()
  add_library(FuzzedReaders OBJECT EXCLUDE_FROM_ALL ${reader_sources})
  nvptx_passes_build_settings(FuzzedReaders)
  target_include_directories(FuzzedReaders PUBLIC "${PROJECT_SOURCE_DIR}/lib")
  target_compile_options(FuzzedReaders PRIVATE -fsanitize=fuzzer-no-link)
  add_custom_target(fuzzers)
  foreach(reader PTX Cubin Fatbin Link)
    add_executable(fuzz-${reader} EXCLUDE_FROM_ALL fuzz/Readers.cpp)
    nvptx_passes_build_settings(fuzz-${reader})
    target_compile_definitions(fuzz-${reader} PRIVATE FUZZ_READER=fuzz${reader})
    target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${reader} PRIVATE FuzzedReaders ${NVPTX_PASSES_LLVM_LIBRARIES} ${CMAKE_DL_LIBS})
    add_dependencies(fuzzers fuzz-${reader})
  endforeach()
endif()

add_executable(test-plan EXCLUDE_FROM_ALL Pipeline/Inputs/PrintPlan.cpp)
nvptx_passes_build_settings(test-plan)
target_link_libraries(test-plan PRIVATE NVPTXPassesStatic NVPTXPassesPipelineHeaders)

add_executable(test-api EXCLUDE_FROM_ALL CodeGen/Inputs/API.cpp)
nvptx_passes_build_settings(test-api)
target_link_libraries(test-api PRIVATE NVPTXPassesStatic pthread)

# A driver, a CUPTI and a CUDA program that need no GPU, for kernel-time.
add_library(mock-cuda SHARED EXCLUDE_FROM_ALL Time/Inputs/MockDriver.cpp)
add_library(mock-cupti MODULE EXCLUDE_FROM_ALL Time/Inputs/MockCupti.cpp)
add_executable(mock-program EXCLUDE_FROM_ALL Time/Inputs/MockProgram.cpp)
set_target_properties(mock-cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY mock/driver)
set_target_properties(mock-cupti PROPERTIES OUTPUT_NAME cupti SUFFIX .so.13 LIBRARY_OUTPUT_DIRECTORY mock/lib64)
foreach(target mock-cuda mock-cupti mock-program)
  nvptx_passes_build_settings(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tools")
  # The tests crash them on purpose.
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
  target_link_libraries(${target} PRIVATE pthread ${CMAKE_DL_LIBS})
endforeach()
target_link_libraries(mock-cupti PRIVATE mock-cuda)
target_link_libraries(mock-program PRIVATE mock-cuda)
add_dependencies(mock-program mock-cupti)

add_library(mock-runtime STATIC EXCLUDE_FROM_ALL Link/Inputs/MockRuntime.cpp)
nvptx_passes_build_settings(mock-runtime)
target_compile_options(mock-runtime PRIVATE -fno-sanitize=all)
set_target_properties(mock-runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY mock)

if(NVPTX_PASSES_SANITIZE)
  # opt, llc and clang are not instrumented, so they must load the runtime first.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-runtime-dir
                  OUTPUT_VARIABLE runtime_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(GLOB asan_runtime "${runtime_dir}/libclang_rt.asan*.so" "${runtime_dir}/../linux/libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so")
endif()

find_package(Python3 3.9 COMPONENTS Interpreter)
find_program(NVPTX_PASSES_LIT NAMES lit llvm-lit lit.py NAMES_PER_DIR
  HINTS "${LLVM_TOOLS_BINARY_DIR}" "${LLVM_TOOLS_BINARY_DIR}/../build/utils/lit")
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
if(NVPTX_PASSES_LIT AND Python3_FOUND)
  add_custom_target(check USES_TERMINAL
    COMMAND ${Python3_EXECUTABLE} "${CMAKE_CURRENT_SOURCE_DIR}/run_lit.py" "${NVPTX_PASSES_LIT}" "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(check NVPTXPasses kernel-dups ptxas-once nvcc-once link-once gpu-ipc kernel-time kernel-tune
    mock-program mock-runtime test-api test-plan)
else()
  add_custom_target(check
    COMMAND ${CMAKE_COMMAND} -E echo "error: the tests need Python 3.9 and lit"
    COMMAND ${CMAKE_COMMAND} -E false)
endif()
