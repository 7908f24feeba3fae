find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(_native NB_STATIC NOMINSIZE python/bridge.cpp python/dlpack.cpp python/shortcut.cpp)
target_link_libraries(_native PRIVATE sampan_internals)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/_generated)
sampan_generate(python ${generated} ops.py)
add_dependencies(_native sampan_python_files)

install(TARGETS _native LIBRARY DESTINATION sampan)
install(DIRECTORY ${generated} DESTINATION sampan)
