# What `cmake --install` writes, for find_package(Sampan).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/Sampan)
get_property(plug_ins GLOBAL PROPERTY sampan_plug_ins)
set_target_properties(sampan PROPERTIES EXPORT_NAME core)
set_target_properties(sampan_whole PROPERTIES EXPORT_NAME sampan)
configure_package_config_file(cmake/SampanConfig.cmake.in SampanConfig.cmake
  INSTALL_DESTINATION ${folder})
write_basic_package_version_file(SampanConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS sampan_whole sampan ${plug_ins} EXPORT Sampan
  ARCHIVE COMPONENT cpp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT Sampan FILE SampanTargets.cmake NAMESPACE sampan:: DESTINATION ${folder} COMPONENT cpp)
install(DIRECTORY core/include/ ${PROJECT_BINARY_DIR}/core/generated/include/ TYPE INCLUDE COMPONENT cpp)
install(FILES cmake/nvidia.cmake
  ${PROJECT_BINARY_DIR}/SampanConfig.cmake ${PROJECT_BINARY_DIR}/SampanConfigVersion.cmake
  DESTINATION ${folder} COMPONENT cpp)
