#pragma once

#include <mutex>
#include <unordered_map>

#include "backend/gpu.h"
#include "cuda/status.h"

namespace sampan::nv {

/// The memory of a GPU whose work is all on one stream. A freed block waits for the next request of
/// its size, since a call of CUDA's pool takes half as long as a launch.
class DevicePool {
 public:
  DevicePool(int device, cudaStream_t stream);

  /// Returns null when there is no room.
  std::byte* take(size_t bytes);
  void give(std::byte* block, size_t bytes);
  GpuBackend::Usage usage();
  /// Waits for the stream, and gives all idle memory back to the driver.
  void trim();
  /// Lets the GPU `peer` copy straight from this memory.
  void open_to(int peer);

 private:
  bool may_fit(size_t bytes) const;
  void release_idle();

  int device_;
  cudaStream_t stream_;
  cudaMemPool_t pool_{};
  std::mutex mutex_;
  std::unordered_multimap<size_t, std::byte*> idle_;
  size_t idle_bytes_ = 0, used_bytes_ = 0, peak_bytes_ = 0;
};

}  // namespace sampan::nv
