// Copies between a GPU and other memory. Only dense bytes travel: each side casts and gathers for
// itself.
#include <cstring>
#include <memory>

#include "backend/cpu/cpu.h"
#include "cuda/arrays.h"
#include "cuda/events.h"
#include "cuda/pinned.h"

namespace sampan::nv {
namespace {

/// A copy from memory that is not pinned may wait for the stream. So up to this many bytes go by
/// way of a pinned block.
constexpr size_t kStagedBytes = 4 << 20;

bool is_plain_copy(View out, View x) {
  return out.dtype == x.dtype && out.size() == x.size() && is_dense(out) && is_dense(x);
}

void upload(CudaBackend& gpu, View out, View x) {
  if (x.size() == 1) {
    alignas(16) std::byte element[16];
    cpu_backend().copy({element, out.dtype}, {x.data, x.dtype});
    return fill_with(gpu, out, element);
  }
  if (!is_dense(x)) {
    const HostBuffer dense(x);
    cpu_backend().copy(dense, x);
    return upload(gpu, out, dense);
  }
  if (!is_plain_copy(out, x)) {
    const Buffer arrived(gpu, x, x.dtype);
    upload(gpu, arrived, x);
    return convert(gpu, out, arrived);
  }
  PinnedPool& pool = pinned_pool();
  const size_t bytes = bytes_of(x);
  const auto give = [&](std::byte* block) { pool.give(block); };
  const std::unique_ptr<std::byte, decltype(give)> stage(
      pool.holds(x.data) || bytes > kStagedBytes ? nullptr : pool.take(bytes), give);
  if (stage) x.data = static_cast<std::byte*>(std::memcpy(stage.get(), x.data, bytes));
  check(cudaMemcpyAsync(out.data, x.data, bytes, cudaMemcpyHostToDevice, gpu.stream()));
  // Other memory may be freed or changed once this returns, and the copy need not have read it yet.
  pool.holds(x.data) ? pool.note_copy(x.data, gpu, false)
                     : check(cudaStreamSynchronize(gpu.stream()));
}

void download(CudaBackend& gpu, View out, View x) {
  if (!is_dense(out)) {
    const HostBuffer arrived(out);
    download(gpu, arrived, x);
    return cpu_backend().copy(out, arrived);
  }
  if (!is_plain_copy(out, x)) {
    const Buffer dense(gpu, out, out.dtype);
    convert(gpu, dense, x);
    return download(gpu, out, dense);
  }
  check(cudaMemcpyAsync(out.data, x.data, bytes_of(x), cudaMemcpyDeviceToHost, gpu.stream()));
  pinned_pool().holds(out.data) ? pinned_pool().note_copy(out.data, gpu, true) : gpu.wait();
}

/// What `second` queues from now on waits for what `first` has queued.
void order(CudaBackend& first, CudaBackend& second) {
  cudaEvent_t event = mark(first.stream());
  follow(second.stream(), event);
}

void fetch(CudaBackend& gpu, View out, CudaBackend& peer, View x) {
  if (!is_dense(x)) {
    const Buffer dense(peer, x, x.dtype);
    convert(peer, dense, x);
    return fetch(gpu, out, peer, dense);
  }
  if (!is_plain_copy(out, x)) {
    const Buffer arrived(gpu, x, x.dtype);
    fetch(gpu, arrived, peer, x);
    return convert(gpu, out, arrived);
  }
  peer.share_memory_with(gpu.device);
  order(peer, gpu);
  check(cudaMemcpyPeerAsync(out.data, gpu.device, x.data, peer.device, bytes_of(x), gpu.stream()));
  order(gpu, peer);
}

}  // namespace

void CudaBackend::copy(View out, View x) {
  if (out.size() == 0) {
    // An empty result may be that of a kernel that met a fault, which reading it must raise.
    if (out.device == kHost) wait();
    return;
  }
  expect_here({out.device == kHost ? x : out});
  if (out.device == kHost) return download(*this, out, x);
  if (x.device == kHost) return upload(*this, out, x);
  if (x.device != device) return fetch(*this, out, cuda_backend(x.device), x);
  if (!is_plain_copy(out, x)) return convert(*this, out, x);
  check(cudaMemcpyAsync(out.data, x.data, bytes_of(x), cudaMemcpyDeviceToDevice, stream()));
}

void CudaBackend::commit(View out, View x) {
  const Fault* fault = possible_fault();
  fault != nullptr ? convert(*this, out, x, fault) : copy(out, x);
}

}  // namespace sampan::nv
