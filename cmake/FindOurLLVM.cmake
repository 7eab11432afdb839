# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Finds an LLVM that this project supports. The plugin must match the clang that
# loads it, so the LLVM of a clang that is already in use comes first.

set(llvm_hints "")
foreach(language CUDA CXX)
  if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
    get_filename_component(compiler "${CMAKE_${language}_COMPILER}" REALPATH)
    get_filename_component(compiler_dir "${compiler}" DIRECTORY)
    list(APPEND llvm_hints "${compiler_dir}/..")
  endif()
endforeach()

# LLVM's package takes no range of versions.
foreach(version 22.1 23.1 21.1 20.1)
  if(NOT LLVM_DIR)
    find_package(LLVM ${version} CONFIG QUIET HINTS ${llvm_hints})
  endif()
endforeach()
find_package(LLVM CONFIG REQUIRED)

if(LLVM_VERSION_MAJOR LESS 20 OR LLVM_VERSION_MAJOR GREATER 23)
  message(FATAL_ERROR "nvptx-passes needs LLVM 20 to 23, but ${LLVM_DIR} is "
                      "LLVM ${LLVM_PACKAGE_VERSION}; set -DLLVM_DIR")
endif()
if(NOT "NVPTX" IN_LIST LLVM_TARGETS_TO_BUILD)
  message(FATAL_ERROR "The LLVM in ${LLVM_DIR} was built without the NVPTX target")
endif()
message(STATUS "nvptx-passes: LLVM ${LLVM_PACKAGE_VERSION} in ${LLVM_DIR}")

# The one that LLVM has found for itself.
set(NVPTX_PASSES_ZSTD "")
if(LLVM_ENABLE_ZSTD)
  set(NVPTX_PASSES_ZSTD $<IF:$<TARGET_EXISTS:zstd::libzstd_shared>,zstd::libzstd_shared,zstd::libzstd_static>)
endif()

llvm_map_components_to_libnames(NVPTX_PASSES_LLVM_ARCHIVES
  bitwriter irreader linker object passes nvptxcodegen nvptxdesc nvptxinfo)
if(LLVM_LINK_LLVM_DYLIB AND TARGET LLVM)
  set(NVPTX_PASSES_LLVM_LIBRARIES LLVM)
else()
  set(NVPTX_PASSES_LLVM_LIBRARIES ${NVPTX_PASSES_LLVM_ARCHIVES})
endif()
