// Between places and back ends.
#pragma once

#include <atomic>

#include "backend/gpu.h"
#include "sampan/tensor.h"

namespace sampan {

/// Whether a GPU has been asked for. Until then every tensor is on the CPU, and no op need look.
inline std::atomic<bool> gpu_in_use = false;

/// The GPU that "gpu" stands for: the last that `set_device` chose, or else this process's share of
/// those on its machine.
int own_gpu();

/// Throws RuntimeError unless the place exists. The CPU computes on pinned memory.
Backend& backend_at(Place place);

inline Place place_for(const Backend& backend) {
  return backend.device == kHost ? CPUPlace() : CUDAPlace(backend.device);
}

/// `x` if `backend` can compute on it, and otherwise a copy there, through which gradients flow.
Tensor brought(const Tensor& x, Backend& backend);

}  // namespace sampan
