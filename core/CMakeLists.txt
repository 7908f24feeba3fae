set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
sampan_generate(cpp ${generated}
  include/sampan/ops.h include/sampan/op_layers.h include/sampan/schedules.h
  include/sampan/tensor_methods.inc
  op_entries.cpp op_forms.cpp op_methods.cpp op_table.cpp)

# A file of ops is short, and most of its compile time goes into the templates that all of them
# instantiate. So files compile in batches, and a name in an unnamed namespace must be unique.
set(CMAKE_UNITY_BUILD ${SAMPAN_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_UNITY_BUILD_RELOCATABLE ON)

add_library(sampan_settings INTERFACE)
target_include_directories(sampan_settings INTERFACE include src)
target_include_directories(sampan_settings SYSTEM INTERFACE ${SAMPAN_HEADERS})
# A fused multiply-add rounds differently, and seeded numbers must not depend on the machine.
set(flags -Wall -Wextra -Wno-missing-field-initializers -fno-math-errno -ffp-contract=off)
target_compile_options(sampan_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${flags}>")

# Kernels see neither Tensor nor any op, so a new op never recompiles them.
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS src/backend/*.cpp)
list(REMOVE_ITEM sampan_sources ${kernel_sources})
list(FILTER kernel_sources EXCLUDE REGEX "/cpu/simd/[^/]+$")
add_library(sampan_kernels OBJECT ${kernel_sources})
target_link_libraries(sampan_kernels PRIVATE sampan_settings)

# These call the ops as a program does, through their entries.
file(GLOB layer_sources CONFIGURE_DEPENDS src/layers/*.cpp)
list(REMOVE_ITEM sampan_sources ${layer_sources})
add_library(sampan_callers OBJECT ${generated}/op_methods.cpp ${layer_sources})
target_include_directories(sampan_callers PRIVATE ${generated}/include)
target_link_libraries(sampan_callers PRIVATE sampan_settings)

# The time goes into kernels, and into the few files that every op passes through. The rest builds
# faster, and downloads faster, when small.
set(hot_sources
  tensor/shape tensor/storage tensor/tensor autograd/grad_state autograd/node ops/primitives
  ops/promotion bridge/handles bridge/wire calls/call calls/dialect)
list(TRANSFORM hot_sources REPLACE ".+" ${CMAKE_CURRENT_SOURCE_DIR}/src/\\0.cpp)
list(REMOVE_ITEM sampan_sources ${hot_sources})
add_library(sampan_hot OBJECT ${hot_sources})
target_include_directories(sampan_hot PRIVATE ${generated}/include)
target_link_libraries(sampan_hot PRIVATE sampan_settings)
target_compile_definitions(sampan_hot PRIVATE SAMPAN_LIBRARY)
target_compile_options(sampan_hot PRIVATE $<$<CONFIG:Release>:-O2>)
add_dependencies(sampan_hot sampan_cpp_files)

# Models are built on the ops, and alone use protozero.
file(GLOB_RECURSE model_sources CONFIGURE_DEPENDS src/export/*.cpp src/model/*.cpp)
list(REMOVE_ITEM sampan_sources ${model_sources})
add_library(sampan_model OBJECT ${model_sources})
target_include_directories(sampan_model PRIVATE ${generated}/include)
target_include_directories(sampan_model SYSTEM PRIVATE ${SAMPAN_PROTOZERO})
target_link_libraries(sampan_model PRIVATE sampan_settings)
target_compile_definitions(sampan_model PRIVATE SAMPAN_LIBRARY)

add_library(sampan STATIC
  ${sampan_sources} ${generated}/op_entries.cpp ${generated}/op_forms.cpp ${generated}/op_table.cpp
  $<TARGET_OBJECTS:sampan_callers> $<TARGET_OBJECTS:sampan_hot> $<TARGET_OBJECTS:sampan_kernels>
  $<TARGET_OBJECTS:sampan_model>)
target_include_directories(sampan PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${generated}/include>)
target_link_libraries(sampan PRIVATE $<BUILD_INTERFACE:sampan_settings>)
target_compile_definitions(sampan PRIVATE SAMPAN_LIBRARY)
target_compile_features(sampan PUBLIC cxx_std_20)

set_source_files_properties(
  ${generated}/op_entries.cpp ${generated}/op_table.cpp src/backend/cpu/dispatch.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(target sampan sampan_callers sampan_model)
  add_dependencies(${target} sampan_cpp_files)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:$<IF:$<PLATFORM_ID:Emscripten>,-Oz,-Os>>)
endforeach()
# Each gradient rule would carry the long name of its type into the WebAssembly module.
foreach(target sampan sampan_model)
  target_compile_options(${target} PRIVATE $<$<PLATFORM_ID:Emscripten>:-fno-rtti>)
endforeach()

if(EMSCRIPTEN)
  # An engine unrolls loops itself.
  target_compile_options(sampan_settings INTERFACE -fno-unroll-loops)
  target_compile_options(sampan_kernels PRIVATE $<$<CONFIG:Release>:-Os>)
  set_source_files_properties(src/backend/cpu/factor.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-Oz>)
  # Across files, the linker drops unused arguments and cleanups that cannot run: 20 KB gzipped.
  foreach(target sampan sampan_callers sampan_model)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-flto>)
  endforeach()
else()
  # Position-independent code is otherwise not inlined, in case another library replaces it.
  target_compile_options(sampan_hot PRIVATE $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
  find_package(Threads REQUIRED)
  target_link_libraries(sampan PRIVATE Threads::Threads)
endif()

include(simd.cmake)

# For bridges and tests, which reach below the public headers.
add_library(sampan_internals INTERFACE)
target_include_directories(sampan_internals INTERFACE src)
target_link_libraries(sampan_internals INTERFACE sampan)
