# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.20)
file(STRINGS include/nvptx-passes/Version.h numbers REGEX "_(MAJOR|MINOR|PATCH) [0-9]+$")
list(TRANSFORM numbers REPLACE ".* " "")
list(JOIN numbers . version)
project(NVPTXPasses VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "LLVM passes and tools for NVIDIA GPUs")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(NVPTX_PASSES_TESTS "Add the check target" ${is_top_level})
option(NVPTX_PASSES_INSTALL "Add install rules and CPack" ${is_top_level})
option(NVPTX_PASSES_SHARED "Build the shared library, which has LLVM inside it" ${is_top_level})
option(NVPTX_PASSES_WERROR "Treat warnings as errors" OFF)
option(NVPTX_PASSES_ASSERTIONS "Check invariants, also in a release build" OFF)
option(NVPTX_PASSES_SANITIZE "Build with ASan and UBSan, and add the fuzzers" OFF)
if(is_top_level AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(NVPTX_PASSES_TESTS)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Users name the plugin by its path, which must not depend on the distribution.
if(is_top_level)
  set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
endif()
include(GNUInstallDirs)
file(RELATIVE_PATH lib_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")

include(cmake/FindOurLLVM.cmake)
include(cmake/BuildSettings.cmake)
add_subdirectory(lib)
add_subdirectory(tools)

# For projects that use this one through FetchContent or add_subdirectory.
set(NVPTXPasses_LLVM_MAJOR ${LLVM_VERSION_MAJOR} CACHE INTERNAL "")
set(NVPTXPasses_INCLUDE_DIR "${PROJECT_SOURCE_DIR}/include" CACHE INTERNAL "")
include(cmake/NVPTXPassesEnable.cmake)

if(NVPTX_PASSES_INSTALL)
  include(cmake/Install.cmake)
endif()
if(NVPTX_PASSES_TESTS)
  add_subdirectory(test)
endif()
