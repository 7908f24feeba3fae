// Which build of the kernels in simd/ runs. WebAssembly has only one in each module.
#include <cstdlib>
#include <string>
#include <vector>

#include "backend/cpu/cpu.h"
#include "check.h"

#ifdef SAMPAN_DISPATCH
#include <xsimd/xsimd.hpp>
#endif

extern "C" sampan::CpuBackend *sampan_baseline(), *sampan_avx2(), *sampan_avx512();

namespace sampan {
namespace {

CpuBackend* choose() {
  std::vector<CpuBackend*> usable{sampan_baseline()};
#ifdef SAMPAN_DISPATCH
  const auto has = xsimd::available_architectures();
  if (has.fma3_avx2) usable.push_back(sampan_avx2());
  if (has.avx512bw && has.avx512dq && has.avx512cd) usable.push_back(sampan_avx512());
#endif
#ifndef __wasm__
  if (const char* wanted = std::getenv("SAMPAN_SIMD"); wanted != nullptr && *wanted != '\0') {
    std::string names;
    for (CpuBackend* backend : usable) {
      if (backend->instruction_set() == wanted) return backend;
      names += sentence({names.empty() ? "" : ", ", backend->instruction_set()});
    }
    fail("dispatch", "on this processor SAMPAN_SIMD may be ", names, ", got \"", wanted, "\"");
  }
#endif
  return usable.back();
}

}  // namespace

CpuBackend& cpu_backend() {
  static CpuBackend* const chosen = wrap_cpu_backend ? wrap_cpu_backend(choose()) : choose();
  return *chosen;
}

}  // namespace sampan
