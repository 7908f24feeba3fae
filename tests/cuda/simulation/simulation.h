// Stands in for two GPUs and for NVIDIA's libraries, behind their own headers. It tests what the
// back end asks for, and says nothing of what a real GPU answers.
#pragma once

#include <cstddef>
#include <cstdint>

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

struct Counts {
  int64_t waits, downloaded_bytes, pending_copies;
};
Counts counts();

}  // namespace sampan::simulation
