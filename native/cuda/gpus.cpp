// Registers the back end with the core. Nothing here calls CUDA until a program asks for a GPU.
#include <map>
#include <random>

#include "cuda/backend.h"
#include "cuda/pinned.h"

namespace sampan::nv {
namespace {

class CudaGpus final : public Gpus {
 public:
  int count() override { return census().count; }

  GpuBackend& backend(int device) override {
    const std::lock_guard lock(mutex_);
    if (const auto found = started_.find(device); found != started_.end()) return *found->second;
    const std::string name = sentence({"gpu:", device});
    const auto [status, count] = census();
    require<RuntimeError>(count > 0, name, "no GPU can be used here: ", cudaGetErrorString(status));
    require<RuntimeError>(0 <= device && device < count, name, "the GPUs here are numbered 0 to ",
                          count - 1);
    auto* gpu = new CudaBackend(device);
    gpu->seed(seed_ ? *seed_ : std::random_device()());
    return *(started_[device] = gpu);
  }

  void seed(uint64_t seed) override {
    const std::lock_guard lock(mutex_);
    seed_ = seed;
    for (const auto& [device, gpu] : started_) gpu->seed(seed);
  }

  std::array<std::string, 2> versions() override {
    return {sentence({CUDART_VERSION / 1000, ".", CUDART_VERSION % 1000 / 10}),
            sentence({CUDNN_MAJOR, ".", CUDNN_MINOR, ".", CUDNN_PATCHLEVEL})};
  }

  std::byte* allocate_pinned(size_t bytes) override { return pinned_pool().take(bytes); }
  void release_pinned(std::byte* block) override { pinned_pool().give(block); }
  void settle(std::byte* block) override { pinned_pool().settle(block); }

 private:
  struct Census {
    cudaError_t status;
    int count;
  };

  static Census census() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    cudaGetLastError();
    return {status, status == cudaSuccess ? count : 0};
  }

  std::mutex mutex_;
  std::map<int, CudaBackend*> started_;
  std::optional<uint64_t> seed_;
};

// Neither this nor a back end is ever destroyed, since tensors may outlive any static object.
[[gnu::constructor(101)]] void announce() { gpus = new CudaGpus; }

}  // namespace
}  // namespace sampan::nv
