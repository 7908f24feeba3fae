# The kernels in src/backend/cpu/simd are compiled once for each instruction set.
file(GLOB simd_sources CONFIGURE_DEPENDS src/backend/cpu/simd/*.cpp)
# These have plain loops, which the compiler vectorises. Each wider copy takes them in too, and its
# back end then calls its own.
file(GLOB vectorised_sources CONFIGURE_DEPENDS src/backend/cpu/linalg/*.cpp)
foreach(name convert copy factor gather random sort)
  list(APPEND vectorised_sources src/backend/cpu/${name}.cpp)
endforeach()

# sampan_simd(target name entry flag...) makes an object library of them. `entry` is the function
# that gives their back end, and `name` is what that calls its instruction set.
function(sampan_simd target name entry)
  add_library(${target} OBJECT ${simd_sources})
  target_link_libraries(${target} PRIVATE sampan_settings)
  target_compile_options(${target} PRIVATE "${ARGN}")
  target_compile_definitions(${target} PRIVATE SAMPAN_SIMD_NAME="${name}" SAMPAN_SIMD_ENTRY=${entry})
endfunction()

# Adds a copy that is chosen at run time. Its inline functions have the names of everyone else's,
# and the linker must not hand them to a processor that lacks their instructions. So the copy
# becomes one object that shows only its entry, and the type information of exceptions.
function(sampan_add_simd name)
  set(entry sampan_${name})
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  # GCC 12 also warns of the undefined vectors in its own AVX-512 headers.
  set(for_gcc -fno-gnu-unique -Wno-maybe-uninitialized -Wno-uninitialized)
  sampan_simd(${entry} ${name} ${entry} ${ARGN} -fno-lto "$<$<CXX_COMPILER_ID:GNU>:${for_gcc}>")
  target_sources(${entry} PRIVATE ${vectorised_sources})
  # Linters read the baseline copy.
  set_target_properties(${entry} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${object} $<TARGET_OBJECTS:${entry}>
    COMMAND ${CMAKE_OBJCOPY} --wildcard -G ${entry} -G _ZT[IS]*Error* -G DW.ref.* ${object}
    DEPENDS ${entry} $<TARGET_OBJECTS:${entry}>
    COMMAND_EXPAND_LISTS VERBATIM)
  target_sources(sampan PRIVATE ${object})
endfunction()

if(EMSCRIPTEN)
  # A module links one of these. To stay small, it vectorises only the plain loops that ask for it.
  set(small -fno-vectorize -fno-slp-vectorize)
  sampan_simd(sampan_simd128 simd128 sampan_baseline ${small})
  sampan_simd(sampan_relaxed relaxed-simd sampan_baseline ${small} -mrelaxed-simd)
  return()
endif()

string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR} processor)
if(processor MATCHES "^(aarch64|arm64)$")
  sampan_simd(sampan_baseline neon sampan_baseline)
else()
  sampan_simd(sampan_baseline sse2 sampan_baseline)
endif()
target_sources(sampan PRIVATE $<TARGET_OBJECTS:sampan_baseline>)

if(SAMPAN_DISPATCH AND processor STREQUAL x86_64 AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  sampan_add_simd(avx2 -mavx2 -mfma -mf16c)
  sampan_add_simd(avx512 -mfma -mf16c -mavx512f -mavx512cd -mavx512dq -mavx512bw)
  set_source_files_properties(src/backend/cpu/dispatch.cpp PROPERTIES COMPILE_DEFINITIONS SAMPAN_DISPATCH)
endif()
