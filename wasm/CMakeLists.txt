set(generated ${CMAKE_CURRENT_SOURCE_DIR}/src/generated)
sampan_generate(typescript ${generated} ops.ts)
sampan_generate(python ${PROJECT_SOURCE_DIR}/python/sampan _generated/ops.py)
sampan_generate(reference ${PROJECT_SOURCE_DIR}/docs/generated reference.md)

# The functors go by way of LLVM's IR to WGSL.
add_library(sampan_functor_ir OBJECT webgpu/functors.cpp)
target_link_libraries(sampan_functor_ir PRIVATE sampan_settings)
target_compile_options(sampan_functor_ir PRIVATE -O2 -g0 -fno-vectorize -fno-slp-vectorize -S -emit-llvm
  -Wno-unused-command-line-argument)
file(GLOB translator ${PROJECT_SOURCE_DIR}/scripts/wgsl/*.py)
file(GLOB shader_library CONFIGURE_DEPENDS src/webgpu/wgsl/*.ts)
add_custom_command(
  OUTPUT ${generated}/functors.ts
  COMMAND ${Python_EXECUTABLE} -m wgsl $<TARGET_OBJECTS:sampan_functor_ir> ${generated}/functors.ts
    ${shader_library}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/scripts
  DEPENDS sampan_functor_ir $<TARGET_OBJECTS:sampan_functor_ir> ${translator} ${shader_library}
  COMMENT "Translating the functors to WGSL"
  VERBATIM)
add_custom_target(sampan_wgsl_files DEPENDS ${generated}/functors.ts)

add_library(sampan_webgpu OBJECT webgpu/backend.cpp webgpu/requests.cpp)
target_include_directories(sampan_webgpu PRIVATE .)
target_link_libraries(sampan_webgpu PUBLIC sampan_internals embind PRIVATE sampan_settings)
target_compile_definitions(sampan_webgpu PRIVATE SAMPAN_LIBRARY)
target_compile_options(sampan_webgpu PRIVATE "$<$<CONFIG:Release>:-Oz;-flto>")

add_library(sampan_embind OBJECT bridge.cpp small_objects.cpp strtod.cpp)
target_link_libraries(sampan_embind PUBLIC sampan_internals embind)
target_link_options(sampan_embind INTERFACE LINKER:--wrap=strtod)

add_custom_target(sampan_wasm)
add_dependencies(sampan_wasm sampan_typescript_files sampan_python_files sampan_reference_files
  sampan_wgsl_files)

# The aim is the fewest bytes after gzip, which likes short functions that resemble each other. So
# wasm-opt does not merge those, and does not move a long function into its only caller.
set(passes one-caller-inline-max-function-size=40,skip-pass=merge-similar-functions,gufa,-Oz)
set(small -Oz -sBINARYEN_EXTRA_PASSES=${passes})
file(GLOB compress ${PROJECT_SOURCE_DIR}/scripts/compress/*.py)
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT
  OUTPUT_VARIABLE binaryen OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

foreach(variant IN LISTS sampan_variants)
  add_executable(${variant})
  target_link_libraries(${variant} PRIVATE sampan_embind sampan_webgpu)
  sampan_link_variant(${variant} ${variant})
  set_target_properties(${variant} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${generated})
  set(exported wasmMemory)
  if(variant MATCHES threads)
    list(APPEND exported PThread)
  endif()
  list(JOIN exported , exported)
  # With no dynamic execution, the glue runs under a strict Content-Security-Policy.
  target_link_options(${variant} PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0 -sTEXTDECODER=2
    -sEXPORTED_RUNTIME_METHODS=${exported} -sINCOMING_MODULE_JS_API=locateFile)
  target_link_options(${variant} PRIVATE "$<$<CONFIG:Release>:${small}>")
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    set_target_properties(${variant} PROPERTIES LINK_DEPENDS "${compress}")
    add_custom_command(TARGET ${variant} POST_BUILD VERBATIM
      COMMAND ${Python_EXECUTABLE} -m compress ${binaryen}/bin/wasm-opt ${generated}/${variant}.wasm
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/scripts)
  endif()
  configure_file(core.d.ts ${generated}/${variant}.d.ts COPYONLY)
  add_dependencies(sampan_wasm ${variant})
endforeach()
