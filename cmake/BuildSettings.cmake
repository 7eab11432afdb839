# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The compiler settings of this project's own targets.

function(nvptx_passes_build_settings target)
  separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_options(${target} PRIVATE ${llvm_definitions} -Wall -Wextra
    -fno-exceptions -ffunction-sections -fvisibility-inlines-hidden
    "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
  if(NOT LLVM_ENABLE_RTTI)
    target_compile_options(${target} PRIVATE -fno-rtti)
  endif()
  if(NVPTX_PASSES_ASSERTIONS)
    target_compile_options(${target} PRIVATE -UNDEBUG)
  endif()
  if(NVPTX_PASSES_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(NVPTX_PASSES_SANITIZE)
    # LLVM's own code is not instrumented, and would trip over poisoned arenas
    # and containers.
    set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -g)
    target_link_options(${target} PRIVATE ${sanitizers})
  endif()
endfunction()
