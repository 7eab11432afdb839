# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.20)
project(JitExamples LANGUAGES C CXX)

find_package(NVPTXPasses REQUIRED COMPONENTS Library)

add_executable(host-cxx host.cpp)
target_link_libraries(host-cxx PRIVATE NVPTXPasses::Library)

add_executable(host-c host.c)
target_link_libraries(host-c PRIVATE NVPTXPasses::Library)
