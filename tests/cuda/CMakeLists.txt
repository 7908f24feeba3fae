# The same tests link twice: with the back end itself, and with its sources built for a simulation.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ../gpu/*.cpp)
list(FILTER sources EXCLUDE REGEX traffic_test)
add_library(sampan_gpu_test_objects OBJECT ${sources})
target_include_directories(sampan_gpu_test_objects PUBLIC ../core ../gpu ${PROJECT_SOURCE_DIR}/native)
target_link_libraries(sampan_gpu_test_objects PUBLIC sampan_test_objects)
target_compile_options(sampan_gpu_test_objects PUBLIC -O0 -Wall)

add_executable(sampan_gpu_tests)
target_link_libraries(sampan_gpu_tests PRIVATE sampan_gpu_test_objects sampan_test_objects sampan::sampan)
add_test(NAME gpu COMMAND sampan_gpu_tests --gtest_brief)

if(NOT SAMPAN_SIMULATION)
  return()
endif()

# CMake would give a .cu file to nvcc.
file(GLOB kernels CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/native/cuda/*.cu)
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/native/cuda/*.cpp simulation/*.cpp)
list(FILTER sources EXCLUDE REGEX nccl)
add_library(sampan_simulation OBJECT ${kernels} ${sources})
target_include_directories(sampan_simulation PUBLIC simulation PRIVATE ${PROJECT_SOURCE_DIR}/native)
target_include_directories(sampan_simulation SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS}
  ${SAMPAN_cublas_INCLUDE} ${SAMPAN_cudnn_INCLUDE} ${SAMPAN_cusolver_INCLUDE})
target_link_libraries(sampan_simulation PUBLIC sampan PRIVATE sampan_settings)
target_compile_definitions(sampan_simulation PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
target_compile_options(sampan_simulation PRIVATE -O1)
if(SAMPAN_MPI)
  target_sources(sampan_simulation PRIVATE ${PROJECT_SOURCE_DIR}/native/mpi/nccl.cpp simulation/nccl.cpp)
  target_include_directories(sampan_simulation SYSTEM PRIVATE ${SAMPAN_nccl_INCLUDE})
  target_link_libraries(sampan_simulation PUBLIC MPI::MPI_CXX $<LINK_LIBRARY:WHOLE_ARCHIVE,sampan_mpi>)
endif()

add_executable(sampan_simulated_tests traffic_test.cpp)
target_link_libraries(sampan_simulated_tests PRIVATE
  sampan_gpu_test_objects sampan_test_objects sampan_simulation)
target_compile_definitions(sampan_simulated_tests PRIVATE MANUAL="${PROJECT_SOURCE_DIR}/docs/cuda.md")
foreach(shard 0 1)
  add_test(NAME simulated-${shard} COMMAND sampan_simulated_tests --gtest_brief)
  set_tests_properties(simulated-${shard} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=2;GTEST_SHARD_INDEX=${shard};SAMPAN_NO_GPU_CACHE=1")
endforeach()

if(SKBUILD)
  # The Python module once more, over the simulation. It is not installed.
  find_package(nanobind CONFIG REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/native/python/*.cpp)
  nanobind_add_module(sampan_simulated_module NB_STATIC NOMINSIZE ${sources})
  target_link_libraries(sampan_simulated_module PRIVATE sampan_internals sampan_simulation)
  set_target_properties(sampan_simulated_module PROPERTIES OUTPUT_NAME _native)
endif()
