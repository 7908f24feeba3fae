// All that only nvcc can compile. The tests put another file in the place of this one, and so run
// every other source on Thrust's CPP system. Hence a kernel is a function of its thread's number,
// and threads meet only in a `Team`.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/util_ptx.cuh>

#include "cuda/arrays.h"

/// Marks what runs on the GPU alone.
#define DEVICE __device__
#define OUT_OF_LINE __noinline__
#define PRAGMA(words) _Pragma(#words)
#define UNROLL(times) PRAGMA(unroll times)

namespace sampan::nv {

inline constexpr int kBlock = 256, kWarp = 32;

// `f` stays in constant memory, where it would otherwise be copied for each thread.
template <class F>
__global__ void __launch_bounds__(kBlock) run(int64_t n, const __grid_constant__ F f) {
  const int64_t i = int64_t{blockIdx.x} * kBlock + threadIdx.x;
  if (i < n) f(i);
}

/// Queues `f(i)` for each i below `n`.
template <class F>
void each(CudaBackend& gpu, int64_t n, const F& f) {
  if (n == 0) return;
  run<<<narrowed("CUDA", (n + kBlock - 1) / kBlock), kBlock, 0, gpu.stream()>>>(n, f);
  check(cudaGetLastError());
}

/// One thread, a warp or a block. All its threads take the same steps and get the same results.
struct Team {
  /// Whether this thread is the one to write what the team has found.
  DEVICE bool leads() const { return rank == 0; }

  /// Calls `body(j)` for each j below `n`, each in one of the threads.
  template <class Body>
  DEVICE void each(int64_t n, Body body) const {
    const int64_t turns = (n - rank + size() - 1) >> log_size;
    UNROLL(4)
    for (int64_t turn = 0; turn < turns; ++turn) body((turn << log_size) + rank);
  }

  /// Folds `term(j)` for each j below `n` into `total`, the identity of the commutative `f`.
  template <class T, class F, class Term>
  DEVICE T fold(int64_t n, T total, F f, Term term) const {
    each(n, [&](int64_t j) { total = f(total, term(j)); });
    if (size() == 1) return total;
    for (int distance = kWarp / 2; distance > 0; distance /= 2)
      total = f(total, cub::ShuffleIndex<kWarp>(total, rank % kWarp ^ distance, ~0U));
    if (size() == kWarp) return total;
    __shared__ cub::Uninitialized<T> by_warp[kBlock / kWarp];
    __syncthreads();  // The fold before this one may still be reading.
    if (rank % kWarp == 0) by_warp[rank / kWarp].Alias() = total;
    __syncthreads();
    total = by_warp[0].Alias();
    for (int warp = 1; warp < kBlock / kWarp; ++warp) total = f(total, by_warp[warp].Alias());
    return total;
  }

  DEVICE int size() const { return 1 << log_size; }

  int rank, log_size;
};

template <class F>
struct ByTeams {
  DEVICE void operator()(int64_t i) const {
    f(Team{static_cast<int>(i & ((1 << log_size) - 1)), log_size}, i >> log_size);
  }

  F f;
  int log_size;
};

/// Queues `f(team, i)` for each i below `n`, with teams of a size that suits so many `terms`.
template <class F>
void each_team(CudaBackend& gpu, int64_t n, int64_t terms, const F& f) {
  const int log_size = std::countr_zero<unsigned>(terms <= 8 ? 1 : terms <= 256 ? kWarp : kBlock);
  each(gpu, n << log_size, ByTeams<F>{f, log_size});
}

/// Sets a flag that is 0, and tells whether this thread was the one to do so.
DEVICE inline bool claim(int* flag, int value) {
  return *flag == 0 && atomicCAS(flag, 0, value) == 0;
}

struct PoolAllocator {
  using value_type = char;
  CudaBackend* gpu;

  char* allocate(ptrdiff_t bytes) { return reinterpret_cast<char*>(gpu->reserve(bytes)); }
  void deallocate(char* data, size_t bytes) {
    gpu->release(reinterpret_cast<std::byte*>(data), bytes);
  }
};

/// The policy that queues one of Thrust's algorithms, and does not wait for it.
inline auto on(CudaBackend& gpu) {
  return thrust::cuda::par_nosync(PoolAllocator{&gpu}).on(gpu.stream());
}

struct RowStart {
  int64_t length;
  ANYWHERE int64_t operator()(int64_t row) const { return row * length; }
};

/// Folds each of `rows` dense rows of `length` elements. CUB gives a row one block of threads, or
/// all of them if it is the only one.
template <class T, class F>
void fold_rows(CudaBackend& gpu, T* out, const T* x, int rows, int64_t length, F f, T identity) {
  const auto starts =
      thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), RowStart{length});
  size_t bytes = 0;
  const auto fold = [&](void* room) {
    check(rows == 1
              ? cub::DeviceReduce::Reduce(room, bytes, x, out, length, f, identity, gpu.stream())
              : cub::DeviceSegmentedReduce::Reduce(room, bytes, x, out, rows, starts, starts + 1, f,
                                                   identity, gpu.stream()));
  };
  fold(nullptr);  // This only sets `bytes`.
  fold(Buffer(gpu, bytes).data());
}

}  // namespace sampan::nv
