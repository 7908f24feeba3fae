file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(sampan_cuda STATIC ${sources})
target_include_directories(sampan_cuda PRIVATE ..)
target_link_libraries(sampan_cuda PRIVATE sampan $<BUILD_INTERFACE:sampan_settings>
  CUDA::cudart_static sampan::nvidia_cublas sampan::nvidia_cudnn sampan::nvidia_cusolver)
set_target_properties(sampan_cuda PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
# Linters read the copy that the tests compile.
set_target_properties(sampan_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# A call from a kernel to a function of the host would otherwise be only a warning.
set(for_nvcc --extended-lambda --expt-relaxed-constexpr --Werror=cross-execution-space-call
  --diag-suppress=1675)  # That is `#pragma GCC`.
target_compile_options(sampan_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${for_nvcc}>")

if(SAMPAN_MPI)
  target_sources(sampan_cuda PRIVATE ../mpi/nccl.cpp)
  target_link_libraries(sampan_cuda PRIVATE sampan::nvidia_nccl)
endif()
sampan_plug_in(sampan_cuda)
