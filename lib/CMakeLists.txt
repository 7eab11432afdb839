file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(FILTER sources EXCLUDE REGEX "^Plugin/")

# Needs only LLVM's Support and Object libraries, and knows nothing of IR.
set(binary_sources ${sources})
list(FILTER binary_sources INCLUDE REGEX "^(Support|Arch|PTX|Binary|Toolkit)/")
list(FILTER binary_sources EXCLUDE REGEX "^Support/(Diagnostics|FunctionUtils|ParseIR)")
add_library(NVPTXPassesBinary OBJECT ${binary_sources})

list(REMOVE_ITEM sources ${binary_sources})
add_library(NVPTXPassesIR OBJECT ${sources})

add_library(NVPTXPassesStatic STATIC
  $<TARGET_OBJECTS:NVPTXPassesBinary> $<TARGET_OBJECTS:NVPTXPassesIR>)
add_library(NVPTXPasses::Library ALIAS NVPTXPassesStatic)
set_target_properties(NVPTXPassesStatic PROPERTIES OUTPUT_NAME NVPTXPasses EXPORT_NAME Library)
target_compile_features(NVPTXPassesStatic INTERFACE cxx_std_17)
target_include_directories(NVPTXPassesStatic INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_include_directories(NVPTXPassesStatic SYSTEM INTERFACE "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS}>")
target_link_libraries(NVPTXPassesStatic INTERFACE
  "$<BUILD_INTERFACE:${NVPTX_PASSES_LLVM_LIBRARIES}>" ${CMAKE_DL_LIBS})

# The plugin links no LLVM library: it uses that of the program that loads it. Its
# references to LLVM are made weak, or the loader would stop at a symbol that
# another major lacks before the version guard could say what is wrong.
add_library(NVPTXPassesEntry OBJECT Plugin/Plugin.cpp)
add_custom_command(OUTPUT plugin.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:NVPTXPassesEntry> $<TARGET_FILE:NVPTXPassesStatic> -o plugin.o
  COMMAND ${CMAKE_OBJCOPY} --wildcard "--weaken-symbol=_Z*4llvm*" plugin.o
  DEPENDS NVPTXPassesEntry $<TARGET_OBJECTS:NVPTXPassesEntry> NVPTXPassesStatic
  VERBATIM)
add_library(NVPTXPasses MODULE Plugin/VersionGuard.cpp plugin.o)
add_library(NVPTXPasses::Plugin ALIAS NVPTXPasses)
set_target_properties(NVPTXPasses PROPERTIES PREFIX "" EXPORT_NAME Plugin)
target_link_libraries(NVPTXPasses PRIVATE ${CMAKE_DL_LIBS})
target_link_options(NVPTXPasses PRIVATE LINKER:--gc-sections)

foreach(target NVPTXPassesBinary NVPTXPassesIR NVPTXPassesEntry NVPTXPasses)
  nvptx_passes_build_settings(${target})
endforeach()
target_precompile_headers(NVPTXPassesIR PRIVATE
  <llvm/IR/IRBuilder.h> <llvm/IR/Module.h> <llvm/IR/PassManager.h>)
