# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The NVPTXPassesConfig.cmake of the Python wheel. It provides nvptx_passes_enable() and the
# targets of the size tools.
get_filename_component(_nvptx_passes_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
foreach(_nvptx_passes_tool kernel-dups link-once nvcc-once ptxas-once)
  if(NOT TARGET NVPTXPasses::${_nvptx_passes_tool})
    add_executable(NVPTXPasses::${_nvptx_passes_tool} IMPORTED)
    set_property(TARGET NVPTXPasses::${_nvptx_passes_tool}
                 PROPERTY IMPORTED_LOCATION "${_nvptx_passes_prefix}/bin/${_nvptx_passes_tool}")
  endif()
endforeach()
set(NVPTXPasses_LLVM_MAJOR 0 CACHE INTERNAL "")
set(NVPTXPasses_INCLUDE_DIR "${_nvptx_passes_prefix}/include" CACHE INTERNAL "")
include("${CMAKE_CURRENT_LIST_DIR}/NVPTXPassesEnable.cmake")
