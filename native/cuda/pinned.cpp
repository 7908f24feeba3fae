#include "cuda/pinned.h"

#include <bit>

namespace sampan::nv {
namespace {

bool has_happened(cudaEvent_t event) {
  const cudaError_t status = event == nullptr ? cudaSuccess : cudaEventQuery(event);
  check(status == cudaErrorNotReady ? (cudaGetLastError(), cudaSuccess) : status);
  return status == cudaSuccess;
}

std::byte* pin(size_t bytes) {
  void* data = nullptr;
  const cudaError_t status = cudaHostAlloc(&data, bytes, cudaHostAllocPortable);
  check(status == cudaErrorMemoryAllocation ? (cudaGetLastError(), cudaSuccess) : status);
  return status == cudaSuccess ? static_cast<std::byte*>(data) : nullptr;
}

}  // namespace

std::byte* PinnedPool::take(size_t bytes) {
  const std::lock_guard lock(mutex_);
  bytes = std::bit_ceil(std::max<size_t>(bytes, 4096));
  if (auto& idle = idle_[bytes]; !idle.empty() && has_happened(blocks_[idle[0]].copied)) {
    std::byte* block = idle[0];
    idle.pop_front();
    return block;
  }
  std::byte* block = pin(bytes);
  if (block == nullptr) trim(), block = pin(bytes);
  if (block != nullptr) blocks_[block] = {bytes};
  return block;
}

void PinnedPool::give(std::byte* block) {
  const std::lock_guard lock(mutex_);
  blocks_[block].writer = nullptr;
  idle_[blocks_[block].bytes].push_back(block);
}

void PinnedPool::trim() {
  const std::lock_guard lock(mutex_);
  for (const auto& [bytes, idle] : std::exchange(idle_, {})) {
    for (std::byte* block : idle) {
      settle(block);
      blocks_.erase(block);
      check(cudaFreeHost(block));
    }
  }
}

PinnedPool::Block* PinnedPool::around(std::byte* address) {
  auto found = blocks_.upper_bound(address);
  if (found == blocks_.begin()) return nullptr;
  auto& [start, block] = *--found;
  return address < start + block.bytes ? &block : nullptr;
}

bool PinnedPool::holds(std::byte* address) {
  const std::lock_guard lock(mutex_);
  return around(address) != nullptr;
}

void PinnedPool::note_copy(std::byte* address, CudaBackend& gpu, bool writes) {
  cudaStream_t stream = gpu.stream();  // An event belongs to the current GPU.
  const std::lock_guard lock(mutex_);
  Block& block = *around(address);
  if (block.copied != nullptr) check(cudaEventDestroy(std::exchange(block.copied, nullptr)));
  check(cudaEventCreateWithFlags(&block.copied, cudaEventDisableTiming));
  check(cudaEventRecord(block.copied, stream));
  block.writer = writes ? &gpu : nullptr;
}

void PinnedPool::settle(std::byte* block) {
  std::unique_lock lock(mutex_);
  Block& found = blocks_.at(block);
  if (found.copied == nullptr) return;
  check(cudaEventSynchronize(found.copied));
  check(cudaEventDestroy(std::exchange(found.copied, nullptr)));
  CudaBackend* writer = std::exchange(found.writer, nullptr);
  lock.unlock();
  if (writer != nullptr) writer->wait();
}

PinnedPool& pinned_pool() {
  static auto* const pool = new PinnedPool;
  return *pool;
}

}  // namespace sampan::nv
