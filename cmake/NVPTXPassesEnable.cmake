# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# nvptx_passes_enable(<target> [PASSES <pipeline text>] [TUNING <file>] [NO_PTXAS_ONCE])
#
# Compiles the CUDA sources of <target> through the plugin and ptxas-once.

function(nvptx_passes_enable target)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_PTXAS_ONCE "PASSES;TUNING" "")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "nvptx_passes_enable: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if("TUNING" IN_LIST arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "nvptx_passes_enable: TUNING needs a file")
  endif()
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "nvptx_passes_enable: enable the CUDA language first")
  endif()

  set(prefix "nvptx-passes: ${target}:")
  if(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
    message(WARNING "${prefix} nvcc cannot load the plugin, and this function sets up "
      "ptxas-once only for clang, so nothing is turned on. `kernel-dups --fold` does apply "
      "to the objects that nvcc makes.")
    return()
  endif()

  set(flags "")
  set(tools "")
  set(response "")
  string(REGEX MATCH "^[0-9]+" clang_major "${CMAKE_CUDA_COMPILER_VERSION}")
  if(clang_major EQUAL NVPTXPasses_LLVM_MAJOR)
    list(APPEND tools NVPTXPasses::Plugin)
    list(APPEND flags "-fpass-plugin=$<TARGET_FILE:NVPTXPasses::Plugin>")
    set(has_passes FALSE)
    if(DEFINED arg_PASSES OR "PASSES" IN_LIST arg_KEYWORDS_MISSING_VALUES OR ARGV MATCHES ";PASSES;(;|$)")
      set(has_passes TRUE)
    else()
      set(arg_PASSES ptx-default)
    endif()
    if(DEFINED arg_TUNING AND NOT "${arg_PASSES}" STREQUAL "")
      _nvptx_passes_tuning_text("${arg_TUNING}" tuning)
      string(APPEND arg_PASSES ",${tuning}")
      set(has_passes TRUE)
    endif()
    if(has_passes)
      # A semicolon would split CMake's list, so the text goes through a file.
      set(response "${CMAKE_CURRENT_BINARY_DIR}/${target}.ptx-passes")
      file(CONFIGURE OUTPUT "${response}" CONTENT "-Xclang -mllvm -Xclang \"-ptx-passes=@arg_PASSES@\"\n" @ONLY)
      list(APPEND flags "@${response}")
    endif()
    if(clang_major LESS 22)
      # These read -mllvm options before they load a pass plugin.
      list(APPEND flags "-fplugin=$<TARGET_FILE:NVPTXPasses::Plugin>")
      message(STATUS "${prefix} clang ${clang_major} runs the warp and unreachable passes; the others need clang 22")
    endif()
  else()
    message(WARNING "${prefix} the plugin is for clang ${NVPTXPasses_LLVM_MAJOR}, not "
      "${clang_major}, and stays off. ptxas-once works with any clang.")
  endif()

  if(NOT arg_NO_PTXAS_ONCE)
    # The ptxas of the toolkit that clang uses, whatever is on PATH.
    find_program(_nvptx_passes_ptxas ptxas REQUIRED
      HINTS "${CMAKE_CUDA_COMPILER_LIBRARY_ROOT}/bin" "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin")
    set(real_ptxas "${_nvptx_passes_ptxas}")
    unset(_nvptx_passes_ptxas CACHE)
    list(APPEND tools NVPTXPasses::ptxas-once)
    list(APPEND flags "--ptxas-path=$<TARGET_FILE:NVPTXPasses::ptxas-once>"
                      "SHELL:-Xcuda-ptxas \"--real-ptxas=${real_ptxas}\"")
  endif()
  foreach(flag IN LISTS flags)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flag}>")
  endforeach()

  # Sources may be added to the target until its directory ends.
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _nvptx_passes_rebuild_on_change [[${target}]] [[${tools}]] [[${response}]])")
endfunction()

# The file's hash is part of the flags, so that a compiler cache sees a change too.
function(_nvptx_passes_tuning_text file result)
  get_filename_component(file "${file}" ABSOLUTE)
  if(NOT EXISTS "${file}")
    message(FATAL_ERROR "nvptx_passes_enable: there is no '${file}'; make it with kernel-tune first")
  endif()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(SHA1 "${file}" stamp)
  foreach(character "%" "," "<" ">" "(" ")" "\"" "\\")
    string(HEX "${character}" code)
    string(REPLACE "${character}" "%${code}" file "${file}")
  endforeach()
  set(${result} "ptx-tuning<file=${file};stamp=${stamp}>" PARENT_SCOPE)
endfunction()

# OBJECT_DEPENDS takes no generator expression, so a stamp stands for the tools.
function(_nvptx_passes_rebuild_on_change target tools response)
  set(inputs ${response})
  foreach(tool IN LISTS tools)
    list(APPEND inputs ${tool} "$<TARGET_FILE:${tool}>")
  endforeach()
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.nvptx-passes.stamp")
  add_custom_command(OUTPUT "${stamp}" COMMAND "${CMAKE_COMMAND}" -E touch "${stamp}" DEPENDS ${inputs} VERBATIM)
  add_custom_target(${target}-nvptx-passes DEPENDS "${stamp}")
  add_dependencies(${target} ${target}-nvptx-passes)

  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    get_filename_component(source "${source}" ABSOLUTE BASE_DIR "${folder}")
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
    if(language STREQUAL "CUDA" OR source MATCHES "\\.cu$")
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS "${stamp}")
    endif()
  endforeach()
endfunction()
