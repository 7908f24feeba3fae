// The exchanges among GPUs. They have a stream of their own, so that kernels run beside them.
#include <nccl.h>

#include <cstdlib>

#include "cuda/arrays.h"
#include "cuda/events.h"
#include "distributed/group.h"

namespace sampan::nv {
namespace {

void check(ncclResult_t status) {
  if (status != ncclSuccess)
    refuse(false, "NCCL", ncclGetErrorString(status), ": ", ncclGetLastError(nullptr));
}

/// The bytes of an array in main memory, as a group exchanges them.
template <class T>
Array as_bytes(T* items, int64_t count = 1) {
  return reshaped({reinterpret_cast<std::byte*>(items), DType::UInt8},
                  {count * int64_t{sizeof(T)}});
}

/// NCCL would only say that its use is invalid.
void expect_a_gpu_each(int device, Group& group) {
  cudaDeviceProp properties{};
  nv::check(cudaGetDeviceProperties(&properties, device));
  std::vector<cudaUUID_t> ids(group.size);
  group.all_gather(as_bytes(ids.data(), group.size), as_bytes(&properties.uuid));
  for (int later = 1; later < group.size; ++later) {
    for (int other = 0; other < later; ++other) {
      require<RuntimeError>(!std::ranges::equal(ids[other].bytes, ids[later].bytes), "distributed",
                            "processes ", other, " and ", later,
                            " use the same GPU; start at most ", "one process for each GPU");
    }
  }
}

class Nccl final : public Exchange {
 public:
  Nccl(CudaBackend& gpu, Group& group) : gpu_(gpu) {
    expect_a_gpu_each(gpu.device, group);
    ncclUniqueId id{};
    if (group.rank == 0) check(ncclGetUniqueId(&id));
    group.broadcast(as_bytes(&id), 0);
    gpu.stream();  // A stream and a communicator belong to the current GPU.
    nv::check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    check(ncclCommInitRank(&communicator_, group.size, id, group.rank));
    // The other processes need this one's queued part, and CUDA shuts down after this has run.
    on_exit(
        [](int status, void* stream) {
          if (status == 0) cudaStreamSynchronize(static_cast<cudaStream_t>(stream));
        },
        stream_);
  }

  void start_all_reduce(Reduction how, View x) override {
    constexpr ncclRedOp_t kOps[] = {ncclSum, ncclMax, ncclMin, ncclProd};
    const ncclDataType_t type = x.dtype == DType::Float32   ? ncclFloat32
                                : x.dtype == DType::Float64 ? ncclFloat64
                                                            : ncclInt64;
    check(ncclAllReduce(x.data, x.data, x.size(), type, kOps[static_cast<int>(how)], communicator_,
                        after_kernels()));
  }

  void finish() override {
    cudaStream_t kernels = gpu_.stream();
    follow(kernels, mark(stream_));
  }

  void all_gather(View out, View x) override {
    check(ncclAllGather(x.data, out.data, bytes_of(x), ncclUint8, communicator_, after_kernels()));
    finish();
  }

  void broadcast(View x, int source) override {
    check(ncclBroadcast(x.data, x.data, bytes_of(x), ncclUint8, source, communicator_,
                        after_kernels()));
    finish();
  }

 private:
  /// The stream, which first waits for the kernels that are queued so far.
  cudaStream_t after_kernels() {
    follow(stream_, mark(gpu_.stream()));
    return stream_;
  }

  CudaBackend& gpu_;
  cudaStream_t stream_{};
  ncclComm_t communicator_{};
};

[[gnu::constructor(101)]] void announce() {
  join_gpus = [](int device, Group& group) -> Exchange& {
    return *new Nccl(cuda_backend(device), group);
  };
}

}  // namespace
}  // namespace sampan::nv
