# core.js runs this module, once it has given it a device.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../gpu/*.cpp)
add_executable(test-webgpu ${sources})
target_include_directories(test-webgpu PRIVATE ../core ../gpu)
target_link_libraries(test-webgpu PRIVATE sampan_test_objects sampan_webgpu GTest::gtest_main)
sampan_link_variant(test-webgpu core)
target_compile_options(test-webgpu PRIVATE -O0 -Wall)
target_link_options(test-webgpu PRIVATE
  -O1 -sNODERAWFS -sMODULARIZE -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain,wasmMemory,ENV)
set_target_properties(test-webgpu PROPERTIES
  SUFFIX .cjs UNITY_BUILD ${SAMPAN_UNITY} UNITY_BUILD_BATCH_SIZE 3)
