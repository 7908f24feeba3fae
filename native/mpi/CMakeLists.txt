add_library(sampan_mpi STATIC group.cpp)
target_link_libraries(sampan_mpi PRIVATE sampan $<BUILD_INTERFACE:sampan_settings> MPI::MPI_CXX)
sampan_plug_in(sampan_mpi)
