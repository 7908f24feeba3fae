set(generated ${CMAKE_CURRENT_SOURCE_DIR}/src/generated)
sampan_generate(typescript ${generated} ops.ts)
sampan_generate(python ${PROJECT_SOURCE_DIR}/python/sampan/_generated ops.py)
sampan_generate(reference ${PROJECT_SOURCE_DIR}/docs/generated reference.md)

add_executable(sampan_wasm bridge.cpp)
add_dependencies(sampan_wasm sampan_typescript_files sampan_python_files sampan_reference_files)
target_link_libraries(sampan_wasm PRIVATE sampan_internals embind)
set_target_properties(sampan_wasm PROPERTIES OUTPUT_NAME core RUNTIME_OUTPUT_DIRECTORY ${generated})
# With no dynamic execution, the glue runs under a strict Content-Security-Policy.
target_link_options(sampan_wasm PRIVATE
  -sMODULARIZE -sEXPORT_ES6 -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0
  -sEXPORTED_RUNTIME_METHODS=HEAPU8,HEAPF64 -sINCOMING_MODULE_JS_API=locateFile)
configure_file(core.d.ts ${generated}/core.d.ts COPYONLY)
