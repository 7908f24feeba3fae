file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(sampan_test_objects OBJECT ${sources})
target_link_libraries(sampan_test_objects PUBLIC sampan_internals GTest::gtest)
target_include_directories(sampan_test_objects SYSTEM PRIVATE ${SAMPAN_HEADERS})
target_compile_definitions(sampan_test_objects PRIVATE
  RECORDED="${PROJECT_SOURCE_DIR}/tests/ops/recorded")
set_target_properties(sampan_test_objects PROPERTIES UNITY_BUILD ${SAMPAN_UNITY} UNITY_BUILD_BATCH_SIZE 9)
# The library is optimised. Optimising the tests too would only slow the build.
target_compile_options(sampan_test_objects PRIVATE -O0 -Wall)

if(EMSCRIPTEN)
  add_custom_target(sampan_tests)
  # Node 20 has relaxed SIMD behind a flag, which later ones do not know.
  set(node ${CMAKE_CROSSCOMPILING_EMULATOR})
  execute_process(COMMAND ${node} --v8-options OUTPUT_VARIABLE known)
  string(REGEX MATCH --experimental-wasm-relaxed-simd flag "${known}")
  foreach(variant IN LISTS sampan_variants)
    set(target test-${variant})
    add_executable(${target})
    target_link_libraries(${target} PRIVATE sampan_test_objects GTest::gtest_main)
    sampan_link_variant(${target} ${variant})
    if(variant MATCHES threads)
      target_link_options(${target} PRIVATE -sPTHREAD_POOL_SIZE=3)
    endif()
    target_link_options(${target} PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME)
    set_target_properties(${target} PROPERTIES SUFFIX .cjs)
    add_dependencies(sampan_tests ${target})
    add_test(NAME ${variant} COMMAND ${node} ${flag} $<TARGET_FILE:${target}> --gtest_brief)
  endforeach()
  return()
endif()

add_executable(sampan_tests)
target_link_libraries(sampan_tests PRIVATE sampan_test_objects GTest::gtest_main)
add_test(NAME core COMMAND sampan_tests --gtest_brief)
# The run above takes the widest instruction set that the processor has.
if(TARGET sampan_avx2)
  foreach(narrower sse2 avx2)
    add_test(NAME core-${narrower} COMMAND sampan_tests --gtest_brief)
    set_tests_properties(core-${narrower} PROPERTIES
      ENVIRONMENT SAMPAN_SIMD=${narrower} SKIP_REGULAR_EXPRESSION "on this processor SAMPAN_SIMD may be")
  endforeach()
  # No weak function or unique table of a wider copy may be left for the linker to share.
  add_test(NAME copies-are-hidden WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/core
    COMMAND ${CMAKE_NM} --extern-only --defined-only avx2.o avx512.o)
  set_tests_properties(copies-are-hidden PROPERTIES FAIL_REGULAR_EXPRESSION " [Wu] ")
endif()
