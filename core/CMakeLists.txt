set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
sampan_generate(cpp ${generated}
  include/sampan/ops.h include/sampan/tensor_methods.inc op_forms.cpp op_table.cpp)

# Kernels see neither Tensor nor any op, so a new op never recompiles them.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/backend/*.cpp)
add_library(sampan_kernels OBJECT ${kernel_sources})
target_include_directories(sampan_kernels PRIVATE include src)

list(REMOVE_ITEM sampan_sources ${kernel_sources})
add_library(sampan STATIC
  ${sampan_sources} ${generated}/op_forms.cpp ${generated}/op_table.cpp
  $<TARGET_OBJECTS:sampan_kernels>)
add_library(sampan::sampan ALIAS sampan)
add_dependencies(sampan sampan_cpp_files)
target_include_directories(sampan PUBLIC include ${generated}/include PRIVATE src)
target_compile_features(sampan PUBLIC cxx_std_20)
target_precompile_headers(sampan PRIVATE src/ops/op.h)
# The time goes into kernels. The code around them builds faster, and downloads faster, when small.
target_compile_options(sampan PRIVATE $<$<CONFIG:Release>:-Os>)

foreach(target sampan sampan_kernels)
  target_include_directories(${target} SYSTEM PRIVATE ${SAMPAN_HEADERS})
  # A fused multiply-add rounds differently, and seeded numbers must not depend on the machine.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wno-missing-field-initializers -fno-math-errno -ffp-contract=off)
endforeach()

# For bridges and tests, which reach below the public headers.
add_library(sampan_internals INTERFACE)
target_include_directories(sampan_internals INTERFACE src)
target_link_libraries(sampan_internals INTERFACE sampan)
