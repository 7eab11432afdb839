# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The installed tree holds no path of its own, so it can be moved.
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/NVPTXPasses)

install(TARGETS NVPTXPasses kernel-dups ptxas-once nvcc-once link-once gpu-ipc kernel-time kernel-tune
                kernel-report kernel-bisect EXPORT NVPTXPassesTargets
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
if(TARGET nvcc-clang)
  install(TARGETS nvcc-clang EXPORT NVPTXPassesTargets)
endif()
if(TARGET NVPTXPassesShared)
  install(TARGETS NVPTXPassesShared EXPORT NVPTXPassesTargets)
  file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/nvptx-passes.pc.in nvptx-passes.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/nvptx-passes.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
install(TARGETS kernel-time-recorder LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS NVPTXPassesStatic EXPORT NVPTXPassesLibrary)
install(EXPORT NVPTXPassesTargets NAMESPACE NVPTXPasses:: DESTINATION ${package_dir})
install(EXPORT NVPTXPassesLibrary NAMESPACE NVPTXPasses:: DESTINATION ${package_dir})
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/nvptx-passes)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/nvptx-passes)
# clang looks for a configuration file in its own folder.
configure_file(cmake/nvptx-passes.cfg.in nvptx-passes.cfg @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/nvptx-passes.cfg" TYPE BIN)

configure_package_config_file(cmake/NVPTXPassesConfig.cmake.in NVPTXPassesConfig.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR)
# No release breaks a program written for an earlier one.
write_basic_package_version_file(NVPTXPassesConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/NVPTXPassesEnable.cmake "${PROJECT_BINARY_DIR}/NVPTXPassesConfig.cmake"
              "${PROJECT_BINARY_DIR}/NVPTXPassesConfigVersion.cmake" DESTINATION ${package_dir})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME
    "nvptx-passes-${PROJECT_VERSION}-llvm${LLVM_VERSION_MAJOR}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
include(CPack)
