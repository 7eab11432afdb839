# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.20)
project(Library LANGUAGES CUDA)
find_package(NVPTXPasses REQUIRED)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(part ../../../Link/Inputs/part.cu)

add_library(parts OBJECT ${part})
target_compile_definitions(parts PRIVATE PART=1)
nvptx_passes_enable(parts)

foreach(target whole untouched)
  add_library(${target} SHARED ${part})
  target_compile_definitions(${target} PRIVATE PART=0)
  target_link_libraries(${target} PRIVATE parts)
endforeach()
nvptx_passes_enable(whole PASSES ptx-default)
nvptx_passes_enable(untouched NO_NVCC_ONCE NO_LINK_ONCE)

add_library(archive STATIC ${part})
target_compile_definitions(archive PRIVATE PART=2)
nvptx_passes_enable(archive)
add_library(Library::archive ALIAS archive)
add_subdirectory(user)

add_library(unused STATIC EXCLUDE_FROM_ALL ${part})
nvptx_passes_enable(unused)
