// NCCL, over MPI.
#include <mpi.h>
#include <nccl.h>

#include <algorithm>

#include "simulation.h"

using namespace sampan::simulation;

const char* ncclGetErrorString(ncclResult_t /*result*/) {
  return "the simulation refuses this call";
}
const char* ncclGetLastError(ncclComm_t /*communicator*/) { return ""; }

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  std::ranges::fill(id->internal, 'n');
  return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t* /*communicator*/, int /*size*/, ncclUniqueId id,
                              int /*rank*/) {
  return std::ranges::count(id.internal, 'n') == sizeof(id) ? ncclSuccess : ncclInvalidArgument;
}

ncclResult_t ncclAllReduce(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t /*communicator*/, cudaStream_t /*stream*/) {
  if (from != to || !is_on_device(to, count * (type == ncclFloat32 ? 4 : 8)))
    return ncclInvalidArgument;
  queue_aside([=] {
    MPI_Allreduce(MPI_IN_PLACE, to, count,
                  type == ncclFloat32   ? MPI_FLOAT
                  : type == ncclFloat64 ? MPI_DOUBLE
                                        : MPI_INT64_T,
                  op == ncclSum   ? MPI_SUM
                  : op == ncclMax ? MPI_MAX
                  : op == ncclMin ? MPI_MIN
                                  : MPI_PROD,
                  MPI_COMM_WORLD);
  });
  return ncclSuccess;
}

ncclResult_t ncclAllGather(const void* from, void* to, size_t count, ncclDataType_t type,
                           ncclComm_t /*communicator*/, cudaStream_t /*stream*/) {
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (type != ncclUint8 || !is_on_device(from, count) || !is_on_device(to, count * size))
    return ncclInvalidArgument;
  queue_aside([=] { MPI_Allgather(from, count, MPI_BYTE, to, count, MPI_BYTE, MPI_COMM_WORLD); });
  return ncclSuccess;
}

ncclResult_t ncclBroadcast(const void* from, void* to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t /*communicator*/, cudaStream_t /*stream*/) {
  if (from != to || type != ncclUint8 || !is_on_device(to, count)) return ncclInvalidArgument;
  queue_aside([=] { MPI_Bcast(to, count, MPI_BYTE, root, MPI_COMM_WORLD); });
  return ncclSuccess;
}
