// Dot products of bytes: each 32-bit lane adds up the products of its four.
#pragma once

#include <optional>

#include "backend/cpu/simd/batch.h"

#if XSIMD_WITH_AVX2
#include <cpuid.h>
#endif

namespace sampan {

using Quads = Batch<int32_t>;

/// Of signed bytes, in two products of 16-bit pairs. Every instruction set can do this exactly.
struct PairedDot {
  static Quads add(Quads sum, Quads a, Quads b) {
    const auto x = xsimd::bitwise_cast<int16_t>(a), y = xsimd::bitwise_cast<int16_t>(b);
    return sum + pairs((x << 8) >> 8, (y << 8) >> 8) + pairs(x >> 8, y >> 8);
  }

  static Quads pairs(Batch<int16_t> x, Batch<int16_t> y) {
#if XSIMD_WITH_WASM
    return wasm_i32x4_dot_i16x8(x, y);
#elif XSIMD_WITH_AVX512BW
    return _mm512_madd_epi16(x, y);
#elif XSIMD_WITH_AVX2
    return _mm256_madd_epi16(x, y);
#elif XSIMD_WITH_SSE2
    return _mm_madd_epi16(x, y);
#else
    // A product of two bytes fits in 16 bits.
    const Quads both = xsimd::bitwise_cast<int32_t>(x * y);
    return ((both << 16) >> 16) + (both >> 16);
#endif
  }
};

/// The same in one instruction. `a` is signed, and `is_unsigned` tells how it reads `b`, or is
/// empty if this machine has no such instruction that is exact.
struct FusedDot {
#ifdef __wasm_relaxed_simd__
  static Quads add(Quads sum, Quads a, Quads b) {
    return wasm_i32x4_relaxed_dot_i8x16_i7x16_add(a, b, sum);
  }

  /// An engine may read the top bit of `b` either way, and may clip or wrap the sum of a pair.
  static std::optional<bool> is_unsigned() {
    volatile int32_t unknown = 0x80808080;  // The compiler must not fold this.
    const int32_t lowest = unknown;
    const Quads sums = add(0, lowest, Quads(lowest, -1, 0, 0));
    for (const int offset : {0, 256}) {
      if (sums.get(0) == -512 * (offset - 128) && sums.get(1) == -512 * (offset - 1))
        return offset != 0;
    }
    return {};
  }
#elif XSIMD_WITH_AVX2
  /// In assembly, since the rest must also run on processors without VNNI.
  static Quads add(Quads sum, Quads a, Quads b) {
#if XSIMD_WITH_AVX512BW
    asm("vpdpbusd %1, %2, %0" : "+v"(sum.data) : "v"(a.data), "v"(b.data));
#else
    asm("%{vex%} vpdpbusd %1, %2, %0" : "+x"(sum.data) : "x"(a.data), "x"(b.data));
#endif
    return sum;
  }

  static std::optional<bool> is_unsigned() {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(7, XSIMD_WITH_AVX512BW ? 0 : 1, &a, &b, &c, &d);
    constexpr unsigned kAvx512Vnni = 1 << 11, kAvxVnni = 1 << 4;
    if (XSIMD_WITH_AVX512BW ? c & kAvx512Vnni : a & kAvxVnni) return true;
    return {};
  }
#else
  static constexpr auto add = PairedDot::add;
  static std::optional<bool> is_unsigned() { return {}; }
#endif
};

}  // namespace sampan
