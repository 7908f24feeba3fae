find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(_native NB_STATIC NOMINSIZE
  borrowing.cpp bridge.cpp callbacks.cpp interpreter.cpp running_op.cpp shortcut.cpp
  unlocking_backend.cpp)
target_link_libraries(_native PRIVATE sampan::sampan sampan_internals)
# Exported, the core's functions would call each other through a table.
target_link_options(_native PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
# A wheel with CUDA or MPI uses the libraries that it was built with, where they are.
set_target_properties(_native PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
sampan_generate(python ${generated} _generated/ops.py)
add_dependencies(_native sampan_python_files)

install(TARGETS _native LIBRARY DESTINATION sampan COMPONENT python)
install(DIRECTORY ${generated}/ DESTINATION sampan COMPONENT python)
