# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.20)
project(Example LANGUAGES CXX CUDA)

# Either fetch the project with -DFROM_GIT=URL, or find it where it is installed.
if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(NVPTXPasses GIT_REPOSITORY "${FROM_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(NVPTXPasses)
else()
  find_package(NVPTXPasses REQUIRED)
endif()

add_executable(app ../small.cu)
nvptx_passes_enable(app)

add_library(chosen OBJECT ../small.cu)
nvptx_passes_enable(chosen PASSES "ptx-short-ptr<shared;const>,ptx-lower-unreachable")
