#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "backend/anywhere.h"

namespace sampan::nv {

/// Divides numbers that are not negative by a product and a shift, since a GPU has no instruction
/// for dividing integers. The method is Granlund and Montgomery's.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(int64_t by)
      : by_(std::max<int64_t>(by, 1)), shift_(std::bit_width<uint64_t>(by_ - 1)) {
    factor_ = (((__uint128_t{1} << shift_) - by_) << 64) / by_ + 1;
  }

  ANYWHERE int64_t value() const { return by_; }

  friend ANYWHERE int64_t operator/(int64_t n, const Divisor& d) {
    const uint64_t bits = n, high = __uint128_t{d.factor_} * bits >> 64;
    return static_cast<int64_t>((high + bits) >> d.shift_);
  }
  friend ANYWHERE int64_t operator%(int64_t n, const Divisor& d) { return n - n / d * d.by_; }

 private:
  int64_t by_;
  int shift_;
  uint64_t factor_;
};

}  // namespace sampan::nv
