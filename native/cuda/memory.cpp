#include "cuda/memory.h"

#include <cstdlib>

namespace sampan::nv {
namespace {

/// A memory checker must see each block come and go.
bool keeps_blocks() {
  static const bool keeps = std::getenv("SAMPAN_NO_GPU_CACHE") == nullptr;
  return keeps;
}

}  // namespace

DevicePool::DevicePool(int device, cudaStream_t stream) : device_(device), stream_(stream) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&pool_, &properties));
  // By default a pool gives its idle memory back at every wait.
  uint64_t keep = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep));
}

std::byte* DevicePool::take(size_t bytes) {
  const std::lock_guard lock(mutex_);
  void* block = nullptr;
  if (const auto idle = idle_.extract(bytes)) {
    block = idle.mapped();
    idle_bytes_ -= bytes;
  } else {
    // Where sizes keep changing, CUDA's pool makes more of the blocks: it can split and join them.
    if (idle_bytes_ > peak_bytes_) release_idle();
    check(cudaSetDevice(device_));
    if (!may_fit(bytes)) return nullptr;
    const cudaError_t status =
        cudaMallocFromPoolAsync(&block, std::max<size_t>(bytes, 1), pool_, stream_);
    if (status == cudaErrorMemoryAllocation) return cudaGetLastError(), nullptr;
    check(status);
  }
  peak_bytes_ = std::max(peak_bytes_, used_bytes_ += bytes);
  return static_cast<std::byte*>(block);
}

// CUDA's pool takes all the free memory before it finds a request too large, and keeps it from
// other processes.
bool DevicePool::may_fit(size_t bytes) const {
  if (bytes < size_t{1} << 30) return true;
  size_t free = 0, total = 0;
  uint64_t reserved = 0;
  check(cudaMemGetInfo(&free, &total));
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved));
  return bytes <= free + reserved - used_bytes_ - idle_bytes_;
}

void DevicePool::give(std::byte* block, size_t bytes) {
  const std::lock_guard lock(mutex_);
  idle_.emplace(bytes, block);
  idle_bytes_ += bytes, used_bytes_ -= bytes;
  if (!keeps_blocks()) release_idle();
}

// This runs in destructors, and also after CUDA has shut down, so it reports nothing.
void DevicePool::release_idle() {
  cudaSetDevice(device_);
  for (const auto& [bytes, block] : idle_) cudaFreeAsync(block, stream_);
  idle_.clear();
  idle_bytes_ = 0;
}

GpuBackend::Usage DevicePool::usage() {
  const std::lock_guard lock(mutex_);
  GpuBackend::Usage bytes{static_cast<int64_t>(used_bytes_), 0};
  check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &bytes.reserved));
  return bytes;
}

void DevicePool::trim() {
  const std::lock_guard lock(mutex_);
  release_idle();
  peak_bytes_ = used_bytes_;
  check(cudaStreamSynchronize(stream_));
  check(cudaMemPoolTrimTo(pool_, 0));
}

void DevicePool::open_to(int peer) {
  const cudaMemAccessDesc access{{cudaMemLocationTypeDevice, peer},
                                 cudaMemAccessFlagsProtReadWrite};
  check(cudaMemPoolSetAccess(pool_, &access, 1));
}

}  // namespace sampan::nv
