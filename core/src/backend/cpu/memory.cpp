#include <algorithm>
#include <cstdlib>

#include "backend/cpu/cpu.h"

namespace sampan {

// Kernels load unaligned, since views start anywhere, so malloc's alignment is enough.
std::byte* CpuBackend::allocate(size_t bytes) {
  return static_cast<std::byte*>(std::malloc(std::max<size_t>(bytes, 1)));
}

void CpuBackend::release(std::byte* data) { std::free(data); }

}  // namespace sampan
