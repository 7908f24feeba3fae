set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
sampan_generate(cpp ${generated}
  include/sampan/ops.h include/sampan/tensor_methods.inc op_forms.cpp op_table.cpp)

add_library(sampan_settings INTERFACE)
target_include_directories(sampan_settings INTERFACE include src)
target_include_directories(sampan_settings SYSTEM INTERFACE ${SAMPAN_HEADERS})
# A fused multiply-add rounds differently, and seeded numbers must not depend on the machine.
target_compile_options(sampan_settings INTERFACE
  -Wall -Wextra -Wno-missing-field-initializers -fno-math-errno -ffp-contract=off)

# Kernels see neither Tensor nor any op, so a new op never recompiles them.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/backend/*.cpp)
list(REMOVE_ITEM sampan_sources ${kernel_sources})
list(FILTER kernel_sources EXCLUDE REGEX "/cpu/simd/[^/]+$")
add_library(sampan_kernels OBJECT ${kernel_sources})
target_link_libraries(sampan_kernels PRIVATE sampan_settings)

add_library(sampan STATIC
  ${sampan_sources} ${generated}/op_forms.cpp ${generated}/op_table.cpp
  $<TARGET_OBJECTS:sampan_kernels>)
add_library(sampan::sampan ALIAS sampan)
add_dependencies(sampan sampan_cpp_files)
target_include_directories(sampan PUBLIC include ${generated}/include)
target_link_libraries(sampan PRIVATE sampan_settings)
target_compile_features(sampan PUBLIC cxx_std_20)
target_precompile_headers(sampan PRIVATE src/ops/op.h)

# The time goes into kernels, and into the few files that every op passes through. The rest builds
# faster, and downloads faster, when small.
set(on_every_path
  tensor/shape tensor/storage tensor/tensor autograd/grad_state autograd/node ops/primitives
  ops/promotion bridge/handles bridge/wire)
list(TRANSFORM on_every_path REPLACE ".+" src/\\0.cpp)
set_source_files_properties(${on_every_path} PROPERTIES
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
target_compile_options(sampan PRIVATE $<$<CONFIG:Release>:$<IF:$<PLATFORM_ID:Emscripten>,-Oz,-Os>>)
if(EMSCRIPTEN)
  # Each gradient rule would carry the long name of its type.
  target_compile_options(sampan PRIVATE -fno-rtti)
  # An engine unrolls loops itself.
  target_compile_options(sampan_settings INTERFACE -fno-unroll-loops)
  target_compile_options(sampan_kernels PRIVATE $<$<CONFIG:Release>:-Os>)
endif()

if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(sampan PRIVATE Threads::Threads)
endif()

include(simd.cmake)

# For bridges and tests, which reach below the public headers.
add_library(sampan_internals INTERFACE)
target_include_directories(sampan_internals INTERFACE src)
target_link_libraries(sampan_internals INTERFACE sampan)
