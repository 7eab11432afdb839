# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Neither is enabled itself.
add_library(between INTERFACE)
target_link_libraries(between INTERFACE $<BUILD_INTERFACE:Library::archive>)
add_library(user SHARED ../${part})
target_compile_definitions(user PRIVATE PART=0)
target_link_libraries(user PRIVATE between -Wl,-u,Kernels2)
