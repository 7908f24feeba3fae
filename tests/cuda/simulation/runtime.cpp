// The CUDA runtime. Kernels run at once, but a copy from the host or to pinned memory is put off
// for as long as a real one might be. New memory is full of NaN, and each block ends in bytes that
// must not change. The second GPU is of a kind that has no bfloat16.
#include <cuda_runtime_api.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "simulation.h"

namespace sampan::simulation {
namespace {

constexpr int kDevices = 2;
constexpr size_t kArena = size_t{1} << 36, kFence = 32, kLarge = 1 << 16;
constexpr std::byte kFresh{0xFF};

struct Block {
  size_t bytes;
  int device;
};

struct State {
  std::byte* arena = static_cast<std::byte*>(
      mmap(nullptr, kArena, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  size_t top = 0, used[kDevices] = {};
  std::map<const std::byte*, Block> blocks, pinned;
  std::map<size_t, std::vector<std::byte*>> idle;
  std::vector<std::function<void()>> pending, aside;
  bool has_stream[kDevices] = {}, is_shared[kDevices] = {};
  Counts counts{};
  int current = 0, depth = 0;
};

State& state() {
  static auto* const only = new State;
  return *only;
}

size_t room_for(size_t bytes) { return std::bit_ceil(bytes + kFence); }

bool is_within(const std::map<const std::byte*, Block>& blocks, const void* data, size_t bytes,
               int device) {
  const auto* first = static_cast<const std::byte*>(data);
  auto found = blocks.upper_bound(first);
  if (found == blocks.begin()) return false;
  const auto& [start, block] = *--found;
  return first + bytes <= start + block.bytes && block.device == device;
}

bool is_pinned(const void* data, size_t bytes) { return is_within(state().pinned, data, bytes, 0); }

cudaError_t wait() {
  const Running flush;
  ++state().counts.waits;
  return cudaSuccess;
}

/// A stream or a pool is the number of its GPU, plus 1. A second stream has `kDevices` more.
template <class Handle>
Handle handle_of(intptr_t device) {
  return std::bit_cast<Handle>(device + 1);
}

int device_of(auto handle) { return (std::bit_cast<intptr_t>(handle) - 1) % kDevices; }

}  // namespace

Running::Running() {
  if (state().depth++ > 0) return;
  mprotect(state().arena, kArena, PROT_READ | PROT_WRITE);
  for (const auto& copy : std::exchange(state().pending, {})) copy();
}

Running::~Running() {
  if (--state().depth == 0) mprotect(state().arena, kArena, PROT_NONE);
}

bool is_on_device(const void* data, size_t bytes) {
  return is_within(state().blocks, data, bytes, state().current);
}

void queue_aside(std::function<void()> work) { state().aside.push_back(std::move(work)); }

Counts& counts() {
  state().counts.pending_copies = std::ssize(state().pending);
  return state().counts;
}

}  // namespace sampan::simulation

using namespace sampan::simulation;

const char* cudaGetErrorString(cudaError_t /*error*/) { return "the simulation refuses this call"; }
cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) { return *count = kDevices, cudaSuccess; }
cudaError_t cudaSetDevice(int device) { return state().current = device, cudaSuccess; }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr /*name*/, int device) {
  return *value = device == 0 ? 9 : 7, cudaSuccess;
}
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return properties->uuid = {{static_cast<char>(device)}}, cudaSuccess;
}
cudaError_t cudaDeviceCanAccessPeer(int* can, int /*device*/, int /*peer*/) {
  return *can = 1, cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  const bool is_second = std::exchange(state().has_stream[state().current], true);
  return *stream = handle_of<cudaStream_t>(state().current + is_second * kDevices), cudaSuccess;
}
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) { return wait(); }
cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t /*event*/,
                                unsigned /*flags*/) {
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  return *event = handle_of<cudaEvent_t>(state().current), cudaSuccess;
}
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  if (std::bit_cast<intptr_t>(stream) > kDevices) {
    const Running running;
    for (const auto& work : std::exchange(state().aside, {})) work();
  }
  return device_of(event) == device_of(stream) ? cudaSuccess : cudaErrorInvalidResourceHandle;
}
cudaError_t cudaEventQuery(cudaEvent_t /*event*/) {
  return state().pending.empty() ? cudaSuccess : cudaErrorNotReady;
}
cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) { return wait(); }
cudaError_t cudaEventDestroy(cudaEvent_t /*event*/) { return cudaSuccess; }

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return *pool = handle_of<cudaMemPool_t>(properties->location.id), cudaSuccess;
}
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*name*/,
                                    void* /*value*/) {
  return cudaSuccess;
}
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*name*/, void* value) {
  return *static_cast<uint64_t*>(value) = state().used[device_of(pool)], cudaSuccess;
}
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* access,
                                 size_t /*count*/) {
  return state().is_shared[device_of(pool)] |= access->location.id != device_of(pool), cudaSuccess;
}
cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return *free = kDeviceBytes - state().used[state().current], *total = kDeviceBytes, cudaSuccess;
}
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*pool*/, size_t /*bytes*/) { return cudaSuccess; }

