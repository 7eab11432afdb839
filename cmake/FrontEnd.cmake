# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The part of the plugin that clang's front end runs. It needs clang's headers, and
# links no library of clang's. Without them, dialect/Attributes.h must be included.

function(nvptx_passes_add_front_end target)
  find_path(NVPTX_PASSES_CLANG_HEADERS clang/Frontend/FrontendPluginRegistry.h
            PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH)
  if(NOT NVPTX_PASSES_CLANG_HEADERS)
    message(WARNING "nvptx-passes: this LLVM lacks clang's headers (libclang-dev, or conda's clangdev), so "
                    "__cluster_dims__ and __maxnreg__ need the config file, and assembly must double its %")
    return()
  endif()

  set(macros "${PROJECT_SOURCE_DIR}/include/nvptx-passes/dialect/Attributes.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${macros}")
  file(READ "${macros}" text)
  # That pragma needs a file, so the plugin says the same with a line marker.
  string(REPLACE "#pragma clang system_header" "" text "${text}")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/front-end")
  file(CONFIGURE OUTPUT "${generated}/Attributes.inc" CONTENT "R\"header(@text@)header\"\n" @ONLY)

  target_sources(${target} PRIVATE
    Compiler/Entry/Plugin/FrontEnd/ClassMarkers.cpp Compiler/Entry/Plugin/FrontEnd/FrontEnd.cpp
    Compiler/Entry/Plugin/FrontEnd/LaunchMarkers.cpp
    Compiler/Entry/Plugin/FrontEnd/NvccDeclarations.cpp Compiler/Entry/Plugin/FrontEnd/NvccOnly.cpp
    Compiler/Entry/Plugin/FrontEnd/RegisterNames.cpp Compiler/Entry/Plugin/FrontEnd/SharedAlignment.cpp
    Compiler/Entry/Plugin/FrontEnd/UnevaluatedCalls.cpp)
  target_include_directories(${target} PRIVATE "${generated}")
  target_include_directories(${target} SYSTEM PRIVATE "${NVPTX_PASSES_CLANG_HEADERS}")
  target_compile_definitions(${target} PRIVATE NVPTX_PASSES_HAS_FRONT_END)
endfunction()
