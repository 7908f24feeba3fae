// All that only nvcc can compile. The tests put another file in the place of this one, and so run
// every other source on Thrust's CPP system. Hence a kernel is a function of its thread's number
// alone, and threads never meet.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "cuda/arrays.h"

/// Marks what runs on the GPU alone.
#define DEVICE __device__
#define OUT_OF_LINE __noinline__

namespace sampan::nv {

inline constexpr int kBlock = 256;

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
