function(add_tool name)
  add_executable(${name} ${ARGN})
  add_executable(NVPTXPasses::${name} ALIAS ${name})
  nvptx_passes_build_settings(${name})
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib" INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

add_tool(kernel-dups kernel-dups/IRInputs.cpp kernel-dups/Main.cpp kernel-dups/Report.cpp)
target_link_libraries(kernel-dups PRIVATE NVPTXPassesStatic)

# Loading all of LLVM would take longer than ptxas needs for a small file.
add_tool(ptxas-once ptxas-once/Arguments.cpp ptxas-once/Assemble.cpp ptxas-once/Main.cpp)
add_dependencies(ptxas-once NVPTXPassesStatic)
set_property(TARGET ptxas-once PROPERTY LINK_DEPENDS $<TARGET_FILE:NVPTXPassesStatic>)
target_link_libraries(ptxas-once PRIVATE $<TARGET_FILE:NVPTXPassesStatic> LLVMSupport)
