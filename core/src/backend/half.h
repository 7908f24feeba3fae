// The two 16-bit floats. They are only stored: arithmetic happens in float32.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "backend/anywhere.h"

namespace sampan {

/// Drops the low `dropped` bits, rounding to nearest with ties to even.
constexpr uint32_t round_off(uint32_t bits, int dropped) {
  return (bits + (1U << (dropped - 1)) - 1 + ((bits >> dropped) & 1)) >> dropped;
}

constexpr uint32_t choose(bool condition, uint32_t a, uint32_t b) {
  return b ^ ((a ^ b) & -static_cast<uint32_t>(condition));
}

/// IEEE binary16: 5 bits of exponent and 10 of fraction.
class Float16 {
 public:
  Float16() = default;
  // Neither way has a branch, so that loops of them are vectorised.
  ANYWHERE explicit Float16(float value) {
    const uint32_t whole = std::bit_cast<uint32_t>(value), size = whole & 0x7FFFFFFF;
    // Beside a half, a float's last bit is worth that of a subnormal.
    const uint32_t subnormal =
        std::bit_cast<uint32_t>(std::bit_cast<float>(size) + 0.5F) - 0x3F000000;
    const uint32_t finite = choose(size < kLeastNormal, subnormal, round_off(size - kRebias, 13));
    const uint32_t beyond = choose(size > 0x7F800000, kInfinity | 0x200, kInfinity);
    bits_ = static_cast<uint16_t>(choose(size < kTooLarge, finite, beyond) | (whole >> 16 & kSign));
  }

  ANYWHERE explicit operator float() const {
    const uint32_t size = bits_ & ~kSign;
    const uint32_t normal = (size << 13) + choose(size >= kInfinity, 2 * kRebias, kRebias);
    const auto subnormal =
        std::bit_cast<uint32_t>(static_cast<float>(static_cast<int32_t>(size)) * 0x1p-24F);
    return std::bit_cast<float>(choose(size < 0x400, subnormal, normal) | (bits_ & kSign) << 16);
  }

 private:
  static constexpr uint32_t kSign = 0x8000, kInfinity = 0x7C00, kRebias = (127 - 15) << 23;
  /// The bits of the float32 numbers 2^-14 and 65520.
  static constexpr uint32_t kLeastNormal = 0x38800000, kTooLarge = 0x477FF000;
  uint16_t bits_;
};

/// The upper half of a float32.
class BFloat16 {
 public:
  BFloat16() = default;
  ANYWHERE explicit BFloat16(float value)
      : bits_(std::isnan(value) ? 0x7FC0 : round_off(std::bit_cast<uint32_t>(value), 16)) {}

  ANYWHERE explicit operator float() const { return std::bit_cast<float>(uint32_t{bits_} << 16); }

 private:
  uint16_t bits_;
};

}  // namespace sampan
