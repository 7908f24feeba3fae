# The WebAssembly modules. They share every object but the SIMD kernels, and differ in how they link.
set(sampan_variants core core-fma core-threads core-fma-threads)

function(sampan_link_variant target variant)
  if(variant MATCHES fma)
    target_link_libraries(${target} PRIVATE sampan_relaxed)
  else()
    target_link_libraries(${target} PRIVATE sampan_simd128)
  endif()
  if(variant MATCHES threads)
    target_link_options(${target} PRIVATE
      -pthread -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=256KB)
  endif()
endfunction()