cudaError_t cudaMallocFromPoolAsync(void** data, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t /*stream*/) {
  State& s = state();
  const int device = device_of(pool);
  if (bytes > kDeviceBytes - s.used[device]) return cudaErrorMemoryAllocation;
  const size_t room = room_for(bytes);
  std::vector<std::byte*>& idle = s.idle[room];
  if (idle.empty()) {
    s.top = (s.top + room - 1) / room * room + room;
    idle.push_back(s.arena + s.top - room);
  }
  std::byte* block = idle.back();
  idle.pop_back();
  s.blocks[block] = {bytes, device};
  s.used[device] += bytes;
  const Running running;
  *data = std::memset(block, static_cast<int>(kFresh), bytes + kFence);
  return cudaSuccess;
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  State& s = state();
  auto* block = static_cast<std::byte*>(data);
  const auto [bytes, device] = s.blocks.extract(block).mapped();
  const Running running;
  if (device != device_of(stream) ||
      std::count(block + bytes, block + bytes + kFence, kFresh) != kFence) {
    std::fputs("A block was overrun, or freed on another GPU's stream.\n", stderr);
    std::abort();
  }
  // Guarding the arena takes time for each page that is in use.
  if (room_for(bytes) >= kLarge) madvise(block, room_for(bytes), MADV_DONTNEED);
  s.idle[room_for(bytes)].push_back(block);
  s.used[device] -= bytes;
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned /*flags*/) {
  if (bytes > kDeviceBytes) return cudaErrorMemoryAllocation;
  *data = std::memset(new std::byte[bytes], static_cast<int>(kFresh), bytes);
  state().pinned[static_cast<std::byte*>(*data)] = {bytes, 0};
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* data) {
  state().pinned.erase(static_cast<std::byte*>(data));
  delete[] static_cast<std::byte*>(data);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t /*stream*/) {
  if (!is_on_device(data, bytes)) return cudaErrorInvalidValue;
  const Running running;
  std::memset(data, value, bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  if (is_on_device(to, bytes) == (kind == cudaMemcpyDeviceToHost) ||
      is_on_device(from, bytes) == (kind == cudaMemcpyHostToDevice))
    return cudaErrorInvalidValue;
  if (kind == cudaMemcpyDeviceToHost) state().counts.downloaded_bytes += bytes;
  state().pending.emplace_back([=] { std::memcpy(to, from, bytes); });
  if (is_pinned(to, bytes) || is_pinned(from, bytes)) return cudaSuccess;
  if (kind == cudaMemcpyHostToDevice) return ++state().counts.waits, cudaSuccess;
  if (kind == cudaMemcpyDeviceToHost) return wait();
  const Running flush;
  return cudaSuccess;
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t bytes, cudaStream_t /*stream*/) {
  if (!is_within(state().blocks, to, bytes, to_device) ||
      !is_within(state().blocks, from, bytes, from_device) || !state().is_shared[from_device])
    return cudaErrorInvalidValue;
  const Running running;
  std::memcpy(to, from, bytes);
  return cudaSuccess;
}
