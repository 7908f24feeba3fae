file(GLOB sources CONFIGURE_DEPENDS *.cpp *.cu)
add_library(sampan_cuda STATIC ${sources})
target_include_directories(sampan_cuda PRIVATE ..)
target_include_directories(sampan_cuda SYSTEM PRIVATE ${SAMPAN_CUDNN_FRONTEND})
target_compile_definitions(sampan_cuda PRIVATE CUDNN_FRONTEND_SKIP_JSON_LIB)
# It only describes graphs, and the optimiser would take a minute over its headers.
set_source_files_properties(attention.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(sampan_cuda PRIVATE sampan $<BUILD_INTERFACE:sampan_settings>
  CUDA::cudart_static sampan::nvidia_cublas sampan::nvidia_cudnn sampan::nvidia_cusolver)
set_target_properties(sampan_cuda PROPERTIES CUDA_STANDARD 20 CUDA_EXTENSIONS OFF)
# Linters read the copy that the tests compile.
set_target_properties(sampan_cuda PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# A call from a kernel to a function of the host would otherwise be only a warning.
set(for_nvcc --extended-lambda --expt-relaxed-constexpr --Werror=cross-execution-space-call
  --diag-suppress=1675)  # That is `#pragma GCC`.
# As on the CPU, a product is rounded before it is added to.
list(APPEND for_nvcc --fmad=false)
target_compile_options(sampan_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${for_nvcc}>")

if(SAMPAN_SIMULATION)
  # Unoptimised PTX, in which a test looks for calls that nvcc has dropped.
  list(FILTER sources INCLUDE REGEX \\.cu$)
  add_library(sampan_ptx OBJECT ${sources})
  target_include_directories(sampan_ptx PRIVATE $<TARGET_PROPERTY:sampan_cuda,INCLUDE_DIRECTORIES>)
  target_compile_options(sampan_ptx PRIVATE ${for_nvcc} -G)
  set_target_properties(sampan_ptx PROPERTIES CUDA_PTX_COMPILATION ON CUDA_STANDARD 20
    CUDA_ARCHITECTURES 75-virtual EXPORT_COMPILE_COMMANDS OFF)
endif()

if(SAMPAN_MPI)
  target_sources(sampan_cuda PRIVATE ../mpi/nccl.cpp)
  target_link_libraries(sampan_cuda PRIVATE sampan::nvidia_nccl)
endif()
sampan_plug_in(sampan_cuda)
