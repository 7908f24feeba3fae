// Stands in for two GPUs and for NVIDIA's libraries, behind their own headers. It tests what the
// back end asks for, and says nothing of what a real GPU answers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace sampan::simulation {

inline constexpr size_t kDeviceBytes = size_t{1} << 31;

/// While one lives, the GPUs' memory can be touched. At any other time, that ends the process.
class Running {
 public:
  Running();
  ~Running();
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
};

/// Whether all these bytes lie within one block of the current GPU.
bool is_on_device(const void* data, size_t bytes);

/// Work on a second stream, which is put off until an event is recorded there.
void queue_aside(std::function<void()> work);

struct Counts {
  int64_t waits, downloaded_bytes, pending_copies;
  /// The calls of each kind that cuBLAS, cuSOLVER and cuDNN have had.
  int64_t half_products, half_convolutions, attention_graphs, batched_calls;
};
Counts& counts();

}  // namespace sampan::simulation
