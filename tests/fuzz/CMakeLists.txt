# Every build compiles the targets, so that the linters know them. Only Clang can link them.
add_custom_target(sampan_fuzzers)
foreach(name safetensors idx onnx paddle index einsum)
  add_library(fuzz_${name}_objects OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name}_objects PUBLIC sampan_internals)
  if(SAMPAN_FUZZ)
    add_executable(fuzz_${name})
    target_link_libraries(fuzz_${name} PRIVATE fuzz_${name}_objects)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(sampan_fuzzers fuzz_${name})
    file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
    add_test(NAME fuzz-${name} COMMAND fuzz_${name} ${seeds})
  endif()
endforeach()

if(SAMPAN_FUZZ)
  # Only the parsers steer the search. New paths through the kernels would lead it astray.
  set(core ${PROJECT_SOURCE_DIR}/core/src)
  file(GLOB parsers ${core}/files/*.cpp ${core}/ops/index*.cpp ${core}/ops/einsum*.cpp)
  set_source_files_properties(${parsers} TARGET_DIRECTORY sampan PROPERTIES
    COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  target_compile_options(sampan_model PRIVATE -fsanitize=fuzzer-no-link)
endif()
