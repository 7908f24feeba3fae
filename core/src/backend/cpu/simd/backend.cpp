#include "backend/cpu/simd/backend.h"

namespace sampan {

std::string_view SimdBackend::instruction_set() const { return SAMPAN_SIMD_NAME; }

/// Never destroyed, since a tensor of static duration may be released after it would have been.
extern "C" CpuBackend* SAMPAN_SIMD_ENTRY() { return new SimdBackend; }

}  // namespace sampan
