// What the core knows of GPUs. A library that has kernels for them registers itself here.
#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "backend/backend.h"
#include "sampan/scalar.h"

namespace sampan {

/// Throws the error for a bad element.
using Refusal = std::function<void(Scalar element)>;

/// Its kernels only queue their work. So one that meets a bad element cannot throw: it sets a flag,
/// and the next wait throws.
class GpuBackend : public Backend {
 public:
  struct Usage {
    /// The bytes that tensors and kernels hold, and those that the pool holds for them.
    int64_t allocated, reserved;
  };

  /// Waits until all queued work is done.
  virtual void wait() = 0;
  /// Queues a check that each element of the real `x` is in [low, high].
  virtual void expect_within(View x, double low, double high, Refusal refuse) = 0;

  /// `copy` within this GPU, unless a kernel has met a bad element since the last wait. On a CPU
  /// the program would have stopped there, so `update` is skipped then too.
  virtual void commit(View out, View x) = 0;

  /// Whether products, convolutions, attention, norms and `max_pool` also take this 16-bit float.
  /// Their sums, and a norm's vectors, stay in float32.
  virtual bool takes(DType dtype) const = 0;
  /// Whether to offer it attention in this dtype, which it may still decline.
  virtual bool attends(DType dtype) const { return takes(dtype); }
  /// Fills the dense float32 `out` from [0, 1), where that is quicker than `random` for a dropout.
  virtual bool draw_for_dropout(View /*out*/) { return false; }
  /// The first positions of `argsort`, as many as `out` has room for. It may decline.
  virtual bool top_k(View out, View x, bool descending) = 0;
  /// Gives each element of `dx` the sum of `g` over the windows whose maximum it was.
  virtual void max_pool_gradient(const Slides& slides, View dx, View positions, View g) = 0;

  virtual Usage usage() = 0;
  /// Gives the pool's idle memory back to the driver.
  virtual void trim() = 0;
};

class Gpus {
 public:
  virtual ~Gpus() = default;

  /// Whether float32 factors may be rounded to TF32. The defaults are PyTorch's.
  std::atomic<bool> tf32_in_products = false, tf32_in_convolutions = true;

  /// Zero where there is no driver or adapter.
  virtual int count() = 0;
  /// Starts a GPU at its first use. Throws RuntimeError, with the cause, if it cannot.
  virtual GpuBackend& backend(int device) = 0;
  /// Seeds every GPU, also those that start later.
  virtual void seed(uint64_t seed) = 0;
  /// The versions of CUDA and of cuDNN, such as "13.0". They are empty for WebGPU.
  virtual std::array<std::string, 2> versions() = 0;

  // Pinned memory is main memory that a GPU copies from and to while the host goes on.
  /// Returns null when there is no room.
  virtual std::byte* allocate_pinned(size_t bytes) = 0;
  virtual void release_pinned(std::byte* block) = 0;
  /// Waits for the queued copies that touch a block.
  virtual void settle(std::byte* block) = 0;
};

/// Null in a build that has no back end for GPUs, and in WebAssembly until WebGPU is enabled.
inline Gpus* gpus = nullptr;

/// `backend` if it is a GPU's, and otherwise null.
inline GpuBackend* as_gpu(Backend& backend) {
  return backend.device != kHost ? static_cast<GpuBackend*>(&backend) : nullptr;
}

}  // namespace sampan
