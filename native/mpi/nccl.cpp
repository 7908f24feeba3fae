// The exchanges among GPUs. They are queued on each GPU's stream, like any kernel.
#include <nccl.h>

#include <cstdlib>

#include "cuda/arrays.h"
#include "distributed/group.h"

namespace sampan::nv {
namespace {

void check(ncclResult_t status) {
  if (status != ncclSuccess)
    refuse(false, "NCCL", ncclGetErrorString(status), ": ", ncclGetLastError(nullptr));
}

class Nccl final : public Exchange {
 public:
  Nccl(CudaBackend& gpu, const Group& group, const FromFirst& from_first) : gpu_(gpu) {
    ncclUniqueId id{};
    if (group.rank == 0) check(ncclGetUniqueId(&id));
    from_first(&id, sizeof(id));
    gpu.stream();  // A communicator belongs to the current GPU.
    check(ncclCommInitRank(&communicator_, group.size, id, group.rank));
    // The other processes need this one's queued part, and CUDA shuts down after this has run.
    on_exit(
        [](int status, void* stream) {
          if (status == 0) cudaStreamSynchronize(static_cast<cudaStream_t>(stream));
        },
        gpu.stream());
  }

  void all_reduce(Reduction how, View x) override {
    constexpr ncclRedOp_t kOps[] = {ncclSum, ncclMax, ncclMin, ncclProd};
    const ncclDataType_t type = x.dtype == DType::Float32   ? ncclFloat32
                                : x.dtype == DType::Float64 ? ncclFloat64
                                                            : ncclInt64;
    check(ncclAllReduce(x.data, x.data, x.size(), type, kOps[static_cast<int>(how)], communicator_,
                        gpu_.stream()));
  }

  void broadcast(View x, int source) override {
    check(ncclBroadcast(x.data, x.data, bytes_of(x), ncclUint8, source, communicator_,
                        gpu_.stream()));
  }

 private:
  CudaBackend& gpu_;
  ncclComm_t communicator_{};
};

[[gnu::constructor(101)]] void announce() {
  join_gpus = [](int device, const Group& group, const FromFirst& from_first) -> Exchange& {
    return *new Nccl(cuda_backend(device), group, from_first);
  };
}

}  // namespace
}  // namespace sampan::nv
