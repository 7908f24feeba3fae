# Finds NVIDIA's libraries: with the CUDA toolkit, in the prefix around it, or in NVIDIA's pip
# packages, whose files have no unversioned names. The installed package reads this file too.
find_package(CUDAToolkit 13.0 REQUIRED)
if(NOT Python_EXECUTABLE)
  find_package(Python QUIET COMPONENTS Interpreter)
endif()

# sampan_find_nvidia(name header) defines the target sampan::nvidia_<name>.
function(sampan_find_nvidia name header)
  if(TARGET sampan::nvidia_${name})
    return()
  endif()
  # pip hides a Python's packages from a build, but not from one that is started with -I.
  if(Python_EXECUTABLE)
    execute_process(OUTPUT_VARIABLE folders ERROR_QUIET COMMAND ${Python_EXECUTABLE} -I -c
      "import nvidia; print(*(p + '/*' for p in nvidia.__path__), sep=';', end='')")
  endif()
  if(folders)
    file(GLOB packages ${folders})
  endif()
  set(hints ${CUDAToolkit_TARGET_DIR} ${CUDAToolkit_BIN_DIR}/.. ${CUDAToolkit_TARGET_DIR}/../.. ${packages})
  find_path(SAMPAN_${name}_INCLUDE ${header} HINTS ${hints} PATH_SUFFIXES include)
  find_library(SAMPAN_${name}_LIBRARY NAMES ${name} ${ARGN} NAMES_PER_DIR HINTS ${hints}
    PATH_SUFFIXES lib lib64)
  if(NOT SAMPAN_${name}_INCLUDE OR NOT SAMPAN_${name}_LIBRARY)
    message(FATAL_ERROR "Cannot find ${header} and lib${name}. Install NVIDIA's pip package or "
      "conda-forge's, or add the folder around their include/ and lib/ to CMAKE_PREFIX_PATH.")
  endif()
  add_library(sampan::nvidia_${name} SHARED IMPORTED GLOBAL)
  set_target_properties(sampan::nvidia_${name} PROPERTIES
    IMPORTED_LOCATION ${SAMPAN_${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${SAMPAN_${name}_INCLUDE}
    # It finds the libraries that it needs itself, which may be newer than the compiler's.
    INTERFACE_LINK_OPTIONS LINKER:--allow-shlib-undefined)
endfunction()

sampan_find_nvidia(cublas cublas_v2.h libcublas.so.13)
sampan_find_nvidia(cusolver cusolverDn.h libcusolver.so.12)
sampan_find_nvidia(cudnn cudnn.h libcudnn.so.9)
if(SAMPAN_MPI)
  sampan_find_nvidia(nccl nccl.h libnccl.so.2)
endif()
