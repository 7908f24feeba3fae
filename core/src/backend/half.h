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

/// IEEE binary16: 5 bits of exponent and 10 of fraction.
class Float16 {
 public:
  Float16() = default;
  ANYWHERE explicit Float16(float value) {
    const float size = std::abs(value);
    uint32_t bits = 0;
    if (std::isnan(value)) {
      bits = kInfinity | 0x200;
    } else if (size >= 65520.0F) {
      bits = kInfinity;
    } else if (size < 0x1p-14F) {
      bits = static_cast<uint32_t>(std::nearbyint(size * 0x1p24F));
    } else {
      bits = round_off(std::bit_cast<uint32_t>(size) - kRebias, 13);
    }
    bits_ = static_cast<uint16_t>(bits | (std::signbit(value) ? kSign : 0));
  }

  ANYWHERE explicit operator float() const {
    const uint32_t bits = bits_ & ~kSign;
    const uint32_t rebias = bits >= kInfinity ? 2 * kRebias : kRebias;
    const float size = bits < 0x400 ? static_cast<float>(bits) * 0x1p-24F
                                    : std::bit_cast<float>((bits << 13) + rebias);
    return (bits_ & kSign) != 0 ? -size : size;
  }

 private:
  static constexpr uint32_t kSign = 0x8000, kInfinity = 0x7C00, kRebias = (127 - 15) << 23;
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
