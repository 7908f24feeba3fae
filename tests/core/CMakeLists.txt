set(INSTALL_GTEST OFF)
set(BUILD_GMOCK OFF)
if(EMSCRIPTEN)
  set(gtest_disable_pthreads ON CACHE BOOL "" FORCE)
endif()
if(SAMPAN_GTEST_SOURCE)
  add_subdirectory(${SAMPAN_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL)
else()
  include(FetchContent)
  FetchContent_Declare(GTest
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.17.0 GIT_SHALLOW ON
    FIND_PACKAGE_ARGS 1.12)
  FetchContent_MakeAvailable(GTest)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(sampan_tests ${sources})
target_link_libraries(sampan_tests PRIVATE sampan_internals GTest::gtest_main)
target_include_directories(sampan_tests SYSTEM PRIVATE ${SAMPAN_HEADERS})
target_compile_definitions(sampan_tests PRIVATE RECORDED="${PROJECT_SOURCE_DIR}/tests/ops/recorded")
target_precompile_headers(sampan_tests PRIVATE expect.h)
# The library is optimised. Optimising the tests too would only slow the build.
target_compile_options(sampan_tests PRIVATE -O0 -Wall)
if(EMSCRIPTEN)
  target_link_options(sampan_tests PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME)
  set_target_properties(sampan_tests PROPERTIES SUFFIX .cjs)
endif()

add_test(NAME core COMMAND sampan_tests --gtest_brief)
